"""A root of one equation, enclosed between two points at which the signs are certain."""

import sympy as sp
from flint import arb

from symboundary.exact import roots
from symboundary.exact.constants import ball
from symboundary.exact.integers import from_arb
from symboundary.exact.precision import working_precision
from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.intervals import evaluate
from symboundary.expressions.samples import Sample
from symboundary.proof.evaluation import dimension_of

_BITS = 512
# How far the enclosure extends, relative to the root or, near zero, to this share of the bounds.
_REACH, _NEAR_ZERO = 2.0**-160, 2.0**-100


def enclose(function: w.Expr, name: w.Name, low: sp.Rational, high: sp.Rational) -> w.Found:
    """A value of `name` between the two at which `function`, which changes sign there, is zero."""
    sample = Sample(dimension_of(function), seed=0)

    def value(at: arb) -> arb:
        (only,) = evaluate(function, sample, {name: at}, _BITS)
        return only

    with working_precision(_BITS):
        least = _REACH * _NEAR_ZERO * ball(high - low)
        bounds = ball(low), ball(high)
        ends = roots.enclose(value, *bounds, lambda at: _REACH * abs(at) + least, least / 1024)
        if ends is not None:
            return w.Found(name, *map(from_arb, ends))
        if value(bounds[0]) * value(bounds[1]) > 0:
            raise Undecidable("the two sides do not cross between the bounds that were given")
    raise Undecidable("no root could be enclosed")
