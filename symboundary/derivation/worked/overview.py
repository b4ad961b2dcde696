"""The boundaries of a model whose coefficients are far too many to print, as one table."""

import sympy as sp

from symboundary import progress
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked.rounded_matrices import InMatrixForm
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.writer import Writer
from symboundary.expressions import written as w
from symboundary.proof.theorems import Theorem
from symboundary.regions.arrangement import Pair
from symboundary.regions.catalogue import MAX_EXACT_DIMENSION

# More than a reader can ask for.
_DIGITS = 45


def suits(model: WorkedModel) -> bool:
    """Whether the model is so large that a table must stand in for its equations."""
    parameters = model.parameters
    is_large = parameters.dimension > MAX_EXACT_DIMENSION and model.style.is_rounded
    return is_large and not (parameters.symbols or model.has_costs)


def write(writer: Writer, model: WorkedModel, algebra: InMatrixForm) -> None:
    """Write the table of each pair's constant and shape. `algebra` has been introduced."""
    classes = progress.track(model.classes, "evaluating discriminants")
    at_origin = {k: _at_origin(writer, model, k) for k in classes}
    rows: list[list[Text]] = []
    for pair in progress.track(model.pairs, "naming boundaries"):
        first, second = (at_origin[k][0] for k in pair)
        constant = model.builder.write(first - second)
        witness = writer.kernel.equal(w.minus(*map(model.builder.write, (first, second))), constant)
        value = writer.kernel.value(constant, w.Rounded(constant), witness=witness).result
        rows.append([model.decisions(pair), (value,), (_shape(writer, model, pair),)])
    with writer.unchecked():
        writer.say(
            "Each boundary is where {difference} is zero, and the first class of the pair leads "
            "where that is positive. The constants are rounded, and the other coefficients are in "
            "the JSON output.",
            difference=algebra.general_form(),
            key=True,
            fresh=True,
        )
        header = ("Between",), (algebra.constant,), ("Shape",)
        writer.table(header, rows, key=True, witnesses=[proof for _, proof in at_origin.values()])


def _at_origin(writer: Writer, model: WorkedModel, index: int) -> tuple[sp.Rational, Theorem]:
    """A class's gᵢ(0) in decimals, and its proof. Two of them differ by the pair's constant."""
    witness = Witness(writer, model)
    formula = model.discriminant(index, witness.point((sp.S.Zero,) * model.parameters.dimension))
    value = model.shapes.check.scores[0].at_origin(index)
    return value, writer.kernel.close(formula, model.builder.write(value), _DIGITS)


def _shape(writer: Writer, model: WorkedModel, pair: Pair) -> str:
    with writer.optional("the shape of a boundary"):
        return model.shapes.name(pair) or "undecided"
    return "undecided"
