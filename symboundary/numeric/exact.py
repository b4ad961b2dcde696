"""The exact form at a point: the same boundary polynomials that a derivation prints."""

from itertools import count

from flint import arb, arb_mat, ctx

from symboundary.algebra.constants import ball, sign
from symboundary.algebra.matrices import Vector
from symboundary.errors import SymboundaryError
from symboundary.geometry import quadric
from symboundary.model.parameters import Parameters

_ACCURACY = 2.0**-56


class Exact:
    """Intervals settle all but the closest calls, and algebra settles those."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._quadrics: dict[tuple[int, int], quadric.Quadric] = {}
        self._matrices: dict[int, list[arb_mat]] = {}

    def decide(self, point: Vector) -> tuple[list[int], list[float]]:
        """The classes that win at the point (several in a tie), and each g_k less the largest."""
        gaps = self._gaps(point)
        first, *rivals = (k for k, gap in enumerate(gaps) if not gap < 0)
        winners = [first]
        for rival in rivals:
            ahead = sign(self._quadric(winners[0], rival).at(point))
            if ahead is None:
                raise SymboundaryError(
                    "a point is too near a boundary to decide; write the model without nested roots"
                )
            winners = [rival] if ahead < 0 else winners if ahead > 0 else [*winners, rival]
        return winners, [0.0 if k in winners else float(gap) for k, gap in enumerate(gaps)]

    def _gaps(self, point: Vector) -> list[arb]:
        """Intervals around g_k − max g, narrow enough to round to floats."""
        for bits in (128 << doublings for doublings in count()):
            with ctx.workprec(bits):
                row = arb_mat([[1, *map(ball, point)]])
                column = row.transpose()
                scores = [arb(0), *((row * m * column)[0, 0] for m in self._homogeneous(bits))]
                best = max(scores, key=arb.mid)
                gaps = [score - best for score in scores]
                if all(gap.rad() < _ACCURACY * (1 + abs(gap.mid())) for gap in gaps):
                    break
        return gaps

    def _quadric(self, first: int, second: int) -> quadric.Quadric:
        if (first, second) not in self._quadrics:
            self._quadrics[first, second] = quadric.boundary(self._parameters, first, second)
        return self._quadrics[first, second]

    def _homogeneous(self, bits: int) -> list[arb_mat]:
        """For each later class, the H with g_k − g_1 = (1, x) H (1, x)ᵀ."""
        if bits not in self._matrices:
            quadrics = [self._quadric(0, k) for k in range(1, len(self._parameters.classes))]
            self._matrices[bits] = [
                -arb_mat(
                    [[ball(q.constant), *map(ball, q.linear)]]
                    + [[0, *map(ball, row)] for row in q.quadratic]
                )
                for q in quadrics
            ]
        return self._matrices[bits]
