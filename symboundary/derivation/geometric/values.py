"""Values in sentences: exact and in decimals where both are short, and otherwise in decimals."""

from collections.abc import Iterable

import sympy as sp

from symboundary.algebra import written as w
from symboundary.algebra.constants import decimal, sign
from symboundary.algebra.matrices import Vector
from symboundary.algebra.written import Expr
from symboundary.derivation.document import Statement, Text
from symboundary.derivation.scribe import Scribe, signed
from symboundary.geometry.readable import is_short, length

# More than a reader can ask for.
_SPARE_DIGITS = 45
_LONGEST_INLINE = 27


def are_short(values: Iterable[sp.Expr]) -> bool:
    """A formula in symbols counts as short, since it has no decimals to fall back on."""
    return all(not v.is_number or (is_short(v) and not v.has(sp.Float)) for v in values)


def exactly(value: sp.Expr) -> sp.Expr:
    """A Float as the digits that it stands for, and no more."""
    return sp.Rational(str(value)) if value.is_Float else value


def approximate(value: sp.Expr) -> Expr:
    """A constant as a decimal, cut loose from an exact form that may be costly to evaluate."""
    if value.is_Integer and is_short(value):
        return signed(value < 0, w.Number(abs(value)))
    near = sp.Rational(*decimal(exactly(value), _SPARE_DIGITS).as_integer_ratio())
    if near != exactly(value):
        # Or else 1/2 + 10⁻⁶⁰ would pass for a decimal that is exact.
        near *= 1 + sp.Rational(1, 10**_SPARE_DIGITS)
    return signed(sign(near) == -1, w.Rounded(w.Number(abs(near))))


def stated(scribe: Scribe, *values: sp.Expr) -> Text:
    """A number, or a point with these coordinates."""
    numeric = all(value.is_number for value in values)
    plain = all(value.is_Rational and value.q < 10 and is_short(value) for value in values)
    is_brief = sum(map(length, values)) <= _LONGEST_INLINE and are_short(values)
    if not numeric or plain:
        return (scribe.coordinates(values),)
    decimals = _point(values)
    if not is_brief:
        return "about ", decimals
    return (Statement(scribe.coordinates(values), (("=", decimals),)),)


def condition(left: Expr, comparison: str, right: Expr | None = None) -> Statement:
    return Statement(left, ((comparison, right or w.number(0)),))


def _point(values: Vector) -> Expr:
    entries = tuple((approximate(value),) for value in values)
    return w.Coordinates(entries) if len(entries) > 1 else entries[0][0]
