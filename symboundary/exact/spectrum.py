"""The eigenvalues and eigenvectors of a symmetric matrix: exact, or else precise.

`exact_eigenvalues` factors the characteristic polynomial. `diagonalised` finds orthogonal axes to
any precision. `certified_eigenvalues` is flint's own, for digits that are printed as certain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import chain, combinations
from operator import add

import sympy as sp
from flint import acb_mat, arb, arb_mat

from symboundary import progress
from symboundary.exact import matrices, rational
from symboundary.exact.constants import decimal, sign
from symboundary.exact.integers import to_rational
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.precision import rounded_middle, working_precision
from symboundary.exact.readable import is_short
from symboundary.exact.reals import Imprecise
from symboundary.exact.roots import coefficients_of, exact_roots
from symboundary.exact.tidy import tidy

LARGEST_EXACT = 6
# Up to this size, rotations in many digits take less time than importing numpy.
_LARGEST_WITHOUT_FLOATS = 8
# To which numerical eigenvectors whiten the matrix.
DIGITS = 10
_SPARE_DIGITS = 30
_MOST_SWEEPS = 30


@dataclass(frozen=True)
class Spectrum:
    """Eigenvalues, ascending as far as symbols allow, and orthogonal eigenvectors for them.

    Numerical vectors have length 1.
    """

    values: Vector
    vectors: tuple[Vector, ...]


def exact_spectrum(matrix: Matrix, conditions: Vector = ()) -> Spectrum | None:
    """The spectrum in closed form; None unless that is short enough to read."""
    if matrices.is_diagonal(matrix):
        units = matrices.identity(len(matrix))
        return _ascending(list(zip(matrices.diagonal_of(matrix), units, strict=True)), conditions)
    if len(matrix) > LARGEST_EXACT or not all(map(is_short, chain(*matrix))):
        return None
    values = exact_eigenvalues(matrix)
    if values is None or not all(map(_is_readable, values)):
        return None
    pairs = [(value, vector) for value in values for vector in exact_eigenvectors(matrix, value)]
    return _ascending(pairs, conditions) if len(pairs) == len(matrix) else None


def exact_eigenvalues(matrix: Matrix) -> Vector | None:
    """The distinct eigenvalues, unless a factor of |A − λI| has a degree above 2."""
    unknown, values = sp.Dummy(), []
    for factor, _ in rational.factors(characteristic(matrix, unknown))[1]:
        if (roots := exact_roots(coefficients_of(factor, unknown))) is None:
            return None
        values += roots
    return tuple(values)


def _is_readable(value: sp.Expr) -> bool:
    """Whether it is short, with no symbol under a root, which makes eigenvectors fill a page."""
    return is_short(value) and all(root.is_number for root in matrices.roots_in(((value,),)))


def characteristic(matrix: Matrix, unknown: sp.Symbol) -> sp.Expr:
    """|A − λI|, multiplied out."""
    if matrices.is_rational(*matrix):
        terms = enumerate(matrices.to_flint(matrix).charpoly().coeffs())
        return sp.Add(*((-1) ** len(matrix) * to_rational(c) * unknown**k for k, c in terms))
    return sp.expand(matrices.determinant(_shifted(matrix, unknown)))


def _shifted(matrix: Matrix, value: sp.Expr) -> Matrix:
    return tuple(
        tuple(entry - value if i == j else entry for j, entry in enumerate(row))
        for i, row in enumerate(matrix)
    )


def exact_eigenvectors(matrix: Matrix, value: sp.Expr) -> list[Vector]:
    """Orthogonal vectors that span the eigenspace of an eigenvalue."""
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
    """The spectrum of a covariance as rationals, good to `DIGITS` however ill-conditioned it is."""
    found = _in_floats(matrix) if len(matrix) > _LARGEST_WITHOUT_FLOATS else None
    values, vectors = found or _in_many_digits(matrix)
    # The sign of an eigenvector is free; its largest entry is made positive.
    upright = (
        v if max(map(float, v), key=abs) > 0 else tuple(-entry for entry in v) for v in vectors
    )
    return Spectrum(values, tuple(upright))


def _in_floats(matrix: Matrix) -> tuple[Vector, Matrix] | None:
    """The eigenvalues and eigenvectors from floats, if those are accurate enough."""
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
    """The eigenvalues and eigenvectors, with `_SPARE_DIGITS` more than the conditioning loses."""
    # The product of the two traces is at least the condition number.
    traces = (sp.Add(*matrices.diagonal_of(m)) for m in (matrix, matrices.inverse(matrix)))
    digits = _SPARE_DIGITS + decimal(sp.Mul(*traces), 1).adjusted()

    def rounded(value: arb) -> sp.Rational:
        return sp.Rational(*rounded_middle(value, digits).as_integer_ratio())

    with working_precision(8 * digits):
        intervals, noise = matrices.to_intervals(matrix), arb(10) ** (5 - digits)
        values, rows = diagonalised(intervals, intervals**0, noise / 10**15, abs)
        vectors = (
            tuple(sp.S.Zero if abs(entry) < noise else rounded(entry) for entry in row)
            for row in rows
        )
        pairs = sorted(zip(map(rounded, values), vectors, strict=True), key=lambda pair: pair[0])
    return tuple(value for value, _ in pairs), tuple(vector for _, vector in pairs)


def diagonalised(
    matrix: arb_mat, columns: arb_mat, tolerance: arb | float, size_of: Callable[[arb], arb]
) -> tuple[list[arb], list[list[arb]]]:
    """The eigenvalues, in no order, and for each the `columns`' components along its eigenvector.

    Jacobi's rotations go on until each entry off the diagonal is within `tolerance` of nothing,
    beside the `size_of` its two eigenvalues. The results have the working precision, and no error
    bars.
    """
    size, largest = matrix.nrows(), max(abs(entry).mid() for entry in matrix.entries())
    if size > _LARGEST_WITHOUT_FLOATS and not largest.is_zero():
        turn = _rough_eigenvectors(matrix / largest)
        matrix, columns = turn * matrix * turn.transpose(), turn * columns
    rows = list(map(add, matrix.mid().tolist(), columns.mid().tolist()))
    for _ in range(_MOST_SWEEPS):
        scales = [min(largest, size_of(row[i]).mid()).sqrt() for i, row in enumerate(rows)]
        pairs = combinations(range(size), 2)
        rough = [(i, j) for i, j in pairs if abs(rows[i][j]) > tolerance * scales[i] * scales[j]]
        if not rough:
            break
        for i, j in progress.track(rough, "diagonalising"):
            _rotate(rows, i, j)
    return [row[i] for i, row in enumerate(rows)], [row[size:] for row in rows]


def _rough_eigenvectors(matrix: arb_mat) -> arb_mat:
    """Rows that are eigenvectors as nearly as floats tell, and orthonormal in many digits."""
    import numpy as np  # slow to import

    turn = arb_mat(np.linalg.eigh(np.array(matrix.tolist(), dtype=float))[1].T.tolist())
    return matrices.approximate_inverse(matrices.cholesky(turn * turn.transpose())) * turn


def _rotate(rows: list[list[arb]], i: int, j: int) -> None:
    """Turn the axes i and j, by at most 45°, so that their entry of the matrix is zero.

    Each row of the symmetric matrix may be followed by more entries, which turn with it.
    """
    gap = (rows[i][i] - rows[j][j]).mid()
    angle = arb.pi() / 4 if gap.is_zero() else (2 * rows[i][j] / gap).atan() / 2
    sine, cosine = angle.mid().sin_cos()

    def turned(a: arb, b: arb) -> tuple[arb, arb]:
        return (a * cosine + b * sine).mid(), (b * cosine - a * sine).mid()

    rows[i], rows[j] = map(list, zip(*map(turned, rows[i], rows[j]), strict=True))
    for k, row in enumerate(rows):
        row[i], row[j] = turned(row[i], row[j]) if k in (i, j) else (rows[i][k], rows[j][k])


def certified_eigenvalues(matrix: arb_mat, rank: int) -> list[arb]:
    """An interval around each eigenvalue that is not zero, ascending. Inside `reals.precisely`."""
    try:
        values = [value.real for value in acb_mat(matrix).eig(multiple=True)]
    except ValueError:
        raise Imprecise from None
    values = sorted((value for value in values if not value.contains(0)), key=arb.mid)
    if len(values) != rank:
        raise Imprecise
    return values


def certified_eigenvector(matrix: arb_mat, value: arb, values: list[arb]) -> list[arb] | None:
    """The unit eigenvector of one of the `certified_eigenvalues`; None if that may be repeated."""
    size, others = matrix.nrows(), [other for other in values if not other.overlaps(value)]
    if len(others) < len(values) - 1:
        return None
    if len(values) < size:
        others.append(arb(0))
    # It is a row of the projection onto it.
    projection = identity = matrix**0
    for other in others:
        projection = projection * (matrix - identity * other) / (value - other)
    longest = max(range(size), key=lambda i: projection[i, i].mid())
    return [projection[longest, j] / projection[longest, longest].sqrt() for j in range(size)]
