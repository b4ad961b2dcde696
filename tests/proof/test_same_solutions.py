import operator
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import sympy as sp

from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Relation, add, minus, number, square, times
from symboundary.proof.counterexamples import truth
from symboundary.proof.prover import Prover

x, a, b, sigma = names.point("1"), w.Name("a"), w.Name("b"), names.deviation()
zero, one, two, three, four = map(number, range(5))
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def judged(old, new, **assumed):
    return Prover(1, **assumed).same_solutions(Relation(*old), Relation(*new))


def test_an_equation_without_x_is_not_divided_by_itself():
    old = add(times(two, sigma), one), "=", number(5)
    assert judged(old, (sigma, "=", two)).verdict == "proved"
    wrong = judged(old, (sigma, "=", three))
    assert (wrong.verdict, wrong.counterexample.scalars[sigma] in (2, 3)) == ("wrong", True)


def test_dividing_an_inequality_needs_the_sign_of_the_divisor():
    old, quotient = (times(a, x), ">", b), w.Fraction(b, a)
    assert judged(old, (x, ">", quotient)).conditions == (Relation(a, ">", zero),)
    assert judged(old, (x, "<", quotient)).conditions == (Relation(a, "<", zero),)
    assert judged(old, (x, ">", quotient), given=[Relation(a, ">", zero)]).verdict == "proved"
    assert judged(old, (x, ">", quotient), given=[Relation(a, "<", zero)]).verdict == "wrong"


def test_dividing_an_equation_names_the_divisor():
    found = judged((times(minus(a, b), x), "=", one), (x, "=", w.Fraction(one, minus(a, b))))
    assert (found.verdict, found.conditions) == ("conditional", (Relation(a, "!=", b),))


def test_a_strict_and_a_weak_inequality_differ_on_the_boundary():
    found = judged((times(two, x), ">", four), (x, ">=", two))
    assert (found.verdict, found.ties) == ("conditional", True)
    assert found.conditions == (Relation(times(two, x), "!=", four),)


def test_a_posterior_above_a_half_is_positive_log_odds():
    posterior = w.Fraction(one, add(one, w.Exp(w.Neg(add(times(a, x), b)))))
    old = posterior, ">", number(1, 2)
    assert judged(old, (add(times(a, x), b), ">", zero)).verdict == "proved"
    assert judged(old, (add(times(a, x), b), "<", zero)).verdict == "wrong"


def test_only_sides_that_are_not_negative_may_be_squared():
    assert judged((w.Abs(x), "<", two), (square(x), "<", four)).verdict == "proved"
    assert judged((x, "<", two), (square(x), "<", four)).verdict == "wrong"
    assert judged((w.Abs(x), ">", a), (square(x), ">", square(a))).verdict == "wrong"


def exactly(node, values):
    match node:
        case w.Number(value):
            return Fraction(value.p, value.q)
        case w.Name():
            return values[node]
        case w.Sum(terms):
            return sum(exactly(term, values) for term in terms)
        case w.Neg(operand):
            return -exactly(operand, values)
        case w.Product((first, *others)):
            return exactly(first, values) * exactly(times(*others), values)
        case w.Power(base, exponent):
            return exactly(base, values) ** exactly(exponent, values)
        case w.Fraction(top, bottom):
            return exactly(top, values) / exactly(bottom, values)
    return abs(exactly(node.operand, values))


def holds(relation, values):
    return COMPARISONS[relation.comparison](exactly(relation.difference, values), 0)


def random_pair(source, unknown):
    """A relation, and the same after a step that is often, but not always, valid."""

    def small():
        return source.choice([a, b, *map(number, (-2, -1, 1, 2))])

    def linear():
        return minus(times(source.choice([one, two, a]), unknown), small())

    left = source.choice([linear, lambda: times(linear(), linear()), lambda: w.Abs(linear())])()
    old = Relation(left, source.choice(list(COMPARISONS)), source.choice([zero, zero, small()]))
    factor = source.choice(
        [small(), small(), square(a), add(square(a), one), minus(a, b), linear(), w.Abs(b)]
    )
    step = source.choice(
        [lambda s: times(factor, s), lambda s: w.Fraction(s, factor), lambda s: add(s, factor)] * 2
        + [square]
    )
    new = old.mapped(step)
    if source.random() < 0.2:
        new = Relation(new.left, new.comparison, add(new.right, small()))
    if source.random() < 0.3:
        new = Relation(new.left, source.choice(list(COMPARISONS)), new.right)
    return old, new


@pytest.mark.parametrize("unknown", [x, w.Name("u")], ids=["with x", "without x"])
def test_verdicts_agree_with_exact_evaluation(unknown, seeds=range(120)):
    verdicts = Counter()
    for seed in seeds:
        old, new = random_pair(random.Random(seed), unknown)
        found = Prover(1).same_solutions(old, new)
        verdicts[found.verdict] += 1
        if found.verdict == "wrong":
            assert differ_near(old, new, found.counterexample), seed
        elif found.verdict in ("proved", "conditional"):
            assert not any(differences(old, new, found.conditions, unknown)), seed
    assert min(verdicts[verdict] for verdict in ("proved", "conditional", "wrong")) > 10


def differences(old, new, conditions, unknown):
    """On a grid that is full of ties and of zero divisors."""
    halves = [Fraction(k, 2) for k in range(-4, 5)]
    for point in product(halves, halves[::2], halves[::2]):
        values = dict(zip((unknown, a, b), point, strict=True))
        try:
            if all(holds(condition, values) for condition in conditions):
                yield holds(old, values) != holds(new, values)
        except ZeroDivisionError:
            continue


def differ_near(old, new, sample):
    """A root is given to many digits, so a side that is tiny there counts as zero."""
    values = {leaf: Fraction(v.p, v.q) for leaf, v in sample.scalars.items()}
    before, after = (exactly(relation.difference, values) for relation in (old, new))
    return COMPARISONS[old.comparison](round(before, 9), 0) != COMPARISONS[new.comparison](
        round(after, 9), 0
    )


def test_samples_meet_what_is_given():
    p = sp.Symbol("p", real=True)
    given = [Relation(a, "=", add(b, one)), Relation(b, ">", two)]
    prover = Prover(2, [p - 1], given, classes=("1", "2"))
    total = Relation(add(names.prior("1"), names.prior("2")), "=", one)
    samples = list(prover.samples(a))
    assert samples
    for relation in (Relation(a, ">", three), Relation(w.Parameter(p), ">", one), total):
        assert all(truth(relation, sample) for sample in samples)
    assert prover.holds(total).verdict == "proved"
