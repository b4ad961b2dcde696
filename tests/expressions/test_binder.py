"""One binder for sums and products over features, classes and observations."""

import pytest

from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.notation import notations
from symboundary.notation.latex_printer import LatexPrinter
from symboundary.notation.spelling import Spelling
from symboundary.proof.prover import Prover

N, MEAN, VARIANCE = names.SAMPLE_SIZE, names.mean("a", "1"), w.square(names.deviation())
# For each range, a scalar with the index m.
ENTRIES = {
    w.Over.FEATURES: names.point("m"),
    w.Over.CLASSES: names.deviation("m"),
    w.Over.OBSERVATIONS: names.observation("m", "1"),
}
X = ENTRIES[w.Over.OBSERVATIONS]


def total(body):
    return w.sum_over(w.Over.OBSERVATIONS, "m", body)


def verdict(left, right):
    return Prover().equal(left, right).verdict


@pytest.mark.parametrize("over", w.Over)
def test_a_sum_is_linear_and_its_index_is_bound(over):
    entry, factor = ENTRIES[over], w.Name("t")
    other = w.with_indices(entry, over, {"m": "q"})
    left = w.sum_over(over, "m", w.add(w.times(factor, entry), w.square(entry)))
    first = w.sum_over(over, "q", other)
    right = w.add(w.times(factor, first), w.sum_over(over, "q", w.square(other)))
    assert verdict(left, right) == "proved"
    assert verdict(w.sum_over(over, "m", w.square(entry)), w.square(first)) == "wrong"


@pytest.mark.parametrize("over", w.Over)
def test_the_logarithm_of_a_product_is_a_sum(over):
    entry = ENTRIES[over]
    product = w.product_over(over, "m", w.Exp(entry))
    assert verdict(w.Log(product), w.sum_over(over, "m", entry)) == "proved"
    assert verdict(product, w.sum_over(over, "m", w.Exp(entry))) == "wrong"


@pytest.mark.parametrize("over", w.Over)
def test_a_new_index_is_not_captured(over):
    entry = ENTRIES[over]
    free, primed = (w.with_indices(entry, over, {"m": index}) for index in ("q", "m'"))
    bound = w.sum_over(over, "m", w.times(entry, free, primed))
    renamed = w.with_indices(bound, over, {"q": "m"})
    assert verdict(renamed, w.times(entry, primed, w.sum_over(over, "m", entry))) == "proved"


def test_the_log_likelihood_of_a_sample():
    likelihood = w.product_over(w.Over.OBSERVATIONS, "m", w.Density(X, MEAN, VARIANCE))
    squares = w.Fraction(total(w.square(w.minus(X, MEAN))), w.times(w.number(2), VARIANCE))
    scale = w.times(w.number(1, 2), w.Log(w.times(w.number(2), w.Pi(), VARIANCE)))
    assert verdict(w.Log(likelihood), w.minus(w.Neg(squares), w.times(N, scale))) == "proved"
    assert verdict(w.Log(likelihood), w.minus(w.Neg(squares), scale)) == "wrong"


def test_a_sum_over_observations_is_printed():
    printer = LatexPrinter(Spelling(notations.load("default")))
    printed = printer.box(total(w.Norm(names.observation("m")))).text
    assert r"\sum_{m=1}^{n}" in printed and r"\mathbf{x}_m" in printed
