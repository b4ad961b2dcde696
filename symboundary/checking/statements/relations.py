"""Statements as conditions on x: inequalities, solutions and their alternatives."""

from dataclasses import replace
from typing import cast

from symboundary.algebra.written import Comparison
from symboundary.checking.explaining.journal import Journal
from symboundary.checking.judging import givens, links
from symboundary.checking.judging.stated import Groups, Stated, Written
from symboundary.checking.judging.trials import Court
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.definitions import head_of
from symboundary.checking.reading import cues
from symboundary.checking.reading import spellings as s
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Statement
from symboundary.checking.statements import naming
from symboundary.checking.statements.conditions import Conditions
from symboundary.checking.statements.place import Place, X, is_marked_x


class Relations:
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

    def solution(self, statement: Statement) -> bool:
        """x* = … after an equation in one unknown gives a solution, and names it too."""
        left, right = statement.sides[:2]
        head, old = head_of(left.node), self._conditions.latest
        if not head or head.undo or not right.node or statement.relations[0] not in ("=", "≈"):
            return False
        if (
            self._place.solves_for(head.symbol, self._scope.position)
            and not is_marked_x(left.node)
            and old
            and old.position == self._scope.position - 1
        ):
            self.condition(statement, (((head.symbol, "=", right.node),),), left.line)
            self._naming.define(head, naming.forms_of(statement), right.line, statement)
            return True
        if not (is_marked_x(left.node) and self._scope.scalar) or self._place.varies(right):
            return False
        plain = isinstance(right.node, t.Numeral) and not (
            statement.joiner or cues.is_concluded(statement)
        )
        if (old is None and not self._conditions.margin and not self._conditions.score) or (
            plain and statement.relations[0] == "="
        ):
            return False
        single = not links.has_two_signs(right.node)
        self.condition(statement, (((X, "=", right.node),),), left.line, partial=single)
        self._naming.define(head, naming.forms_of(statement), right.line, statement)
        return True

    def inequality(self, statement: Statement, at: int) -> int:
        sides, signs = statement.sides, statement.relations
        end = at + 1
        while end < len(signs) and signs[end] in s.INEQUALITIES and not sides[end + 1].starts_row:
            end += 1
        stating = self._place.stating.get(statement)
        nodes = [side.node for side in sides[at : end + 1]]
        if stating and (sides[at + 1].starts_row or statement.continues):
            nodes[0] = stating.written[0][0]
        if unread := [side for side in sides[at : end + 1] if side.node is None]:
            self._journal.unreadable(statement, unread[0], unread[0])
        elif any(map(self._place.varies, sides[at : end + 1])) or stating:
            group = self._group(cast(list[t.Node], nodes), signs[at:end])
            self.condition(
                statement, (group,), sides[at + bool(stating or at)].line, strict=bool(stating)
            )
        else:
            self.suppose(statement)
            if statement.display:
                self._journal.note(statement.line, "not checked: taken as given")
        return end

    def _group(self, nodes: list[t.Node], signs: list[str]) -> tuple[Written, ...]:
        comparisons = [cast(Comparison, s.INEQUALITIES.get(sign, "=")) for sign in signs]
        return tuple(zip(nodes, comparisons, nodes[1:], strict=False))

    def suppose(self, statement: Statement) -> None:
        """μ₁ > μ₂ settles the sign of what later steps divide by."""
        nodes = [side.node for side in statement.sides]
        if len(nodes) < 2 or not set(statement.relations) <= set(s.INEQUALITIES) or not all(nodes):
            return
        if any(map(self._place.varies, statement.sides)) or cues.is_negated(statement):
            return
        for left, sign, right in self._group(cast(list[t.Node], nodes), statement.relations):
            symbols = {*t.symbols(left), *t.symbols(right)}
            seen = self._court.glance(t.Terms(("+", "-"), (left, right)))
            if seen and shapes.is_scalar(seen[0]) and not symbols & {t.Symbol(k) for k in "Kdnp"}:
                others = [
                    h
                    for h in self._scope.hypotheses
                    if {*t.symbols(h[0]), *t.symbols(h[1])} != symbols
                ]
                self._scope.hypotheses = [
                    *others[-2:],
                    (left, right) if ">" in sign else (right, left),
                ]

    def condition(
        self,
        statement: Statement,
        groups: Groups,
        line: int,
        *,
        partial: bool = False,
        strict: bool = False,
    ) -> None:
        if not partial:
            groups = self._with_alternatives(statement, groups)
        new = self._conditions.stated(self._in_x(groups), line)
        lefts = {left for group in groups for left, _, _ in group[:1]}
        beside = self._place.beside(statement)
        listed = any(other not in self._place.absorbed for other in beside) or (
            bool(beside) and len(lefts) > 1
        )
        new = replace(new, is_listed=listed)
        linked = strict or (self._place.is_linked(statement) and not listed)
        solved = len(groups) == 1 and groups[0][0][0] == X and groups[0][0][1] == "="
        partial = partial or (solved and not linked and cues.picks_a_root(statement))
        holds = self._conditions.check(new, statement, line, linked=linked, partial=partial)
        if any(links.has_form(node, "struck") for node in new.nodes):
            self._conditions.strikes(new, line)
        self._place.stating[statement] = new
        if (holds or statement.display) and not partial:
            self._conditions.remember(new, statement)
        if not holds and not linked:
            for left, sign, right in new.written:
                if (
                    sign == "="
                    and isinstance(left, t.Symbol)
                    and habits.is_point(left)
                    and len(left.indices) < 2
                ):
                    givens.assign(
                        ("x", None, (*left.indices, None)[0]), right, statement, self._court
                    )

    def _in_x(self, groups: Groups) -> Groups:
        """An equation in x* or x₀ alone is one in x."""
        symbols = {
            y
            for group in groups
            for left, _, right in group
            for n in (left, right)
            for y in t.symbols(n)
        }
        marked = [y for y in symbols if is_marked_x(y) and self._naming.is_new(y)]
        if X in symbols or len(marked) != 1:
            return groups
        return cast(Groups, t.replaced(groups, marked[0], X))

    def _with_alternatives(self, statement: Statement, groups: Groups) -> Groups:
        """As in x < a or x > b, and in x = 1, x = 3."""
        left, sign, _ = groups[0][0]
        for later in self._place.following(3):
            nodes = [side.node for side in later.sides[:2]]
            word = later.joiner or later.before.strip(" \n,")
            listed = (
                not word
                and sign == "="
                and later.line == statement.line
                and len(self._scope.classes) <= 2
            )
            if len(nodes) < 2 or not all(nodes) or not (word in ("or", "and") or listed):
                break
            if not any(map(self._place.varies, later.sides[:2])) or self._naming.is_new(nodes[0]):
                break
            group = self._group(cast(list[t.Node], nodes), later.relations[:1])
            if (group[0][1] == "=") != (sign == "=") or (
                word == "and" and sign == "=" and not habits.is_point(left)
            ):
                break
            groups = (*groups, group)
            self._place.absorbed.add(later)
            self._place.stating[later] = Stated(groups, "", self._scope.position)
        return groups
