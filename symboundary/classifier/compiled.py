"""Proved expressions as numpy: the part in x through `sympy.lambdify`, and the coefficients."""

import operator
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp
from sympy.printing.numpy import NumPyPrinter

from symboundary.classifier.proved_forms import FIRST
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Shape

# Values by role, for a class and for the first class: exact numbers, or floats.
RoleValues = Mapping[str, Any]

# A vector is declared once for each point, as sympy's shapes require; numpy broadcasts it instead.
_n = sp.Symbol("n", integer=True, positive=True)


class Squares(Enum):
    """How to evaluate zᵀAz for n points at once. As it is written, it would be n×n."""

    DIAGONAL = auto()  # A is given as a row that holds its diagonal
    BY_FEATURE = auto()  # quickest where each feature's values lie together in memory
    BY_POINT = auto()  # and this where each point's do, as users hold them


class _Printer(NumPyPrinter):
    def _print_HadamardPower(self, power: sp.Expr) -> str:
        return f"({self._print(power.base)})**{power.exp}"


def function(
    expression: Expr, roles: list[str], dimension: int, squares: Squares = Squares.DIAGONAL
) -> Callable[..., np.ndarray]:
    """The expression for points as columns, as a function of the names with these roles.

    Coefficients are arguments, not literals, which lambdify would print to 15 digits. A vector that
    multiplies the points is given as a row, or as one row for each of several classes.
    """
    symbols: dict[str, sp.MatrixSymbol] = {}

    def symbol(node: Expr, rows: Any, columns: Any) -> sp.MatrixSymbol:
        role = str(_name(node).role)
        return symbols.setdefault(role, sp.MatrixSymbol(role, rows, columns))

    def batched(node: Expr) -> sp.MatrixExpr:
        match node:
            case Name() | Named() if (name := _name(node)).role in roles:
                return symbol(node, dimension if name.shape == Shape.COLUMN else 1, _n)
            case Named(_, value):
                return batched(value)
            case w.Sum(terms):
                return reduce(operator.add, map(batched, terms))
            case w.Neg(operand):
                return -batched(operand)
            case w.Product((w.Transpose(weights), points)) if not names.depends_on_x(weights):
                return symbol(weights, 1, dimension) * batched(points)
            case w.Product((w.Transpose(left), matrix, right)) if left == right:
                return quadratic(batched(left), matrix)
        raise TypeError(f"no numpy form for {node}")

    def quadratic(z: sp.MatrixExpr, matrix: Expr) -> sp.MatrixExpr:
        if squares == Squares.DIAGONAL:
            return symbol(matrix, 1, dimension) * sp.HadamardPower(z, 2)
        A = symbol(matrix, dimension, dimension)
        if squares == Squares.BY_FEATURE:
            return sp.OneMatrix(1, dimension) * sp.HadamardProduct(z, A * z)
        return sp.Transpose(sp.HadamardProduct(z.T * A, z.T) * sp.OneMatrix(dimension, 1))

    formula = batched(expression)
    printer = _Printer({"fully_qualified_modules": False})
    return sp.lambdify([symbols[role] for role in roles], formula, "numpy", printer, cse=True)


def coefficient(
    node: Expr, own: RoleValues, first: RoleValues, number: Callable[[Any], Any]
) -> Any:
    """The value of an expression without x, from the values that are given for its names.

    Vectors and matrices are numpy arrays. `number` makes a rational like their entries.
    """

    def value(node: Expr) -> Any:
        if isinstance(node, Name | Named):
            given = first if (name := _name(node)).of_class == FIRST else own
            if name.role in given:
                return given[name.role]
        match node:
            case w.Number(rational):
                return number(rational)
            case Named(_, inner) | w.Transpose(inner):
                return value(inner)
            case w.Sum(terms):
                return reduce(operator.add, map(value, terms))
            case w.Neg(operand):
                return -value(operand)
            case w.Product(factors):
                return reduce(_times, map(value, factors))
            case w.Fraction(top, bottom):
                return value(top) / value(bottom)
            case w.Log(operand):
                return sp.log(value(operand))
        raise TypeError(f"no value for {node}")

    return value(node)


def _times(left: Any, right: Any) -> Any:
    are_arrays = isinstance(left, np.ndarray) and isinstance(right, np.ndarray)
    return left @ right if are_arrays else left * right


def _name(node: Expr) -> Name:
    name = node.name if isinstance(node, Named) else node
    assert isinstance(name, Name)
    return name
