import random

import pytest
import sympy as sp
from flint import arb

from symboundary.exact import polynomials, roots
from symboundary.exact.constants import ball, to_float
from symboundary.exact.precision import working_precision
from symboundary.exact.reals import Real, precisely

X = sp.Symbol("x")


def enclosed(function, low, high):
    with working_precision(256):
        return roots.enclose(function, arb(low), arb(high), lambda _: arb(1e-60), 1e-65)


@pytest.mark.parametrize("seed", range(10))
def test_a_root_is_enclosed_however_steep_the_function_is(seed):
    rng = random.Random(seed)
    rate, level = 10 ** rng.randint(0, 3), rng.randint(2, 10**9)
    below, above = enclosed(lambda x: (rate * x).exp() - level, -rng.randint(0, 99), 99)
    with working_precision(256):
        assert below < arb(level).log() / rate < above and above - below < 3e-60


def test_a_root_may_be_zero_or_a_bound():
    for low, high in ((-1, 3), (0, 3), (-1, 0)):
        below, above = enclosed(arb.atan, low, high)
        assert below < 0 < above


def test_a_pole_and_a_touch_are_not_enclosed():
    assert enclosed(lambda x: 1 / (3 * x - 1), 0, 1) is None
    assert enclosed(lambda x: x * x, -1, 2) is None


@pytest.mark.parametrize("seed", range(30))
def test_a_quartic_is_cut_at_the_roots_that_were_put_into_it(seed):
    rng = random.Random(seed)
    given = [rng.randint(-3, 3) * sp.Rational(10) ** rng.choice([0, 0, -30, 40]) for _ in range(4)]
    coefficients = roots.coefficients_of(sp.expand(sp.prod(X - root for root in given)), X)

    def is_right():
        cells = polynomials.cells([tuple(map(Real.of, coefficients))])
        found = zip(cells[1:], sorted(set(given)), strict=True)
        return all(c.low.overlaps(ball(r)) and c.low.rad() < 1e-40 for c, r in found)

    assert precisely(is_right)


@pytest.mark.parametrize("seed", range(30))
def test_closed_forms_are_the_real_roots_that_sympy_finds(seed):
    rng = random.Random(seed)
    coefficients = [sp.Integer(rng.randint(-3, 3)) for _ in range(3)]
    polynomial = sp.Poly(coefficients[::-1], X)
    expected = sorted(set(polynomial.real_roots())) if polynomial.degree() > 0 else []
    found = list(map(to_float, roots.exact_roots(coefficients)))
    assert found == pytest.approx(list(map(float, expected)))
