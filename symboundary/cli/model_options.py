"""What every command that takes a model shares: loading it, and `--set`."""

from collections.abc import Iterable

import click

from symboundary.api.model import Model, load
from symboundary.errors import SymboundaryError, located

set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="p=0.9",
    help="Give a symbol of the model a value; may be repeated.",
)


def assignments(settings: Iterable[str]) -> dict[str, str]:
    """From each symbol's name to the text of its value."""
    found: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if not name or not value:
            raise SymboundaryError(f"--set {setting}: give a symbol and its value, as in p=0.9")
        if name in found:
            raise SymboundaryError(f"--set gives {name} twice; keep one")
        found[name] = value
    return found


def load_model(path: str, settings: Iterable[str] = ()) -> Model:
    values, model = assignments(settings), load(path)
    with located(path):
        return model.substitute(**values)
