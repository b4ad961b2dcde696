"""What the float discriminants need of Σ⁻¹, without the exact inverse.

For a fitted model of 100 features that has 10,000 entries of thousands of digits each.
"""

import numpy as np
import sympy as sp
from flint import arb_mat

from symboundary.classifier.input_points import nearest_float
from symboundary.exact import matrices
from symboundary.exact.constants import ball
from symboundary.exact.integers import to_rational
from symboundary.exact.matrices import Matrix
from symboundary.exact.precision import working_precision
from symboundary.model.covariances import Covariance

# So far below a float's rounding that the bounds' slack covers it.
_ACCURACY = 2.0**-100


def inverted(covariance: Covariance) -> tuple[np.ndarray, sp.Expr]:
    """Σ⁻¹ and ln |Σ|, rounded from intervals. Entry (i, j) is judged beside √(Σ⁻¹_ii Σ⁻¹_jj)."""
    if covariance.is_diagonal:
        variances = matrices.diagonal_of(covariance.matrix)
        return np.diag([nearest_float(1 / v) for v in variances]), sp.log(sp.Mul(*variances))
    size, bits = range(len(covariance.matrix)), 256
    while True:
        with working_precision(bits):
            matrix = arb_mat([list(map(ball, row)) for row in covariance.matrix])
            inverse, log_determinant = matrix.inv(nonstop=True), matrix.det().log()
            scales = [inverse[j, j].sqrt() for j in size]
            if log_determinant.rad() < _ACCURACY and all(
                inverse[i, j].rad() < _ACCURACY * scales[i] * scales[j] for i in size for j in size
            ):
                middle = to_rational(log_determinant.mid().fmpq())
                return np.array(inverse.tolist(), dtype=float), middle
        bits *= 2


def solved(covariance: Covariance, vectors: Matrix) -> Matrix:
    """Σ⁻¹v for each vector, exactly."""
    if covariance.is_diagonal or not matrices.is_rational(*covariance.matrix, *vectors):
        return tuple(matrices.apply(covariance.inverse, vector) for vector in vectors)
    columns = matrices.to_flint(covariance.matrix).solve(matrices.to_flint(vectors).transpose())
    return matrices.from_flint(columns.transpose())
