"""Closed forms for the points at which boundaries meet."""

from collections.abc import Sequence
from itertools import combinations

import sympy as sp
from flint import arb

from symboundary.exact import rational
from symboundary.exact.constants import ball
from symboundary.exact.polynomials import value_at
from symboundary.exact.rational import Undecidable
from symboundary.exact.readable import is_short
from symboundary.exact.reals import Real
from symboundary.exact.roots import coefficients_of, exact_roots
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
                powers = [
                    coefficients_of(f, unknown) for f, k in factors if k > 0 and f.has(unknown)
                ]
                # The coordinate is a root of some factor, so it is of the only one that may be.
                fitting = [p for p in powers if value_at(tuple(map(Real.of, p)), value).contains(0)]
                roots = exact_roots(fitting[0]) if len(fitting) == 1 else None
                found = [root for root in roots or () if ball(root).overlaps(value)]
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
