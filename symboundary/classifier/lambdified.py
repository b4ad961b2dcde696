"""The proved forms of the discriminants with a model's numbers in them, and bounds on their error.

A block of points is n×d; its scores are K×n. A bound covers the rounding of the parameters,
of the arithmetic, and of the points, which stand for decimals that floats only approximate. It
holds for any order of summation, so for any BLAS. An overflow makes it infinite or NaN.
"""

from collections.abc import Iterable

import numpy as np
import sympy as sp

from symboundary.classifier import compiled, inverse_covariance, proved_forms
from symboundary.classifier.compiled import RoleValues, Squares
from symboundary.classifier.input_points import DOUBLE, nearest_float
from symboundary.exact import matrices
from symboundary.expressions import written as w
from symboundary.model.parameters import Parameters

_UNIT = float(DOUBLE.eps) / 2
_TINY = float(DOUBLE.tiny)
# Covers products of small errors, and the rounding of the bounds themselves.
_SLACK = 1.05
# Between these variances, nothing that underflows can matter.
_VARIANCES = (1e-100, 1e100)


def _floats(vector: Iterable[sp.Expr]) -> np.ndarray:
    return np.array([nearest_float(entry) for entry in vector])


def _exactly(named: w.Named, own: RoleValues, first: RoleValues) -> float:
    """A scalar coefficient, rounded once."""
    return nearest_float(compiled.coefficient(named, own, first, sp.Rational))


def _steps(parameters: Parameters) -> matrices.Matrix:
    """μ_k − μ_1 for each later class."""
    first, *later = (own.mean for own in parameters.classes)
    return tuple(matrices.difference(mean, first) for mean in later)


def _with_first(others: np.ndarray) -> np.ndarray:
    """The differences from the first class, with its own difference of 0 on top."""
    return np.concatenate([np.zeros((1, others.shape[1])), others])


def discriminants(parameters: Parameters) -> "Linear | Quadratic":
    """The model's discriminants in floats: linear if its classes share a covariance."""
    return Linear(parameters) if parameters.assumption.is_shared else Quadratic(parameters)


class Linear:
    """g_k − g_1 = w_kᵀ(x − μ_1) + b_k: the quadratic term of a shared covariance has cancelled."""

    def __init__(self, parameters: Parameters) -> None:
        first, steps = parameters.classes[0], _steps(parameters)
        weights = matrices.solve(first.covariance.matrix, *steps)
        reference = {"prior": parameters.weight(0), "mean": np.array(first.mean)}
        given = [
            {"prior": parameters.weight(k), "step": np.array(step), "weights": np.array(own)}
            for k, (step, own) in enumerate(zip(steps, weights, strict=True), 1)
        ]
        centred, plain = proved_forms.linear(centred=True), proved_forms.linear(centred=False)
        self._offsets, self._intercepts = (
            np.array([[_exactly(form.named("bias"), own, reference)] for own in given])
            for form in (centred, plain)
        )
        self._centre = _floats(first.mean)[:, None]
        self._weights = np.array(list(map(_floats, weights)))
        self._length = (np.abs(self._weights).max(axis=0) + _TINY).sum()
        self._largest_intercept = np.abs(self._intercepts).max() + 1
        self._arithmetic = (parameters.dimension + 6) * _UNIT
        size = parameters.dimension
        self._centred = compiled.function(
            centred.expression, ["x", "mean", "weights", "bias"], size
        )
        self._plain = compiled.function(plain.expression, ["x", "weights", "bias"], size)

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
        form, self._arguments = proved_forms.quadratic(), []
        halves, constants, conditions, distances = [], [], [], []
        for k, own in enumerate(parameters.classes):
            mean, spread = _floats(own.mean), own.covariance
            precision, log_determinant = inverse_covariance.in_floats(spread)
            variances = _floats(matrices.diagonal_of(spread.matrix))
            in_range = _VARIANCES[0] < variances.min() and variances.max() < _VARIANCES[1]
            deviations = np.sqrt(variances)
            conditions.append(deviations @ abs(precision) @ deviations if in_range else np.inf)
            distances.append(np.sqrt(abs(mean) @ abs(precision) @ abs(mean)))
            given = {
                "prior": parameters.weight(k),
                "log_determinant": log_determinant,
                "precision": precision,
            }
            constants.append(_exactly(form.named("height"), given, {}))
            halves.append(compiled.coefficient(form.named("half_precision"), given, {}, float))
            half = np.diag(halves[-1])[None, :] if diagonal else halves[-1]
            self._arguments.append((mean[:, None], half, constants[-1]))

        a, b = 2 * _UNIT * np.array(distances), 2 * _UNIT * np.sqrt(conditions)
        gamma = (2 * parameters.dimension + 6) * _UNIT
        alpha, rho = a + 2 * a * a, a + 2 * b + 2 * b * b + gamma * np.array(conditions)
        # The true q, in which the bound is stated, is at most (α + the computed q) / (1 − ρ).
        growth = np.where(rho < 0.02, _SLACK, np.nan)
        self._fixed = (growth * (alpha / 2 + rho * (np.abs(constants) + 1)))[:, None]
        self._relative = (growth * rho)[:, None]
        self._discriminant = compiled.function(
            form.expression,
            ["x", "mean", "half_precision", "height"],
            parameters.dimension,
            Squares.DIAGONAL if diagonal else Squares.BY_FEATURE,
        )
        self.screen = _Differences(parameters, np.array(halves), np.array(constants)).screen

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
        form = proved_forms.quadratic_difference()
        reference, *given = (
            {"half_precision": half, "height": height, "step": step}
            for half, height, step in zip(halves, constants, [None, *steps], strict=True)
        )
        self._curvatures, self._weights, offsets = (
            np.array([compiled.coefficient(form.named(r), own, reference, float) for own in given])
            for r in ("curvature", "weights", "bias")
        )
        self._centre, self._offsets = _floats(first)[:, None], offsets[:, None]

        scales = np.sqrt(-np.einsum("kii->ki", halves))
        norm = (np.einsum("kij,kj->ki", np.abs(halves), 1 / scales) * scales).max(axis=0)
        in_range = (
            _VARIANCES[0] < norm.min() and norm.max() < _VARIANCES[1] and scales.min() > 1e-50
        )
        self._norm = norm if in_range else norm * np.nan
        self._longest_step = np.sqrt((steps**2 @ self._norm).max())
        self._largest_constant = np.abs(constants).max() + 1
        self._arithmetic = (2 * size + 12) * _UNIT

        # The affine terms of all classes take one product, and so do diagonal squares.
        square, *affine = w.terms_of(form.expression)
        self._offset = compiled.function(form.named("offset"), ["x", "mean"], size)
        self._linear = compiled.function(w.add(*affine), ["offset", "weights", "bias"], size)
        self._squares, self._form = (
            compiled.function(square, ["offset", "curvature"], size, squares)
            for squares in (Squares.DIAGONAL, Squares.BY_POINT)
        )
        self._diagonals = np.einsum("kii->ki", self._curvatures).copy()
        self._is_diagonal = parameters.assumption.is_diagonal

    def screen(self, block: np.ndarray, precision: np.finfo) -> tuple[np.ndarray, float]:
        """The scores, and one bound on the error of all."""
        offsets = self._offset(block.T, self._centre)
        scores = self._linear(offsets, self._weights, self._offsets)
        if self._is_diagonal:
            scores += self._squares(offsets, self._diagonals)
        else:
            for row, curvature in zip(scores, self._curvatures, strict=True):
                row += self._form(offsets, curvature)[0]
        radius = np.sqrt(self._squares(offsets, self._norm).max())
        reach = radius + self._longest_step
        centre = np.sqrt((np.abs(self._centre[:, 0]) + float(precision.tiny)) ** 2 @ self._norm)
        moved = (float(precision.eps) / 2 + 2 * _UNIT) * (centre + radius)
        error = self._arithmetic * (reach**2 + self._largest_constant) + moved * (2 * reach + moved)
        return _with_first(scores), 2 * _SLACK * error
