"""A walk through a document that judges each step against the one before."""

from dataclasses import replace
from typing import cast

from symboundary.algebra import written as w
from symboundary.algebra.written import Comparison
from symboundary.checking import cues, document, givens, habits, layout, links, naming, shapes
from symboundary.checking import spellings as s
from symboundary.checking import syntax as t
from symboundary.checking.claims import depends_on_x
from symboundary.checking.conditions import Conditions
from symboundary.checking.definitions import Definition, head_of
from symboundary.checking.document import Directive, Formula, Heading
from symboundary.checking.journal import Journal, Trial
from symboundary.checking.layout import Side, Statement
from symboundary.checking.report import Report
from symboundary.checking.scope import Scope
from symboundary.checking.stated import Groups, Stated, Written, comparison
from symboundary.checking.trials import Court, Result
from symboundary.model.assumptions import Assumption
from symboundary.model.parameters import Parameters

_X = t.Symbol("x")


def check(
    source: str,
    assumption: Assumption | None = None,
    parameters: Parameters | None = None,
    is_markdown: bool | None = None,
) -> Report:
    passages = document.passages(source, is_markdown)
    items = layout.items(passages)
    statements = [item for item in items if isinstance(item, Statement)]
    formulas = [passage for passage in passages if isinstance(passage, Formula)]
    prose = " ".join(
        [*(statement.before for statement in statements), *(f.after for f in formulas[-1:])]
    )
    known = habits.Habits(statements, prose)
    in_force = assumption or (parameters.assumption if parameters else Assumption.FULL)
    scope = Scope(known, in_force, by_default=not (assumption or parameters))
    scope.classes = givens.classes_in(statements, known)
    if parameters:
        givens.load(parameters, scope)
    return _Checker(scope, statements).run(items)


def _mentions(statement: Statement, symbol: t.Symbol) -> bool:
    return any(side.node and symbol in t.symbols(side.node) for side in statement.sides)


def _is_marked_x(node: t.Node | None) -> bool:
    """x*, x₀ or x₁,₂: a name for a solution."""
    return isinstance(node, t.Symbol) and node.letter == "x" and node != _X and node.accent != "bar"


class _Checker:
    def __init__(self, scope: Scope, statements: list[Statement]) -> None:
        self._scope, self._statements = scope, statements
        self._court = Court(scope)
        self._journal = Journal(self._court)
        self._conditions = Conditions(self._court, self._journal)
        self._naming = naming.Naming(self._court, self._journal, self._conditions)
        # The statements whose first link is an alternative of an earlier one.
        self._absorbed: set[Statement] = set()
        # The latest displayed statement, and the condition that each statement states.
        self._shown: Statement | None = None
        self._stating: dict[Statement, Stated] = {}
        for position, statement in enumerate(statements):
            self._foresee(statement, position)

    def _foresee(self, statement: Statement, position: int) -> None:
        head = head_of(statement.sides[0].node)
        if head and statement.relations[:1] and statement.relations[0] in s.EQUALITIES - {"=:"}:
            forms = naming.forms_of(statement)
            zero = bool(head.parameters) and forms == [t.Numeral("0")]
            if not (zero or statement.continues or self._solves_for(head.symbol, position)):
                back = cues.points_back(statement)
                definition = Definition(head, forms, position, statement.sides[1].line, back)
                self._scope.definitions.possible[head.family].append(definition)

    def _solves_for(self, symbol: t.Symbol, position: int) -> bool:
        """Whether the statement is the next in a row of equations in that symbol."""
        statement, before = self._statements[position], self._statements[position - 1]
        if not position or before.relations != ["="] or not _mentions(before, symbol):
            return False
        has_x = any(side.node and _X in t.symbols(side.node) for side in before.sides)
        explains = cues.is_defining(statement) or statement.joiner in ("and", "or")
        return (
            not has_x
            and not explains
            and head_of(before.sides[0].node) is None
            and (_is_marked_x(symbol) or not any(self._is_about_x(side) for side in before.sides))
        )

    def _is_about_x(self, side: Side) -> bool:
        return bool(side.node and any(map(habits.is_point, t.symbols(side.node))))

    def run(self, items: list[layout.Item]) -> Report:
        scope = self._scope
        scope.position = 0
        for item in items:
            if isinstance(item, Heading):
                self._conditions.section = scope.position
            elif isinstance(item, Directive) and item.text in ("on", "off"):
                said = "not checked from here" if item.text == "off" else "checked again from here"
                self._journal.note(item.line, said)
                self._conditions.section = scope.position
            elif isinstance(item, Directive):
                givens.obey(item, scope)
                self._journal.stated_structure = None
            else:
                self._statement(item)
                self._shown = item if item.display else self._shown
                scope.position += 1
        return self._journal.report()

    def _following(self, count: int = 1) -> list[Statement]:
        return self._statements[self._scope.position + 1 : self._scope.position + 1 + count]

    def _statement(self, statement: Statement) -> None:
        self._listen(statement)
        signs = statement.relations
        count = next((k for k, sign in enumerate(signs) if sign in s.REMARKS), len(signs))
        if not signs:
            self._lone(statement)
        elif count == 0:
            self._remark(statement)
        elif not self._names_a_class(statement):
            del signs[count:], statement.sides[count + 1 :]
            self._chain(statement)

    def _listen(self, statement: Statement) -> None:
        """Take in what the prose and the look of the formula say."""
        scope = self._scope
        if cues.says_equal_priors(statement.before + "§" + statement.after.partition(".")[0]):
            scope.priors_said_equal = True
        looks = [self._court.look(side.node) for side in statement.sides if side.node]
        if any(seen.scalars for seen in looks):
            scope.scalar, scope.vectors = True, False
        elif any(seen.vectors for seen in looks) and not _is_marked_x(statement.sides[0].node):
            scope.scalar, scope.vectors = scope.dimension == 1, True
        for later in self._following(2):
            if not later.display and cues.qualifies(later):
                self._suppose(later)

    def _names_a_class(self, statement: Statement) -> bool:
        """As y = 1 or k = 1 do."""
        left, right = (side.node for side in statement.sides[:2])
        if not isinstance(left, t.Symbol) or left.indices or statement.relations != ["="]:
            return False
        index = left.letter in "ijklyYG" or (
            left.letter in self._scope.habits.subscripts
            and not statement.display
            and left.letter.islower()
            and left.letter in "cmn"
        )
        if self._scope.habits.in_plane and left == t.Symbol("y") and statement.display:
            return False
        return index and (right is None or habits.class_named(right) is not None)

    def _remark(self, statement: Statement) -> None:
        left, right = (side.node for side in statement.sides[:2])
        if statement.relations[0] == "∈" and left and right and habits.is_point(left):
            if size := givens.dimension_in(right):
                self._scope.dimension, self._scope.scalar = size, size == 1
            elif isinstance(right, t.Bracket) and len(right.items) == 2 and right.opener != "{":
                group: tuple[Written, ...] = (
                    (right.items[0], "<", left),
                    (left, "<", right.items[1]),
                )
                self._condition(statement, (group,), statement.line)
                return
        if statement.display and statement.joiner == "⇔" and self._is_linked(statement):
            self._journal.undecided(statement.line, f"cannot read '{statement.relations[0]}' here")
        elif statement.display:
            self._journal.note(statement.line, "not checked: it is no equation")

    def _lone(self, statement: Statement) -> None:
        """A display with no relation in it may restate the score in the display before."""
        new, shown = statement.sides[0], self._shown
        old = shown.sides[-1] if shown and shown not in self._stating else None
        if new.node is None and statement.joiner:
            self._journal.undecided(new.line, new.problem)
        elif new.node is None or not self._court.look(new.node).explicit:
            return
        elif old and old.node and self._labels(old) == self._labels(new) and self._is_about_x(old):
            nodes = links.optimised(old.node) or old.node, links.optimised(new.node) or new.node
            trial = Trial(nodes[:1], nodes[1:], links.ranking(*nodes))
            result = trial.before(self._court)
            if result.is_wrong and not (statement.joiner or cues.is_concluded(statement)):
                result = replace(
                    result, doubt="they differ, but no sign says that they should agree"
                )
            self._journal.link(old, new, trial, result)
        elif not self._journal.is_misshapen(new):
            self._journal.note(new.line, "not checked: it stands alone")

    def _labels(self, side: Side) -> set[str]:
        node = side.node and (links.optimised(side.node) or side.node)
        seen = self._court.glance(node) if node else None
        return seen[1].labels if seen else set()

    def _varies(self, side: Side) -> bool:
        node = side.node and (links.optimised(side.node) or side.node)
        seen = self._court.glance(node) if node else None
        return depends_on_x(seen[0]) if seen else self._is_about_x(side)

    def _chain(self, statement: Statement) -> None:
        sides, signs = statement.sides, statement.relations
        for side in sides:
            self._naming.labels(side)
        if earlier := statement.continues:
            if earlier in self._stating:
                self._stating[statement] = self._stating[earlier]
            if definition := self._naming.of_chain.get(earlier):
                self._naming.of_chain[statement] = definition
                definition.forms += naming.forms_of(statement)
            at = 0
        else:
            at = (
                1
                if statement in self._absorbed or self._solution(statement)
                else self._naming.opening(statement)
            )
        while at < len(signs):
            if signs[at] in s.INEQUALITIES:
                at = self._inequality(statement, at)
            else:
                self._equality(statement, at)
                at += 1
        for side in sides[bool(earlier) :] if statement not in self._stating else ():
            self._strikes(side)
        self._keep_margin(statement)

    def _keep_margin(self, statement: Statement) -> None:
        """A function of x that compares two classes is what a later equation sets to zero."""
        first, last = statement.sides[0], statement.sides[-1]
        head = head_of(first.node)
        if (
            statement in self._stating
            or not statement.display
            or not last.node
            or not self._varies(last)
        ):
            return
        if head and len(head.symbol.indices) == 1:
            return
        seen, labels = self._court.glance(last.node), self._labels(first) | self._labels(last)
        if seen and shapes.is_scalar(seen[0]) and (len(labels) == 2 or (head and not labels)):
            if not seen[1].added_constant and not seen[1].unknown:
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

    def _solution(self, statement: Statement) -> bool:
        """x* = … after an equation in one unknown gives a solution, and names it too."""
        left, right = statement.sides[:2]
        head, old = head_of(left.node), self._conditions.latest
        if not head or head.undo or not right.node or statement.relations[0] not in ("=", "≈"):
            return False
        if self._solves_for(head.symbol, self._scope.position) and not _is_marked_x(left.node):
            if old and old.position == self._scope.position - 1:
                self._condition(statement, (((head.symbol, "=", right.node),),), left.line)
                self._naming.define(head, naming.forms_of(statement), right.line, statement)
                return True
        if not (_is_marked_x(left.node) and self._scope.scalar) or self._varies(right):
            return False
        plain = isinstance(right.node, t.Numeral) and not (
            statement.joiner or cues.is_concluded(statement)
        )
        if (old is None and not self._conditions.margin and not self._conditions.score) or (
            plain and statement.relations[0] == "="
        ):
            return False
        single = not links.has_two_signs(right.node)
        self._condition(statement, (((_X, "=", right.node),),), left.line, partial=single)
        self._naming.define(head, naming.forms_of(statement), right.line, statement)
        return True

    def _equality(self, statement: Statement, at: int) -> None:
        old, new, sign = statement.sides[at], statement.sides[at + 1], statement.relations[at]
        first = at == 0 and not statement.continues
        if self._defines(statement, at):
            return
        if old.node is None or new.node is None:
            self._unreadable(statement, old if old.node is None and first else new, old)
            return
        trial = Trial([old.node], [new.node], links.equality(old.node, new.node, sign), sign == "≈")
        result = trial.before(self._court)
        stating = self._stating.get(statement)
        if not result.holds and sign != "∝":
            written: Written = (old.node, "=", new.node)
            if stating and t.Numeral("0") in stating.nodes and self._varies(new):
                # In 0 = a = b, each side is zero.
                rescaled = self._conditions.stated((((new.node, "=", t.Numeral("0")),),), new.line)
                if (
                    other := comparison(stating, rescaled).before(self._court)
                ).holds and stating.is_equation:
                    self._journal.step(new.line, stating.name, trial, other)
                    return
            elif not stating and self._is_equation(statement, at, result):
                self._condition(statement, ((written,),), old.line if first else new.line)
                return
            if first and self._is_given(statement, result):
                return
        self._journal.link(old, new, trial, result)
        if stating and len(stating.written) == 1 and stating.written[0][2] is old.node:
            left, sign_, _ = stating.written[0]
            self._stating[statement] = replace(stating, groups=(((left, sign_, new.node),),))
            if not result.holds:
                self._conditions.remember(self._stating[statement], statement)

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
        if (
            self._scope.definitions.later(head, self._scope.position)
            or (len(head.symbol.letter) > 1
            and "const" in head.symbol.letter)
        ):
            return False
        threshold = (
            at == 0
            and head.parameters is None
            and statement.relations[0] == "="
            and self._varies(old)
        )
        if not threshold:
            self._naming.define(head, [old.node], old.line, None)
        return not threshold

    def _unreadable(self, statement: Statement, side: Side, old: Side) -> None:
        problem = side.problem or f"line {old.line} cannot be read"
        if statement.display or (len(statement.sides) > 2 or statement.continues):
            self._journal.undecided(side.line, problem)
        else:
            self._journal.note(side.line, f"not checked: {problem}")

    def _is_equation(self, statement: Statement, at: int, result: Result) -> bool:
        """Whether an = that is no identity is meant as a condition on x."""
        old, new = statement.sides[at : at + 2]
        assert old.node and new.node
        varies = self._varies(old), self._varies(new)
        if at or statement.continues:
            last = at == len(statement.relations) - 1
            level = new.node == t.Numeral("0") or not (new.starts_row or statement.continues)
            return last and varies == (True, False) and level and not self._is_evaluated(statement)
        if not any(varies):
            unknown = any(
                _is_marked_x(y) for side in (old, new) for y in t.symbols(side.node or _X)
            )
            follows = (
                self._following()
                and (head := head_of(self._following()[0].sides[0].node))
                and self._solves_for(head.symbol, self._scope.position + 1)
            )
            return (
                bool(follows)
                or self._is_linked(statement)
                or bool(result.doubt and (unknown or self._leads_on()))
            )
        if not all(varies):
            return not self._is_evaluated(statement)
        labels = self._labels(old), self._labels(new)
        if all(labels) and not labels[0] & labels[1]:
            return True
        explicit = self._court.look(old.node).explicit, self._court.look(new.node).explicit
        if statement.joiner == "⇔" and self._is_linked(statement):
            return True
        if self._conditions.follows(self._conditions.stated((((old.node, "=", new.node),),), 0)):
            return True
        if not explicit[0] or (len(statement.sides) > 2 and not habits.is_point(old.node)):
            return False
        numbers = not any(labels) and (
            self._conditions.latest is not None or cues.names_the_rule(statement)
        )
        return (
            habits.is_point(old.node) or numbers or self._is_linked(statement) or self._leads_on()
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
            and not self._is_linked(statement)
            and not (first and self._court.look(first).features)
        )

    def _is_linked(self, statement: Statement) -> bool:
        """Whether an arrow, or the layout alone, makes it the sequel of a condition."""
        before = self._statements[self._scope.position - 1]
        before = before if before.display or not statement.display else self._shown or before
        adjacent = statement.joiner == "⇔" or (statement.display and not statement.before.strip())
        return adjacent and before in self._stating and self._conditions.latest is not None

    def _leads_on(self) -> bool:
        """Whether the next display is an equation that is no identity."""
        later = next((st for st in self._following(4) if st.display), None)
        if later is None or later.continues or len(later.sides) < 2:
            return False
        left, right = (side.node for side in later.sides[:2])
        if later.joiner == "⇔":
            return True
        if left is None or right is None or (self._naming.is_new(left) and not _is_marked_x(left)):
            return False
        return (
            not Trial([left], [right], links.equality(left, right, "=")).before(self._court).holds
        )

    def _is_given(self, statement: Statement, result: Result) -> bool:
        """Deal with a lone = that fails as an identity, but may be a supposition."""
        sides = statement.sides[:2]
        seen = [self._court.glance(side.node) if side.node else None for side in sides]
        if not any(map(self._varies, sides)) and all(seen):
            free = [
                {n for n in w.walk(found[0]) if isinstance(n, w.Name)} for found in seen if found
            ]
            labels = [self._labels(side) for side in sides]
            if (any(free) and not all(free)) or (
                all(free) and all(labels) and not labels[0] & labels[1]
            ):
                self._journal.note(statement.line, "not checked: taken as given")
                return True
        if not statement.display and len(statement.sides) == 2:
            if not result.is_wrong or cues.is_hypothetical(statement):
                self._journal.note(statement.line, "not checked: taken as a supposition")
                return True
        return False

    def _inequality(self, statement: Statement, at: int) -> int:
        sides, signs = statement.sides, statement.relations
        end = at + 1
        while end < len(signs) and signs[end] in s.INEQUALITIES and not sides[end + 1].starts_row:
            end += 1
        stating = self._stating.get(statement)
        nodes = [side.node for side in sides[at : end + 1]]
        if stating and (sides[at + 1].starts_row or statement.continues):
            nodes[0] = stating.written[0][0]
        if unread := [side for side in sides[at : end + 1] if side.node is None]:
            self._unreadable(statement, unread[0], unread[0])
        elif any(map(self._varies, sides[at : end + 1])) or stating:
            group = self._group(cast(list[t.Node], nodes), signs[at:end])
            self._condition(
                statement, (group,), sides[at + bool(stating or at)].line, strict=bool(stating)
            )
        else:
            self._suppose(statement)
            if statement.display:
                self._journal.note(statement.line, "not checked: taken as given")
        return end

    def _group(self, nodes: list[t.Node], signs: list[str]) -> tuple[Written, ...]:
        comparisons = [cast(Comparison, s.INEQUALITIES.get(sign, "=")) for sign in signs]
        return tuple(zip(nodes, comparisons, nodes[1:], strict=False))

    def _suppose(self, statement: Statement) -> None:
        """μ₁ > μ₂ settles the sign of what later steps divide by."""
        nodes = [side.node for side in statement.sides]
        if len(nodes) < 2 or not set(statement.relations) <= set(s.INEQUALITIES) or not all(nodes):
            return
        if any(map(self._varies, statement.sides)) or cues.is_negated(statement):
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

    def _condition(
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
        linked = strict or self._is_linked(statement)
        solved = len(groups) == 1 and groups[0][0][0] == _X and groups[0][0][1] == "="
        partial = partial or (solved and not linked and cues.picks_a_root(statement))
        holds = self._conditions.check(new, statement, line, linked=linked, partial=partial)
        if any(links.has_form(node, "struck") for node in new.nodes):
            self._conditions.strikes(new, line)
        self._stating[statement] = new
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
        marked = [y for y in symbols if _is_marked_x(y) and self._naming.is_new(y)]
        if _X in symbols or len(marked) != 1:
            return groups
        return cast(Groups, t.replaced(groups, marked[0], _X))

    def _with_alternatives(self, statement: Statement, groups: Groups) -> Groups:
        """As in x < a or x > b, and in x = 1, x = 3."""
        left, sign, _ = groups[0][0]
        for later in self._following(3):
            nodes = [side.node for side in later.sides[:2]]
            word = later.joiner or later.before.strip(" \n,")
            listed = not word and sign == "=" and nodes[0] == left and later.line == statement.line
            if len(nodes) < 2 or not all(nodes) or not (word in ("or", "and") or listed):
                break
            if not any(map(self._varies, later.sides[:2])) or self._naming.is_new(nodes[0]):
                break
            group = self._group(cast(list[t.Node], nodes), later.relations[:1])
            if (group[0][1] == "=") != (sign == "=") or (
                word == "and" and sign == "=" and not habits.is_point(left)
            ):
                break
            groups = (*groups, group)
            self._absorbed.add(later)
            self._stating[later] = Stated(groups, "", self._scope.position)
        return groups
