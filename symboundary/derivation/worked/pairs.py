"""The boundary of each pair of decisions: its equation, and then its shape."""

from symboundary import progress
from symboundary.derivation.geometry import shape_passage
from symboundary.derivation.geometry.boundary_writer import BoundaryWriter
from symboundary.derivation.geometry.junctions import decisions
from symboundary.derivation.worked import overview
from symboundary.derivation.worked.conditional_risks import Risks
from symboundary.derivation.worked.exact_numbers import ExactWorking
from symboundary.derivation.worked.linear_weights import InDecimals
from symboundary.derivation.worked.rounded_matrices import InMatrixForm
from symboundary.derivation.worked.rounded_scalars import OneFeatureInDecimals
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.expressions.written import Expr, Relation
from symboundary.regions import pair_quadrics
from symboundary.regions.arrangement import Pair

Algebra = ExactWorking | InMatrixForm


def algebra_for(writer: Writer, subject: WorkedModel, *, brief: bool = False) -> Algebra:
    if not subject.style.is_rounded:
        return ExactWorking(writer, subject, brief=brief)
    is_scalar = subject.parameters.dimension == 1 and not subject.parameters.symbols
    return (OneFeatureInDecimals if is_scalar else InMatrixForm)(writer, subject, brief=brief)


class Boundaries:
    def __init__(self, writer: Writer, subject: WorkedModel, algebra: Algebra) -> None:
        self._writer, self._subject = writer, subject
        self._algebra: Algebra | InDecimals = algebra
        if isinstance(algebra, InMatrixForm) and not algebra.has_discriminants:
            self._algebra = InDecimals(writer, subject)
        # For each quadric that was shown, the name of what is positive where the first wins.
        self.differences: dict[Pair, Expr] = {}
        # For each boundary that has one, its plainest exact equation.
        self.equations: dict[Pair, Relation] = {}
        self._algebra.introduce()
        self._risks = Risks(writer, subject) if subject.has_costs else None

    def write(self, heading_level: int) -> None:
        writer, subject, pairs = self._writer, self._subject, self._subject.decision_pairs
        if isinstance(self._algebra, InMatrixForm) and overview.suits(subject):
            return overview.write(writer, subject, self._algebra)
        if self._risks:
            self._risks.introduce()
        for pair in progress.track(pairs, "proving boundaries"):
            if len(pairs) > 1:
                writer.heading(
                    "The boundary between ", *decisions(subject, pair), level=heading_level
                )
            self.prove(pair)
            if pair in self.differences:
                account = BoundaryWriter(writer, subject, pair, self.differences[pair])
                if equation := shape_passage.describe(account):
                    self.equations[pair] = equation
        return None

    def prove(self, pair: Pair) -> None:
        """Show the equation of one boundary."""
        parameters, risks = self._subject.parameters, self._risks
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
