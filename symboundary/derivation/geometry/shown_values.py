"""Values in sentences: exact and in decimals where both are short, and otherwise in decimals."""

from collections.abc import Iterable

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.decimal_scribe import as_decimal
from symboundary.document.scribe import has_decimals
from symboundary.exact.constants import decimal
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import is_short, length
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr

_LONGEST_INLINE = 22
_EXACT_DIGITS = 4
_HARD_DIVISOR = 10


def are_short(values: Iterable[sp.Expr]) -> bool:
    """A formula in symbols counts as short, since it has no decimals to fall back on."""
    return all(not v.is_number or (is_short(v) and not v.has(sp.Float)) for v in values)


def exactly(value: sp.Expr) -> sp.Expr:
    """A Float as the digits that it stands for, and no more."""
    return sp.Rational(str(value)) if value.is_Float else value


def are_plain(values: Vector) -> bool:
    """Whether they are so simple that decimals would add nothing."""
    is_brief = sum(map(length, values)) <= _LONGEST_INLINE
    return is_brief and all(value.is_Rational and value.q < 10 for value in values)


def noun(shape: str) -> str:
    """The name of a shape, as it stands in a sentence."""
    if shape in ("empty", "two points"):
        return shape
    if shape.endswith(("lines", "planes")):
        return f"a pair of {shape}"
    if shape == "point":
        return "a single point"
    return f"an {shape}" if shape[0] in "ae" else f"a {shape}"


def are_rounded(values: Iterable[sp.Expr]) -> bool:
    return any(value.is_Float for value in values)


def have_exact_decimals(values: Vector) -> bool:
    """Whether they need so few digits that no rounding touches them."""
    return all(v.is_Rational and v == sp.Rational(str(decimal(v, _EXACT_DIGITS))) for v in values)


def needs_no_decimals(subject: WorkedModel, values: Vector) -> bool:
    if are_plain(values) or not all(value.is_number for value in values):
        return True
    typed = subject.parameters.typed_in_decimals
    return are_short(values) and all(v.is_Integer or (typed and as_decimal(v)) for v in values)


def fit_inline(subject: WorkedModel, values: Vector) -> bool:
    """Whether their exact form can stand in a sentence, before their decimals."""
    return subject.is_readable and are_short(values) and sum(map(length, values)) <= _LONGEST_INLINE


def in_decimals(subject: WorkedModel, values: Vector) -> Expr:
    return subject.scribe.coordinates(tuple(map(exactly, values)), rounded=True)


def adds_digits(exact: Expr, decimals: Expr) -> bool:
    """Whether decimals tell the reader anything: not beside 3/2, but beside ln 2 or 19/42."""
    hard = (
        isinstance(node, w.Log | w.Sqrt)
        or (isinstance(node, w.Number) and node.decimal is None and node.value.q >= _HARD_DIVISOR)
        for node in w.walk(exact)
    )
    return has_decimals(decimals) and not has_decimals(exact) and any(hard)
