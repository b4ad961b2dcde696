"""Real numbers that compute at the speed of intervals, and still know an exact zero.

Each keeps an interval and the operation that made it. The exact expression is built only when
the interval cannot tell the number from zero.
"""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import TypeVar

import sympy as sp
from flint import arb

from symboundary.exact import rational
from symboundary.exact.constants import ball
from symboundary.exact.precision import certain_sign, rounded_middle, working_precision
from symboundary.exact.rational import Undecidable

# The last is about 1,500 digits. Past it, finding a root can take minutes.
_PRECISIONS = (320, 1280, 5120)
# A number counts as apart from zero only with bits to spare, for what is computed from it.
_SPARE_BITS = 64

_Result = TypeVar("_Result")


class Imprecise(Exception):
    """The working precision is too low to decide something."""


def precisely(compute: Callable[[], _Result]) -> _Result:
    """Run a computation at ever higher precision, until everything in it is decided."""
    for bits in _PRECISIONS:
        with working_precision(bits):
            try:
                return compute()
            except Imprecise:
                continue
    raise Undecidable("two quantities are too close to tell apart")


def is_clear(value: arb) -> bool:
    """Whether an interval is far from zero, for its width."""
    return bool(not value.contains(0) and value.rel_accuracy_bits() > _SPARE_BITS)


def clear_sign(value: arb) -> int:
    """The sign of a number that is known not to be zero. Raises `Imprecise` if it is unclear."""
    if not is_clear(value):
        raise Imprecise
    return certain_sign(value)


def is_accurate(value: arb, digits: int) -> bool:
    """Whether an interval fixes so many significant digits, with bits to spare."""
    return bool(value.rel_accuracy_bits() > 4 * digits + _SPARE_BITS)


def to_decimal(value: arb, digits: int) -> Decimal:
    """The number to significant digits. Raises `Imprecise` unless all are correct."""
    if not is_accurate(value, digits):
        raise Imprecise
    return rounded_middle(value, digits)


def to_sympy_float(value: arb, digits: int) -> sp.Float:
    """A sympy Float, all of whose digits are correct."""
    return sp.Float(str(to_decimal(value, digits)), digits)


class Real:
    """A real constant: its interval `ball`, and a way to its exact form. Use it in `precisely`."""

    __slots__ = ("_exact", "ball")

    def __init__(self, ball: arb, exact: sp.Expr | Callable[[], sp.Expr]) -> None:
        self.ball, self._exact = ball, exact

    @classmethod
    def of(cls, value: "sp.Expr | int | Real") -> "Real":
        if isinstance(value, Real):
            return value
        exact = sp.Integer(value) if isinstance(value, int) else value
        return cls(ball(exact), exact)

    def exact(self) -> sp.Expr:
        """Its exact expression, built when it is first asked for."""
        if self.ball.is_zero():
            return sp.S.Zero
        if not isinstance(self._exact, sp.Expr):
            self._exact = self._exact()
        return self._exact

    def sign(self) -> int:
        """−1, 0 or 1. Raises `Imprecise` if it is near zero and not provably zero."""
        if self.ball.is_zero():
            return 0
        # If the exact form is too large, more precision may yet show that it is not zero.
        with suppress(Undecidable):
            if self.ball.contains(0) and rational.is_zero(self.exact()):
                self.ball = arb(0)
                return 0
        return clear_sign(self.ball)

    def __add__(self, other: "Real") -> "Real":
        return Real(self.ball + other.ball, lambda: _node(sp.Add, self.exact(), other.exact()))

    def __mul__(self, factor: "Real | int") -> "Real":
        other = Real.of(factor)
        return Real(self.ball * other.ball, lambda: _node(sp.Mul, self.exact(), other.exact()))

    def __neg__(self) -> "Real":
        return self * -1

    def __sub__(self, other: "Real") -> "Real":
        return self + -other

    def __truediv__(self, divisor: "Real | int") -> "Real":
        other = Real.of(divisor)
        return self * Real(1 / other.ball, lambda: _node(sp.Pow, other.exact(), -sp.S.One))

    def root(self) -> "Real":
        """The square root of the absolute value, of a number that is not zero."""
        size = self * self.sign()
        # In lowest terms, so that the root of a rational is recognised as one.
        return Real(
            size.ball.sqrt(),
            lambda: sp.Pow(rational.cancel(size.exact()), sp.S.Half, evaluate=False),
        )


def _node(operation: type[sp.Expr], left: sp.Expr, right: sp.Expr) -> sp.Expr:
    """The operation on the two, evaluated only for rationals.

    sympy's rules are slow, and misjudge logarithms.
    """
    return operation(left, right, evaluate=left.is_Rational and right.is_Rational)
