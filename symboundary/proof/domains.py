"""What an expression needs in order to have a value: no division by zero, no root of a negative."""

from collections.abc import Iterator

from symboundary.expressions import written as w
from symboundary.expressions.functions import FUNCTIONS
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Comparison, Expr, Relation, Shape
from symboundary.proof.evaluation import is_constant

_ZERO = w.number(0)


def requirements(node: Expr) -> Iterator[Relation]:
    """The relations that its outermost operation needs. Its operands have their own."""
    match node:
        case w.Fraction(_, bottom):
            yield from _nonzero(bottom)
        case w.Sqrt(base) if shape_of(base) != Shape.SCALAR:
            yield from _of_power(base, ">=")
        case w.Power(base, w.Number(power)) if power > 0:
            yield from () if power.is_Integer else _of_power(base, ">=")
        case w.Power(base, w.Number(power) | w.Neg(w.Number(power))) if power.is_Integer:
            yield from _of_power(base, "!=")
        case w.Power(base, _) | w.Density(_, _, base):
            yield from _of_power(base, ">")
        case w.Unary(argument) if type(node) in FUNCTIONS:
            yield from (Relation(argument, *bound) for bound in FUNCTIONS[type(node)].domain)


def _of_power(base: Expr, comparison: Comparison) -> Iterator[Relation]:
    """That a base, or for a matrix its determinant, compares so with zero."""
    if shape_of(base) == Shape.SCALAR:
        yield from _nonzero(base) if comparison == "!=" else [Relation(base, comparison, _ZERO)]
    # The prover itself refuses to invert a singular matrix of numbers.
    elif not is_constant(base):
        yield Relation(w.Det(base), comparison, _ZERO)


def _nonzero(divisor: Expr) -> Iterator[Relation]:
    """That it is not zero, in the plainest form: 2(a − b)² needs a ≠ b."""
    match divisor:
        case w.Group(inner) | w.Neg(inner) | w.Power(inner, _) | w.Abs(inner):
            yield from _nonzero(inner)
        case w.Sqrt(inner):
            yield Relation(inner, ">", _ZERO)
        case w.Product(factors) if all(shape_of(f) == Shape.SCALAR for f in factors):
            yield from (relation for factor in factors for relation in _nonzero(factor))
        case w.Sum((left, w.Neg(right))) | w.Norm(w.Sum((left, w.Neg(right)))):
            yield Relation(left, "!=", right)
        case _:
            yield Relation(divisor, "!=", _ZERO)
