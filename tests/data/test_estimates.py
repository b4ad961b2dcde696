from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from sklearn import datasets

import symboundary as sb
from symboundary.model.assumptions import Assumption
from tests.support import EXAMPLES

POINTS = [[3, 4], [2, 6], [4, 6], [3, 8], [3, 0], [1, -2], [3, -4], [5, -2]]
LABELS = ["a"] * 4 + ["b"] * 4


def test_the_published_parabola():
    x1, x2 = sp.symbols("x1 x2")
    (curve,) = sp.solve(sb.fit(POINTS, LABELS, assume="full").boundary().expression, x2)
    coefficients = [float(c) for c in sp.Poly(curve, x1).all_coeffs()]
    assert coefficients == pytest.approx([0.1875, -1.125, 3.514], abs=3e-4)


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("assumption", Assumption)
def test_agrees_with_numpy(assumption, unbiased, tmp_path):
    X, y = datasets.load_wine(return_X_y=True)
    X, counts = X[:, :4], np.bincount(y)
    spreads = [np.cov(X[y == k].T, ddof=unbiased) for k in range(3)]
    if assumption.is_shared:
        spreads = [np.average(spreads, axis=0, weights=counts - unbiased)] * 3
    if assumption.is_diagonal:
        spreads = [np.diag(np.diag(s)) for s in spreads]
    if assumption.is_spherical:
        spreads = [np.trace(s) / 4 * np.eye(4) for s in spreads]
    model = sb.fit(X, y, assume=assumption.value, unbiased=unbiased)
    assert model.assumption == assumption.value
    for k, own in enumerate(model.classes):
        assert (own.name, own.prior) == (k, sp.Rational(int(counts[k]), len(y)))
        assert np.allclose(np.array(own.mean.T, float), X[y == k].mean(axis=0), rtol=1e-12)
        assert np.allclose(np.array(own.covariance, float), spreads[k], rtol=1e-10, atol=0)
    model.save(tmp_path / "m.toml")
    assert sb.load(tmp_path / "m.toml") == model
    divisor = "n" if not unbiased else "n - K" if assumption.is_shared else "n - 1"
    assert f"divisor is {divisor} (" in (tmp_path / "m.toml").read_text()


def test_every_container_gives_the_same_exact_model():
    iris = datasets.load_iris(as_frame=True)
    model = sb.fit(EXAMPLES / "iris.csv", "species")
    names, labels = model.features, iris.target_names[iris.target]
    frame = iris.data.set_axis(names, axis=1)
    assert model.classes[0].mean[0] == sp.Rational("5.006")
    assert sb.fit(frame, labels) == model
    assert sb.fit(frame.assign(kind=labels)[::-1], "kind") == model
    for X in (frame.to_numpy(), frame.to_numpy("float32"), frame.to_numpy().tolist()):
        assert sb.fit(X, labels, features=names) == model
    assert sb.fit(frame, labels, features=names[:1:-1]).features == names[:1:-1]


def test_sums_are_exact_across_batches_and_far_from_the_origin():
    count = 30_000
    model = sb.fit(10**17 + np.arange(count), np.arange(count) % 2)
    assert model.classes[0].covariance[0] == Fraction((count // 2) ** 2 - 1, 3)


def test_scale_is_no_reason_to_refuse():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    model = sb.fit(X, y, assume="full")
    assert np.mean(model.classifier().predict(X) == y) > 0.97
    assert sb.fit(np.array(POINTS) * [1e-150, 1e150], LABELS).assumption == "diagonal"


@pytest.mark.parametrize(
    ("third", "assume", "message"),
    [
        ([7, 7, 7, 7, 1, 2, 4, 8], "diagonal", "class 'a': 'x3' is constant within this class"),
        ([7, 7, 7, 7, 1, 1, 1, 1], "shared", "'x3' is constant within every class"),
        ([1, 2, 4, 9, 6, 2, 6, 10], "full", "class 'b': .*'x3' is a linear function of 'x1', so"),
        ([0.1 * a + b / 3 for a, b in POINTS], "shared", "'x3' is a linear function of 'x1', 'x2'"),
    ],
)
def test_a_singular_covariance_is_named_and_can_be_smoothed(third, assume, message):
    X = np.column_stack([POINTS, third])
    with pytest.raises(sb.SymboundaryError, match=f"{message}.*--smoothing"):
        sb.fit(X, LABELS, assume=assume)
    model = sb.fit(X, LABELS, assume=assume, smoothing=0.001)
    unsmoothed = sp.Rational(5, 4) if assume == "shared" else sp.S.Half
    assert model.classes[0].covariance[0, 0] == unsmoothed + sp.Rational(1, 1000)


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        (POINTS[:6], LABELS[:6], {}, "class 'b': 2 points .* need at least 3"),
        (POINTS[:5], LABELS[:5], {}, "class 'b': .*one point"),
        (POINTS[:5], LABELS[:5], {"unbiased": True, "smoothing": 1}, "no unbiased variance"),
        (POINTS, ["a"] * 8, {}, "only the class 'a'"),
        ([], [], {}, "no rows"),
        (POINTS, LABELS[1:], {}, "list of 8 labels"),
        (POINTS, [*LABELS[1:], None], {}, "row 7: the label is missing"),
        (POINTS, [0.0] * 7 + [np.nan], {}, "row 7: the label is missing"),
        (POINTS, [*LABELS[1:], "B"], {}, "'B' differs from 'b'"),
        (POINTS, [1] * 4 + ["1"] * 4, {}, "'1' differs from 1"),
        (np.array([*POINTS[1:], [1, np.nan]]), LABELS, {}, "row 7 .*'x2': nan"),
        (np.arange(99), np.arange(99), {}, "more than 50 different labels"),
        (np.zeros((8, 201)), LABELS, {}, "201 features"),
        (POINTS, LABELS, {"smoothing": -1}, "smoothing: -1"),
        (POINTS, LABELS, {"assume": "ful"}, "did you mean 'full'"),
    ],
)
def test_refusals(X, y, options, message):
    with pytest.raises(sb.SymboundaryError, match=message):
        sb.fit(X, y, **options)


def test_classes_are_sorted_with_numbers_by_value():
    model = sb.fit(range(8), ["b", "10", "9", "a"] * 2)
    assert [c.name for c in model.classes] == ["9", "10", "a", "b"]
