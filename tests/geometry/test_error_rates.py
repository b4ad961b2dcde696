import numpy as np
import pytest
import sympy as sp
from scipy.integrate import quad
from scipy.stats import norm

from symboundary.algebra.constants import decimal, to_float
from symboundary.geometry.error_rates import bhattacharyya, error_rate, misses
from tests.geometry.models import case, parameters, random_classes, scores


def with_priors(classes, seed):
    prior = sp.Rational(1 + seed % 9, 10)
    return parameters((*classes[0], prior), (*classes[1], 1 - prior))


def integral(made, integrand, steps):
    """By the rectangle rule, of a function of the two weighted densities."""
    axis = np.linspace(-16, 16, steps)
    grid = np.stack(np.meshgrid(*[axis] * made.dimension), axis=-1)
    return integrand(*np.exp(scores(made, grid)).T).sum() * (axis[1] - axis[0]) ** made.dimension


def rate(made):
    return to_float(error_rate(made, misses(made)).value)


@pytest.mark.parametrize("seed", range(20))
def test_any_model_in_one_dimension(seed):
    made = with_priors(random_classes(seed, 2, 1, reach=2), seed)
    assert rate(made) == pytest.approx(integral(made, np.minimum, 100_001), rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_a_shared_covariance(seed):
    made = with_priors(random_classes(seed, 2, shared=True, reach=2), seed)
    assert rate(made) == pytest.approx(integral(made, np.minimum, 500), rel=1e-3)


@pytest.mark.parametrize("seed", range(6))
def test_the_bhattacharyya_bound_is_its_integral_and_a_bound(seed):
    made = with_priors(random_classes(seed, 2, 1 + seed % 2, reach=2), seed)
    bound = to_float(bhattacharyya(made).value)
    assert bound == pytest.approx(integral(made, lambda p, q: np.sqrt(p * q), 200), rel=1e-8)
    assert integral(made, np.minimum, 200) <= bound


def test_with_a_loss_matrix_the_misses_are_those_of_the_rule_that_minimises_the_risk():
    made = case("published-loss-matrix")
    for index, (own, miss) in enumerate(zip(made.classes, misses(made), strict=True)):
        density = norm(float(own.mean[0]), float(own.covariance.matrix[0][0]) ** 0.5)
        axis = np.linspace(-6, 8, 400_001)
        wrong = scores(made, axis).argmax(axis=1) != index
        expected = density.pdf(axis[wrong]).sum() * (axis[1] - axis[0])
        assert to_float(miss.value) == pytest.approx(expected, rel=1e-3)


def test_a_class_that_never_wins_is_always_missed():
    made = case("narrow-never-wins")
    assert error_rate(made, misses(made)).value == sp.Rational(1, 5)
    assert rate(case("identical")) == 0.5


def test_a_far_tail_keeps_its_digits():
    made = parameters((0, 1), (200, 1))
    found = decimal(error_rate(made, misses(made)).value, 10)
    assert float(found.ln()) == pytest.approx(norm.logcdf(-100))
    made = parameters((0, 1), (60, 4))
    overlap, _ = quad(lambda x: np.exp(scores(made, x).min()), 15, 25, epsabs=0, points=[20.03])
    assert rate(made) == pytest.approx(overlap, rel=1e-5)


def test_symbols_stay_in_the_formula():
    made = parameters(([0, 0], "s^2"), ([3, 4], "s^2"))
    [(weight, argument)] = error_rate(made, misses(made)).terms
    assert (weight, argument.subs(made.symbols[0], 2).doit()) == (1, sp.Rational(-5, 4))


def test_no_closed_form_is_claimed_for_a_curved_boundary_in_the_plane():
    assert misses(case("published-circle")) is None
