"""Equations and inequalities in x: what each follows from, and which class it awards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symboundary.checking.claims import truths
from symboundary.checking.claims.claim import Agreement, Check, Evidence, Formula
from symboundary.checking.passages import vocabulary as v
from symboundary.reading import cues
from symboundary.reading import spellings as s
from symboundary.reading import syntax as t
from symboundary.reading.statements import ParsedStatement

_ZERO = t.Numeral("0")
# How many earlier relations a new one is compared with.
REMEMBERED = 4
_SHORT = 120


@dataclass(frozen=True, eq=False)
class Stated:
    """A relation, and the class that is chosen where it holds."""

    formula: Formula
    winner: str | None = None
    # It belongs to the present passage; and it is what an arrow would now follow on from.
    is_near: bool = True
    is_last: bool = True
    # It was offered as following from something.
    is_derived: bool = False


def direction(sign: str) -> int:
    """1 where the left side is the greater, −1 where it is the smaller, and 0 for an equation."""
    return s.INEQUALITIES.get(sign, 0)


def _difference(left: t.Node, right: t.Node) -> t.Node:
    return t.Bracket("(", (t.SignedTerms(("+", "-"), (left, t.Bracket("(", (right,)))),))


def _with_sign(node: t.Node, upper: bool) -> t.Node:
    """With one of the two signs for each ±."""
    meant = dict(zip("±∓", "+-" if upper else "-+", strict=True))
    node = t.map_children(node, lambda child: _with_sign(child, upper))
    if isinstance(node, t.SignedTerms):
        return replace(node, signs=tuple(meant.get(sign, sign) for sign in node.signs))
    return node


def has_two_signs(node: t.Node) -> bool:
    return any(isinstance(p, t.SignedTerms) and set(p.signs) & set("±∓") for p in t.walk(node))


def sides(left: t.Node, right: t.Node) -> t.Sides:
    """Those of one relation. x = ±a becomes (x − a)(x + a) = 0."""
    if not has_two_signs(right):
        return t.Sides(left, right)
    branches = (_difference(left, _with_sign(right, upper)) for upper in (True, False))
    return t.Sides(t.Factors(("", ""), tuple(branches)), _ZERO)


def both(first: Formula, second: Formula, is_union: bool) -> Formula:
    """Two bounds on x as one inequality, which holds between them or else beyond them."""
    product = t.Factors(("", ""), tuple(_difference(*bound.parts) for bound in (first, second)))
    inside = first.direction * second.direction
    return replace(second, node=t.Sides(product, _ZERO), direction=-inside if is_union else inside)


def conjunction(statement: ParsedStatement) -> str | None:
    """The "or" or "and" that joins it to the statement before, in the maths or in the prose."""
    word = statement.joiner or statement.before.strip(" ,\n")
    return word if word in ("or", "and") else None


def winner(statement: ParsedStatement, place: int) -> str | None:
    """From the label above ≷, the value of a case, or words such as "decide ω₁ if"."""
    found = statement.outcomes[place]
    named = v.class_named(found) if found else cues.winner(statement.before, statement.after)
    return named and v.label(named)


def comparisons(
    new: Stated, statement: ParsedStatement, earlier: list[Stated], is_partial: bool
) -> Iterator[Check]:
    """With the `earlier` relations, the latest first, and with the model.

    A root that `is_partial` is one of several.
    """
    formula, sentence = new.formula, cues.last_sentence(statement.before)
    left, right = formula.parts
    is_solved = v.is_point(left) and not formula.direction
    point = replace(formula, node=right) if is_solved else None
    point = point if point and not point.notes.has_x else None
    is_marked = v.is_marked_point(left)
    is_supposed = not statement.display and cues.SUPPOSES.search(" ".join(sentence.split()[-3:]))
    with_model = list(truths.of_relation(formula, new.winner, sentence))
    if is_supposed and not new.winner:
        with_model = [replace(c, evidence=Evidence.NEVER) for c in with_model]
    with_lines, roots = [], []
    # Right below the equation that it solves, a root is offered as the only one.
    is_only = statement.display and not (statement.before.strip() or is_partial or is_marked)
    is_only = is_only and any(
        old.is_last and old.is_near and not old.formula.notes.has_vectors for old in earlier
    )
    for old in earlier:
        if old.formula.notes.has_x != formula.notes.has_x:
            continue
        evidence, is_directed = _tie(old, new, statement)
        before = old.formula
        if old.winner and new.winner and old.winner != new.winner:
            before = replace(before, direction=-before.direction)
        with_lines.append(Check(Agreement.SOLUTIONS, before, formula, evidence, "", is_directed))
        if point:
            needed = min(evidence, Evidence.ANY_REPAIR)
            roots.append(
                Check(Agreement.POINT, before, point, needed, is_weaker_reading=bool(is_only))
            )
    if point and not is_only:
        roots += truths.of_point(point, is_marked)
    found = [*with_lines, *with_model]
    if is_partial:
        found = [replace(c, evidence=Evidence.NEVER) for c in found]
    yield from sorted(found, key=lambda comparison: not comparison.is_directed)
    yield from roots


def _tie(old: Stated, new: Stated, statement: ParsedStatement) -> tuple[Evidence, bool]:
    """How firmly the text says that the new relation restates the old, and in which direction."""
    formula, before = new.formula, statement.before
    is_adjacent = statement.display and not before.strip(" \n,.")
    is_arrow = old.is_last and statement.joiner == "⇔"
    is_next = (
        old.is_last
        and (is_adjacent or cues.CONCLUDES.search(before))
        and not cues.TURNS_AWAY.search(before)
    )
    is_gaussian = cues.GAUSSIAN in formula.env.said
    if v.is_point(formula.parts[0]) and formula.parts[0] == old.formula.parts[0]:
        # x = 1, x = 5 may be a list.
        is_beside = formula.span and old.formula.span and formula.span.line == old.formula.span.line
        is_next = is_next and is_gaussian and old.is_derived and not is_beside
        if not (is_next or is_arrow):
            return Evidence.NEVER, False
    is_other_case = formula.node == old.formula.node or conjunction(statement)
    labels, others = formula.notes.labels, old.formula.notes.labels
    is_same_pair = not (labels and others) or labels <= others or others <= labels
    is_close = statement.display and len(before) < _SHORT and not cues.TURNS_AWAY.search(before)
    evidence = Evidence.NEVER
    if (
        old.is_near
        and is_same_pair
        and (formula.notes.has_x or formula.notes.has_prior or is_arrow)
    ):
        is_symbolic = bool(formula.notes.means)
        if (is_arrow or (is_next and v.is_point(formula.parts[0]))) and is_symbolic:
            evidence = Evidence.COUNTEREXAMPLE
        elif is_arrow or (is_next and (is_gaussian or statement.display)):
            evidence = Evidence.ANY_REPAIR
        elif is_symbolic or (old.is_last and is_gaussian and is_close):
            evidence = Evidence.SMALL_REPAIR
    has_winners = bool(old.winner and new.winner and old.is_near)
    is_directed = has_winners or bool(
        (is_arrow or is_next) and not new.winner and not is_other_case
    )
    return evidence, is_directed and bool(formula.direction and old.formula.direction)
