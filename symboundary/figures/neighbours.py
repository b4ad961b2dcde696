"""Which decisions can meet within a frame, by safe bounds on each cell of a grid."""

from collections.abc import Mapping

import numpy as np

from symboundary.figures.floats import FloatQuadric
from symboundary.figures.scale import Scale
from symboundary.figures.scene import Point
from symboundary.model.quadric import Quadric
from symboundary.regions.arrangement import Pair

_CELLS = 96
# Far more than rounding can add to a value, relative to the sizes of its terms.
_ROUNDING = 1e-12


class Neighbours:
    """For each cell of a grid, the decisions that no other certainly beats all over it."""

    def __init__(self, boundaries: Mapping[Pair, Quadric], x: Scale, y: Scale) -> None:
        low, high = np.transpose([x.bleed, y.bleed])
        self._low, self._cell = low, (high - low) / _CELLS
        steps = np.stack(np.meshgrid(range(_CELLS), range(_CELLS), indexing="ij"), axis=-1)
        centres, corner = low + (steps + 0.5) * self._cell, np.maximum(abs(low), abs(high))
        reach = 0.501 * self._cell
        self._open = {k: np.ones((_CELLS, _CELLS), bool) for pair in boundaries for k in pair}
        for (first, second), exact in boundaries.items():
            q = FloatQuadric.of(exact, (x, y))
            # A value that overflows compares as false, and so rules nothing out.
            with np.errstate(all="ignore"):
                size = FloatQuadric(abs(q.quadratic), abs(q.linear), abs(q.constant)).at(corner)
                spread = abs(q.gradient(centres)) @ reach + reach @ abs(q.quadratic) @ reach
                value, spread = q.at(centres), spread + _ROUNDING * size + np.finfo(float).tiny
                self._open[first] &= ~(value < -spread)
                self._open[second] &= ~(value > spread)

    def around(self, pair: Pair) -> list[int]:
        """The decisions that may win where both of the pair may; none if they never meet."""
        shared = self._open[pair[0]] & self._open[pair[1]]
        return sorted(k for k, cells in self._open.items() if cells[shared].any())

    def may_meet(self, pair: Pair, point: Point) -> bool:
        """Whether both of the pair may win in the cell of this point."""
        cell = tuple(((point - self._low) // self._cell).clip(0, _CELLS - 1).astype(int))
        return all(self._open[k][cell] for k in pair)
