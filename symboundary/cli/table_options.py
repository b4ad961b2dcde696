"""The options of every command that reads a table of points."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


def table_options(command: _Command) -> _Command:
    """Passes `header` and `skip_missing`."""
    header = click.option(
        "--header/--no-header",
        default=None,
        help="Whether the table's first row names its columns, if that is not evident.",
    )
    skip_missing = click.option(
        "--skip-missing", is_flag=True, help="Leave out rows with an empty cell, NA or ?."
    )
    return header(skip_missing(command))
