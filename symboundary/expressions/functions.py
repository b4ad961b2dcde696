r"""The table of scalar functions: all that the package knows of ln, exp, Φ and the others.

A new function takes a node in `written/nodes.py` and a row here. For tanh, the row would be

    ScalarFunction(
        w.Tanh,
        name="tanh",
        latex=r"\tanh",
        sympy=sp.tanh,
        in_proofs=opaque("Tanh", arb.tanh),
        derivative=lambda z: w.minus(_ONE, w.square(w.Tanh(z))),
        centre=sp.S.Zero,
    )

It is then evaluated, converted, printed and differentiated, and proofs treat its values as
unknowns. Laws such as ln ab = ln a + ln b are the prover's, in `proof/scalars.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import sympy as sp

from symboundary.exact.integers import held
from symboundary.exact.opaque import Cdf, Exponential, IntervalForm, Quantile, interval_form
from symboundary.expressions import written as w
from symboundary.expressions.written import Comparison, Expr

_ZERO, _ONE, _TWO = w.number(0), w.number(1), w.number(2)


@dataclass(frozen=True)
class ScalarFunction:
    """One row of the table."""

    node: type[w.Unary]
    # What the checker's reader calls it.
    name: str
    # What is printed before its brackets. None where the printers have a form of their own.
    latex: str | None
    # Its value as the sympy that users get.
    sympy: Callable[[sp.Expr], sp.Expr]
    # The sympy function that stands for it in a normal form. It brings the interval form.
    in_proofs: Callable[..., sp.Expr]
    # f′(z), given z.
    derivative: Callable[[Expr], Expr]
    # The bounds that its argument must keep.
    domain: tuple[tuple[Comparison, Expr], ...] = ()
    # The c for which f(−z) − c = c − f(z), if there is one.
    centre: sp.Rational | None = None

    @cached_property
    def interval(self) -> IntervalForm:
        """What encloses its values. Outside the domain, the enclosure is not finite."""
        return interval_form(self.in_proofs)


def _standard_density(z: Expr) -> Expr:
    return w.Density(z, _ZERO, _ONE)


_ROWS = (
    ScalarFunction(
        w.Log,
        name="log",
        latex=None,
        sympy=sp.log,
        in_proofs=sp.log,
        derivative=lambda z: w.Fraction(_ONE, z),
        domain=((">", _ZERO),),
    ),
    ScalarFunction(
        w.Exp,
        name="exp",
        latex=r"\exp",
        sympy=sp.exp,
        in_proofs=Exponential,
        derivative=w.Exp,
    ),
    ScalarFunction(
        w.Sqrt,
        name="sqrt",
        latex=None,
        sympy=lambda z: held(z) ** sp.S.Half,
        in_proofs=sp.sqrt,
        derivative=lambda z: w.Fraction(_ONE, w.times(_TWO, w.Sqrt(z))),
        domain=((">=", _ZERO),),
    ),
    ScalarFunction(
        w.Abs,
        name="abs",
        latex=None,
        sympy=sp.Abs,
        in_proofs=sp.Abs,
        derivative=lambda z: w.Fraction(z, w.Abs(z)),
    ),
    ScalarFunction(
        w.Arctan,
        name="arctan",
        latex=r"\arctan",
        sympy=sp.atan,
        in_proofs=sp.atan,
        derivative=lambda z: w.Fraction(_ONE, w.add(_ONE, w.square(z))),
        centre=sp.S.Zero,
    ),
    ScalarFunction(
        w.NormalCdf,
        name="Φ",
        latex=r"\Phi",
        sympy=lambda z: sp.erfc(-z / sp.sqrt(2)) / 2,
        in_proofs=Cdf,
        derivative=_standard_density,
        centre=sp.S.Half,
    ),
    ScalarFunction(
        w.NormalQuantile,
        name="Φ⁻¹",
        latex=r"\Phi^{-1}",
        sympy=lambda p: sp.sqrt(2) * sp.erfinv(2 * p - 1),
        in_proofs=Quantile,
        derivative=lambda p: w.Fraction(_ONE, _standard_density(w.NormalQuantile(p))),
        domain=((">", _ZERO), ("<", _ONE)),
    ),
)
FUNCTIONS: dict[type[Expr], ScalarFunction] = {row.node: row for row in _ROWS}


def node_of(value: sp.Expr) -> type[w.Unary] | None:
    """The node for the outermost function of a sympy value, if the table has it.

    >>> node_of(sp.log(2)) is w.Log
    True
    """
    return next((row.node for row in _ROWS if value.func in (row.sympy, row.in_proofs)), None)
