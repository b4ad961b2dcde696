"""A scene drawn by matplotlib, on given axes or into a PNG, SVG or PDF file."""

import io
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path as Outline

from symboundary.export.figures.lettering import Lettering, Maths
from symboundary.export.figures.scale import Scale
from symboundary.export.figures.scene import Layer, Scene, Style

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# A user's dollar signs and backslashes are text.
_VERBATIM: dict[str, Any] = {"parse_math": False, "usetex": False}
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LEGEND_ROWS = 18


def saved(scene: Scene, kind: str) -> bytes:
    """The contents of a "png", "svg" or "pdf" file, the same on every run."""
    figure, content = Figure(), io.BytesIO()
    draw(scene, figure.add_subplot())
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "pdf.fonttype": 42}):
        figure.savefig(content, format=kind, dpi=160, bbox_inches="tight", metadata=_UNDATED[kind])
    return content.getvalue()


def draw(scene: Scene, ax: Axes) -> None:
    shift, unit = np.transpose([_prepare(ax.xaxis, scene.x), _prepare(ax.yaxis, scene.y)])
    for layer in scene.layers:
        points = np.array([point for path in layer.paths for piece in path for point in piece])
        _layer(ax, layer, shift + unit * points)
    for point, words in scene.tags:
        place = shift + unit * point
        ax.annotate(
            _text(words), place, (0, 5), textcoords="offset points", ha="center", **_VERBATIM
        )
    limits = shift + unit * [[scene.x.low, scene.y.low], [scene.x.high, scene.y.high]]
    ax.set(xlim=limits[:, 0], ylim=limits[:, 1])
    ax.set_box_aspect(scene.aspect)
    if scene.notes:
        ax.set_title("\n".join(fill(_text(n), 70) for n in scene.notes), size="small", **_VERBATIM)
    legend = ax.legend(
        [_handle(style) for style, _ in scene.legend],
        ["?"] * len(scene.legend),
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        ncols=1 + len(scene.legend) // _LEGEND_ROWS,
        fontsize="small",
        frameon=False,
    )
    # Set afterwards, because matplotlib drops a label that starts with an underscore.
    for label, (_, words) in zip(legend.get_texts(), scene.legend, strict=True):
        label.set(text=_text(words), **_VERBATIM)


def _prepare(axis: Any, scale: Scale) -> tuple[float, float]:
    """Label an axis, and return the shift and unit that turn coordinates into its values.

    They are the model's own values, so that users can add to the plot, unless floats cannot
    hold them.
    """
    if scale.fits_floats:
        axis.set_label_text(_text(scale.name), **_VERBATIM)
        return float(scale.origin), 10.0**scale.power
    name, ticks = scale.legend()
    axis.set_label_text(_text(name), **_VERBATIM)
    axis.set_ticks(*zip(*ticks, strict=True))
    return 0, 1


def _layer(ax: Axes, layer: Layer, points: np.ndarray) -> None:
    style = layer.style
    if style.kind not in ("area", "line"):
        ax.add_line(Line2D(points[:, 0], points[:, 1], zorder=2, **_marker(style), gid=style.name))
        return
    codes = []
    for path in layer.paths:
        codes.append(Outline.MOVETO)
        codes += [
            Outline.CURVE4 if piece[1:] else Outline.LINETO for piece in path[1:] for _ in piece
        ]
    look = _stroke(style) | {"fill": False} if style.kind == "line" else _area(style)
    ax.add_artist(
        PathPatch(
            Outline(points, codes), zorder=0.4 + (style.kind == "line"), **look, gid=style.name
        )
    )


def _area(style: Style) -> dict[str, Any]:
    return {"color": f"#{style.colour}", "linewidth": 0}


def _stroke(style: Style) -> dict[str, Any]:
    dashes = (0, [length / style.size for length in style.dashes]) if style.dashes else "-"
    return {"color": f"#{style.colour}", "linewidth": 1.3 * style.size, "linestyle": dashes}


def _marker(style: Style) -> dict[str, Any]:
    return {
        "color": f"#{style.colour}",
        "linestyle": "",
        "marker": "x" if style.kind == "cross" else "o",
        "markersize": 2.4 * style.size,
        "markeredgewidth": 0 if style.kind == "dot" else 0.9,
        "fillstyle": "none" if style.kind == "ring" else "full",
    }


def _handle(style: Style) -> Patch | Line2D:
    if style.kind == "area":
        return Patch(**_area(style))
    return Line2D([], [], **(_stroke(style) if style.kind == "line" else _marker(style)))


def _text(lettering: Lettering) -> str:
    def plain(maths: Maths) -> str:
        base, subscript = maths.parts()
        return base + subscript.translate(_SUBSCRIPTS)

    return "".join(plain(word) if isinstance(word, Maths) else word for word in lettering)
