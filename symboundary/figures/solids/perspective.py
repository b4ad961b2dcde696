"""The scene of a decision surface and its classes' ellipsoids, painted from back to front."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from symboundary.errors import SymboundaryError
from symboundary.figures import composition, distributions, overlays, paths, scene
from symboundary.figures.composition import Limits
from symboundary.figures.floats import FloatQuadric
from symboundary.figures.lettering import Lettering
from symboundary.figures.scene import Scene, Style
from symboundary.figures.solids import meshes
from symboundary.figures.solids.box import Camera, ViewBox, stage
from symboundary.figures.solids.meshes import Principal
from symboundary.figures.sweeps import SweptModel
from symboundary.figures.view import View
from symboundary.regions.arrangement import Pair
from symboundary.regions.quadric_kinds import shape

# More surfaces than these classes make would hide one another.
_MAX_CLASSES = 8
_SURFACE, _OPACITY = "A3AFBD", 0.28
_SHADES = 12
# The straight pieces in one length of a line.
_STROKE = 6
# From above and left of the viewer, in the camera's frame.
_LIGHT = np.array([-0.4, 0.6, 0.7]) / np.linalg.norm([-0.4, 0.6, 0.7])
_PLUMB = Style("plumb", "line", "777777", 0.5, (1.5, 1.5))
# In half-widths of the box: a closed surface below this size is ringed.
_SPECK = 0.015


@dataclass(frozen=True)
class _Piece:
    """A facet, a stroke or a mark, by its points in space."""

    style: Style
    points: np.ndarray


def compose(
    models: Sequence[SweptModel],
    limits: Limits | None = None,
    data: overlays.Data | None = None,
) -> Scene:
    """The scene of the models' surfaces: grey for one, and a colour for each value of a sweep."""
    views = [model.view for model in models]
    view = views[0]
    if len(view.classes) > _MAX_CLASSES:
        raise SymboundaryError(
            f"a surface shows up to {_MAX_CLASSES} classes; draw a slice instead"
        )
    if any(own.boundaries is None for own in views):
        raise SymboundaryError(
            "with these losses the boundaries are not quadrics, and have no surface; draw a slice"
        )

    def draw() -> Scene:
        box = ViewBox.around(views, limits, overlays.corners(view, data))
        quadrics = [{p: box.quadric(q) for p, q in (v.boundaries or {}).items()} for v in views]
        looks = {
            (k, v.mean(k), v.covariance(k)): (k, *box.gaussian(v, k))
            for v in views
            for k in v.classes
        }
        forms = [Principal.of(q) for own in quadrics for q in own.values()]
        camera = Camera.facing(forms, np.array([mean for _, mean, _ in looks.values()]))
        drawn = stage(box, camera)
        drawn.legend += composition.decision_legend(view)[: len(view.classes)]
        pieces = []
        for k, (model, own) in enumerate(zip(models, quadrics, strict=True)):
            colour = scene.tint(len(view.classes) + k, 0.6) if model.label else _SURFACE
            style = Style(f"surface{k + 1}", "area", colour, 0.15, opacity=_OPACITY)
            pieces += _boundaries(drawn, model, own, style, box, camera)
        for index, mean, covariance in looks.values():
            pieces += _ellipsoid(index, mean, covariance, box, camera)
        _paint(drawn, pieces, camera)
        if data is not None:
            places = box.place(overlays.coordinates(view, data.points, box.scales))
            for style, rows, meaning in overlays.marks(view, data, len(views) == 1):
                drawn.mark(
                    style, camera.project(places[rows & box.holds(places)]).tolist(), meaning
                )
        else:
            # Names would cover the points of data.
            for index, mean in {k: m for k, m, _ in looks.values() if box.holds(m)}.items():
                distributions.add_name(drawn, view, index, tuple(camera.project(mean)))
        drawn.notes += filter(None, [view.slice_note()])
        return drawn

    return composition.certainly(draw)


def _boundaries(
    drawn: Scene,
    model: SweptModel,
    quadrics: dict[Pair, FloatQuadric],
    style: Style,
    box: ViewBox,
    camera: Camera,
) -> list[_Piece]:
    """The visible part of every pair's boundary. It adds the legend's entry, or else a note."""
    names = {pair: shape(q) for pair, q in (model.view.boundaries or {}).items()}
    pieces: list[_Piece] = []
    seen: set[int] = set()
    for pair, quadric in quadrics.items():
        # Where the first of the pair is no worse than each other decision.
        margins = [
            q if own[0] == pair[0] else -q
            for own, q in quadrics.items()
            if pair[0] in own and own != pair
        ]
        for piece in _quadric(quadric, names[pair], style, box, camera):
            if len(points := _within(piece.points, margins, box)):
                pieces += [replace(piece, points=points), *_rim(points, style, box)]
                seen.update(pair)
    name = next(iter(names.values())) if len(names) == 1 else None
    if pieces:
        key = replace(style, opacity=1) if pieces[0].style.kind == "area" else pieces[0].style
        meaning = model.label or ("boundary",)
        drawn.legend.append((key, (*meaning, f": {name}") if name else meaning))
    if remark := _remark(model.view, name, seen):
        when = (" when ", *model.label) if model.label else ()
        drawn.notes.append((*remark, *when, "."))
    return pieces


def _remark(view: View, name: str | None, seen: set[int]) -> Lettering:
    """What a reader would look for in vain. `name` is the shape, if there is only one boundary."""
    if not seen:
        if name == "everywhere":
            return ("Every point is a tie",)
        return ("There is no boundary" + ("" if name == "empty" else " within the figure"),)
    missing = [k for k in view.decisions if k not in seen]
    return (
        ("No region for ", *composition.listed(view, missing), " within the figure")
        if missing
        else ()
    )


def _quadric(
    quadric: FloatQuadric, name: str | None, style: Style, box: ViewBox, camera: Camera
) -> Iterator[_Piece]:
    """The pieces that draw a quadric: facets, or a line or a ring where it has no area."""
    form = Principal.of(quadric)
    centre = form.centre @ form.axes
    if name == "line":
        reach = np.linalg.norm(box.half) * form.axes[2]
        points = np.linspace(centre - reach, centre + reach, 100)
        yield from _strokes(scene.BOUNDARY, points, box.holds(points))
        return
    is_closed = name in ("point", "sphere", "ellipsoid") and form.squares.all()
    if is_closed and abs(form.centred_level / form.squares).max() < _SPECK**2:
        yield _Piece(scene.SPECK, centre[None])
    else:
        yield from _shaded(meshes.facets(form, box.half), style, camera)


def _ellipsoid(
    index: int, mean: np.ndarray, covariance: np.ndarray, box: ViewBox, camera: Camera
) -> Iterator[_Piece]:
    """A glass globe at one standard deviation, through which all else can be seen."""
    colour, name = scene.colour(index), f"ellipsoid{index + 1}"
    variances, axes = np.linalg.eigh(covariance)
    # The poles are on the axis whose length is least like the others'; on a sphere, upright.
    order = [1, 2, 0] if variances[1] ** 2 > variances[0] * variances[2] * 1.001 else [0, 1, 2]
    stretch = (axes * np.sqrt(variances.clip(1e-18))).T[order]
    eye = np.linalg.solve(stretch.T, camera.eye - mean)
    outline = mean + meshes.horizon(eye) @ stretch
    if len(glass := _within(outline, [], box)):
        yield _Piece(Style(name, "area", colour, opacity=0.25), glass)
    lines = [(Style(name, "line", colour, 0.8), outline, np.ones(len(outline), bool))]
    lines += [
        (Style(name, "line", colour, 0.35), mean + ring @ stretch, ring @ eye > 0.9)
        for ring in meshes.globe()
    ]
    for style, points, is_near in lines:
        yield from _strokes(style, points, is_near & box.holds(points))
    if box.holds(mean):
        yield _Piece(Style(f"mean{index + 1}", "dot", colour, 2.2), mean[None])
        yield _Piece(_PLUMB, np.array([mean, [*mean[:2], -box.half[2]]]))


def _strokes(style: Style, points: np.ndarray, is_shown: np.ndarray) -> Iterator[_Piece]:
    """A line in short lengths, each of which can pass behind something."""
    for shown, run in groupby(range(len(points)), lambda k: is_shown[k]):
        own = points[list(run)]
        for start in range(0, len(own) - 1, _STROKE) if shown else ():
            yield _Piece(style, own[start : start + _STROKE + 1])


def _rim(facet: np.ndarray, style: Style, box: ViewBox) -> Iterator[_Piece]:
    """The edges of a facet that lie on a wall of the box."""
    walls = np.sign(facet) * (abs(facet) > box.half - 1e-6)
    for k in range(len(facet)):
        if (walls[k - 1] * walls[k] > 0).any():
            edge = Style(f"{style.name}rim", "line", scene.mixed(style.colour, "000000", 0.45), 0.5)
            yield _Piece(edge, facet[[k - 1, k]])


def _shaded(facets: np.ndarray, style: Style, camera: Camera) -> Iterator[_Piece]:
    normals = np.cross(facets[:, 2] - facets[:, 0], facets[:, 3] - facets[:, 1])
    for facet, normal, area in zip(facets, normals, np.linalg.norm(normals, axis=1), strict=True):
        if area > 0:
            step = round(_SHADES * abs(camera.frame @ normal @ _LIGHT) / area)
            light = 0.65 * step / _SHADES - 0.48
            colour = scene.mixed(style.colour, "FFFFFF" if light > 0 else "000000", abs(light))
            yield _Piece(replace(style, name=f"{style.name}shade{step}", colour=colour), facet)


def _within(points: np.ndarray, margins: list[FloatQuadric], box: ViewBox) -> np.ndarray:
    """The part of a piece that lies in the box, and where no margin is negative."""
    walls = [] if box.holds(points).all() else box.walls
    for margin in (*walls, *margins):
        # Where three decisions tie on one surface, rounding must not make holes in it.
        heights = margin.at(points) + 1e-9
        if not (heights > 0).any():
            return points[:0]
        points = points if (heights > 0).all() else meshes.clipped(points, heights)
    return points


def _paint(drawn: Scene, pieces: list[_Piece], camera: Camera) -> None:
    """Add the pieces to the scene, the furthest first."""

    def depth(piece: _Piece) -> tuple[bool, float]:
        """Marks are too small to be seen through anything, so they come last."""
        return len(piece.points) == 1, -float(camera.distance(piece.points.mean(axis=0)))

    for style, run in groupby(sorted(pieces, key=depth), lambda piece: piece.style):
        outlines = [paths.straight(camera.project(piece.points).tolist()) for piece in run]
        if style.kind != "area":
            drawn.add(style, outlines)
            continue
        # In one path, two facets that overlap could cancel.
        for outline in outlines:
            drawn.add(style, [[*outline, outline[0]]])
