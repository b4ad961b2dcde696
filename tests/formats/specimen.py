"""A document with every kind of block and node, for the tests of each format."""

import sympy as sp

from symboundary.api.derivation import Derivation
from symboundary.document import blocks as d
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.shapes import shape_of
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from tests.support import AWKWARD_NAMES

MARKUP = r"= *a* _b_ @c <d> // e #f `g` 1. - h ~ [i] | j $k$ \l"
NAMES = [*AWKWARD_NAMES, MARKUP]


def defined(role, value, *others, of_class=None):
    name = w.Name(role, shape_of(value), of_class)
    return Kernel(Prover(1)).definition(w.Named(name, value), *others)


def specimen():
    x, half = names.point("1"), w.number(1, 2)
    density = w.Density(x, w.number(0), w.number(4))
    area = w.Integral(x, w.times(half, density), w.Neg(w.Infinity()), w.number(3, 2))
    cdf = w.times(half, w.NormalCdf(w.number(3, 4)))
    quantile = w.NormalQuantile(w.Number(sp.Rational(19, 20), "0.95"))
    losses = [w.Name("loss", feature=f"1,{k}") for k in (1, 2)]
    posteriors = [w.Name("posterior", of_class=k) for k in "12"]
    risk = defined("risk", w.add(*map(w.times, losses, posteriors)), of_class="1")
    wide = [
        [(defined("p", w.Rounded(w.number(j + k, 7000))).result,) for j in range(11)]
        for k in range(1, 4)
    ]
    first = (
        d.Paragraph(("The area is",)),
        d.Display((defined("error", area, cdf, w.Rounded(cdf)),), punctuation="."),
    )
    second = d.Display((Kernel(Prover(1)).decimal(quantile),), boxed=True), d.Display((risk,))
    curve = tuple((k / 20, (k / 20) ** 0.3) for k in range(21))
    blocks = (
        d.Scope(("1", "2"), one_dimensional=True),
        d.Heading(("Problem 1",)),
        d.Parts(((d.Paragraph(("Find the area.",)),), (d.Paragraph(("Find ", x, ".")),))),
        d.Heading(("Solution",), level=2),
        d.Parts((first, second)),
        d.Scope(("1", "2"), one_dimensional=False),
        d.Heading(("Problem 2",)),
        *(d.Paragraph((d.Quote(name),), fresh=True) for name in NAMES),
        d.Table(
            (("Class",), ("Mean",), ("Remark",)),
            tuple(
                ((d.ClassRef("1", name),), (names.mean("1"),), ("a long remark " * 4,))
                for name in NAMES
            ),
        ),
        d.Table(tuple((d.ClassRef(str(j)),) for j in range(1, 12)), tuple(map(tuple, wide))),
        d.Display((defined("A", w.Grid(((w.number(1),) * 11,) * 2)),)),
        d.CurvePlot(
            curve, ("False alarms",), ("Hits",), ((0.5, 0.5**0.3, ("here",)),), diagonal=True
        ),
    )
    return Derivation(d.Document(("A sheet",), blocks, blocks, (), ("1", "2")))
