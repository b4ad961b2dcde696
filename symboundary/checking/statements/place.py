"""Where the walk through a document has got to, and what stands around it."""

from itertools import pairwise

from symboundary.checking.judging import links
from symboundary.checking.judging.claims import depends_on_x
from symboundary.checking.judging.stated import Stated
from symboundary.checking.judging.trials import Court
from symboundary.checking.meaning import habits
from symboundary.checking.meaning.definitions import head_of
from symboundary.checking.reading import cues
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Side, Statement
from symboundary.checking.statements.conditions import Conditions

X = t.Symbol("x")


def _mentions(statement: Statement, symbol: t.Symbol) -> bool:
    return any(side.node and symbol in t.symbols(side.node) for side in statement.sides)


def is_marked_x(node: t.Node | None) -> bool:
    """x*, x₀ or x₁,₂: a name for a solution."""
    return isinstance(node, t.Symbol) and node.letter == "x" and node != X and node.accent != "bar"


class Place:
    def __init__(self, court: Court, conditions: Conditions, statements: list[Statement]) -> None:
        self._court, self._scope, self._conditions = court, court.scope, conditions
        self.statements = statements
        # The statements whose first link is an alternative of an earlier one.
        self.absorbed: set[Statement] = set()
        # The latest displayed statement, and the condition that each statement states.
        self.shown: Statement | None = None
        self.stating: dict[Statement, Stated] = {}

    def following(self, count: int = 1) -> list[Statement]:
        return self.statements[self._scope.position + 1 : self._scope.position + 1 + count]

    def labels(self, side: Side) -> set[str]:
        node = side.node and (links.optimised(side.node) or side.node)
        seen = self._court.glance(node) if node else None
        return seen[1].labels if seen else set()

    def varies(self, side: Side) -> bool:
        node = side.node and (links.optimised(side.node) or side.node)
        seen = self._court.glance(node) if node else None
        return depends_on_x(seen[0]) if seen else self.is_about_x(side)

    def is_about_x(self, side: Side) -> bool:
        return bool(side.node and any(map(habits.is_point, t.symbols(side.node))))

    def beside(self, statement: Statement) -> list[Statement]:
        """The other conditions on x in its row, which only a comma or a gap sets apart."""
        position = self._scope.position
        row = self.statements[max(0, position - 1) : position + 2]
        return [
            second if first is statement else first
            for first, second in pairwise(row)
            if statement in (first, second) and first.line == second.line
            if not second.joiner and not second.before.strip()
            if all(self._is_condition(own) for own in (first, second))
        ]

    def _is_condition(self, statement: Statement) -> bool:
        left = statement.sides[0].node
        seen = self._court.look(left) if left and statement.relations else None
        return bool(seen and seen.explicit and (seen.features or not is_marked_x(left)))

    def is_linked(self, statement: Statement) -> bool:
        """Whether an arrow, or the layout alone, makes it the sequel of a condition."""
        before = self.statements[self._scope.position - 1]
        before = before if before.display or not statement.display else self.shown or before
        adjacent = statement.joiner == "⇔" or (statement.display and not statement.before.strip())
        return adjacent and before in self.stating and self._conditions.latest is not None

    def solves_for(self, symbol: t.Symbol, position: int) -> bool:
        """Whether the statement is the next in a row of equations in that symbol."""
        statement, before = self.statements[position], self.statements[position - 1]
        if not position or before.relations != ["="] or not _mentions(before, symbol):
            return False
        has_x = any(side.node and X in t.symbols(side.node) for side in before.sides)
        explains = cues.is_defining(statement) or statement.joiner in ("and", "or")
        return (
            not has_x
            and not explains
            and head_of(before.sides[0].node) is None
            and (is_marked_x(symbol) or not any(self.is_about_x(side) for side in before.sides))
        )
