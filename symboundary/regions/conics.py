"""A quadric in the plane as curves (X(t), Y(t)) / W(t), with polynomials of degree two at most."""

from dataclasses import dataclass, replace
from functools import cached_property

import sympy as sp
from flint import arb

from symboundary.exact.polynomials import Polynomial, product, scaled, total, value_at
from symboundary.exact.reals import Real
from symboundary.model.quadric import Quadric

_ExactPoint = tuple[Real, Real]
IntervalPoint = tuple[arb, arb]


@dataclass(frozen=True)
class Conic:
    """xx·x² + xy·xy + yy·y² + x·x + y·y + one."""

    xx: Real
    xy: Real
    yy: Real
    x: Real
    y: Real
    one: Real

    @classmethod
    def of(cls, quadric: Quadric) -> "Conic":
        """The conic of a quadric. One in a single variable does not depend on y."""
        return cls(*map(Real.of, exact_coefficients(quadric)))

    @property
    def coefficients(self) -> tuple[Real, ...]:
        return self.xx, self.xy, self.yy, self.x, self.y, self.one

    def __neg__(self) -> "Conic":
        return Conic(*scaled(self.coefficients, -1))

    def gradient(self) -> tuple[tuple[Real, Real, Real], ...]:
        """Each partial derivative, as its coefficients of x, y and 1."""
        return (self.xx * 2, self.xy, self.x), (self.xy, self.yy * 2, self.y)

    def along(self, curve: "Curve") -> Polynomial:
        """Its values on a curve, times W(t)²."""
        terms = zip(curve.monomials, self.coefficients, strict=True)
        return total(*(scaled(m, c) for m, c in terms if not c.ball.is_zero()))


@dataclass(frozen=True)
class Curve:
    """The points (x(t), y(t)) / w(t), which make up a conic or a part of one.

    `separates` is false where the conic is zero without changing sign. A `broken` curve is in two
    at t = 0: a hyperbola's branches, or a line that another crosses.
    """

    x: Polynomial
    y: Polynomial
    w: Polynomial
    separates: bool = True
    broken: bool = False

    @cached_property
    def monomials(self) -> tuple[Polynomial, ...]:
        """x², xy, y², xw, yw and w²: what the coefficients of a conic multiply along it."""
        x, y, w = self.x, self.y, self.w
        return tuple(product(*pair) for pair in ((x, x), (x, y), (y, y), (x, w), (y, w), (w, w)))

    @property
    def is_point(self) -> bool:
        return len(self.x) == 1

    @property
    def is_line(self) -> bool:
        return len(self.x) == 2

    @property
    def is_closed(self) -> bool:
        """Whether it is an ellipse, whose two ends t = ±∞ are one point."""
        return len(self.w) == 3

    def at(self, t: arb | None) -> IntervalPoint | None:
        """The point at t, where a t of None is infinite; None for a point at infinity."""
        if t is None:
            if not self.is_closed:
                return None
            x, y, w = self.x[-1].ball, self.y[-1].ball, self.w[-1].ball
        else:
            x, y, w = (value_at(polynomial, t) for polynomial in (self.x, self.y, self.w))
        return None if w.contains(0) else (x / w, y / w)


def exact_coefficients(quadric: Quadric) -> list[sp.Expr]:
    """The exact coefficients of a quadric in one or two variables, in the order of a `Conic`'s."""
    found = {features: coefficient for coefficient, features in quadric.monomials()}
    return [found.get(features, sp.S.Zero) for features in ((0, 0), (0, 1), (1, 1), (0,), (1,), ())]


def line(
    point: _ExactPoint, direction: _ExactPoint, *, separates: bool = True, broken: bool = False
) -> Curve:
    """The curve point + t·direction."""
    x, y = zip(point, direction, strict=True)
    return Curve(x, y, (Real.of(1),), separates, broken)


def horizontal_axis() -> Curve:
    return line((Real.of(0), Real.of(0)), (Real.of(1), Real.of(0)))


def curves(conic: Conic) -> list[Curve]:
    """The curves on which the conic is zero; none if that is the whole plane."""
    zero, one = Real.of(0), Real.of(1)
    xx, xy, yy, x, y, constant = conic.coefficients
    if xx.sign():
        return _with_square(conic)
    if yy.sign():
        swapped = _with_square(Conic(yy, xy, xx, y, x, constant))
        return [replace(c, x=c.y, y=c.x) for c in swapped]
    if xy.sign():
        # In the coordinates x and y − x there is a square.
        sheared = _with_square(Conic(xy, xy, zero, x + y, y, constant))
        return [replace(c, y=total(c.x, c.y)) for c in sheared]
    if y.sign():
        return [line((zero, -constant / y), (one, -x / y))]
    return [line((-constant / x, zero), (zero, one))] if x.sign() else []


def _with_square(conic: Conic) -> list[Curve]:
    """The curves of a conic with an x², as u² + square·y² + slope·y + level = 0.

    Here u = x + shear·y + shift.
    """
    _, xy, yy, x, y, one = (coefficient / conic.xx for coefficient in conic.coefficients)
    shear, shift = xy / 2, x / 2
    square, slope, level = yy - shear * shear, y - shear * x, one - shift * shift
    if square.sign():
        middle = -slope / (square * 2)
        found = _central(square, level + slope * middle / 2)
        found = [replace(c, y=total(c.y, scaled(c.w, middle))) for c in found]
    else:
        found = _without_centre(slope, level)
    return [replace(c, x=total(c.x, scaled(c.y, -shear), scaled(c.w, -shift))) for c in found]


def _central(square: Real, level: Real) -> list[Curve]:
    """The curves of u² + square·v² + level = 0."""
    zero, one = Real.of(0), Real.of(1)
    ratio = square.root()
    if not level.sign():
        if square.sign() > 0:
            return [Curve((zero,), (zero,), (one,), separates=False)]
        return [line((zero, zero), (ratio * side, one), broken=True) for side in (1, -1)]
    size = level.root()
    plus, minus = (size, zero, size), (size, zero, -size)
    if square.sign() < 0:
        u, v = (plus, minus) if level.sign() < 0 else (minus, plus)
        return [Curve(u, scaled(v, one / ratio), (zero, one * 2), broken=True)]
    if level.sign() > 0:
        return []
    return [Curve(minus, (zero, size * 2 / ratio, zero), (one, zero, one))]


def _without_centre(slope: Real, level: Real) -> list[Curve]:
    """The curves of u² + slope·v + level = 0."""
    zero, one = Real.of(0), Real.of(1)
    if slope.sign():
        return [Curve((zero, one, zero), (-level / slope, zero, -one / slope), (one,))]
    if not level.sign():
        return [line((zero, zero), (zero, one), separates=False)]
    sides = (1, -1) if level.sign() < 0 else ()
    return [line((level.root() * side, zero), (zero, one)) for side in sides]
