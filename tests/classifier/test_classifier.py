import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy.special import softmax
from scipy.stats import multivariate_normal
from threadpoolctl import threadpool_info

import symboundary as sb
from symboundary.classifier import lambdified
from tests.support import cases


def two(first, second, spreads=(1, 1), priors=(None, None), **rest):
    described = zip("ab", (first, second), spreads, priors, strict=True)
    classes = [sb.Gaussian(name=n, mean=m, covariance=c, prior=p) for n, m, c, p in described]
    return sb.Model(classes, **rest).classifier()


def random_classes(random, size, kind):
    def spread():
        root = random.integers(-3, 4, size=(size, size))
        matrix = root @ root.T + np.eye(size, dtype=int)
        return np.diag(np.diag(matrix)) if kind == "diagonal" else matrix

    shared = spread()
    return [
        sb.Gaussian(
            mean=random.integers(-30, 30, size) / 10,
            covariance=shared if kind == "shared" else spread(),
            prior=prior,
        )
        for prior in (0.2, 0.3, 0.5)
    ]


@pytest.mark.parametrize("kind", ["shared", "diagonal", "full"])
@pytest.mark.parametrize("size", [1, 2, 7])
def test_agrees_with_scipy(kind, size):
    random = np.random.default_rng(size)
    classes = random_classes(random, size, kind)
    X = random.normal(scale=4, size=(40_000, size))
    logs = [multivariate_normal(g.mean, g.covariance).logpdf(X) + np.log(g.prior) for g in classes]
    classifier = sb.Model(classes).classifier()
    assert np.array_equal(classifier.predict(X), np.array(["1", "2", "3"])[np.argmax(logs, 0)])
    assert np.allclose(classifier.predict_proba(X), softmax(logs, 0).T, rtol=1e-9, atol=1e-300)


def test_works_in_100_dimensions():
    random = np.random.default_rng(0)
    banded = 4 * np.eye(100, dtype=int) + np.eye(100, k=1, dtype=int) + np.eye(100, k=-1, dtype=int)
    X = random.normal(scale=1.9, size=(500, 100))
    logs = [multivariate_normal(np.zeros(100), c).logpdf(X) for c in (banded, 3)]
    classifier = two([0] * 100, [0] * 100, (banded, 3))
    assert np.array_equal(classifier.predict(X) == "a", logs[0] > logs[1])
    assert classifier.verify(X[:20]).disagreements == ()


@pytest.mark.parametrize("case", cases("boundaries"))
def test_every_numeric_case_verifies(case):
    model = sb.load(case["path"])
    if model._parameters.symbols:
        with pytest.raises(sb.SymboundaryError, match="needs numbers"):
            model.classifier()
        return
    random = np.random.default_rng(0)
    means = np.array([list(c.mean) for c in model.classes], dtype=float)
    X = np.vstack([mean + random.integers(-6, 7, (25, len(mean))) / 2 for mean in means])
    found = model.classifier().verify(X)
    assert (found.points, found.disagreements) == (len(X), ())
    assert found.max_deviation < 1e-9


@pytest.mark.parametrize("shift", [0, 10**9, 10**30])
@pytest.mark.parametrize("spreads", [(1, 1), ([1, 1], [1, "1/4"]), ([[2, 1], [1, 2]],) * 2])
def test_points_a_hair_from_the_boundary(shift, spreads):
    hair, priors = Fraction(1, 10**40), (None, None)
    if spreads[0] != spreads[1]:
        priors = ("2/3", "1/3")  # cancels the determinants, so the boundary passes (0.2, 0)
    low, middle, high = (shift + Fraction(k, 10) for k in (1, 2, 3))
    classifier = two([low, 0], [high, 0], spreads, priors)
    X = [[middle - hair, 0], [middle, 0], [middle + hair, 0]]
    assert classifier.predict(X).tolist() == ["a", "a", "b"]
    assert classifier.predict_proba(X)[1] == pytest.approx([0.5, 0.5], rel=1e-7)


def test_neighbouring_floats_at_an_irrational_threshold():
    threshold = (1 + 2 * sp.log(sp.Rational(7, 3))) / 2
    X = float(threshold) + np.arange(-5, 6) * np.spacing(float(threshold))
    expected = ["a" if sp.Rational(str(x)) < threshold.evalf(50) else "b" for x in X]
    assert set(expected) == {"a", "b"}
    assert two(0, 1, priors=(0.7, 0.3)).predict(X).tolist() == expected


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("order", [1, -1])
def test_a_float_is_the_decimal_that_prints_it(kind, order):
    classifier = two(*[0, 0.2][::order])
    for X in (np.array([[0.1]], kind), [[kind(0.1)]], pd.DataFrame({"x1": np.array([0.1], kind)})):
        assert classifier.predict(X).tolist() == ["a"]
        assert classifier.predict_proba(X)[0] == pytest.approx([0.5, 0.5], abs=1e-15)


def test_large_integers_neither_wrap_nor_round():
    base = 2**62
    classifier = two([base, 0], [base + 3, 0], (1, [1, "1/4"]), ("2/3", "1/3"))
    column = [base + 1, base + 2]
    for X in (
        np.array([[x, 0] for x in column]),
        [[x, 0.0] for x in column],
        pd.DataFrame({"x1": column, "x2": 0.0}),
        [[Decimal(x), "0"] for x in column],
    ):
        assert classifier.predict(X).tolist() == ["a", "b"]


def test_posteriors_near_a_billion_are_accurate():
    far, near = two([1e9 + 0.1, 1e9], [1e9 + 2, 1e9], (1, 2)), two([0.1, 0], [2, 0], (1, 2))
    found = far.predict_proba([[1000000001.3, 999999999.9]])
    assert found == pytest.approx(near.predict_proba([[1.3, -0.1]]), rel=1e-12)


@pytest.mark.parametrize("unit", ["1e400", "1e-400", "1e120", "1e-160"])
@pytest.mark.parametrize("ratio", [1, 4])
def test_parameters_outside_the_range_of_floats(unit, ratio):
    scaled = two(0, f"3*{unit}", (f"{unit}^2", f"{ratio}*{unit}^2"))
    X, plain = [-9, 0, 1, 2, 9], two(0, 3, (1, ratio))
    points = [f"{x}*{unit}" for x in X]
    assert np.array_equal(scaled.predict(points), plain.predict(X))
    assert scaled.predict_proba(points) == pytest.approx(plain.predict_proba(X), rel=1e-12)


@pytest.mark.filterwarnings("error")
def test_points_whose_scores_overflow():
    X = [-1.7e308, -1e200, 5e-324, 1e160, 1.7e308]
    assert two(0, 1, (1, 2)).predict(X).tolist() == list("bbabb")
    assert two(0, 9).predict(X).tolist() == list("aaabb")
    assert two(0, 9).predict_proba(X)[[0, -1]].tolist() == [[1, 0], [0, 1]]


def test_a_full_covariance_that_floats_cannot_invert():
    nearly_one = 1 - Fraction(1, 10**90)
    classifier = two([0, 0], [0, 0], ([[1, nearly_one], [nearly_one, 1]], 1))
    assert classifier.predict([[0.3, 0.3], [0.1 + 0.2, 0.3]]).tolist() == ["a", "b"]
    tiny = [["2e-400", "1e-400"], ["1e-400", "2e-400"]]
    assert two([0, 0], [0, 0], (tiny, 1)).predict([[1e-200, 0], [1, 0]]).tolist() == ["a", "b"]


def test_roots_in_a_full_covariance():
    spread = [["sqrt(5)", "sqrt(2)/2"], ["sqrt(2)/2", "1 + sqrt(3)"]]
    X = np.random.default_rng(0).normal(scale=2, size=(50, 2))
    for other in (spread, "sqrt(2)"):
        found = two([0, 0], ["sqrt(3)", 1], (spread, other)).verify(X)
        assert found.disagreements == ()
        assert found.max_deviation < 1e-14


def test_a_tie_between_roots():
    for means in ((0, "2*sqrt(2)"), ("2*sqrt(2)", 0)):
        assert two(*means, ("sqrt(3)",) * 2).predict(["sqrt(2)"]).tolist() == ["a"]
    assert two(0, "2*sqrt(2)").predict([1.414213562373095, 2**0.5]).tolist() == ["a", "b"]


def test_a_tie_goes_to_the_first_of_those_that_win():
    means = [[9, 9], [1, 0], [-1, 0], [0, 1]]
    classifier = sb.Model([sb.Gaussian(mean=m) for m in means], covariance=1).classifier()
    ties = {}
    assert classifier._positions([[0, 0], [-1, 1], [0, 2]], ties).tolist() == [1, 2, 3]
    assert ties == {0: [1, 2, 3], 1: [2, 3]}


@pytest.mark.parametrize("spreads", [(1, 1), (1, 2)])
def test_a_loss_moves_the_decision_and_not_the_posteriors(spreads):
    plain, costly = two(0, 2, spreads), two(0, 2, spreads, loss=[[0, 1], [5, 0]])
    X = np.linspace(-1, 4, 101)
    posteriors = plain.predict_proba(X)
    assert costly.predict_proba(X) == pytest.approx(posteriors)
    assert np.array_equal(costly.predict(X) == "a", 5 * posteriors[:, 0] > posteriors[:, 1])
    assert costly.verify(X).max_deviation < 1e-12


def test_verify_reports_a_planted_error(monkeypatch):
    right = lambdified._floats
    monkeypatch.setattr(lambdified, "_floats", lambda vector: right(vector) + 0.5)
    found = two(0, 2).verify([-5, 0.9, 5])
    assert found.disagreements == (1,)
    assert found.max_deviation > 0.05


def test_survives_pickling():
    classifier = two([0, 0], [1, 1], (1, [[2, 1], [1, 2]]))
    X = np.random.default_rng(0).normal(size=(50, 2))
    copy = pickle.loads(pickle.dumps(classifier))
    assert np.array_equal(copy.predict_proba(X), classifier.predict_proba(X))


def test_blas_gets_its_threads_back_after_a_refusal():
    before = threadpool_info()
    with pytest.raises(sb.SymboundaryError):
        two(0, 1).predict(np.full(200, np.nan))
    assert threadpool_info() == before


def test_labels_keep_their_type():
    for names in ([3, 1], [0, "other"], [True, False]):
        model = sb.Model([sb.Gaussian(name=n, mean=k, std=1) for k, n in enumerate(names)])
        assert model.classifier().predict([0, 1]).tolist() == names


def test_a_data_frame_is_matched_by_name():
    classifier = two([0, 0], [4, 0], features=["length", "fin width"])
    frame = pd.DataFrame({"note": ["x", "y"], "Fin_Width": [9, 0], "length": [0, 9]})
    assert classifier.predict(frame).tolist() == ["a", "b"]
    assert classifier.predict(frame.iloc[0]).tolist() == ["a"]
    assert classifier.predict(pd.DataFrame([[9, 0]])).tolist() == ["b"]
    with pytest.raises(sb.SymboundaryError, match="no column is called 'length'"):
        classifier.predict(frame[["note", "Fin_Width"]])


def test_no_points():
    classifier = two([0, 0], [1, 1])
    assert classifier.predict(np.empty((0, 2))).shape == (0,)
    assert classifier.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize("spreads", [(1, 1), (1, [2, 1]), ([[2, 1], [1, 2]], 1)])
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.array([[0, 0], [0, np.nan]]), "row 1 .*'x2': nan is not a finite"),
        ([[0, np.inf]], "not a finite"),
        ([[0, None]], "expected a number"),
        (pd.DataFrame({"x1": [0], "x2": pd.array([None], "Int64")}), "row 0 .*'x2'"),
        ([[0, "high"]], "not a number"),
        ([[1, 2, 3]], "needs 2 values"),
        ([1, 2, 3, 4], "needs 2 values"),
        ([[1, 2], [3]], "not a table"),
        (np.zeros((2, 2, 2)), "not a table"),
        (np.zeros((1, 2), complex), "real numbers"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
    ],
)
def test_bad_points_are_refused(X, message, spreads):
    classifier = two([0, 0], [1, 0], spreads)
    for method in (classifier.predict, classifier.predict_proba, classifier.verify):
        with pytest.raises(sb.SymboundaryError, match=message):
            method(X)
