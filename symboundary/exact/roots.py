"""The roots of a function of one variable: certified in intervals, or exact for a quadratic.

The functions on intervals work at flint's working precision. `probability/float_roots.py` has the
root finder in floats.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import dropwhile

import sympy as sp
from flint import arb, ctx

from symboundary.exact import rational
from symboundary.exact.constants import sign
from symboundary.exact.precision import certain_sign
from symboundary.exact.readable import square_root
from symboundary.exact.tidy import scaled, tidy

IntervalFunction = Callable[[arb], arb]
# Two numbers, the lower first, at which a function certainly has opposite signs.
SignBracket = tuple[arb, arb]


def enclose(
    function: IntervalFunction,
    low: arb,
    high: arb,
    reach: IntervalFunction,
    resolution: arb | float = 0,
) -> SignBracket | None:
    """A bracket that certainly holds a root, or None if none is found between the two numbers.

    It extends `reach(root)` to either side. The search ends where the function's sign is lost in
    its interval, or where the root is known to within `resolution`.

    >>> below, above = enclose(lambda x: x * x - 2, arb(0), arb(2), lambda root: root / 10**9)
    >>> f"{float(below):.10f} {float(above):.10f}"
    '1.4142135610 1.4142135638'
    """
    guess = _approach(function, low.mid(), high.mid(), resolution)
    ends = None if guess is None else sign_change(function, guess, [reach(guess)])
    # Finite on all of the bracket, the function is continuous there: this is no pole.
    return ends if ends and function(arb.union(*ends)).is_finite() else None


def sign_change(
    function: IntervalFunction, centre: arb, reaches: Iterable[arb]
) -> SignBracket | None:
    """The first centre ± reach at which the function certainly has opposite signs, if any."""
    for reach in reaches:
        below, above = (centre - reach).mid(), (centre + reach).mid()
        if certain_sign(function(below)) * certain_sign(function(above)) < 0:
            return below, above
    return None


def _approach(
    function: IntervalFunction, low: arb, high: arb, resolution: arb | float
) -> arb | None:
    """A number near a root, by secant steps while they shrink and otherwise by bisection."""
    (before, then), (last, now) = (low, function(low)), (high, function(high))
    low_sign = certain_sign(then)
    if not low_sign and then.is_finite():
        return low
    if low_sign * certain_sign(now) > 0:
        return None
    strides = [2 * (high - low)] * 2
    for _ in range(4 * ctx.prec):
        if not certain_sign(now) or high - low < resolution:
            break
        guess = (last - now * (last - before) / (now - then)).mid()
        if low < 0 < high:
            # No sequence of steps would come near to a root at 0, relative to its size.
            guess = arb(0)
        elif not (low < guess < high and abs(guess - last) < strides[-2] / 2):
            guess = ((low + high) / 2).mid()
        strides.append(abs(guess - last))
        (before, then), (last, now) = (last, now), (guess, function(guess))
        low, high = (guess, high) if certain_sign(now) == low_sign else (low, guess)
    return last


def quadratic_roots(c: arb, b: arb, a: arb) -> list[arb]:
    """The places where c + bt + at² certainly changes sign. An `a` that may be 0 is taken for 0."""
    if a.contains(0):
        return [] if b.contains(0) else [-c / b]
    if not (discriminant := b * b - 4 * a * c) > 0:
        return []
    return [(side * discriminant.sqrt() - b) / (2 * a) for side in (1, -1)]


def completed_square(c: sp.Expr, b: sp.Expr, a: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The m and s for which c + bx + ax² is zero where (x − m)² = s."""
    middle = tidy(-b / (2 * a))
    return middle, tidy(middle**2 + scaled(c, -1 / a))


def exact_roots(
    coefficients: Sequence[sp.Expr], values: Mapping[sp.Expr, sp.Expr] | None = None
) -> list[sp.Expr] | None:
    """The distinct real roots of a polynomial, ascending, or None if its degree is above 2.

    The constant comes first. Roots that exist for only some values of a symbol are given too.
    `values` go in for symbols once the roots are tidy, so they stay as they are written.

    >>> exact_roots(sp.sympify([-1, -2, 1]))
    [1 - sqrt(2), 1 + sqrt(2)]
    """

    def filled(formula: sp.Expr) -> sp.Expr:
        return formula.xreplace(values or {})

    match list(dropwhile(lambda c: rational.is_zero(filled(c)), reversed(coefficients))):
        case [] | [_]:
            return []
        case [b, c]:
            return [filled(tidy(-c / b))]
        case [a, b, c]:
            middle, square = map(filled, completed_square(c, b, a))
            if (side := sign(square)) in (0, -1):
                return [middle] if side == 0 else []
            reach = square_root(square)
            return [middle - reach, middle + reach]
    return None


def coefficients_of(polynomial: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """The coefficients of a polynomial that is multiplied out, the constant first."""
    terms = [term.as_coeff_exponent(unknown) for term in sp.Add.make_args(polynomial)]
    degree = max(power for _, power in terms)
    return [sp.Add(*(c for c, power in terms if power == k)) for k in range(degree + 1)]
