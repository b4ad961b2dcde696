"""The public `Boundary`."""

import sympy as sp

from symboundary.geometry import quadric
from symboundary.model.parameters import Parameters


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
