"""What the examples in the docstrings of `symboundary/proof` may use without importing it."""

from dataclasses import replace

import pytest

from symboundary.expressions import written as w
from symboundary.notation import line_breaking, notations
from symboundary.notation.spelling import Spelling
from symboundary.notation.unicode_printer import UnicodePrinter
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.proof.theorems import Statement


def show(theorem):
    """Print its conditions, its statement and what it rests on. A struck term is in ⟦ ⟧."""
    printer = UnicodePrinter(Spelling(notations.load("default")))
    printer.struck = lambda inner: replace(inner, text=f"⟦{inner.text}⟧")
    conditions = (line_breaking.inline(printer, Statement.of(c)).text for c in theorem.conditions)
    statement = line_breaking.inline(printer, theorem).text
    print(f"{', '.join(conditions)} ⊢ {statement}  ({theorem.kind.value})".strip())


@pytest.fixture(autouse=True, scope="session")
def _names_for_examples(doctest_namespace):
    doctest_namespace.update(show=show, kernel=Kernel(Prover()), a=w.Name("a"), b=w.Name("b"))
    doctest_namespace.update(zero=w.number(0), one=w.number(1), two=w.number(2))
