"""`predict` against scikit-learn's, on the same model and the same points."""

from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

import symboundary as sb
from tests.benchmarks.timing import Row, best_times

POINTS = 10**6


def data():
    """Iris petals (2, 3), wine (13, 3) and breast cancer (30, 2)."""
    X, y = datasets.load_iris(return_X_y=True)
    yield X[:, 2:], y
    yield datasets.load_wine(return_X_y=True)
    yield datasets.load_breast_cancer(return_X_y=True)


def around(X, count):
    """Rows of the data, each moved by noise of a tenth of the features' deviations."""
    random = np.random.default_rng(0)
    points = random.normal(scale=X.std(axis=0) / 10, size=(count, X.shape[1]))
    points += X[random.integers(len(X), size=count)]
    return points


def rows():
    peers = [
        ("diagonal", "GaussianNB", GaussianNB(), 2),
        ("full", "QDA", QuadraticDiscriminantAnalysis(tol=1e-12), 2),
        ("shared", "LDA", LinearDiscriminantAnalysis(store_covariance=True), 0.7),
    ]
    for X, y in data():
        points = around(X, POINTS)
        for assumption, name, peer, speedup in peers:
            classifier = sb.from_sklearn(peer.fit(X, y)).classifier()
            jobs = [partial(side.predict, points) for side in (classifier, peer)]
            assert np.array_equal(*(job() for job in jobs))
            work = f"`predict`, 10⁶ points, `{assumption}`, d = {X.shape[1]}, K = {len(set(y))}"
            yield Row(work, f"{name} `predict`", *best_times(*jobs, repeats=7), speedup=speedup)
