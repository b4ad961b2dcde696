"""What the classifier adds to a scene: data points, and contours of the posterior."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from contourpy import contour_generator

from symboundary.classifier.estimator import Classifier
from symboundary.errors import SymboundaryError
from symboundary.exact.constants import to_float
from symboundary.figures import paths
from symboundary.figures.lettering import Lettering
from symboundary.figures.scale import Scale
from symboundary.figures.scene import Scene, Style, colour
from symboundary.figures.view import View

_LEVELS = {0.5: (4, 1.5), 0.7: (2, 1.5), 0.9: (0.7, 1.5)}
_GRID = 301
_EVIDENT_COLOURS = 6
_MISCLASSIFIED = Style("misclassified", "cross", size=2.6)
_REJECTED = Style("rejected", "ring", "555555", 2.6)


@dataclass(frozen=True)
class Data:
    """Points, one in each row, and the position of each one's true class if that is known."""

    points: np.ndarray
    classes: np.ndarray | None

    def __post_init__(self) -> None:
        if len(rows := np.flatnonzero(~np.isfinite(self.points).all(axis=1))):
            raise SymboundaryError(
                f"row {rows[0]} of the data (counting from 0) has a value that is missing or too "
                "large to draw; leave the row out"
            )


def corners(view: View, data: Data | None) -> list[list[float]]:
    """Two opposite corners of the box around the points, in the features that are in view."""
    if data is None or not len(data.points):
        return []
    shown = data.points[:, view.features]
    return [shown.min(axis=0).tolist(), shown.max(axis=0).tolist()]


def coordinates(view: View, points: np.ndarray, scales: Sequence[Scale]) -> np.ndarray:
    """The coordinates of points in a figure; 0 along an axis that shows no feature."""
    places = np.zeros((len(points), len(scales)))
    for axis, (scale, j) in enumerate(zip(scales, view.features, strict=False)):
        shift, unit = _in_floats(scale)
        places[:, axis] = (points[:, j] - shift) / unit
    return places


def marks(
    view: View, data: Data, with_mistakes: bool
) -> Iterator[tuple[Style, np.ndarray, Lettering]]:
    """Each style of mark, which rows have it, and what it means.

    A point is misclassified by the whole model, not by the slice that it is projected onto.
    """
    count = len(data.points)
    if data.classes is None:
        yield Style("data", "dot", "555555", 1.1), np.ones(count, bool), ("data",)
        return
    for index in view.classes:
        yield Style(f"data{index + 1}", "dot", colour(index), 1.1), data.classes == index, ()
    if with_mistakes:
        decisions = Classifier(view.parameters)._positions(data.points)
        rejected = decisions == len(view.classes)
        for style, rows in (
            (_MISCLASSIFIED, (decisions != data.classes) & ~rejected),
            (_REJECTED, rejected),
        ):
            yield style, rows, (f"{style.name} ({rows.sum():,} of {count:,})",)


def add_data(scene: Scene, view: View, data: Data, *, with_mistakes: bool) -> None:
    """Draw the points. Mistakes are those of one model, so a figure of several goes without."""
    if len(view.classes) <= _EVIDENT_COLOURS:
        # The names of the classes would cover the points.
        scene.tags = [tag for tag in scene.tags if tag.place != "above"]
    places = coordinates(view, data.points, (scene.x, scene.y))
    if len(view.features) == 1:
        # A rug, with a row for each class.
        rows = 0 if data.classes is None else data.classes % 8
        places[:, 1] = scene.y.span * (0.02 + 0.025 * rows)
    for style, chosen, meaning in marks(view, data, with_mistakes):
        scene.mark(style, places[chosen].tolist(), meaning)


def add_posteriors(scene: Scene, view: View) -> None:
    """Draw contours of the posteriors, on a grid, since among three classes they are no conics."""
    grid = np.meshgrid(*(np.linspace(s.low, s.high, _GRID) for s in (scene.x, scene.y)))
    points = np.tile(list(map(to_float, view.anchor)), (_GRID**2, 1))
    for scale, j, coordinates in zip((scene.x, scene.y), view.features, grid, strict=False):
        shift, unit = _in_floats(scale)
        points[:, j] = shift + unit * coordinates.ravel()
    posteriors = Classifier(view.parameters).predict_proba(points).clip(1e-300, 1 - 1e-16)
    # The log-odds are nearly linear across a cell, even where the posterior is a cliff.
    odds = np.log(posteriors / (1 - posteriors)).T.reshape(-1, _GRID, _GRID)
    for level, dashes in _LEVELS.items():
        # Two classes have the same contour at one half.
        surfaces = odds[:1] if level == 0.5 and len(odds) == 2 else odds
        tracers = (contour_generator(grid[0], grid[1], z, line_type="Separate") for z in surfaces)
        lines = chain.from_iterable(t.lines(np.log(level / (1 - level))) for t in tracers)
        style = Style(f"posterior{round(100 * level)}", "line", "444444", 0.5, dashes)
        contours = [paths.polyline(np.asarray(line).tolist(), scene.x, scene.y) for line in lines]
        scene.add(style, contours, (f"posterior {level}",))


def _in_floats(scale: Scale) -> tuple[float, float]:
    """The shift and unit of a scale. One that floats cannot resolve is refused."""
    if not scale.fits_floats:
        raise SymboundaryError(
            "data and posteriors are drawn in floating point, which cannot resolve this model; "
            "shift or rescale its features"
        )
    return scale.in_floats()
