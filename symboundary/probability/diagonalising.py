"""Whitening and diagonalising covariances, at a precision that survives their conditioning.

All but `precision_for` work at flint's working precision.
"""

from itertools import chain, combinations

import numpy as np
from flint import arb, arb_mat

from symboundary import progress
from symboundary.exact.constants import ball
from symboundary.exact.matrices import Matrix
from symboundary.exact.readable import length
from symboundary.model.parameters import Parameters

# Up to this dimension, what is left off a diagonal is far below the rounding of a float.
_FULLY_POLISHED = 16
_MOST_SWEEPS = 30


def precision_for(parameters: Parameters) -> int:
    """Bits enough for whatever can cancel between numbers as long as the model's."""
    rows = (row for c in parameters.classes for row in (c.mean, *c.covariance.matrix))
    return 256 + 8 * parameters.dimension + int(12 * max(map(length, chain(*rows))))


def intervals(matrix: Matrix) -> arb_mat:
    return arb_mat([[ball(entry) for entry in row] for row in matrix])


def floats(matrix: arb_mat) -> np.ndarray:
    return np.array(matrix.tolist(), dtype=float)


def cholesky(matrix: arb_mat) -> arb_mat:
    """The lower triangular L with LLᵀ = matrix, which is positive definite."""
    rest, size = np.array(matrix.tolist(), dtype=object), matrix.nrows()
    lower = np.zeros((size, size), dtype=object)
    for j in range(size):
        column = rest[j:, j] - lower[j:, :j] @ lower[j, :j]
        root = column[0].sqrt()
        lower[j:, j] = [(entry / root).mid() for entry in column]
    return arb_mat(lower.tolist())


def inverse(matrix: arb_mat) -> arb_mat:
    return matrix.solve(matrix**0, algorithm="approx")


def diagonalised(matrix: arb_mat, vector: arb_mat) -> tuple[list[arb], list[arb]]:
    """The eigenvalues of a symmetric matrix above −I, and the vector along its eigenvectors.

    Floats give the eigenvectors roughly, and Jacobi's rotations remove what those leave.
    """
    size = matrix.nrows()
    largest = max(abs(entry).mid() for entry in matrix.entries())
    if largest.is_zero():
        return [arb(0)] * size, vector.entries()
    turn = arb_mat(np.linalg.eigh(floats(matrix / largest))[1].tolist())
    turn = inverse(cholesky(turn.transpose() * turn)) * turn.transpose()
    rest = np.array((turn * matrix * turn.transpose()).mid().tolist(), dtype=object)
    along = np.array((turn * vector).mid().entries(), dtype=object)
    tolerance = 1e-40 if size <= _FULLY_POLISHED else 1e-12
    for _ in range(_MOST_SWEEPS):
        scales = [min(largest, abs(1 + entry).mid()).sqrt() for entry in rest.diagonal()]
        pairs = combinations(range(size), 2)
        rough = [(i, j) for i, j in pairs if abs(rest[i, j]) > tolerance * scales[i] * scales[j]]
        if not rough:
            break
        for i, j in progress.track(rough, "diagonalising"):
            _rotate(rest, along, i, j)
    return list(rest.diagonal()), list(along)


def _rotate(matrix: np.ndarray, vector: np.ndarray, i: int, j: int) -> None:
    """Turn the axes i and j, by at most 45°, so that their entry of the matrix is zero."""
    gap = (matrix[i, i] - matrix[j, j]).mid()
    angle = arb.pi() / 4 if gap.is_zero() else (2 * matrix[i, j].mid() / gap).atan() / 2
    sine, cosine = angle.mid().sin_cos()
    for array in (matrix, matrix.T, vector):
        array[i], array[j] = (
            array[i] * cosine + array[j] * sine,
            array[j] * cosine - array[i] * sine,
        )
