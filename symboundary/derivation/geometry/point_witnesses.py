"""Theorems that back what a sentence says about a point, taken from the densities themselves."""

import sympy as sp

from symboundary.derivation.geometry import shown_values
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.number_style import Inline
from symboundary.document.quantities import ZERO
from symboundary.document.writer import Writer
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.proof.theorems import Theorem

# A Float is right to at least 15 digits.
_NUDGE = sp.Rational(1, 10**12)
_AGREEING_DIGITS = 10


class Witness:
    def __init__(self, writer: Writer, subject: WorkedModel) -> None:
        self._writer, self._subject = writer, subject

    def number(self, value: sp.Expr) -> Expr:
        return self._subject.scribe.write(shown_values.exactly(value))

    def point(self, point: Vector) -> Expr:
        """In one dimension, or given one value, a number."""
        return self._subject.scribe.coordinates(tuple(map(shown_values.exactly, point)))

    def lead(self, ahead: int, behind: int, point: Expr | None = None) -> Expr:
        """Positive exactly where the decision `ahead` has less risk than `behind`."""
        subject, conditions = self._subject, self._subject.parameters.conditions
        stakes = dict(enumerate(subject.parameters.risk_difference(ahead, behind)))
        signs = {k: side for k, stake in stakes.items() if (side := sign(stake, conditions)) != 0}
        if len(signs) != 2 or set(signs.values()) != {1, -1}:
            joints = {k: (subject.prior(k), subject.density(k, point)) for k in signs}
            return w.add(*(subject.scribe.term(stakes[k], *joints[k]) for k in signs))
        logs = {
            side: w.add(
                w.Log(subject.scribe.write(side * stakes[k])), subject.discriminant(k, point)
            )
            for k, side in signs.items()
            if side
        }
        return w.minus(logs[1], logs[-1])

    def prefers(self, ahead: int, behind: int, point: Vector) -> Theorem:
        return self._writer.kernel.compare(self.lead(ahead, behind, self.point(point)), ">", ZERO)

    def region(self, ahead: int, behind: int, relation: Relation) -> Theorem:
        """The relation, which holds exactly where `ahead` has less risk than `behind`."""
        return self._writer.kernel.equivalent(
            Relation(self.lead(ahead, behind), ">", ZERO), relation
        )

    def tie(self, first: int, second: int, point: Vector) -> Theorem:
        """The point is on their boundary or, if it is rounded, as near as its digits allow."""
        lead = self.lead(first, second, self.point(point))
        if not shown_values.are_rounded(point):
            return self._writer.kernel.equal(lead, ZERO)
        point = tuple(map(shown_values.exactly, point))
        step = _NUDGE * max(abs(sp.Rational(v.evalf(3))) for v in point)
        nudged = (
            tuple(v + step * int(i == j) for i, v in enumerate(point)) for j in range(len(point))
        )
        changes = (w.Abs(w.minus(self.lead(first, second, self.point(p)), lead)) for p in nudged)
        return self._writer.kernel.compare(w.Abs(lead), "<=", w.add(*changes))

    def agrees(self, left: Expr, right: Expr, *numbers: sp.Expr) -> Theorem:
        """left = right or, if any of the `numbers` in them is rounded, left ≈ right."""
        if shown_values.are_rounded(numbers):
            return self._writer.kernel.close(left, right, _AGREEING_DIGITS)
        return self._writer.kernel.equal(left, right)

    def stated(
        self, point: Vector, witness: Theorem, *, hedge: str = "about ", once: bool = False
    ) -> Text:
        """A number or a point for a sentence: exactly, in decimals, or both unless `once`."""
        kernel, exact = self._writer.kernel, self.point(point)
        inline = self._subject.style.inline(point, once=once)
        if inline is Inline.EXACT:
            return (kernel.value(exact, witness=witness),)
        decimals = self._subject.scribe.coordinates(
            tuple(map(shown_values.exactly, point)), rounded=True
        )
        both = kernel.value(exact, decimals, witness=witness)
        if inline is Inline.EXACT_AND_DECIMALS:
            return (both,)
        return (both.result,) if inline is Inline.DECIMALS else (hedge, both.result)
