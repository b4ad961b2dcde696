"""Results as the steps and notes of a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symboundary.algebra.prover import Verdict
from symboundary.checking import limits
from symboundary.checking.explaining import diagnosis
from symboundary.checking.judging import links
from symboundary.checking.judging.trials import Build, Court, Result
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Side, Statement
from symboundary.checking.report import NOTE, Report, Step
from symboundary.model.assumptions import Assumption

# Finding the slip costs many trials, so only the first wrong steps get one.
_MAX_DIAGNOSES = 10


@dataclass(frozen=True)
class Trial:
    old: Sequence[t.Node]
    new: Sequence[t.Node]
    build: Build
    approximate: bool = False

    def before(self, court: Court) -> Result:
        return court.try_(self.old, self.new, self.build, approximate=self.approximate)


class Journal:
    def __init__(self, court: Court) -> None:
        self._court = court
        self._steps: list[Step] = []
        self._notes: list[Step] = []
        self._diagnoses = 0
        self._misshapen: set[Side] = set()
        # The line on which the document says what the covariances are, if no option has.
        self.stated_structure: int | None = None

    def report(self) -> Report:
        steps = sorted(dict.fromkeys(self._steps), key=lambda step: step.line)
        return Report(tuple(steps), tuple(dict.fromkeys(self._notes)))

    def note(self, line: int, message: str) -> None:
        self._notes.append(Step(line, NOTE, message))

    def add(self, line: int, verdict: Verdict, message: str) -> None:
        self._steps.append(Step(line, verdict.value, message))

    def undecided(self, line: int, message: str) -> None:
        self.add(line, Verdict.UNDECIDED, message)

    def unreadable(self, statement: Statement, side: Side, old: Side) -> None:
        problem = side.problem or f"line {old.line} cannot be read"
        if statement.display or (len(statement.sides) > 2 or statement.continues):
            self.undecided(side.line, problem)
        else:
            self.note(side.line, f"not checked: {problem}")

    def is_misshapen(self, side: Side) -> bool:
        """Whether its own shapes do not fit, which is reported once."""
        if side not in self._misshapen and side.node:
            trial = Trial([], [side.node], links.well_shaped(side.node))
            result = trial.before(self._court)
            if result.is_wrong:
                self._misshapen.add(side)
                self.add(side.line, Verdict.WRONG, self._explained("", trial, result))
        return side in self._misshapen

    def link(self, old: Side, new: Side, trial: Trial, result: Result) -> None:
        if result.is_wrong and result.outcome.sample is None:
            if self.is_misshapen(old):
                self.undecided(new.line, f"the shapes on line {old.line} do not fit")
                return
            if self.is_misshapen(new):
                return
        self.step(
            new.line, "the left side" if old.line == new.line else f"line {old.line}", trial, result
        )

    def step(self, line: int, earlier: str, trial: Trial, result: Result) -> None:
        """`earlier` is what it was compared with, such as "line 5"."""
        outcome, attempt = result.outcome, result.attempt
        if result.holds and attempt:
            digits = ", to the digits shown" * outcome.rounded
            self.add(
                line,
                outcome.verdict,
                f"{attempt.says} {earlier}{digits}{diagnosis.dropped(result)}",
            )
        elif result.is_wrong and attempt:
            self.wrong(line, f"{diagnosis.denied(attempt.says)} {earlier}", trial, result)
        elif result.doubt:
            self.undecided(line, f"cannot compare it with {earlier}: {result.doubt}")
        else:
            self.undecided(line, outcome.reason)

    def wrong(self, line: int, headline: str, trial: Trial, result: Result) -> None:
        narrower = self._narrower(trial) if result.outcome.sample else ""
        if narrower and self.stated_structure and "priors" not in narrower:
            self.undecided(
                line,
                f"it holds only under {narrower}, as line {self.stated_structure} may intend; "
                f"say so with --assume {narrower}, or a comment 'symboundary: assume {narrower}'",
            )
            return
        message = self._explained(headline, trial, result)
        under = f"\nit would hold under the narrower assumption: {narrower}"
        self.add(line, Verdict.WRONG, message + under * bool(narrower))

    def _explained(self, headline: str, trial: Trial, result: Result) -> str:
        self._diagnoses += 1
        if result.outcome.sample is None:
            headline = f"the shapes do not fit: {result.outcome.reason}"
        details = diagnosis.details(result, with_slip=self._diagnoses <= _MAX_DIAGNOSES)
        return "\n".join([headline, *details])

    def _narrower(self, trial: Trial) -> str:
        """The widest assumption under which the step holds."""
        scope = self._court.scope
        wider_first = [a for a in reversed(Assumption) if a.implies(scope.assumption)]
        wider_first.sort(key=lambda a: a.is_shared + a.is_diagonal + a.is_spherical)

        def holds(assumption: Assumption, equal_priors: bool) -> bool:
            narrowed = replace(scope, assumption=assumption, equal_priors=equal_priors)
            return trial.before(
                Court(narrowed, set(self._court.rounded), limits.MAX_DIAGNOSIS_WORK // 2)
            ).holds

        for equal_priors in dict.fromkeys((scope.equal_priors, True)):
            if holds(Assumption.SHARED_SPHERICAL, equal_priors):
                found = next(a for a in wider_first if holds(a, equal_priors))
                names = [found.value] * (found is not scope.assumption)
                return ", ".join(names + ["equal priors"] * (equal_priors > scope.equal_priors))
        return ""
