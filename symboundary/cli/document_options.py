"""What `derive` and `boundary` share: the options of a document, and where it goes."""

import shutil
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from symboundary import files
from symboundary.errors import SymboundaryError
from symboundary.formats import dispatch
from symboundary.formats.options import HEADINGS
from symboundary.notation.presets import PRESETS
from symboundary.notation.printer import DEFAULT_DIGITS

_Command = TypeVar("_Command", bound=Callable[..., Any])
_TERMINAL_COLUMNS = range(35, 101)

_OPTIONS = (
    click.option("--pair", nargs=2, metavar="A B", help="Only these two classes of the model."),
    click.option(
        "-o", "--output", metavar="FILE", help="Write here, in the format of its extension."
    ),
    click.option("--format", metavar="FORMAT", help=f"One of {', '.join(dispatch.EXTENSIONS)}."),
    click.option(
        "--notation",
        default="default",
        metavar="NAME",
        help=f"One of {', '.join(PRESETS)}, or your own .toml file.",
    ),
    click.option(
        "--digits",
        default=DEFAULT_DIGITS,
        show_default=True,
        help="Significant digits of decimals.",
    ),
    click.option("--fragment", is_flag=True, help="No preamble or page around it."),
    click.option(
        "--heading", metavar="|".join(HEADINGS), help="The level of the title; none leaves it out."
    ),
    click.option(
        "--width",
        metavar="WIDTH",
        help="Fit lines to article, beamer, column, a length (12cm) or a number of characters.",
    ),
    click.option(
        "--number", metavar="PREFIX", help="Number the equations, and label them PREFIX:1, …"
    ),
)


def document_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def chosen_format(format: str | None, output: str | None, model: str | None) -> str:
    chosen = dispatch.choose(format, output)
    if chosen in dispatch.BINARY and output is None:
        raise SymboundaryError(f"{chosen} is not text; name a file with -o")
    files.refuse_overwriting(output, model)
    return chosen


def chosen_width(width: str | None, format: str, output: str | None) -> str | int:
    if width is None and format == "text" and output is None and sys.stdout.isatty():
        columns = shutil.get_terminal_size().columns
        return min(max(columns, _TERMINAL_COLUMNS[0]), _TERMINAL_COLUMNS[-1])
    return width or "article"


def deliver(content: str | bytes, output: str | None) -> None:
    if output is None:
        click.echo(content, nl=False)
    else:
        files.write(output, content)
