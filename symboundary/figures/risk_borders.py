"""Least-risk borders that are not conics, traced on a grid and then moved onto their curves."""

from collections.abc import Iterator
from itertools import combinations, groupby
from math import dist

import numpy as np
from contourpy import contour_generator

from symboundary.errors import SymboundaryError
from symboundary.exact.constants import ball, sign, to_float
from symboundary.figures import paths
from symboundary.figures.borders import Borders
from symboundary.figures.floats import FloatQuadric
from symboundary.figures.scale import Scale
from symboundary.figures.scene import Path, Point
from symboundary.figures.view import View
from symboundary.probability import lines
from symboundary.probability.float_roots import roots_between
from symboundary.progress import track
from symboundary.regions.arrangement import Pair

# Lines of the grid along each axis, in one dimension and in two.
_LINES = {1: 4000, 2: 180}
# A class far narrower than the frame adds lines at these standard deviations from its mean.
_DEVIATIONS = np.arange(-4, 4.1, 0.5)
_NEWTON_STEPS, _REFINEMENTS = 4, 5
# The share of a chord to which the place is found where a curve passes out of sight.
_SIGHT_TOLERANCE = 2.0**-18
# Shares of the frame: how far beside a curve its winners are read, and when two ends are one.
_BESIDE, _SAME_END = 1e-7, 1e-4
# Past this, rounding in a log-density could move a border visibly.
_LARGEST = 1e12
# Relative to the largest loss, two risks this close may differ by rounding alone.
_CLOSE = 1e-12


class _Risks:
    """The conditional risks of a view, at points in the coordinates of a frame."""

    def __init__(self, view: View, x: Scale, y: Scale) -> None:
        parameters = view.parameters
        self._joints = joints = [
            FloatQuadric.of(view.sliced(own.polynomial()), (x, y))
            for own in parameters.discriminants
        ]
        self._coefficients = np.array([[*q.quadratic.flat, *q.linear, q.constant] for q in joints])
        if not abs(self._coefficients).max() < _LARGEST:
            raise SymboundaryError(
                "these losses are drawn in floating point, which cannot resolve classes this "
                "narrow or far apart; give limits nearer to the means"
            )
        self._decisions = view.decisions
        rows = (parameters.decision_losses[decision] for decision in view.decisions)
        self._losses = np.array([list(map(to_float, row)) for row in rows])
        self._stakes = {
            pair: np.array(
                [to_float(s) if sign(s) else 0 for s in parameters.risk_difference(*pair)]
            )
            for pair in combinations(view.decisions, 2)
        }

    def logs(self, points: np.ndarray) -> np.ndarray:
        """ln(prior × density), with the classes in the first axis."""
        u, v = np.moveaxis(points, -1, 0)
        monomials = np.array([u * u, u * v, v * u, v * v, u, v, np.ones_like(u)])
        return np.einsum("km,m...->k...", self._coefficients, monomials)

    def can_tie(self, pair: Pair) -> bool:
        """Whether some class speaks for each of the two decisions."""
        return bool(self._stakes[pair].min() < 0 < self._stakes[pair].max())

    def lead(self, pair: Pair, logs: np.ndarray) -> np.ndarray:
        """A measure that is positive where the first decision is the better.

        It is the logarithm of what speaks for the first over what speaks for the second, which is
        smooth, and stays accurate where the densities underflow.
        """
        if pair[0] > pair[1]:
            return -self.lead(pair[::-1], logs)
        stakes = self._stakes[pair]
        if not self.can_tie(pair):
            return np.full(logs.shape[1:], np.sign(stakes.sum()))
        return _log_sum(stakes, logs) - _log_sum(-stakes, logs)

    def winners(self, points: np.ndarray) -> np.ndarray:
        """The decision of least risk at each point."""
        logs = self.logs(points)
        risks = self._losses @ np.exp(logs - logs.max(axis=0))
        least, second = np.sort(risks, axis=0)[:2]
        best = np.array(self._decisions)[risks.argmin(axis=0)]
        # In the tails two risks can agree to every digit, and only their difference tells.
        if (is_close := second - least <= _CLOSE * abs(self._losses).max()).any():
            best[is_close] = self._winners_by_leads(logs[:, is_close])
        return best

    def winners_along(self, starts: np.ndarray, steps: np.ndarray) -> lines.Pieces:
        """The winners on the segments start + t·step, for t from 0 to 1."""
        bells = np.stack([joint.bells(starts, steps) for joint in self._joints], axis=-1)
        return lines.winners(bells, self._stakes, np.zeros(len(starts)), np.ones(len(starts)))

    def _winners_by_leads(self, logs: np.ndarray) -> np.ndarray:
        best = np.full(logs.shape[1], self._decisions[0])
        for rival in self._decisions[1:]:
            for holder in np.unique(best).tolist():
                held = np.flatnonzero(best == holder)
                best[held[self.lead((holder, rival), logs[:, held]) < 0]] = rival
        return best


def _log_sum(weights: np.ndarray, logs: np.ndarray) -> np.ndarray:
    """ln Σ weight·exp(log), over the positive weights."""
    own = logs[weights > 0]
    top = own.max(axis=0)
    return top + np.log(np.tensordot(weights[weights > 0], np.exp(own - top), 1))


def traced(view: View, x: Scale, y: Scale) -> Borders:
    """The borders of a view under any losses. Call it inside `reals.precisely`."""
    risks, size = _Risks(view, x, y), np.array([x.span, y.span])
    across = _grid_lines(view, 0, x)
    up = _grid_lines(view, 1, y) if len(view.features) == 2 else np.array(y.bleed)
    logs = risks.logs(np.stack(np.meshgrid(across, up), axis=-1))
    shown: list[tuple[Pair, Path]] = []
    for pair in track(
        list(filter(risks.can_tie, combinations(view.decisions, 2))), "tracing boundaries"
    ):
        tracer = contour_generator(across, up, risks.lead(pair, logs), line_type="Separate")
        curve = _Curve(risks, pair, size)
        for line in tracer.lines(0):
            shown += [
                (pair, paths.polyline(part, x, y))
                for part in curve.parts_in_sight(np.asarray(line))
            ]
    return Borders(shown, list(_rim(risks, x, y)), list(_junctions(shown, size)))


def _grid_lines(view: View, axis: int, scale: Scale) -> np.ndarray:
    """The coordinates of the grid along one axis, closer together across a narrow class."""
    low, high = scale.bleed
    count = _LINES[len(view.features)]
    places = [np.linspace(low, high, count)]
    for k in range(len(view.parameters.classes)):
        mean, spread = ball(view.mean(k)[axis]), ball(view.covariance(k)[axis][axis]).sqrt()
        deviation = scale.coordinate(mean + spread) - scale.coordinate(mean)
        if deviation < 2 * scale.span / count:
            places.append((scale.coordinate(mean) + deviation * _DEVIATIONS).clip(low, high))
    return np.unique(np.concatenate(places))


class _Curve:
    """Where the two decisions of a pair have equal risks."""

    def __init__(self, risks: _Risks, pair: Pair, size: np.ndarray) -> None:
        self._risks, self._pair, self._size = risks, pair, size

    def parts_in_sight(self, line: np.ndarray) -> Iterator[list[Point]]:
        """The stretches of a contour that lie between the pair's own two regions."""
        points, seen = self._refined(line)
        if len(changes := np.flatnonzero(seen[:-1] != seen[1:])):
            inner, outer = points[changes + seen[changes + 1]], points[changes + seen[changes]]
            points = np.insert(points, changes + 1, self._last_in_sight(inner, outer), axis=0)
            seen = np.insert(seen, changes + 1, True)
        for is_seen, run in groupby(range(len(points)), seen.__getitem__):
            if is_seen and len(part := points[list(run)].tolist()) > 1:
                yield [(u, v) for u, v in part]

    def _last_in_sight(self, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
        """Where the curve passes out of sight, between each point that is seen and one not."""
        chords, ones = outer - inner, np.ones(len(inner))

        def sight(shares: np.ndarray, which: np.ndarray) -> np.ndarray:
            return np.where(self._settled(inner[which] + shares[:, None] * chords[which])[1], 1, -1)

        ends, values = np.outer((0, 1), ones), np.outer((1, -1), ones)
        shares = roots_between(sight, ends, values, _SIGHT_TOLERANCE)
        return self._settled(inner + shares[:, None] * chords)[0]

    def _refined(self, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `_settled`, with more points wherever the curve bends within a cell of the grid."""
        points, seen = self._settled(line)
        for _ in range(_REFINEMENTS):
            chords = np.flatnonzero(seen[:-1] | seen[1:])
            halves = (points[chords] + points[chords + 1]) / 2
            middles, is_seen = self._settled(halves)
            bends = np.hypot(*((middles - halves) / self._size).T) > paths.TOLERANCE / 2
            if not bends.any():
                break
            points = np.insert(points, chords[bends] + 1, middles[bends], axis=0)
            seen = np.insert(seen, chords[bends] + 1, is_seen[bends])
        return points, seen

    def _settled(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points moved onto the curve by Newton's method, and whether each is in sight."""
        nudges = _BESIDE * np.diag(self._size)
        for _ in range(_NEWTON_STEPS):
            stencil = points + np.array([[0, 0], *nudges, *-nudges])[:, None]
            value, *beside = self._risks.lead(self._pair, self._risks.logs(stencil))
            slope = np.column_stack([beside[0] - beside[2], beside[1] - beside[3]]) / (2 * _BESIDE)
            steepness = np.hypot(*slope.T).clip(1e-300)[:, None]
            normal = slope / steepness * self._size
            points = points - normal * (value[:, None] / steepness).clip(-0.005, 0.005)
        sides = self._risks.winners(
            np.concatenate([points + _BESIDE * normal, points - _BESIDE * normal])
        )
        return points, np.equal(sides.reshape(2, -1).T, self._pair).all(axis=1)


def _rim(risks: _Risks, x: Scale, y: Scale) -> Iterator[tuple[int, Path]]:
    """The edge of the frame, anticlockwise, in pieces that each have one winner."""
    (left, right), (bottom, top) = x.bleed, y.bleed
    starts = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
    sides = np.roll(starts, -1, axis=0) - starts
    pieces = risks.winners_along(starts, sides)
    shares = np.column_stack([pieces.low, pieces.high])[..., None]
    ends = starts[pieces.line, None] + shares * sides[pieces.line, None]
    return zip(pieces.decision.tolist(), map(paths.straight, ends.tolist()), strict=True)


def _junctions(shown: list[tuple[Pair, Path]], size: np.ndarray) -> Iterator[Point]:
    """The ends that the borders of different pairs share."""
    ends = [(pair, end) for pair, path in shown for end in (path[0][0], path[-1][-1])]
    while ends:
        place = ends[0][1]
        is_here = [dist(end / size, place / size) < _SAME_END for _, end in ends]
        if len({pair for (pair, _), here in zip(ends, is_here, strict=True) if here}) > 2:
            yield place
        ends = [end for end, here in zip(ends, is_here, strict=True) if not here]
