"""The `symboundary` command: finds the subcommand, and turns every failure into an exit code."""

import io
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from symboundary.cli import status
from symboundary.cli.output import CLOSED_OUTPUT
from symboundary.errors import SymboundaryError, SymboundaryWarning

# Each is the `command` of the module NAME_command, imported only when it is needed.
_COMMANDS = ("derive", "boundary", "sheet", "generate", "plot", "classify", "check", "fit")

# 0, 1 and 3 are verdicts of `check`, so no failure may use them.
_REFUSED, _INTERNAL_ERROR, _INTERRUPTED = 2, 70, 130


class _Commands(click.Group):
    """The subcommands, run so that every failure ends in one message and its exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in _COMMANDS:
            return None
        return import_module(f"symboundary.cli.{name}_command").command

    def main(self, *args: Any, **named: Any) -> Any:
        # A redirected stream would otherwise take the encoding of a legacy locale.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        with _stopping_at_once(), _failures_reported():
            return super().main(*args, **named)

    # click would exit with 1 on a broken pipe or an interrupt in either of its two stages.
    def make_context(self, *args: Any, **named: Any) -> click.Context:
        with _failures_reported():
            return super().make_context(*args, **named)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_reported(), status.shown(), warnings.catch_warnings():
            warnings.simplefilter("always", SymboundaryWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            finally:
                if sys.stdout:
                    sys.stdout.flush()


@contextmanager
def _stopping_at_once() -> Iterator[None]:
    """Leave Ctrl-C to the system: Python would wait for flint, which can take many seconds."""
    handler = signal.getsignal(signal.SIGINT)
    is_ours = (
        handler is signal.default_int_handler
        and threading.current_thread() is threading.main_thread()
    )
    if is_ours:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, handler)


@contextmanager
def _failures_reported() -> Iterator[None]:
    """Turn an exception of the block into a message and an exit code."""
    try:
        yield
    except click.UsageError:
        raise
    except click.exceptions.Exit:  # after --help or --version
        if sys.stdout is None:
            _fail(f"Error: {CLOSED_OUTPUT}", _REFUSED)
        raise
    except (SymboundaryError, click.ClickException) as error:
        _fail(f"Error: {error}", _REFUSED)
    except OSError as error:
        _abandon(sys.stdout)
        _fail(f"Error: {error.filename or 'cannot write'}: {error.strerror or error}", _REFUSED)
    except (KeyboardInterrupt, click.Abort):
        _fail("Interrupted.", _INTERRUPTED)
    except Exception:
        _fail(f"{traceback.format_exc()}Internal error: please report it.", _INTERNAL_ERROR)


def _fail(message: str, code: int) -> NoReturn:
    try:
        click.echo(message, err=True)
    except OSError:
        _abandon(sys.stderr)
    sys.exit(code)


def _abandon(stream: Any) -> None:
    """Discard what a broken stream holds, or Python would report the same fault again at exit."""
    try:
        if stream:
            stream.flush()
    except OSError:
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def _show_warning(message: Warning | str, *details: Any, **named: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symboundary")
def main() -> None:
    """Derive, draw and check the exact decision boundaries of Gaussian classifiers.

    \b
    symboundary derive --assume shared-spherical -o notes.tex
    symboundary derive model.toml --ask boundary --ask error -o notes.html
    symboundary check homework.tex
    """
