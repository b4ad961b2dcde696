"""Where polynomials in one variable change sign, with shared and repeated roots found exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, zip_longest
from operator import add

from flint import arb, arb_poly, ctx

from symboundary.exact.reals import Imprecise, Real, clear_sign, is_clear
from symboundary.exact.roots import enclose, quadratic_roots

# Coefficients, the constant first.
Polynomial = tuple[Real, ...]


@dataclass(frozen=True)
class Cell:
    """An open interval, and the sign of each polynomial in it. An end of None is infinite."""

    low: arb | None
    high: arb | None
    signs: tuple[int, ...]


def total(*polynomials: Polynomial) -> Polynomial:
    """The sum of the polynomials."""
    columns = zip_longest(*polynomials)
    return tuple(reduce(add, (c for c in column if c is not None)) for column in columns)


def scaled(polynomial: Polynomial, factor: Real | int) -> Polynomial:
    return tuple(coefficient * factor for coefficient in polynomial)


def product(left: Polynomial, right: Polynomial) -> Polynomial:
    return total(*(_shifted(scaled(right, factor), k) for k, factor in enumerate(left)))


def derivative(polynomial: Polynomial) -> Polynomial:
    return tuple(c * power for power, c in enumerate(polynomial) if power)


def trimmed(polynomial: Polynomial) -> Polynomial:
    """The polynomial without leading zeros. The zero polynomial is empty."""
    # Every zero is found now, while it is cheap to prove, and then stays exact in what follows.
    kept = [power for power, coefficient in enumerate(polynomial, 1) if coefficient.sign()]
    return polynomial[: max(kept, default=0)]


def value_at(polynomial: Polynomial, place: arb) -> arb:
    return reduce(lambda value, c: value * place + c.ball, reversed(polynomial), arb(0))


def cells(polynomials: Sequence[Polynomial]) -> list[Cell]:
    """The intervals into which the roots of all the polynomials cut the real line, in order."""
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
    """An interval around each real root of a polynomial that has no repeated one."""
    if len(polynomial) < 3:
        return [-polynomial[0].ball / polynomial[1].ball] if len(polynomial) == 2 else []
    if len(polynomial) == 3:
        c, b, a = (coefficient.ball for coefficient in polynomial)
        if a.contains(0) or not is_clear(b * b - 4 * a * c):
            raise Imprecise
        return quadratic_roots(c, b, a)
    # Between two turning points there is a root if the sign changes, and otherwise none.
    turns = sorted(_real_roots(_square_free(derivative(polynomial))), key=arb.mid)
    reach = 1 + sum(abs(c.ball / polynomial[-1].ball) for c in polynomial)
    stops = [(t, clear_sign(value_at(polynomial, t))) for t in (-reach, *turns, reach)]
    brackets = ((low, high) for (low, a), (high, b) in pairwise(stops) if a != b)
    return [_root_between(polynomial, *bracket) for bracket in brackets]


def _root_between(polynomial: Polynomial, low: arb, high: arb) -> arb:
    """The only root between two numbers, as narrowly as the working precision allows."""
    if polynomial[0].ball.is_zero() and low < 0 < high:
        return arb(0)
    function = arb_poly([coefficient.ball for coefficient in polynomial])
    gradient, blur = function.derivative(), arb(1, (1, 8 - ctx.prec))

    def value(place: arb) -> arb:
        return function(place * blur)

    ends = enclose(value, low, high, lambda root: 16 * abs(value(root) / gradient(root)).upper())
    if ends is None or not low < (root := arb.union(*ends)) < high:
        raise Imprecise
    return root


def _square_free(polynomial: Polynomial) -> Polynomial:
    """The polynomial with the same roots, each once."""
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
