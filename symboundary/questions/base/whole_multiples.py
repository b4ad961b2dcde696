"""Scaling coefficients to the smallest whole numbers: (1/2, 3/2) becomes (1, 3)."""

from collections.abc import Sequence
from math import gcd, lcm

import sympy as sp

from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy


def content(values: Sequence[sp.Expr]) -> sp.Rational:
    """The positive number that leaves them coprime whole coefficients; 1 if all are zero."""
    numbers = [value.as_content_primitive(clear=True)[0] for value in values if value != 0]
    return sp.Rational(gcd(*(n.p for n in numbers)) or 1, lcm(*(n.q for n in numbers)))


def primitive(vector: Vector, conditions: Vector = ()) -> Vector:
    """A positive multiple with coprime whole coefficients, and if possible no denominators."""
    common = sp.lcm_list([sp.denom(sp.together(entry)) for entry in vector if entry.free_symbols])
    if side := sign(common, conditions):
        vector = tuple(tidy(side * common * entry) for entry in vector)
    scale = content(vector)
    return tuple(entry / scale for entry in vector)
