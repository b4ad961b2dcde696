"""The verdict on a document, and on each of its steps."""

from dataclasses import dataclass, field
from typing import Any

CORRECT, WRONG, UNDECIDED, NOTE = "correct", "wrong", "undecided", "note"
_EXIT_CODES = {CORRECT: 0, WRONG: 1, UNDECIDED: 3}


@dataclass(frozen=True)
class Step:
    """`verdict` is "proved", "tested", "wrong" or "undecided"."""

    line: int
    verdict: str
    message: str


@dataclass(frozen=True)
class Report:
    """What `check` found. Printing it gives the command's report."""

    steps: tuple[Step, ...]
    # What was read but is no step, such as a starting point.
    _notes: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def line(self) -> int | None:
        """Where the first wrong expression starts."""
        return next((step.line for step in self.steps if step.verdict == WRONG), None)

    @property
    def verdict(self) -> str:
        """ "correct", "wrong" or "undecided"."""
        found = {step.verdict for step in self.steps}
        return (
            WRONG if WRONG in found else UNDECIDED if UNDECIDED in found or not found else CORRECT
        )

    def __str__(self) -> str:
        return as_text(self, "")


def exit_code(reports: list[Report]) -> int:
    verdicts = {report.verdict for report in reports}
    return _EXIT_CODES[next(v for v in (WRONG, UNDECIDED, CORRECT) if v in verdicts)]


def as_json(report: Report, file: str) -> dict[str, Any]:
    return {
        "file": file,
        "verdict": report.verdict,
        "line": report.line,
        "steps": [vars(step) for step in report.steps],
        "notes": [{"line": note.line, "message": note.message} for note in report._notes],
    }


def as_text(report: Report, file: str) -> str:
    """Each step as `file:line: verdict: message`, then a summary."""
    lines = [
        f"{file + ':' if file else 'line '}{step.line}: {step.verdict}: "
        + step.message.replace("\n", "\n    ")
        for step in sorted((*report._notes, *report.steps), key=lambda step: step.line)
    ]
    return "\n".join([*lines, f"{file}: " * bool(file) + _summary(report)])


def _summary(report: Report) -> str:
    if not report.steps:
        return (
            "undecided: no step was found; a step is a chain a = b, or one relation after another"
        )
    verdicts = [step.verdict for step in report.steps]
    counts = (
        f"{verdicts.count(v)} {v}" for v in ("proved", "tested", WRONG, UNDECIDED) if v in verdicts
    )
    where = f", first at line {report.line}" if report.line else ""
    return f"{report.verdict}{where} ({', '.join(counts)})"
