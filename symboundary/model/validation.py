"""From a user's description of a model to `Parameters`, or to a refusal that names the fault."""

import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import sympy as sp

from symboundary.algebra import rational
from symboundary.algebra.constants import decimal, sign, tidy
from symboundary.algebra.matrices import Matrix, Vector
from symboundary.errors import SymboundaryError, SymboundaryWarning, located
from symboundary.model import covariances, limits, values
from symboundary.model.covariances import require_positive, shown
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import ClassParameters, Covariance, Parameters, default_features

_PRIOR_TOLERANCE = sp.Rational(2, 100)


def validate(
    classes: Iterable[Gaussian],
    *,
    features: Iterable[str] | None = None,
    covariance: Any = None,
    loss: Any = None,
) -> Parameters:
    given = _listed(classes)
    labels: list[Hashable] = [str(k) if g.name is None else g.name for k, g in enumerate(given, 1)]
    names = _distinct_names(labels, "class")
    places = [f"class {name!r}" for name in names]
    means = _means(given, places)
    conditions: list[sp.Expr] = []
    spreads = _covariances(given, places, covariance, len(means[0]), conditions)
    priors = _priors(given, places, conditions)
    with located("loss"):
        costs = None if loss is None else _loss(loss, len(given), conditions)
    with located("features"):
        columns = _features(features, len(means[0]))
    parameters = Parameters(
        tuple(map(ClassParameters, names, means, spreads, priors, labels)),
        columns,
        costs,
        _independent(conditions),
    )
    _require_distinct_symbols(parameters.symbols)
    return parameters


def _require_distinct_symbols(symbols: Iterable[sp.Symbol]) -> None:
    """mu1, mu_1 and μ1 would be printed alike, and a true formula would then read as false."""
    seen: dict[tuple[str, ...], sp.Symbol] = {}
    for symbol in symbols:
        first = seen.setdefault(
            tuple(map(values.spelled_out, re.findall(r"\d+|[^\d_]+", symbol.name))), symbol
        )
        if first != symbol:
            raise SymboundaryError(
                f"two different symbols, {first} and {symbol}, would look the same; use one of "
                "them, or rename one"
            )


def _independent(conditions: list[sp.Expr]) -> Vector:
    """Without the conditions that the others imply, as σ > 0 does σ² > 0."""
    kept = list(conditions)
    for condition in conditions:
        if sign(condition, others := [other for other in kept if other != condition]) == 1:
            kept = others
    return tuple(kept)


def _listed(classes: Iterable[Gaussian]) -> list[Gaussian]:
    given = list(classes) if values.is_list(classes) else [classes]
    if not 2 <= len(given) <= limits.MAX_CLASSES:
        raise SymboundaryError(
            f"a model needs from 2 to {limits.MAX_CLASSES} classes, but this one has {len(given)}"
        )
    checked = [g for g in given if isinstance(g, Gaussian)]
    if len(checked) < len(given):
        raise SymboundaryError("each class must be a Gaussian(mean=…, covariance=…)")
    return checked


def _distinct_names(labels: Sequence[Hashable], what: str) -> tuple[str, ...]:
    seen: set[str] = set()
    for label in labels:
        name = unicodedata.normalize("NFC", str(label)).strip()
        if values.is_list(label) or not isinstance(label, Hashable) or not name:
            raise SymboundaryError(f"{label!r} is no {what} name; give a word or a number")
        if len(name) > limits.MAX_NAME_LENGTH:
            raise SymboundaryError(f"a {what} name has at most {limits.MAX_NAME_LENGTH} characters")
        if any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in str(label)):
            raise SymboundaryError(f"remove the line break or control character from {label!r}")
        if name in seen:
            raise SymboundaryError(f"the {what} name {name!r} is used twice; rename one")
        seen.add(name)
    return tuple(map(str, labels))


def _means(given: list[Gaussian], places: list[str]) -> list[Vector]:
    means: list[Vector] = []
    for gaussian, place in zip(given, places, strict=True):
        with located(f"{place}, mean"):
            if gaussian.mean is None:
                raise SymboundaryError("it is missing; add one, such as mean = [0, 0]")
            means.append(values.vector(gaussian.mean))
            if len(means[-1]) != len(means[0]):
                raise SymboundaryError(
                    f"it has {len(means[-1])} entries, but the mean of {places[0]} has "
                    f"{len(means[0])}; give every class the same dimension"
                )
    return means


def _covariances(
    given: list[Gaussian], places: list[str], shared: Any, size: int, conditions: list[sp.Expr]
) -> list[Covariance]:
    with located("shared covariance"):
        common = None if shared is None else covariances.from_covariance(shared, size, conditions)
    found: list[Covariance] = []
    for gaussian, place in zip(given, places, strict=True):
        with located(f"{place}, {'covariance' if gaussian.std is None else 'std'}"):
            sources = [s for s in (common, gaussian.covariance, gaussian.std) if s is not None]
            if len(sources) != 1:
                raise SymboundaryError(
                    f"it is {'given twice' if sources else 'missing'}; give each class either a "
                    "covariance or a std, or give one covariance for all classes"
                )
            if common is not None:
                matrix = common
            elif gaussian.std is not None:
                matrix = covariances.from_deviations(gaussian.std, size, conditions)
            else:
                matrix = covariances.from_covariance(gaussian.covariance, size, conditions)
        found.append(next((c for c in found if _equal(c.matrix, matrix)), Covariance(matrix)))
    return found


def _equal(left: Matrix, right: Matrix) -> bool:
    pairs = zip(chain(*left), chain(*right), strict=True)
    return all(a == b or rational.is_zero(a - b) for a, b in pairs)


def _priors(given: list[Gaussian], places: list[str], conditions: list[sp.Expr]) -> list[sp.Expr]:
    if all(gaussian.prior is None for gaussian in given):
        return [sp.Rational(1, len(given))] * len(given)
    priors = []
    for gaussian, place in zip(given, places, strict=True):
        with located(f"{place}, prior"):
            if gaussian.prior is None:
                raise SymboundaryError("it is missing; give a prior for every class, or for none")
            priors.append(values.exact(gaussian.prior))
            require_positive(priors[-1], "a prior", conditions)
    total = tidy(sp.Add(*priors))
    if total.free_symbols:
        # Symbols such as p1 and p2 are taken to complete the sum, if there is room for them.
        if sign(total - 1, conditions) == 1:
            raise SymboundaryError(f"the priors sum to {shown(total)}, above 1; make them sum to 1")
        return priors
    if sign(total - 1) == 0:
        return priors
    if 1 in (sign(total - 1 - _PRIOR_TOLERANCE), sign(1 - total - _PRIOR_TOLERANCE)):
        raise SymboundaryError(f"the priors sum to {decimal(total, 6)}; make them sum to 1")
    message = f"the priors sum to {decimal(total, 20)}, so they were rescaled to sum to 1"
    warnings.warn(message, SymboundaryWarning, stacklevel=4)
    return [tidy(prior / total) for prior in priors]


def _loss(loss: Any, classes: int, conditions: list[sp.Expr]) -> Matrix:
    if classes != 2:
        raise SymboundaryError(f"a loss matrix needs two classes, not {classes}; remove it")
    matrix = covariances.square_matrix(values.as_list(loss) if values.is_list(loss) else [], 2)
    for true in (0, 1):
        extra = f"in column {true + 1}, the cost of the wrong decision less that of the right one"
        require_positive(matrix[1 - true][true] - matrix[true][true], extra, conditions)
    return matrix


def _features(features: Any, dimension: int) -> tuple[str, ...]:
    if features is None:
        return default_features(dimension)
    listed = values.as_list(features) if values.is_list(features) else [features]
    if len(listed) != dimension:
        raise SymboundaryError(
            f"it lists {len(listed)} names, but each mean has {dimension} entries; give one each"
        )
    return _distinct_names(listed, "feature")
