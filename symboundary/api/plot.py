"""The public `plot` and `interactive`."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from symboundary import files
from symboundary.api.model import Model, parameters_of
from symboundary.errors import SymboundaryError, located
from symboundary.model.parameters import Parameters

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from symboundary.figures.overlays import Data
    from symboundary.figures.scene import Scene


def plot(
    model: Model,
    ax: "Axes | None" = None,
    *,
    data: Any = None,
    labels: Iterable[Hashable] | None = None,
    features: Sequence[str] | None = None,
    limits: Sequence[float] | None = None,
    posterior: bool = False,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    slice: Mapping[str, Any] | None = None,
    surface: bool = False,
    notation: files.PathLike | None = None,
) -> "Axes":
    """Draw the decision regions on matplotlib axes, or on new ones, and return the axes.

    `data` holds points, and `labels` their true classes. `features` names those to show, and
    `slice` gives others their values, as in {"x3": 7}. `limits` is (left, right, bottom, top), or
    (left, right) in one dimension. `posterior` adds the contours 0.5, 0.7 and 0.9. `sweep` draws
    a boundary for each value of a symbol, as in {"p": [0.1, 0.5, 0.9]}. `surface` shows three
    features in perspective. `notation` labels the classes as a derivation does.
    """
    from matplotlib.axes import Axes  # matplotlib and numpy are slow to import

    from symboundary.api.plot_request import PlotRequest
    from symboundary.figures import images

    parameters = parameters_of(model)
    if not isinstance(ax, Axes | None):
        raise SymboundaryError(f"ax must be matplotlib Axes, not {type(ax).__name__}")
    if ax is not None and ax.name != "rectilinear":
        raise SymboundaryError(
            f"ax must be plain axes, not {ax.name}; a surface brings its own view"
        )
    request = PlotRequest(features, slice, limits, notation, sweep, surface)
    scene = request.scene(parameters, _data(data, labels, parameters), posterior)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=images.SIZE, layout="compressed").add_subplot()
    images.draw(scene, ax)
    return ax


class InteractiveFigure:
    """A web page with sliders, which works offline. It displays itself in Jupyter."""

    def __init__(self, page: str, still: Callable[[], "Scene"]) -> None:
        self._page, self._still = page, still

    def save(self, path: files.PathLike) -> None:
        """Write the page, as one HTML file."""
        files.write(path, self._page)

    def __repr__(self) -> str:
        return "<InteractiveFigure: show it in a notebook, or save it as an .html file>"

    def _repr_html_(self) -> str:
        # In a frame, its script and names are out of reach of other figures and of MathJax.
        look = 'title="Decision regions" style="width:100%;height:560px;border:0"'
        return f'<div><iframe {look} srcdoc="{escape(self._page)}"></iframe></div>'

    def _repr_png_(self) -> bytes:
        """The figure with its sliders where they start, for a notebook that is printed."""
        from symboundary.figures import images  # matplotlib is slow to import

        return images.saved(self._still(), "png")


def interactive(
    model: Model,
    *,
    ranges: Mapping[str, Sequence[Any]] | None = None,
    data: Any = None,
    labels: Iterable[Hashable] | None = None,
    features: Sequence[str] | None = None,
    limits: Sequence[float] | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    slice: Mapping[str, Any] | None = None,
    notation: files.PathLike | None = None,
) -> InteractiveFigure:
    """A figure with a slider for each symbol of the model, or else for its priors.

    `ranges` gives the ends of sliders, as in {"p": (0.05, 0.95)}. The rest is as for `plot`.
    """
    from symboundary.api.plot_request import PlotRequest  # numpy is slow to import

    parameters = parameters_of(model)
    request = PlotRequest(features, slice, limits, notation, sweep)
    points = _data(data, labels, parameters)
    page, start = request.page(parameters, points, ranges)
    return InteractiveFigure(page, lambda: replace(request, sweep=None).scene(start, points, False))


def _data(data: Any, labels: Any, parameters: Parameters) -> "Data | None":
    """The user's points and labels as floats and positions of classes; None without points."""
    import numpy as np

    from symboundary.classifier.coding import codings_of
    from symboundary.classifier.input_points import Points
    from symboundary.figures.overlays import Data

    points = None
    if data is not None:
        with located("data"):
            given = Points.of(data, parameters.features).coded(codings_of(parameters))
            points = given.doubles(slice(None))
    if labels is None:
        return None if points is None else Data(points, None)
    names = np.asarray(list(labels) if isinstance(labels, Iterable) else [], dtype=object).ravel()
    if points is None or len(names) != len(points):
        raise SymboundaryError("labels: give one class for each point of data")
    known = {c.label: index for index, c in enumerate(parameters.classes)}
    with located("labels"):
        classes = [known[k] if k in known else parameters.index(k) for k in names]
    return Data(points, np.array(classes, int))
