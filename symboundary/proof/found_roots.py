"""A root of one equation, enclosed between two points at which the signs are certain."""

from collections.abc import Callable

import sympy as sp
from flint import arb

from symboundary.exact.constants import ball
from symboundary.exact.integers import from_arb
from symboundary.exact.precision import working_precision
from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.samples import Sample
from symboundary.proof.evaluation import certain_sign, dimension_of, evaluate

_BITS = 512
# Relative to the root, or for a root near zero to this share of the bracket.
_WIDTH, _NEAR_ZERO = 2.0**-170, 2.0**-100
_MOST_STEPS = 600


def enclose(function: w.Expr, name: w.Name, low: sp.Rational, high: sp.Rational) -> w.Found:
    """A value of `name` between the two at which `function`, which changes sign there, is zero."""
    sample = Sample(dimension_of(function), seed=0)

    def value(at: arb) -> arb:
        (only,) = evaluate(function, sample, {name: at}, _BITS)
        return only

    with working_precision(_BITS):
        guess = _approach(value, ball(low).mid(), ball(high).mid())
        reach = 1024 * _tolerance(guess, ball(high - low))
        below, above = (guess - reach).mid(), (guess + reach).mid()
        # Finite on all of it, the function is continuous there: this is no pole.
        if not (
            certain_sign(value(below)) * certain_sign(value(above)) < 0
            and value(below.union(above)).is_finite()
        ):
            raise Undecidable("no root could be enclosed")
        return w.Found(name, from_arb(below), from_arb(above))


def _tolerance(guess: arb, span: arb) -> arb:
    return _WIDTH * (abs(guess) + _NEAR_ZERO * abs(span))


def _approach(value: Callable[[arb], arb], low: arb, high: arb) -> arb:
    """Secant steps while they shrink and stay in the bracket, and otherwise bisection."""
    (before, then), (last, now) = (low, value(low)), (high, value(high))
    low_sign, span = certain_sign(then), high - low
    if not low_sign and then.is_finite():
        return low
    if low_sign * certain_sign(now) > 0:
        raise Undecidable("the two sides do not cross between the bounds that were given")
    strides = [2 * span, 2 * span]
    for _ in range(_MOST_STEPS):
        if not certain_sign(now) or high - low < _tolerance(last, span):
            break
        guess = (last - now * (last - before) / (now - then)).mid()
        if not (low < guess < high and abs(guess - last) < strides[-2] / 2):
            guess = ((low + high) / 2).mid()
        strides.append(abs(guess - last))
        (before, then), (last, now) = (last, now), (guess, value(guess))
        low, high = (guess, high) if certain_sign(now) == low_sign else (low, guess)
    return last
