"""The public `Boundary`."""

import textwrap

import sympy as sp

from symboundary.algebra.plain import plain
from symboundary.geometry import quadric
from symboundary.geometry.shape import shape
from symboundary.model.parameters import Parameters

_LONGEST_REPR = 400


class Boundary:
    """Where g_a − g_b = xᵀAx + bᵀx + c is zero. It is positive where a wins."""

    def __init__(self, parameters: Parameters, first: int, second: int) -> None:
        self._parameters, self._pair = parameters, (first, second)
        self._quadric = quadric.boundary(parameters, first, second)

    @property
    def expression(self) -> sp.Expr:
        """g_a − g_b, in the symbols x1 … xd."""
        return self._quadric.expression

    @property
    def quadratic(self) -> sp.ImmutableMatrix:
        """The symmetric matrix A."""
        return sp.ImmutableMatrix(self._quadric.quadratic)

    @property
    def linear(self) -> sp.ImmutableMatrix:
        """The column b."""
        return sp.ImmutableMatrix(self._quadric.linear)

    @property
    def constant(self) -> sp.Expr:
        return self._quadric.constant

    @property
    def shape(self) -> str | None:
        """Its name, such as "parabola"; None where that depends on the value of a symbol."""
        return shape(self._quadric, self._parameters.conditions)

    def __repr__(self) -> str:
        first, second = (self._parameters.classes[k].name for k in self._pair)
        formula = textwrap.shorten(plain(self.expression), _LONGEST_REPR, placeholder=" …")
        return f"<Boundary of {first!r} and {second!r}: {formula} = 0>"

    def _repr_latex_(self) -> str:
        from symboundary.derivation.subject import Subject
        from symboundary.export import reports
        from symboundary.export.options import Options

        subject = Subject(self._parameters, [self._pair])
        return f"$\\displaystyle {reports.equation(subject, self._pair, Options.of())}$"
