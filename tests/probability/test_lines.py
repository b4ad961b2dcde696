from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import brentq

from symboundary.probability import lines
from symboundary.probability.float_roots import root_between, roots_between


def test_many_roots_at_once_are_those_of_scipy():
    rates, levels = 10 ** np.random.default_rng(0).uniform((-1, -9), (2, 9), (200, 2)).T

    def function(at, which=slice(None)):
        return np.sinh(np.clip(rates[which] * at, -700, 700)) - levels[which]

    ends = np.outer((300, -3), np.ones(200))
    found = roots_between(function, ends, function(ends), 1e-13)
    expected = [brentq(function, -3, 300, k, xtol=1e-15, maxiter=999) for k in range(200)]
    assert found == pytest.approx(expected, abs=2e-13, rel=1e-14)


@pytest.mark.parametrize(
    ("rising", "root"),
    [
        (lambda x: max(x - 1, 0) ** 0.5 - 1e-30, 1),
        (lambda x: 1.0 if x > 0.3 else -1.0, 0.3),
        (lambda x: x, 0),
        (lambda x: x + 9, -2),
        (lambda x: x - 9, 5),
    ],
)
def test_a_function_may_be_flat_or_jump_or_have_its_root_beyond_a_bound(rising, root):
    assert root_between(rising, -2, 5, 1e-14) == pytest.approx(root, abs=2e-14)


def stakes_of(losses):
    return {(i, j): losses[j] - losses[i] for i, j in combinations(range(len(losses)), 2)}


@pytest.mark.parametrize("seed", range(10))
def test_the_winners_along_lines_have_the_least_risk_on_a_grid(seed):
    rng = np.random.default_rng(seed)
    losses, grid = rng.uniform(1, 5, (5, 4)) * (1 - np.eye(5, 4)), np.linspace(-6, 6, 401)[1:]
    bells = rng.uniform((-2, -4, 0.5), (2, 4, 2), (20, 4, 3)).transpose(2, 0, 1)
    pieces = lines.winners(bells, stakes_of(losses), np.full(20, -6.0), np.full(20, 6.0))
    for line, (peaks, centres, widths) in enumerate(bells.transpose(1, 0, 2)):
        risks = np.exp(peaks - ((grid[:, None] - centres) / widths) ** 2 / 2) @ losses.T
        own = pieces.line == line
        found = pieces.decision[own][np.searchsorted(pieces.high[own], grid)]
        assert found.tolist() == risks.argmin(axis=1).tolist()


def test_bells_that_cancel_everywhere_do_not_halve_a_line_without_end():
    bells = np.array([[[0.0] * 4], [[0, 0, 2, 2]], [[1] * 4]])
    stakes = {(0, 1): np.array([1.0, -1, 1, -1])}
    assert lines.winners(bells, stakes, np.array([-5.0]), np.array([5.0])).high[-1] == 5
