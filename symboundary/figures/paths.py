"""Arcs of conics as a few Bézier pieces, and the outlines that they make."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import dist, exp, hypot

from flint import arb

from symboundary.exact.polynomials import Polynomial
from symboundary.exact.reals import clear_sign
from symboundary.figures.scale import Scale
from symboundary.figures.scene import Path, Point
from symboundary.regions.conics import Curve, IntervalPoint

# The furthest that a drawn point strays from its curve, as a share of the frame.
TOLERANCE = 2e-4
# Where a bell curve's pieces meet, in standard deviations from its mean.
_KNOTS = (0, 0.6, 1.2, 2, 2.8, 3.6, 4.6)


def traced(curve: Curve, low: arb | None, high: arb | None, x: Scale, y: Scale) -> Path:
    """The path of a bounded arc: cubics that follow its exact, rational quadratic Bézier curve."""

    def point(place: IntervalPoint) -> Point:
        return x.coordinate(place[0]), y.coordinate(place[1])

    def pieces(
        start: IntervalPoint, pull: IntervalPoint, weight: arb, end: IntervalPoint
    ) -> Iterator[tuple[Point, ...]]:
        """`pull` is the control point times its weight: finite even for half an ellipse."""

        def blend(own: IntervalPoint) -> IntervalPoint:
            return (own[0] + pull[0]) / (1 + weight), (own[1] + pull[1]) / (1 + weight)

        left, right = blend(start), blend(end)
        middle = (left[0] + right[0]) / 2, (left[1] + right[1]) / 2
        if weight > 0.5:
            shares = [(u / x.span, v / y.span) for u, v in map(point, (start, middle, end))]
            bulge, lag = _departures(*shares)
            if bulge < TOLERANCE / 2 and (lag < TOLERANCE or weight > 0.99):
                yield (point(end),)
                return
            if lag * min(abs(float(weight) - 1), 1e9) ** 3 < 8 * TOLERANCE:
                yield point(_between(start, left)), point(_between(end, right)), point(end)
                return
        half = ((1 + weight) / 2).sqrt()
        yield from pieces(start, (left[0] * half, left[1] * half), half, middle)
        yield from pieces(middle, (right[0] * half, right[1] * half), half, end)

    if low is None and high is None:
        return joined(traced(curve, None, arb(0), x, y), traced(curve, arb(0), None, x, y))
    first = (arb(-1), arb(0)) if low is None else (low, arb(1))
    last = (arb(1), arb(0)) if high is None else (high, arb(1))
    (x0, y0, w0), (x1, y1, w1), (x2, y2, w2) = (
        [_blossom(p, *ends) for p in (curve.x, curve.y, curve.w)]
        for ends in ((first, first), (first, last), (last, last))
    )
    norm = (w0 * w2).sqrt() * clear_sign(w0)
    clear_sign(1 + w1 / norm)
    start, end = (x0 / w0, y0 / w0), (x2 / w2, y2 / w2)
    return [(point(start),), *pieces(start, (x1 / norm, y1 / norm), w1 / norm, end)]


def bell(mean: float, deviation: float, peak: float, low: float, high: float) -> Path:
    """A normal density between two coordinates, by cubics that match its value and slope."""

    def height(place: float) -> float:
        return peak * exp(-(min(abs(place - mean) / deviation, 40) ** 2) / 2)

    def control(place: float, step: float) -> Point:
        distance = (place - mean) / deviation
        slope = -distance / deviation * height(place) if abs(distance) < _KNOTS[-1] - 0.01 else 0
        return place + step, height(place) + slope * step

    knots = {mean + side * k * deviation for k in _KNOTS for side in (-1, 1)}
    stops = [low, *sorted(knot for knot in knots if low < knot < high), high]
    path: Path = [((low, height(low)),)]
    for a, b in pairwise(stops):
        path.append((control(a, (b - a) / 3), control(b, (a - b) / 3), (b, height(b))))
    return path


def polyline(points: Sequence[Point], x: Scale, y: Scale) -> Path:
    """Straight pieces through as few of the points as keep it within the tolerance."""
    shares = [(u / x.span, v / y.span) for u, v in points]
    kept, pending = {0, len(points) - 1}, [(0, len(points) - 1)]
    while pending:
        first, last = pending.pop()
        start, end = shares[first], shares[last]
        strays = ((_departures(start, shares[k], end)[0], k) for k in range(first + 1, last))
        distance, furthest = max(strays, default=(0, first))
        if distance > TOLERANCE:
            kept.add(furthest)
            pending += [(first, furthest), (furthest, last)]
    return straight(points[k] for k in sorted(kept))


def straight(points: Iterable[Sequence[float]]) -> Path:
    return [((x, y),) for x, y in points]


def samples(path: Path, count: int) -> Iterator[Point]:
    """`count` points on each piece."""
    for before, piece in pairwise(path):
        for t in ((k + 0.5) / count for k in range(count)):
            controls = [before[-1], *piece]
            while controls[1:]:
                controls = [
                    (a + t * (c - a), b + t * (d - b)) for (a, b), (c, d) in pairwise(controls)
                ]
            yield controls[0]


def joined(first: Path, second: Path) -> Path:
    return first + second[1:]


def backwards(path: Path) -> Path:
    flipped: Path = [(path[-1][-1],)]
    for before, piece in zip(path[-2::-1], path[:0:-1], strict=True):
        flipped.append((*piece[-2::-1], before[-1]))
    return flipped


def loops(edges: list[Path]) -> list[Path]:
    """Closed outlines from edges that all have their region on the left, so holes run backwards."""
    pending, found = list(edges), []
    while pending:
        loop = pending.pop(0)
        while pending:
            end = loop[-1][-1]
            gap, nearest = min((dist(end, edge[0][0]), k) for k, edge in enumerate(pending))
            if dist(end, loop[0][0]) <= gap:
                break
            loop = joined(loop, pending.pop(nearest))
        found.append(loop)
    return found


def _blossom(polynomial: Polynomial, first: tuple[arb, arb], second: tuple[arb, arb]) -> arb:
    """The polar form of a quadratic, at two values of t that are each given as a ratio."""
    c, b, a = [*(entry.ball for entry in polynomial), 0, 0][:3]
    (s, u), (t, v) = first, second
    return a * s * t + b * (s * v + t * u) / 2 + c * u * v


def _between(end: IntervalPoint, blended: IntervalPoint) -> IntervalPoint:
    """The cubic's control point: with it the cubic passes through the middle of the arc."""
    return (4 * blended[0] - end[0]) / 3, (4 * blended[1] - end[1]) / 3


def _departures(start: Point, middle: Point, end: Point) -> tuple[float, float]:
    """How far the middle of an arc is from its chord, and from the middle of the chord."""
    u, v = end[0] - start[0], end[1] - start[1]
    p, q = middle[0] - start[0] - u / 2, middle[1] - start[1] - v / 2
    along = max(-0.5, min(0.5, (p * u + q * v) / (u * u + v * v))) if u * u + v * v else 0
    return hypot(p - along * u, q - along * v), hypot(p, q)
