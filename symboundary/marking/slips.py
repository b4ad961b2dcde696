"""The boundaries that the usual slips lead to, so that a wrong answer can be told its cause."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from symboundary.exact import matrices
from symboundary.marking.answer_polynomials import Coefficients, of_quadric
from symboundary.model.covariances import Covariance
from symboundary.model.parameters import Parameters
from symboundary.regions import pair_quadrics


def _boundary(parameters: Parameters, pair: tuple[int, int]) -> Coefficients:
    return of_quadric(pair_quadrics.boundary(parameters, *pair))


def slipped(
    parameters: Parameters, pair: tuple[int, int], exact: Coefficients
) -> Iterator[tuple[str, Coefficients]]:
    """Each slip in words, with the boundary that it gives."""
    first, second = (parameters.classes[k] for k in pair)
    priors = sp.log(first.prior / second.prior)
    determinants = sp.log(second.covariance.determinant / first.covariance.determinant) / 2
    shifts = {
        "the priors are left out": -priors,
        "the ratio of the priors is upside down": -2 * priors,
        "the logarithm of the priors is not doubled with the rest": -priors / 2,
        "the terms in ln|Σ| are left out": -determinants,
        "the terms in ln|Σ| have the wrong sign": -2 * determinants,
        "the terms in ln|Σ| lack their factor ½": determinants,
        "the priors and the terms in ln|Σ| are left out": -priors - determinants,
        "the logarithm of the priors is to base 10": priors / sp.log(10) - priors,
    }
    for words, shift in shifts.items():
        if shift != 0:
            shifted = {**exact, (): exact.get((), 0) + shift}
            yield words, {key: value for key, value in shifted.items() if value != 0}
    if parameters.loss is not None:
        yield "the losses are left out", _boundary(parameters.without_loss(), pair)
    identity = matrices.diagonal([sp.S.One] * parameters.dimension)
    for words, change in {
        "the covariances are left out": lambda _: identity,
        "the correlations are left out": lambda own: matrices.diagonal(
            matrices.diagonal_of(own.matrix)
        ),
        "Σ is used in place of its inverse": lambda own: own.inverse,
    }.items():
        classes = tuple(
            replace(c, covariance=Covariance(change(c.covariance))) for c in parameters.classes
        )
        yield words, _boundary(replace(parameters, classes=classes), pair)
