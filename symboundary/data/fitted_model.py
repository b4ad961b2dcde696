"""The model that labelled data give, with a comment that says how it was estimated."""

from typing import Any

import sympy as sp

from symboundary.data.labelled_data import LabelledData
from symboundary.data.labels import in_order
from symboundary.errors import SymboundaryError, listed, located
from symboundary.model import estimation, given_values
from symboundary.model.assumptions import Assumption
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import Estimation, Parameters
from symboundary.model.validation import validate

_SMOOTH = "add to every variance with --smoothing 1e-6 (in Python, smoothing=1e-6)"


def smoothing_amount(given: Any) -> sp.Rational:
    """The user's `smoothing` as an exact number, from 0 up."""
    with located("smoothing"):
        amount = given_values.exact(given)
        if not amount.is_Rational or amount < 0:
            raise SymboundaryError(f"{given} is not allowed; give a number from 0 up, such as 1e-6")
    return amount


def estimate(
    data: LabelledData,
    assumption: Assumption,
    *,
    unbiased: bool,
    smoothing: sp.Rational,
    priors: Any,
) -> tuple[Parameters, str]:
    """The model, and a comment that says how it was estimated."""
    labels = in_order(list(data.moments))
    if len(labels) < 2:
        given = f"only the class {labels[0]!r}" if labels else "no rows"
        raise SymboundaryError(f"the data has {given}; a boundary needs two classes")
    sums = {str(label): data.moments[label] for label in labels}
    try:
        found = estimation.estimate(
            sums, data.features, Estimation(assumption, unbiased), smoothing
        )
    except estimation.Singular as error:
        raise SymboundaryError(f"{error}, or {_SMOOTH}") from None
    counts = {name: own.count for name, own in zip(sums, found, strict=True)}
    shared = found[0].covariance if assumption.is_shared else None
    classes = [
        Gaussian(
            name=label,
            mean=own.mean,
            covariance=None if shared else own.covariance,
            prior=prior,
        )
        for label, own, prior in zip(labels, found, _priors(priors, counts), strict=True)
    ]
    coding = {data.features[j]: coding.words for j, coding in data.codings.items()}
    parameters = validate(classes, features=data.features, covariance=shared, coding=coding)
    return parameters, _comment(sum(counts.values()), assumption, unbiased, smoothing, priors)


def _priors(given: Any, counts: dict[str, int]) -> list[Any]:
    """A prior for each class: its share by default, None for "equal", or the one given."""
    if given is None:
        return [sp.Rational(count, sum(counts.values())) for count in counts.values()]
    if isinstance(given, str) and given.strip().lower() == "equal":
        return [None] * len(counts)
    priors = (
        given_values.as_list(given)
        if given_values.is_list(given)
        else given_values.split(str(given))
    )
    if len(priors) != len(counts):
        raise SymboundaryError(
            f"priors: give 'equal', or one for each of {listed(list(counts))}, in that order"
        )
    return priors


def _comment(
    total: int, assumption: Assumption, unbiased: bool, smoothing: sp.Rational, priors: Any
) -> str:
    if assumption.is_shared:
        divisor = "n - K" if unbiased else "n"
        meaning = "n counts all the points" + (" and K the classes" if unbiased else "")
    else:
        divisor, meaning = "n - 1" if unbiased else "n", "n counts the points of the class"
    lines = [
        f"Fitted exactly to {total:,} points under the assumption {assumption.value}.",
        f"The divisor is {divisor} ({'unbiased' if unbiased else 'maximum likelihood'}), "
        f"where {meaning}.",
        "The priors are the classes' shares of the points."
        if priors is None
        else "The priors were given.",
    ]
    if smoothing:
        lines.append(f"Smoothing: {smoothing} was added to every variance.")
    return "\n".join(lines)
