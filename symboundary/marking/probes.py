"""Points on a boundary and on both its sides, at which an answer is tried."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
import sympy as sp
from flint import arb

from symboundary.marking.answer_polynomials import Polynomial
from symboundary.marking.typed_decimals import Undefined, Values, enclosure
from symboundary.model.parameters import Parameters

Point = tuple[arb, ...]

_LINES, _SAMPLES, _TRIES = 12, 3, 300
_DISTANCES = (1, 0.125, 10, 1000)


@dataclass(frozen=True, eq=False)
class Probes:
    """For some `values` of the model's symbols. Each point `beside` has the sign of its side."""

    values: Values
    on: list[Point]
    beside: list[tuple[Point, int]]


def symbol_values(parameters: Parameters, signed: bool) -> list[Values]:
    """Values that the model allows: positive ones, or with `signed` those of either sign."""
    if not parameters.symbols:
        return [] if signed else [{}]
    source = random.Random(0)

    def candidates() -> Iterator[Values]:
        for _ in range(_TRIES):
            values = {
                symbol: arb(source.randrange(3, source.choice((100, 500)), 2))
                / 100
                * source.choice((1, -1) if signed else (1,))
                for symbol in parameters.symbols
            }
            try:
                if all(enclosure(condition, values) > 0 for condition in parameters.conditions):
                    yield values
            except Undefined:
                continue

    return list(islice(candidates(), _SAMPLES * (1 + signed)))


def probes(boundary: Polynomial, parameters: Parameters, values: Values) -> Probes:
    """Along lines through the means and through the centre, those along the axes first."""
    exact = {key: enclosure(coefficient, values) for key, coefficient in boundary.items()}
    means = [[float(enclosure(entry, values)) for entry in own.mean] for own in parameters.classes]
    size, source = parameters.dimension, random.Random(0)
    bases = [tuple(map(arb, point)) for point in (*np.round(means[:4]), _centre(exact, size))]
    lines = [(bases[0], [int(j == axis) for j in range(size)]) for axis in range(size)[::-1][:3]]
    if size > 1:
        lines += [(bases[-1], direction) for _, direction in lines]
        lines += [
            (
                tuple(b + source.randint(-3, 3) * (k % 2) for b in bases[k % len(bases)]),
                [source.choice((-3, -2, -1, 1, 2, 5)) for _ in range(size)],
            )
            for k in range(_LINES)
        ]
    on: list[Point] = []
    beside = []
    for base, direction in lines:

        def at(step: arb, base: Point = base, direction: list[int] = direction) -> Point:
            return tuple(start + step * rate for start, rate in zip(base, direction, strict=True))

        roots = _roots(*(_value(exact, at(arb(step))) for step in (-1, 0, 1)))
        on += map(at, roots)
        steps = [arb(0), *((a + b) / 2 for a, b in pairwise(roots))]
        steps += [
            root + side * far
            for far in _DISTANCES
            for root in roots or [arb(0)]
            for side in (1, -1)
        ]
        for point in map(at, steps):
            if not (height := _value(exact, point)).contains(0):
                beside.append((point, 1 if height > 0 else -1))
    return Probes(values, on, beside)


def _value(polynomial: dict[tuple[int, ...], arb], point: Point) -> arb:
    total = arb(0)
    for key, term in polynomial.items():
        for j in key:
            term = term * point[j]
        total += term
    return total


def _roots(before: arb, at: arb, after: arb) -> list[arb]:
    """Of the quadratic that has these values at −1, 0 and 1."""
    a, b = (before + after) / 2 - at, (after - before) / 2
    if a.contains(0):
        return [] if b.contains(0) else [-at / b]
    discriminant = b * b - 4 * a * at
    if not discriminant > 0:
        return [-b / (2 * a)] if discriminant.contains(0) else []
    return sorted(((side * discriminant.sqrt() - b) / (2 * a) for side in (1, -1)), key=float)


def _centre(polynomial: dict[tuple[int, ...], arb], size: int) -> np.ndarray:
    """Where the gradient is least. A line through it cannot miss a small ellipse."""
    hessian, slope = np.zeros((size, size)), np.zeros(size)
    for key, coefficient in polynomial.items():
        if len(key) == 2:
            hessian[key] += float(coefficient)
        elif key:
            slope[key] = float(coefficient)
    hessian, slope = np.nan_to_num(hessian + hessian.T), np.nan_to_num(slope)
    return np.nan_to_num(np.linalg.lstsq(hessian, -slope, rcond=None)[0])


def sign_at(
    formula: sp.Expr, point: Point, variables: tuple[sp.Symbol, ...], values: Values
) -> int | None:
    """1 or −1 where that is certain, 0 where it may be zero, and None where it has no value."""
    try:
        value = enclosure(formula, {**values, **dict(zip(variables, point, strict=True))})
    except Undefined:
        return None
    return int(value > 0) - int(value < 0)
