"""The public `plot`."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from symboundary.api.model import Model, parameters_of
from symboundary.errors import SymboundaryError, located, unknown
from symboundary.model.parameters import Parameters

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes

    from symboundary.export.figures.scene import Scene


def plot(
    model: Model,
    ax: "Axes | None" = None,
    *,
    data: Any = None,
    labels: Iterable[Hashable] | None = None,
    features: Sequence[str] | None = None,
    limits: Sequence[float] | None = None,
    posterior: bool = False,
) -> "Axes":
    """Draw the decision regions on matplotlib axes, or on new ones, and return the axes.

    `data` holds points, and `labels` their true classes. `features` names the two to show.
    `limits` is (left, right, bottom, top), or (left, right) in one dimension. `posterior` adds
    the contours 0.5, 0.7 and 0.9.
    """
    from matplotlib.axes import Axes  # matplotlib and numpy are slow to import

    from symboundary.export.figures import images

    parameters = parameters_of(model)
    if not isinstance(ax, Axes | None):
        raise SymboundaryError(f"ax must be matplotlib Axes, not {type(ax).__name__}")
    points = None if data is None else _points(data, parameters)
    classes = None if labels is None else _classes(labels, points, parameters)
    scene = scene_of(parameters, points, classes, features, limits, posterior)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(7.5, 4.8), layout="compressed").add_subplot()
    images.draw(scene, ax)
    return ax


def scene_of(
    parameters: Parameters,
    points: "np.ndarray | None",
    classes: "np.ndarray | None",
    features: Sequence[str] | None,
    limits: Sequence[float | str] | None,
    posterior: bool,
) -> "Scene":
    from symboundary.export.figures import overlays
    from symboundary.export.figures.composition import compose
    from symboundary.export.figures.view import View

    view = View.of(parameters, features=None if features is None else _shown(features, parameters))
    ranges = None if limits is None else _ranges(limits, len(view.features))
    scene = compose(view, ranges, [] if points is None else overlays.corners(view, points))
    if posterior:
        overlays.add_posteriors(scene, view)
    if points is not None:
        overlays.add_data(scene, view, points, classes)
    return scene


def _points(data: Any, parameters: Parameters) -> "np.ndarray":
    from symboundary.numeric.points import Points

    with located("data"):
        return Points.of(data, parameters.features).doubles(slice(None))


def _classes(labels: Any, points: "np.ndarray | None", parameters: Parameters) -> "np.ndarray":
    import numpy as np

    given = np.asarray(list(labels) if isinstance(labels, Iterable) else [], dtype=object).ravel()
    if points is None or len(given) != len(points):
        raise SymboundaryError("labels: give one class for each point of data")
    known = {c.label: index for index, c in enumerate(parameters.classes)}
    with located("labels"):
        return np.array([known[k] if k in known else parameters.index(k) for k in given], int)


def _shown(features: Sequence[str], parameters: Parameters) -> tuple[int, ...]:
    known = parameters.features
    names = [features] if isinstance(features, str) else [str(name).strip() for name in features]
    folded = {name.casefold(): j for j, name in enumerate(known)}
    for name in names:
        if name.casefold() not in folded:
            raise unknown("feature", name, known)
    chosen = tuple(known.index(n) if n in known else folded[n.casefold()] for n in names)
    if not len(chosen) == len(set(chosen)) == min(2, len(known)):
        raise SymboundaryError(f"features: name those for the axes, as in {','.join(known[:2])}")
    return chosen


def _ranges(limits: Sequence[float | str], count: int) -> list[tuple[float, float]]:
    try:
        ends = [float(end) for end in limits]
    except (TypeError, ValueError):
        ends = []
    ranges = list(zip(ends[::2], ends[1::2], strict=False))
    if len(ends) != 2 * count or not all(-math.inf < a < b < math.inf for a, b in ranges):
        wanted = (
            "left < right, as in -5,5"
            if count == 1
            else "left < right and bottom < top, as in -5,5,0,8"
        )
        raise SymboundaryError(f"limits: give numbers with {wanted}")
    return ranges
