import random

import pytest
import sympy as sp

from symboundary.api.model import parameters_of
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.formula_builder import has_decimals
from symboundary.document.number_style import Inline
from symboundary.expressions.conversion import to_sympy
from symboundary.model.covariances import Covariance
from tests.regions.models import model

R = sp.Rational
MEANS = {"exact": "1/2", "typed": 1.1, "rounded": "123456789012/765432109877"}


def style_of(kind):
    return WorkedModel(parameters_of(model((0, 1), (MEANS[kind], 3))), [(0, 1)]).style


def test_a_page_is_rounded_only_where_its_boundary_is_too_long():
    assert [style_of(kind).is_rounded for kind in MEANS] == [False, False, True]


def test_a_value_among_others_must_be_shorter_than_one_alone():
    style, long = style_of("exact"), R(12345678, 87654323)
    assert style.is_exact(long) and not style.is_exact(long, R(1))
    assert not style.is_neat(long)


def test_a_rounded_page_keeps_only_small_integers_and_symbols():
    style = style_of("rounded")
    assert style.is_exact(R(12), sp.Symbol("s") / 3)
    assert not any([style.is_exact(R(1, 2)), style.is_exact(R(10**5)), style.keeps_exact([R(1)])])


@pytest.mark.parametrize(
    ("kind", "value", "inline"),
    [
        ("exact", R(3, 2), Inline.EXACT),
        ("exact", R(19, 40), Inline.EXACT_AND_DECIMALS),
        ("typed", R(19, 40), Inline.EXACT),
        ("rounded", R(19, 40), Inline.DECIMALS),
        ("rounded", sp.log(2), Inline.ABOUT),
        ("exact", sp.Float("0.123456789"), Inline.ABOUT),
    ],
)
def test_how_a_sentence_gives_a_number(kind, value, inline):
    assert style_of(kind).inline((value,)) is inline


@pytest.mark.parametrize("kind", MEANS)
def test_whatever_form_is_chosen_has_the_value_that_was_given(kind):
    style, rng = style_of(kind), random.Random(0)

    def fraction():
        size = 10 ** rng.choice([1, 2, 20])
        return R(rng.randint(1, size), rng.choice([1, 4, 10, rng.randint(1, size)]))

    for _ in range(25):
        value = rng.choice([1, -1]) * fraction() + rng.choice([0, sp.log(2)])
        assert has_decimals(style.number(value)) != style.is_exact(value) or value.is_Integer
        assert {to_sympy(form, 1) for form in style.results(value)} == {value}
        a, b = fraction(), fraction()
        rows = ((a + b, b), (b, 2 * b))
        inverse = to_sympy(style.inverse(Covariance(rows)), 2)
        assert sp.Matrix(inverse.doit()) == sp.Matrix(rows).inv()
