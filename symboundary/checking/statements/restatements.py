"""A name that is stated again must agree with its earlier form, unless it is defined anew."""

from dataclasses import replace

from symboundary.checking.explaining.journal import Journal, Trial
from symboundary.checking.explaining.printing import text_of
from symboundary.checking.judging import links
from symboundary.checking.judging.claims import depends_on_x
from symboundary.checking.judging.stated import bayes_rule
from symboundary.checking.judging.trials import Court, Result
from symboundary.checking.meaning import habits
from symboundary.checking.meaning.definitions import Definition, Head
from symboundary.checking.reading import cues, typeset
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Statement
from symboundary.checking.statements.conditions import Conditions


class Restatements:
    def __init__(self, court: Court, journal: Journal, conditions: Conditions) -> None:
        self._court, self._scope, self._journal = court, court.scope, journal
        self._conditions, self._known = conditions, court.scope.definitions

    def varies(self, head: Head, earlier: Definition | None) -> bool:
        """Whether the name depends on x, so that a constant on the right makes an equation."""
        if head.parameters and any(map(habits.is_point, head.parameters)):
            return True
        seen = self._court.glance(earlier.forms[0]) if earlier and earlier.forms else None
        return bool(seen and depends_on_x(seen[0]))

    def starts_afresh(self, head: Head, earlier: Definition, statement: Statement) -> bool:
        old, new = earlier.forms[0], statement.sides[1].node
        assert new is not None
        general = head.parameters and any(map(habits.is_variable, head.symbol.indices))
        if earlier.position < self._scope.restarted and not general:
            return True
        in_numbers = not any(symbol.letter not in "xX" for symbol in t.symbols(old))
        stale = in_numbers and earlier.position < self._scope.epoch
        return (
            stale
            or statement.relations[0] == ":="
            or (links.optimised(old) is not None and links.optimised(new) is None)
        )

    def restate(self, head: Head, earlier: Definition, statement: Statement) -> None:
        court, right = self._court, statement.sides[1]
        assert right.node is not None
        old, new = earlier.head.solved(earlier.forms[-1]), head.solved(right.node)
        if head.undo and head.undo == earlier.head.undo:
            old, new = earlier.forms[-1], right.node
        classes = earlier.bind(head.symbol) or {}
        is_score = self.varies(head, earlier)
        label = head.symbol.indices[0] if len(head.symbol.indices) == 1 else None
        if links.optimised(old) or (statement.relations[0] == "∝" and not is_score):
            build = links.equality(old, new, statement.relations[0])
        elif is_score:
            build = links.ranking(old, new, classes, label=label)
        else:
            build = links.restated(old, new, classes)
        trial = Trial([old], [new], build, statement.relations[0] == "≈")
        result = trial.before(court)
        if not result.holds and len(earlier.forms) > 1 and not is_score:
            exact = earlier.head.solved(earlier.forms[0])
            first = Trial(
                [exact],
                [head.solved(right.node)],
                links.restated(exact, head.solved(right.node), classes),
            )
            result = held if (held := first.before(court)).holds else result
        if not result.holds and is_score and label:
            trial, result = self._with_other_class(head, earlier, statement, trial, result)
        if not result.holds and self._is_redefinition(head, earlier, statement, is_score):
            self._journal.note(right.line, f"defines {text_of(typeset.of(head.symbol))} anew")
            return
        self._journal.step(right.line, f"line {earlier.line}", trial, result)

    def _with_other_class(
        self, head: Head, earlier: Definition, statement: Statement, trial: Trial, result: Result
    ) -> tuple[Trial, Result]:
        """A score in numbers may lose a term if its rival, restated next to it, loses it too."""
        position = self._scope.position
        if habits.is_variable(head.symbol.indices[0]):
            return trial, result
        rivals = [
            d
            for d in self._known.possible[head.family][-400:]
            if len(d.head.symbol.indices) == 1
            and d.head.symbol != head.symbol
            and d.forms
            and not habits.is_variable(d.head.symbol.indices[0])
            and abs(d.position - position) < 9
        ]
        compared = False
        for rival in sorted(rivals, key=lambda d: abs(d.position - position - 0.1))[:3]:
            before = self._known.earlier(rival.head, before=rival.position)
            if before is None or not before.forms:
                continue
            olds = [
                (d.forms[-1], d.bind(h.symbol) or {})
                for d, h in ((earlier, head), (before, rival.head))
            ]
            news = [trial.new[0], rival.forms[0]]
            both = Trial([node for node, _ in olds], news, links.both_ranked(olds, news))
            if (together := both.before(self._court)).holds:
                return both, together
            compared = True
        in_numbers = all(symbol.letter in "xXπ" for symbol in t.symbols(trial.old[0]))
        if result.is_wrong and in_numbers and not compared:
            return trial, replace(result, doubt="the other class's score is not restated with it")
        return trial, result

    def _is_redefinition(
        self, head: Head, earlier: Definition, statement: Statement, is_score: bool
    ) -> bool:
        new = statement.sides[1].node
        assert new is not None
        moved_on = earlier.position < max(self._conditions.section, self._scope.directed)
        if not is_score:
            worked = bool(t.symbols(earlier.forms[0])) and not t.symbols(new)
            return not worked and (
                moved_on
                or cues.is_defining(statement)
                or (not t.symbols(earlier.forms[0]) and not statement.display)
            )
        if not self._court.look(new).explicit and not self._court.look(earlier.forms[0]).explicit:
            return True
        if not (moved_on or not self._court.look(new).explicit or cues.is_defining(statement)):
            return False
        # After a break, any score that gives Bayes' rule is a fresh start.
        seen = self._court.glance(new)
        labels = sorted(seen[1].labels) if seen else []
        if len(labels) != 1:
            return moved_on and bool(labels)
        joint = bayes_rule(labels[0], labels[0]).nodes[0]
        return Trial([joint], [new], links.ranking(joint, new)).before(self._court).holds
