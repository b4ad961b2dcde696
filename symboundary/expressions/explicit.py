"""Arrays written out entry by entry, for a known dimension."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, final

import sympy as sp

from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.interpreter import Arithmetic, Array, Interpreter, Leaf, Scalar, Value
from symboundary.expressions.names import DIMENSION
from symboundary.expressions.written import Shape, ShapeError

Rows = Sequence[Sequence[Scalar]]


class LinearAlgebra(Arithmetic[Scalar], Protocol[Scalar]):
    def multiply(self, left: Rows[Scalar], right: Rows[Scalar]) -> Rows[Scalar]: ...
    def inverse(self, rows: Rows[Scalar]) -> Rows[Scalar]: ...
    def determinant(self, rows: Rows[Scalar]) -> Scalar: ...
    def square_root(self, rows: Rows[Scalar]) -> Rows[Scalar]: ...


@final
class Entries(Array[Scalar]):
    def __init__(self, rows: Rows[Scalar], algebra: LinearAlgebra[Scalar]) -> None:
        self.rows, self._algebra = rows, algebra
        self.size = len(rows), len(rows[0])
        self.shape = Shape.of_size(*self.size)
        self.length = w.number(len(rows))

    def _like(self, rows: Rows[Scalar]) -> "Entries[Scalar]":
        return Entries(rows, self._algebra)

    def _require(self, fits: bool, other: "Entries[Scalar]", verb: str) -> None:
        if not fits:
            sizes = (*self.size, *other.size)
            raise ShapeError("a {}×{} and a {}×{} array cannot be ".format(*sizes) + verb)

    def scaled(self, factor: Scalar) -> "Entries[Scalar]":
        return self._like([[factor * entry for entry in row] for row in self.rows])

    def plus(self, other: "Entries[Scalar]") -> "Entries[Scalar]":
        self._require(self.size == other.size, other, "added or compared")
        pairs = zip(self.rows, other.rows, strict=True)
        return self._like([[a + b for a, b in zip(*pair, strict=True)] for pair in pairs])

    def times(self, other: "Entries[Scalar]") -> Value[Scalar]:
        self._require(self.size[1] == other.size[0], other, "multiplied")
        return collapsed(self._algebra.multiply(self.rows, other.rows), self._algebra)

    def transposed(self) -> "Entries[Scalar]":
        return self._like(list(zip(*self.rows, strict=True)))

    def _square(self) -> Rows[Scalar]:
        if self.size[0] != self.size[1]:
            raise ShapeError("a {}×{} matrix is not square".format(*self.size))
        return self.rows

    def power(self, exponent: sp.Rational) -> "Entries[Scalar]":
        base = self._square()
        if exponent == 0:
            return self._like(
                diagonal([self._algebra.constant(sp.S.One)] * len(base), self._algebra)
            )
        base = self._algebra.square_root(base) if exponent.q == 2 else base
        result = base = self._algebra.inverse(base) if exponent < 0 else base
        for _ in range(abs(exponent.p) - 1):
            result = self._algebra.multiply(result, base)
        return self._like(result)

    def determinant(self) -> Scalar:
        return self._algebra.determinant(self._square())

    def trace(self) -> Scalar:
        return self._algebra.total([row[i] for i, row in enumerate(self._square())])

    def component(self, feature: str) -> Scalar:
        i = position(feature, max(self.size))
        return self.rows[min(i, self.size[0] - 1)][min(i, self.size[1] - 1)]


def collapsed(rows: Rows[Scalar], algebra: LinearAlgebra[Scalar]) -> Value[Scalar]:
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else Entries(rows, algebra)


def diagonal(entries: Sequence[Scalar], algebra: Arithmetic[Scalar]) -> Rows[Scalar]:
    size, zero = range(len(entries)), algebra.constant(sp.S.Zero)
    return [[entries[i] if i == j else zero for j in size] for i in size]


def position(feature: str, dimension: int) -> int:
    """Where a feature is. A free index such as j could be any, so it cannot be placed."""
    if not feature.isdecimal() or not 1 <= int(feature) <= dimension:
        raise Undecidable(f"there is no feature {feature} in {dimension} dimensions")
    return int(feature) - 1


class ExplicitInterpreter(Interpreter[Scalar]):
    """In one dimension every vector and matrix is a scalar."""

    def __init__(self, algebra: LinearAlgebra[Scalar], dimension: int) -> None:
        super().__init__(algebra)
        self._algebra = algebra
        self.features = [str(j) for j in range(1, dimension + 1)]

    @abstractmethod
    def scalar_leaf(self, node: w.Name | w.Parameter | w.Found) -> Scalar: ...
    @abstractmethod
    def matrix_leaf(self, node: w.Name) -> Rows[Scalar]: ...

    def leaf(self, node: Leaf) -> Value[Scalar]:
        if isinstance(node, w.Identity):
            return self.written_out(w.diag("j", w.number(1)), self.features)
        if node == DIMENSION:
            return self._number(len(self.features))
        if not isinstance(node, w.Name) or node.shape == Shape.SCALAR:
            return self.scalar_leaf(node)
        if node.shape == Shape.MATRIX:
            return collapsed(self.matrix_leaf(node), self._algebra)
        entries = [
            self.value(replace(node, shape=Shape.SCALAR, feature=j, spelling=None))
            for j in self.features
        ]
        return self.grid([entries] if node.shape == Shape.ROW else [[e] for e in entries])

    def grid(self, rows: list[list[Value[Scalar]]]) -> Value[Scalar]:
        if len({len(row) for row in rows}) != 1:
            raise ShapeError("the rows of a matrix differ in length")
        scalars = [[entry for entry in row if not isinstance(entry, Array)] for row in rows]
        if list(map(len, scalars)) != list(map(len, rows)):
            raise Undecidable("a matrix is built from blocks")
        return collapsed(scalars, self._algebra)
