"""What each kind of link between two expressions claims."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.prover import for_another_class
from symboundary.algebra.written import Expr, Relation, Shape
from symboundary.checking.judging.claims import Claim, Equal, Equivalent, depends_on_x, only
from symboundary.checking.judging.trials import Attempt, Build, Sides
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.context import Findings, Frame
from symboundary.checking.reading import syntax as t

Change = Callable[[Expr], Expr]
Make = Callable[[Expr, Expr], Claim]

EQUAL = "equal to"
UP_TO_TERMS = "equal, up to terms that are the same for every class, to"
UP_TO_FACTOR = "equal, up to a factor that is the same for every class, to"
SAME_RANKING = "ranks the classes as does"
_ZERO = w.number(0)


def has_form(node: t.Node, name: str) -> bool:
    return any(t.is_form(part, name) for part in t.walk(node))


def has_two_signs(node: t.Node) -> bool:
    return any(isinstance(part, t.Terms) and {"±", "∓"} & set(part.signs) for part in t.walk(node))


def optimised(node: t.Node) -> t.Node | None:
    """What an argmax maximises; for an argmin, the opposite of what it minimises."""
    (sign, first), *others = t.terms_of(node)
    head, *rest = t.factors_of(first)
    if sign != "+" or not isinstance(head, t.Function) or not head.name.startswith("argm"):
        return None
    terms = (
        [("+", t.Factors(("", *first.joins[2:]), tuple(rest)))]
        if isinstance(first, t.Factors)
        else []
    )
    if not terms + others:
        return None
    body: t.Node = t.Terms(*map(tuple, zip(*terms, *others, strict=True)))
    return body if head.name == "argmax" else t.Terms(("-",), (t.Bracket("(", (body,)),))


def _test(node: t.Node) -> tuple[t.Node, ...] | None:
    """The greater and the lesser side in an indicator 1[a > b], or in sign(a)."""
    match t.factors_of(node):
        case (t.Function("sign"), margin):
            return margin, t.Numeral("0")
        case (t.Symbol("I") | t.Numeral("1"), t.Bracket(_, (t.Form("exceeds", sides),))):
            return sides
    return None


def _label(*findings: Findings) -> str | None:
    """The one class that the step is about, if there is just one and it has no values."""
    labels = set().union(*(found.labels for found in findings))
    variables = set(filter(habits.is_variable, labels))
    chosen = variables if len(variables) == 1 and len(labels) != 2 else labels
    if len(chosen) != 1:
        return None
    (label,) = chosen
    valued = any(key[1] == label for found in findings for key in found.valued)
    return None if valued and not variables else label


def _for_another_class(label: str) -> Change:
    return lambda expression: for_another_class(expression, label)


def _at_another_point(expression: Expr) -> Expr:
    if isinstance(expression, w.Name) and expression.role == "x":
        return replace(expression, role="another x", spelling=f"{expression.spelling or 'x'}'")
    return w.map_children(expression, _at_another_point)


def _same_difference(other: Change) -> Make:
    return lambda old, new: Equal(*(w.minus(w.Group(e), w.Group(other(e))) for e in (old, new)))


def _same_ratio(other: Change) -> Make:
    return lambda old, new: Equal(*(w.Fraction(e, w.Abs(other(e))) for e in (old, new)))


def _same_quotient(other: Change) -> Make:
    return lambda old, new: Equal(*(w.Fraction(e, other(e)) for e in (old, new)))


def _same_ranking(other: Change) -> Make:
    return lambda old, new: Equivalent(
        only(Relation(old, ">", other(old))), only(Relation(new, ">", other(new)))
    )


def _parallel(old: Expr, new: Expr) -> Claim:
    old, new = w.Group(old), w.Group(new)
    return Equal(w.Product((old, w.Transpose(new))), w.Product((new, w.Transpose(old))))


def is_exponential(expression: Expr) -> bool:
    """Whether a density or an exponential stands outside every logarithm."""
    if isinstance(expression, w.Exp | w.Density):
        return True
    return not isinstance(expression, w.Log) and any(map(is_exponential, w.children(expression)))


def _proportional(old: Expr, new: Expr, label: str | None) -> Iterator[Attempt]:
    """∝ is written for a dropped factor, and for a dropped term of a logarithm too."""
    if shapes.shape(old) is Shape.COLUMN:
        yield Attempt.of(old, new, "parallel to", _parallel)
        return
    other = _for_another_class(label) if label else _at_another_point
    if not label and not depends_on_x(old):
        raise Unreadable("cannot tell what the factor in '∝' may depend on")
    says = UP_TO_FACTOR if label else "equal, up to a positive factor, to"
    ratio = Attempt.of(old, new, says, (_same_quotient if label else _same_ratio)(other), label)
    if is_exponential(old):
        yield ratio
        if not is_exponential(new):
            says = "equal, up to terms that are the same for every class, to the logarithm of"
            yield Attempt.of(w.Log(old), new, says, _same_difference(other), label)
    elif label and not is_exponential(new):
        yield Attempt.of(old, new, UP_TO_TERMS, _same_difference(other), label)
        yield Attempt.of(old, new, SAME_RANKING, _same_ranking(other), label)
    else:
        yield ratio


def _up_to_constant(old: Expr, new: Expr, label: str | None) -> Attempt:
    if label:
        return Attempt.of(old, new, UP_TO_TERMS, _same_difference(_for_another_class(label)), label)
    says = "equal, up to terms that are free of x, to"
    return Attempt.of(old, new, says, _same_difference(_at_another_point))


def _without_shared_terms(sides: Sides, old: Expr, new: Expr, scales: bool) -> Iterator[Attempt]:
    """In numbers, what is the same for every class cannot be seen. These are the usual terms."""
    quantities, frame = sides.meaning.vocabulary.quantities, Frame()
    scope, x = sides.meaning.scope, quantities.point(None, frame)
    half = w.number(1, 2)
    shared = [w.times(half, names.DIMENSION, w.Log(w.times(w.number(2), w.Pi())))]
    factors: list[Expr] = [w.number(1), w.number(2)] if scales else [w.number(1)]
    if scope.assumption.is_shared:
        spread = quantities.covariance(None, frame)
        shared += [w.times(half, w.Log(w.Det(spread)))]
        shared += [w.times(half, w.Transpose(x), w.inverse(spread), x)]
        if scales and (scope.assumption.is_spherical or sides.meaning.scalar):
            variance = w.square(quantities.deviation(None, None, frame))
            factors += [variance, w.times(w.number(2), variance)]
    if scope.equal_priors or scope.priors_said_equal:
        shared += [w.Log(w.number(max(2, len(scope.classes))))]
    for factor, taken in product(factors, product((False, True), repeat=len(shared))):
        restored = w.add(
            w.Group(old), *(term for term, on in zip(shared, taken, strict=True) if on)
        )
        yield Attempt.of(w.times(factor, w.Group(restored)), new, UP_TO_TERMS)


def equality(old: t.Node, new: t.Node, sign: str) -> Build:
    """= is strict, unless const or ∝ is written or terms were struck out."""

    def build(sides: Sides) -> Iterator[Attempt]:
        bodies = optimised(old), optimised(new)
        if bodies[0] and bodies[1]:
            yield from ranking(bodies[0], bodies[1], loose=True)(sides)
            return
        tests = _test(old), _test(new)
        if tests[0] and tests[1]:
            a, b = (sides.read(node, new=False)[0] for node in tests[0])
            c, d = (sides.read(node, new=True)[0] for node in tests[1])
            claim = Equivalent(only(Relation(a, ">", b)), only(Relation(c, ">", d)))
            yield Attempt(claim, "gives the same decisions as")
            return
        after, found = sides.read(new, new=True, constants=True)
        for struck in (None, 0, 1) if has_form(old, "struck") else (None,):
            before, had = sides.read(old, new=False, constants=True, struck=struck)
            label = _label(had, found)
            if sign == "∝" or had.other_constant or found.other_constant:
                yield from _proportional(before, after, label)
            elif had.added_constant or found.added_constant:
                if label or len(had.labels | found.labels) != 1:
                    yield _up_to_constant(before, after, label)
                else:
                    yield from _without_shared_terms(sides, before, after, scales=False)
            elif has_two_signs(old) or has_two_signs(new):
                lower = [sides.read(n, new=n is new, plus=False)[0] for n in (old, new)]
                for pair in ((after, lower[1]), (lower[1], after)):
                    columns = (w.Grid(((a,), (b,))) for a, b in ((before, lower[0]), pair))
                    yield Attempt(Equal(*columns), EQUAL)
            else:
                yield Attempt.of(before, after, EQUAL)

    return build


def ranking(
    old: t.Node,
    new: t.Node,
    classes: dict[str, str] | None = None,
    *,
    loose: bool = False,
    label: str | None = None,
) -> Build:
    """A score restated: class-independent terms and a positive factor may differ."""

    def build(sides: Sides) -> Iterator[Attempt]:
        before, had = sides.read(old, new=False, constants=True, classes=classes)
        after, found = sides.read(new, new=True, constants=True)
        if own := _label(had, found):
            other = _for_another_class(own)
            yield Attempt.of(before, after, SAME_RANKING, _same_ranking(other), own)
        elif label or len(had.labels | found.labels) == 1:
            yield Attempt.of(before, after, EQUAL)
            yield from _without_shared_terms(sides, before, after, scales=True)
        elif loose:
            raise Unreadable("cannot tell which index 'argmax' runs over")
        elif had.added_constant or found.added_constant:
            yield _up_to_constant(before, after, None)
        else:
            yield Attempt.of(before, after, EQUAL)
            yield from _proportional(before, after, None)

    return build


def both_ranked(olds: list[tuple[t.Node, dict[str, str]]], news: list[t.Node]) -> Build:
    """Two scores in numbers, restated together."""

    def build(sides: Sides) -> Iterator[Attempt]:
        a, b = (sides.read(node, new=False, constants=True, classes=c)[0] for node, c in olds)
        c, d = (sides.read(node, new=True, constants=True)[0] for node in news)
        claim = Equivalent(only(Relation(a, ">", b)), only(Relation(c, ">", d)))
        yield Attempt(claim, "with the other class, gives the same decisions as")

    return build


def restated(old: t.Node, new: t.Node, classes: dict[str, str]) -> Build:
    def build(sides: Sides) -> Iterator[Attempt]:
        before = sides.read(old, new=False, classes=classes)[0]
        yield Attempt.of(before, sides.read(new, new=True)[0], EQUAL)

    return build


def strikes(node: t.Node) -> Build:
    """What is struck out must cancel, or be the same for every class."""

    def build(sides: Sides) -> Iterator[Attempt]:
        body = optimised(node) or node
        whole, had = sides.read(body, new=False, constants=True)
        for struck in (0, 1):
            kept, found = sides.read(body, new=True, constants=True, struck=struck)
            yield Attempt.of(whole, kept, "cancels")
            if label := _label(had, found):
                other, says = _for_another_class(label), "is the same for every class"
                make = _same_quotient(other) if struck else _same_difference(other)
                yield Attempt.of(whole, kept, says, make, label)
            elif len(had.labels) <= 1 and not struck:
                yield from _without_shared_terms(sides, whole, kept, scales=False)

    return build


def well_shaped(node: t.Node) -> Build:
    def build(sides: Sides) -> Iterator[Attempt]:
        value = sides.read(optimised(node) or node, new=True, constants=True)[0]
        yield Attempt.of(_ZERO, value, "", lambda zero, new: Equal(w.Product((zero, new)), zero))

    return build
