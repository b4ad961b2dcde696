import random

import numpy as np
import pytest
from scipy.stats import norm

from symboundary.regions.exponential_sums import Root
from symboundary.regions.surface import surface
from symboundary.regions.thresholds import of_numbers
from tests.regions.models import parameters


def least_risk(made, points):
    joint = [
        float(c.prior) * norm(float(c.mean[0]), float(c.covariance.matrix[0][0]) ** 0.5).pdf(points)
        for c in made.classes
    ]
    return (np.array(made.decision_losses, float) @ joint).argmin(axis=0)


def place(end):
    return float(end.low if isinstance(end, Root) else end)


@pytest.mark.parametrize("seed", range(25))
def test_the_decisions_on_a_line_are_those_of_least_risk(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 4)
    classes = [(rng.randint(-4, 4), rng.randint(1, 4)) for _ in range(count)]
    loss = [[rng.randint(1, 5) * (a != k) for k in range(count)] for a in range(count)]
    made = parameters(*classes, loss=loss, reject=rng.choice([None, 0.3, 0.7]))
    stretches = of_numbers(made).stretches
    points = np.linspace(-9, 9, 301) + 0.00123
    found = np.searchsorted([place(s.high) for s in stretches[:-1]], points)
    assert [stretches[k].decision for k in found] == list(least_risk(made, points))


def test_a_threshold_without_a_closed_form_is_bracketed_closely():
    made = parameters((0, 1), (2, 1), (4, 1), loss=[[0, 1, 1], [1, 0, 10], [1, 1, 0]])
    first, second, *_ = of_numbers(made).stretches
    assert first.high == second.low and first.high.pair == (0, 1)
    assert 0 < first.high.high - first.high.low < 1e-25


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize(
    ("reject", "is_used"), [(0.2, True), (0.5, False), (0.7, False), (2, False)]
)
def test_rejection_takes_the_boundary_of_two_classes_if_it_is_cheap(dimension, reject, is_used):
    found = surface(parameters(([0] * dimension, 1), ([1] * dimension, 1), reject=reject))
    assert found.on_surface == {(0, 1): not is_used, (0, 2): is_used, (1, 2): is_used}
    assert found.losers == (() if is_used else (2,))
