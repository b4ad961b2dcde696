import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    RobustScaler,
    StandardScaler,
)

import symboundary as sb

pytestmark = pytest.mark.filterwarnings("ignore:The estimator.* holds only in the directions")

ESTIMATORS = [
    (GaussianNB, {}),
    (GaussianNB, {"var_smoothing": 1e-3}),
    (QDA, {"tol": 1e-12}),
    (QDA, {"reg_param": 0.1}),
    (QDA, {"solver": "eigen", "shrinkage": 0.2}),
    (LDA, {}),
    (LDA, {"store_covariance": True}),
    (LDA, {"tol": 0.3}),
    (LDA, {"solver": "lsqr"}),
    (LDA, {"solver": "lsqr", "shrinkage": "auto"}),
    (LDA, {"solver": "eigen"}),
    (LDA, {"solver": "eigen", "shrinkage": 0.3, "n_components": 1}),
]


def assert_reproduces(estimator, X):
    random = np.random.default_rng(0)
    around = np.repeat(X, 5, axis=0)
    points = np.vstack([X, around + random.normal(size=around.shape) * X.std(axis=0) / 2])
    classifier = sb.from_sklearn(estimator).classifier()
    assert np.array_equal(classifier.predict(points), estimator.predict(points))
    assert np.allclose(classifier.predict_proba(X), estimator.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize(("kind", "options"), ESTIMATORS)
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_reproduces_predict(name, kind, options, skewed):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    priors = ([0.8, 0.1, 0.1] if y.max() == 2 else [0.9, 0.1]) if skewed else None
    assert_reproduces(kind(priors=priors, **options).fit(X, y), X)


@pytest.mark.parametrize("solver", ["svd", "lsqr"])
def test_constant_and_repeated_features(solver):
    X, y = datasets.load_iris(return_X_y=True)
    X = np.column_stack([X, X[:, 0], np.full(len(X), 2.0)])
    assert_reproduces(LDA(solver=solver).fit(X, y), X)


def test_one_feature_and_priors_that_do_not_sum_to_one():
    X, y = datasets.load_iris(return_X_y=True)
    for estimator in (LDA(), LDA(solver="eigen"), QDA(priors=[3, 1, 1])):
        assert_reproduces(estimator.fit(X[:, :1], y), X[:, :1])


def test_an_edited_intercept_is_followed():
    X, y = datasets.load_iris(return_X_y=True)
    estimator = LDA(solver="lsqr").fit(X, y)
    estimator.intercept_[1] += 3
    assert_reproduces(estimator, X)


def test_keeps_labels_names_means_and_priors(tmp_path):
    iris = datasets.load_iris(as_frame=True)
    estimator = LDA(store_covariance=True).fit(iris.data, iris.target_names[iris.target])
    model = sb.from_sklearn(estimator)
    assert model.features == tuple(iris.feature_names)
    assert [c.name for c in model.classes] == ["setosa", "versicolor", "virginica"]
    assert [c.prior for c in model.classes] == [sp.Rational(1, 3)] * 3
    assert np.array_equal(np.array(model.classes[1].mean.T, float)[0], estimator.means_[1])
    ratio = np.array(model.classes[0].covariance, float) / estimator.covariance_
    assert np.allclose(ratio, 1) or np.allclose(ratio, 150 / 147)  # up to version 1.8
    model.save(tmp_path / "m.toml")
    assert sb.load(tmp_path / "m.toml") == model


def test_says_when_the_covariance_is_not_stored():
    with pytest.warns(sb.SymboundaryWarning, match="store_covariance=True"):
        sb.from_sklearn(LDA().fit(*datasets.load_iris(return_X_y=True)))


@pytest.mark.parametrize("kind", [GaussianNB, QDA, LDA])
@pytest.mark.parametrize(
    "scalers",
    [
        [StandardScaler()],
        [StandardScaler(with_mean=False), "passthrough", MinMaxScaler((-2, 5))],
        [make_pipeline(RobustScaler(with_scaling=False), MaxAbsScaler()), RobustScaler()],
    ],
)
def test_a_pipeline_gives_the_model_in_the_original_units(scalers, kind):
    X, y = datasets.load_iris(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(*scalers, kind()).fit(X, y)
    model = sb.from_sklearn(pipeline)
    assert model.features == tuple(X.columns)
    assert np.allclose(np.array(model.classes[2].mean, float).ravel(), X[y == 2].mean())
    assert np.allclose(model.classifier().predict_proba(X), pipeline.predict_proba(X), atol=1e-7)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", [GaussianNB, QDA, LDA])
@pytest.mark.parametrize("priors", [[0.5, 0, 0.5], [0, 0, 1]])
def test_a_class_of_prior_0_never_wins(kind, priors):
    X, y = datasets.load_iris(return_X_y=True)
    options = {"solver": "lsqr"} if kind is LDA else {}
    estimator = kind(priors=priors, **options).fit(X, y)
    classifier = sb.from_sklearn(estimator).classifier()
    assert np.array_equal(classifier.predict(X), estimator.predict(X))
    assert not classifier.predict_proba(X)[:, np.equal(priors, 0)].any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("divisor", [150, 147])
def test_the_covariance_of_an_lda_is_the_pooled_one_that_it_predicts_with(divisor):
    """Up to scikit-learn 1.8, coef_ rests on the divisor n − K; covariance_ always on n."""
    X, y = datasets.load_iris(return_X_y=True)
    scatter = sum(49 * np.cov(X[y == k].T) for k in range(3))
    estimator = LDA(store_covariance=True).fit(X, y)
    estimator.coef_ = estimator.means_ @ np.linalg.inv(scatter / divisor)
    estimator.intercept_ = -(estimator.coef_ * estimator.means_).sum(axis=1) / 2
    found = np.array(sb.from_sklearn(estimator).classes[0].covariance, float)
    assert np.allclose(found, scatter / divisor, rtol=1e-9, atol=0)


def test_says_when_the_stored_covariance_is_not_the_one_in_use():
    estimator = LDA(store_covariance=True, priors=[0.8, 0.1, 0.1])
    with pytest.warns(sb.SymboundaryWarning, match="not the one that it predicts with"):
        sb.from_sklearn(estimator.fit(*datasets.load_iris(return_X_y=True)))


def test_refusals_give_the_reason():
    class Cautious(GaussianNB):
        def predict(self, X):
            return np.zeros(len(X))

    X, y = [[0, 1], [1, 1], [3, 0], [5, 2]], [0, 0, 1, 1]
    for estimator, reason in [
        (GaussianNB(), "not fitted"),
        (LogisticRegression().fit(X, y), "cannot convert a LogisticRegression"),
        (make_pipeline(Normalizer(), GaussianNB()).fit(X, y), "Normalizer does more"),
        (make_pipeline(MinMaxScaler(clip=True), GaussianNB()).fit(X, y), "without clipping"),
        (make_pipeline(StandardScaler(), GaussianNB()), "not fitted"),
        (Cautious().fit(X, y), "rule of its own"),
        (GaussianNB(var_smoothing=0).fit(X, y), "class '0'.* must be positive"),
    ]:
        with pytest.raises(sb.SymboundaryError, match=reason):
            sb.from_sklearn(estimator)


def test_scikit_learn_and_pandas_are_never_imported():
    modules = "import sys, symboundary.data.sklearn_estimators, symboundary.data.fitted_model"
    script = f"{modules}; assert not {{'sklearn', 'pandas'}} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
