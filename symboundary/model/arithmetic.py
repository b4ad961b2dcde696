"""A parser for the arithmetic in a model's strings. Nothing in them is ever run."""

import re
from decimal import Decimal, InvalidOperation

import sympy as sp

from symboundary.errors import SymboundaryError, shortened
from symboundary.exact.constants import sign
from symboundary.model import limits

_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d_²³¹⁰-₟](?:(?![²³¹⁰-₟])\w)*)|(?P<sign>\*\*|\S))"
)
_PLAIN_FRACTION = re.compile(r"(-?[0-9]{1,1000})/([1-9][0-9]{0,999})")
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "²": "^2", "³": "^3"})
_GRAMMAR = "use numbers, symbols, + - * / ^, brackets and sqrt"


def parse(text: str) -> sp.Expr:
    """The exact value of a string such as "sqrt(2)/3" or "1 - p"."""
    if len(text) > limits.MAX_FORMULA_LENGTH:
        raise SymboundaryError(f"a value has at most {limits.MAX_FORMULA_LENGTH} characters")
    if plain := _PLAIN_FRACTION.fullmatch(text):  # a fitted model has tens of thousands
        return sp.Rational(int(plain[1]), int(plain[2]))
    try:
        return _Parser(text.translate(_TYPOGRAPHY)).whole()
    except SymboundaryError as error:
        raise SymboundaryError(f"cannot read {shortened(text, 60)!r}: {error}") from None


def from_decimal(number: Decimal) -> sp.Rational:
    """The decimal as a fraction. One that is not finite, or is too long, is refused."""
    if not number.is_finite():
        raise SymboundaryError(f"{str(number).lower()} is not a finite number; give one that is")
    _, digits, exponent = number.as_tuple()
    if max(len(digits), abs(int(exponent))) > limits.MAX_DIGITS:
        raise _too_long()
    return sp.Rational(*number.as_integer_ratio())


def _too_long() -> SymboundaryError:
    return SymboundaryError(f"a number has at most {limits.MAX_DIGITS} digits; round or rescale it")


def digits(value: sp.Expr) -> float:
    """Roughly the decimal digits of the longest integer in the value."""
    numbers = [value] if value.is_Rational else value.atoms(sp.Rational)
    return 0.301 * max((max(abs(n.p), n.q).bit_length() - 1 for n in numbers), default=0)


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    """The power, refused before it is computed if it would be huge or not real."""
    if not exponent.is_Rational or exponent.q > 4:
        raise SymboundaryError("an exponent must be an integer, or a number of halves to quarters")
    if abs(exponent) > limits.MAX_EXPONENT or abs(exponent) * digits(base) > limits.MAX_DIGITS:
        raise _too_long()
    if not base.is_Rational and abs(exponent) > limits.MAX_SYMBOLIC_DEGREE:
        raise SymboundaryError(f"a formula has at most degree {limits.MAX_SYMBOLIC_DEGREE}")
    if exponent < 0 and sign(base) == 0:
        raise SymboundaryError("it divides by zero")
    if not exponent.is_Integer:
        if sign(base) == -1:
            raise SymboundaryError("it takes the root of a negative number")
        if digits(base) > limits.MAX_ROOT_DIGITS:
            raise SymboundaryError(f"under a root, at most {limits.MAX_ROOT_DIGITS} digits fit")
    return bounded(base**exponent)


def bounded(value: sp.Expr) -> sp.Expr:
    """The value itself, unless it passes the limits on digits, degree or terms."""
    if digits(value) > limits.MAX_DIGITS:
        raise _too_long()
    if not value.is_Rational and (
        sp.count_ops(value) > limits.MAX_SYMBOLIC_OPERATIONS
        or _degree(value) > limits.MAX_SYMBOLIC_DEGREE
        or _expanded_terms(value) > limits.MAX_SYMBOLIC_OPERATIONS
    ):
        raise SymboundaryError(
            f"a formula has at most degree {limits.MAX_SYMBOLIC_DEGREE}, and at most "
            f"{limits.MAX_SYMBOLIC_OPERATIONS} operations or terms; name a part of it"
        )
    return value


def _degree(value: sp.Expr) -> float:
    """An upper bound on the total degree in its symbols, in which a divisor counts too."""
    if value.is_Pow:
        return float(abs(value.exp)) * _degree(value.base)
    if value.is_Add or value.is_Mul:
        degrees = list(map(_degree, value.args))
        return max(degrees) if value.is_Add else sum(degrees)
    return int(value.is_Symbol)


def _expanded_terms(value: sp.Expr) -> int:
    """An upper bound on the number of its terms, were it multiplied out."""
    if value.is_Pow:
        times = -(-abs(value.exp.p) // value.exp.q)
        return int(sp.binomial(_expanded_terms(value.base) + times - 1, times))
    counts = list(map(_expanded_terms, value.args))
    return sum(counts) if value.is_Add else int(sp.prod(counts))


class _Parser:
    """Reads one string by recursive descent, and computes its value on the way."""

    def __init__(self, text: str) -> None:
        found = [(m.lastgroup, m.group().strip()) for m in _TOKEN.finditer(text)]
        self._tokens = [("end", ""), *reversed(found)]
        self._depth = 0

    def _take(self, *signs: str) -> str | None:
        return self._tokens.pop()[1] if self._tokens[-1][1] in signs else None

    def _unexpected(self) -> SymboundaryError:
        kind, text = self._tokens[-1]
        if kind == "end":
            return SymboundaryError(f"it ends too soon; {_GRAMMAR}")
        if text == ",":
            return SymboundaryError("write a decimal with a point, and a list in [ ] unquoted")
        if kind != "sign" or text == "(":
            return SymboundaryError(f"an operator such as * is missing before {text!r}")
        return SymboundaryError(f"{text!r} is out of place; {_GRAMMAR}")

    def whole(self) -> sp.Expr:
        value = self._sum()
        if len(self._tokens) > 1:
            raise self._unexpected()
        return value

    def _sum(self) -> sp.Expr:
        value = self._product()
        while operator := self._take("+", "-"):
            term = self._product()
            value = bounded(value + term if operator == "+" else value - term)
        return value

    def _product(self) -> sp.Expr:
        value = self._signed()
        while operator := self._take("*", "/"):
            factor = self._signed()
            if operator == "/":
                factor = power(factor, sp.S.NegativeOne)
            value = bounded(value * factor)
        return value

    def _signed(self) -> sp.Expr:
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise SymboundaryError(f"it is nested more than {limits.MAX_NESTING} deep")
        if operator := self._take("+", "-"):
            value = self._signed() * (1 if operator == "+" else -1)
        else:
            value = self._atom()
            if self._take("^", "**"):
                value = power(value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> sp.Expr:
        kind, text = self._tokens[-1]
        if text == "(":
            return self._bracketed()
        if kind not in ("number", "name"):
            raise self._unexpected()
        self._tokens.pop()
        if kind == "number":
            try:
                return from_decimal(Decimal(text))
            except InvalidOperation:
                raise _too_long() from None
        if text == "sqrt":
            return power(self._bracketed(), sp.S.Half)
        if self._tokens[-1][1] == "(":
            raise SymboundaryError(f"{text} is not a known function; {_GRAMMAR}")
        return sp.Symbol(text)

    def _bracketed(self) -> sp.Expr:
        if not self._take("("):
            raise SymboundaryError("write a root as sqrt(2)")
        value = self._sum()
        if not self._take(")"):
            raise self._unexpected()
        return value
