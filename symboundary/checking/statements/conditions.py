"""Equations and inequalities in x: each must have the solutions of what it comes from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from symboundary.checking.explaining.journal import Journal, Trial
from symboundary.checking.judging import links
from symboundary.checking.judging.claims import Equivalent, depends_on_x
from symboundary.checking.judging.stated import Groups, Stated, bayes_rule, comparison
from symboundary.checking.judging.trials import Court, Result
from symboundary.checking.meaning import habits
from symboundary.checking.reading import cues
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Statement

_MAX_PAIRS = 15
# A relation of so few parts, such as x = 3, may be just a point to look at.
_SHORT = 8


class Conditions:
    def __init__(self, court: Court, journal: Journal) -> None:
        self._court, self._scope, self._journal = court, court.scope, journal
        self._earlier: list[Stated] = []
        # The latest expression that may be set to zero, and the latest name of a class's score.
        self.margin: tuple[t.Node, int, int, frozenset[str]] | None = None
        self.score: tuple[t.Symbol, int] | None = None
        self.section = -1

    @property
    def latest(self) -> Stated | None:
        known = self._earlier[-1] if self._earlier else None
        return known if known and known.position >= self._scope.epoch else None

    def stated(self, groups: Groups, line: int) -> Stated:
        condition = Stated(groups, f"line {line}", self._scope.position)
        seen = [self._court.glance(node, *condition.nodes) for node in condition.nodes]
        return replace(condition, labels=frozenset().union(*(s[1].labels for s in seen if s)))

    def remember(self, condition: Stated, statement: Statement) -> None:
        winners = cues.classes_named(statement) or (self.latest.winners if self.latest else ())
        self._earlier = [*self._earlier[-1:], replace(condition, winners=winners)]

    def follows(self, new: Stated) -> bool:
        """Whether it has the solutions of anything that went before."""
        known = [*self._earlier[-1:], *self._sources(new)]
        return any(comparison(old, new).before(self._court).holds for old in known)

    def check(
        self, new: Stated, statement: Statement, line: int, *, linked: bool, partial: bool = False
    ) -> bool:
        """Judge it, and say whether it holds. A `linked` one must follow from the one before."""
        old = self.latest
        if linked and old and not cues.is_other_case(statement):
            trial = comparison(old, new, partial=partial)
            result = trial.before(self._court)
            # With more than two classes, the next row may be the boundary of the next pair.
            listed = len(self._scope.classes) > 2 and statement.joiner != "⇔"
            if result.doubt and not new.labels:
                return self._check_unlinked(new, statement, line, partial)
            if not result.holds and listed and (new.labels - old.labels or self.follows(new)):
                return self._check_unlinked(new, statement, line, partial)
            if result.holds or not self._rescued(new, line):
                self._record(line, old, new, trial, result)
            return result.holds
        return self._check_unlinked(new, statement, line, partial)

    def strikes(self, condition: Stated, line: int) -> None:
        for struck in (0, 1):
            trial = comparison(condition, condition, struck=struck)
            if (result := trial.before(self._court)).holds:
                self._journal.add(line, result.outcome.verdict, "what is struck out cancels")
                return
        trial = comparison(condition, condition, struck=0)
        result = trial.before(self._court)
        if result.is_wrong:
            self._journal.wrong(line, "what is struck out does not cancel", trial, result)
        else:
            self._journal.undecided(line, "cannot tell whether what is struck out cancels")

    def _rescued(self, new: Stated, line: int) -> bool:
        """Under a new hypothesis, it may be the other case of an earlier inequality."""
        if new.is_equation or not self._scope.hypotheses or len(self._earlier) < 2:
            return False
        trial = comparison(self._earlier[-2], new)
        if (other := trial.before(self._court)).holds:
            self._journal.step(line, self._earlier[-2].name, trial, other)
        return other.holds

    def _record(self, line: int, old: Stated, new: Stated, trial: Trial, result: Result) -> None:
        if result.is_wrong and self._scope.habits.orders_parameters and not new.is_equation:
            claim = result.attempt.claim if result.attempt else None
            if isinstance(claim, Equivalent) and result.tester.for_diagnosis().sometimes_holds(
                claim
            ):
                result = replace(
                    result,
                    doubt="its direction depends on which parameter is larger; say so in a formula",
                )
        self._journal.step(line, old.name, trial, result)

    def _check_unlinked(self, new: Stated, statement: Statement, line: int, partial: bool) -> bool:
        court, journal, old = self._court, self._journal, self.latest
        related = old is not None and (
            not old.labels
            or not new.labels
            or old.labels == new.labels
            or (len(old.labels) == len(new.labels) and all(map(habits.is_variable, old.labels)))
        )
        blamed: list[tuple[Stated, Trial, Result]] = []
        for source in [*([old] if old and related else []), *self._sources(new)]:
            trial = comparison(source, new, partial=partial)
            result = trial.before(court)
            if not result.holds and source is old and not new.is_equation:
                trial, result = self._as_other_case(old, new, statement, trial, result)
                if result.is_wrong and comparison(old, new, boundary=True).before(court).holds:
                    if not self._rescued(new, line):
                        self._record(line, old, new, trial, result)
                    return False
            if result.holds and self._contradicts(blamed, statement):
                break
            if result.holds:
                if not self._is_reversed(new, statement, line):
                    journal.step(line, source.name, trial, result)
                return True
            blamed.append((source, trial, result))
        if reason := self._excuse(new, statement, blamed):
            journal.note(line, f"not checked: {reason}")
            return False
        source, trial, result = max(blamed, key=lambda entry: entry[0].position)
        if result.doubt and not new.labels:
            # In numbers it can be held against the model, whatever the names before it mean.
            source, trial, result = next(
                (b for b in blamed if b[2].is_wrong), (source, trial, result)
            )
        if result.is_wrong and new.is_listed:
            result = replace(result, doubt="it is one of a list; join its parts with 'or'")
        elif result.is_wrong and cues.is_digression(statement):
            result = replace(
                result, doubt="it differs, but the text may be turning to another case"
            )
        journal.step(line, source.name, trial, result)
        return False

    def _contradicts(
        self, blamed: list[tuple[Stated, Trial, Result]], statement: Statement
    ) -> bool:
        """Whether it is plainly the sequel of a condition that it does not agree with."""
        if not blamed or blamed[0][0] is not self.latest or not blamed[0][2].is_wrong:
            return False
        old = blamed[0][0]
        worked_out = any(self._court.look(node).explicit for node in old.nodes)
        near = old.position > max(self.section, self._scope.position - 2)
        only_pair = len(self._scope.classes) <= 2 and statement.display
        return worked_out and near and only_pair and not cues.turns_away(statement)

    def _as_other_case(
        self, old: Stated, new: Stated, statement: Statement, trial: Trial, result: Result
    ) -> tuple[Trial, Result]:
        same_sides = old.nodes == new.nodes and not statement.joiner
        if same_sides or cues.is_other_case(statement) or cues.classes_named(statement):
            loose = comparison(old, new, boundary=True)
            if (other := loose.before(self._court)).holds:
                named = cues.classes_named(statement)
                if same_sides or not named or named != old.winners:
                    return loose, other
        return trial, result

    def _is_reversed(self, new: Stated, statement: Statement, line: int) -> bool:
        """Whether the sentence gives this region to the class that loses in it."""
        named = cues.classes_named(statement)
        if new.is_equation or len(set(named)) != 1 or not cues.awards_region(statement):
            return False
        for pair in self._pairs(new):
            if named[0] in pair:
                loser = pair[pair[0] == named[0]]
                if comparison(bayes_rule(loser, named[0], ">"), new).before(self._court).holds:
                    trial = comparison(bayes_rule(named[0], loser, ">"), new)
                    result = trial.before(self._court)
                    headline = f"the regions are reversed: this is where class {loser} wins"
                    if result.is_wrong:
                        self._journal.wrong(line, headline, trial, result)
                    return result.is_wrong
        return False

    def _excuse(
        self, new: Stated, statement: Statement, blamed: list[tuple[Stated, Trial, Result]]
    ) -> str:
        """Why a condition that follows from nothing is still no mistake."""
        court = self._court
        seen = [court.glance(node, *new.nodes) for node in new.nodes]
        involved = sum(len(list(t.walk(node))) for node in new.nodes) > _SHORT
        asserted = cues.is_concluded(statement) or (involved and cues.states_the_rule(statement))
        if not statement.display and not asserted:
            return "taken as a supposition"
        if not all(seen):
            return "" if blamed else "it cannot be read, and nothing comes before it"
        worked_out = any(court.look(node).explicit for node in new.nodes)
        if any(source.position >= 0 for source, _, _ in blamed) and (
            worked_out or self._names_results(new)
        ):
            return ""
        valued = not any(found[1].labels for found in seen if found) and worked_out
        if (
            valued
            and cues.names_the_rule(statement)
            and not self._scope.habits.has_costs
            and blamed
            and all(result.is_wrong for _, _, result in blamed)
        ):
            return ""
        return "taken as a starting point"

    def _names_results(self, new: Stated) -> bool:
        """Whether it compares the classes, and does not just set a threshold."""
        seen = [self._court.glance(node) for node in new.nodes]
        thresholds = [s for s in seen if s and not depends_on_x(s[0]) and not s[1].labels]
        old = self.latest
        return (
            not thresholds
            and old is not None
            and old.position > self.section
            and old.labels == new.labels
        )

    def _pairs(self, new: Stated) -> list[tuple[str, str]]:
        labels = new.labels if len(new.labels) == 2 else self._scope.classes
        return list(combinations(sorted(labels), 2))[:_MAX_PAIRS]

    def _sources(self, new: Stated) -> Iterator[Stated]:
        """What else it may come from: a margin set to zero, two scores, or Bayes' rule."""
        scope, old = self._scope, self.latest
        if self.margin and self.margin[2] >= scope.epoch:
            node, line, position, labels = self.margin
            if old is None or position >= old.position:
                for level in self._levels(node):
                    groups: Groups = (((node, "=", t.Numeral(level)),),)
                    yield Stated(groups, f"line {line} set to {level}", position, labels)
        pairs = self._pairs(new)
        if self.score and self.score[1] >= scope.epoch:
            for pair in pairs:
                a, b = (replace(self.score[0], indices=(label,)) for label in pair)
                if self._court.glance(a) and not any(
                    s is None or s[1].unknown for s in map(self._court.glance, (a, b))
                ):
                    name = f"{a.letter}_{pair[0]} = {b.letter}_{pair[1]}"
                    yield Stated((((a, "=", b),),), name, self.score[1], frozenset(pair))
        yield from (bayes_rule(*pair) for pair in pairs)

    def _levels(self, node: t.Node) -> tuple[str, ...]:
        seen = self._court.glance(node)
        return ("1", "0.5") if seen and links.is_exponential(seen[0]) else ("0",)
