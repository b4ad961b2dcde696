"""The decisions along a line where their boundaries have no closed form.

The line is halved until intervals show that one decision has the least risk on all of a piece.
What is left between two such pieces brackets a threshold.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, pairwise
from typing import TypeAlias

import sympy as sp
from flint import arb, fmpq

from symboundary.exact.constants import ball, sign
from symboundary.exact.integers import from_arb, to_fmpq, to_rational
from symboundary.exact.precision import working_precision
from symboundary.exact.rational import Undecidable
from symboundary.model.parameters import Parameters
from symboundary.model.quadric import Quadric
from symboundary.regions.least_risk import heights

_BITS = 512
# The width of a bracket, in units of the smallest standard deviation or of 1, if that is less.
_WIDTH = fmpq(1, 2**90)
_MOST_PIECES = 30_000

# An end of a piece of the line. None is infinite.
_End: TypeAlias = fmpq | None


@dataclass(frozen=True)
class Root:
    """A threshold. The first decision of `pair` wins at `low`, and the second at `high`."""

    pair: tuple[int, int]
    low: sp.Rational
    high: sp.Rational


@dataclass(frozen=True)
class _Term:
    """side · exp(square·x² + slope·x + level)."""

    side: int
    square: arb
    slope: arb
    level: arb

    def exponent(self, x: arb) -> arb:
        return (self.square * x + self.slope) * x + self.level

    def rate(self, x: arb) -> arb:
        return 2 * self.square * x + self.slope

    def value(self, x: arb) -> arb:
        return self.side * self.exponent(x).exp()


class _Lead:
    """How much less risk the first decision has than the second, times the density of x."""

    def __init__(self, parameters: Parameters, first: int, second: int) -> None:
        # Classes with one density share a term, or what cancels between them would not be seen to.
        merged: dict[Quadric, sp.Expr] = {}
        for k, height in heights(parameters, first, second).items():
            exponent = parameters.discriminants[k].exponent
            merged[exponent] = merged.get(exponent, sp.S.Zero) + height
        # The side, the exact coefficients of x² and x, and the constant.
        self._terms = [
            (side, own.quadratic[0][0], own.linear[0], abs(ball(height)).log() + ball(own.constant))
            for own, height in merged.items()
            if (side := sign(height))
        ]
        self._wins_ties = first < second
        self._divided = cache(self._quotients)

    def _relative(self, x: arb) -> list[_Term]:
        """The terms, divided by the one that is largest at x."""
        terms = self._divided(0)
        return self._divided(max(range(len(terms)), key=lambda k: terms[k].exponent(x).mid()))

    def _quotients(self, index: int) -> list[_Term]:
        _, square, slope, level = self._terms[index]
        return [
            _Term(side, ball(a - square), ball(b - slope), c - level)
            for side, a, b, c in self._terms
        ]

    def is_positive(self, low: _End, high: _End) -> bool:
        """Whether the first certainly wins from `low` to `high`, one of which may be infinite."""
        if not self._terms:
            return self._wins_ties
        if low is not None and high is not None:
            middle, reach = arb((low + high) / 2), arb(0, arb((high - low) / 2).upper())
            terms, piece = self._relative(middle), middle + reach
            values = [t.side * (t.exponent(middle) + t.rate(piece) * reach).exp() for t in terms]
            slope = sum(value * t.rate(piece) for value, t in zip(values, terms, strict=True))
            return bool(sum(values) > 0 or sum(t.value(middle) for t in terms) + slope * reach > 0)
        end, outwards = (arb(low), 1) if high is None else (arb(high), -1)
        # Enough that the terms against it only fall, and those that are counted for it only rise.
        total = arb(0)
        for term in self._relative(end):
            if term.side * term.square >= 0 and term.side * outwards * term.rate(end) >= 0:
                total += term.value(end)
            elif term.side < 0:
                return False
        return bool(total > 0)


def sweep(parameters: Parameters) -> tuple[tuple[int, ...], tuple[Root, ...]]:
    """The winning decisions from left to right, and the thresholds between them.

    A region narrower than a bracket is not seen. Raises `Undecidable` where risks run too close.
    """
    with working_precision(_BITS):
        pieces = list(_pieces(parameters))
    runs = [list(run) for _, run in groupby(pieces, key=lambda piece: piece[0])]
    roots = (
        Root((left[0][0], right[0][0]), to_rational(left[-1][2]), to_rational(right[0][1]))
        for left, right in pairwise(runs)
    )
    return tuple(run[0][0] for run in runs), tuple(roots)


def _pieces(parameters: Parameters) -> Iterator[tuple[int, _End, _End]]:
    """From left to right, intervals and the decision that wins on all of each."""
    lead = cache(partial(_Lead, parameters))
    narrowest = min(ball(c.covariance.matrix[0][0]).sqrt().mid() for c in parameters.classes)
    unit = to_fmpq(from_arb(narrowest))
    everyone, zero = list(range(len(parameters.decision_losses))), fmpq(0)
    pending: list[tuple[_End, _End, list[int]]] = [(zero, None, everyone), (None, zero, everyone)]
    for _ in range(_MOST_PIECES):
        if not pending:
            return
        low, high, (best, *others) = pending.pop()
        cut, rivals = _cut(low, high, unit), [best, *others]
        for other in others:
            best = other if lead(other, best).is_positive(cut, cut) else best
        rivals = [k for k in rivals if k == best or not lead(best, k).is_positive(low, high)]
        if len(rivals) == 1:
            yield best, low, high
        elif low is None or high is None or high - low > _WIDTH * min(unit, fmpq(1)):
            pending += [(cut, high, rivals), (low, cut, rivals)]
    raise Undecidable("two risks run too close to each other to be told apart")


def _cut(low: _End, high: _End, unit: fmpq) -> fmpq:
    """The point at which to split a piece: its middle, or far into an infinite one."""
    if low is not None and high is not None:
        return (low + high) / 2
    return 4 * (high or 0) - unit if low is None else 4 * low + unit
