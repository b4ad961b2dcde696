"""The public `Boundary` of two decisions."""

import textwrap

import sympy as sp

from symboundary.exact.plain import plain
from symboundary.model.parameters import Parameters
from symboundary.regions import least_risk, pair_quadrics
from symboundary.regions.catalogue import Shapes

_LONGEST_REPR = 400


class Boundary:
    """Where g_a − g_b = xᵀAx + bᵀx + c is zero. It is positive where a wins.

    Under some losses more than two classes enter, and the boundary is no quadric. It then has
    only an `expression`, and the other attributes are None.
    """

    def __init__(self, parameters: Parameters, first: int, second: int) -> None:
        self._parameters, self._pair, self._shapes = parameters, (first, second), Shapes(parameters)
        is_quadric = pair_quadrics.is_quadric(parameters, first, second)
        self._quadric = self._shapes.quadric(self._pair) if is_quadric else None

    @property
    def expression(self) -> sp.Expr:
        """g_a − g_b or, for no quadric, a positive multiple of R_b − R_a; in x1 … xd."""
        if self._quadric is None:
            return least_risk.expression(self._parameters, *self._pair)
        return self._quadric.expression

    @property
    def quadratic(self) -> sp.ImmutableMatrix | None:
        """The symmetric matrix A."""
        return self._quadric and sp.ImmutableMatrix(self._quadric.quadratic)

    @property
    def linear(self) -> sp.ImmutableMatrix | None:
        """The column b."""
        return self._quadric and sp.ImmutableMatrix(self._quadric.linear)

    @property
    def constant(self) -> sp.Expr | None:
        """The constant c."""
        return self._quadric and self._quadric.constant

    @property
    def shape(self) -> str | None:
        """Its name, such as "parabola"; None where that depends on the value of a symbol."""
        return self._shapes.name(self._pair)

    def __repr__(self) -> str:
        first, second = (self._parameters.decisions[k] for k in self._pair)
        formula = textwrap.shorten(plain(self.expression), _LONGEST_REPR, placeholder=" …")
        return f"<Boundary of {first!r} and {second!r}: {formula} = 0>"

    def _repr_latex_(self) -> str:
        from symboundary.derivation.worked_model import WorkedModel
        from symboundary.formats.boundaries_json import equation
        from symboundary.formats.options import Options

        worked = WorkedModel(self._parameters, self._parameters.pairs())
        return f"$\\displaystyle {equation(worked, self._pair, Options.of())}$"
