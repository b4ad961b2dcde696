"""∑ and ∏: how far they reach, and whether they run over the features or the classes."""

from dataclasses import replace

from symboundary.algebra import written as w
from symboundary.algebra.written import Expr
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits
from symboundary.checking.meaning.context import Context, Frame
from symboundary.checking.meaning.readings import Reading
from symboundary.checking.reading import syntax as t

_MAX_LISTED_CLASSES = 10


def _is_big(node: t.Node) -> bool:
    return isinstance(node, t.Function) and node.name in ("∑", "∏")


def _mentions(node: t.Node, index: str) -> bool:
    """Whether the index is free in the node."""
    if any(_is_big(part) and getattr(part, "indices", ())[:1] == (index,) for part in t.walk(node)):
        return False
    return any(index in symbol.indices or symbol == t.Symbol(index) for symbol in t.symbols(node))


def with_scopes(terms: list[tuple[str, t.Node]], reading: Reading) -> list[tuple[str, t.Node]]:
    """In ∑ⱼ aⱼ + bⱼ the sum takes in the terms that follow it and mention its index."""
    result: list[tuple[str, t.Node]] = []
    open_sum: t.Function | None = None
    for sign, term in terms:
        if open_sum and _mentions(term, open_sum.indices[0]):
            if reading.choose("sum reach"):
                result.append((sign, t.Factors(("", ""), (open_sum, t.Bracket("(", (term,))))))
            else:
                result[-1] = result[-1][0], _extended(result[-1][1], open_sum, sign, term)
            continue
        sums = [f for f in t.factors_of(term)[:-1] if isinstance(f, t.Function) and f.name == "∑"]
        open_sum = sums[0] if sums and sums[0].indices else None
        result.append((sign, term))
    return result


def _extended(node: t.Node, big: t.Function, sign: str, term: t.Node) -> t.Node:
    assert isinstance(node, t.Factors)
    at = node.factors.index(big) + 1
    body = t.Factors(("", *node.joins[at + 1 :]), node.factors[at:])
    inner = t.Bracket("(", (t.Terms(("+", sign), (body, term)),))
    return t.Factors((*node.joins[:at], ""), (*node.factors[:at], inner))


def extent(big: t.Function, rest: list[t.Node], reading: Reading) -> int:
    """A product may stop before factors that do not mention its index."""
    if big.name == "∑" or not big.indices:
        return len(rest)
    needed = max(
        (k + 1 for k, unit in enumerate(rest) if _mentions(unit, big.indices[0])), default=0
    )
    if needed in (0, len(rest)) or reading.choose(("reach", id(big))):
        return len(rest)
    return needed


def over(big: t.Function, body: t.Node, frame: Frame, context: Context) -> Expr:
    indices = big.indices or tuple(sorted(habits.look(body).features))[:1]
    if not indices or (len(indices) > 1 and not indices[1].isdecimal()):
        raise Unreadable(f"cannot tell what '{big.name}' runs over")
    index, _, excluded = indices[0].partition("≠")
    if len(index.rstrip("'")) != 1:
        raise Unreadable(f"cannot read '{big.name}' over '{index}'")
    if not _runs_over_features(big, index, body, context):
        return _over_classes(big, index, excluded, body, frame, context)
    if excluded or len(indices) > 1:
        raise Unreadable(f"'{big.name}' does not run over all the features")
    if isinstance(big.upper, t.Numeral) and big.upper.digits.isdecimal():
        context.sizes.add(int(big.upper.digits[:4]))
    elif big.upper is not None and not isinstance(big.upper, t.Symbol):
        raise Unreadable(f"cannot read the upper limit of '{big.name}'")
    symbols = t.symbols(body)
    if any(s.letter in "μΣ" and index not in s.indices for s in symbols) and any(
        s.letter in habits.POINTS and index in s.indices for s in symbols
    ):
        context.found.doubts.append(f"'{big.name}' may run over observations")
    own = index if index not in frame.indices.values() else index + "″"
    inner = replace(frame.binding(index, own), features=frame.features | {own})
    return (w.FeatureSum if big.name == "∑" else w.FeatureProduct)(own, context.read(body, inner))


def _runs_over_features(big: t.Function, index: str, body: t.Node, context: Context) -> bool:
    marked = [symbol for symbol in t.symbols(body) if index in symbol.indices]
    upper = big.upper.letter if isinstance(big.upper, t.Symbol) else ""
    if any(symbol.letter in habits.POINTS for symbol in marked) or upper in ("d", "D", "p"):
        return True
    if big.name == "∏" and upper not in ("K", "C"):
        return True
    by_class = any(s.letter in "πωCfφ" for s in marked) or t.Symbol(index) in t.symbols(body)
    if (
        by_class
        or upper in ("K", "C", "c")
        or any(getattr(n, "name", "") == "exp" for n in t.walk(body))
    ):
        return False
    return index in context.habits.features or all(
        len(symbol.indices) > 1 or symbol.letter in "σw" for symbol in marked
    )


def _over_classes(
    big: t.Function, index: str, excluded: str, body: t.Node, frame: Frame, context: Context
) -> Expr:
    if big.name == "∏":
        raise Unreadable("cannot read a product over the classes")
    classes, labels = context.classes, set(context.found.labels)
    if isinstance(big.upper, t.Numeral) and big.upper.digits in map(
        str, range(_MAX_LISTED_CLASSES)
    ):
        first = int(big.indices[1][:2]) if len(big.indices) > 1 else 1
        classes = tuple(map(str, range(first, int(big.upper.digits) + 1)))
    own = index + "″" * (1 + len(frame.indices))
    total: Expr
    if classes:
        total = w.Group(w.add(*(context.read(body, frame.binding(index, k)) for k in classes)))
    else:
        total = w.ClassSum(own, context.read(body, frame.binding(index, own)))
    bound = set(classes) | {own}
    context.found.labels = labels | (context.found.labels - bound)
    if excluded:
        (label,) = frame.renamed((excluded,))
        total = w.Group(w.minus(total, context.read(body, frame.binding(index, label))))
    return total
