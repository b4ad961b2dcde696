"""The discriminants as numpy functions made by `sympy.lambdify`, with bounds on their error.

Points are columns here, and scores are a K×n array. A bound covers the rounding of the parameters,
of the arithmetic, and of the points, which stand for decimals that floats only approximate. It
holds for any order of summation, so for any BLAS. An overflow makes it infinite or NaN.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.numpy import NumPyPrinter

from symboundary.algebra import matrices
from symboundary.model.parameters import Parameters
from symboundary.numeric.points import DOUBLE, nearest_float

# Parameters are arguments, not literals: lambdify would print them to 15 digits. A vector is
# declared once for each point, as sympy's shapes require; numpy broadcasts it instead.
_d, _K, _n = sp.symbols("d K n", integer=True, positive=True)
_POINTS, _MEAN = sp.MatrixSymbol("X", _d, _n), sp.MatrixSymbol("M", _d, _n)

_UNIT = float(DOUBLE.eps) / 2
_TINY = float(DOUBLE.tiny)
# Covers products of small errors, and the rounding of the bounds themselves.
_SLACK = 1.05
# Between these variances, nothing that underflows can matter.
_VARIANCES = (1e-100, 1e100)


def _floats(vector: Iterable[sp.Expr]) -> np.ndarray:
    return np.array([nearest_float(entry) for entry in vector])


class _Printer(NumPyPrinter):
    def _print_HadamardPower(self, power: sp.Expr) -> str:
        return f"({self._print(power.base)})**{power.exp}"


def _lambdify(arguments: list[sp.MatrixSymbol], formula: Any) -> Callable[..., np.ndarray]:
    return sp.lambdify(
        arguments, formula, "numpy", _Printer({"fully_qualified_modules": False}), cse=True
    )


def discriminants(parameters: Parameters) -> "Linear | Quadratic":
    return Linear(parameters) if parameters.assumption.is_shared else Quadratic(parameters)


class Linear:
    """g_k − g_1 = w_kᵀ(x − μ_1) + b_k: the quadratic term of a shared covariance has cancelled."""

    def __init__(self, parameters: Parameters) -> None:
        first = parameters.classes[0]
        weights, offsets, intercepts = [], [], []
        for k, own in enumerate(parameters.classes[1:], 1):
            step = matrices.combine(sp.S.One, own.mean, sp.S.NegativeOne, first.mean)
            weight = matrices.apply(first.covariance.inverse, step)
            odds = sp.log(parameters.weight(k) / parameters.weight(0))
            weights.append(_floats(weight))
            offsets.append(odds - matrices.dot(weight, step) / 2)
            intercepts.append(offsets[-1] - matrices.dot(weight, first.mean))
        self._centre = _floats(first.mean)[:, None]
        self._weights = np.array(weights)
        self._offsets, self._intercepts = _floats(offsets)[:, None], _floats(intercepts)[:, None]
        self._sizes = np.abs(self._weights).max(axis=0) + _TINY
        self._length = self._sizes.sum()
        self._largest_intercept = np.abs(self._intercepts).max() + 1
        self._arithmetic = (parameters.dimension + 6) * _UNIT

        rows, constant = sp.MatrixSymbol("W", _K, _d), sp.MatrixSymbol("b", _K, _n)
        formula = rows * (_POINTS - _MEAN) + constant
        self._centred = _lambdify([_POINTS, _MEAN, rows, constant], formula)
        self._plain = _lambdify([_POINTS, rows, constant], rows * _POINTS + constant)

    def screen(self, block: np.ndarray, precision: np.finfo) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and the least that a rival of the best must have to be in doubt.

        Centring would take longer than all the rest, so this first look does without, and uses
        one bound for the block. What it cannot decide goes to `scores`.
        """
        flat = block.ravel(order="K")
        largest = np.sqrt(flat.dot(flat)) + 1e-150 + float(precision.tiny)
        error = (self._arithmetic + float(precision.eps) / 2) * _SLACK
        error *= largest * self._length + self._largest_intercept
        scores = self._with_first(self._plain(block.T, self._weights, self._intercepts))
        return scores, scores.max(axis=0) - (2 * error if error < 1e280 else np.nan)

    def scores(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores of float64 points, and a bound on the error of each."""
        points = block.T
        scores = self._centred(points, self._centre, self._weights, self._offsets)
        moved = self._arithmetic * np.abs(points - self._centre)
        moved += 2 * _UNIT * (np.abs(self._centre) + _TINY)
        error = (np.abs(self._weights) + _TINY).dot(moved)
        error += self._arithmetic * (np.abs(self._offsets) + 1)
        return self._with_first(scores), self._with_first(_SLACK * error)

    @staticmethod
    def _with_first(others: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros((1, others.shape[1])), others])


class Quadratic:
    """g_k = c_k − ½q_k, where q_k = (x − μ_k)ᵀΣ_k⁻¹(x − μ_k).

    With P = Σ⁻¹ and σ the standard deviations, Cauchy–Schwarz gives |x_j − μ_j| ≤ σ_j √q. So the
    arithmetic is off by at most γκq, where κ = σᵀ|P|σ and γ counts the roundings. Rounding x and μ
    by ε in all moves √q by at most a + b√q, where a = ε √(|μ|ᵀ|P||μ|) and b = ε √κ. Together, and
    as 2√q ≤ 1 + q, the error of q is at most α + ρq, with constants that depend on no point.
    """

    def __init__(self, parameters: Parameters) -> None:
        diagonal = parameters.assumption.is_diagonal
        self._arguments = []
        constants, conditions, distances = [], [], []
        for k, own in enumerate(parameters.classes):
            mean, spread = _floats(own.mean), own.covariance
            precision = np.array([_floats(row) for row in spread.inverse])
            variances = _floats(matrices.diagonal_of(spread.matrix))
            in_range = _VARIANCES[0] < variances.min() and variances.max() < _VARIANCES[1]
            deviations = np.sqrt(variances)
            conditions.append(deviations @ abs(precision) @ deviations if in_range else np.inf)
            distances.append(np.sqrt(abs(mean) @ abs(precision) @ abs(mean)))
            constant = sp.log(parameters.weight(k)) - sp.log(spread.determinant) / 2
            constants.append(nearest_float(constant))
            halved = -(np.diag(precision)[None, :] if diagonal else precision) / 2
            self._arguments.append((mean[:, None], halved, constants[-1]))
        self._conditions = np.array(conditions)[:, None]
        self._distances = np.array(distances)[:, None]
        self._reaches = np.array([np.sqrt(abs(2 * p).sum()) for _, p, _ in self._arguments])[
            :, None
        ]
        self._constants = np.abs(constants)[:, None] + 1
        self._arithmetic = (2 * parameters.dimension + 6) * _UNIT
        self._discriminant = self._lambdified(parameters.dimension, diagonal)
        self._bounds = {bits: self._bound(np.finfo(f"float{bits}")) for bits in (16, 32, 64)}

    @staticmethod
    def _lambdified(dimension: int, diagonal: bool) -> Callable[..., np.ndarray]:
        """A is −½Σ⁻¹, or its diagonal as a row. (x − μ)ᵀA(x − μ) on n points would be n×n."""
        points, mean = (sp.MatrixSymbol(name, dimension, _n) for name in "XM")
        halved = sp.MatrixSymbol("A", 1 if diagonal else dimension, dimension)
        constant = sp.MatrixSymbol("c", 1, _n)
        offset = points - mean
        if diagonal:
            form = halved * sp.HadamardProduct(offset, offset)
        else:
            form = sp.OneMatrix(1, dimension) * sp.HadamardProduct(offset, halved * offset)
        return _lambdify([points, mean, halved, constant], form + constant)

    def _bound(self, precision: np.finfo) -> tuple[np.ndarray, np.ndarray]:
        """For each class, a score s is off by at most `fixed` + `relative`·|s|."""
        rounding = float(precision.eps) / 2 + _UNIT
        a = rounding * (self._distances + float(precision.tiny) * self._reaches)
        b = rounding * np.sqrt(self._conditions)
        alpha = a + 2 * a * a
        rho = a + 2 * b + 2 * b * b + self._arithmetic * self._conditions
        # The true q, which the bound is stated in, is at most (α + computed q) / (1 − ρ).
        growth = np.where(rho < 0.02, _SLACK, np.nan)
        return growth * (alpha / 2 + rho * self._constants), growth * rho

    def _scores(self, block: np.ndarray) -> np.ndarray:
        points = np.ascontiguousarray(block.T)
        return np.concatenate([self._discriminant(points, *own) for own in self._arguments])

    def screen(self, block: np.ndarray, precision: np.finfo) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and the least that a rival of the best must have to be in doubt."""
        fixed, relative = (2.2 * part.max() for part in self._bounds[precision.bits])
        scores = self._scores(block)
        best = scores.max(axis=0)
        # One score that overflowed says nothing about its class, however low it came out.
        return scores, best - (fixed + relative * np.abs(best)) + 0 * scores.min(axis=0)

    def scores(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores of float64 points, and a bound on the error of each."""
        fixed, relative = self._bounds[64]
        scores = self._scores(block)
        return scores, fixed + relative * np.abs(scores)
