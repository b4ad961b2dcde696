"""Where polynomials in one variable change sign, with shared and repeated roots found exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, zip_longest
from operator import add

from flint import acb_poly, arb, ctx

from symboundary.geometry.reals import Imprecise, Real, clear_sign, is_clear

# Coefficients, the constant first.
Polynomial = tuple[Real, ...]


@dataclass(frozen=True)
class Cell:
    """An open interval, and the sign of each polynomial in it. An end of None is infinite."""

    low: arb | None
    high: arb | None
    signs: tuple[int, ...]


def total(*polynomials: Polynomial) -> Polynomial:
    columns = zip_longest(*polynomials)
    return tuple(reduce(add, (c for c in column if c is not None)) for column in columns)


def scaled(polynomial: Polynomial, factor: Real | int) -> Polynomial:
    return tuple(coefficient * factor for coefficient in polynomial)


def product(left: Polynomial, right: Polynomial) -> Polynomial:
    return total(*(_shifted(scaled(right, factor), k) for k, factor in enumerate(left)))


def derivative(polynomial: Polynomial) -> Polynomial:
    return tuple(c * power for power, c in enumerate(polynomial) if power)


def trimmed(polynomial: Polynomial) -> Polynomial:
    """Without leading zeros; the zero polynomial is empty."""
    while polynomial and not polynomial[-1].sign():
        polynomial = polynomial[:-1]
    return polynomial


def value_at(polynomial: Polynomial, place: arb) -> arb:
    return reduce(lambda value, c: value * place + c.ball, reversed(polynomial), arb(0))


def cells(polynomials: Sequence[Polynomial]) -> list[Cell]:
    """The real line, cut at every root of every polynomial."""
    polynomials = list(map(trimmed, polynomials))
    signs = [p[-1].sign() * (-1) ** (len(p) - 1) if p else 0 for p in polynomials]
    found, low = [], None
    stops = _stops(polynomials)
    for (place, vanishing), after in zip_longest(stops, [place for place, _ in stops[1:]]):
        found.append(Cell(low, place, tuple(signs)))
        sample, low = inside(place, after), place
        for index in vanishing:
            signs[index] = clear_sign(value_at(polynomials[index], sample))
    return [*found, Cell(low, None, tuple(signs))]


def inside(low: arb | None, high: arb | None) -> arb:
    """A number well within an interval."""
    if low is None:
        return arb(0) if high is None else high - abs(high) - 1
    return low + abs(low) + 1 if high is None else (low + high) / 2


def _stops(polynomials: list[Polynomial]) -> list[tuple[arb, list[int]]]:
    """The distinct roots in order, each with the polynomials that vanish there."""
    simple = list(map(_square_free, polynomials))
    roots = [(root, index) for index, p in enumerate(simple) for root in _real_roots(p)]
    roots.sort(key=lambda found: found[0].mid())
    stops = [(root, [index]) for root, index in roots[:1]]
    for (before, earlier), (root, index) in pairwise(roots):
        if is_clear(root - before):
            stops.append((root, [index]))
            continue
        shared = _real_roots(_gcd(simple[earlier], simple[index]))
        if index in stops[-1][1] or not any(
            s.overlaps(root) and s.overlaps(before) for s in shared
        ):
            raise Imprecise
        stops[-1][1].append(index)
    return stops


def _real_roots(polynomial: Polynomial) -> list[arb]:
    """Of a polynomial without repeated roots."""
    if len(polynomial) < 3:
        return [-polynomial[0].ball / polynomial[1].ball] if len(polynomial) == 2 else []
    if len(polynomial) == 3:
        c, b, a = (coefficient.ball for coefficient in polynomial)
        if clear_sign(discriminant := b * b - 4 * a * c) < 0:
            return []
        return [(side * discriminant.sqrt() - b) / (2 * a) for side in (1, -1)]
    try:
        enclosed = acb_poly([coefficient.ball for coefficient in polynomial])
        roots = enclosed.roots(tol=arb(2) ** (-ctx.prec // 2), maxprec=2 * ctx.prec)
    except ValueError:
        raise Imprecise from None
    # Each box holds one root. If its mirror image meets no other box, that root is real.
    real = [root for root in roots if root.imag.contains(0)]
    if any(sum(root.conjugate().overlaps(other) for other in roots) > 1 for root in real):
        raise Imprecise
    return [root.real for root in real]


def _square_free(polynomial: Polynomial) -> Polynomial:
    if len(polynomial) < 3:
        return polynomial
    repeated = _gcd(polynomial, derivative(polynomial))
    return polynomial if len(repeated) == 1 else _divide(polynomial, repeated)[0]


def _gcd(left: Polynomial, right: Polynomial) -> Polynomial:
    while right:
        left, right = right, trimmed(_divide(left, right)[1])
    return left


def _divide(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    quotient: Polynomial = ()
    while len(top) >= len(bottom):
        quotient = (ratio := top[-1] / bottom[-1], *quotient)
        top = total(top[:-1], _shifted(scaled(bottom[:-1], -ratio), len(top) - len(bottom)))
    return quotient, top


def _shifted(polynomial: Polynomial, powers: int) -> Polynomial:
    return (Real.of(0),) * powers + polynomial
