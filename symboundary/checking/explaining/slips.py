"""The one small change, if there is any, that would make a wrong step hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Comparison, Expr, Relation, Shape
from symboundary.checking.explaining.printing import shown
from symboundary.checking.judging import rounding, solutions
from symboundary.checking.judging.claims import Claim, Equivalent, Tester, only
from symboundary.checking.judging.trials import Attempt
from symboundary.checking.meaning import shapes

_MAX_CHANGES = 250
_FLIPPED: dict[Comparison, Comparison] = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "="}

Change = Callable[[Expr, bool], Iterator[tuple[Expr, str]]]


@dataclass(frozen=True)
class Slip:
    says: str
    node: Expr
    definition: Expr | None

    def __str__(self) -> str:
        where = f", in the definition of {shown(self.definition)}" if self.definition else ""
        return self.says.replace("{}", shown(self.node)) + where


def _unsigned(term: Expr) -> Expr:
    return term.operand if isinstance(term, w.Neg) else term


def _transposes(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
    if isinstance(node, w.Transpose):
        yield node.operand, "a transpose too many, on {}"
    elif isinstance(node, w.Name | w.Named | w.Group) and shapes.shape(node) is Shape.COLUMN:
        yield w.Transpose(node), "a missing transpose, on {}"


def _ratios(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
    if isinstance(node, w.Fraction) and shapes.is_scalar(node.top):
        yield w.Fraction(node.bottom, node.top), "an inverted ratio, {}"


def _signs(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
    if is_term:
        yield w.Neg(w.Group(node)), "the sign of {}"


def _factors(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
    if is_term:
        yield w.times(w.number(2), w.Group(node)), "a factor of 2 is missing from {}"
        yield w.times(w.number(1, 2), w.Group(node)), "a factor of 2 too many (or a lost ½) in {}"


def _others(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
    role = getattr(getattr(node, "name", node), "role", "")
    if role == "deviation":
        yield w.square(node), "{} stands for its square"
    if role == "covariance":
        yield w.inverse(node), "{} stands for its inverse"
    if is_term:
        yield w.times(names.DIMENSION, w.Group(node)), "the dimension is missing as a factor of {}"


def _swaps(labels: list[str]) -> Change:
    def change(node: Expr, is_term: bool) -> Iterator[tuple[Expr, str]]:
        if isinstance(node, w.Name) and node.of_class:
            for other in labels:
                if other != node.of_class:
                    swapped = w.relabel(node, {node.of_class: other})
                    yield swapped, f"a swapped index: {{}} should be for class {other}"
        elif isinstance(node, w.Group) and len(labels) == 2:
            yield (
                w.relabel(node, dict(zip(labels, labels[::-1], strict=True))),
                "swapped indices in {}",
            )

    return change


def _with_child(node: Expr, place: int, child: Expr) -> Expr:
    children = list(w.children(node))
    children[place] = child
    return w.map_children(node, lambda _: children.pop(0))


def _changed(
    node: Expr, change: Change, is_term: bool = False, within: Expr | None = None
) -> Iterator[tuple[Expr, Slip]]:
    """The expression with the change made at one place, for each place, the innermost first."""
    is_named = isinstance(node, w.Named)
    if not isinstance(node, w.Named) or node.name.role.startswith("own"):
        for place, child in enumerate(w.children(node)):
            whole = isinstance(node, w.Exp | w.Named | w.Grid) and not isinstance(child, w.Sum)
            term = whole or isinstance(node, w.Sum)
            for new, slip in _changed(child, change, term, node if is_named else within):
                yield _with_child(node, place, new), slip
    for new, says in change(node, is_term):
        yield new, Slip(says, _unsigned(node), within)


def _repairs(attempt: Attempt, change: Change) -> Iterator[tuple[Claim, Slip]]:
    claim = attempt.claim
    if attempt.sides:
        old, new = attempt.sides
        for changed, slip in _changed(new, change, not isinstance(new, w.Sum)):
            yield attempt.make(old, changed), slip
    elif isinstance(claim, Equivalent) and len(claim.new) == len(claim.new[0]) == 1:
        relation = claim.new[0][0]
        for field in ("left", "right"):
            side = getattr(relation, field)
            for changed, slip in _changed(side, change, not isinstance(side, w.Sum)):
                yield replace(claim, new=only(replace(relation, **{field: changed}))), slip  # type: ignore[arg-type]


def _flipped(relation: Relation) -> Relation:
    return replace(relation, comparison=_FLIPPED[relation.comparison])


def loses_a_branch(claim: Claim, tester: Tester) -> bool:
    if not isinstance(claim, Equivalent) or not solutions.is_equation(claim.new):
        return False
    part = replace(claim, partial=True)
    return any(
        tester.for_diagnosis().judge(c).holds
        for c in (part, *rounding.loosened(part, set(), False))
    )


def find(attempt: Attempt, tester: Tester, misshapen: bool) -> str:
    def holds(claim: Claim) -> bool:
        return tester.judge(claim, thorough=False).holds

    claim = attempt.claim
    if isinstance(claim, Equivalent) and not attempt.sides and not misshapen:
        flipped = tuple(tuple(map(_flipped, together)) for together in claim.new)
        if flipped != claim.new and holds(replace(claim, new=flipped)):
            return "the inequality was not flipped, as a negative factor requires"
        if loses_a_branch(claim, tester):
            return "a lost branch: these are only some of the solutions"
    leaves = [node for part in claim.parts for node in w.walk(part) if isinstance(node, w.Name)]
    labels = sorted(
        {leaf.of_class for leaf in leaves if leaf.of_class and "′" not in leaf.of_class}
    )
    changes: list[Change] = (
        [_transposes] if misshapen else [_ratios, _signs, _factors, _swaps(labels), _others]
    )
    repairs = (repair for change in changes for repair in _repairs(attempt, change))
    for repaired, slip in islice(repairs, _MAX_CHANGES):
        if tester.budget.left <= 0:
            break
        if holds(repaired) or (misshapen and tester.judge(repaired, thorough=False).sample):
            return str(slip)
    return ""
