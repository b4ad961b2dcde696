"""The decision surface: the parts of the pairwise boundaries that no third class hides."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy as sp

from symboundary.algebra import matrices
from symboundary.algebra.rational import Undecidable
from symboundary.geometry import conics, polynomials, quadric
from symboundary.geometry.arrangement import Arc, Arrangement, Pair
from symboundary.geometry.conics import Place
from symboundary.geometry.intersections import closed_form
from symboundary.geometry.quadric import Quadric
from symboundary.geometry.reals import Imprecise, Real, is_clear, precisely, to_decimal, to_float
from symboundary.geometry.reduction import reduction
from symboundary.geometry.shape import separates, signs_taken
from symboundary.model.parameters import Parameters

_DIGITS = 15
Coordinates = tuple[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class Junction:
    """A point where three or more regions meet: exact if that is short, and otherwise Floats."""

    classes: tuple[int, ...]
    point: Coordinates


@dataclass(frozen=True)
class Part:
    """A connected stretch of a boundary that is on the surface, and one point within it.

    `ends` are positions in `Surface.junctions`. A part with fewer than two is unbounded or closed.
    """

    ends: tuple[int, ...]
    through: Coordinates
    is_straight: bool


@dataclass(frozen=True)
class Surface:
    """A pair is on the surface if some of its boundary lies between the pair's own two regions."""

    on_surface: dict[Pair, bool | None]
    junctions: tuple[Junction, ...] = ()
    # The classes without a region; None where that is not decided.
    losers: tuple[int, ...] | None = None
    # In one dimension: the winning classes from left to right.
    order: tuple[int, ...] = ()
    # In two dimensions, for more than two classes.
    parts: dict[Pair, list[Part]] = field(default_factory=dict)
    hidden_by: dict[Pair, tuple[int, ...]] = field(default_factory=dict)


def surface(parameters: Parameters) -> Surface:
    pairs = parameters.pairs()
    try:
        if parameters.dimension == 1 and not parameters.symbols:
            return precisely(lambda: _on_a_line(boundaries(parameters)))
        if len(pairs) == 1:
            return _of_two_classes(parameters)
        if parameters.dimension == 2 and not parameters.symbols:
            quadrics = boundaries(parameters)
            return precisely(lambda: _in_the_plane(quadrics))
    except Undecidable:
        pass
    return Surface(dict.fromkeys(pairs))


def boundaries(parameters: Parameters) -> dict[Pair, Quadric]:
    """g_i − g_j for every i < j."""
    count = len(parameters.classes)
    return differences([quadric.boundary(parameters, 0, k) for k in range(1, count)])


def differences(leads: list[Quadric]) -> dict[Pair, Quadric]:
    """Every g_i − g_j, from g_0 − g_1, g_0 − g_2, …: far quicker than deriving each afresh."""

    def subtract(left: matrices.Vector, right: matrices.Vector) -> matrices.Vector:
        return matrices.combine(sp.S.One, left, sp.S.NegativeOne, right)

    found = {(0, j): lead for j, lead in enumerate(leads, 1)}
    for i, first in enumerate(leads, 1):
        for j, second in enumerate(leads[i:], i + 1):
            found[i, j] = Quadric(
                tuple(map(subtract, second.quadratic, first.quadratic)),
                subtract(second.linear, first.linear),
                second.constant - first.constant,
                first.variables,
            )
    return found


def horizontal_axis() -> conics.Curve:
    return conics.line((Real.of(0), Real.of(0)), (Real.of(1), Real.of(0)))


def meeting_points(arcs: list[Arc]) -> list[tuple[Place, set[int]]]:
    """The ends of arcs on the surface at which three or more classes meet, from left to right."""
    vertices: list[tuple[Place, set[int]]] = []
    for arc in arcs:
        ends = [end for end in arc.ends if end] if arc.is_on_surface else []
        for end in ends:
            if (known := _index(end, vertices)) is None:
                vertices.append((end, set(arc.pair)))
            else:
                vertices[known][1].update(arc.pair)
    met = [(place, classes) for place, classes in vertices if len(classes) > 2]
    return sorted(
        met, key=lambda vertex: [to_decimal(v, 20) if is_clear(v) else 0 for v in vertex[0]]
    )


def _index(place: Place, vertices: list[tuple[Place, set[int]]]) -> int | None:
    """Distinct ends are apart by far more than their intervals, or `cells` would have said so."""
    for index, ((x, y), _) in enumerate(vertices):
        if x.overlaps(place[0]) and y.overlaps(place[1]):
            return index
    return None


def _of_two_classes(parameters: Parameters) -> Surface:
    difference = quadric.boundary(parameters, 0, 1)
    both = separates(difference, parameters.conditions)
    reduced = reduction(difference, parameters.conditions) if both is False else None
    if reduced is None or reduced.level is None:
        return Surface({(0, 1): both}, losers=() if both else None)
    return Surface({(0, 1): False}, losers=(0 if -1 in signs_taken(reduced) else 1,))


def _on_a_line(quadrics: Mapping[Pair, Quadric]) -> Surface:
    order = tuple(winner for winner, _, _ in Arrangement(quadrics).winners(horizontal_axis()))
    neighbours = {frozenset(order[k : k + 2]) for k in range(len(order))}
    return Surface(
        {pair: frozenset(pair) in neighbours for pair in quadrics},
        losers=_others(quadrics, set(order)),
        order=order,
    )


def _in_the_plane(quadrics: Mapping[Pair, Quadric]) -> Surface:
    arrangement = Arrangement(quadrics)
    arcs = {pair: list(arrangement.arcs(pair)) for pair in arrangement.pairs}
    vertices = meeting_points([arc for own in arcs.values() for arc in own])
    parts = {pair: _parts(arcs.get(pair, []), vertices) for pair in quadrics}
    winners = {k for pair, own in parts.items() if own for k in pair} or _sole_winner(quadrics)
    hidden = {pair: set().union(*(arc.hidden_by for arc in own)) for pair, own in arcs.items()}
    return Surface(
        {pair: bool(own) for pair, own in parts.items()},
        tuple(_junction(place, sorted(classes), quadrics) for place, classes in vertices),
        _others(quadrics, winners),
        parts=parts,
        hidden_by={pair: tuple(sorted(hidden.get(pair, ()))) for pair in quadrics},
    )


def _sole_winner(quadrics: Mapping[Pair, Quadric]) -> set[int]:
    """Where no boundary is on the surface, the class that no other ever beats."""
    beaten = set()
    for (i, j), difference in quadrics.items():
        if (reduced := reduction(difference)) is None:
            raise Undecidable("the sign of a boundary is uncertain")
        signs = signs_taken(reduced)
        beaten |= ({i} if -1 in signs else set()) | ({j} if signs != {-1} else set())
    return set(_others(quadrics, beaten))


def _others(quadrics: Mapping[Pair, Quadric], classes: set[int]) -> tuple[int, ...]:
    return tuple(sorted({k for pair in quadrics for k in pair} - classes))


def _parts(arcs: list[Arc], vertices: list[tuple[Place, set[int]]]) -> list[Part]:
    """Arcs on the surface, joined where they meet at a point that is no junction."""
    runs: list[list[Arc]] = []
    for arc in filter(lambda arc: arc.is_on_surface, arcs):
        start = arc.ends[0]
        if runs and arc.low is not None and start and _index(start, vertices) is None:
            runs[-1].append(arc)
        else:
            runs.append([arc])
    if len(runs) > 1 and (seam := runs[0][0].ends[0]) and _index(seam, vertices) is None:
        runs[0][:0] = runs.pop()
    parts = []
    for run in runs:
        ends = [_index(end, vertices) for end in (run[0].ends[0], run[-1].ends[1]) if end]
        known = tuple(end for end in ends if end is not None)
        parts.append(Part(known, _within(run[0]), run[0].curve.is_line))
    return parts


def _within(arc: Arc) -> Coordinates:
    place = arc.curve.at(polynomials.inside(arc.low, arc.high))
    if place is None:
        raise Imprecise
    x, y = (to_float(value, _DIGITS) if is_clear(value) else sp.S.Zero for value in place)
    return x, y


def _junction(place: Place, classes: list[int], quadrics: Mapping[Pair, Quadric]) -> Junction:
    through = [quadrics[classes[0], other] for other in classes[1:]]

    def coordinate(axis: int) -> sp.Expr:
        exact = closed_form(through, axis, place[axis])
        return to_float(place[axis], _DIGITS) if exact is None else exact

    return Junction(tuple(classes), (coordinate(0), coordinate(1)))
