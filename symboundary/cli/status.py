"""A line on the terminal that shows a slow command to be at work."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from symboundary import progress

# Starting Python and importing sympy take the rest of two seconds.
_QUIET_SECONDS = 1.2
_REFRESH_SECONDS = 0.2


class _StatusLine:
    """A line that is drawn when nothing has been printed for a while, and erased before output."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._lock = threading.Lock()
        self._started = self._last_output = time.monotonic()
        self._status, self._drawn = "", 0
        self.finished = threading.Event()

    def set(self, status: str) -> None:
        self._status = status

    def refresh_until_finished(self) -> None:
        while not self.finished.wait(_REFRESH_SECONDS):
            with self._lock:
                if (now := time.monotonic()) - self._last_output > _QUIET_SECONDS:
                    text = f"{self._status or 'Working'} ({now - self._started:.0f} s)"
                    self._draw(text[: shutil.get_terminal_size().columns - 1])

    def erase(self) -> None:
        with self._lock:
            self._last_output = time.monotonic()
            if self._drawn:
                self._draw("")

    def _draw(self, text: str) -> None:
        with suppress(OSError):
            self._terminal.write(f"\r{text.ljust(self._drawn)}\r")
            self._terminal.flush()
        self._drawn = len(text)


class _SharedTerminal:
    """A stream that shares its terminal with the status line."""

    def __init__(self, stream: TextIO, line: _StatusLine) -> None:
        self._stream, self._line = stream, line

    def write(self, text: str) -> int:
        self._line.erase()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def shown() -> Iterator[None]:
    """Show progress during the block, if standard error is a terminal."""
    with ExitStack() as stack:
        if sys.stdout and sys.stderr and sys.stderr.isatty():
            line = _StatusLine(sys.stderr)
            stack.enter_context(progress.reporting_to(line.set))
            # Also through a pipe, as to `tee`, the output may reach this terminal.
            streams: list[Any] = [_SharedTerminal(s, line) for s in (sys.stdout, sys.stderr)]
            stack.enter_context(redirect_stdout(streams[0]))
            stack.enter_context(redirect_stderr(streams[1]))
            (thread := threading.Thread(target=line.refresh_until_finished, daemon=True)).start()
            for finish in (line.erase, thread.join, line.finished.set):  # the last runs first
                stack.callback(finish)
        yield
