"""How long an exact value is to write, and square roots that stay readable."""

from math import isqrt

import sympy as sp

from symboundary.exact import rational

# The characters in a value that still reads at a glance, such as 4/3 + √(4/9 + (8/3) ln 2).
SHORT = 32
_LONGEST_RADICAND = 200


def length(value: sp.Expr) -> float:
    """Roughly how many characters it takes to write."""
    if value.is_Rational:
        return 1 + 0.3 * (value.p.bit_length() + (value.q - 1).bit_length())
    if value.is_Pow and value.exp.is_Rational:
        return 1 + length(value.base)
    return (0 if value.is_Mul else 1) + sum(map(length, value.args))


def is_short(value: sp.Expr, limit: float = SHORT) -> bool:
    return length(value) <= limit


def square_root(value: sp.Expr) -> sp.Expr:
    """The square root of a positive value, simplified where that is quick and safe.

    sympy would try to factor long numbers, and to judge logarithms.
    """
    if value.is_Rational:
        top, bottom = isqrt(value.p), isqrt(value.q)
        if sp.Rational(top, bottom) ** 2 == value:
            return sp.Rational(top, bottom)
        if is_short(value):
            return sp.sqrt(value)
        if not is_short(value, _LONGEST_RADICAND):
            # Any product would evaluate the root of a rational again, but not that of a sum.
            value = sp.Add(value / 2, value / 2, evaluate=False)
    elif value.is_Mul and (scale := square_root(abs(value.as_coeff_Mul()[0]))).is_Rational:
        return scale * sp.Pow(value / scale**2, sp.S.Half, evaluate=False)
    elif value.is_number and is_short(value) and not value.has(sp.log):
        root = sp.sqrtdenest(sp.sqrt(value))
        if rational.is_zero(root**2 - value):
            return root
    return sp.Pow(value, sp.S.Half, evaluate=False)
