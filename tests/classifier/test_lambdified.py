"""The error bounds, against mpmath at 80 digits."""

import mpmath
import numpy as np
import pytest

import symboundary as sb
from symboundary.classifier.lambdified import discriminants


def awkward_classes(random, kind):
    """Badly scaled, strongly correlated and far from the origin, each to a random degree."""
    size = random.integers(1, 5)
    units = 10.0 ** random.integers(-6, 7, size)
    centre = units * 10.0 ** random.integers(0, 10)

    def spread():
        root = random.normal(size=size) + random.normal(size=(size, size)) / 10 ** random.integers(
            4
        )
        matrix = (root * units).T @ (root * units)
        return np.diag(np.diag(matrix)) if kind == "diagonal" else (matrix + matrix.T) / 2

    shared = spread()
    classes = [
        sb.Gaussian(
            mean=centre + units * random.normal(size=size),
            covariance=shared if kind == "shared" else spread(),
        )
        for _ in range(3)
    ]
    return classes, centre + units * random.normal(size=(6, size)) * 10.0 ** random.integers(-1, 3)


def precise(array):
    return mpmath.matrix(np.asarray(array).astype(str).tolist())


def differences(classes, point):
    scores = []
    for own in classes:
        offset, spread = precise(point) - precise(own.mean), precise(own.covariance)
        scores.append(-((offset.T * spread**-1 * offset)[0] + mpmath.log(mpmath.det(spread))) / 2)
    return [score - scores[0] for score in scores]


@pytest.mark.parametrize("kind", ["shared", "diagonal", "full"])
@mpmath.workdps(80)
def test_the_error_is_within_its_bounds(kind):
    random, checked = np.random.default_rng(1), 0
    for _ in range(40):
        classes, X = awkward_classes(random, kind)
        form = discriminants(sb.Model(classes)._parameters)
        scores, errors = form.scores(X)
        for at, point in enumerate(X):
            for k, true in enumerate(differences(classes, point)):
                found = mpmath.mpf(scores[k, at]) - scores[0, at]
                assert not abs(found - true) > errors[k, at] + errors[0, at]
                checked += np.isfinite(errors[k, at])
        for points in (X, X.astype(np.float32)):
            scores, bound = form.screen(points.astype(float), np.finfo(points.dtype))
            for at, point in enumerate(points):
                for k, true in enumerate(differences(classes, point)):
                    assert abs(scores[k, at] - true) <= bound
    assert checked > 600


@pytest.mark.parametrize("spread", [1, [1, 2], [[2, 1], [1, 2]]])
def test_the_bound_is_small_near_a_billion(spread):
    classes = [sb.Gaussian(mean=[1e9 + k, 1e9], covariance=c) for k, c in enumerate([1, spread])]
    X = 1e9 + np.random.default_rng(0).normal(size=(100, 2))
    assert discriminants(sb.Model(classes)._parameters).scores(X)[1].max() < 1e-5
