import mpmath
import numpy as np
import pytest
import sympy as sp

from symboundary.exact import spectrum
from symboundary.exact.constants import to_float


def exact(matrix):
    return tuple(tuple(map(sp.sympify, row)) for row in matrix.tolist())


def covariance(seed, size, grading):
    """Each feature's unit is `grading` times that of the one before."""
    root = sp.Matrix(np.random.default_rng(seed).integers(-3, 4, (size, size)))
    units = sp.diag(*(grading**k for k in range(size)))
    return units * (root * root.T + sp.eye(size)) * units


@pytest.mark.parametrize("grading", [1, 10**6])
@pytest.mark.parametrize("size", [3, 5, 8, 11])
def test_numerical_eigenvalues_are_those_of_mpmath_and_the_vectors_whiten(size, grading):
    matrix = covariance(size, size, grading)
    found = spectrum.numerical_spectrum(exact(matrix))
    with mpmath.workdps(200):
        expected = mpmath.eigsy(mpmath.matrix(matrix.tolist()), eigvals_only=True)
    assert list(map(float, found.values)) == pytest.approx(list(map(float, expected)), rel=1e-12)
    rows, roots = sp.Matrix(found.vectors), np.sqrt(np.array(found.values, float))
    whitened = np.array(rows * matrix * rows.T, float) / np.outer(roots, roots)
    assert abs(whitened - np.eye(size)).max() < 10.0**-spectrum.DIGITS


def test_a_repeated_eigenvalue_gets_orthogonal_vectors():
    found = spectrum.numerical_spectrum(exact(sp.ones(7) + sp.eye(7)))
    rows = np.array(found.vectors, float)
    assert found.values == (1,) * 6 + (8,) and np.allclose(rows @ rows.T, np.eye(7))


@pytest.mark.parametrize("seed", range(10))
def test_exact_eigenvalues_are_those_of_numpy(seed):
    matrix = sp.diag(covariance(seed, 2, 1), -seed)
    found = sorted(map(to_float, spectrum.exact_eigenvalues(exact(matrix))))
    assert found == pytest.approx(np.unique(np.linalg.eigvalsh(np.array(matrix, float))))
