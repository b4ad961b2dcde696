from decimal import Decimal

import mpmath
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, log, sqrt

from symboundary.exact.constants import decimal, sign
from symboundary.exact.plain import plain
from symboundary.exact.tidy import tidy

p, rho, s = sp.symbols("p rho s")
ratios = st.fractions(min_value="1/60", max_value=60, max_denominator=60).map(Rational)
weights = st.fractions(min_value=-4, max_value=4, max_denominator=4).map(Rational)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (log(Rational(10**10 + 1, 10**10)), 1),
        (log(Rational(10**400 - 1, 10**400)), -1),
        (log(6) - log(2) - log(3), 0),
        (log(10**90 + 1) + log(7) - log(7 * 10**90 + 7), 0),
        (sqrt(6) - sqrt(2) * (sqrt(3) + 1) + sqrt(2), 0),
        (sqrt(10**40 + 1) - 10**20, 1),
    ],
)
def test_the_sign_of_a_constant_is_certain(value, expected):
    assert sign(value) == expected


@pytest.mark.parametrize(
    ("value", "positive", "expected"),
    [
        (s**2, [], None),
        (-(s**2), [s**2], -1),
        (s, [s**2], None),
        (p * (p - 1), [p, 1 - p], -1),
        (2 * p - 1, [p, 1 - p], None),
        (s**2 / (rho**2 - 1), [s**2, 1 - rho**2], -1),
        (1 + rho, [1 - rho**2], None),
        (1 + s**2, [], 1),
    ],
)
def test_a_symbolic_sign_is_given_only_where_the_conditions_fix_it(value, positive, expected):
    assert sign(value, positive) == expected


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (log(16) / 2, "2*log(2)"),
        (log(Rational(7, 10)) - log(Rational(3, 10)), "log(7/3)"),
        (log(2**72), "72*log(2)"),
        (log(Rational(3, 2)) + log(4) / 2, "log(3)"),
        (log(sqrt(2)) / 2, "log(2)/4"),
        (1 / (1 + sqrt(2)), "-1 + sqrt(2)"),
    ],
)
def test_constants_are_written_as_a_person_would(value, written):
    assert plain(tidy(value)) == written


@given(st.lists(st.tuples(weights, ratios), min_size=1, max_size=4))
def test_tidying_keeps_the_value_and_the_sign_agrees_with_mpmath(parts):
    value = sp.Add(*(weight * log(ratio) for weight, ratio in parts))
    with mpmath.workdps(60):
        reference = sum(mpmath.mpf(k.p) / k.q * mpmath.log(mpmath.mpf(r.p) / r.q) for k, r in parts)
        assert abs(mpmath.mpf(str(decimal(tidy(value), 50))) - reference) < 1e-45
        assert sign(value) == (0 if abs(reference) < 1e-50 else mpmath.sign(reference))


def test_nothing_small_is_rounded_to_zero():
    assert decimal(log(Rational(10**30 + 6, 10**30)), 3) == Decimal("6.00e-30")
    assert str(decimal(Rational(3, 16), 6)) == "0.1875"


def test_integers_past_pythons_limit_are_read_back():
    value = Rational(-(7**9000), 3**9500) * sp.Symbol("lambda") + log(11**5000)
    assert sp.sympify(plain(value)) == value
