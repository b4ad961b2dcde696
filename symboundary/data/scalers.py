"""scikit-learn pipelines whose first steps scale each feature on its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from symboundary.errors import SymboundaryError

# For each scaler, (scale, shift) with original = scale · transformed + shift. None is no change.
_UNDOING: dict[str, Callable[[Any], tuple[Any, Any]]] = {
    "StandardScaler": lambda s: (s.scale_, s.mean_ if s.with_mean else None),
    "RobustScaler": lambda s: (s.scale_, s.center_),
    "MaxAbsScaler": lambda s: (s.scale_, None),
    "MinMaxScaler": lambda s: (1 / s.scale_, -s.min_ / s.scale_),
}


def steps(estimator: Any) -> list[Any]:
    """The steps that do something, in order; an estimator that is no pipeline is its only step."""
    if not any(base.__name__ == "Pipeline" for base in type(estimator).__mro__):
        return [estimator]
    given = (step for _, step in estimator.steps if step not in (None, "passthrough"))
    return [inner for step in given for inner in steps(step)]


def undoing(scalers: list[Any], size: int) -> tuple[np.ndarray, np.ndarray]:
    """The scale and shift that take the last step's features back to the original ones."""
    scale, shift = np.ones(size), np.zeros(size)
    for scaler in reversed(scalers):
        name = type(scaler).__name__
        if name not in _UNDOING or getattr(scaler, "clip", False):
            raise SymboundaryError(
                f"the pipeline's {name} does more than scale each feature; use "
                f"{', '.join(_UNDOING)} without clipping, or give the last step alone, whose "
                "features are the transformed ones"
            )
        if not hasattr(scaler, "scale_"):
            raise SymboundaryError(f"the pipeline's {name} is not fitted; call its fit method")
        factor, added = _UNDOING[name](scaler)
        if factor is not None:
            scale, shift = factor * scale, factor * shift
        if added is not None:
            shift = shift + added
    return scale, shift
