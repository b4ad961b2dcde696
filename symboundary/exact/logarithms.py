"""Logarithms of exact values, in the form that a person would write."""

from math import gcd

import sympy as sp

from symboundary.exact import matrices
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy


def log_ratio(top: sp.Expr, bottom: sp.Expr, conditions: Vector = ()) -> sp.Expr:
    """ln(top/bottom), tidied: −ln c, or 4 ln(σ₂/σ₁) where the `conditions` allow it."""
    # A ratio with roots in it has many forms, and the logarithms of two could not be matched.
    if matrices.roots_in(((top, bottom),)) and top != bottom:
        return sp.log(top) - sp.log(bottom)
    ratio = tidy(top / bottom)
    powers = ratio.as_powers_dict()
    if ratio.is_number or not all(sp.S(power).is_Integer for power in powers.values()):
        return sp.log(ratio)
    common = gcd(*powers.values()) * (-1 if max(powers.values()) < 0 else 1)
    root = sp.Mul(*(base ** (power // common) for base, power in powers.items()))
    is_positive = common % 2 == 1 or sign(root, conditions) == 1
    return common * sp.log(root) if is_positive else sp.log(ratio)
