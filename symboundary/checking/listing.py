"""A report as text, in the manner of a compiler."""

import re
import unicodedata
from collections import Counter

from symboundary.checking.report import (
    PROVED,
    TESTED,
    UNDECIDED,
    WRONG,
    CheckedStep,
    Findings,
    all_entries,
)
from symboundary.reading.source import Span

# A longer line of the source is cut to this many characters around the slip, or to the slip.
_WIDTH, _WIDEST = 110, 400
_MAX_LINES = 6
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def as_text(report: Findings, file: str = "", verbose: bool = False) -> str:
    """What is wrong or undecided, or with `verbose` every entry; then one line of totals."""
    lines = [
        line
        for entry in all_entries(report)
        if verbose or entry.verdict in (WRONG, UNDECIDED)
        for line in _entry(entry, entry.file or file)
    ]
    lines.append(f"{file}: {summary(report)}" if file else summary(report))
    return _CONTROLS.sub(" ", "\n".join(lines))


def summary(report: Findings) -> str:
    """The verdict, with the counts of the steps and of what was passed over, on one line."""
    passed = ", ".join(
        f"{count} {reason}" if count > 1 else "1 " + re.sub(r"s\b", "", reason, count=1)
        for reason, count in report._passed_over
    )
    passed = f"; passed over {passed}" if passed else ""
    if not report.steps:
        hint = "; a step is a chain a = b, or one relation after another"
        return f"undecided: no step was found{passed or hint}"
    found = Counter(step.verdict for step in report.steps)
    counts = ", ".join(f"{found[v]} {v}" for v in (PROVED, TESTED, WRONG, UNDECIDED) if found[v])
    where = ""
    if first := next((step for step in report.steps if step.verdict == WRONG), None):
        is_included = report._document and first.file not in (None, report._document.source.name)
        where = f", first at line {first.line}" + (f" of {first.file}" if is_included else "")
    return f"{report.verdict}{where} ({counts}{passed})"


def feedback(report: Findings) -> str:
    """What a marked answer is told, on one line: the messages of the steps that set its verdict."""
    steps = [step for step in report.steps if step.verdict == report.verdict] or report.steps
    return "; ".join(dict.fromkeys(line for step in steps for line in step.message.split("\n")))


def headline(entry: CheckedStep) -> str:
    """The first line of an entry's message."""
    return entry.message.partition("\n")[0]


def details(entry: CheckedStep) -> list[str]:
    """What follows the first line of an entry's message."""
    unsaid = [condition for condition in entry.conditions if condition not in entry.message]
    word = "needs" if entry.verdict == UNDECIDED else "given"
    lines = entry.message.split("\n")[1:]
    return [f"{word}: {'; '.join(unsaid)}", *lines] if unsaid else lines


def _entry(entry: CheckedStep, file: str) -> list[str]:
    place = f"{file}:{entry.line}" if file else f"line {entry.line}"
    lines = _excerpt(entry) if entry.verdict == WRONG else []
    if entry.repair:
        lines.append(f"repair: {entry.repair}")
    lines += details(entry)
    return [f"{place}: {entry.verdict}: {headline(entry)}", *(f"    {line}" for line in lines)]


def _excerpt(entry: CheckedStep) -> list[str]:
    """The lines of the source on which the slip stands, with carets under it."""
    marked = [at for at, _ in entry._edits] or ([entry._span] if entry._span else [])
    by_line: dict[int, list[Span]] = {}
    for span in marked:
        for part in _by_line(span):
            by_line.setdefault(part.source.text.rfind("\n", 0, part.start) + 1, []).append(part)
    shown = list(by_line.items())[:_MAX_LINES]
    return [line for start, spans in shown for line in _marked_line(start, spans)]


def _by_line(span: Span) -> list[Span]:
    """The parts of a span on each of its lines, without their outer spaces."""
    parts = re.finditer(r"\S(?:.*\S)?", span.text)
    at = span.start
    return [Span(span.source, at + part.start(), at + part.end()) for part in parts] or [span]


def _marked_line(start: int, spans: list[Span]) -> list[str]:
    """The source line that begins at `start`, cut to fit, and the carets under the spans."""
    source = spans[0].source.text
    end = source.find("\n", start)
    text = source[start : end if end >= 0 else None].rstrip()
    marked = {k - start for s in spans for k in range(s.start, max(s.end, s.start + 1))}
    first = len(text) - len(text.lstrip())
    extent = max(marked) - min(marked) + 1
    width = min(max(_WIDTH, extent), _WIDEST)
    if len(text) - first > width:
        margin = max(width - extent, 0) // 2
        first = max(first, min(min(marked) - margin, len(text) - width))
    last = first + width
    cut = "…" if text[:first].strip() else ""
    shown = cut + text[first:last] + ("…" if len(text) > last else "")
    carets = " " * len(cut) + "".join(
        ("^" if k in marked else " ") * _columns(character)
        for k, character in enumerate((text + " ")[first:last], first)
        if k < len(text) or k == min(marked)
    )
    number = str(spans[0].line)
    return [f"{number} | {shown}", f"{' ' * len(number)} | {carets}".rstrip()]


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
