"""Models for the geometry and figure tests, and scipy's view of them."""

import random

import numpy as np
from scipy.stats import multivariate_normal

import symboundary as sb
from symboundary.api.model import parameters_of
from tests.support import CASES


def model(*classes, **options):
    """Each class is (mean, covariance) or (mean, covariance, prior)."""
    keys = ("mean", "covariance", "prior")
    return sb.Model([sb.Gaussian(**dict(zip(keys, c, strict=False))) for c in classes], **options)


def parameters(*classes, **options):
    return parameters_of(model(*classes, **options))


def case(name):
    return parameters_of(sb.load(CASES / "boundaries" / f"{name}.toml"))


def random_classes(seed, count, dimension=2, *, shared=False, reach=4):
    """Small whole numbers, which make coincidences likely."""
    rng = random.Random(seed)

    def covariance():
        root = np.array([[rng.randint(-1, 1) for _ in range(dimension)] for _ in range(dimension)])
        return (root @ root.T + rng.randint(1, 2) * np.eye(dimension, dtype=int)).tolist()

    common = covariance()
    means = [[rng.randint(-reach, reach) for _ in range(dimension)] for _ in range(count)]
    return [(mean, common if shared else covariance()) for mean in means]


def scores(parameters, points):
    """ln(prior × density) of each class at each point, from scipy."""
    points = np.array(points, dtype=float).reshape(-1, parameters.dimension)
    columns = []
    for index, own in enumerate(parameters.classes):
        mean, covariance = np.array(own.mean, float), np.array(own.covariance.matrix, float)
        density = multivariate_normal(mean, covariance).logpdf(points)
        columns.append(np.atleast_1d(density) + np.log(float(parameters.weight(index))))
    return np.column_stack(columns)


# Two classes for each shape in the plane.
SHAPES = {
    "line": [([0, 0], [[2, 1], [1, 2]], "0.7"), ([3, 1], [[2, 1], [1, 2]], "0.3")],
    "circle": [([1, 2], 2), ([0, 0], 1)],
    "ellipse": [([0, 0], [[2, 1], [1, 2]]), ([2, 1], [6, 5])],
    "parabola": [([3, 6], ["1/2", 2]), ([3, -2], 2)],
    "hyperbola": [([0, 0], [[3, 1], [1, 1]]), ([2, 1], [1, 3])],
    "intersecting lines": [([0, 0], [1, 4]), ([0, 0], [4, 1])],
    "parallel lines": [([0, 0], [[2, 1], [1, 2]]), ([0, 0], [[5, 4], [4, 5]])],
    "double line": [([0, 0], [1, 1], "1/3"), ([0, 0], [1, 4], "2/3")],
    "point": [([1, 1], 1, "1/5"), ([1, 1], 4, "4/5")],
    "empty": [([0, 0], 1, "1/10"), ([0, 0], 4, "9/10")],
    "everywhere": [([0, 0], 1), ([0, 0], 1)],
}
