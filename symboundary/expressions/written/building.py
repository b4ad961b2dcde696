"""Short ways to build the usual nodes."""

import sympy as sp

from symboundary.expressions.written.nodes import (
    Binder,
    Expr,
    Gather,
    Neg,
    Number,
    Over,
    Power,
    Product,
    Sum,
)


def number(top: int | sp.Rational, bottom: int = 1) -> Number:
    return Number(sp.Rational(top, bottom))


def add(*terms: Expr) -> Expr:
    """A flat sum; of nothing it is 0."""
    flat = tuple(part for term in terms for part in terms_of(term))
    return Sum(flat) if len(flat) > 1 else flat[0] if flat else number(0)


def times(*factors: Expr) -> Expr:
    """A flat product; of nothing it is 1."""
    flat = tuple(part for factor in factors for part in factors_of(factor))
    return Product(flat) if len(flat) > 1 else flat[0] if flat else number(1)


def minus(left: Expr, right: Expr) -> Expr:
    return add(left, Neg(right))


def negate(expression: Expr) -> Expr:
    """The opposite, term by term."""
    return add(*(t.operand if isinstance(t, Neg) else Neg(t) for t in terms_of(expression)))


def square(base: Expr) -> Power:
    return Power(base, number(2))


def inverse(base: Expr) -> Power:
    return Power(base, number(-1))


def sum_over(over: Over, index: str, body: Expr) -> Binder:
    return Binder(Gather.SUM, over, index, body)


def product_over(over: Over, index: str, body: Expr) -> Binder:
    return Binder(Gather.PRODUCT, over, index, body)


def column(index: str, entry: Expr) -> Binder:
    """The column that has this entry at the feature `index`."""
    return Binder(Gather.COLUMN, Over.FEATURES, index, entry)


def diag(index: str, entry: Expr) -> Binder:
    """The diagonal matrix that has this entry at the feature `index`."""
    return Binder(Gather.DIAGONAL, Over.FEATURES, index, entry)


def terms_of(expression: Expr) -> tuple[Expr, ...]:
    """The terms of a sum, or the expression alone."""
    return expression.terms if isinstance(expression, Sum) else (expression,)


def factors_of(expression: Expr) -> tuple[Expr, ...]:
    """The factors of a product, or the expression alone."""
    return expression.factors if isinstance(expression, Product) else (expression,)
