"""Functions that sympy holds as they are, so that it cannot rewrite them."""

import sympy as sp


class Exponential(sp.Function):
    """exp, which sympy must not merge with its powers."""

    is_positive = is_real = is_extended_real = is_extended_positive = True
    is_zero = False


class Cdf(sp.Function):
    """Φ, which sympy must not rewrite."""

    is_positive = is_real = is_extended_real = is_extended_positive = True
    is_zero = False


class Quantile(sp.Function):
    """The inverse of Φ."""

    is_real = is_extended_real = True
