"""A document's statements: chains of sides joined by relations."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from symboundary.reading import doubts, grammar
from symboundary.reading import spellings as s
from symboundary.reading.clauses import Clause, clauses
from symboundary.reading.marks import GAP, ROW, Mark, MarkKind, depth_change, span_of
from symboundary.reading.segments import Passage, SourceDirective, SourceFormula, SourceHeading
from symboundary.reading.source import NOWHERE, Span
from symboundary.reading.syntax import Dots, Node
from symboundary.reading.work_limits import Unreadable


@dataclass(frozen=True, eq=False)
class Side:
    """`node` is None where the side cannot be read, and `problem` then says why."""

    node: Node | None
    span: Span
    problem: str = ""
    # It has an integral, a derivative or the like.
    is_other_topic: bool = False

    @property
    def line(self) -> int:
        return self.span.line


@dataclass(eq=False)
class ParsedStatement:
    sides: list[Side]
    relations: list[str]
    display: bool
    # The prose since the statement before, with "§" for each formula in it, and what follows.
    before: str
    after: str
    # An arrow, or "or" or "and", joins it to the statement before.
    joiner: str = ""
    # It opens with a relation, and so carries on this earlier statement.
    continues: "ParsedStatement | None" = None
    # For each relation, what is chosen where it holds: the label above ≷, or the value of a case.
    outcomes: tuple[Node | None, ...] = ()
    span: Span = NOWHERE

    @property
    def line(self) -> int:
        return self.sides[0].line


Item = ParsedStatement | SourceDirective | SourceHeading


def items(passages: Iterable[Passage]) -> list[Item]:
    made: dict[Clause | None, ParsedStatement] = {}
    found: list[Item] = []
    for part in clauses(passages):
        if not isinstance(part, Clause):
            found.append(part)
        elif part.related or (part.formula.display and not part.aside):
            made[part] = _statement(part, made.get(part.continues))
            found.append(made[part])
    return found


def _statement(clause: Clause, continues: ParsedStatement | None) -> ParsedStatement:
    runs: list[list[Mark]] = [[]]
    relations: list[Mark] = []
    depth = 0
    distributed = {"|", "∼"} <= {mark.sign for mark in clause.marks}
    for before, mark in zip([None, *clause.marks], clause.marks, strict=False):
        depth += depth_change(mark)
        starts_row = before is None or before.sign == ROW
        event = distributed and not relations and mark.sign == "="
        if mark.sign in s.RELATIONS and (depth <= 0 or starts_row) and not event:
            depth = 0
            # A relation is often repeated on both sides of a line break.
            if runs[-1] or not relations:
                relations.append(mark)
                runs.append([])
        elif runs[-1] or mark.sign not in (ROW, GAP):
            runs[-1].append(mark)
    for place in doubts.glued(runs):
        runs[place] = list(map(doubts.doubted, runs[place]))
    places = [clause.marks[0].span.before] + [mark.span.after for mark in relations]
    sides = [_side(*parts, clause.formula) for parts in zip(runs, places, strict=True)]
    for place in reversed(range(1, len(sides) - 1)):
        if sides[place].node == Dots():
            del sides[place], relations[place]
    if continues and not runs[0]:
        sides[0] = continues.sides[-1]
    display = clause.formula.display and not clause.aside
    return ParsedStatement(
        sides,
        [mark.text for mark in relations],
        display,
        clause.before,
        clause.formula.after,
        clause.joiner,
        continues,
        tuple(_outcome(mark) for mark in relations),
        span_of(clause.marks),
    )


def _side(marks: list[Mark], place: Span, formula: SourceFormula) -> Side:
    shown = [mark for mark in marks if mark.sign not in (ROW, GAP)]
    span = span_of(shown) if shown else place
    if formula.problem:
        return Side(None, span, formula.problem)
    if [mark.sign for mark in marks].count("|") == 1 and marks[0].text in ("x", "X"):
        # x | y = 1, as it stands before ∼.
        marks = [
            Mark(MarkKind.SIGN, "(", span.before),
            *marks,
            Mark(MarkKind.SIGN, ")", span.after),
        ]
    try:
        return Side(grammar.parse(tuple(marks)), span)
    except Unreadable as error:
        return Side(None, span, str(error), any(map(_is_other_topic, marks)))


def _is_other_topic(mark: Mark) -> bool:
    inner = (other for part in mark.parts for other in part)
    return mark.sign in s.OTHER_TOPICS or any(map(_is_other_topic, inner))


def _outcome(relation: Mark) -> Node | None:
    with suppress(Unreadable):
        if relation.sign in s.INEQUALITIES and relation.parts and relation.parts[0]:
            return grammar.parse(relation.parts[0])
    return None
