import random

import pytest
import sympy as sp

from symboundary.expressions import written as w
from symboundary.expressions.conversion import to_sympy
from symboundary.expressions.names import DIMENSION, covariance, deviation, mean, point, prior
from symboundary.expressions.written import Transpose as T
from symboundary.expressions.written import add, inverse, minus, number, square, times
from symboundary.proof.prover import Prover

x, a, b = point(), mean("a"), mean("b")
xj, aj, sj = point("j"), mean("a", "j"), deviation("a", "j")
A, B, s = covariance("a"), covariance("b"), deviation()
D, E = w.diag("j", square(sj)), w.diag("j", square(deviation("b", "j")))
sI = times(square(s), w.Identity())
half, two = number(1, 2), number(2)


def form(u, matrix, v):
    return times(T(u), matrix, v)


def expansion(cross):
    return add(form(x, A, x), times(cross, form(a, A, x)), form(a, A, a))


def softmax(score):
    return w.Fraction(score, w.sum_over(w.Over.CLASSES, "l", w.relabel(score, {"a": "l"})))


TRUE = {
    "square": (form(minus(x, a), A, minus(x, a)), expansion(number(-2))),
    "symmetry": (form(x, inverse(A), a), form(a, inverse(A), x)),
    "norm": (square(w.Norm(minus(x, a))), w.sum_over(w.Over.FEATURES, "j", square(minus(xj, aj)))),
    "determinant": (w.Log(w.Det(sI)), times(two, DIMENSION, w.Log(s))),
    "diagonal": (w.Log(w.Det(D)), w.sum_over(w.Over.FEATURES, "j", times(two, w.Log(sj)))),
    "diagonals commute": (times(D, inverse(E)), times(inverse(E), D)),
    "inverse of a product": (inverse(times(A, B)), times(inverse(B), inverse(A))),
    "whitening": (square(w.Norm(times(w.Power(A, number(-1, 2)), x))), form(x, inverse(A), x)),
    "trace": (w.Trace(times(A, x, T(a))), form(a, A, x)),
    "scalar inside a product": (times(A, T(x), a, b), times(T(a), x, A, b)),
    "naive Bayes": (
        w.Density(x, a, D),
        w.product_over(w.Over.FEATURES, "j", w.Density(xj, aj, square(sj))),
    ),
    "softmax": (
        softmax(w.Density(x, a, sI)),
        softmax(w.Exp(w.Fraction(minus(times(T(a), x), times(half, T(a), a)), square(s)))),
    ),
    "logs": (w.Log(number(6)), add(w.Log(two), times(half, w.Log(number(9))))),
    "long exponents": (
        times(w.Exp(number(-123457, 1000003)), w.Exp(times(number(7, 999983), s))),
        w.Exp(
            minus(
                times(number(7, 999983), add(s, two)),
                number(14 * 1000003 + 123457 * 999983, 999983 * 1000003),
            )
        ),
    ),
    "long radicand": (
        square(w.Sqrt(number(7**301 + 2, 3**299 + 2))),
        number(7**301 + 2, 3**299 + 2),
    ),
    "logarithm of a long root": (
        w.Log(w.Sqrt(number(3 * 10**120))),
        add(times(half, w.Log(number(3))), times(number(60), w.Log(number(10)))),
    ),
    "logarithm in an exponent": (
        w.Log(times(s, w.Exp(times(number(1, 20), w.Log(w.Fraction(s, add(s, two))))))),
        add(w.Log(s), times(number(1, 20), w.Log(w.Fraction(s, add(s, two))))),
    ),
    "root": (w.Sqrt(square(point("1"))), w.Abs(point("1"))),
}
FALSE = {
    "sign": (form(minus(x, a), A, minus(x, a)), expansion(two)),
    "factor": (form(minus(x, a), A, minus(x, a)), expansion(number(-1))),
    "only at d = 1": (square(times(T(x), a)), times(T(x), x, T(a), a)),
    "missing power d": (w.Det(sI), square(s)),
    "only at d = 2": (w.Det(sI), w.Power(s, number(4))),
    "commuted": (form(x, times(A, B), a), form(x, times(B, A), a)),
    "root of a square": (w.Sqrt(square(point("1"))), point("1")),
    "shapes": (times(x, A, x), form(x, A, x)),
    "tiny": (w.Log(number(10**30 + 1, 10**30)), number(0)),
}


@pytest.mark.parametrize("name", TRUE)
def test_identities_are_proved_for_every_dimension(name):
    assert Prover().equal(*TRUE[name]).verdict == "proved"


@pytest.mark.parametrize("name", TRUE)
def test_identities_hold_in_two_dimensions(name):
    assert Prover(2).equal(*TRUE[name]).verdict in ("proved", "tested")


@pytest.mark.parametrize("name", FALSE)
def test_planted_errors_are_refuted(name):
    assert Prover().equal(*FALSE[name]).verdict == "wrong"


def test_a_logarithm_is_not_proved_equal_to_that_of_the_opposite():
    gap = minus(prior("a"), number(1))
    assert Prover().equal(w.Log(gap), w.Log(w.Neg(gap))).verdict == "undecided"


def test_what_holds_without_proof_is_only_tested():
    total = add(A, B)
    assert Prover().equal(times(total, inverse(total)), w.Identity()).verdict == "tested"


def test_strike_outs_must_cancel():
    def struck(left, right):
        return add(w.Struck(form(x, left, x)), times(T(a), x), w.Neg(w.Struck(form(x, right, x))))

    assert Prover().strike_outs(struck(A, A)).verdict == "proved"
    assert Prover().strike_outs(struck(A, B)).verdict == "wrong"


def test_only_class_independent_terms_may_be_dropped():
    def score(matrix):
        return add(times(T(a), x), w.Struck(w.Log(w.Det(matrix))))

    assert Prover().strike_outs(score(covariance()), "a").verdict == "proved"
    assert Prover().strike_outs(score(A), "a").verdict == "wrong"


def test_negative_squared_distance_is_an_equivalent_discriminant_but_not_an_equal_one():
    old, new = w.Log(w.Density(x, a, sI)), w.Neg(square(w.Norm(minus(x, a))))

    def same_ranking(*scores):
        ahead = (w.Relation(score, ">", w.relabel(score, {"a": "b"})) for score in scores)
        return Prover().same_solutions(*ahead).verdict

    assert same_ranking(old, new) == "proved"
    assert Prover().equal(old, new).verdict == "wrong"
    assert same_ranking(old, w.Neg(new)) == "wrong"


def test_an_inequality_flips_with_a_negative_factor():
    old = w.Relation(times(T(a), x), ">", s)
    sides = times(number(-2), T(a), x), times(number(-2), s)
    assert Prover().same_solutions(old, w.Relation(sides[0], "<", sides[1])).verdict == "proved"
    assert Prover().same_solutions(old, w.Relation(sides[0], ">", sides[1])).verdict == "wrong"


def test_an_equation_may_not_lose_a_branch():
    x1, x2, zero = point("1"), point("2"), number(0)
    judged = Prover(2).same_solutions(
        w.Relation(times(x1, x2), "=", zero), w.Relation(x1, "=", zero)
    )
    assert judged.verdict in ("wrong", "undecided")


def random_expression(source, kind, depth):
    def sub(kind):
        return random_expression(source, kind, depth - 1)

    leaves = {"scalar": [s, two, prior("a")], "column": [x, a], "matrix": [A, B, D, sI]}[kind]
    if depth == 0:
        return source.choice(leaves)
    makers = [lambda: minus(sub(kind), sub(kind)), lambda: w.Product((sub("scalar"), sub(kind)))]
    makers += {
        "scalar": [
            lambda: form(sub("column"), sub("matrix"), sub("column")),
            lambda: square(w.Norm(sub("column"))),
            lambda: w.Log(w.Det(source.choice([A, D, sI]))),
        ],
        "column": [lambda: w.Product((sub("matrix"), sub("column")))],
        "matrix": [
            lambda: w.Product((sub("matrix"), sub("matrix"))),
            lambda: T(sub("matrix")),
            lambda: inverse(source.choice(leaves)),
        ],
    }[kind]
    return source.choice(makers)()


def reshuffled(node, source):
    """Swaps and transposes that often, but not always, keep the value."""
    node = w.map_children(node, lambda child: reshuffled(child, source))
    if isinstance(node, w.Product) and source.random() < 0.5:
        return T(w.Product(tuple(map(T, reversed(node.factors)))))
    if isinstance(node, w.Sum) and source.random() < 0.5:
        return w.Sum(node.terms[::-1])
    if node in (A, B, D) and source.random() < 0.15:
        return source.choice([A, B, D])
    return node


def differs_in_plain_sympy(difference, source):
    formula = to_sympy(difference, 2)
    values = {
        # Dominant diagonals keep the covariances positive definite.
        symbol: sp.Rational(source.randint(1, 999), 100) + 10 * symbol.name.endswith(("11", "22"))
        for symbol in sorted(formula.free_symbols, key=str)
    }
    return abs(formula.xreplace(values).evalf(60, chop=1e-40)) > 1e-30


def test_the_prover_agrees_with_direct_exact_evaluation():
    verdicts = []
    for seed in range(120):
        source = random.Random(seed)
        left = random_expression(source, "scalar", 3)
        right = reshuffled(left, source)
        verdicts.append(Prover().equal(left, right).verdict)
        differs = differs_in_plain_sympy(minus(left, right), source)
        assert verdicts[-1] == ("wrong" if differs else "proved"), seed
    assert min(verdicts.count("proved"), verdicts.count("wrong")) > 10
