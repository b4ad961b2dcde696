"""The discriminants as numpy functions made by `sympy.lambdify`, with bounds on their error.

A block of points is n×d; its scores are K×n. A bound covers the rounding of the parameters,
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
from symboundary.numeric import inverses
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


def _steps(parameters: Parameters) -> matrices.Matrix:
    """μ_k − μ_1 for each later class."""
    first, *later = (own.mean for own in parameters.classes)
    return tuple(matrices.combine(sp.S.One, mean, sp.S.NegativeOne, first) for mean in later)


def _with_first(others: np.ndarray) -> np.ndarray:
    """Differences from the first class, with its own difference of 0 on top."""
    return np.concatenate([np.zeros((1, others.shape[1])), others])


def discriminants(parameters: Parameters) -> "Linear | Quadratic":
    return Linear(parameters) if parameters.assumption.is_shared else Quadratic(parameters)


class Linear:
    """g_k − g_1 = w_kᵀ(x − μ_1) + b_k: the quadratic term of a shared covariance has cancelled."""

    def __init__(self, parameters: Parameters) -> None:
        first = parameters.classes[0]
        weights, offsets, intercepts = [], [], []
        steps = _steps(parameters)
        pairs = zip(steps, inverses.solved(first.covariance, steps), strict=True)
        for k, (step, weight) in enumerate(pairs, 1):
            odds = sp.log(parameters.weight(k) / parameters.weight(0))
            weights.append(_floats(weight))
            offsets.append(odds - matrices.dot(weight, step) / 2)
            intercepts.append(offsets[-1] - matrices.dot(weight, first.mean))
        self._centre = _floats(first.mean)[:, None]
        self._weights = np.array(weights)
        self._offsets, self._intercepts = _floats(offsets)[:, None], _floats(intercepts)[:, None]
        self._length = (np.abs(self._weights).max(axis=0) + _TINY).sum()
        self._largest_intercept = np.abs(self._intercepts).max() + 1
        self._arithmetic = (parameters.dimension + 6) * _UNIT

        rows, constant = sp.MatrixSymbol("W", _K, _d), sp.MatrixSymbol("b", _K, _n)
        formula = rows * (_POINTS - _MEAN) + constant
        self._centred = _lambdify([_POINTS, _MEAN, rows, constant], formula)
        self._plain = _lambdify([_POINTS, rows, constant], rows * _POINTS + constant)

    def screen(self, block: np.ndarray, precision: np.finfo) -> tuple[np.ndarray, float]:
        """The scores, and one bound on the error of all.

        Centring would take longer than all the rest, so this quick first look does without.
        """
        flat = block.ravel(order="K")
        largest = np.sqrt(flat.dot(flat)) + 1e-150 + float(precision.tiny)
        error = (self._arithmetic + float(precision.eps) / 2) * _SLACK
        error *= largest * self._length + self._largest_intercept
        scores = _with_first(self._plain(block.T, self._weights, self._intercepts))
        return scores, error

    def scores(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores of float64 points, and a bound on the error of each."""
        points = block.T
        scores = self._centred(points, self._centre, self._weights, self._offsets)
        moved = self._arithmetic * np.abs(points - self._centre)
        moved += 2 * _UNIT * (np.abs(self._centre) + _TINY)
        error = (np.abs(self._weights) + _TINY).dot(moved)
        error += self._arithmetic * (np.abs(self._offsets) + 1)
        return _with_first(scores), _with_first(_SLACK * error)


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
        halves, constants, conditions, distances = [], [], [], []
        for k, own in enumerate(parameters.classes):
            mean, spread = _floats(own.mean), own.covariance
            precision, log_determinant = inverses.inverted(spread)
            variances = _floats(matrices.diagonal_of(spread.matrix))
            in_range = _VARIANCES[0] < variances.min() and variances.max() < _VARIANCES[1]
            deviations = np.sqrt(variances)
            conditions.append(deviations @ abs(precision) @ deviations if in_range else np.inf)
            distances.append(np.sqrt(abs(mean) @ abs(precision) @ abs(mean)))
            constants.append(nearest_float(sp.log(parameters.weight(k)) - log_determinant / 2))
            halves.append(-precision / 2)
            half = np.diag(halves[-1])[None, :] if diagonal else halves[-1]
            self._arguments.append((mean[:, None], half, constants[-1]))

        a, b = 2 * _UNIT * np.array(distances), 2 * _UNIT * np.sqrt(conditions)
        gamma = (2 * parameters.dimension + 6) * _UNIT
        alpha, rho = a + 2 * a * a, a + 2 * b + 2 * b * b + gamma * np.array(conditions)
        # The true q, in which the bound is stated, is at most (α + the computed q) / (1 − ρ).
        growth = np.where(rho < 0.02, _SLACK, np.nan)
        self._fixed = (growth * (alpha / 2 + rho * (np.abs(constants) + 1)))[:, None]
        self._relative = (growth * rho)[:, None]
        self._discriminant = self._lambdified(parameters.dimension, diagonal)
        self.screen = _Differences(parameters, np.array(halves), np.array(constants)).screen

    @staticmethod
    def _lambdified(dimension: int, diagonal: bool) -> Callable[..., np.ndarray]:
        """A is −½Σ⁻¹, or its diagonal as a row. (x − μ)ᵀA(x − μ) on n points would be n×n."""
        points, mean = (sp.MatrixSymbol(name, dimension, _n) for name in "XM")
        half = sp.MatrixSymbol("A", 1 if diagonal else dimension, dimension)
        constant = sp.MatrixSymbol("c", 1, _n)
        offset = points - mean
        if diagonal:
            form = half * sp.HadamardProduct(offset, offset)
        else:
            form = sp.OneMatrix(1, dimension) * sp.HadamardProduct(offset, half * offset)
        return _lambdify([points, mean, half, constant], form + constant)

    def scores(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores of float64 points, and a bound on the error of each."""
        points = np.ascontiguousarray(block.T)
        scores = np.concatenate([self._discriminant(points, *own) for own in self._arguments])
        return scores, self._fixed + self._relative * np.abs(scores)


class _Differences:
    """g_k − g_1 = zᵀA_k z + w_kᵀz + b_k, where z = x − μ_1: a quick first look.

    It centres once, not once a class, and saves a product. Its error is measured in the norm
    ‖v‖² = Σ r_j v_j², where r is such that ½|u|ᵀ|Σ_k⁻¹||v| ≤ ‖u‖‖v‖ for every class.
    """

    def __init__(self, parameters: Parameters, halves: np.ndarray, constants: np.ndarray) -> None:
        first, size = parameters.classes[0].mean, parameters.dimension
        steps = np.array([_floats(step) for step in _steps(parameters)])
        pulled = np.einsum("kij,kj->ki", halves[1:], steps)
        self._centre = _floats(first)
        self._curvatures = halves[1:] - halves[0]
        self._weights = -2 * pulled
        self._offsets = (constants[1:] - constants[0] + (pulled * steps).sum(axis=1))[:, None]

        scales = np.sqrt(-np.einsum("kii->ki", halves))
        norm = (np.einsum("kij,kj->ki", np.abs(halves), 1 / scales) * scales).max(axis=0)
        in_range = (
            _VARIANCES[0] < norm.min() and norm.max() < _VARIANCES[1] and scales.min() > 1e-50
        )
        self._norm = norm if in_range else norm * np.nan
        self._longest_step = np.sqrt((steps**2 @ self._norm).max())
        self._largest_constant = np.abs(constants).max() + 1
        self._arithmetic = (2 * size + 12) * _UNIT

        # Here the points are rows, as users hold them: to transpose would cost as much as the rest.
        offsets, constant = sp.MatrixSymbol("Z", _n, size), sp.MatrixSymbol("b", _K, _n)
        rows, square = sp.MatrixSymbol("W", _K, size), sp.MatrixSymbol("A", size, size)
        form = sp.HadamardProduct(offsets * square, offsets) * sp.OneMatrix(size, 1)
        self._form = _lambdify([offsets, square], form)
        self._squares = _lambdify([offsets, rows], rows * sp.HadamardPower(offsets, 2).T)
        self._linear = _lambdify([offsets, rows, constant], rows * offsets.T + constant)
        self._diagonals = np.einsum("kii->ki", self._curvatures).copy()
        self._is_diagonal = parameters.assumption.is_diagonal

    def screen(self, block: np.ndarray, precision: np.finfo) -> tuple[np.ndarray, float]:
        """The scores, and one bound on the error of all."""
        offsets = block - self._centre
        scores = self._linear(offsets, self._weights, self._offsets)
        if self._is_diagonal:
            scores += self._squares(offsets, self._diagonals)
        else:
            for row, curvature in zip(scores, self._curvatures, strict=True):
                row += self._form(offsets, curvature)[:, 0]
        radius = np.sqrt(self._squares(offsets, self._norm).max())
        reach = radius + self._longest_step
        centre = np.sqrt((np.abs(self._centre) + float(precision.tiny)) ** 2 @ self._norm)
        moved = (float(precision.eps) / 2 + 2 * _UNIT) * (centre + radius)
        error = self._arithmetic * (reach**2 + self._largest_constant) + moved * (2 * reach + moved)
        return _with_first(scores), 2 * _SLACK * error
