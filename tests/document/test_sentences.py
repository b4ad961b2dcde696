import pytest

from symboundary.document.blocks import ClassRef, Quote
from symboundary.document.sentences import by_sign, sentence
from symboundary.expressions import written as w
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Refuted


def test_what_fills_a_hole_is_never_read_as_a_template():
    name, own = Quote("{own} {0}"), ClassRef("1")
    assert sentence("{own} is {name}.", own=own, name=name) == (own, " is ", name, ".")


@pytest.mark.parametrize("holes", [{}, {"a": "x", "b": "y"}])
def test_the_holes_must_fit_the_template(holes):
    with pytest.raises(TypeError, match="do not fit"):
        sentence("It is {a}.", **holes)


def test_a_side_is_chosen_by_its_theorem():
    kernel, one, two = Kernel(Prover()), w.number(1), w.number(2)
    words = {"greater": "above", "less": "below"}
    assert by_sign(kernel.compare(two, ">", one), **words) == "above"
    assert by_sign(kernel.compare(one, "<=", two), **words) == "below"
    with pytest.raises(Refuted):
        by_sign(kernel.compare(one, "!=", two), **words)
