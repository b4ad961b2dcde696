"""Closed forms for the points at which boundaries meet."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import sympy as sp
from flint import arb

from symboundary.exact import rational
from symboundary.exact.constants import ball, sign
from symboundary.exact.rational import Undecidable
from symboundary.exact.readable import is_short, square_root
from symboundary.exact.tidy import tidy
from symboundary.model.quadric import Quadric


def closed_form(boundaries: Sequence[Quadric], axis: int, value: arb) -> sp.Expr | None:
    """One coordinate of a point that lies on all the boundaries, if it can be written briefly."""
    unknown = sp.Dummy()
    # Long coefficients give no short answer, except the zero that no interval can confirm.
    short = [q for q in boundaries if all(is_short(c, 200) for c, _ in q.monomials())]
    try:
        for first, second in combinations(boundaries if value.contains(0) else short, 2):
            scale, factors = rational.factors(_eliminated(first, second, axis, unknown))
            if scale:
                powers = [_coefficients(f, unknown) for f, k in factors if k > 0 and f.has(unknown)]
                # The coordinate is a root of some factor, so it is of the only one that may be.
                fitting = [p for p in powers if _value(p, value).contains(0)]
                roots = _roots(fitting[0]) if len(fitting) == 1 else ()
                found = [root for root in roots if ball(root).overlaps(value)]
                return found[0] if len(found) == 1 and is_short(found[0]) else None
    except Undecidable:
        pass
    return None


def _eliminated(first: Quadric, second: Quadric, axis: int, unknown: sp.Expr) -> sp.Expr:
    """The resultant: zero at the coordinate `unknown` of every point that is on both."""

    def in_other(quadric: Quadric) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
        matrix, linear, other = quadric.quadratic, quadric.linear, 1 - axis
        rest = matrix[axis][axis] * unknown**2 + linear[axis] * unknown + quadric.constant
        return matrix[other][other], 2 * matrix[0][1] * unknown + linear[other], rest

    (a, b, c), (p, q, r) = in_other(first), in_other(second)
    if a == p == 0:
        return c if b == q == 0 else b * r - c * q
    return (a * r - c * p) ** 2 - (a * q - b * p) * (b * r - c * q)


def _coefficients(polynomial: sp.Expr, unknown: sp.Expr) -> list[sp.Expr]:
    """Of an expanded polynomial, the constant first."""
    terms = [term.as_coeff_exponent(unknown) for term in sp.Add.make_args(polynomial)]
    degree = max(power for _, power in terms)
    return [sp.Add(*(c for c, power in terms if power == k)) for k in range(degree + 1)]


def _value(coefficients: list[sp.Expr], place: arb) -> arb:
    value = arb(0)
    for coefficient in reversed(coefficients):
        value = value * place + ball(coefficient)
    return value


def _roots(coefficients: list[sp.Expr]) -> Iterator[sp.Expr]:
    """The real roots of a linear or quadratic polynomial."""
    if len(coefficients) == 2:
        yield tidy(-coefficients[0] / coefficients[1])
    elif len(coefficients) == 3:
        c, b, a = coefficients
        middle = tidy(-b / (2 * a))
        if sign(square := tidy(middle**2 - c / a)) == 1:
            yield from (middle + side * square_root(square) for side in (1, -1))
