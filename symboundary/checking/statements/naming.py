"""Statements with a name on the left: a definition, or a value for the model."""

from symboundary.algebra import written as w
from symboundary.checking.explaining.journal import Journal, Trial
from symboundary.checking.judging import givens, links
from symboundary.checking.judging.claims import depends_on_x
from symboundary.checking.judging.trials import Court
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.definitions import DENSITY, Definition, Head, head_of
from symboundary.checking.meaning.scope import Key
from symboundary.checking.reading import cues
from symboundary.checking.reading import spellings as s
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Side, Statement
from symboundary.checking.statements.conditions import Conditions
from symboundary.checking.statements.restatements import Restatements


def forms_of(statement: Statement, start: int = 0) -> list[t.Node]:
    """The readable sides that follow the name, as far as they are said to equal it."""
    forms: list[t.Node] = []
    for sign, side in zip(statement.relations[start:], statement.sides[start + 1 :], strict=True):
        if sign not in s.EQUALITIES or (forms and side.node == t.Numeral("0")):
            break
        forms += [side.node] if side.node else []
    return forms


def is_coordinate(head: Head, known: habits.Habits) -> bool:
    symbol = head.symbol
    plain = not symbol.accent and not (symbol.indices and (symbol.bold or symbol.indices == ("0",)))
    is_y = known.in_plane and symbol == t.Symbol("y")
    return head.parameters is None and (is_y or (symbol.letter in habits.POINTS and plain))


class Naming:
    def __init__(self, court: Court, journal: Journal, conditions: Conditions) -> None:
        self._court, self._scope, self._journal = court, court.scope, journal
        self._conditions = conditions
        self._known = court.scope.definitions
        self._restatements = Restatements(court, journal, conditions)
        # The definition that a statement's chain belongs to.
        self.of_chain: dict[Statement, Definition] = {}

    def is_new(self, node: t.Node | None) -> bool:
        """Whether it is a name with no meaning so far."""
        head = head_of(node)
        if head is None or is_coordinate(head, self._scope.habits) or self._known.earlier(head):
            return False
        if head.parameters is not None:
            return head.symbol.letter not in (*habits.PROBABILITIES, DENSITY)
        fixed = head.symbol.letter in "Ie" or self._scope.habits.role(head.symbol) not in (
            None,
            "precision",
        )
        declared = head.parameters is None and head.symbol.letter in self._scope.declared
        return not (fixed or declared) and head.symbol not in self._scope.parameters

    def define(
        self, head: Head, forms: list[t.Node], line: int, statement: Statement | None
    ) -> None:
        definition = Definition(head, forms, self._scope.position, line)
        self._known.add(definition)
        if statement:
            self.extend(definition, statement, [])
        seen = self._court.glance(forms[0]) if forms else None
        if (
            seen
            and len(head.symbol.indices) == 1
            and head.takes_point
            and depends_on_x(seen[0])
            and shapes.is_scalar(seen[0])
            and head.symbol.indices[0] not in self._scope.habits.features - seen[1].labels
        ):
            self._conditions.score = head.symbol, self._scope.position

    def extend(self, definition: Definition, statement: Statement, forms: list[t.Node]) -> None:
        """Its chain runs on through this statement, and its line is that of its last form."""
        self.of_chain[statement] = definition
        definition.forms += forms
        lines = [side.line for side in statement.sides if side.node in definition.forms[-1:]]
        definition.line = max([definition.line, *lines])

    def labels(self, side: Side) -> None:
        """\\underbrace{…}_{w} defines w."""
        for part in t.walk(side.node) if side.node else ():
            if isinstance(part, t.Form) and part.name == "labelled" and len(part.parts) == 2:
                head = head_of(part.parts[1])
                if head and self.is_new(part.parts[1]) and len(head.symbol.letter) == 1:
                    self.define(head, [part.parts[0]], side.line, None)

    def opening(self, statement: Statement) -> int:
        """Deal with the names that open the statement, and return the links that are left over."""
        head = head_of(statement.sides[0].node)
        if head is None or statement.relations[0] not in s.EQUALITIES:
            return 0
        if is_coordinate(head, self._scope.habits):
            return self._point(head, statement)
        if (
            statement.relations[0] != "∝"
            and not self._known.earlier(head)
            and givens.key_of(head, self._court)
        ):
            return self._quantities(statement)
        if (
            head.symbol.letter in (*habits.PROBABILITIES, DENSITY)
            and head.parameters is not None
            and not self._known.earlier(head)
        ):
            return self._density(head, statement)
        return self._own(head, statement)

    def _point(self, head: Head, statement: Statement) -> int:
        value = statement.sides[1].node
        if value is None or head.undo == "root":
            return 0
        seen = self._court.glance(value)
        if size := givens.dimension_in(value):
            self._scope.dimension = size
        elif seen is None or shapes.is_scalar(seen[0]):
            return 0
        elif head.symbol.indices:
            return self._own(head, statement)
        elif not givens.assign(("x", None, None), head.solved(value), statement, self._court):
            self._journal.note(statement.line, "not checked: taken as a description of x")
        return 1

    def _quantities(self, statement: Statement) -> int:
        """As in π₁ = π₂ = 1/2."""
        court, scope, sides = self._court, self._scope, statement.sides
        named: list[tuple[Head, Key]] = []
        for side, sign in zip(sides, statement.relations, strict=False):
            head = head_of(side.node)
            if not head or sign not in s.EQUALITIES or not (key := givens.key_of(head, court)):
                break
            if named and key[0] != named[0][1][0]:
                break
            named.append((head, key))
        scope.bare_prior |= any(side.node == t.Symbol("π") for side in sides)
        value, (first, key) = sides[len(named)], named[0]
        last = head_of(value.node)
        other = givens.key_of(last, court) if last else None
        if (
            (
                last
                and value.node
                and self.is_new(value.node)
                and last.parameters is None
                and not last.undo
            )
            and len({k for _, k in named}) == 1
            and sides[0].node
        ):
            self.define(last, [sides[0].node], value.line, None)
            return len(named)
        if key[0] == "prior" and len({k for _, k in named} | ({other} if other else set())) > 1:
            scope.priors_said_equal = not cues.is_negated(statement)
        if value.node is None:
            self._journal.note(value.line, f"not checked: {value.problem}")
        elif other and other[0] == key[0] == "prior":
            pass
        elif self._is_worked_out(first, key, value.node):
            return 0
        elif givens.is_structure(key, value.node):
            self._structure(statement, value.node)
        else:
            for head, key in named:
                taken = givens.assign(key, head.solved(value.node), statement, court)
                if not taken:
                    self._journal.note(value.line, "not checked: this value is not used")
        return len(named)

    def _is_worked_out(self, head: Head, key: Key, value: t.Node) -> bool:
        """Whether it follows from what is known, as Σ⁻¹ does from Σ, and is not a new value."""
        scope = self._scope
        known = scope.values.get(key)
        seen = self._court.glance(head.symbol, value)
        if seen is None:
            return False
        settled = not any(isinstance(node, w.Name) for node in w.walk(seen[0]))
        if settled and all(
            scope.values[k].position == givens.FROM_MODEL for k in scope.values if k[0] != "x"
        ):
            return True
        if head.undo == "inverse":
            given_so = known and isinstance(known.form, t.Raised)
            built = scope.assumption.is_diagonal and bool(
                {y.letter for y in t.symbols(value)} & set("σ")
            )
            return built or (bool(seen[1].valued) and not given_so)
        squared = bool(known and isinstance(known.form, t.Node) and t.is_form(known.form, "root"))
        fresh = known is not None and known.position > max(scope.epoch, self._conditions.section)
        return key[0] == "deviation" and fresh and squared != (head.undo == "root")

    def _structure(self, statement: Statement, value: t.Node) -> None:
        left = statement.sides[0].node
        assert left is not None
        if not Trial([left], [value], links.equality(left, value, "=")).before(self._court).holds:
            name = self._scope.assumption.value
            self._journal.note(statement.line, f"not assumed: the assumption in force is {name}")
            if self._scope.by_default and not cues.is_negated(statement):
                self._journal.stated_structure = statement.line

    def _density(self, head: Head, statement: Statement) -> int:
        """p(x | k) and fₖ(x) are the Gaussian, unless this is plainly something else."""
        left, right = (side.node for side in statement.sides[:2])
        assert left is not None
        if right and givens.take_normal(left, right, statement, self._court):
            return 1
        seen = self._court.glance(right, left) if right else None
        if seen is None or right is None or statement.relations[0] == "∝":
            return (
                0
                if head.symbol.letter == DENSITY or head.symbol.indices
                else self._own(head, statement)
            )
        if not depends_on_x(seen[0]) or (
            seen[1].labels and not seen[1].labels & set(head.symbol.indices) and head.symbol.indices
        ):
            return 0
        if Trial([left], [right], links.equality(left, right, "=")).before(self._court).holds:
            return 0
        nodes = list(w.walk(seen[0]))
        has_prior = any(getattr(getattr(n, "name", n), "role", "") == "prior" for n in nodes)
        normal = (
            any(isinstance(n, w.Pi | w.Density) for n in nodes) or head.symbol.letter == DENSITY
        )
        if head.symbol.indices and normal and links.is_exponential(seen[0]) and not has_prior:
            return 0
        return self._own(head, statement)

    def _own(self, head: Head, statement: Statement) -> int:
        court, scope, right = self._court, self._scope, statement.sides[1]
        earlier = self._known.earlier(head)
        seen = court.glance(right.node) if right.node else None
        other = head_of(right.node)
        if (
            other
            and other.family == head.family
            and other.parameters == head.parameters
            and head.parameters
        ):
            return 0
        if seen and not depends_on_x(seen[0]) and self._restatements.varies(head, earlier):
            return 0
        if earlier and not head.takes_point and earlier.head.parameters != head.parameters:
            return 0
        if (
            earlier
            and head.parameters
            and earlier.head.parameters != head.parameters
            and len(head.parameters) == 1
            and head.parameters[0]
            not in (
                t.Symbol("x"),
                t.Symbol("X"),
            )
        ):
            return 0
        if (
            head.symbol.letter in (*scope.habits.dimensions, "p", "D")
            and isinstance(right.node, t.Numeral)
            and not head.symbol.indices
            and right.node.digits.isdecimal()
            and head.symbol.letter != "n"
        ):
            scope.dimension = int(right.node.digits[:3]) or None
            scope.scalar = scope.dimension == 1
            return 1
        if (
            earlier
            and earlier.forms
            and right.node
            and not self._restatements.starts_afresh(head, earlier, statement)
        ):
            self._restatements.restate(head, earlier, statement)
        elif earlier and head.parameters and not (right.node and earlier.forms):
            self._journal.undecided(right.line, right.problem or f"cannot read line {earlier.line}")
        elif right.node is None:
            self._journal.note(right.line, f"not checked: {right.problem}")
        else:
            self._journal.is_misshapen(right)
        if not (earlier and earlier.bind(head.symbol) and cues.is_hypothetical(statement)):
            self.define(head, forms_of(statement), right.line, statement)
        return 1
