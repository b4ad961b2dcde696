"""A polynomial answer against the exact quadric, coefficient by coefficient, at any scale."""

from dataclasses import dataclass
from functools import reduce

from flint import arb, ctx

from symboundary.algebra import constants, names
from symboundary.algebra import written as w
from symboundary.algebra.evaluation import PRECISION, evaluate
from symboundary.algebra.prover import certain_sign
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.samples import Sample
from symboundary.algebra.written import Expr, Relation, ShapeError
from symboundary.checking.explaining.printing import number, shown
from symboundary.checking.judging import rounding
from symboundary.checking.judging.claims import depends_on_x
from symboundary.derivation.scribe import monomial
from symboundary.geometry.quadric import Quadric

# The coefficient of each product of features.
Polynomial = dict[tuple[int, ...], arb]

_MAX_NAMED = 4


@dataclass(frozen=True)
class Fit:
    """At the scale that suits the most coefficients: its sign, and those that are still off."""

    sign: int
    off: list[str]
    same_degree: bool


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    result: Polynomial = {}
    for these, a in left.items():
        for those, b in right.items():
            if len(key := tuple(sorted(these + those))) > 2:
                raise Undecidable("it is not a quadric")
            result[key] = result.get(key, 0) + a * b
    return result


def _expanded(node: Expr, sample: Sample) -> Polynomial:
    if not depends_on_x(node):
        values = evaluate(node, sample)
        if len(values) == 1:
            return {(): values[0]}
    match node:
        case w.Name(feature=str(feature)) if feature.isdecimal():
            return {(int(feature) - 1,): arb(1)}
        case w.Group(inner) | w.Named(_, inner):
            return _expanded(inner, sample)
        case w.Neg(inner):
            return _times({(): arb(-1)}, _expanded(inner, sample))
        case w.Sum(terms):
            total: Polynomial = {}
            for term in terms:
                for key, value in _expanded(term, sample).items():
                    total[key] = total.get(key, 0) + value
            return total
        case w.Product(factors):
            return reduce(_times, (_expanded(factor, sample) for factor in factors))
        case w.Fraction(top, bottom) if not depends_on_x(bottom):
            return _times(_expanded(top, sample), {(): 1 / _expanded(bottom, sample)[()]})
        case w.Power(base, w.Number(2)):
            return _times(*[_expanded(base, sample)] * 2)
    raise Undecidable("it is not a polynomial in the features")


def compare(answer: Relation, exact: Quadric) -> Fit | None:
    """None unless both are polynomials with numbers for coefficients."""
    leaves = (node for node in w.walk(answer.difference) if isinstance(node, w.Name | w.Parameter))
    if not all(map(names.is_point, leaves)) or any(c.free_symbols for c, _ in exact.monomials()):
        return None
    with ctx.workprec(PRECISION):
        try:
            given = _expanded(rounding.blurred(answer.difference), Sample(exact.dimension, 0))
        except (Undecidable, ShapeError):
            return None
        wanted = {features: constants.ball(value) for value, features in exact.monomials()}
        return _fit(given, wanted, _moved(answer, exact.dimension))


def _moved(answer: Relation, dimension: int) -> set[tuple[int, ...]]:
    """The terms that stand on the right only, and so are quoted with the sign they have there."""
    left, right = (
        set(_expanded(side, Sample(dimension, 0))) for side in (answer.left, answer.right)
    )
    return right - left


def _fit(given: Polynomial, wanted: Polynomial, moved: set[tuple[int, ...]]) -> Fit | None:
    keys = sorted({*given, *wanted}, key=lambda key: (-len(key), key))
    scales = {key: given.get(key, arb(0)) / wanted[key] for key in wanted}
    if not all(value.is_finite() for value in given.values()):
        return None
    # The most intervals meet at an end of one of them. An exact coefficient settles a tie.
    ends = [
        end
        for scale in sorted(scales.values(), key=lambda scale: float(scale.rad()))
        for end in (scale.mid(), scale.lower(), scale.upper())
        if certain_sign(scale) and certain_sign(end)
    ]
    if not ends:
        return None
    best = max(ends, key=lambda end: sum(scale.overlaps(end) for scale in scales.values()))
    off = []
    for key in keys:
        own, should = given.get(key, arb(0)), best * wanted.get(key, arb(0))
        if not (scales[key].overlaps(best) if key in scales else own.contains(0)):
            entries = monomial(names.point(str(j + 1)) for j in key)
            what = f"the coefficient of {shown(w.times(*entries))}" if key else "the constant"
            side = -1 if key in moved else 1
            off.append(
                f"{what} is {number(side * own.mid())}, but should be {number(side * should)}"
            )
    degrees = (
        max((len(key) for key, v in p.items() if certain_sign(v)), default=0)
        for p in (given, wanted)
    )
    more = [f"and {len(off) - _MAX_NAMED} more coefficients are off"] * (len(off) > _MAX_NAMED)
    return Fit(certain_sign(best), off[:_MAX_NAMED] + more, len(set(degrees)) == 1)
