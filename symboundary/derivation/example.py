"""What the examples in this folder's docstrings start from, and how they print a formula."""

from symboundary.document.blocks import ANY
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.notation import notations
from symboundary.notation.spelling import Spelling
from symboundary.notation.unicode_printer import UnicodePrinter

X, MEAN, PRIOR = names.point(), names.mean(ANY), names.prior(ANY)
# The density of any class, when all the classes share one covariance.
DENSITY = w.Density(X, MEAN, names.covariance())
# ‖x − μᵢ‖²
DISTANCE = w.square(w.Norm(w.minus(X, MEAN)))


def show(*lines: Expr) -> None:
    """Print each formula in Unicode, on a line of its own."""
    printer = UnicodePrinter(Spelling(notations.load("duda")))
    for line in lines:
        print(printer.box(line).text)
