"""Writing numbers as the user typed them: 1.1, and so also 0.475, and not 11/10 and 19/40."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

import sympy as sp

from symboundary.document.formula_builder import FormulaBuilder, Monomial
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr

_MOST_PLACES = 8
_MOST_DIGITS = 8


def as_decimal(value: sp.Expr) -> str | None:
    """The digits of a fraction whose decimals soon end; None for any other value."""
    if not value.is_Rational or value.q == 1 or 10**_MOST_PLACES % value.q:
        return None
    digits = value.p * (10**_MOST_PLACES // value.q)
    if abs(digits) >= 10 ** (_MOST_DIGITS + _MOST_PLACES):
        return None
    return f"{Decimal(f'{digits}e-{_MOST_PLACES}'):f}".rstrip("0")


class DecimalBuilder(FormulaBuilder):
    """A builder that writes a fraction as a decimal wherever that is exact: 0.475 for 19/40.

    Other fractions stay fractions, and among many of those a decimal looks out of place. So without
    `coefficients`, only a number that multiplies nothing is a decimal.
    """

    def __init__(self, variables: Sequence[sp.Symbol] = (), *, coefficients: bool = True) -> None:
        super().__init__(variables)
        self._coefficients = coefficients

    def write(self, value: sp.Expr) -> Expr:
        written = super().write(value)
        if value.is_Rational:
            return _in_decimals(written)
        is_surd = value.is_Add and value.is_number and not value.has(sp.log)
        return _in_fractions(written) if is_surd else written

    def term(self, coefficient: sp.Expr, *factors: Expr, over: bool = False) -> Expr:
        term = super().term(coefficient, *factors, over=over)
        # This half is that of −½ ln |Σ|.
        is_half = coefficient.has(sp.log) and abs(coefficient.as_coeff_Mul()[0]) == sp.S.Half
        is_alone = coefficient.is_Rational and not factors
        return _in_decimals(term) if is_alone or (self._coefficients and not is_half) else term

    def polynomial(self, monomials: Iterable[Monomial], rounded: bool = False) -> Expr:
        written = super().polynomial(monomials, rounded)
        return written if self._coefficients else _in_fractions(written)


def _in_decimals(term: Expr) -> Expr:
    """The same term, with its numerical factor as a decimal."""
    match term:
        case w.Neg(operand):
            return w.Neg(_in_decimals(operand))
        case w.Product((w.Number() as factor, *others)):
            return w.Product((_in_decimals(factor), *others))
        case w.Number(value):
            return w.Number(value, as_decimal(value))
    return term


def _in_fractions(total: Expr) -> Expr:
    """The same sum, with a fraction for any term that is a decimal."""
    match total:
        case w.Sum() | w.Neg():
            return w.map_children(total, _in_fractions)
        case w.Number(value):
            return w.Number(value)
    return total
