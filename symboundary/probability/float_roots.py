"""The root finder in floats, for many brackets at once. `exact/roots.py` has the certified one."""

from collections.abc import Callable

import numpy as np

_MOST_STEPS = 200


def roots_between(
    function: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ends: np.ndarray,
    values: np.ndarray,
    tolerance: np.ndarray | float,
) -> np.ndarray:
    """For each bracket, a point within `tolerance` of a place where the function changes sign.

    `ends` has two rows, and `values` are the function's there, of which just one is positive.
    `function(points, which)` is given a point for each bracket that is still open, and the
    positions of those. This is Chandrupatla's method: it interpolates where three points look
    smooth, and otherwise bisects, so a function may also be flat or jump.
    """
    (new, kept), (at_new, at_kept) = ends, values
    found, which, share = np.empty(len(new)), np.arange(len(new)), np.full(len(new), 0.5)
    tolerance = np.broadcast_to(tolerance, len(new))
    for _ in range(_MOST_STEPS):
        if not len(which):
            break
        point = new + share * (kept - new)
        value = function(point, which)
        crossed = (value > 0) != (at_new > 0)
        old, kept = np.where(crossed, (kept, new), (new, kept))
        at_old, at_kept = np.where(crossed, (at_kept, at_new), (at_new, at_kept))
        new, at_new = point, value
        found[which] = np.where(abs(at_new) <= abs(at_kept), new, kept)
        with np.errstate(all="ignore"):
            # No step is shorter than this, so the bracket closes from both sides.
            least = (tolerance[which] / 2 + 2 * np.spacing(abs(new))) / abs(kept - new)
            share = _interpolated((old - new) / (kept - new), at_new, at_kept, at_old)
        share = np.minimum(np.maximum(share, least), 1 - least)
        if not (is_open := (least < 0.5) & (at_new != 0)).all():
            which, new, kept, at_new, at_kept, share = (
                array[is_open] for array in (which, new, kept, at_new, at_kept, share)
            )
    return found


def root_between(
    rising: Callable[[float], float], low: float, high: float, tolerance: float
) -> float:
    """Where a rising function passes through zero, or else the bound that is nearer to that."""
    if (at_low := rising(low)) > 0:
        return low
    if not (at_high := rising(high)) > 0:
        return high
    ends, values = np.array([[[low], [high]], [[at_low], [at_high]]])
    [root] = roots_between(lambda at, _: np.array([rising(at.item())]), ends, values, tolerance)
    return float(root)


def _interpolated(place: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """The root of the inverse parabola through (0, a), (1, b) and (place, c); ½ if that turns."""
    along, rise = 1 / (1 - place), (a - b) / (c - b)
    root = a / (b - c) * (c / (b - a) - place * b / (c - a))
    return np.where((rise * rise < along) & ((1 - rise) ** 2 < 1 - along), root, 0.5)
