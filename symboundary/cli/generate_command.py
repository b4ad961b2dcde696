"""`symboundary generate`."""

from typing import Any

import click

from symboundary.api.generate import generate
from symboundary.api.model import parameters_of
from symboundary.data import model_file
from symboundary.model.assumptions import Assumption


@click.command("generate")
@click.option(
    "--shape", required=True, help="Of the first pair's boundary: line, circle, parabola, …"
)
@click.option("--assume", metavar="NAME", help=f"One of {', '.join(a.value for a in Assumption)}.")
@click.option("--classes", default=2, show_default=True, metavar="K", help="How many classes.")
@click.option("--dim", type=int, metavar="N", help="How many features; by default, as the shape.")
@click.option("--points", type=int, metavar="N", help="Give each class as N points.")
@click.option("--seed", type=int, metavar="N", help="Which variant; by default a new one.")
@click.option("-o", "--output", metavar="MODEL", help="Write a .toml or .json model file.")
def command(shape: str, output: str | None, **options: Any) -> None:
    """Make a model with neat numbers and a wanted boundary."""
    model = generate(shape, **options)
    if output is None:
        click.echo(model_file.dumps(parameters_of(model), comment=model._comment), nl=False)
    else:
        model.save(output)
