"""What the float discriminants need of Σ⁻¹, without the exact inverse.

For a fitted model of 100 features that has 10,000 entries of thousands of digits each.
"""

import numpy as np
import sympy as sp

from symboundary.classifier.input_points import nearest_float
from symboundary.exact import matrices
from symboundary.exact.integers import from_arb
from symboundary.exact.precision import doubling, working_precision
from symboundary.model.covariances import Covariance

# So far below a float's rounding that the bounds' slack covers it.
_ACCURACY = 2.0**-100


def in_floats(covariance: Covariance) -> tuple[np.ndarray, sp.Expr]:
    """Σ⁻¹ and ln |Σ|, rounded from intervals. Entry (i, j) is judged beside √(Σ⁻¹_ii Σ⁻¹_jj)."""
    if covariance.is_diagonal:
        variances = matrices.diagonal_of(covariance.matrix)
        return np.diag([nearest_float(1 / v) for v in variances]), sp.log(sp.Mul(*variances))
    size = range(len(covariance.matrix))
    for bits in doubling(256):
        with working_precision(bits):
            matrix = matrices.to_intervals(covariance.matrix)
            inverse, log_determinant = matrix.inv(nonstop=True), matrix.det().log()
            middle = log_determinant.mid()
            scales = [inverse[j, j].sqrt() for j in size]
            if log_determinant.rad() < _ACCURACY and all(
                inverse[i, j].rad() < _ACCURACY * scales[i] * scales[j] for i in size for j in size
            ):
                break
    return np.array(inverse.tolist(), dtype=float), from_arb(middle)
