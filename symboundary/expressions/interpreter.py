"""The meaning of a written expression, given what its leaves, scalars and arrays are.

The normal form and the numerical evaluation are this one walk over different values.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Generic, Protocol, Self, TypeAlias, TypeVar

import sympy as sp

from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.names import DIMENSION, density_formula, integral_formula
from symboundary.expressions.written import Expr, Shape, ShapeError

Leaf = w.Name | w.Parameter | w.Found | w.Identity


class Ring(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...


# A sympy expression, or a flint interval.
Scalar = TypeVar("Scalar", bound=Ring)


class Arithmetic(Protocol[Scalar]):
    """What scalars can do beyond + and *."""

    def constant(self, number: sp.Expr) -> Scalar: ...
    def total(self, values: list[Scalar]) -> Scalar: ...
    def power(self, base: Scalar, exponent: Scalar) -> Scalar: ...
    def apply(self, function: type[w.Unary], argument: Scalar) -> Scalar: ...
    def rational(self, value: Scalar) -> sp.Rational | None: ...


class Array(ABC, Generic[Scalar]):
    """A column, a row or a matrix."""

    shape: Shape
    length: Expr = DIMENSION

    @abstractmethod
    def scaled(self, factor: Scalar) -> Self: ...
    @abstractmethod
    def plus(self, other: Self) -> Self: ...
    @abstractmethod
    def times(self, other: Self) -> "Value[Scalar]": ...
    @abstractmethod
    def transposed(self) -> Self: ...
    @abstractmethod
    def power(self, exponent: sp.Rational) -> Self: ...
    @abstractmethod
    def determinant(self) -> Scalar: ...
    @abstractmethod
    def trace(self) -> Scalar: ...
    @abstractmethod
    def component(self, feature: str) -> Scalar: ...


Value: TypeAlias = Scalar | Array[Scalar]


def shape_of_value(value: Value[Scalar]) -> Shape:
    return value.shape if isinstance(value, Array) else Shape.SCALAR


class Interpreter(ABC, Generic[Scalar]):
    def __init__(self, arithmetic: Arithmetic[Scalar]) -> None:
        self.arithmetic = arithmetic
        # The leaves that a hypothesis makes equal to something else.
        self.defined: Mapping[Expr, Expr] = {}
        # By identity, since hashing a tree costs as much as walking it. The node is kept alive.
        self._values: dict[int, tuple[Expr, Value[Scalar]]] = {}

    @abstractmethod
    def leaf(self, node: Leaf) -> Value[Scalar]: ...
    @abstractmethod
    def grid(self, rows: list[list[Value[Scalar]]]) -> Value[Scalar]: ...
    @abstractmethod
    def binder(self, node: w.Binder) -> Value[Scalar]: ...

    def value(self, node: Expr) -> Value[Scalar]:
        if id(node) not in self._values:
            self._values[id(node)] = node, self._interpret(node)
        return self._values[id(node)][1]

    def scalar(self, node: Expr) -> Scalar:
        value = self.value(node)
        if isinstance(value, Array):
            raise ShapeError(f"a {value.shape.value} stands where a scalar is needed")
        return value

    def _interpret(self, node: Expr) -> Value[Scalar]:
        match node:
            case w.Number(value):
                return self.arithmetic.constant(value)
            case w.Pi():
                return self.arithmetic.constant(sp.pi)
            case w.Name() | w.Parameter() if self.defined and (given := self._definition(node)):
                return self.value(given)
            case w.Name() | w.Parameter() | w.Found() | w.Identity():
                return self.leaf(node)
            case w.Named(_, inner) | w.Group(inner) | w.Struck(inner):
                return self.value(inner)
            case w.Sum(terms):
                return self.total([self.value(term) for term in terms])
            case w.Neg(operand):
                return self.product([self._number(-1), self.value(operand)])
            case w.Product(factors):
                return self.product([self.value(factor) for factor in factors])
            case w.Fraction(top, bottom):
                divisor = self.arithmetic.power(self.scalar(bottom), self._number(-1))
                return self.product([divisor, self.value(top)])
            case w.Power(base, exponent):
                return self._power(self.value(base), self.scalar(exponent))
            case w.Log(argument):
                return self._logarithm(argument)
            case w.Unary():
                return self._function(node)
            case w.Grid(numbers=list(numbers)):
                return self.grid([list(map(self.arithmetic.constant, row)) for row in numbers])
            case w.Grid(rows):
                return self.grid([[self.value(entry) for entry in row] for row in rows])
            case w.Component(operand, feature):
                value = self.value(operand)
                return value.component(feature) if isinstance(value, Array) else value
            case w.Density():
                return self.value(self._formula(node))
            case w.Integral():
                return self.value(integral_formula(node))
            case w.Binder():
                return self.binder(node)
        raise Undecidable(f"{type(node).__name__} has no meaning")

    def written_out(self, node: w.Binder, indices: Iterable[str]) -> Value[Scalar]:
        """The value of a binder whose index runs over these."""
        bodies = w.instances(node, indices)
        if node.gather is w.Gather.SUM:
            return self.total(list(map(self.value, bodies)))
        if node.gather is w.Gather.PRODUCT:
            return self.product(list(map(self.value, bodies)))
        entries, zero = list(map(self.scalar, bodies)), self._number(0)
        if node.gather is w.Gather.COLUMN:
            return self.grid([[entry] for entry in entries])
        size = range(len(entries))
        return self.grid([[entries[i] if i == j else zero for j in size] for i in size])

    def _formula(self, density: w.Density) -> Expr:
        if isinstance(column := self.value(density.point), Array):
            return density_formula(density, scalar=False, size=column.length)
        return density_formula(density, scalar=True)

    def _logarithm(self, argument: Expr) -> Scalar:
        """An exponential factor gives its exponent, without being computed first."""
        exponents, others, pending = [], [], [argument]
        while pending:
            match pending.pop():
                case w.Named(_, inner) | w.Group(inner):
                    pending.append(inner)
                case w.Density() as density:
                    pending.append(self._formula(density))
                case w.Product(factors):
                    pending += reversed(factors)
                case w.Exp(exponent):
                    exponents.append(self.scalar(exponent))
                case other:
                    others.append(other)
        rest = self.scalar(w.Product(tuple(others)) if exponents else argument)
        return self.arithmetic.total([*exponents, self.arithmetic.apply(w.Log, rest)])

    def _definition(self, leaf: w.Name | w.Parameter) -> Expr | None:
        if isinstance(leaf, w.Name) and leaf.feature is not None:
            column = replace(leaf, shape=Shape.COLUMN, feature=None)
            if column in self.defined:
                return w.Component(self.defined[column], leaf.feature)
        return self.defined.get(leaf)

    def _number(self, top: int, bottom: int = 1) -> Scalar:
        return self.arithmetic.constant(sp.Rational(top, bottom))

    def total(self, values: list[Value[Scalar]]) -> Value[Scalar]:
        arrays = [value for value in values if isinstance(value, Array)]
        scalars = [value for value in values if not isinstance(value, Array)]
        if not arrays:
            return self.arithmetic.total(scalars)
        # A bare 0 also stands for the zero vector or matrix.
        shapes = dict.fromkeys(
            shape_of_value(value).value
            for value in values
            if isinstance(value, Array) or self.arithmetic.rational(value) != 0
        )
        if len(shapes) > 1:
            raise ShapeError("a {} and a {} cannot be added or compared".format(*shapes))
        return reduce(lambda left, right: left.plus(right), arrays)

    def product(self, values: list[Value[Scalar]]) -> Value[Scalar]:
        """Left to right, except that a run from a row to a column is a scalar wherever it is."""
        scale = self._number(1)
        runs: list[Array[Scalar]] = []
        for value in values:
            if isinstance(value, Array) and runs and value.shape != Shape.ROW:
                if runs[-1].shape == Shape.COLUMN:
                    raise ShapeError(f"a column vector cannot multiply a {value.shape.value}")
                value = runs.pop().times(value)
            if isinstance(value, Array):
                runs.append(value)
            else:
                scale = scale * value
        if not runs:
            return scale
        if len(runs) == 1:
            return runs[0].scaled(scale)
        if len(runs) > 2 or runs[0].shape != Shape.COLUMN:
            raise ShapeError(f"a {runs[-2].shape.value} cannot multiply a row vector")
        return runs[0].scaled(scale).times(runs[1])

    def _power(self, base: Value[Scalar], exponent: Scalar) -> Value[Scalar]:
        if not isinstance(base, Array):
            return self.arithmetic.power(base, exponent)
        if base.shape != Shape.MATRIX:
            raise ShapeError(f"a {base.shape.value} has no powers")
        exact = self.arithmetic.rational(exponent)
        if exact is None or exact.q > 2 or abs(exact) > 8:
            raise Undecidable("a matrix is raised to an unusual power")
        return base.power(exact)

    def _function(self, node: w.Unary) -> Value[Scalar]:
        value = self.value(node.operand)
        if not isinstance(value, Array):
            if isinstance(node, w.Transpose | w.Det | w.Trace):
                return value
            return self.arithmetic.apply(w.Abs if isinstance(node, w.Norm) else type(node), value)
        match node, value.shape:
            case w.Transpose(), _:
                return value.transposed()
            case w.Sqrt(), _:
                return self._power(value, self._number(1, 2))
            case w.Det(), Shape.MATRIX:
                return value.determinant()
            case w.Trace(), Shape.MATRIX:
                return value.trace()
            case w.Norm(), Shape.COLUMN | Shape.ROW:
                column = value if value.shape == Shape.COLUMN else value.transposed()
                return self._power(column.transposed().times(column), self._number(1, 2))
        raise ShapeError(f"{type(node).__name__.lower()} does not apply to a {value.shape.value}")
