"""`symboundary check`."""

import json
from collections import Counter
from pathlib import Path

import click

from symboundary import files, progress
from symboundary.api.check import FORMATS, Report, check, chosen_format, mark, rendered
from symboundary.api.model import Model
from symboundary.checking import listing, report
from symboundary.cli.model_options import load_model, set_option
from symboundary.errors import SymboundaryError, located
from symboundary.reading import work_limits

_Pair = tuple[str, str] | None


@click.command("check")
@click.argument("documents", nargs=-1, metavar="[FILE]...")
@click.option(
    "--assume", metavar="NAME", help="The covariance assumption; else it is read off the notation."
)
@click.option("--preamble", multiple=True, metavar="FILE", help="A file with further macros.")
@click.option("--model", metavar="MODEL", help="A model file that gives the parameters values.")
@set_option
@click.option(
    "--answer", multiple=True, metavar="FORMULA", help="Mark this final answer; may be repeated."
)
@click.option("--answers", metavar="TABLE", help="Mark the column 'answer' of a CSV file.")
@click.option("--pair", nargs=2, metavar="A B", help="The two classes that the answer is about.")
@click.option("-v", "--verbose", is_flag=True, help="List every step, not only the doubtful ones.")
@click.option("--allow-undecided", is_flag=True, help="Exit with 0 unless something is wrong.")
@click.option("-o", "--output", metavar="FILE", help="Write here, in the format of its extension.")
@click.option("--format", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")
def command(
    documents: tuple[str, ...],
    assume: str | None,
    preamble: tuple[str, ...],
    model: str | None,
    settings: tuple[str, ...],
    answer: tuple[str, ...],
    answers: str | None,
    pair: _Pair,
    verbose: bool,
    allow_undecided: bool,
    output: str | None,
    format: str | None,
) -> None:
    """Find the wrong lines of a derivation, or mark final answers.

    A FILE is LaTeX, Markdown, R Markdown, Quarto or a notebook; - is standard input.
    Exits with 0 if every step holds, 1 if one is wrong, and 3 if one is undecided.
    """
    marks = "--answer" if answer else "--answers" if answers else ""
    for is_refused, message in (
        (not marks and not documents, "name a file to check, or give --model and --answer"),
        (answer and answers, "give either --answer or --answers"),
        (
            marks and (documents or assume or preamble),
            f"{marks} is checked alone; leave out the files, --assume and --preamble",
        ),
        (marks and not model, f"{marks} needs a model to compare with; add --model"),
        (pair and not marks, "--pair goes with --answer; a document names its own classes"),
        (settings and not model, "--set gives values to the symbols of a model; add --model"),
    ):
        if is_refused:
            raise SymboundaryError(message)
    format = chosen_format(format, output)
    files.refuse_overwriting(output, *documents, *preamble, model, answers)
    loaded = load_model(model, settings) if model else None
    if loaded and answers:
        reports = _table(answers, loaded, pair, output, format)
        raise SystemExit(report.exit_code(reports, allow_undecided))
    named: list[tuple[str, Report]] = []
    refusals: list[str] = []
    if loaded and answer[1:]:
        found = mark(loaded, answer, pair=pair)
        named = [(f"answer {k}", each) for k, each in enumerate(found, 1)]
    elif loaded and answer:
        named = [("answer", mark(loaded, answer[0], pair=pair))]
    # One file that is refused does not cost the others their reports.
    for name in progress.track(documents, "checking files"):
        try:
            named.append((name, _document(name, assume, loaded, preamble)))
        except SymboundaryError as error:
            refusals.append(str(error))
    if named and not (refusals and output):
        _deliver(named, output, format, verbose or bool(answer))
    if refusals:
        raise SymboundaryError("\n".join(dict.fromkeys(refusals)))
    raise SystemExit(report.exit_code((each for _, each in named), allow_undecided))


def _document(
    name: str, assume: str | None, model: Model | None, preamble: tuple[str, ...]
) -> Report:
    if name != "-":
        return check(Path(name), assume=assume, model=model, preamble=preamble)
    with click.open_file(name, encoding="utf-8", errors="replace") as stream, located(name):
        text = stream.read(work_limits.MAX_NOTEBOOK_CHARACTERS + 1)
        return check(text, assume=assume, model=model, preamble=preamble)


def _deliver(
    reports: list[tuple[str, Report]], output: str | None, format: str, verbose: bool
) -> None:
    content = rendered(reports, format, verbose, output)
    if output is None:
        click.echo(content, nl=False)
        return
    files.write(output, content)
    for name, found in reports:
        click.echo(f"{name}: {listing.summary(found)}", err=files.is_stream(output))


def _table(path: str, model: Model, pair: _Pair, output: str | None, format: str) -> list[Report]:
    from symboundary.data import answer_table  # numpy is slow to import

    if format == "html":
        raise SymboundaryError("a table of answers is marked as a table; name a .csv file with -o")
    table = answer_table.read(path)
    reports = mark(model, list(map(table.answer, table.rows)), pair=pair)
    if format == "json":
        content = "".join(
            json.dumps({**report.as_json(found, path), "row": row.line}) + "\n"
            for row, found in zip(table.rows, reports, strict=True)
        )
    else:
        content = table.marked(
            [(found.verdict, listing.feedback(found)) for found in reports], output
        )
    if output is None:
        click.echo(content, nl=False)
    else:
        files.write(output, content)
    counts = Counter(found.verdict for found in reports)
    totals = ", ".join(f"{counts[v]} {v}" for v in (report.CORRECT, report.WRONG, report.UNDECIDED))
    click.echo(f"{path}: {totals}", err=output is None or files.is_stream(output))
    return reports
