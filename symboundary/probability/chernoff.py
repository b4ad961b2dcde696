"""Chernoff's exponent k(s) = −ln ∫ p₁ˢ p₂¹⁻ˢ of two classes, for a number or a symbol s."""

import sympy as sp

from symboundary.exact import matrices
from symboundary.exact.logarithms import log_ratio
from symboundary.exact.matrices import Matrix
from symboundary.exact.tidy import tidy
from symboundary.model.parameters import Parameters


def mixed_covariance(two: Parameters, s: sp.Expr) -> Matrix:
    """(1 − s)Σ₁ + sΣ₂."""
    rows = zip(*(own.covariance.matrix for own in two.classes), strict=True)
    return tuple(tuple(tidy(a + s * (b - a)) for a, b in zip(*row, strict=True)) for row in rows)


def mixture(two: Parameters, s: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The means' squared Mahalanobis distance in the mixed covariance, and its determinant."""
    first, second = two.classes
    gap = matrices.difference(first.mean, second.mean)
    mixed = mixed_covariance(two, s)
    [pulled] = matrices.solve(mixed, gap)
    return tidy(matrices.dot(gap, pulled)), matrices.determinant(mixed)


def exponent(two: Parameters, s: sp.Symbol) -> list[sp.Expr]:
    """The three terms of k(s): from the means, the mixed covariance, and the two own ones."""
    squared, mixed = mixture(two, s)
    own, other = (c.covariance.determinant for c in two.classes)
    return [
        sp.factor(s * (1 - s) * squared / 2),
        sp.log(sp.expand(mixed / own)) / 2,
        s * tidy(log_ratio(own, other) / 2),
    ]


def slope(two: Parameters, s: sp.Symbol) -> list[sp.Expr]:
    """The derivative of each term of `exponent`."""
    return [
        sp.factor(part) if part.has(s) else part for part in (t.diff(s) for t in exponent(two, s))
    ]
