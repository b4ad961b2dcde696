"""A decimal may be off by one unit in its last place."""

from collections.abc import Callable, Iterator, Set

import sympy as sp

from symboundary.algebra import written as w
from symboundary.algebra.evaluation import Interval
from symboundary.algebra.written import Expr
from symboundary.checking.judging import solutions
from symboundary.checking.judging.claims import Claim, Equal


def _places(number: w.Number) -> int:
    return len((number.decimal or "").partition(".")[2])


def _sides(claim: Claim) -> tuple[list[Expr], list[Expr]]:
    if isinstance(claim, Equal):
        return [claim.left], [claim.right]
    old, new = ([r.difference for r in solutions.relations(c)] for c in (claim.old, claim.new))
    return old, new


def _decimals(parts: list[Expr]) -> set[w.Number]:
    return {n for part in parts for n in w.walk(part) if isinstance(n, w.Number) and n.decimal}


def new_decimals(claim: Claim) -> set[w.Number]:
    old, new = map(_decimals, _sides(claim))
    return new - old


def _blurring(chosen: Set[w.Number]) -> Callable[[Expr], Expr]:
    def blur(node: Expr) -> Expr:
        if isinstance(node, w.Number) and node in chosen:
            return Interval(node.value, sp.Rational(1, 10 ** _places(node)))
        if isinstance(node, w.Power):
            return w.Power(blur(node.base), node.exponent)
        if isinstance(node, w.Log) and not any(_places(n) > 1 for n in _decimals([node])):
            return node
        return w.map_children(node, blur)

    return blur


def loosened(claim: Claim, known: Set[w.Number], approximate: bool) -> Iterator[Claim]:
    """The claim with its new decimals blurred, and then with those it inherits as well.

    A decimal that is carried over is exact, unless it is `known` to be rounded or is long. So is
    the 0.5 of a formula in symbols.
    """
    before, after = _sides(claim)
    old, new = _decimals(before), _decimals(after)
    symbolic = any(
        isinstance(node, w.Name) and node.role in ("mean", "covariance")
        for part in after
        for node in w.walk(part)
    )
    fresh = {n for n in new if _places(n) > 1 or not symbolic} - {
        n for n in new if n.value in {o.value for o in old}
    }
    if approximate and not new and isinstance(claim, Equal):
        whole = claim.right.operand if isinstance(claim.right, w.Neg) else claim.right
        fresh = {whole} if isinstance(whole, w.Number) else set()
    if fresh:
        yield claim.changed(lambda same: same, _blurring(fresh))
    inherited = {
        n for n in old | new if n in known or _places(n) > 2 or (approximate and _places(n) > 1)
    }
    if inherited - fresh:
        yield claim.changed(_blurring(inherited), _blurring(inherited | fresh))


def blurred(expression: Expr) -> Expr:
    return _blurring(_decimals([expression]))(expression)
