"""The scene of a model: regions, boundaries and classes."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

import sympy as sp
from flint import arb

from symboundary.algebra import matrices
from symboundary.algebra.constants import ball, decimal
from symboundary.algebra.matrices import Vector
from symboundary.algebra.rational import Undecidable
from symboundary.errors import SymboundaryError, SymboundaryWarning
from symboundary.export.figures import paths, scene, window
from symboundary.export.figures.lettering import Maths
from symboundary.export.figures.scale import Scale
from symboundary.export.figures.scene import Path, Point, Scene, Style
from symboundary.export.figures.view import View
from symboundary.geometry import conics, polynomials
from symboundary.geometry.arrangement import Arc, Arrangement, Pair
from symboundary.geometry.conics import Conic, Place
from symboundary.geometry.quadric import Quadric
from symboundary.geometry.readable import is_short, length
from symboundary.geometry.reals import Real, precisely
from symboundary.geometry.surface import meeting_points

# Curves are traced a little past the frame, by an odd amount so that none runs along the edge.
_BLEED = 0.00731
# With more classes, the hidden parts of all pairs would bury the figure.
MAX_CLASSES_WITH_HIDDEN = 5
# A closed curve below this share of the frame is ringed, or it would pass for a blot.
_SPECK = 0.012
_SPARE_DIGITS, _LONGEST_ROUNDED = 100, 300


def compose(
    view: View,
    limits: Sequence[tuple[float, float]] | None = None,
    covering: Sequence[Sequence[float]] = (),
) -> Scene:
    """`limits` has a range for each feature in view. Without it, `covering` is kept in sight."""

    def attempt(boundaries: Mapping[Pair, Quadric]) -> Scene:
        arrangement = Arrangement(boundaries)
        if limits:
            ranges = [(arb(low), arb(high)) for low, high in limits]
        else:
            ranges = window.ranges(view, arrangement, [tuple(map(arb, p)) for p in covering])
            ranges = list(window.with_equal_units(*ranges)) if len(ranges) == 2 else ranges
        return _Composer(view, arrangement, _blank(view, ranges)).finished()

    with suppress(Undecidable):
        return precisely(lambda: attempt(view.boundaries))
    try:
        if not all(
            is_short(c, _LONGEST_ROUNDED)
            for q in view.boundaries.values()
            for c, _ in q.monomials()
        ):
            raise Undecidable("its numbers differ too much in size")
        # A coincidence that cannot be proved looks the same once it is undone by a hair.
        nudged = {pair: _rounded(quadric) for pair, quadric in view.boundaries.items()}
        return precisely(lambda: attempt(nudged))
    except Undecidable as reason:
        raise SymboundaryError(f"cannot draw it: {reason}; round the parameters") from None


def for_document(view: View) -> Scene | None:
    """None, with a warning, if it cannot be drawn: a derivation is not lost to its figure."""
    try:
        return compose(view)
    except SymboundaryError as error:
        warnings.warn(f"the figure is left out: {error}", SymboundaryWarning, stacklevel=2)
        return None


def _rounded(quadric: Quadric) -> Quadric:
    """It keeps more digits than could cancel between its coefficients."""
    digits = _SPARE_DIGITS + 2 * int(max((length(c) for c, _ in quadric.monomials()), default=0))

    def near(values: Vector) -> Vector:
        return tuple(
            v if v.is_Rational else sp.Rational(*decimal(v, digits).as_integer_ratio())
            for v in values
        )

    [constant] = near((quadric.constant,))
    return Quadric(
        tuple(map(near, quadric.quadratic)), near(quadric.linear), constant, quadric.variables
    )


def _blank(view: View, ranges: list[window.Range]) -> Scene:
    x = Scale.covering(*ranges[0], view.feature_name(view.features[0]))
    if len(ranges) == 1:
        top = max((_peak(view, k) for k in view.classes), key=arb.mid)
        name = (
            ("weighted density",)
            if view.parameters.loss
            else ("prior ", Maths(r"\times"), " density")
        )
        return Scene(x, Scale.covering(arb(0), 1.15 * top, name), 0.55)
    y = Scale.covering(*ranges[1], view.feature_name(view.features[1]))
    ratio = float((ranges[1][1] - ranges[1][0]) / (ranges[0][1] - ranges[0][0]))
    return Scene(x, y, ratio if 0.4 < ratio < 2.5 else 0.75)


def _peak(view: View, index: int) -> arb:
    variance = ball(view.covariance(index)[0][0])
    return ball(view.parameters.weight(index)) / (2 * arb.pi() * variance).sqrt()


class _Composer:
    def __init__(self, view: View, arrangement: Arrangement, blank: Scene) -> None:
        self._view, self._arrangement, self._scene = view, arrangement, blank
        (left, right), (bottom, top) = (
            [Real.of(s.value(end)) for end in (s.low - _BLEED * s.span, s.high + _BLEED * s.span)]
            for s in (blank.x, blank.y)
        )
        self._corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
        zero, less = Real.of(0), Real.of(-1)
        self._frame = [
            Conic(less, zero, zero, left + right, zero, -left * right),
            Conic(zero, zero, less, zero, bottom + top, -bottom * top),
        ]

    def finished(self) -> Scene:
        view, drawn = self._view, self._scene
        arcs = [a for p in self._arrangement.pairs for a in self._arrangement.arcs(p, self._frame)]
        if len(view.classes) > MAX_CLASSES_WITH_HIDDEN:
            arcs = [arc for arc in arcs if not arc.hidden_by]
        curved = self._joined([arc for arc in arcs if not arc.curve.is_point])
        traced = [(arc, self._path(arc)) for arc in curved]
        self._regions([(arc, path) for arc, path in traced if arc.is_on_surface])
        for index in view.classes:
            (self._density if len(view.features) == 1 else self._ellipse)(index)
        self._boundaries(traced)
        points = [a.curve.at(arb(0)) for a in arcs if a.curve.is_point and not a.hidden_by]
        specks = [self._point(place) for place in points if place]
        specks += [path[0][0] for arc, path in traced if self._is_speck(arc, path)]
        drawn.mark(scene.SPECK, specks, ("boundary too small to see",))
        junctions = [self._point(place) for place, _ in meeting_points(arcs)]
        drawn.mark(scene.JUNCTION, junctions, ("junction",))
        drawn.notes += filter(None, [view.slice_note()])
        if not self._arrangement.pairs:
            drawn.notes.append(("Every point is a tie, which goes to the first class.",))
        elif not arcs:
            drawn.notes.append(("No boundary lies within the figure.",))
        return drawn

    def _point(self, place: Place) -> Point:
        return self._scene.x.coordinate(place[0]), self._scene.y.coordinate(place[1])

    def _joined(self, arcs: list[Arc]) -> list[Arc]:
        """Neighbours that are drawn alike become one arc."""

        def look(arc: Arc) -> tuple[bool, bool]:
            shown = arc.is_on_surface
            return bool(arc.hidden_by), shown and self._arrangement.has_first_on_left(arc)

        found = arcs[:1]
        for arc in arcs[1:]:
            last = found[-1]
            if arc.curve is last.curve and arc.low is last.high and look(arc) == look(last):
                found[-1] = Arc(arc.pair, arc.curve, last.low, arc.high, arc.hidden_by)
            else:
                found.append(arc)
        return found

    def _path(self, arc: Arc) -> Path:
        """On the surface, it runs with the first class of its pair on the left."""
        path = paths.traced(arc.curve, arc.low, arc.high, self._scene.x, self._scene.y)
        is_reversed = arc.is_on_surface and not self._arrangement.has_first_on_left(arc)
        return paths.backwards(path) if is_reversed else path

    def _is_speck(self, arc: Arc, path: Path) -> bool:
        if arc.hidden_by or arc.low is not None or arc.high is not None:
            return False
        xs, ys = zip(*chain(*path), strict=True)
        x, y = self._scene.x, self._scene.y
        return max(xs) - min(xs) < _SPECK * x.span and max(ys) - min(ys) < _SPECK * y.span

    def _regions(self, traced: list[tuple[Arc, Path]]) -> None:
        edges: dict[int, list[Path]] = {index: [] for index in self._view.classes}
        for winner, edge in self._frame_edges():
            edges[winner].append(edge)
        for arc, path in traced:
            edges[arc.pair[0]].append(path)
            edges[arc.pair[1]].append(paths.backwards(path))
        for index, own in edges.items():
            self._scene.add(
                Style(f"region{index + 1}", "area", scene.tint(index)), paths.loops(own)
            )
            swatch = Style(f"class{index + 1}", "area", scene.colour(index))
            self._scene.legend.append((swatch, self._view.class_name(index)))

    def _frame_edges(self) -> Iterator[tuple[int, Path]]:
        """The frame, anticlockwise, cut where the winner changes."""
        for start, end in zip(self._corners, self._corners[1:] + self._corners[:1], strict=True):
            side = conics.line(start, (end[0] - start[0], end[1] - start[1]))
            for winner, low, high in self._arrangement.winners(side):
                low = arb(0) if low is None else low.max(0)
                high = arb(1) if high is None else high.min(1)
                if low < high:
                    yield winner, paths.traced(side, low, high, self._scene.x, self._scene.y)

    def _boundaries(self, traced: list[tuple[Arc, Path]]) -> None:
        hidden = [path for arc, path in traced if arc.hidden_by]
        shown = [path for arc, path in traced if arc.is_on_surface]
        ties = [path for arc, path in traced if not arc.hidden_by and not arc.curve.separates]
        name = "threshold" if len(self._view.features) == 1 else "boundary"
        self._scene.add(scene.HIDDEN, hidden, ("hidden by a third class",))
        self._scene.add(scene.BOUNDARY, shown, (name,))
        self._scene.add(scene.TIE, ties, ("tie, with one winner on both sides",))

    def _density(self, index: int) -> None:
        view, x, y = self._view, self._scene.x, self._scene.y
        mean = ball(view.mean(index)[0])
        deviation = float(ball(view.covariance(index)[0][0]).sqrt() / arb(10) ** x.power)
        top = x.coordinate(mean), y.coordinate(_peak(view, index))
        # A spike narrower than any line is drawn as that line.
        curve = paths.bell(top[0], max(deviation, 1e-6 * x.span), top[1], x.low, x.high)
        self._scene.add(Style(f"density{index + 1}", "line", scene.colour(index), 1.1), [curve])
        self._tag(top, index)

    def _ellipse(self, index: int) -> None:
        """The mean, and the points at one standard deviation from it."""
        view, drawn, colour = self._view, self._scene, scene.colour(index)
        mean, precision = view.mean(index), matrices.inverse(view.covariance(index))
        pulled = matrices.apply(precision, mean)
        linear, constant = tuple(-2 * entry for entry in pulled), matrices.dot(mean, pulled) - 1
        [curve] = conics.curves(Conic.of(Quadric(precision, linear, constant, sp.symbols("x y"))))
        cells = polynomials.cells([side.along(curve) for side in self._frame])
        inside = [cell for cell in cells if min(cell.signs) > 0]
        outline = [paths.traced(curve, cell.low, cell.high, drawn.x, drawn.y) for cell in inside]
        drawn.add(Style(f"ellipse{index + 1}", "line", colour, 0.7), outline)
        centre = self._point((ball(mean[0]), ball(mean[1])))
        drawn.mark(Style(f"mean{index + 1}", "dot", colour, 2.4), [centre])
        self._tag(centre, index)

    def _tag(self, point: Point, index: int) -> None:
        """Classes whose means are too close for two tags share one."""
        drawn = self._scene
        for k, ((x, y), words) in enumerate(drawn.tags):
            if abs(x - point[0]) < 0.05 * drawn.x.span and abs(y - point[1]) < 0.04 * drawn.y.span:
                drawn.tags[k] = (x, y), (*words, ", ", *self._view.tag(index))
                return
        if drawn.shows(point):
            drawn.tags.append((point, self._view.tag(index)))
