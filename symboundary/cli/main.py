"""The `symboundary` command: finds the subcommand, and reports refusals and warnings."""

import io
import sys
import warnings
from importlib import import_module
from typing import Any

import click

from symboundary.errors import SymboundaryError, SymboundaryWarning

# Each is the `command` of the module of that name, imported only when it is needed.
_COMMANDS = ("derive", "boundary", "plot", "classify", "check", "fit")


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"symboundary.cli.{name}").command if name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # A redirected stream would otherwise take the encoding of a legacy locale.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        with warnings.catch_warnings():
            warnings.simplefilter("always", SymboundaryWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except SymboundaryError as error:
                raise _Refusal(str(error)) from None


def _show_warning(message: Warning | str, *details: Any, **named: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symboundary")
def main() -> None:
    """Derive, draw and check the exact decision boundaries of Gaussian classifiers.

    \b
    symboundary derive --assume shared-spherical -o notes.tex
    symboundary derive model.toml -o notes.html
    symboundary check homework.tex --assume shared
    """
