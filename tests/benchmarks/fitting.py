"""The exact fit and boundary of the breast cancer data, against a plain sympy script."""

import sympy as sp
from sklearn.datasets import load_breast_cancer
from sympy.core.cache import clear_cache

import symboundary as sb
from tests.benchmarks.timing import Row, best_times


def ours(X, y):
    clear_cache()
    return sb.fit(X, y, assume="full").boundary().expression


def plain_sympy(X, y):
    clear_cache()
    x = sp.Matrix(sp.symbols(f"x1:{X.shape[1] + 1}"))
    scores = []
    for label in (0, 1):
        rows = sp.Matrix([[sp.Rational(str(v)) for v in row] for row in X[y == label].tolist()])
        ones = sp.ones(rows.rows, 1)
        mean = rows.T * ones / rows.rows
        centred = rows - ones * mean.T
        covariance = centred.T * centred / rows.rows
        distance = ((x - mean).T * covariance.inv() * (x - mean))[0]
        prior = sp.Rational(rows.rows, len(X))
        scores.append(-distance / 2 - sp.log(covariance.det()) / 2 + sp.log(prior))
    return sp.expand(scores[0] - scores[1], log=False)


def rows():
    X, y = load_breast_cancer(return_X_y=True)
    results = {}
    jobs = [lambda side=side: results.update({side: side(X, y)}) for side in (ours, plain_sympy)]
    times = best_times(*jobs, repeats=3)
    difference = results[ours] - results[plain_sympy]
    assert difference.is_number and abs(difference.evalf(30)) < 1e-20
    work = "Exact fit and boundary, breast cancer, `full`"
    yield Row(work, "sympy's `inv`, `det` and `expand`", *times, speedup=12)
