"""Holding BLAS to one thread: it gains nothing on a block, and on a busy machine it waits."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The limit belongs to the process, so the first thread sets it and the last lifts it."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @contextmanager
    def __call__(self, libraries: ThreadpoolController) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limit.enter_context(libraries.limit(limits=1, user_api="blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.close()


one_thread = _SharedLimit()
