"""Exact values as strings that `sympy.sympify` reads, however long their integers are."""

import keyword

import sympy as sp
from sympy.printing.str import StrPrinter

# Python refuses to convert integers of more than 4,300 digits, in either direction.
_CHUNK_DIGITS = 4000
_CHUNK = 10**_CHUNK_DIGITS


def plain(expression: sp.Expr) -> str:
    """The expression as text that `sympy.sympify` reads back."""
    # sympy orders terms by evaluating them, which is slow and can fail for long numbers.
    small = all(max(abs(n.p), n.q) < 10**40 for n in expression.atoms(sp.Rational))
    return str(_Printer({} if small else {"order": "none"}).doprint(expression))


def _integer(number: int) -> str:
    """Its digits; a very long one as a sum of shorter ones."""
    if number < 0:
        return "-" + _integer(-number)
    high, low = divmod(number, _CHUNK)
    return f"({_integer(high)}*10**{_CHUNK_DIGITS} + {low})" if high else str(low)


class _Printer(StrPrinter):
    def _print_Integer(self, number: sp.Integer) -> str:
        return _integer(number.p)

    def _print_Rational(self, number: sp.Rational) -> str:
        return _integer(number.p) + (f"/{_integer(number.q)}" if number.q != 1 else "")

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return f"Symbol({symbol.name!r})" if keyword.iskeyword(symbol.name) else str(symbol.name)
