"""The exact form at a point: the same boundary polynomials that a derivation prints."""

from collections.abc import Callable, Iterable
from functools import cache, partial

import sympy as sp
from flint import arb, arb_mat

from symboundary.errors import SymboundaryError
from symboundary.exact import matrices
from symboundary.exact.constants import ball, sign
from symboundary.exact.matrices import Vector
from symboundary.exact.precision import certain_sign, doubling, working_precision
from symboundary.model.parameters import Parameters
from symboundary.regions import pair_quadrics

_ACCURACY = 2.0**-56


class ExactRule:
    """The exact decision at a point: by intervals, and by algebra for the closest calls."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._quadric = cache(partial(pair_quadrics.boundary, parameters))
        self._matrices = cache(self._homogeneous)

    def decide(self, point: Vector) -> tuple[list[int], list[float]]:
        """The classes that win at the point (several in a tie), and each g_k less the largest."""
        gaps = self._gaps(point)
        contenders = (k for k, gap in enumerate(gaps) if not gap < 0)
        winners = _best(contenders, lambda a, b: _sign(self._quadric(a, b).at(point)))
        return winners, [0.0 if k in winners else float(gap) for k, gap in enumerate(gaps)]

    def least_risk(self, point: Vector, costs: Parameters) -> tuple[list[int], list[float]]:
        """As `decide`, for the decisions of `costs`: the same classes, with any losses."""
        gaps = self._gaps(point)

        def ahead(first: int, second: int) -> int:
            factors = costs.risk_difference(first, second)
            with working_precision(128):
                total = sum(ball(c) * gap.exp() for c, gap in zip(factors, gaps, strict=True))
            return certain_sign(total) or self._sign_of_mixture(factors, point)

        return _best(range(len(costs.decisions)), ahead), list(map(float, gaps))

    def _sign_of_mixture(self, factors: Vector, point: Vector) -> int:
        """The sign of Σₖ cₖPₖpₖ, which is that of Σ a exp(r) with algebraic a and r.

        By the Lindemann–Weierstrass theorem it is zero only if the a of each r add up to zero.
        """
        terms: dict[sp.Expr, sp.Expr] = {}
        for own, factor in zip(self._parameters.discriminants, factors, strict=True):
            exponent = own.exponent.at(point)
            same = next((r for r in terms if _sign(r - exponent) == 0), exponent)
            terms[same] = terms.get(same, 0) + own.height(factor)
        kept = [(a, r) for r, a in terms.items() if _sign(a)]
        for bits in doubling(128) if kept else ():
            with working_precision(bits):
                total = sum(ball(a) * ball(r).exp() for a, r in kept)
            if found := certain_sign(total):
                return found
        return 0

    def _gaps(self, point: Vector) -> list[arb]:
        """Intervals around g_k − max g, narrow enough to round to floats."""
        for bits in doubling(128):
            with working_precision(bits):
                row = arb_mat([[1, *map(ball, point)]])
                column = row.transpose()
                scores = [arb(0), *((row * m * column)[0, 0] for m in self._matrices(bits))]
                best = max(scores, key=arb.mid)
                gaps = [score - best for score in scores]
                if all(gap.rad() < _ACCURACY * (1 + abs(gap.mid())) for gap in gaps):
                    break
        return gaps

    def _homogeneous(self, bits: int) -> list[arb_mat]:
        """For each later class, the H with g_k − g_1 = (1, x) H (1, x)ᵀ."""
        quadrics = (self._quadric(0, k) for k in range(1, len(self._parameters.classes)))
        grids = (
            ((q.constant, *q.linear), *((sp.S.Zero, *row) for row in q.quadratic)) for q in quadrics
        )
        with working_precision(bits):
            return [-matrices.to_intervals(grid) for grid in grids]


def _best(candidates: Iterable[int], ahead: Callable[[int, int], int]) -> list[int]:
    """The candidates that none is ahead of. `ahead(a, b)` is the sign of a's lead over b."""
    first, *rivals = candidates
    winners = [first]
    for rival in rivals:
        lead = ahead(winners[0], rival)
        winners = [rival] if lead < 0 else winners if lead > 0 else [*winners, rival]
    return winners


def _sign(constant: sp.Expr) -> int:
    if (found := sign(constant)) is None:
        raise SymboundaryError(
            "a point is too near a boundary to decide; write the model without nested roots"
        )
    return found
