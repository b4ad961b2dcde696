"""`symboundary fit`."""

import csv
from pathlib import Path

import click

from symboundary import files
from symboundary.api.fitting import fit
from symboundary.cli.table_options import table_options
from symboundary.data import model_file
from symboundary.errors import SymboundaryError

_FORMATS = ("toml", "json")


@click.command()
@click.argument("data")
@click.option(
    "--label",
    required=True,
    metavar="COLUMN",
    help="The column of classes, by name or by number from 1.",
)
@click.option(
    "--assume",
    required=True,
    metavar="A",
    help="shared-spherical, shared-diagonal, shared, spherical, diagonal or full.",
)
@click.option("--features", metavar="A,B", help="The columns to use; by default all the others.")
@click.option("--unbiased", is_flag=True, help="Divide by n - 1 (pooled: n - K) instead of n.")
@click.option("--smoothing", default="0", metavar="V", help="Add V to every variance.")
@click.option(
    "--priors",
    metavar="0.9,0.1|equal",
    help="In the sorted order of the classes; by default their shares.",
)
@table_options
@click.option("-o", "--output", metavar="FILE", help="Write a .toml or .json model file.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="Override the extension.",
)
def command(
    data: str,
    label: str,
    assume: str,
    features: str | None,
    unbiased: bool,
    smoothing: str,
    priors: str | None,
    header: bool | None,
    skip_missing: bool,
    output: str | None,
    kind: str | None,
) -> None:
    """Estimate a model exactly from a CSV or TSV file."""
    kind = kind or (Path(output).suffix.lower().removeprefix(".") if output else "toml")
    if kind not in _FORMATS:
        raise SymboundaryError(f"{output}: end the name in .toml or .json, or give --format")
    files.refuse_overwriting(output, data)
    names = None
    if features is not None:
        cells = next(csv.reader([" ".join(features.splitlines())], skipinitialspace=True))
        names = [name.strip() for name in cells if name.strip()]
    model = fit(
        data,
        label,
        assume,
        features=names,
        unbiased=unbiased,
        smoothing=smoothing,
        priors=priors,
        header=header,
        skip_missing=skip_missing,
    )
    text = model_file.dumps(model._parameters, as_json=kind == "json", comment=model._comment)
    text = text.rstrip("\n") + "\n"
    if output:
        files.write(output, text)
    else:
        click.echo(text, nl=False)
