"""The polynomial and the written discriminant, against scipy's density."""

import numpy as np
import pytest
import sympy as sp
from scipy.stats import multivariate_normal

import symboundary as sb
from symboundary.document.formula_builder import FormulaBuilder
from symboundary.expressions import written as w
from symboundary.model import discriminant
from symboundary.model.validation import validate
from symboundary.proof.evaluation import to_float


@pytest.mark.parametrize("seed", range(12))
def test_every_form_is_the_logarithm_of_the_prior_times_the_density(seed):
    source, size = np.random.default_rng(seed), 1 + seed % 3
    means, roots = source.integers(-4, 5, (2, size)), source.integers(-2, 3, (2, size, size))
    covariances = roots @ roots.transpose(0, 2, 1) + np.eye(size, dtype=int)
    given = list(zip(means, covariances, (0.3, 0.7), strict=True))
    model = validate([sb.Gaussian(mean=m, covariance=c, prior=p) for m, c, p in given])
    point = tuple(map(sp.Integer, source.integers(-5, 6, size)))
    wanted = [
        multivariate_normal(m, c).logpdf(np.array(point, float)) + np.log(p) for m, c, p in given
    ]
    shared, builder = size / 2 * np.log(2 * np.pi), FormulaBuilder()

    for own, truth in zip(model.discriminants, wanted, strict=True):
        arrays = (
            builder.column(point),
            builder.column(own.mean),
            builder.matrix(own.covariance.matrix),
        )
        density, prior = w.Density(*arrays), builder.write(own.prior)
        terms = discriminant.mahalanobis(density), discriminant.determinant(density), prior
        forms = [
            float(own.polynomial().at(point)),
            float(sp.log(own.height()) - own.squared_distance(point) / 2),
            to_float(discriminant.from_terms(*terms)),
            to_float(discriminant.log_joint(density, prior)) + shared,
        ]
        assert forms == pytest.approx([truth + shared] * 4)

    first, second = model.discriminants
    lead = first.weighted(sp.Integer(5)).minus(second).at(point)
    assert float(lead) == pytest.approx(wanted[0] + np.log(5) - wanted[1])
