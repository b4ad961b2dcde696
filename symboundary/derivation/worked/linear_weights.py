"""The weights of two classes with one covariance: w = Σ⁻¹(μ₁ − μ₂), and the bias b."""

import sympy as sp

from symboundary.derivation.worked import conditional_risks, introduction
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.number_style import LONGEST_VALUE
from symboundary.document.quantities import affine, named
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Shape
from symboundary.model.quadric import Quadric
from symboundary.proof.theorems import Theorem
from symboundary.regions import pair_quadrics
from symboundary.regions.arrangement import Pair

# A page in decimals has room for the inverse up to the first, and for the vectors up to the second.
_LARGEST_INVERSE, _MOST_ROUNDED = 4, 6


def suffices(subject: WorkedModel) -> bool:
    """Whether every boundary is best worked from w and b, without the discriminants."""
    parameters = subject.parameters
    is_plain = subject.shares_covariance and parameters.dimension > 1 and not parameters.symbols
    return is_plain and (not subject.style.is_rounded or parameters.dimension <= _MOST_ROUNDED)


def can_name_weight(subject: WorkedModel) -> bool:
    is_taken = any(symbol.name == "w" for symbol in subject.parameters.symbols)
    return subject.parameters.dimension > 1 and not (is_taken or subject.borrows_names)


def log_odds(writer: Writer, subject: WorkedModel, first: int, second: int) -> Expr:
    """Work out w and b, and return wᵀx + b after a sentence that leads to its value."""
    scribe, ours, theirs = subject.scribe, *(subject.parameters.classes[k] for k in (first, second))
    odds = pair_quadrics.boundary(subject.parameters.without_loss(), first, second)
    weight, ratio = _weight(subject, (first, second)), ours.prior / theirs.prior
    total, rounded = w.add(subject.mean(first), subject.mean(second)), subject.style.is_rounded
    formula = _halved(w.Transpose(weight), total)
    row = w.Grid((tuple(scribe.entry(entry, rounded) for entry in odds.linear),))
    numbers = _halved(row, scribe.column(tuple(map(sp.Add, ours.mean, theirs.mean)), rounded))
    if ratio != 1:
        formula = w.add(formula, w.Log(w.Fraction(subject.prior(first), subject.prior(second))))
        numbers = w.add(numbers, w.Log(scribe.entry(ratio, rounded)))
    bias = named("bias", formula)
    form = affine(weight, bias)
    opening = "The log-odds are "
    if (first, second) == subject.pairs[0]:
        opening = "The covariance is shared, so the quadratic terms cancel and the log-odds are "
    writer.say(opening, form, ", with", key=True)
    worked = _worked_weight(writer, subject, weight, (first, second), odds.linear)
    steps = [numbers] * (not rounded or len(odds.linear) <= _LARGEST_INVERSE)
    constant = writer.definition(bias, *steps, scribe.entry(odds.constant, rounded))
    with subject.style.checkable(writer):
        writer.show(worked, constant, end=".", key=True)
    writer.say("So", key=True)
    return form


def name_weight(writer: Writer, subject: WorkedModel, classes: Pair, entries: Vector) -> None:
    """Before the log-odds are found by subtraction."""
    writer.say("These two classes have the same covariance, so their log-odds have the weights")
    weight = _weight(subject, classes)
    writer.show(_worked_weight(writer, subject, weight, classes, entries), end=".")


def _weight(subject: WorkedModel, classes: Pair) -> w.Named:
    gap = w.minus(*map(subject.mean, classes))
    return named("weight", w.times(w.inverse(subject.covariance(classes[0])), gap), Shape.COLUMN)


def _halved(row: Expr, column: Expr) -> Expr:
    return w.Neg(w.times(w.number(1, 2), row, column))


def _worked_weight(
    writer: Writer, subject: WorkedModel, weight: w.Named, classes: Pair, entries: Vector
) -> Theorem:
    scribe, rounded = subject.scribe, subject.style.is_rounded
    first, second = (subject.parameters.classes[k].mean for k in classes)
    gap = scribe.column(matrices.combine(sp.S.One, first, sp.S.NegativeOne, second), rounded)
    covariance = subject.parameters.classes[classes[0]].covariance
    is_identity = covariance.is_spherical and covariance.matrix[0][0] == 1
    if is_identity or (rounded and len(first) > _LARGEST_INVERSE):
        return writer.definition(weight, scribe.column(entries, rounded))
    inverse = subject.style.inverse(covariance, longest=LONGEST_VALUE)
    return writer.definition(weight, w.times(inverse, gap), scribe.column(entries, rounded))


class InDecimals:
    """The log-odds of each pair from w and b, where the exact numbers are too long to read."""

    def __init__(self, writer: Writer, subject: WorkedModel) -> None:
        self._writer, self._subject = writer, subject
        self._odds: dict[Pair, Expr] = {}

    def introduce(self) -> None:
        self._writer.say(introduction.too_long("in decimals"), key=True)

    def difference(self, pair: Pair, classes: Pair, shift: Expr | None) -> Expr:
        """Show the log-odds of the two classes, plus any `shift`, and return their name."""
        writer, subject = self._writer, self._subject
        if classes not in self._odds:
            form = log_odds(writer, subject, *classes)
            scores = map(subject.discriminant, classes)
            writer.kernel.equal(w.minus(*scores), form)
            self._show(form, pair_quadrics.boundary(subject.parameters.without_loss(), *classes))
            self._odds = {classes: form, classes[::-1]: w.Neg(form)}
        if shift is None:
            return self._odds[classes]
        margin = conditional_risks.margin(writer, self._odds[classes], shift)
        self._show(writer.definition(margin), subject.shapes.quadric(pair))
        return margin

    def _show(self, start: Expr | Theorem, boundary: Quadric) -> None:
        polynomial = self._subject.scribe.polynomial(boundary.monomials(), rounded=True)
        with self._writer.unchecked():
            self._writer.show(self._writer.equal(start, polynomial), end=".", key=True)
