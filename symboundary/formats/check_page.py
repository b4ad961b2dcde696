"""What `check` found, as a page that shows each formula with its verdict."""

from collections.abc import Iterator, Sequence
from html import escape

from symboundary.checking import listing
from symboundary.checking.report import (
    NOTE,
    PROVED,
    TESTED,
    UNDECIDED,
    WRONG,
    CheckedStep,
    Findings,
    all_entries,
)
from symboundary.formats import html_frame, typeset
from symboundary.reading.marks.mark import CELL, GAP, ROW, Marks, span_of
from symboundary.reading.marks.scanner import marks_of
from symboundary.reading.outline import ITEM
from symboundary.reading.segments import SourceFormula, SourceHeading

_STYLE = """\
.symboundary-check { --wrong: #c62828; --undecided: #a15c00; --holds: #2e7d32; line-height: 1.4; }
.symboundary-check math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math;
  font-size: 1.1em; margin: .15em 0; }
.symboundary-check mtd { padding: .1em .4em; }
.symboundary-check .row { display: grid; grid-template-columns: 3em minmax(0, 1fr) 5.5em;
  gap: 0 .7em; align-items: baseline; padding: .15em .4em; border-left: 3px solid transparent;
  break-inside: avoid; }
.symboundary-check .formula { margin: .8em 0; }
.symboundary-check .maths { overflow: auto hidden; padding: .25em 0; }
.symboundary-check .line { text-align: right; opacity: .6; font-size: .8em; }
.symboundary-check .verdict { font-size: .8em; font-weight: bold; color: var(--holds); }
.symboundary-check .note > .verdict { color: inherit; opacity: .6; font-weight: normal; }
.symboundary-check .said { grid-column: 2 / 4; margin: .1em 0; font-size: .85em; opacity: .7;
  overflow-wrap: anywhere; }
.symboundary-check .wrong { border-color: var(--wrong); background: #c628280d; }
.symboundary-check .undecided { border-color: var(--undecided); background: #a15c000d; }
.symboundary-check .wrong > .verdict { color: var(--wrong); }
.symboundary-check .undecided > .verdict { color: var(--undecided); }
.symboundary-check :is(.wrong, .undecided) > .said { opacity: 1; font-size: .9em; }
.symboundary-check .slip { color: #b00; background: #ffe066; outline: 2px solid #ffe066; }
.symboundary-check .slip .slip { outline: none; }
.symboundary-check .struck { background: linear-gradient(to top left, transparent calc(50% - 1px),
  currentColor 50%, transparent calc(50% + 1px)); }
.symboundary-check .summary { font-weight: bold; }
.symboundary-check code { font-size: .9em; }"""
_PAGE_STYLE = """\
body { max-width: 56em; margin: 2em auto; padding: 0 .7em; color: #111; background: #fff;
  font: 16px system-ui, sans-serif; print-color-adjust: exact; overflow-wrap: anywhere; }
h1 { font-size: 1.3em; } h2 { font-size: 1.05em; margin-top: 1.6em; }"""
# MathJax, on a page that has it, must not take a repair for a formula of its own.
_ARTICLE = '<article class="symboundary-check tex2jax_ignore mathjax_ignore">\n{}\n</article>'
_SEVERITY = (WRONG, UNDECIDED, TESTED, PROVED, NOTE)


def page(reports: Sequence[tuple[str, Findings]]) -> str:
    """A page with every formula of each document, under a list of what needs attention."""
    articles = []
    for number, (name, report) in enumerate(reports):
        places = {step: f"step-{number}-{k}" for k, step in enumerate(_attended(report))}
        links = "".join(
            f'<li><a href="#{anchor}">{escape(_place(step, name))}</a>: {step.verdict}: '
            f"{escape(listing.headline(step))}</li>"
            for step, anchor in places.items()
        )
        parts = [f"<h1>{escape(name or 'Report')}</h1>", _summary(report), f"<ul>{links}</ul>"]
        articles.append(_ARTICLE.format("\n".join([*parts, *_body(report, places, whole=True)])))
    title = escape(", ".join(name for name, _ in reports) or "Report")
    return html_frame.page(title, f"{_PAGE_STYLE}\n{_STYLE}", "\n".join(articles))


def fragment(report: Findings) -> str:
    """HTML for a notebook: the formulas that need attention, and the totals."""
    parts = [*_body(report, {}, whole=report._document is None), _summary(report)]
    return f"<style>\n{_STYLE}\n</style>\n" + _ARTICLE.format("\n".join(parts))


def _attended(report: Findings) -> list[CheckedStep]:
    return [step for step in report.steps if step.verdict in (WRONG, UNDECIDED)]


def _place(step: CheckedStep, name: str) -> str:
    return f"line {step.line}" + ("" if step.file in (None, name) else f" of {step.file}")


def _summary(report: Findings) -> str:
    return f'<p class="summary">{escape(listing.summary(report))}</p>'


def _body(report: Findings, anchors: dict[CheckedStep, str], whole: bool) -> Iterator[str]:
    """The HTML of the formulas that need attention or, if `whole`, of all with their headings."""
    document = report._document
    parts = document.parts if document else ()
    homes = _homes(all_entries(report), [part for part in parts if isinstance(part, SourceFormula)])
    for entry in homes.get(None, []):
        if whole or entry.verdict in (WRONG, UNDECIDED):
            yield _row("", entry.line, [entry], anchors)
    file = document.source.name if document else None
    for part in parts:
        own = homes.get(id(part), [])
        if isinstance(part, SourceHeading) and whole and part.title and part.level < ITEM:
            yield f"<h2>{escape(part.title)}</h2>"
        elif isinstance(part, SourceFormula) and (
            (own or part.display) if whole else any(e.verdict in (WRONG, UNDECIDED) for e in own)
        ):
            if part.span.file != file:
                yield f"<p><code>{escape((file := part.span.file) or '')}</code></p>"
            yield f'<div class="formula">{"".join(_rows(part, own, anchors))}</div>'


def _homes(
    entries: list[CheckedStep], formulas: list[SourceFormula]
) -> dict[int | None, list[CheckedStep]]:
    """The entries of each formula, by its identity. Those of no formula are under None."""
    by_line: dict[tuple[str | None, int], list[SourceFormula]] = {}
    for formula in formulas:
        for line in {token.line for token in formula.tokens}:
            by_line.setdefault((formula.span.file, line), []).append(formula)
    homes: dict[int | None, list[CheckedStep]] = {}
    for entry in entries:
        start = entry._span.start if entry._span else 0
        near = by_line.get((entry.file, entry.line), [])
        home = next((id(f) for f in near if f.span.start <= start < f.span.end), None)
        homes.setdefault(home, []).append(entry)
    return homes


def _rows(
    formula: SourceFormula, entries: list[CheckedStep], anchors: dict[CheckedStep, str]
) -> Iterator[str]:
    rows: list[Marks] = [()]
    for mark in marks_of(formula.tokens):
        rows[-1:] = [rows[-1], ()] if mark.sign == ROW else [(*rows[-1], mark)]
    rows = [row for row in rows if any(mark.sign not in (GAP, CELL) for mark in row)]
    slips = [at for entry in entries for at, _ in entry._edits]
    for row in rows:
        span = span_of(row)
        own = [e for e in entries if row is rows[-1] or (e._span and e._span.start < span.end)]
        entries = [entry for entry in entries if entry not in own]
        yield _row(typeset.line(row, slips), span.line, own, anchors)


def _row(maths: str, line: int, entries: list[CheckedStep], anchors: dict[CheckedStep, str]) -> str:
    verdict = min((entry.verdict for entry in entries), key=_SEVERITY.index, default="")
    said = []
    # A note would only distract from what is said of a doubtful row.
    for entry in (e for e in entries if e.verdict != NOTE or verdict not in (WRONG, UNDECIDED)):
        anchor = f' id="{anchors[entry]}"' if entry in anchors else ""
        lines = [escape(listing.headline(entry))]
        lines += [f"repair: <code>{escape(entry.repair)}</code>"] if entry.repair else []
        lines += map(escape, listing.details(entry))
        said.append(f'<p class="said"{anchor}>{"<br/>".join(lines)}</p>')
    return (
        f'<div class="row {verdict}"><span class="line">{line}</span>'
        f'<div class="maths">{maths}</div><span class="verdict">{verdict}</span>'
        f"{''.join(said)}</div>"
    )
