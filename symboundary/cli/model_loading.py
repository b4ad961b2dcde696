"""Loading a command's model, with the values of `--set`."""

from collections.abc import Iterable

from symboundary.api.model import Model, load
from symboundary.errors import SymboundaryError, located


def assignments(settings: Iterable[str]) -> dict[str, str]:
    """The values of `--set` as text, by the name of their symbol."""
    found: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if not name or not value:
            raise SymboundaryError(f"--set {setting}: give a symbol and its value, as in p=0.9")
        if name in found:
            raise SymboundaryError(f"--set gives {name} twice; keep one")
        found[name] = value
    return found


def load_model(path: str, settings: Iterable[str]) -> Model:
    """The model in a file, with the values of `--set` in place of its symbols."""
    values, model = assignments(settings), load(path)
    with located(path):
        return model.substitute(**values)
