"""The boundaries of a model whose coefficients are far too many to print, as one table."""

import sympy as sp

from symboundary import progress
from symboundary.derivation.geometry.junctions import decisions
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked.rounded_matrices import InMatrixForm
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.writer import Writer
from symboundary.expressions import written as w
from symboundary.regions.arrangement import Pair
from symboundary.regions.catalogue import MAX_EXACT_DIMENSION

# More than a reader can ask for.
_DIGITS = 45


def suits(subject: WorkedModel) -> bool:
    parameters = subject.parameters
    is_large = parameters.dimension > MAX_EXACT_DIMENSION and subject.style.is_rounded
    return is_large and not (parameters.symbols or subject.has_costs)


def write(writer: Writer, subject: WorkedModel, algebra: InMatrixForm) -> None:
    """`algebra` has been introduced."""
    classes = progress.track(subject.classes, "evaluating discriminants")
    at_origin = {k: _at_origin(writer, subject, k) for k in classes}
    rows: list[list[Text]] = []
    for pair in progress.track(subject.pairs, "naming boundaries"):
        first, second = (at_origin[k] for k in pair)
        constant = subject.scribe.write(first - second)
        witness = writer.kernel.equal(
            w.minus(*map(subject.scribe.write, (first, second))), constant
        )
        value = writer.value(constant, w.Rounded(constant), witness=witness).result
        rows.append([decisions(subject, pair), (value,), (_shape(writer, subject, pair),)])
    with writer.unchecked():
        writer.say(
            *("Each boundary is where ", algebra.general_form(), " is zero, and the first class "),
            "of the pair leads where that is positive. The constants are rounded, and the other "
            "coefficients are in the JSON output.",
            key=True,
            fresh=True,
        )
        writer.table([("Between",), (algebra.constant,), ("Shape",)], rows, key=True)


def _at_origin(writer: Writer, subject: WorkedModel, index: int) -> sp.Rational:
    """A class's discriminant at x = 0, in decimals. Two of them differ by the pair's constant."""
    witness = Witness(writer, subject)
    formula = subject.discriminant(
        index, witness.point((sp.S.Zero,) * subject.parameters.dimension)
    )
    value = subject.shapes.check.scores[0].at_origin(index)
    writer.kernel.close(formula, subject.scribe.write(value), _DIGITS)
    return value


def _shape(writer: Writer, subject: WorkedModel, pair: Pair) -> str:
    with writer.optional("the shape of a boundary"):
        return subject.shapes.name(pair) or "undecided"
    return "undecided"
