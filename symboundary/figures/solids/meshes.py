"""A quadric in space as four-sided facets, whose edges follow its principal axes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from symboundary.figures.floats import FloatQuadric

# Facets around a closed section, and along the longest straight run.
_AROUND, _ALONG = 32, 14
# Within the box, a term this much smaller than the largest moves nothing that can be seen.
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Principal:
    """Σ squares·t² + slopes·t + level, at the point t @ axes. The largest square comes first.

    Where no square is left for two of the axes, at most one of them has a slope.
    """

    axes: np.ndarray
    squares: np.ndarray
    slopes: np.ndarray
    level: float

    @classmethod
    def of(cls, quadric: FloatQuadric) -> "Principal":
        """A quadric along its principal axes, scaled so that its largest coefficient is about 1."""
        size = max(abs(quadric.quadratic).max(), abs(quadric.linear).max()) or 1
        squares, vectors = np.linalg.eigh(quadric.quadratic / size)
        order = np.argsort(-abs(squares).round(9), kind="stable")
        squares, axes = _cleaned(squares[order]), vectors.T[order]
        rank = int(np.count_nonzero(squares))
        slopes = axes @ quadric.linear / size
        if rank < 2 and _cleaned(slopes[rank:]).any():
            # Among the flat directions, turn the first one down the slope.
            turn, _ = np.linalg.qr(np.column_stack([slopes[rank:], np.eye(3 - rank)[:, ::-1]]))
            axes[rank:] = turn.T @ axes[rank:]
        return cls(axes, squares, _cleaned(axes @ quadric.linear / size), quadric.constant / size)

    def reordered(self, order: list[int]) -> "Principal":
        return Principal(self.axes[order], self.squares[order], self.slopes[order], self.level)

    @property
    def centre(self) -> np.ndarray:
        """Its centre in principal coordinates; 0 along an axis without a square."""
        return -self.slopes / np.where(self.squares, 2 * self.squares, np.inf)

    @property
    def centred_level(self) -> float:
        """Its value at the centre."""
        return float(self.level + self.slopes @ self.centre / 2)

    def rest(self, axis: int) -> np.ndarray:
        """What the squares before `axis`, once completed, must equal: a polynomial along it."""
        level = self.level + self.slopes[:axis] @ self.centre[:axis] / 2
        return -np.array([self.squares[axis], self.slopes[axis], level]) / self.squares[0]


def _cleaned(values: np.ndarray) -> np.ndarray:
    return np.where(abs(values) < _NEGLIGIBLE, 0, values)


def corners(half: np.ndarray) -> np.ndarray:
    """The corners of the box around the origin that has these half-widths."""
    return np.array(list(product((-1, 1), repeat=3))) * half


def facets(form: Principal, half: np.ndarray) -> np.ndarray:
    """Facets that cover the quadric within the box, as an n × 4 × 3 array of their corners."""
    signs = np.sign(form.squares)
    alike = [[i, j, 3 - i - j] for i, j in ((0, 1), (0, 2), (1, 2)) if signs[i] * signs[j] > 0]
    mesh: Callable[[Principal, np.ndarray], Iterator[np.ndarray]]
    if alike:
        form, mesh = form.reordered(alike[0]), _revolved
    elif signs[1] and form.slopes[2]:
        mesh = _saddle
    else:
        mesh = _extruded if signs[0] else _flat
    grids = (grid @ form.axes for grid in mesh(form, corners(half) @ form.axes.T))
    return np.concatenate([np.empty((0, 4, 3)), *map(_cells, grids)])


def globe() -> list[np.ndarray]:
    """Parallels and meridians of the unit sphere, each as points along it."""
    turn = np.linspace(0, 2 * np.pi, _AROUND + 1)
    cos, sin = np.cos(turn), np.sin(turn)
    parallels = [_grid(np.cos(t) * cos, np.cos(t) * sin, np.sin(t)) for t in (-0.6, 0, 0.6)]
    return parallels + [
        _grid(np.cos(t) * cos, np.sin(t) * cos, sin) for t in np.arange(4) * np.pi / 4
    ]


def horizon(eye: np.ndarray) -> np.ndarray:
    """Points along the outline of the unit sphere, as it is seen from outside."""
    _, _, (_, *across) = np.linalg.svd(eye[None])
    turn = np.linspace(0, 2 * np.pi, 2 * _AROUND + 1)
    radius = np.sqrt(max(1 - 1 / (eye @ eye), 0))
    return eye / (eye @ eye) + radius * np.column_stack([np.cos(turn), np.sin(turn)]) @ across


def clipped(polygon: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """The part of a polygon where a function is positive, given its values at the corners."""
    kept = []
    for k in range(len(polygon)):
        before, here = heights[k - 1], heights[k]
        if (before > 0) != (here > 0):
            kept.append(polygon[k - 1] + (polygon[k] - polygon[k - 1]) * before / (before - here))
        if here > 0:
            kept.append(polygon[k])
    return np.array(kept).reshape(-1, 3)


def _grid(*coordinates: np.ndarray | float) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*coordinates), axis=-1)


def _cells(grid: np.ndarray) -> np.ndarray:
    ends = [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]]
    return np.stack(ends, axis=2).reshape(-1, 4, 3)


def _across(box: np.ndarray, axis: int) -> np.ndarray:
    return np.linspace(box[:, axis].min(), box[:, axis].max(), _ALONG + 1)


def _flat(form: Principal, box: np.ndarray) -> Iterator[np.ndarray]:
    if form.slopes[0]:
        yield _grid(-form.level / form.slopes[0], _across(box, 1)[:, None], _across(box, 2))


def _extruded(form: Principal, box: np.ndarray) -> Iterator[np.ndarray]:
    """A conic u = ±√rest(v), drawn out along the third axis."""
    rest, offsets = form.rest(1), box[:, 0] - form.centre[0]
    is_double = abs(rest).max() < _NEGLIGIBLE
    if is_double:
        rest = np.zeros(3)
    for v, radius in _profiles(rest, _across(box, 1), 0, abs(offsets).max(), 1):
        for side in (1,) if is_double else (1, -1):
            yield _grid(form.centre[0] + side * radius[:, None], v[:, None], _across(box, 2))


def _revolved(form: Principal, box: np.ndarray) -> Iterator[np.ndarray]:
    """Ellipses u² + (stretch·v)² = rest(w), one above another."""
    stretch = np.sqrt(form.squares[1] / form.squares[0])
    seen = (box[:, :2] - form.centre[:2]) * [1, stretch]
    nearest = np.hypot(*np.clip(0, seen.min(axis=0), seen.max(axis=0)))
    angles = np.linspace(0, 2 * np.pi, _AROUND + 1)
    if nearest:
        # The axis passes outside the box, and so do most of the directions from it.
        bearings = seen @ [1, 1j]
        turns = np.angle(bearings / bearings.mean())
        angles = np.angle(bearings.mean()) + np.linspace(turns.min(), turns.max(), _ALONG + 1)
    furthest = np.hypot(*seen.T).max()
    for w, radius in _profiles(form.rest(2), _across(box, 2), nearest, furthest, stretch):
        u, v = np.outer(radius, np.cos(angles)), np.outer(radius, np.sin(angles)) / stretch
        yield _grid(form.centre[0] + u, form.centre[1] + v, w[:, None])


def _profiles(
    rest: np.ndarray, span: np.ndarray, nearest: float, furthest: float, stretch: float
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Points t and √rest(t), evenly spaced along each stretch with that root within the bounds."""
    cuts = [np.roots(rest - [0, 0, bound**2]) for bound in (nearest, furthest)]
    # A cut at the waist puts corners on the tip of a cone, and on the line where planes cross.
    stops = np.concatenate(
        [span[[0, -1]], *(c[c.imag == 0].real for c in cuts), np.roots(np.polyder(rest))]
    )
    for low, high in pairwise(np.unique(stops.clip(span[0], span[-1]))):
        if (
            high - low < _NEGLIGIBLE
            or not nearest**2 <= np.polyval(rest, (low + high) / 2) <= furthest**2
        ):
            continue
        fine = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 200))) / 2
        radii = np.sqrt(np.polyval(rest, fine).clip(0))
        steps = np.diff(fine) + 1j * np.diff(radii) / np.sqrt(stretch)
        # A bend counts as length, so that a small closed surface is still round.
        bends = abs(np.diff(np.angle(steps), prepend=np.angle(steps[0])))
        effort = np.cumsum([0, *(abs(steps) / (span[1] - span[0]) + 3.5 * bends)])
        count = int(np.clip(np.ceil(effort[-1]), 2, 2 * _ALONG))
        t = np.interp(np.linspace(0, effort[-1], count + 1), effort, fine)
        yield t, np.sqrt(np.polyval(rest, t).clip(0))


def _saddle(form: Principal, box: np.ndarray) -> Iterator[np.ndarray]:
    """Half parabolas in v, one for each u, each as far as it stays near the box."""
    (a, b, _), (u0, v0, _), slope = form.squares, form.centre, form.slopes[2]
    level = form.centred_level
    heights = np.array([box[:, 2].min(), box[:, 2].max()])
    even = np.linspace(box[:, 0].min(), box[:, 0].max(), _ALONG + 7)
    # Where a parabola's vertex passes the lowest or the highest point, its reach changes abruptly.
    squares = -(level + slope * heights) / a
    kinks = u0 + np.outer((-1.3, -1, 1, 1.3), np.sqrt(squares[squares > 0]))
    u = np.union1d(even, kinks.clip(even[0], even[-1]))[:, None]
    reach = np.sort(np.sqrt((-(a * (u - u0) ** 2 + level + slope * heights) / b).clip(0)))
    for side in (1, -1):
        offsets = side * (1.2 * box[:, 1] - v0)
        near, far = reach.clip(max(offsets.min(), 0), max(offsets.max(), 0)).T
        v = side * np.linspace(near, far, _ALONG // 2 + 4, axis=1)
        yield _grid(u, v0 + v, -(a * (u - u0) ** 2 + b * v**2 + level) / slope)
