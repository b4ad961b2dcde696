"""Fitted scikit-learn estimators as models. Only their attributes are read, never the package."""

import warnings
from fractions import Fraction
from typing import Any

import numpy as np

from symboundary.data import scalers
from symboundary.errors import SymboundaryError, SymboundaryWarning, located
from symboundary.model import limits
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import Parameters
from symboundary.model.validation import validate

# Within this, relative to their size, two of an estimator's attributes say the same thing.
_AGREEMENT = 1e-7

_NO_COVARIANCE = (
    "The estimator holds no regular covariance",
    "fit with store_covariance=True or shrinkage",
)
_OTHER_COVARIANCE = (
    "The estimator's covariance_ is not the one that it predicts with",
    "fit with solver='lsqr', or use symboundary.fit",
)

# The means, each class's covariance, the priors, and a remark on where they came from.
_Estimates = tuple[np.ndarray, list[np.ndarray], np.ndarray, str]


def convert(given: Any) -> tuple[Parameters, str]:
    """The model, and a comment that says where it came from."""
    readers = {
        "GaussianNB": _naive_bayes,
        "LinearDiscriminantAnalysis": _linear,
        "QuadraticDiscriminantAnalysis": _quadratic,
    }
    *earlier, estimator = scalers.steps(given) or [given]
    own = type(estimator)
    kind = next((base for base in own.__mro__ if base.__name__ in readers), None)
    if kind is None:
        raise SymboundaryError(
            f"cannot convert a {own.__name__}; give a fitted {', '.join(readers)}, or a "
            "pipeline that ends in one. For a search, give its best_estimator_"
        )
    with located(own.__name__):
        if any(
            getattr(own, m, 0) is not getattr(kind, m, 0) for m in ("predict", "decision_function")
        ):
            raise SymboundaryError(f"it has a decision rule of its own; give a {kind.__name__}")
        if not hasattr(estimator, "classes_"):
            raise SymboundaryError("it is not fitted; call its fit method first")
        if estimator.n_features_in_ > limits.MAX_DIMENSION or len(estimator.classes_) < 2:
            raise SymboundaryError(
                f"a model needs two classes or more, and at most {limits.MAX_DIMENSION} features"
            )
        means, covariances, priors, remark = readers[kind.__name__](estimator)
        if earlier:
            scale, shift = scalers.undoing(earlier, estimator.n_features_in_)
            means = means * scale + shift
            squares = np.outer(scale, scale)
            covariances = [c * (squares if c.ndim == 2 else scale**2) for c in covariances]
            remark += "\nThe pipeline's scaling was undone, so the units are the original ones."
        shared = len(covariances) == 1
        labels = estimator.classes_.tolist()
        classes = [
            Gaussian(
                name=label,
                mean=means[k],
                covariance=None if shared else covariances[k],
                prior=prior,
            )
            for k, (label, prior) in enumerate(zip(labels, _shares(priors), strict=True))
        ]
        features = getattr([*earlier, estimator][0], "feature_names_in_", None)
        parameters = validate(
            classes, features=features, covariance=covariances[0] if shared else None
        )
    return parameters, f"Converted from scikit-learn's {kind.__name__}.\n{remark}"


def _array(value: Any) -> np.ndarray:
    array = np.asarray(value, dtype=float)
    if not np.isfinite(array).all():
        raise SymboundaryError("its parameters are not all finite; look for a variance of 0")
    return array


def _symmetric(matrix: np.ndarray) -> np.ndarray:
    return (matrix + matrix.T) / 2


def _shares(priors: np.ndarray) -> list[Fraction]:
    """Exact priors that sum to 1. A float that is a ratio of counts, such as 1/3, becomes it."""
    shares = []
    for prior in priors.tolist():
        ratio = Fraction(prior).limit_denominator(10**6)
        shares.append(ratio if float(ratio) == prior else Fraction(repr(prior)))
    return [share / sum(shares) for share in shares]


def _naive_bayes(estimator: Any) -> _Estimates:
    remark = "The variances include its var_smoothing."
    variances = list(_array(estimator.var_))
    return _array(estimator.theta_), variances, _array(estimator.class_prior_), remark


def _quadratic(estimator: Any) -> _Estimates:
    """A QDA's estimates, from the factors that `predict` uses.

    Its `covariance_` is optional, and leaves out reg_param.
    """
    covariances = []
    factors = zip(estimator.classes_, estimator.rotations_, estimator.scalings_, strict=True)
    for label, rotation, scaling in factors:
        axes, variances = _array(rotation), _array(scaling)
        if axes.shape[0] != axes.shape[1] or variances.min() <= 0:
            raise SymboundaryError(
                f"the covariance of class {str(label)!r} is singular, so it is no Gaussian; fit "
                "with more points than features, or with solver='eigen' and shrinkage"
            )
        covariances.append(_symmetric((axes * variances) @ axes.T))
    remark = "The covariances include its regularisation."
    return _array(estimator.means_), covariances, _array(estimator.priors_), remark


def _linear(estimator: Any) -> _Estimates:
    """The means, covariance and priors that reproduce an LDA's `predict`.

    Only `coef_` and `intercept_` do that, so other attributes are kept if they agree. For any Σ and
    centre c, the means c + Σw_k give the weights w_k, and priors give the intercepts.
    """
    weights, intercepts = _array(estimator.coef_), np.asarray(estimator.intercept_, dtype=float)
    if len(weights) == 1:  # class 1 less class 0
        weights, intercepts = np.vstack([0 * weights, weights]), np.append(0, intercepts)
    means, priors = _array(estimator.means_), _array(estimator.priors_)
    possible = priors > 0  # the intercepts of the others are infinite
    centre = means.mean(axis=0)
    weights, offsets = weights - weights.mean(axis=0), means - centre
    stored = _stored_covariance(estimator)
    covariance = _guess(estimator, offsets) if stored is None else stored
    remark = "The covariance is its covariance_."
    if not _agree(covariance, weights, offsets):
        # Up to version 1.8, coef_ divides by n − K and covariance_ by n.
        factor = _best_factor(covariance, weights, offsets)
        if stored is not None and factor > 0 and _agree(factor * covariance, weights, offsets):
            covariance = factor * covariance
            remark = f"The covariance is its covariance_ times {factor:.6g}, as its coef_ implies."
        else:
            covariance = _mapping(covariance, weights, offsets)
            remark = "The covariance is the one that its coef_ implies."
    is_partial = np.linalg.matrix_rank(weights) < len(centre)
    if is_partial and (stored is None or not _is_multiple(covariance, stored)):
        cause, remedy = _NO_COVARIANCE if stored is None else _OTHER_COVARIANCE
        remark = (
            f"{cause}, so this one holds only in the directions that separate the classes. "
            "Boundaries and posteriors do not depend on the others"
        )
        warnings.warn(
            f"{remark}, but covariance ellipses do; {remedy}", SymboundaryWarning, stacklevel=4
        )
        remark += "."
    if not _agree(covariance, weights, offsets):
        means = centre + weights @ covariance
        remark += "\nThe means were moved to where its coef_ puts them."
    logs = (intercepts + (weights * (centre + means)).sum(axis=1) / 2)[possible]
    noise = 1e-12 * (np.abs(weights) @ np.abs(centre) + np.abs(intercepts))[possible].max()
    if len(logs) > 1 and np.ptp(_array(logs) - np.log(priors[possible])) > _AGREEMENT + noise:
        priors = np.zeros(len(priors))
        priors[possible] = np.exp(logs - logs.max())
        remark += "\nThe priors are the ones that its intercept_ implies."
    return means, [covariance], priors, remark


def _stored_covariance(estimator: Any) -> np.ndarray | None:
    """The estimator's `covariance_`, if it has a regular one."""
    if getattr(estimator, "covariance_", None) is None:
        return None
    covariance = _symmetric(np.atleast_2d(_array(estimator.covariance_)))
    deviations = np.sqrt(np.diag(covariance))
    if deviations.min() <= 0:
        return None
    correlations = covariance / np.outer(deviations, deviations)
    return covariance if np.linalg.eigvalsh(correlations)[0] > 1e-12 else None


def _guess(estimator: Any, offsets: np.ndarray) -> np.ndarray:
    """A diagonal covariance of about the right size in each feature."""
    stored = getattr(estimator, "covariance_", None)
    variances = offsets.var(axis=0) if stored is None else np.diag(np.atleast_2d(stored))
    # What is left of a constant feature is the rounding of its mean.
    varies = variances > (1e-13 * np.abs(estimator.means_).max(axis=0)) ** 2
    return np.diag(np.where(varies, variances, 1.0))


def _agree(covariance: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> bool:
    """Whether Σw_k is the offset of each mean, measured in standard deviations."""
    root = np.linalg.cholesky(covariance)
    whitened = weights @ root
    residual = whitened - np.linalg.solve(root, offsets.T).T
    return bool(np.linalg.norm(residual) <= _AGREEMENT * np.linalg.norm(whitened))


def _best_factor(covariance: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> float:
    """The multiple of the covariance that comes nearest to taking the weights to the offsets."""
    size = ((weights @ covariance) * weights).sum()
    return float((weights * offsets).sum() / size) if size else 1.0


def _is_multiple(matrix: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.allclose(matrix, other * (matrix[0, 0] / other[0, 0]), rtol=1e-12, atol=0))


def _mapping(covariance: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The covariance changed, along the weights only, so that it takes them to the offsets."""
    root = np.linalg.cholesky(covariance)
    left, sizes, right = np.linalg.svd(weights @ root, full_matrices=False)
    kept = sizes > 1e-9 * sizes.max()
    basis = right[kept]
    images = (left[:, kept] / sizes[kept]).T @ np.linalg.solve(root, offsets.T).T
    overlap = _symmetric(images @ basis.T)
    if not kept.any() or np.linalg.eigvalsh(overlap)[0] <= 0:
        return covariance
    whitened = np.eye(len(root)) - basis.T @ basis + images.T @ np.linalg.solve(overlap, images)
    return _symmetric(root @ whitened @ root.T)
