"""One covariance: reading it, checking it, and its inverse and determinant."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from typing import Any

import sympy as sp

from symboundary.errors import SymboundaryError, shortened
from symboundary.exact import matrices, rational
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Matrix
from symboundary.exact.plain import plain
from symboundary.exact.tidy import tidy
from symboundary.model import arithmetic, given_values, limits


@dataclass(frozen=True)
class Covariance:
    """A covariance matrix. Classes with equal ones share one object, so each is inverted once."""

    matrix: Matrix

    @cached_property
    def inverse(self) -> Matrix:
        return matrices.inverse(self.matrix)

    @cached_property
    def determinant(self) -> sp.Expr:
        return matrices.determinant(self.matrix)

    @cached_property
    def is_diagonal(self) -> bool:
        return matrices.is_diagonal(self.matrix)

    @cached_property
    def is_spherical(self) -> bool:
        first, *others = matrices.diagonal_of(self.matrix)
        return self.is_diagonal and all(rational.is_zero(first - other) for other in others)


def require_positive(value: sp.Expr, what: str, conditions: list[sp.Expr]) -> None:
    """Refuse a value that cannot be positive; a formula that may be becomes a condition."""
    known = sign(value, conditions)
    if known == 1:
        return
    if known is not None or value.is_number or _never_positive(value):
        raise SymboundaryError(f"{what} must be positive, but it is {shown(value)}")
    # Factors that are known to be positive add nothing to the condition.
    _, parts = rational.factors(value)
    known_part = sp.Mul(*(f**k for f, k in parts if sign(f**k, conditions) == 1))
    conditions.append(value if known_part == 1 else tidy(rational.cancel(value / known_part)))


def _never_positive(value: sp.Expr) -> bool:
    real = {symbol: sp.Dummy(real=True) for symbol in value.free_symbols}
    return bool(value.xreplace(real).is_nonpositive)


def shown(value: sp.Expr) -> str:
    """The value as short text, for a message."""
    return shortened(plain(value), 50)


def from_deviations(value: Any, dimension: int, conditions: list[sp.Expr]) -> Matrix:
    """The diagonal covariance with these standard deviations. `conditions` may grow."""
    deviations = _one_per_feature(value, dimension)
    for deviation in deviations:
        require_positive(deviation, "a standard deviation", conditions)
    return matrices.diagonal([tidy(deviation**2) for deviation in deviations])


def from_covariance(value: Any, dimension: int, conditions: list[sp.Expr]) -> Matrix:
    """The positive definite matrix that a user's matrix, diagonal or bare value stands for.

    What must be positive for that, and may not be, is added to `conditions`.
    """
    if given_values.is_list(value):
        value = given_values.as_list(value)
    if isinstance(value, list) and any(map(given_values.is_list, value)):
        matrix = _symmetric(square_matrix(value, dimension))
    else:
        matrix = matrices.diagonal(_one_per_feature(value, dimension))
    for variance in matrices.diagonal_of(matrix):
        require_positive(variance, "for a positive definite covariance, each variance", conditions)
    if not matrices.is_diagonal(matrix) and not _is_positive_definite(matrix, conditions):
        raise SymboundaryError(
            "the matrix is not positive definite; make the entries off the diagonal smaller, "
            "or the variances larger"
        )
    return matrix


def square_matrix(rows: list[Any], size: int) -> Matrix:
    """The exact matrix with these rows, which must be of that size."""
    listed = list(map(given_values.one_or_many, rows))
    if len(listed) != size or any(len(row) != size for row in listed):
        raise SymboundaryError(f"expected a {size}×{size} matrix: {size} rows of {size} entries")
    return tuple(tuple(_entry(entry) for entry in row) for row in listed)


def _entry(value: object) -> sp.Expr:
    """An exact entry. A hidden zero becomes 0, so that a diagonal matrix is seen to be one."""
    entry = given_values.exact(value)
    return sp.S.Zero if not entry.is_Rational and rational.is_zero(entry) else entry


def _one_per_feature(value: Any, dimension: int) -> tuple[sp.Expr, ...]:
    """A value for each feature, from a list of them or from one for all."""
    entries = given_values.vector(value)
    if not given_values.is_list(value):
        return entries * dimension
    if len(entries) != dimension:
        raise SymboundaryError(
            f"it lists {len(entries)} values, but the mean has {dimension}; "
            "give one for each feature, or a bare number for all"
        )
    return entries


def _symmetric(matrix: Matrix) -> Matrix:
    """The matrix with its upper half mirrored. One that is not symmetric is refused."""
    size = range(len(matrix))
    for i, j in combinations(size, 2):
        if matrix[i][j] != matrix[j][i] and not rational.is_zero(matrix[i][j] - matrix[j][i]):
            raise SymboundaryError(
                f"the matrix is not symmetric: row {i + 1}, column {j + 1} is "
                f"{shown(matrix[i][j])}, but row {j + 1}, column {i + 1} is "
                f"{shown(matrix[j][i])}; make them equal"
            )
    return tuple(tuple(matrix[min(i, j)][max(i, j)] for j in size) for i in size)


def _is_positive_definite(matrix: Matrix, conditions: list[sp.Expr]) -> bool:
    """Whether it can be positive definite. A minor of unknown sign becomes a condition."""
    if matrices.is_rational(*matrix):
        _require_short_inverse(matrix)
        return matrices.is_positive_definite(matrices.to_flint(matrix))
    unknowns = matrices.roots_in(matrix).union(*(e.free_symbols for e in chain(*matrix)))
    if len(matrix) > limits.MAX_SYMBOLIC_DIMENSION or len(unknowns) > limits.MAX_MATRIX_UNKNOWNS:
        raise SymboundaryError(
            f"a matrix that is not diagonal may hold {limits.MAX_MATRIX_UNKNOWNS} different "
            f"symbols or roots in up to {limits.MAX_SYMBOLIC_DIMENSION} dimensions; give "
            "numbers, or use the general derivation (derive --assume full)"
        )
    try:
        for minor in matrices.leading_minors(matrix):
            require_positive(minor, "a leading minor", conditions)
    except SymboundaryError:
        return False
    return True


def _require_short_inverse(matrix: Matrix) -> None:
    """Refuse a rational matrix whose exact inverse would have too many digits."""
    common = 1
    longest = max(arithmetic.digits(entry) for entry in chain(*matrix))
    for denominator in {entry.q for entry in chain(*matrix)}:
        common = sp.ilcm(common, denominator)
        longest = max(longest, 0.301 * common.bit_length())
        if len(matrix) * longest > limits.MAX_DETERMINANT_DIGITS:
            raise SymboundaryError(
                f"its exact inverse would have numbers of over {limits.MAX_DETERMINANT_DIGITS:,} "
                "digits; round the entries to fewer digits"
            )
