"""The one way to use flint's intervals, whose precision belongs to the whole process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context

from flint import ctx

_TURN = threading.RLock()


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute at this precision while other threads wait their turn, and then put it back.

    All arithmetic on intervals belongs inside such a block. A generator must not yield in one.
    """
    with _TURN, ctx.workprec(bits):
        yield


def decimal_context(digits: int) -> Context:
    """Rounds half up to significant digits, with the widest exponents that the platform has."""
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
