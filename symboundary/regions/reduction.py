"""What is left of a quadric once its squares are completed: all that its shape depends on.

Intervals settle nearly every numeric case at once. Only a quantity that may be exactly zero
needs exact arithmetic, whose numbers grow with the dimension.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

import sympy as sp

from symboundary.exact import matrices, rational
from symboundary.exact.constants import ball, sign
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.precision import QUADRIC_PRECISIONS, known_sign, working_precision
from symboundary.exact.rational import Undecidable
from symboundary.exact.readable import length
from symboundary.exact.tidy import tidy
from symboundary.model.limits import MAX_SYMBOLIC_DIMENSION
from symboundary.model.quadric import Quadric

_LONG = 60

_Rows = list[list[Any]]


@dataclass(frozen=True)
class Reduction:
    """A quadric as so many positive and negative squares, plus a slope or a level.

    `sloped` says whether a linear term is left outside the squares. If none is, `level` is the sign
    of the constant. Either is None where it depends on a symbol.
    """

    positive: int
    negative: int
    sloped: bool | None
    level: int | None

    @property
    def rank(self) -> int:
        return self.positive + self.negative

    @property
    def bordered(self) -> tuple[int, int] | None:
        """How many eigenvalues of A, bordered by b/2 and c, are positive and negative."""
        if self.sloped:
            return self.positive + 1, self.negative + 1
        if self.sloped is None or self.level is None:
            return None
        return self.positive + (self.level > 0), self.negative + (self.level < 0)


@dataclass(frozen=True)
class Centred:
    """A quadric as (x − centre)ᵀA(x − centre) + slopeᵀx + level."""

    centre: Vector
    slope: Vector
    level: sp.Expr


def reduction(quadric: Quadric, conditions: Vector = ()) -> Reduction | None:
    """The signs that are left once its squares are completed; None if a symbol decides them."""
    try:
        if not _has_symbols(quadric):
            # With short numbers, exact arithmetic is quicker than a second try in intervals.
            is_long = any(
                length(entry) > _LONG for entry in matrices.diagonal_of(quadric.quadratic)
            )
            for bits in QUADRIC_PRECISIONS[: 2 if is_long else 1]:
                if found := _by_intervals(quadric, bits):
                    return found
        signs, form = _exactly(quadric, conditions)
    except Undecidable:
        return None
    slopes = {_strict_sign(entry, conditions) for entry in form.slope}
    sloped = True if slopes & {1, -1} else None if None in slopes else False
    level = None if sloped else _strict_sign(form.level, conditions)
    return Reduction(signs.count(1), signs.count(-1), sloped, level)


def centred(quadric: Quadric, conditions: Vector = ()) -> Centred:
    """The exact completed square. Raises Undecidable where `reduction` gives None."""
    return _exactly(quadric, conditions)[1]


def _has_symbols(quadric: Quadric) -> bool:
    entries = chain(*quadric.quadratic, quadric.linear, [quadric.constant])
    return any(not entry.is_Rational and entry.free_symbols for entry in entries)


def _strict_sign(value: sp.Expr, conditions: Vector) -> int | None:
    """The `sign` of a value, also where that takes knowing that (a − b)² + ln 2 is positive."""
    if (known := sign(value, conditions)) is not None or value.is_number:
        return known
    logs = sp.Add(*(term for term in sp.Add.make_args(value) if term.has(sp.log)))
    try:
        scale, factors = rational.factors(value - logs)
    except Undecidable:
        return None
    lean = sign(sp.Mul(scale, *(factor for factor, power in factors if power % 2)), conditions)
    return lean if lean == sign(logs, conditions) else None


def _by_intervals(quadric: Quadric, bits: int) -> Reduction | None:
    """The reduction, if intervals of this precision settle every sign in it."""
    with working_precision(bits):
        halves = [ball(entry) / 2 for entry in quadric.linear]
        rows = [[*map(ball, row), halves[i]] for i, row in enumerate(quadric.quadratic)]
        rows.append([*halves, ball(quadric.constant)])
        signs = _eliminate(rows, quadric.dimension, known_sign)
    if signs is None:
        return None
    *slopes, level = map(known_sign, rows[-1])
    if any(slopes):
        return Reduction(signs.count(1), signs.count(-1), True, None)
    if None in slopes or level is None:
        return None
    return Reduction(signs.count(1), signs.count(-1), False, level)


def _eliminate(
    rows: _Rows,
    size: int,
    sign_of: Callable[[Any], int | None],
    simplify: Callable[[Any], Any] | None = None,
) -> list[int] | None:
    """Complete the squares of the first `size` variables of a symmetric matrix, in place.

    Returns their signs, or None if one is uncertain. The rows of the other variables remain,
    and only their lower triangle is kept up to date.
    """
    signs: list[int] = []
    while size:
        pivot = next((i for i in range(size) if sign_of(rows[i][i])), None)
        if pivot is None:
            for i, j in combinations(range(len(rows)), 2):
                rows[i][j] = rows[j][i]
            pivot = _make_square(rows, size, sign_of, simplify or (lambda entry: entry))
        if pivot is None:
            vanishes = all(sign_of(entry) == 0 for row in rows[:size] for entry in row[:size])
            return signs if vanishes else None
        top = rows.pop(pivot)
        square, column = top[pivot], top[:pivot] + [row[pivot] for row in rows[pivot:]]
        signs.append(sign_of(square) or 0)
        for width, (row, entry) in enumerate(zip(rows, column, strict=True), 1):
            del row[pivot]
            if entry == 0:
                continue
            ratio = entry / square
            reduced = [own - ratio * other for own, other in zip(row[:width], column, strict=False)]
            row[:width] = map(simplify, reduced) if simplify else reduced
        size -= 1
    return signs


def _make_square(
    rows: _Rows, size: int, sign_of: Callable[[Any], int | None], simplify: Callable[[Any], Any]
) -> int | None:
    """Give some variable a square, in place, and return its position.

    A product xy has no square to complete, but it has one after y is replaced by y + x.
    """
    for i, j in combinations(range(size), 2):
        if sign_of(rows[i][j]) and sign_of(simplify(rows[i][i] + 2 * rows[i][j] + rows[j][j])):
            rows[i] = [simplify(a + b) for a, b in zip(rows[i], rows[j], strict=True)]
            for row in rows:
                row[i] = simplify(row[i] + row[j])
            return i
    return None


def _exactly(quadric: Quadric, conditions: Vector) -> tuple[list[int], Centred]:
    """The signs of the squares, and the completed square."""
    matrix, linear = quadric.quadratic, quadric.linear
    kept = _independent_rows(matrix, conditions)
    core = tuple(tuple(matrix[i][j] for j in kept) for i in kept)
    signs = _inertia(core, conditions)
    [entries] = matrices.solve(core, tuple(-linear[i] / 2 for i in kept))
    solved = dict(zip(kept, entries, strict=True))
    centre = tuple(solved.get(i, sp.S.Zero) for i in range(quadric.dimension))
    slope = tuple(
        sp.S.Zero if i in solved else tidy(linear[i] + 2 * matrices.dot(row, centre))
        for i, row in enumerate(matrix)
    )
    level = tidy(quadric.constant + matrices.dot(linear, centre) / 2)
    return signs, Centred(centre, slope, level)


def _independent_rows(matrix: Matrix, conditions: Vector) -> list[int]:
    """The positions of as many rows as the rank, which with those columns are invertible."""
    if matrices.is_diagonal(matrix):
        return [i for i, entry in enumerate(matrices.diagonal_of(matrix)) if entry != 0]
    if matrices.is_rational(*matrix):
        echelon, rank = matrices.to_flint(matrix).rref()
        return [next(j for j, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
    if len(matrix) > MAX_SYMBOLIC_DIMENSION:
        raise Undecidable("the matrix is too large to reduce with symbols or roots in it")
    rank = len(_inertia(matrix, conditions))
    for kept in combinations(range(len(matrix)), rank):
        minor = matrices.determinant(tuple(tuple(matrix[i][j] for j in kept) for i in kept))
        if sign(minor, conditions):
            return list(kept)
    raise Undecidable("the rank depends on a symbol")


def _inertia(matrix: Matrix, conditions: Vector) -> list[int]:
    """The signs of the eigenvalues that are not zero. A rational matrix must be invertible."""
    signs = None
    if matrices.is_rational(*matrix):
        for bits in QUADRIC_PRECISIONS:
            with working_precision(bits):
                rows = [list(map(ball, row)) for row in matrix]
                if (signs := _eliminate(rows, len(rows), known_sign)) is not None:
                    break
    else:
        rows = list(map(list, matrix))
        signs = _eliminate(rows, len(rows), lambda e: sign(e, conditions), rational.cancel)
    if signs is None:
        raise Undecidable("the sign of a square depends on a symbol")
    return signs
