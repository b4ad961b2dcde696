import json

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn import datasets

import symboundary as sb
from symboundary import Gaussian
from tests.support import EXAMPLES, cases

x1, x2 = sp.symbols("x1 x2")


def prose(derivation, **style):
    return " ".join(derivation.render(**style).split())


@pytest.mark.parametrize("case", cases("boundaries"))
def test_the_steps_reach_each_boundary(case):
    model = sb.load(case["path"])
    steps = sb.derive(model).steps
    assert {step.verdict for step in steps} == {"proved"}
    lines = {sp.expand(s.expression) for s in steps if isinstance(s.expression, sp.Expr)}
    for boundary in case["boundaries"]:
        assert sp.expand(model.boundary(*boundary["classes"]).expression) in lines


def test_the_textbook_example_reads_as_it_should():
    latex = prose(sb.derive(sb.load(EXAMPLES / "duda-hart-stork.toml")), format="latex")
    assert latex.count(r"\cancel{\frac{1}{4}x_2^2}") == 2
    assert "because $x_2$ has the same variance in both classes" in latex
    assert r"-\frac{3}{4}x_1^2 + \frac{9}{2}x_1 + 4x_2 - \frac{59}{4} + \ln 2" in latex


@st.composite
def models(draw):
    size, count = draw(st.integers(1, 3)), draw(st.integers(2, 3))
    entries = st.lists(st.integers(-3, 3), min_size=size, max_size=size)
    weights = [draw(st.integers(1, 4)) for _ in range(count)]
    roots = [np.array([draw(entries) for _ in range(size)]) for _ in range(count)]
    return [
        Gaussian(mean=draw(entries), covariance=r @ r.T + np.eye(size), prior=f"{k}/{sum(weights)}")
        for r, k in zip(roots, weights, strict=True)
    ]


@settings(max_examples=20)
@given(models())
def test_random_models_are_proved_and_agree_with_scipy(classes):
    model = sb.Model(classes)
    assert "proved" in {step.verdict for step in sb.derive(model).steps}
    point = [0.5, -1.25, 2][: len(model.features)]
    first, second = (
        multivariate_normal(c.mean, c.covariance).logpdf(point) + np.log(float(sp.S(c.prior)))
        for c in classes[:2]
    )
    found = model.boundary("1", "2").expression.subs(zip(model.features, point, strict=True))
    assert float(found) == pytest.approx(first - second)


def test_a_loss_matrix_shifts_the_constant_in_either_order():
    classes = [Gaussian(mean=0, std=1), Gaussian(mean=2, std=1)]
    model = sb.Model(classes, loss=[[1, 3], [7, 0]])
    assert model.boundary().expression == 2 - 2 * x1 + sp.log(2)
    assert model.boundary("2", "1").expression == 2 * x1 - 2 - sp.log(2)
    assert "h(x) = g₂(x) − g₁(x) + ln ½" in prose(sb.derive(model, pair=("2", "1")))


def test_a_correlated_covariance_in_symbols_is_inverted():
    spread = [["s^2", "rho*s*t"], ["rho*s*t", "t^2"]]
    model = sb.Model([Gaussian(mean=["a", 0], covariance=spread), Gaussian(mean=[0, 0], std="t")])
    text = prose(sb.derive(model))
    assert "|Σ₁| = s²t²(1 − ρ²)" in text
    assert "s², 1 − ρ² and t are positive" in text


def test_the_users_own_mu_is_not_confused_with_ours():
    model = sb.Model([Gaussian(mean="mu_0", std=1), Gaussian(mean="mu_1", std=1)])
    assert "p(x | ω₁) = 𝒩(x; μ₀, 1)" in prose(sb.derive(model))


def test_decimals_have_significant_digits():
    model = sb.Model([Gaussian(mean=0, std=1), Gaussian(mean="1/3000000000", std=1)])
    assert "3.333 × 10⁻¹⁰" in prose(sb.derive(model))
    assert "3.3333333 × 10⁻¹⁰" in prose(sb.derive(model), digits=8)


@pytest.mark.parametrize("data", [datasets.load_iris, datasets.load_wine])
@pytest.mark.parametrize("assume", ["full", "shared", "diagonal"])
def test_a_fitted_model_is_a_few_pages_of_decimals_but_exact_in_json(data, assume):
    model = sb.fit(*data(return_X_y=True), assume=assume)
    derivation = sb.derive(model)
    assert "matrix form and in decimals" in prose(derivation)
    assert len(derivation.render().splitlines()) < 260
    reported = json.loads(derivation.render("json"))["boundaries"][0]
    assert sp.sympify(reported["linear"][0]) == model.boundary(0, 1).linear[0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"mean": "1 - sqrt(2)", "covariance": "k*s^2"}, {"mean": "a/2", "covariance": "k*s^2"}),
        ({"mean": "sqrt(2)", "covariance": "1 + sqrt(2)"}, {"mean": "a", "covariance": 4}),
        ({"mean": ["a", 0], "covariance": "sqrt(s)"}, {"mean": [0, 1], "covariance": 1}),
    ],
)
def test_roots_beside_symbols_are_proved(first, second):
    model = sb.Model([Gaussian(prior="p", **first), Gaussian(prior="1 - p", **second)])
    assert {step.verdict for step in sb.derive(model).steps} == {"proved"}


def test_roots_of_numbers_past_the_range_of_floats_are_taken():
    model = sb.Model(
        [Gaussian(mean=0, covariance="0." + "7" * 400), Gaussian(mean=1, covariance=2)]
    )
    assert "0.7778" in prose(sb.derive(model))
