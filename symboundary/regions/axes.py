"""The centre and principal axes of a quadric in any dimension: exact where short, else Floats."""

from dataclasses import dataclass

import sympy as sp
from flint import arb, arb_mat

from symboundary.exact import matrices, spectrum
from symboundary.exact.constants import ball, decimal
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.precision import decimal_context
from symboundary.exact.rational import Undecidable
from symboundary.exact.readable import is_short, square_root
from symboundary.exact.reals import Imprecise, is_accurate, precisely, to_sympy_float
from symboundary.exact.tidy import tidy
from symboundary.model.quadric import Quadric
from symboundary.regions.reduction import Centred, Reduction, centred

# Past these dimensions the directions fill pages, and the lengths take many seconds.
MAX_DIRECTIONS = 4
MAX_LENGTHS = 40
_DIGITS = 20


@dataclass(frozen=True)
class PrincipalAxis:
    """An eigenvalue of A that is not zero, and its direction if that is worked out."""

    eigenvalue: sp.Expr
    direction: Vector | None

    def half_length(self, level: sp.Expr, *, is_met: bool) -> sp.Expr:
        """The semi-axis √|level / λ|. It meets the quadric if the two differ in sign."""
        top, bottom = (sp.Rational(v) if v.is_Float else v for v in (level, self.eigenvalue))
        square = (-top if is_met else top) / bottom
        if not (level.is_Float or self.eigenvalue.is_Float):
            return square_root(tidy(square))
        # The last digits of a quotient of rounded numbers are not sure.
        return sp.Float(str(decimal_context(_DIGITS).sqrt(decimal(square, _DIGITS))), _DIGITS - 3)


def centre(quadric: Quadric, reduced: Reduction) -> Centred:
    """The completed square: exact, unless that would take numbers of thousands of digits."""
    is_long = not all(is_short(entry, 200) for row in quadric.quadratic for entry in row)
    if is_long and reduced.rank == quadric.dimension and reduced.level:
        return precisely(lambda: _rounded_centre(quadric)) or centred(quadric)
    return centred(quadric)


def axes(matrix: Matrix, rank: int) -> list[PrincipalAxis]:
    """The principal axes of a matrix of this rank.

    There are none with symbols off the diagonal, or past `MAX_LENGTHS`.
    """
    size = len(matrix)
    if matrices.is_diagonal(matrix):
        units = matrices.identity(size)
        return [PrincipalAxis(row[i], units[i]) for i, row in enumerate(matrix) if row[i] != 0]
    if size > MAX_LENGTHS or not all(entry.is_number for row in matrix for entry in row):
        return []
    try:
        return _rational_axes(matrix) or precisely(lambda: _rounded_axes(matrix, rank))
    except Undecidable:
        return []


def _rounded_centre(quadric: Quadric) -> Centred | None:
    """The completed square in Floats; None if a coordinate may be zero, which they cannot tell."""
    linear = arb_mat([[ball(entry)] for entry in quadric.linear])
    try:
        solved = matrices.to_intervals(quadric.quadratic).solve(-linear / 2)
    except ZeroDivisionError:
        raise Imprecise from None
    level = ball(quadric.constant) + (linear.transpose() * solved)[0, 0] / 2
    if any(entry.contains(0) for entry in solved.entries()):
        return None
    point = tuple(to_sympy_float(entry, _DIGITS) for entry in solved.entries())
    return Centred(point, (sp.S.Zero,) * len(point), to_sympy_float(level, _DIGITS))


def _rational_axes(matrix: Matrix) -> list[PrincipalAxis]:
    """The exact axes, if the entries are short and every eigenvalue is rational; or else none."""
    entries = [entry for row in matrix for entry in row]
    if len(matrix) > MAX_DIRECTIONS or not all(e.is_Rational and is_short(e) for e in entries):
        return []
    values = spectrum.exact_eigenvalues(matrix)
    if values is None or not matrices.is_rational(values):
        return []
    return [
        PrincipalAxis(value, tuple(entry / sp.gcd(vector) for entry in vector))
        for value in sorted(filter(None, values))
        for vector in spectrum.exact_eigenvectors(matrix, value)
    ]


def _rounded_axes(matrix: Matrix, rank: int) -> list[PrincipalAxis]:
    """The axes as Floats, all of whose digits are correct."""
    intervals = matrices.to_intervals(matrix)
    values = spectrum.certified_eigenvalues(intervals, rank)

    def direction(value: arb) -> Vector | None:
        if len(matrix) > MAX_DIRECTIONS:
            return None
        if (unit := spectrum.certified_eigenvector(intervals, value, values)) is None:
            return None
        if not all(is_accurate(1 + abs(entry), _DIGITS) for entry in unit):
            raise Imprecise
        return tuple(sp.S.Zero if e.contains(0) else to_sympy_float(e, _DIGITS) for e in unit)

    return [PrincipalAxis(to_sympy_float(value, _DIGITS), direction(value)) for value in values]
