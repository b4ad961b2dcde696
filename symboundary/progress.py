"""How far long work has got. The library only reports it; the command line shows it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
# Each thread has its own, and only the command line sets one.
_LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def report(status: str) -> None:
    """Tell the listener, if there is one, what is being done."""
    if listener := _LISTENER.get():
        listener(status)


def track(items: Iterable[_Item], what: str) -> Iterator[_Item]:
    """The items, each reported as it is taken: "Proving boundaries: 3 of 45"."""
    total = f" of {len(items):,}" if isinstance(items, Sized) else ""
    for count, item in enumerate(items, 1):
        report(f"{what[:1].upper()}{what[1:]}: {count:,}{total}")
        yield item
    report("")


@contextmanager
def reporting_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Send this thread's reports to the listener during the block."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)
