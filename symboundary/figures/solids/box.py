"""The box that a figure in perspective shows, and the camera that looks at it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from flint import arb

from symboundary.errors import SymboundaryError
from symboundary.exact.constants import ball
from symboundary.figures import paths, window
from symboundary.figures.composition import Limits
from symboundary.figures.floats import FloatQuadric
from symboundary.figures.lettering import Lettering, plain, signed
from symboundary.figures.scale import Scale
from symboundary.figures.scene import Scene, Style, Tag
from symboundary.figures.solids.meshes import Principal, corners
from symboundary.figures.view import View
from symboundary.model.quadric import Quadric

# In half-widths of the box: how far it grows for a vertex, and for the nearest part of a surface.
_NEAR, _FAR = 2.5, 30
_DEVIATIONS, _MARGIN = 2, 0.3
_DISTANCE, _TICKS = 9, 6
_LARGEST = 1e100
# In degrees, with the usual view first. None looks along a face of the box.
_AZIMUTHS, _ELEVATIONS = (-58, -66, -48, -36, -26, -122, -114, -132, -144, -154), (20, 28)
_EDGE, _GRID = Style("edge", "line", "777777", 0.5), Style("ruling", "line", "DDDDDD", 0.4)
_FLOOR = Style("floor", "area", "F7F7F7")


@dataclass(frozen=True)
class ViewBox:
    """The part of space that is shown, scaled to lie around the origin with half-widths `half`.

    Its methods that take exact numbers run inside `reals.precisely`.
    """

    scales: list[Scale]
    half: np.ndarray

    @classmethod
    def around(
        cls, views: Sequence[View], limits: Limits | None, covering: Sequence[Sequence[float]]
    ) -> "ViewBox":
        """The box of the `limits`, or else one around the classes, `covering` and the surfaces."""
        if limits:
            return cls._of(views[0], [(arb(low), arb(high)) for low, high in limits])
        windows = [window.bulk_of(view, _DEVIATIONS) for view in views]
        windows += [[(arb(value), arb(value)) for value in point] for point in covering]
        first = cls._of(views[0], _evened(window.union(windows)))
        pairs = [
            q for view in views if len(view.classes) == 2 for q in (view.boundaries or {}).values()
        ]
        marks = [
            mark for q in pairs for mark in _landmarks(Principal.of(first.quadric(q)), first.half)
        ]
        windows += [first._values(mark - _MARGIN, mark + _MARGIN) for mark in marks]
        return cls._of(views[0], _evened(window.union(windows)))

    @classmethod
    def _of(cls, view: View, ranges: list[window.Range]) -> "ViewBox":
        names = map(view.feature_name, view.features)
        scales = [Scale.covering(*own, name) for own, name in zip(ranges, names, strict=True)]
        shares = _shares(ranges)
        return cls(scales, shares if shares.min() > 0.25 else np.ones(3))

    @property
    def _middle(self) -> np.ndarray:
        return np.array([(scale.low + scale.high) / 2 for scale in self.scales])

    @property
    def _unit(self) -> np.ndarray:
        return np.array([scale.span for scale in self.scales]) / 2 / self.half

    def _values(self, low: np.ndarray, high: np.ndarray) -> list[window.Range]:
        ends = zip(self.scales, *(self._middle + self._unit * [low, high]), strict=True)
        return [(ball(scale.value(a)), ball(scale.value(b))) for scale, a, b in ends]

    def place(self, coordinates: np.ndarray) -> np.ndarray:
        """The points in space that have these coordinates on the scales."""
        return (coordinates - self._middle) / self._unit

    @cached_property
    def walls(self) -> list[FloatQuadric]:
        """The six sides, each as a function that is positive on the inside."""
        sides = zip([*np.eye(3), *-np.eye(3)], np.tile(self.half, 2), strict=True)
        return [FloatQuadric(np.zeros((3, 3)), normal, half) for normal, half in sides]

    def holds(self, points: np.ndarray) -> np.ndarray:
        return np.asarray((abs(points) <= self.half).all(axis=-1))

    def quadric(self, exact: Quadric) -> FloatQuadric:
        """An exact quadric in the box's space."""
        own, unit = FloatQuadric.of(exact, self.scales), self._unit
        _require_floats([*own.quadratic.flat, *own.linear, own.constant])
        quadratic = own.quadratic * np.outer(unit, unit)
        return FloatQuadric(
            quadratic, own.gradient(self._middle) * unit, float(own.at(self._middle))
        )

    def gaussian(self, view: View, index: int) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the covariance of a class."""
        mean = [s.coordinate(ball(m)) for s, m in zip(self.scales, view.mean(index), strict=True)]
        units = [arb(10) ** scale.power for scale in self.scales]
        covariance = [
            [float(ball(entry) / units[i] / units[j]) for j, entry in enumerate(row)]
            for i, row in enumerate(view.covariance(index))
        ]
        _require_floats(np.ravel(covariance))
        return self.place(np.array(mean)), covariance / np.outer(self._unit, self._unit)


def _require_floats(values: Iterable[float]) -> None:
    if not all(abs(value) < _LARGEST for value in values):
        raise SymboundaryError(
            "a surface is drawn in floating point, and these classes differ too much in size for "
            "that; draw a slice"
        )


def _shares(ranges: list[window.Range]) -> np.ndarray:
    """The length of each side, as a share of the longest."""
    longest = max((high - low for low, high in ranges), key=arb.mid)
    return np.array([float((high - low) / longest) for low, high in ranges])


def _evened(ranges: list[window.Range]) -> list[window.Range]:
    """The ranges widened so that the box is no slab, if its sides are comparable."""
    shares = _shares(ranges)
    if shares.min() < 0.15:
        return ranges
    extras = [
        (high - low) * max(0.75 / share - 1, 0) / 2
        for (low, high), share in zip(ranges, shares.tolist(), strict=True)
    ]
    return [(low - extra, high + extra) for (low, high), extra in zip(ranges, extras, strict=True)]


def _landmarks(form: Principal, half: np.ndarray) -> list[np.ndarray]:
    """The vertices of a quadric that are near by, the extremes of an ellipsoid, and its nearest."""
    level = form.centred_level
    centre = form.centre @ form.axes
    vertices = list(_crossings(form, form.centre))
    if not vertices and abs(level) < 1e-9:
        vertices = [centre]
    if (form.squares * level < 0).all():
        reach = np.sqrt((-level / form.squares) @ form.axes**2)
        vertices += [centre - reach, centre + reach]

    def distance(point: np.ndarray) -> float:
        return float(abs(point / half).max())

    nearest = sorted([*vertices, *_crossings(form, np.zeros(3))], key=distance)[:1]
    return [p for p in vertices if distance(p) < _NEAR] + [p for p in nearest if distance(p) < _FAR]


def _crossings(form: Principal, start: np.ndarray) -> Iterator[np.ndarray]:
    """Where the lines from a point along the principal axes meet the quadric."""
    value = (form.squares * start + form.slopes) @ start + form.level
    for k, axis in enumerate(form.axes):
        steps = np.roots([form.squares[k], 2 * form.squares[k] * start[k] + form.slopes[k], value])
        yield from (start @ form.axes + step * axis for step in steps[steps.imag == 0].real)


@dataclass(frozen=True)
class Camera:
    """A point of view. The rows of `frame` point right, up, and towards the viewer."""

    frame: np.ndarray

    @classmethod
    def at(cls, azimuth: float, elevation: float) -> "Camera":
        """The view from these angles, in degrees."""
        turn, tilt = np.radians([azimuth, elevation])
        towards = [np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)]
        right = [-np.sin(turn), np.cos(turn), 0]
        return cls(np.array([right, np.cross(towards, right), towards]))

    @classmethod
    def facing(cls, forms: Sequence[Principal], means: np.ndarray) -> "Camera":
        """The view in which no surface is seen edge on, and no mean hides another."""
        axes = [
            axis
            for f in forms
            for axis, a, b in zip(f.axes, f.squares, f.slopes, strict=True)
            if a or b
        ]
        gaps = (means[:, None] - means).reshape(-1, 3)
        lines = [gap / length for gap in gaps if (length := np.linalg.norm(gap)) > 1e-6]

        def merit(camera: Camera) -> float:
            openness = min((abs(axis @ camera.frame[2]) for axis in axes), default=1)
            overlap = max((abs(line @ camera.frame[2]) for line in lines), default=0)
            return round(min(openness, 0.33) - max(overlap, 0.6), 2)

        return max((cls.at(a, e) for e, a in product(_ELEVATIONS, _AZIMUTHS)), key=merit)

    @property
    def eye(self) -> np.ndarray:
        return _DISTANCE * self.frame[2]

    def distance(self, points: np.ndarray) -> np.ndarray:
        return np.linalg.norm(points - self.eye, axis=-1)

    def project(self, points: np.ndarray) -> np.ndarray:
        """Where points in space are seen in the picture."""
        seen = points @ self.frame.T
        return seen[..., :2] * _DISTANCE / (_DISTANCE - seen[..., 2:])


def stage(box: ViewBox, camera: Camera) -> Scene:
    """A scene with the three far walls of the box, and ticks along three of its edges."""
    far = -np.sign(camera.eye) * box.half
    tags: list[Tag] = []
    edges, rulings = [], []
    for axis, scale in enumerate(box.scales):
        along, (first, second) = np.eye(3)[axis], np.delete(np.eye(3), axis, axis=0)
        # The two walls that run along this axis meet at `seam`, and end at `rims`.
        seam = far * (1 - along)
        rims = [seam - 2 * far * first, seam - 2 * far * second]
        edges += [[line - along * box.half, line + along * box.half] for line in (seam, *rims)]
        offsets = [along * box.place(np.full(3, at)) for at, _ in scale.legend(_TICKS)[1]]
        rulings += [[line + offset for line in (rims[0], seam, rims[1])] for offset in offsets]
        # The ticks stand at the lower rim of a level axis, and the left one of the upright.
        rim = min(rims, key=lambda line: camera.project(line)[int(axis < 2)])
        for tag in _lettering(box, camera, axis, rim, seam):
            if all(
                (abs(np.subtract(tag.point, t.point)) > _extent(tag.words) + _extent(t.words)).any()
                for t in tags
            ):
                tags.append(tag)
    drawn = _framing(camera.project(corners(box.half)), tags)
    floor = np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]]) * box.half
    for style, lines in ((_FLOOR, [floor]), (_GRID, rulings), (_EDGE, edges)):
        drawn.add(style, [paths.straight(camera.project(np.array(own)).tolist()) for own in lines])
    return drawn


def _lettering(
    box: ViewBox, camera: Camera, axis: int, rim: np.ndarray, seam: np.ndarray
) -> list[Tag]:
    """The name of an axis and then its ticks, beside its rim and away from its seam."""
    along, (name, ticks) = np.eye(3)[axis], box.scales[axis].legend(_TICKS)
    outward = camera.project(rim) - camera.project(seam)
    outward /= np.linalg.norm(outward)

    def beside(point: np.ndarray, words: Lettering, gap: np.ndarray) -> Tag:
        offset = (2 * outward).clip(-1, 1) * _extent(words) + outward * gap
        return Tag(tuple(camera.project(point) + offset), words, "centre")

    gap = np.array([0.06, 0.06])
    marks = [
        beside(rim + along * box.place(np.full(3, at)), signed(text), gap) for at, text in ticks
    ]
    if axis < 2:
        widest = np.max([_extent(mark.words) for mark in marks], axis=0)
        return [beside(rim, name, 2 * gap + 2.4 * widest), *marks]
    top = camera.project(rim + along * box.half) + np.array([-0.5, 2.5]) * _extent(name)
    return [Tag(tuple(top), name, "centre"), *marks]


def _extent(words: Lettering) -> np.ndarray:
    """About half the width and half the height of the words, in half-widths of the box."""
    return np.array([0.015 + 0.04 * len(plain(words)), 0.07])


def _framing(points: np.ndarray, tags: list[Tag]) -> Scene:
    extents = [np.add(tag.point, side * _extent(tag.words)) for tag in tags for side in (-1.2, 1.2)]
    everything = np.concatenate([points, extents])
    ends = zip(everything.min(axis=0) - 0.03, everything.max(axis=0) + 0.03, strict=True)
    x, y = (Scale.plain(float(low), float(high)) for low, high in ends)
    description = "The decision surface in perspective, with an ellipsoid for each class"
    return Scene(x, y, y.span / x.span, tags=tags, framed=False, description=description)
