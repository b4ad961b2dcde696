"""Typed decimals as the intervals that they stand for, and formulas evaluated over those."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add, mul

import sympy as sp
from flint import arb

from symboundary.exact import constants
from symboundary.exact.precision import working_precision
from symboundary.reading.work_limits import Unreadable

PRECISION = 256
SymbolIntervals = Mapping[sp.Expr, arb]


class Undefined(Exception):
    """The formula has no real value there."""


class TypedDecimal(sp.Dummy):
    """A decimal: some number within `slack` of what was `typed`."""

    typed: sp.Rational
    slack: sp.Rational

    @classmethod
    def of(cls, typed: Fraction, slack: Fraction) -> "TypedDecimal":
        number = cls()
        number.typed, number.slack = sp.Rational(typed), sp.Rational(slack)
        return number

    def interval(self) -> arb:
        return constants.ball(self.typed) + constants.ball(self.slack) * arb(0, 1)


def as_typed(formula: sp.Expr) -> sp.Expr:
    """The formula with each decimal at exactly its typed value."""
    return formula.xreplace({number: number.typed for number in formula.atoms(TypedDecimal)})


def enclosure(formula: sp.Expr, values: SymbolIntervals) -> arb:
    """An interval that holds the value. A decimal that `values` leaves out has its full width."""
    if formula.is_Symbol:
        return values[formula] if formula in values else formula.interval()
    if formula.is_Rational or formula in (sp.pi, sp.E):
        return constants.ball(formula)
    parts = [enclosure(part, values) for part in formula.args]
    if formula.is_Add or formula.is_Mul:
        return reduce(add if formula.is_Add else mul, parts)
    if formula.is_Pow and formula.exp.is_Integer:
        power = reduce(mul, parts[:1] * abs(int(formula.exp)))
        return power if formula.exp > 0 else 1 / power
    if isinstance(formula, sp.exp):
        return parts[0].exp()
    if isinstance(formula, sp.Abs):
        return abs(parts[0])
    if not (formula.is_Pow or isinstance(formula, sp.log)):
        raise Unreadable("it has no real value")
    if parts[0] < 0:
        raise Undefined
    if formula.is_Pow and formula.exp is sp.S.Half:
        return parts[0].nonnegative_part().sqrt()
    return parts[0] ** parts[1] if formula.is_Pow else parts[0].log()


def magnitude(formula: sp.Expr) -> float:
    """An upper bound for a constant's size. A formula with symbols in it counts as 1."""
    if any(not isinstance(symbol, TypedDecimal) for symbol in formula.free_symbols):
        return 1
    with working_precision(PRECISION):
        try:
            return float(abs(enclosure(formula, {})).upper())
        except Undefined:
            raise Unreadable("it has no real value") from None


def is_result(decimal: sp.Expr, constant: sp.Expr) -> bool:
    """Whether the first is a decimal, perhaps negative, that stands for the second."""
    if constant.free_symbols or not isinstance(decimal.as_coeff_Mul()[1], TypedDecimal):
        return False
    with working_precision(PRECISION), suppress(Undefined):
        return bool(enclosure(decimal, {}).contains(enclosure(constant, {})))
    return False


def shown(value: arb) -> str:
    """The value to five digits, for a message."""
    return f"{float(value.mid()) if not value.contains(0) else 0:.5g}".replace("-", "−")
