"""The eigenvalues and orthogonal eigenvectors of a covariance: exact, or else numerical."""

from dataclasses import dataclass
from functools import cmp_to_key
from itertools import chain

import mpmath
import sympy as sp

from symboundary.exact import matrices, rational
from symboundary.exact.constants import decimal, sign
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.readable import is_short
from symboundary.exact.roots import coefficients_of, exact_roots
from symboundary.exact.tidy import tidy

LARGEST_EXACT = 6
# Up to this size, extra digits cost nothing.
_LARGEST_SLOW = 8
# To which numerical eigenvectors whiten the matrix.
DIGITS = 10
_SPARE_DIGITS = 30


@dataclass(frozen=True)
class Spectrum:
    """In ascending order, as far as symbols allow. Numerical vectors have length 1."""

    values: Vector
    vectors: tuple[Vector, ...]


def exact_spectrum(matrix: Matrix, conditions: Vector = ()) -> Spectrum | None:
    """None unless the characteristic polynomial has short factors of degree at most 2."""
    if matrices.is_diagonal(matrix):
        units = matrices.diagonal([sp.S.One] * len(matrix))
        return _ascending(list(zip(matrices.diagonal_of(matrix), units, strict=True)), conditions)
    if len(matrix) > LARGEST_EXACT or not all(map(is_short, chain(*matrix))):
        return None
    unknown, pairs = sp.Dummy(), []
    for factor, _ in rational.factors(characteristic(matrix, unknown))[1]:
        roots = exact_roots(coefficients_of(factor, unknown))
        if roots is None or not all(map(_is_readable, roots)):
            return None
        pairs += [(root, vector) for root in roots for vector in _eigenvectors(matrix, root)]
    return _ascending(pairs, conditions) if len(pairs) == len(matrix) else None


def _is_readable(value: sp.Expr) -> bool:
    """Symbols under a root make eigenvectors that fill a page."""
    return is_short(value) and all(root.is_number for root in matrices.roots_in(((value,),)))


def characteristic(matrix: Matrix, unknown: sp.Symbol) -> sp.Expr:
    """|A − λI|, multiplied out."""
    return sp.expand(matrices.determinant(_shifted(matrix, unknown)))


def _shifted(matrix: Matrix, value: sp.Expr) -> Matrix:
    return tuple(
        tuple(entry - value if i == j else entry for j, entry in enumerate(row))
        for i, row in enumerate(matrix)
    )


def _eigenvectors(matrix: Matrix, value: sp.Expr) -> list[Vector]:
    space = sp.Matrix(_shifted(matrix, value)).nullspace(simplify=tidy, iszerofunc=rational.is_zero)
    found: list[Vector] = []
    for column in space:
        vector = tuple(map(tidy, column))
        for other in found:
            share = matrices.dot(vector, other) / matrices.dot(other, other)
            vector = tuple(tidy(a - share * b) for a, b in zip(vector, other, strict=True))
        found.append(vector)
    return found


def _ascending(pairs: list[tuple[sp.Expr, Vector]], conditions: Vector) -> Spectrum:
    def compare(first: tuple[sp.Expr, Vector], second: tuple[sp.Expr, Vector]) -> int:
        return sign(first[0] - second[0], conditions) or 0

    pairs.sort(key=cmp_to_key(compare))
    return Spectrum(*zip(*pairs, strict=True))


def numerical_spectrum(matrix: Matrix) -> Spectrum:
    """As rationals, good to `DIGITS` however ill-conditioned the matrix is."""
    found = _in_floats(matrix) if len(matrix) > _LARGEST_SLOW else None
    values, vectors = found or _in_many_digits(matrix)
    # The sign of an eigenvector is free; its largest entry is made positive.
    upright = (
        v if max(map(float, v), key=abs) > 0 else tuple(-entry for entry in v) for v in vectors
    )
    return Spectrum(values, tuple(upright))


def _in_floats(matrix: Matrix) -> tuple[Vector, Matrix] | None:
    """None unless floats are accurate enough."""
    import numpy as np  # slow to import

    entries = np.array([[entry.evalf(17) for entry in row] for row in matrix], dtype=float)
    with np.errstate(all="ignore"):
        try:
            # Through the Cholesky factor, small eigenvalues lose half as many digits.
            columns, roots, _ = np.linalg.svd(np.linalg.cholesky(entries))
        except np.linalg.LinAlgError:
            return None
        whitening = columns / roots
        miss = abs(whitening.T @ entries @ whitening - np.eye(len(roots)))
        rounding = 4 * np.finfo(float).eps * (abs(whitening.T) @ abs(entries) @ abs(whitening))
    if not (miss + rounding).max() < 10.0**-DIGITS / 2:
        return None
    vectors = (tuple(map(sp.Rational, vector)) for vector in columns.T[::-1])
    return tuple(sp.Rational(root) ** 2 for root in roots[::-1]), tuple(vectors)


def _in_many_digits(matrix: Matrix) -> tuple[Vector, Matrix]:
    # The product of the two traces is at least the condition number.
    traces = (sp.Add(*matrices.diagonal_of(m)) for m in (matrix, matrices.inverse(matrix)))
    context = mpmath.mp.clone()
    context.dps = _SPARE_DIGITS + decimal(sp.Mul(*traces), 1).adjusted()
    entries = [[context.mpf(str(decimal(entry, context.dps))) for entry in row] for row in matrix]
    values, columns = context.eigsy(context.matrix(entries))
    noise = context.mpf(10) ** (5 - context.dps)
    vectors = ([0 if abs(entry) < noise else entry for entry in v] for v in columns.T.tolist())
    return tuple(map(_rational, values)), tuple(tuple(map(_rational, v)) for v in vectors)


def _rational(number: object) -> sp.Rational:
    return sp.Rational(str(number))
