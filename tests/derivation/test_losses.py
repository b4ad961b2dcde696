"""Boundaries and regions under a loss matrix for any number of classes, and a reject option."""

import json
import random

import numpy as np
import pytest
import sympy as sp
from scipy.stats import multivariate_normal

import symboundary as sb
from tests.regions.models import model, random_classes
from tests.support import run

COSTS = [[0, 1, 1], [1, 0, 10], [1, 1, 0]]


def told(made):
    return " ".join(sb.derive(made, ask="regions").render("text", width=200).split())


@pytest.mark.filterwarnings("error::symboundary.errors.SymboundaryWarning")
@pytest.mark.parametrize("seed", range(8))
def test_each_expression_has_the_sign_of_the_difference_of_the_risks(seed, tmp_path):
    rng, count, size = random.Random(seed), 2 + seed % 2, 1 + seed // 4
    classes = random_classes(seed, count, size, reach=2)
    loss = [[rng.randint(1, 3) * (a != k) for k in range(count)] for a in range(count)]
    made = model(*classes, loss=loss, reject=0.4)
    made.save(path := tmp_path / "model.toml")
    assert "least conditional risk" in run("boundary", path).stdout
    entries = json.loads(run("boundary", path, "--format", "json").stdout)["boundaries"]
    names = [*map(str, range(1, count + 1)), "reject"]
    assert len(entries) == count * (count + 1) // 2
    for point in np.random.default_rng(seed).normal(0, 2, (5, size)):
        joint = [multivariate_normal(*own).pdf(point) for own in classes]
        risks = dict(zip(names, np.array([*loss, [0.4] * count]) @ joint, strict=True))
        for entry in entries:
            first, second = entry["classes"]
            value = sp.sympify(entry["expression"]).subs(zip(made.features, point, strict=True))
            assert bool(value > 0) == (risks[first] < risks[second])


def test_a_boundary_that_is_no_quadric_has_an_equation_and_no_shape(tmp_path):
    made = model((0, 1), (2, 1), (4, 1), loss=COSTS)
    text, boundary = told(made), made.boundary("1", "2")
    assert "R(α₂ | x) = P(ω₁ | x) + 10P(ω₃ | x)" in text and "not a quadric" in text
    assert "exp(−½x²) + 9 exp(−½(x − 4)²) = exp(−½(x − 2)²)" in text
    assert "solved numerically, gives t₁ ≈ 1.117 and t₂ ≈ 1.785" in text
    assert (boundary.shape, boundary.quadratic, boundary.linear, boundary.constant) == (None,) * 4
    assert float(boundary.expression.subs("x1", 1.117)) == pytest.approx(0, abs=1e-3)
    made.save(path := tmp_path / "model.toml")
    entries = json.loads(run("boundary", path, "--format", "json").stdout)["boundaries"]
    found = [(entry["shape"], entry["on_surface"]) for entry in entries]
    assert found == [(None, True), ("point", True), ("point", False)]


def test_rejection_takes_a_band_around_the_boundary():
    made = model((0, 1), (2, 1), reject=0.2)
    assert made.boundary("1", "reject").expression == 2 - 2 * sp.Symbol("x1") - 2 * sp.log(2)
    assert "rejection from about 0.3069 to about 1.693" in told(made)
    assert "x = 1 + ½ ln(r/(1 − r))" in told(model((0, 1), (2, 1), reject="r"))


@pytest.mark.parametrize(
    ("classes", "reject", "phrase"),
    [
        ([(0, 1), (2, 1)], 2, "No point is rejected."),
        ([(0, 1), (0, 1)], 0.01, "Every point is rejected."),
        ([([0, 0, 0], 1), ([1, 0, 0], 1), ([0, 1, 0], 1)], 1, "No point is rejected."),
    ],
)
def test_rejection_may_be_never_or_always_best(classes, reject, phrase):
    assert phrase in told(model(*classes, reject=reject))


def test_boundary_sets_a_symbol(tmp_path):
    model((0, 1, "p"), (2, 1, "1 - p")).save(path := tmp_path / "model.toml")
    assert "x = 1 + ln 3" in run("boundary", path, "--set", "p=0.9").stdout


def test_rejection_among_many_classes_is_a_least_posterior():
    text = told(model(([0, 0], 1), ([3, 0], 1), ([0, 3], 1), reject=0.2))
    assert "= 1 − P(ω₁ | x)" in text and "unless even that is below 0.8" in text
    assert "ω₂ is where exp(−½(x₁ − 3)² − ½x₂²) > 4 exp(" in text
    assert text.endswith("All other points are rejected.")


def test_a_sum_of_densities_with_unrelated_denominators_is_proved():
    spreads = [[[p, 1], [1, 1]] for p in (30, 32, 38, 42)]
    assert "not a quadric" in told(model(*(([1, 2], own) for own in spreads), reject=0.25))
