"""`symboundary boundary`."""

from typing import Any

import click

from symboundary.api.model import parameters_of
from symboundary.cli.document_options import chosen_format, chosen_width, deliver, document_options
from symboundary.cli.model_options import load_model, set_option
from symboundary.derivation.worked.results_only import results
from symboundary.derivation.worked_model import WorkedModel
from symboundary.errors import located
from symboundary.formats import dispatch, steps_json
from symboundary.formats.boundaries_json import boundaries
from symboundary.formats.options import Options


@click.command("boundary")
@click.argument("model")
@set_option
@document_options
def command(
    model: str,
    settings: tuple[str, ...],
    pair: tuple[str, str] | None,
    output: str | None,
    format: str | None,
    width: str | None,
    **style: Any,
) -> None:
    """Print a model's boundaries, without the derivation."""
    format = chosen_format(format, output, model)
    options = Options.of(width=chosen_width(width, format, output), **style)
    loaded = load_model(model, settings)
    content: str | bytes
    with located(model):
        parameters = parameters_of(loaded)
        subject = WorkedModel(parameters, parameters.pairs(pair))
        if format == "json":
            content = steps_json.dumps(boundaries(subject, options))
        else:
            content = dispatch.render(results(subject), subject, format, options)
    deliver(content, output)
