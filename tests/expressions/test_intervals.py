"""The interval evaluator, against numpy and scipy, and against the definitions that it shortens."""

import random

import numpy as np
import pytest
from flint import arb
from scipy import linalg, stats

from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.intervals import evaluate
from symboundary.expressions.samples import Sample
from symboundary.expressions.written import Shape, ShapeError
from tests.proof.test_normal_form import expression

X, MEAN, COVARIANCE = names.point(), names.mean("a"), names.covariance("a")
DENSITY = w.Density(X, MEAN, COVARIANCE)


def floats(node, sample):
    return np.array([float(entry) for entry in evaluate(node, sample)])


@pytest.mark.parametrize("dimension", [1, 2, 3, 4])
def test_arrays_have_their_values(dimension):
    for seed in range(5):
        sample = Sample(dimension, seed, spread=23, grain=11)
        x, mean = floats(X, sample), floats(MEAN, sample)
        matrix = floats(COVARIANCE, sample).reshape(dimension, dimension)
        normal = stats.multivariate_normal(mean, matrix)
        for node, expected in [
            (DENSITY, normal.pdf(x)),
            (w.Log(w.times(w.number(2), DENSITY)), np.log(2) + normal.logpdf(x)),
            (w.times(X, w.Transpose(MEAN), COVARIANCE), np.outer(x, mean) @ matrix),
            (w.Power(COVARIANCE, w.number(-3, 2)), linalg.fractional_matrix_power(matrix, -1.5)),
            (w.Power(COVARIANCE, w.number(0)), np.eye(dimension)),
            (
                w.Fraction(w.Det(COVARIANCE), w.Trace(COVARIANCE)),
                linalg.det(matrix) / matrix.trace(),
            ),
            (w.Norm(w.minus(X, MEAN)), linalg.norm(x - mean)),
            (w.diag("j", w.Component(w.times(COVARIANCE, X), "j")), np.diag(matrix @ x)),
        ]:
            assert floats(node, sample) == pytest.approx(np.ravel(expected))


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_shortcut_for_a_density_is_its_definition(dimension):
    gap = w.minus(DENSITY, names.density_formula(DENSITY, scalar=False))
    for seed in range(5):
        (value,) = evaluate(gap, Sample(dimension, seed, spread=23, grain=11))
        assert value.contains(0) and value.rad() < 1e-60


def test_a_density_of_parts_that_do_not_fit_is_refused():
    with pytest.raises(ShapeError):
        evaluate(w.Density(X, names.mean("a", "1"), COVARIANCE), Sample(2, 1, spread=23))


def test_a_place_reaches_inside_every_kind_of_node():
    entries = w.sum_over(w.Over.FEATURES, "j", w.Group(names.point("j")))
    place = {names.point("1"): arb(3), names.point("2"): arb(4)}
    assert evaluate(w.Named(w.Name("u"), w.add(entries, w.Norm(X))), Sample(2, 0), place) == [12]


def test_indices_in_scope_mean_what_copies_of_the_body_do():
    def unrolled(node, sample):
        if not isinstance(node, w.Binder):
            return w.map_children(node, lambda child: unrolled(child, sample))
        bodies = [unrolled(body, sample) for body in w.instances(node, sample.indices(node.over))]
        if node.gather is w.Gather.DIAGONAL:
            return w.Grid(((bodies[0], w.number(0)), (w.number(0), bodies[1])))
        if node.gather is w.Gather.COLUMN:
            return w.Grid(tuple((body,) for body in bodies))
        return (w.Sum if node.gather is w.Gather.SUM else w.Product)(tuple(bodies))

    compared = 0
    for seed in range(200):
        original = expression(random.Random(seed), Shape.SCALAR, 3)
        sample = Sample(2, seed, ("a", "l"), 23, 11)
        if not any(isinstance(node, w.Sqrt) for node in w.walk(original)):
            (gap,) = evaluate(w.minus(original, unrolled(original, sample)), sample)
            assert gap.contains(0), seed
            compared += gap.is_finite()
    assert compared > 150


def test_the_work_inside_a_binder_is_counted():
    sample = Sample(4, 0)
    evaluate(w.sum_over(w.Over.FEATURES, "j", w.Exp(names.point("j"))), sample)
    assert sample.work == 1 + 4 * 2
