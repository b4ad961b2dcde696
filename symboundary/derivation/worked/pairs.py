"""The boundary of each pair of decisions: its equation, and then its shape."""

from symboundary import progress
from symboundary.derivation.geometry import shape_passage
from symboundary.derivation.geometry.boundary_writer import BoundaryWriter
from symboundary.derivation.worked import overview
from symboundary.derivation.worked.conditional_risks import Risks
from symboundary.derivation.worked.exact_numbers import ExactWorking
from symboundary.derivation.worked.rounded_matrices import InMatrixForm
from symboundary.derivation.worked.rounded_numbers import RoundedWorking
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.expressions.written import Expr, Relation
from symboundary.regions import pair_quadrics
from symboundary.regions.arrangement import Pair

Algebra = ExactWorking | InMatrixForm


def algebra_for(writer: Writer, model: WorkedModel, *, brief: bool = False) -> Algebra:
    """The working that suits the model's numbers: exact, in decimals, or in matrix form."""
    if not model.style.is_rounded:
        return ExactWorking(writer, model, brief=brief)
    is_scalar = model.parameters.dimension == 1 and not model.parameters.symbols
    return (RoundedWorking if is_scalar else InMatrixForm)(writer, model, brief=brief)


class Boundaries:
    """Writes the boundary of each pair of decisions, and keeps the equations that it shows."""

    def __init__(self, writer: Writer, model: WorkedModel, algebra: Algebra) -> None:
        self._writer, self._model = writer, model
        self._algebra: Algebra = algebra
        if isinstance(algebra, InMatrixForm) and not algebra.has_discriminants:
            # No discriminants were shown, so w and b suffice, and those fit in decimals.
            self._algebra = RoundedWorking(writer, model)
        # For each quadric that was shown, the name of what is positive where the first wins.
        self.differences: dict[Pair, Expr] = {}
        # For each boundary that has one, its plainest exact equation.
        self.equations: dict[Pair, Relation] = {}
        self._algebra.introduce()
        self._risks = Risks(writer, model) if model.has_costs else None

    def write(self, heading_level: int) -> None:
        """Write every boundary with its shape; each under a heading, if there are several."""
        writer, model, pairs = self._writer, self._model, self._model.decision_pairs
        if isinstance(self._algebra, InMatrixForm) and overview.suits(model):
            overview.write(writer, model, self._algebra)
            return
        if self._risks:
            self._risks.introduce()
        for pair in progress.track(pairs, "proving boundaries"):
            if len(pairs) > 1:
                writer.heading(
                    "The boundary between {pair}", pair=model.decisions(pair), level=heading_level
                )
            self.prove(pair)
            if pair in self.differences:
                boundary = BoundaryWriter(writer, model, pair, self.differences[pair])
                if equation := shape_passage.describe(boundary):
                    self.equations[pair] = equation

    def prove(self, pair: Pair) -> None:
        """Show the equation of one boundary."""
        parameters, risks = self._model.parameters, self._risks
        if risks is None:
            self.differences[pair] = self._algebra.difference(pair, pair, None)
        elif classes := pair_quadrics.opposed(parameters, *pair):
            self.differences[pair] = self._algebra.difference(
                pair, classes, risks.shift(pair, classes)
            )
        elif (winner := pair_quadrics.dominant(parameters, *pair)) is not None:
            risks.dominance(winner, sum(pair) - winner)
        elif equation := risks.equation(pair):
            self.equations[pair] = equation
