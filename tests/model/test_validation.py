from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import symboundary as sb
from symboundary import Gaussian


def model(**second):
    first = Gaussian(name="alpha", mean=[0, 0], covariance=1, prior=second.get("prior") and 0.5)
    return sb.Model([first, Gaussian(**{"name": "beta", "mean": [1, 1], "covariance": 1} | second)])


@pytest.mark.parametrize(
    "tenth",
    [
        *(0.1, "0.1", "1/10", "1e-1", "10^-1", "(0.3 − 0.2)", "sqrt(1/100)", Decimal("0.1")),
        *(Fraction(1, 10), sp.Rational(1, 10), sp.Float(0.1), np.float64(0.1), np.float32(0.1)),
    ],
    ids=repr,
)
def test_every_spelling_of_a_number_is_exact(tenth):
    assert model(mean=[tenth, 0]).classes[1].mean[0] == sp.Rational(1, 10)


@pytest.mark.parametrize(
    "spread",
    [
        {"covariance": [4, 4]},
        {"covariance": [[4, 0], [0, 4]]},
        {"covariance": 4 * np.eye(2)},
        {"covariance": 4 * sp.eye(2)},
        {"covariance": None, "std": 2},
        {"covariance": None, "std": np.array([2, 2])},
    ],
)
def test_every_spelling_of_a_covariance_is_the_same(spread):
    assert model(**spread) == model(covariance=4)


@pytest.mark.parametrize(
    ("text", "value"), [("-2^2", -4), ("2**3^2", 512), ("6/2*3", 9), ("3²", 9)]
)
def test_arithmetic_has_the_usual_precedence(text, value):
    assert model(mean=[text, 0]).classes[1].mean[0] == value


@pytest.mark.parametrize("name", ["lambda", "gamma", "E", "I", "N", "S", "pi", "σ"])
def test_sympys_own_names_are_plain_symbols(name):
    assert model(mean=[name, 0]).classes[1].mean[0] == sp.Symbol(name)


@pytest.mark.parametrize(
    ("first", "second", "assumption"),
    [
        ("0.1 + 0.2", 0.3, "shared-spherical"),
        ("(1 + s)^2", "1 + 2*s + s^2", "shared-spherical"),
        ([1, 2], [1, 2], "shared-diagonal"),
        ([[2, 1], [1, 2]], [[2, 1], [1, 2]], "shared"),
        (1, 2, "spherical"),
        (1, [1, 2], "diagonal"),
        (1, [[2, 1], [1, 2]], "full"),
    ],
)
def test_the_assumption_is_the_narrowest_that_fits(first, second, assumption):
    classes = [Gaussian(mean=[0, 0], covariance=c) for c in (first, second)]
    assert sb.Model(classes).assumption == assumption


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"mean": ["__import__('os')", 0]}, "beta.*mean"),
        ({"mean": ["2 sigma", 0]}, r"beta.*mean.*\* is missing"),
        ({"mean": ["1,5", 0]}, "beta.*mean.*point"),
        ({"mean": ["1/(2 - 2)", 0]}, "divides by zero"),
        ({"mean": ["sqrt(-1)", 0]}, "negative"),
        ({"mean": ["x1", 0]}, "reserved"),
        ({"mean": ["mu1", "μ_1"]}, "look the same"),
        ({"mean": ["1e999999999", 0]}, "2000 digits"),
        ({"mean": ["(" * 500 + "1" + ")" * 500, 0]}, "nested"),
        ({"mean": ["(a + b + c + e)^16", 0]}, "terms"),
        ({"mean": [True, 0]}, "expected a number"),
        ({"mean": [float("inf"), 0]}, "finite"),
        ({"mean": [sp.pi, 0]}, "not allowed"),
        ({"mean": [0] * 10_000}, "limit is 200"),
        ({"covariance": [[1, 1], [1, 1]]}, "beta.*covariance.*definite"),
        ({"covariance": [["s", "2*s"], ["2*s", "s"]]}, "definite"),
        ({"covariance": "-s^2"}, "positive"),
        ({"covariance": [1, 2, 3]}, "3 values"),
        ({"covariance": [[1, 0], [0]]}, "2×2"),
        ({"covariance": None}, "missing"),
        ({"std": 1}, "twice"),
        ({"covariance": None, "std": -1}, "beta.*std.*positive"),
        ({"prior": -0.5}, "beta.*prior.*positive"),
        ({"name": "alpha"}, "twice"),
        ({"name": "two\nlines"}, "line break"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_names_the_fault(fault, words):
    with pytest.raises(sb.SymboundaryError, match=words):
        model(**fault)


def test_priors_near_one_are_rescaled_with_a_warning():
    with pytest.warns(sb.SymboundaryWarning, match="0.99"):
        rescaled = sb.Model([Gaussian(mean=k, std=1, prior=0.33) for k in range(3)])
    assert [c.prior for c in rescaled.classes] == [sp.Rational(1, 3)] * 3


def test_a_loss_must_punish_the_wrong_decision():
    with pytest.raises(sb.SymboundaryError, match=r"loss.*column 2"):
        sb.Model(model().classes, loss=[[0, 0], [1, 0]])
