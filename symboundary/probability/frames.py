"""Coordinates that whiten a covariance, at a precision that survives its conditioning."""

from itertools import chain

from flint import arb_mat

from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import length
from symboundary.model.parameters import Parameters


def precision_for(parameters: Parameters) -> int:
    """Bits enough for whatever can cancel between numbers as long as the model's."""
    rows = (row for c in parameters.classes for row in (c.mean, *c.covariance.matrix))
    return 256 + 8 * parameters.dimension + int(12 * max(map(length, chain(*rows))))


def whitening(covariance: arb_mat) -> arb_mat:
    """The lower triangular W with WΣWᵀ = I, at the working precision."""
    return matrices.approximate_inverse(matrices.cholesky(covariance))


def step(start: Vector, end: Vector) -> arb_mat:
    """end − start as a column. It is subtracted exactly, so means far from 0 keep their digits."""
    return matrices.to_intervals((matrices.difference(end, start),)).transpose()
