"""Working with flint's intervals: their precision, their signs and their decimals."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from itertools import count

from flint import arb, ctx

# Bits at which to try the signs of a quadric, whose numbers grow with its dimension.
QUADRIC_PRECISIONS = (384, 3072, 24576, 196608)
_TURN = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute at this precision while other threads wait their turn, and then put it back.

    The precision belongs to the whole process, so all arithmetic on intervals belongs inside such
    a block. A generator must not yield in one.
    """
    with _TURN, ctx.workprec(bits):
        yield


def decimal_context(digits: int) -> Context:
    """A context that rounds half up to significant digits, and has the widest exponents."""
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)


def doubling(bits: int) -> Iterator[int]:
    """Precisions without end, for a computation that is sure to be settled at one of them."""
    return (bits << doublings for doublings in count())


def certain_sign(value: arb) -> int:
    """1 or −1 if all of an interval has that sign, and otherwise 0."""
    return int(value > 0) - int(value < 0)


def known_sign(value: arb) -> int | None:
    """As `certain_sign`, but 0 only for an exact zero, and None where the interval cannot tell."""
    return certain_sign(value) or (0 if value.is_zero() else None)


def rounded_middle(value: arb, digits: int, guard: int = 10) -> Decimal:
    """The middle of an interval to significant digits, rounded from `guard` digits more."""
    middle, _, exponent = value.mid().mid_rad_10exp(digits + guard)
    return decimal_context(digits).scaleb(Decimal(int(middle)), int(exponent))
