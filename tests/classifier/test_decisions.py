"""Losses, the reject option and impossible classes, and the proofs behind the floats."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from threadpoolctl import threadpool_info, threadpool_limits

import symboundary as sb
from symboundary.classifier import proved_forms
from symboundary.expressions import written as w
from symboundary.proof.theorems import Refuted
from tests.classifier.test_classifier import random_classes


def on_a_line(*means, priors=None, **rest):
    priors = priors or [None] * len(means)
    classes = [sb.Gaussian(mean=m, prior=p) for m, p in zip(means, priors, strict=True)]
    return sb.Model(classes, covariance=1, **rest)


@pytest.mark.parametrize("kind", ["shared", "diagonal", "full"])
@pytest.mark.parametrize("reject", [None, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_the_decision_has_the_least_risk(kind, reject, seed):
    random = np.random.default_rng(seed)
    classes = random_classes(random, 2, kind)
    loss = random.integers(1, 9, (3, 3)) * (1 - np.eye(3, dtype=int))
    X = random.normal(scale=4, size=(5000, 2))
    logs = [multivariate_normal(g.mean, g.covariance).logpdf(X) + np.log(g.prior) for g in classes]
    risks = np.vstack([loss @ softmax(logs, 0), np.full(len(X), reject or np.inf)])
    classifier = sb.Model(classes, loss=loss, reject=reject).classifier()
    assert np.array_equal(classifier.predict(X), np.array([*"123", "reject"])[risks.argmin(0)])
    assert np.allclose(classifier.predict_proba(X), softmax(logs, 0).T, rtol=1e-9, atol=1e-300)
    assert classifier.verify(X[:30]).disagreements == ()


def test_a_tie_of_risks_is_told_from_a_near_miss():
    # At 0 the posteriors are 0.9 and 0.1, so the first class risks just what rejecting costs.
    classifier = on_a_line(-1, 1, priors=[0.9, 0.1], reject=0.1).classifier()
    assert list(classifier.predict(["-1e-60", 0, "1e-60"])) == ["1", "1", "reject"]
    # By symmetry the outer classes tie at 0, where choosing the middle one is dear.
    classifier = on_a_line(-1, 0, 1, loss=[[0, 1, 2], [9, 0, 9], [2, 1, 0]]).classifier()
    assert list(classifier.predict([0, "1e-60", -1e200, 1e200])) == ["1", "3", "1", "3"]


@pytest.mark.parametrize(
    ("priors", "reject", "expected"),
    [([0.5, 0, 0.5], None, "1 1 3"), ([0.5, 0, 0.5], 0.2, "1 reject 3"), ([0, 1, 0], 0.2, "2 2 2")],
)
def test_a_class_of_prior_0_never_wins(priors, reject, expected):
    classifier = on_a_line(0, 2, 4, priors=priors, reject=reject).classifier()
    assert list(classifier.predict([0, 2, 4])) == expected.split()
    assert classifier.predict_proba([2])[0] == pytest.approx(priors)
    assert classifier.verify([0, 2, 4]).disagreements == ()
    with pytest.raises(sb.SymboundaryError, match="finite"):
        classifier.predict([np.nan])


def test_a_class_of_prior_0_is_left_out_of_a_derivation():
    with pytest.warns(sb.SymboundaryWarning, match="'2' never wins"):
        assert on_a_line(0, 2, 4, priors=[0.5, 0, 0.5]).boundary().shape == "point"
    with pytest.raises(sb.SymboundaryError, match="no boundary"):
        sb.derive(on_a_line(0, 2, priors=[1, 0]))


@pytest.mark.parametrize(
    "form",
    [
        lambda: proved_forms.linear.__wrapped__(centred=True),
        lambda: proved_forms.linear.__wrapped__(centred=False),
        proved_forms.quadratic.__wrapped__,
        proved_forms.quadratic_difference.__wrapped__,
    ],
)
@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("_HALF", w.number(1, 3)),
        ("_HALF", w.number(-1, 2)),
        ("_inner", lambda left, *rest: w.Neg(w.Product((w.Transpose(left), *rest)))),
    ],
)
def test_a_fault_in_a_form_never_reaches_numpy(form, name, fault, monkeypatch):
    monkeypatch.setattr(proved_forms, name, fault)
    with pytest.raises(Refuted):
        form()


def test_threads_get_the_serial_result_and_blas_gets_its_threads_back():
    classifier = sb.Model(random_classes(np.random.default_rng(0), 3, "full")).classifier()
    batches = np.random.default_rng(1).normal(size=(32, 20_000, 3))
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        found = list(pool.map(classifier.predict, batches))
        assert threadpool_info() == before
    assert np.array_equal(found, list(map(classifier.predict, batches)))
