"""What a figure should show, from scipy; and the points of what it does show."""

from itertools import pairwise

import numpy as np
from matplotlib.path import Path
from scipy.special import softmax

from tests.regions.models import scores

THREE = [([0, 0], 1), ([3, 0], [[2, "1/2"], ["1/2", 1]]), ([1, 3], [1, "1/2"])]
COSTLY = [[0, 1, 1], [1, 0, 10], [1, 1, 0]]


def decisions(made, points):
    """Of least risk, at points whose last axis holds the features."""
    points = np.array(points, float)
    posteriors = softmax(scores(made.without_loss(), points), axis=1)
    losses, best = np.array(made.decision_losses, float), np.zeros(len(posteriors), int)
    # By differences of losses, since in the tails two risks can agree to every digit.
    for rival, row in enumerate(losses):
        best[((row - losses[best]) * posteriors).sum(axis=1) < 0] = rival
    return best.reshape(points.shape[:-1])


def decisions_around(made, points, reach):
    """For each point, the decisions on a small ellipse around it."""
    ring = reach * np.array([[np.cos(a), np.sin(a)] for a in np.arange(16) * np.pi / 8])
    return decisions(made, (points[:, None] + ring)[..., : made.dimension])


def sampled(path, steps=9):
    t, points = np.linspace(0, 1, steps)[:, None], []
    for before, piece in pairwise(path):
        controls = [np.array(before[-1]), *map(np.array, piece)]
        while len(controls) > 1:
            controls = [(1 - t) * a + t * b for a, b in pairwise(controls)]
        points.append(controls[0])
    return np.concatenate(points)


def values(scene, points):
    scales = (scene.x, scene.y)
    return [float(s.origin) for s in scales] + points * [10.0**s.power for s in scales]


def paths(scene, name):
    return [path for layer in scene.layers if layer.style.name == name for path in layer.paths]


def coats(scene, name, points):
    """How many times an area is painted over each point; a hole counts as −1."""
    total = np.zeros(len(points), int)
    for outline in (sampled(path, 30) for path in paths(scene, name)):
        (x, y), (u, v) = outline.T, np.roll(outline, -1, axis=0).T
        total += int(np.sign((x * v - y * u).sum())) * Path(outline).contains_points(points)
    return total
