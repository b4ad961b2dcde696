"""`symboundary derive`."""

from typing import Any

import click

import symboundary as sb
from symboundary.api.derivation import Derivation
from symboundary.cli.document_options import chosen_format, chosen_width, deliver, document_options
from symboundary.cli.model_options import load_model, set_option
from symboundary.errors import located
from symboundary.model.assumptions import Assumption
from symboundary.questions.registry import QUESTIONS

ask_option = click.option(
    "--ask",
    multiple=True,
    metavar="QUESTION",
    help=f"What to work out, such as classify=3,2; may be repeated. One of {', '.join(QUESTIONS)}.",
)
brief_option = click.option("--brief", is_flag=True, help="The key lines only.")


@click.command("derive")
@click.argument("model", required=False)
@ask_option
@set_option
@click.option("--assume", metavar="NAME", help=f"One of {', '.join(a.value for a in Assumption)}.")
@click.option("--equal-priors", is_flag=True, help="With --assume: all classes are equally likely.")
@click.option(
    "--form",
    default="matrix",
    metavar="matrix|sum",
    help="With --assume: sum is over the features.",
)
@click.option("--dim", type=int, metavar="N", help="With --assume: write out N components.")
@brief_option
@document_options
def command(
    model: str | None,
    assume: str | None,
    settings: tuple[str, ...],
    output: str | None,
    format: str | None,
    **options: Any,
) -> None:
    """Derive a boundary step by step, each step proved.

    Give a MODEL file for a worked derivation, or --assume for the general one.
    """
    if (model is None) == (assume is None):
        raise sb.SymboundaryError("give either a model file or --assume, such as --assume shared")
    if model is None and settings:
        raise sb.SymboundaryError("--set gives values to the symbols of a model; give a model file")
    format = chosen_format(format, output, model)
    content = {key: options.pop(key) for key in ("equal_priors", "form", "dim", "pair")}
    content["ask"] = options.pop("ask") or None
    if model is None:
        derivation = sb.derive(str(assume), **content)
    else:
        loaded = load_model(model, settings)
        with located(model):
            derivation = sb.derive(loaded, **content)
    write(derivation, output, format, options)


def write(derivation: Derivation, output: str | None, format: str, style: dict[str, Any]) -> None:
    """To the named file, or else to standard output."""
    style = style | {"width": chosen_width(style["width"], format, output)}
    if output is None:
        deliver(derivation.render(format, **style), None)
    else:
        derivation.save(output, format, **style)
