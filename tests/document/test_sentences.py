import pytest

from symboundary.document.blocks import ClassRef, Quote, listed
from symboundary.document.sentences import by_equality, by_sign, class_of, sentence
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


def test_whether_two_are_equal_is_read_from_their_theorem():
    kernel, one, two = Kernel(Prover()), w.number(1), w.number(2)
    words = {"equal": "is", "unequal": "is not"}
    assert by_equality(kernel.equal(w.add(one, one), two), **words) == "is"
    assert by_equality(kernel.compare(one, "!=", two), **words) == "is not"
    with pytest.raises(Refuted):
        by_equality(kernel.compare(one, "<=", two), **words)


def test_only_the_quantity_of_a_class_names_a_class():
    assert class_of(w.Named(w.Name("risk", of_class="2"), w.number(1))) == "2"
    with pytest.raises(Refuted):
        class_of(w.Named(w.Name("bias"), w.number(1)))


def test_a_list_takes_spans_and_phrases():
    assert "".join(listed(["a", ("b", "c"), "d"], "or")) == "a, bc or d"
    assert "".join(listed("ab", None)) == "a, b"
