from itertools import combinations

import numpy as np
import pytest

from symboundary.api.plot_request import PlotRequest
from symboundary.figures.lettering import plain
from tests.figures.references import paths, sampled, values
from tests.regions.models import parameters

PRIOR = parameters((0, 1, "p"), (3, 1, "1 - p"))


def swept(made, **sweep):
    return PlotRequest(sweep=sweep).scene(made, None, False)


def test_each_threshold_is_where_its_prior_puts_it_and_bears_its_label():
    priors = [0.1, "1/3", 0.9]
    scene = swept(PRIOR, p=priors)
    labels = {plain(tag.words): tag.point[0] for tag in scene.tags}
    for k, p in enumerate([0.1, 1 / 3, 0.9]):
        [path] = paths(scene, f"boundary{k + 1}")
        threshold = 1.5 + np.log(p / (1 - p)) / 3
        assert np.allclose(values(scene, sampled(path))[:, 0], threshold)
        assert labels[f"p = {priors[k]}"] == pytest.approx(threshold)


def test_the_labels_of_close_boundaries_keep_apart():
    scene = swept(PRIOR, p=[0.4, 0.45, 0.5, 0.55, 0.6])
    heights = [tag.point[1] / scene.y.span for tag in scene.tags if tag.place == "patch"]
    assert len(heights) == 5 and min(abs(a - b) for a, b in combinations(heights, 2)) > 0.1


def test_two_symbols_give_every_combination_and_a_missing_boundary_is_named():
    made = parameters(([0, 0], 1, "p"), ([0, 0], "sigma^2", "1 - p"))
    scene = swept(made, p=[0.1, 0.5], sigma=[2, 5])
    entries = [plain(words) for _, words in scene.legend[2:]]
    assert entries == ["p = 0.1, σ = 5", "p = 0.5, σ = 2", "p = 0.5, σ = 5"]
    assert list(map(plain, scene.notes)) == ["No boundary within the figure for p = 0.1, σ = 2."]


def test_every_value_is_drawn_in_one_slice():
    made = parameters(([0, 0, 0], 1), ([4, 4, "m"], 1))
    scene = swept(made, m=[1, 3])
    assert "x₃ = 0.5" in plain(scene.notes[0])
    for k, m in enumerate([1, 3]):
        x, y = values(scene, sampled(paths(scene, f"boundary{k + 1}")[0])).T
        assert np.allclose(4 * x + 4 * y + m * 0.5, (32 + m * m) / 2)
