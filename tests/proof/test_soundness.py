"""Seeded claims that are often false, against an evaluation that shares no code with the prover."""

import operator
import random
from collections import Counter
from functools import reduce
from itertools import product

import mpmath
import pytest

from symboundary.expressions import written as w
from symboundary.expressions.written import Relation, number
from symboundary.proof.prover import Prover

a, b, s = w.Name("a"), w.Name("b"), w.Name("s", positive=True)
zero, one, two, half = number(0), number(1), number(2), number(1, 2)
mp = mpmath.mp.clone()
mp.dps = 60
FUNCTIONS = {
    w.Neg: operator.neg,
    w.Log: mp.log,
    w.Exp: mp.exp,
    w.Sqrt: mp.sqrt,
    w.Abs: abs,
    w.Arctan: mp.atan,
    w.NormalCdf: mp.ncdf,
}
POINTS = [
    dict(zip((a, b, s), map(mp.mpf, point), strict=True))
    for point in product((-2, -0.5, 0, 1, 3), (-1, 0, 0.25, 1), (0.5, 2))
]


class Undefined(ArithmeticError):
    pass


def value(node, point):
    match node:
        case w.Number(exact):
            result = mp.mpf(exact.p) / exact.q
        case w.Name():
            result = point[node]
        case w.Sum(parts) | w.Product(parts):
            join = operator.add if isinstance(node, w.Sum) else operator.mul
            result = reduce(join, (value(part, point) for part in parts))
        case w.Fraction(top, bottom):
            result = value(top, point) / value(bottom, point)
        case w.Power(base, exponent):
            if value(base, point) <= 0 and not isinstance(exponent, w.Number):
                raise Undefined
            result = value(base, point) ** value(exponent, point)
        case _:
            result = FUNCTIONS[type(node)](value(node.operand, point))
    if not isinstance(result, mp.mpf) or not abs(result) < 1e4 or 1e-50 < abs(result) < 1e-12:
        raise Undefined
    if abs(result) <= 1e-50 and isinstance(node, w.Exp | w.NormalCdf):
        raise Undefined
    return mp.chop(result, 1e-50)


def truths(relation, given):
    for point in POINTS:
        try:
            if all(mp.sign(value(g.difference, point)) in g.signs for g in given):
                yield mp.sign(value(relation.difference, point)) in relation.signs
        except ArithmeticError:
            continue


def formula(source, depth):
    if depth == 0 or source.random() < 0.1:
        return source.choice([a, a, b, b, s, one, two, half, number(-1), number(6)])
    left, right = (formula(source, depth - 1) for _ in "lr")
    exponent = source.choice([two, two, number(3), number(-1), number(-2), half, number(3, 2), b])
    joined = [w.Sum((left, right)), w.minus(left, right), w.Fraction(left, right)]
    joined += [w.Product((left, right)), w.Power(left, exponent)] * 2
    return source.choice([*joined, *(function(left) for function in FUNCTIONS)])


def rewrites(node):
    """Rules of school algebra, applied without regard to their conditions."""
    match node:
        case w.Unary(w.Product((u, v))):
            yield w.Sum((type(node)(u), type(node)(v)))
            yield w.Product((type(node)(u), type(node)(v)))
            yield w.Product((type(node)(w.Abs(u)), type(node)(w.Abs(v))))
        case w.Unary(w.Fraction(u, v)):
            yield w.minus(type(node)(u), type(node)(v))
            yield w.Fraction(type(node)(u), type(node)(v))
            yield w.Fraction(type(node)(w.Product((u, v))), v)
        case w.Unary(w.Power(u, k)):
            yield w.Product((k, type(node)(u)))
            yield w.Power(type(node)(u), k)
            yield w.Power(u, w.Fraction(k, two))
        case w.Unary(w.Sum((u, v))):
            yield w.Product((type(node)(u), type(node)(v)))
            yield w.minus(one, type(node)(w.Neg(node.operand)))
        case w.Unary(w.Unary(u)):
            yield from (u, w.Abs(u), w.Neg(type(node)(u)), type(node)(u))
        case w.Power(w.Power(u, j), k):
            yield w.Power(u, number(j.value * k.value)) if b not in (j, k) else u
        case w.Power(w.Product((u, v)), k):
            yield w.Product((w.Power(u, k), w.Power(v, k)))
        case w.Power(w.Unary(u), k):
            yield from (u, w.Power(u, k), w.Exp(w.Product((k, u))))
    yield from (w.Abs(node), w.Sqrt(w.square(node)), w.Log(w.Exp(node)), w.Exp(w.Log(node)))


def rewritten(node, source):
    if source.random() < 0.4:
        return source.choice(list(rewrites(node))[: source.choice([2, 3, 8])])
    if isinstance(node, w.Power):
        return w.Power(rewritten(node.base, source), node.exponent)
    return w.map_children(node, lambda child: rewritten(child, source))


def claim(seed, comparisons):
    source = random.Random(seed)
    left, comparison = formula(source, source.choice([2, 2, 3])), source.choice(comparisons)
    right = rewritten(left, source) if comparison == "=" or source.random() < 0.2 else zero
    signs = ["<", ">", ">=", "!=", "="]
    given = [
        Relation(formula(source, source.choice([0, 1, 2])), source.choice(signs), zero)
        for _ in range(source.choice([0, 0, 1, 2]))
    ]
    return Relation(left, comparison, right), given


@pytest.mark.parametrize("comparisons", [["="], [">", ">=", "<", "<=", "!="]], ids=["=", "signs"])
def test_nothing_false_is_proved(comparisons):
    outcomes = Counter()
    for seed in range(300):
        relation, given = claim(seed, comparisons)
        proved = Prover(given=given).holds(relation, search=False).verdict == "proved"
        outcomes[proved, all(truths(relation, given))] += 1
        assert not outcomes[True, False], seed
    assert min(outcomes[True, True], outcomes[False, False]) > 30


def polynomial(source):
    monomials = [one, a, b, s, w.square(a), w.square(b), w.times(a, b), w.Log(two)]
    chosen = source.sample(monomials, source.choice([1, 2, 3, 3]))
    return w.add(*(w.times(number(source.choice([-2, -1, 1, 1, 2, 4])), m) for m in chosen))


def test_the_sign_of_a_polynomial_follows_from_what_is_given(seeds=range(200)):
    proved = 0
    for seed in seeds:
        source = random.Random(seed)
        given = [Relation(polynomial(source), ">", zero) for _ in range(source.choice([0, 1, 2]))]
        value = w.add(polynomial(source), *(known.left for known in given[: seed % 2]))
        for comparison in (">", "<"):
            relation = Relation(value, comparison, zero)
            if Prover(given=given).holds(relation, search=False).verdict == "proved":
                proved += 1
                assert all(truths(relation, given)), seed
    assert proved > 20


@pytest.mark.parametrize(
    ("positive", "given"),
    [
        (w.add(one, a), w.minus(one, w.square(a))),
        (w.minus(s, one), w.minus(w.square(s), one)),
        (w.minus(a, one), w.minus(a, two)),
        (w.add(w.square(w.add(a, one)), w.Log(two)), one),
        (w.minus(w.add(one, w.square(b)), w.times(two, a, b)), w.minus(one, w.square(a))),
    ],
)
def test_signs_that_models_need_are_proved(positive, given):
    prover = Prover(given=[Relation(given, ">", zero)])
    assert prover.holds(Relation(positive, ">", zero)).verdict == "proved"
