"""Quadrics in the coordinates of a figure, where floats hold them well wherever the means are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import arb

from symboundary.exact.constants import ball
from symboundary.exact.reals import Imprecise
from symboundary.figures.scale import Scale
from symboundary.model.quadric import Quadric


@dataclass(frozen=True)
class FloatQuadric:
    """uᵀAu + bᵀu + c. Arrays of points have the coordinates in their last axis."""

    quadratic: np.ndarray
    linear: np.ndarray
    constant: float

    @classmethod
    def of(cls, quadric: Quadric, scales: Sequence[Scale]) -> "FloatQuadric":
        """An exact quadric in the coordinates of the scales. Call it inside `reals.precisely`.

        It does not depend on the axes that `quadric` lacks.
        """
        size = range(quadric.dimension)
        origin = [arb(str(scale.origin)) for scale in scales]
        unit = [arb(10) ** scale.power for scale in scales]
        matrix = [list(map(ball, row)) for row in quadric.quadratic]
        slopes = list(map(ball, quadric.linear))
        pulled = [sum(matrix[i][j] * origin[j] for j in size) for i in size]
        level = ball(quadric.constant) + sum((pulled[i] + slopes[i]) * origin[i] for i in size)
        quadratic, linear = np.zeros((len(scales),) * 2), np.zeros(len(scales))
        for i in size:
            linear[i] = _rounded((slopes[i] + 2 * pulled[i]) * unit[i])
            quadratic[i, : len(size)] = [_rounded(matrix[i][j] * unit[i] * unit[j]) for j in size]
        return cls(quadratic, linear, _rounded(level))

    def __neg__(self) -> "FloatQuadric":
        return FloatQuadric(-self.quadratic, -self.linear, -self.constant)

    def at(self, points: np.ndarray) -> np.ndarray:
        return ((points @ self.quadratic + self.linear) * points).sum(axis=-1) + self.constant

    def gradient(self, points: np.ndarray) -> np.ndarray:
        return 2 * points @ self.quadratic + self.linear

    def bells(self, starts: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """A log-density along each line start + t·step: its peak, and its centre and width in t."""
        # Along an axis that shows no feature it is level, as a very wide bell is.
        bend = np.minimum(((steps @ self.quadratic) * steps).sum(axis=-1), -1e-200)
        centre = -(self.gradient(starts) * steps).sum(axis=-1) / (2 * bend)
        return np.stack([self.at(starts) - bend * centre * centre, centre, (-2 * bend) ** -0.5])


def _rounded(value: arb) -> float:
    if not value.rad() < 1e-17 * abs(value.mid()) + arb(10) ** -60:
        raise Imprecise
    return float(value)
