import ast
from string import Formatter

import pytest

from symboundary.document.blocks import ClassRef, Quote, listed
from symboundary.document.sentences import by_equality, by_sign, class_of, sentence
from symboundary.expressions import written as w
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Refuted
from tests.support import ROOT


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


def templates(argument):
    """The templates that an argument can be, if they are written in place."""
    assert not isinstance(argument, ast.JoinedStr | ast.BinOp), "a template is never put together"
    if isinstance(argument, ast.IfExp):
        return templates(argument.body) + templates(argument.orelse)
    return [argument.value] if isinstance(argument, ast.Constant) else []


def test_every_template_in_the_package_fits_its_holes():
    """Some sentences are rare, so no model in the tests would show that theirs do not."""
    takers = {"sentence", "say", "say_briefly", "because", "heading"}
    options, count = {"key", "fresh", "witnesses", "level"}, 0
    for folder in ("document", "derivation", "questions"):
        for path in (ROOT / "symboundary" / folder).rglob("*.py"):
            for call in ast.walk(ast.parse(path.read_text("utf-8"))):
                if not isinstance(call, ast.Call) or not call.args:
                    continue
                if getattr(call.func, "attr", getattr(call.func, "id", None)) not in takers:
                    continue
                given = {keyword.arg for keyword in call.keywords} - options
                for template in templates(call.args[0]):
                    holes = {name for _, name, _, _ in Formatter().parse(template) if name}
                    assert holes - options == given, (path.name, call.lineno)
                    count += 1
    assert count > 300
