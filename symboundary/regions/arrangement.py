"""The boundaries of all pairs in a plane or on a line, and who wins along them.

Everything here computes with `Real`, so it runs inside `reals.precisely`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from flint import arb

from symboundary.exact import polynomials
from symboundary.exact.polynomials import (
    Cell,
    Polynomial,
    derivative,
    product,
    scaled,
    total,
    trimmed,
    value_at,
)
from symboundary.exact.rational import Undecidable
from symboundary.exact.reals import Imprecise, Real, clear_sign
from symboundary.model.quadric import Quadric
from symboundary.regions.conics import Conic, Curve, IntervalPoint, curves

# Two classes or decisions, by their positions.
Pair = tuple[int, int]
# No precision that is tried would do for larger coefficients, so none is tried.
_LARGEST = arb(2) ** 3400


@dataclass(frozen=True)
class Arc:
    """The stretch of a pair's boundary between two values of t, and the classes that hide it."""

    pair: Pair
    curve: Curve
    low: arb | None
    high: arb | None
    hidden_by: frozenset[int]

    @property
    def ends(self) -> tuple[IntervalPoint | None, IntervalPoint | None]:
        """Its first and last point; None for one at infinity."""
        return self.curve.at(self.low), self.curve.at(self.high)

    @property
    def inner_point(self) -> IntervalPoint:
        """A point well within it."""
        if (place := self.curve.at(polynomials.inside(self.low, self.high))) is None:
            raise Imprecise
        return place

    @property
    def is_on_surface(self) -> bool:
        """Whether it lies between the pair's own two regions."""
        return self.curve.separates and not self.hidden_by


class Arrangement:
    """The conics of all pairs, from the g_i − g_j of every i < j in one or two variables."""

    def __init__(self, boundaries: Mapping[Pair, Quadric]) -> None:
        self.conics = {pair: Conic.of(quadric) for pair, quadric in boundaries.items()}
        sizes = (abs(c.ball.mid()) for conic in self.conics.values() for c in conic.coefficients)
        if any(size > _LARGEST for size in sizes):
            raise Undecidable("its numbers differ too much in size")
        # Ties go to the first class, so a copy of an earlier class takes no part.
        copies = {j for (_, j), conic in self.conics.items() if not trimmed(conic.coefficients)}
        self.classes = sorted({k for pair in boundaries for k in pair} - copies)
        self.pairs = list(combinations(self.classes, 2))
        self.conics |= {(j, i): -conic for (i, j), conic in self.conics.items()}

    def winners(self, line: Curve) -> list[tuple[int, arb | None, arb | None]]:
        """The winning class on each stretch of a line, with the values of t at its ends."""
        place = {pair: index for index, pair in enumerate(self.pairs)}

        def winner(cell: Cell) -> int:
            best, *others = self.classes
            for other in others:
                best = other if cell.signs[place[best, other]] < 0 else best
            return best

        cells = polynomials.cells([self.conics[pair].along(line) for pair in self.pairs])
        runs = [(best, list(run)) for best, run in groupby(cells, winner)]
        return [(best, run[0].low, run[-1].high) for best, run in runs]

    def arcs(self, pair: Pair, within: Sequence[Conic] = ()) -> Iterator[Arc]:
        """The pair's boundary where all of `within` are positive, cut wherever a class ties."""
        rivals = [k for k in self.classes if k not in pair]
        for curve in curves(self.conics[pair]):
            margins = [(k, margin) for k in rivals for margin in self._margins(pair, k, curve)]
            limits = [conic.along(curve) for conic in within]
            breaks = [(Real.of(0), Real.of(1))] if curve.broken else []
            for cell in polynomials.cells([*limits, *breaks, *(m for _, m in margins)]):
                if all(sign > 0 for sign in cell.signs[: len(limits)]):
                    signs = zip(margins, cell.signs[len(limits) + len(breaks) :], strict=True)
                    hiding = frozenset(k for (k, _), sign in signs if sign < 0)
                    yield Arc(pair, curve, cell.low, cell.high, hiding)

    def has_first_on_left(self, arc: Arc) -> bool:
        """Whether the first class of the pair leads on the left of the arc, as t grows."""
        t, curve = polynomials.inside(arc.low, arc.high), arc.curve
        x, y, w = (value_at(p, t) for p in (curve.x, curve.y, curve.w))
        dx, dy, dw = (value_at(derivative(p), t) for p in (curve.x, curve.y, curve.w))
        gx, gy = (
            (a.ball * x + b.ball * y) / w + c.ball for a, b, c in self.conics[arc.pair].gradient()
        )
        return clear_sign((dx * w - x * dw) * gy - (dy * w - y * dw) * gx) > 0

    def _margins(self, pair: Pair, rival: int, curve: Curve) -> list[Polynomial]:
        """Polynomials in t that are negative where the rival hides the pair's curve."""
        if lead := trimmed(self.conics[pair[0], rival].along(curve)):
            return [lead]
        # All three tie along the curve, so what counts is who leads just beside it.
        sides = (pair, pair[::-1]) if curve.separates else ()
        return [_beside(self.conics[i, rival], self.conics[i, j], curve) for i, j in sides]


def _beside(lead: Conic, own: Conic, curve: Curve) -> Polynomial:
    """The sign of `lead` next to a curve on which it is zero, on the positive side of `own`."""

    def along(slope: tuple[Real, Real, Real]) -> Polynomial:
        return total(*map(scaled, (curve.x, curve.y, curve.w), slope))

    pairs = zip(lead.gradient(), own.gradient(), strict=True)
    growth = trimmed(total(*(product(along(a), along(b)) for a, b in pairs)))
    # Without a gradient, `lead` is a multiple of the square of the line.
    return growth or (lead.xx + lead.yy,)
