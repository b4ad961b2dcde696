"""`symboundary generate`: a model with neat numbers."""

from typing import Any

import click

from symboundary.api.generate import generate
from symboundary.api.model import file_text
from symboundary.cli.output import deliver
from symboundary.cli.shared_options import assume_option


@click.command("generate")
@click.option(
    "--shape", required=True, help="Of the first pair's boundary: line, circle, parabola, …"
)
@assume_option
@click.option("--classes", default=2, show_default=True, metavar="K", help="How many classes.")
@click.option("--dim", type=int, metavar="N", help="How many features; by default, as the shape.")
@click.option("--points", type=int, metavar="N", help="Give each class as N points.")
@click.option("--seed", type=int, metavar="N", help="Which variant; by default a new one.")
@click.option("-o", "--output", metavar="MODEL", help="Write a .toml or .json model file.")
def command(shape: str, output: str | None, **options: Any) -> None:
    """Make a model with neat numbers and a wanted boundary."""
    model = generate(shape, **options)
    if output is None:
        deliver(file_text(model))
    else:
        model.save(output)
