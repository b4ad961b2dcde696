"""One step, tried under each plausible reading. It holds if any reading does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symboundary.algebra import written as w
from symboundary.algebra.prover import Verdict
from symboundary.algebra.written import Expr
from symboundary.checking import limits
from symboundary.checking.judging import rounding
from symboundary.checking.judging.claims import Budget, Claim, Equal, Outcome, Tester
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits
from symboundary.checking.meaning.context import Findings, Frame
from symboundary.checking.meaning.expressions import Meaning
from symboundary.checking.meaning.readings import Reading, readings
from symboundary.checking.meaning.scope import Scope
from symboundary.checking.reading import syntax as t

_PARAMETERS = ("mean", "covariance", "deviation", "prior")


@dataclass(frozen=True)
class Attempt:
    """A claim that would make the step hold, and what to say if it does."""

    claim: Claim
    says: str
    # The two sides as written, and how the claim is made from them.
    sides: tuple[Expr, Expr] | None = None
    make: Callable[[Expr, Expr], Claim] = Equal
    # The class on which what is left out may not depend.
    label: str | None = None

    @classmethod
    def of(
        cls,
        old: Expr,
        new: Expr,
        says: str,
        make: Callable[[Expr, Expr], Claim] = Equal,
        label: str | None = None,
    ) -> "Attempt":
        return cls(make(old, new), says, (old, new), make, label)


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    attempt: Attempt | None = None
    tester: Tester = field(default_factory=Tester)
    # Why a counterexample that was found does not settle the matter.
    doubt: str = ""

    @property
    def holds(self) -> bool:
        return self.outcome.holds

    @property
    def is_wrong(self) -> bool:
        return self.outcome.verdict is Verdict.WRONG and not self.doubt


def undecided(reason: str) -> Result:
    return Result(Outcome(Verdict.UNDECIDED, reason))


class Sides:
    """Reads the old and the new sides of a step under one reading."""

    def __init__(self, meaning: Meaning, frame: Frame) -> None:
        self.meaning, self._frame = meaning, frame
        self.choose = meaning.reading.choose
        self.old_findings: list[Findings] = []
        self.new_findings: list[Findings] = []
        self._read: tuple[list[Expr], list[Expr]] = ([], [])

    def read(
        self, node: t.Node, *, new: bool, classes: Mapping[str, str] | None = None, **how: object
    ) -> tuple[Expr, Findings]:
        frame = replace(self._frame, indices=classes or {})
        expression, found = self.meaning.side(node, frame, **how)  # type: ignore[arg-type]
        (self.new_findings if new else self.old_findings).append(found)
        self._read[new].append(expression)
        return expression, found

    def is_plausible(self) -> bool:
        """What is only supposed, such as equal priors, is not in use while both sides spell it."""
        return not _union(f.supposed for f in self.old_findings) & _union(
            f.supposed for f in self.new_findings
        )

    def doubt(self) -> str:
        both = self.old_findings, self.new_findings
        if doubts := [doubt for side in both for found in side for doubt in found.doubts]:
            return doubts[0]
        old, new = (_union(found.unknown for found in side) for side in both)
        stems = [{name.partition("_")[0] for name in side} for side in (old, new)]
        if lone := sorted(n for n in old | new if n.partition("_")[0] in stems[0] ^ stems[1]):
            return f"{', '.join(lone)} {'is' if len(lone) == 1 else 'are'} not defined"
        return self._missing_values()

    def _missing_values(self) -> str:
        """Where symbols turn into numbers, the values may stand in the prose or in a table."""
        old, new = (
            {n.role for e in side for n in w.walk(e) if isinstance(n, w.Name)}
            for side in self._read
        )
        numbers = {n.value for e in self._read[1] for n in w.walk(e) if isinstance(n, w.Number)}
        logs = [n.operand for e in self._read[1] for n in w.walk(e) if isinstance(n, w.Log)]
        numeric_log = any(
            all(not isinstance(n, w.Name | w.Pi) for n in w.walk(log)) for log in logs
        )
        gone = [role for role in _PARAMETERS if role in old - new]
        numeric = not new & set(_PARAMETERS[:3]) and (numbers - {0} or "x" in new)
        if gone and (numeric or ("prior" in gone and numeric_log)):
            return f"the {gone[0]}s have no values; state them as formulas, or use --model"
        return ""

    def tester(self) -> Tester:
        meaning, scope = self.meaning, self.meaning.scope
        hypotheses = []
        for greater, less in scope.hypotheses:
            with suppress(Unreadable):
                quiet = Meaning(scope, Reading(), scalar=meaning.scalar, classes=meaning.classes)
                hypotheses.append(
                    w.minus(*(w.Group(quiet.side(n, self._frame)[0]) for n in (greater, less)))
                )
        dimension = self._dimension()
        if dimension and dimension > limits.MAX_DIMENSION:
            raise Unreadable(f"at most {limits.MAX_DIMENSION} features can be written out")
        return Tester(dimension, meaning.classes, tuple(hypotheses))

    def _dimension(self) -> int | None:
        meaning = self.meaning
        stated, highest = meaning.scope.dimension or 0, meaning.highest_feature
        if meaning.scalar:
            return 1
        if meaning.sizes:
            return max(*meaning.sizes, highest)
        if highest:
            return max(stated, highest, 2)
        return stated if stated > 1 and self.choose("dimension") else None


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


Build = Callable[[Sides], Iterable[Attempt]]


@dataclass
class Court:
    scope: Scope
    # The decimals that have turned out to be rounded.
    rounded: set[w.Number] = field(default_factory=set)
    work: int = limits.MAX_WORK
    _looks: dict[int, tuple[t.Node, habits.Look]] = field(default_factory=dict)

    def look(self, node: t.Node) -> habits.Look:
        if id(node) not in self._looks:
            self._looks[id(node)] = node, habits.look(node)
        return self._looks[id(node)][1]

    def sides(self, old: Sequence[t.Node], new: Sequence[t.Node], reading: Reading) -> Sides:
        looks = [self.look(node) for node in (*old, *new)]
        scalar = self._is_scalar(looks[: len(old)], looks[len(old) :], reading)
        frame = Frame(
            features=frozenset()
            if scalar
            else frozenset().union(*(seen.features for seen in looks))
        )
        frame = replace(frame, features=frozenset(j for j in frame.features if j.isalpha()))
        classes = self._classes([*old, *new], scalar, frame, reading)
        return Sides(Meaning(self.scope, reading, scalar=scalar, classes=classes), frame)

    def _is_scalar(self, old: list[habits.Look], new: list[habits.Look], reading: Reading) -> bool:
        """A missing transpose must not pass as a formula in one dimension."""
        squares = any(seen.scalars for seen in new)
        if any(seen.vectors for seen in new):
            usual = self.scope.scalar and self.scope.dimension == 1
            return usual and not reading.choose("one dimension")
        if any(seen.vectors for seen in old):
            likely = squares or self.scope.dimension == 1
            return likely and not reading.choose("one dimension")
        usual = squares or any(seen.scalars for seen in old) or self.scope.scalar
        open_ = usual or any(seen.explicit for seen in old + new) or not self.scope.vectors
        return usual != bool(open_ and reading.choose("one dimension"))

    def _classes(
        self, nodes: list[t.Node], scalar: bool, frame: Frame, reading: Reading
    ) -> tuple[str, ...]:
        """All the classes there are, where the step or the document lets that be assumed."""
        labels: set[str] = set()
        for node in nodes:
            with suppress(Unreadable):
                labels |= (
                    Meaning(self.scope, Reading(), scalar=scalar, classes=())
                    .side(node, frame)[1]
                    .labels
                )
        named = self.scope.classes
        if variables := sorted(filter(habits.is_variable, labels)):
            return (
                tuple(variables)
                if len(labels) == len(variables) == 2 and reading.choose("two classes")
                else ()
            )
        if len(named) > 2 and len(labels) == 2 and reading.choose("two classes"):
            return tuple(sorted(labels))
        if len(named) > 1 and labels <= set(named):
            return named
        return (
            tuple(sorted(labels | {"0"}))
            if labels == {"1"}
            else tuple(sorted(labels))
            if len(labels) > 1
            else ()
        )

    def glance(self, node: t.Node, *others: t.Node) -> tuple[Expr, Findings] | None:
        """The node under the likeliest reading."""
        with suppress(Unreadable):
            return self.sides(others, [node], Reading()).read(node, new=True, constants=True)
        return None

    def try_(
        self,
        old: Sequence[t.Node],
        new: Sequence[t.Node],
        build: Build,
        *,
        approximate: bool = False,
    ) -> Result:
        failures: list[Result] = []
        budget = Budget(self.work)
        for reading in readings():
            if budget.left <= 0:
                # Readings that differ in one respect are too plausible to leave untried.
                doubt = "it has more readings than could be tried" * (len(reading.answers) == 1)
                return (
                    replace(failures[0], doubt=failures[0].doubt or doubt)
                    if failures
                    else undecided(doubt)
                )
            sides = self.sides(old, new, reading)
            try:
                attempts, tester = list(build(sides)), sides.tester()
            except Unreadable as error:
                failures += [] if reading.answers else [undecided(str(error))]
                continue
            own = budget if reading.answers else Budget(20 * self.work)
            tester = replace(tester, budget=own)
            if not sides.is_plausible():
                continue
            results = []
            for result in self._results(attempts, tester, approximate, bool(reading.answers)):
                if result.holds:
                    return result
                results.append(result)
            if results:
                worst = results[0]
                failures.append(replace(worst, doubt=sides.doubt() if worst.is_wrong else ""))
        return failures[0] if failures else undecided("it has no plausible reading")

    def _results(
        self, attempts: list[Attempt], tester: Tester, approximate: bool, unlikely: bool
    ) -> Iterator[Result]:
        def judged(claim: Claim) -> Outcome:
            # Most of the unlikely readings fail, and need not be given much time to.
            screened = tester.judge(claim, thorough=False) if unlikely else None
            return screened if screened and not screened.holds else tester.judge(claim)

        for attempt in attempts:
            claim = _placed(attempt.claim)
            outcome = judged(claim)
            if not outcome.holds:
                for loose in rounding.loosened(claim, self.rounded, approximate):
                    if (outcome := judged(loose)).holds:
                        self.rounded |= rounding.new_decimals(claim)
                        break
            yield Result(outcome, replace(attempt, claim=claim), tester)


def _placed(claim: Claim) -> Claim:
    """An entry at a free index j can only be evaluated at some feature, such as the first."""
    nodes = [node for part in claim.parts for node in w.walk(part)]
    free = sorted(
        {n.feature for n in nodes if isinstance(n, w.Component) and not n.feature.isdecimal()}
    )
    for number, index in enumerate(free, 1):

        def place(part: Expr, index: str = index, number: int = number) -> Expr:
            return w.reindex(part, index, str(number))

        claim = claim.changed(place, place)
    return claim
