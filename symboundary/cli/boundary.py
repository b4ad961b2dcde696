"""`symboundary boundary`."""

from typing import Any

import click

from symboundary.cli.documents import chosen_format, chosen_width, deliver, document_options
from symboundary.derivation.subject import Subject
from symboundary.derivation.worked.build import prove_results, worked
from symboundary.errors import located
from symboundary.export import formats, reports
from symboundary.export.options import Options
from symboundary.sources import model_file


@click.command("boundary")
@click.argument("model")
@document_options
def command(
    model: str,
    pair: tuple[str, str] | None,
    output: str | None,
    format: str | None,
    width: str | None,
    **style: Any,
) -> None:
    """Print a model's boundaries, without the derivation."""
    format = chosen_format(format, output, model)
    options = Options.of(width=chosen_width(width, format, output), **style)
    parameters = model_file.load(model)
    content: str | bytes
    with located(model):
        subject = Subject(parameters, parameters.pairs(pair))
        if format == "json":
            prove_results(subject)
            content = reports.dumps(reports.boundaries(subject, options))
        else:
            content = formats.render(worked(subject, result_only=True), subject, format, options)
    deliver(content, output)
