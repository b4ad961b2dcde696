"""The links of a chain: is each = an identity, a definition, or an equation to be solved?"""

from dataclasses import replace

from symboundary.algebra import written as w
from symboundary.checking.explaining.journal import Journal, Trial
from symboundary.checking.judging import links
from symboundary.checking.judging.stated import Written, comparison
from symboundary.checking.judging.trials import Court, Result
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.definitions import head_of
from symboundary.checking.reading import cues
from symboundary.checking.reading import spellings as s
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Side, Statement
from symboundary.checking.statements import naming
from symboundary.checking.statements.conditions import Conditions
from symboundary.checking.statements.place import Place, X, is_marked_x
from symboundary.checking.statements.relations import Relations


class Chains:
    def __init__(
        self,
        court: Court,
        journal: Journal,
        conditions: Conditions,
        names: naming.Naming,
        place: Place,
    ) -> None:
        self._court, self._scope, self._journal = court, court.scope, journal
        self._conditions, self._naming, self._place = conditions, names, place
        self._relations = Relations(court, journal, conditions, names, place)

    def chain(self, statement: Statement) -> None:
        sides, signs = statement.sides, statement.relations
        for side in sides:
            self._naming.labels(side)
        if earlier := statement.continues:
            if earlier in self._place.stating:
                self._place.stating[statement] = self._place.stating[earlier]
            if definition := self._naming.of_chain.get(earlier):
                self._naming.extend(definition, statement, naming.forms_of(statement))
            at = 0
        else:
            at = (
                1
                if statement in self._place.absorbed or self._relations.solution(statement)
                else self._naming.opening(statement)
            )
        while at < len(signs):
            if signs[at] in s.INEQUALITIES:
                at = self._relations.inequality(statement, at)
            else:
                self._equality(statement, at)
                at += 1
        for side in sides[bool(earlier) :] if statement not in self._place.stating else ():
            self._strikes(side)
        self._keep_margin(statement)

    def _keep_margin(self, statement: Statement) -> None:
        """A function of x that compares two classes is what a later equation sets to zero."""
        exact = ([*statement.relations, "≈"]).index("≈") or -1
        first, last = statement.sides[0], statement.sides[exact]
        head = head_of(first.node)
        if (
            statement in self._place.stating
            or not statement.display
            or not last.node
            or not self._place.varies(last)
        ):
            return
        if head and len(head.symbol.indices) == 1:
            return
        seen, labels = (
            self._court.glance(last.node),
            self._place.labels(first) | self._place.labels(last),
        )
        if (
            seen
            and shapes.is_scalar(seen[0])
            and (len(labels) == 2 or (head and not labels))
            and not seen[1].added_constant
            and not seen[1].unknown
        ):
            self._conditions.margin = (
                last.node,
                last.line,
                self._scope.position,
                frozenset(labels),
            )

    def _strikes(self, side: Side) -> None:
        if side.node and links.has_form(side.node, "struck"):
            trial = Trial([side.node], [side.node], links.strikes(side.node))
            result = trial.before(self._court)
            if result.holds and result.attempt:
                self._journal.add(
                    side.line, result.outcome.verdict, f"what is struck out {result.attempt.says}"
                )
            elif result.is_wrong and result.outcome.sample:
                headline = "what is struck out neither cancels nor is the same for every class"
                self._journal.wrong(side.line, headline, trial, result)
            elif not result.is_wrong:
                self._journal.undecided(side.line, result.doubt or result.outcome.reason)

    def _equality(self, statement: Statement, at: int) -> None:
        old, new, sign = statement.sides[at], statement.sides[at + 1], statement.relations[at]
        first = at == 0 and not statement.continues
        if self._defines(statement, at):
            return
        if old.node is None or new.node is None:
            self._journal.unreadable(statement, old if old.node is None and first else new, old)
            return
        trial = Trial([old.node], [new.node], links.equality(old.node, new.node, sign), sign == "≈")
        result = trial.before(self._court)
        stating = self._place.stating.get(statement)
        if result.doubt and sign in (":=", "=:"):
            self._journal.note(new.line, "not checked: taken to name the coefficients")
            return
        if not result.holds and sign != "∝":
            written: Written = (old.node, "=", new.node)
            if stating and t.Numeral("0") in stating.nodes and self._place.varies(new):
                # In 0 = a = b, each side is zero.
                rescaled = self._conditions.stated((((new.node, "=", t.Numeral("0")),),), new.line)
                if (
                    other := comparison(stating, rescaled).before(self._court)
                ).holds and stating.is_equation:
                    self._journal.step(new.line, stating.name, trial, other)
                    return
            elif not stating and self._is_equation(statement, at, result):
                self._relations.condition(statement, ((written,),), old.line if first else new.line)
                return
            if first and self._is_given(statement, result):
                return
        self._journal.link(old, new, trial, result)
        if stating and len(stating.written) == 1 and stating.written[0][2] is old.node:
            left, sign_, _ = stating.written[0]
            self._place.stating[statement] = replace(stating, groups=(((left, sign_, new.node),),))
            if not result.holds:
                self._conditions.remember(self._place.stating[statement], statement)

    def _defines(self, statement: Statement, at: int) -> bool:
        """A new name further along a chain stands for its neighbour."""
        old, new = statement.sides[at : at + 2]
        if at and self._naming.is_new(old.node) and (head := head_of(old.node)):
            self._naming.define(head, naming.forms_of(statement, at), new.line, None)
            return True
        head = head_of(new.node)
        if not (head and old.node and self._naming.is_new(new.node)) or head.symbol == t.Symbol(
            "σ"
        ):
            return False
        if self._scope.definitions.later(head, self._scope.position) or (
            len(head.symbol.letter) > 1 and "const" in head.symbol.letter
        ):
            return False
        if (rival := head_of(old.node)) and rival.family == head.family:
            return False
        threshold = (
            at == 0
            and head.parameters is None
            and statement.relations[0] == "="
            and self._place.varies(old)
        )
        if not threshold:
            self._naming.define(head, [old.node], old.line, None)
        return not threshold

    def _is_equation(self, statement: Statement, at: int, result: Result) -> bool:
        """Whether an = that is no identity is meant as a condition on x."""
        old, new = statement.sides[at : at + 2]
        assert old.node and new.node
        varies = self._place.varies(old), self._place.varies(new)
        if at or statement.continues:
            last = at == len(statement.relations) - 1
            level = new.node == t.Numeral("0") or not (new.starts_row or statement.continues)
            return last and varies == (True, False) and level and not self._is_evaluated(statement)
        if not any(varies):
            unknown = any(is_marked_x(y) for side in (old, new) for y in t.symbols(side.node or X))
            follows = (
                self._place.following()
                and (head := head_of(self._place.following()[0].sides[0].node))
                and self._place.solves_for(head.symbol, self._scope.position + 1)
            )
            return (
                bool(follows)
                or self._place.is_linked(statement)
                or bool(result.doubt and (unknown or self._leads_on()))
            )
        if not all(varies):
            return not self._is_evaluated(statement)
        labels = self._place.labels(old), self._place.labels(new)
        if all(labels) and not labels[0] & labels[1]:
            return True
        explicit = self._court.look(old.node).explicit, self._court.look(new.node).explicit
        if statement.joiner == "⇔" and self._place.is_linked(statement):
            return True
        if explicit == (False, True) and len(statement.sides) > 2:
            # A name is being written out, even if a slip leaves something that is always zero.
            return False
        if self._conditions.follows(self._conditions.stated((((old.node, "=", new.node),),), 0)):
            return True
        if not explicit[0] or (len(statement.sides) > 2 and not habits.is_point(old.node)):
            return False
        numbers = not any(labels) and (
            self._conditions.latest is not None or cues.names_the_rule(statement)
        )
        return (
            habits.is_point(old.node)
            or numbers
            or self._place.is_linked(statement)
            or self._leads_on()
        )

    def _is_evaluated(self, statement: Statement) -> bool:
        """Whether a function of x is worked out at the point that the document has given."""
        given = any(key[0] == "x" for key in self._scope.values)
        first, last = statement.sides[0].node, statement.sides[-1].node
        level = last in (
            t.Numeral("0"),
            t.Numeral("0.5"),
            t.Form("fraction", (t.Numeral("1"), t.Numeral("2"))),
        )
        return (
            given
            and not level
            and not (first and habits.is_point(first))
            and not self._place.is_linked(statement)
            and not (first and self._court.look(first).features)
        )

    def _leads_on(self) -> bool:
        """Whether the next display is an equation that is no identity."""
        later = next((st for st in self._place.following(4) if st.display), None)
        if later is None or later.continues or len(later.sides) < 2:
            return False
        left, right = (side.node for side in later.sides[:2])
        if later.joiner == "⇔":
            return True
        if left is None or right is None or (self._naming.is_new(left) and not is_marked_x(left)):
            return False
        return (
            not Trial([left], [right], links.equality(left, right, "=")).before(self._court).holds
        )

    def _is_given(self, statement: Statement, result: Result) -> bool:
        """Deal with a lone = that fails as an identity, but may be a supposition."""
        sides = statement.sides[:2]
        seen = [self._court.glance(side.node) if side.node else None for side in sides]
        if not any(map(self._place.varies, sides)) and all(seen):
            free = [
                {n for n in w.walk(found[0]) if isinstance(n, w.Name)} for found in seen if found
            ]
            labels = [self._place.labels(side) for side in sides]
            if (any(free) and not all(free)) or (
                all(free) and all(labels) and not labels[0] & labels[1]
            ):
                self._journal.note(statement.line, "not checked: taken as given")
                return True
        left = sides[0].node
        if (
            result.doubt
            and left
            and seen[0]
            and seen[0][1].unknown
            and not self._court.look(left).explicit
        ):
            self._journal.note(statement.line, "not checked: taken as a starting point")
            return True
        if (
            not statement.display
            and len(statement.sides) == 2
            and (not result.is_wrong or cues.is_hypothetical(statement))
        ):
            self._journal.note(statement.line, "not checked: taken as a supposition")
            return True
        return False
