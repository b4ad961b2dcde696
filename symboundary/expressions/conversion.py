"""Written expressions as plain sympy, for users to compute with."""

from typing import final

import sympy as sp

from symboundary.exact.integers import held
from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.functions import FUNCTIONS
from symboundary.expressions.interpreter import Interpreter, Leaf
from symboundary.expressions.names import DIMENSION
from symboundary.expressions.values import Array, Value
from symboundary.expressions.written import Role, Shape

_LETTERS: dict[str, str] = {
    Role.MEAN: "mu",
    Role.COVARIANCE: "Sigma",
    Role.DEVIATION: "sigma",
    Role.PRIOR: "P",
}
_RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, ">": sp.Gt, "<=": sp.Le, ">=": sp.Ge}
_SERIES = {w.Gather.SUM: sp.Sum, w.Gather.PRODUCT: sp.Product}
_FOUND_DIGITS = 30


def to_sympy(formula: w.Expr | w.Relation, dimension: int | None = None) -> sp.Basic:
    """The formula as sympy. In a known dimension entries are symbols, such as x1.

    Otherwise arrays are MatrixSymbols. sympy cannot add a 1×1 matrix to a scalar, so xᵀx
    becomes its trace.
    """
    converter = _Converter(dimension)
    if isinstance(formula, w.Relation):
        sides = map(converter.convert, (formula.left, formula.right))
        return _RELATIONS[formula.comparison](*sides, evaluate=False)
    return converter.convert(formula)


def _array(matrix: sp.MatrixExpr) -> Value[sp.Expr]:
    if matrix.shape != (1, 1):
        return _Matrix(matrix)
    return matrix[0, 0] if isinstance(matrix, sp.MatrixBase) else sp.Trace(matrix)


@final
class _Matrix(Array[sp.Expr]):
    def __init__(self, matrix: sp.MatrixExpr) -> None:
        self.matrix, self.shape = matrix, Shape.of_size(*matrix.shape)
        self._is_explicit = isinstance(matrix, sp.MatrixBase)

    @property
    def length(self) -> w.Expr:
        return w.number(self.matrix.rows) if self._is_explicit else DIMENSION

    def scaled(self, factor: sp.Expr) -> "_Matrix":
        return _Matrix(factor * self.matrix)

    def plus(self, other: "_Matrix") -> "_Matrix":
        return _Matrix(self.matrix + other.matrix)

    def times(self, other: "_Matrix") -> Value[sp.Expr]:
        return _array(self.matrix * other.matrix)

    def transposed(self) -> "_Matrix":
        return _Matrix(self.matrix.T)

    def power(self, exponent: sp.Rational) -> "_Matrix":
        return _Matrix(self.matrix**exponent)

    def determinant(self) -> sp.Expr:
        return self.matrix.det() if self._is_explicit else sp.Determinant(self.matrix)

    def trace(self) -> sp.Expr:
        return self.matrix.trace() if self._is_explicit else sp.Trace(self.matrix)

    def component(self, feature: str) -> sp.Expr:
        place = _index(feature) - 1
        return self.matrix[place, 0 if self.shape == Shape.COLUMN else place]


class _Arithmetic:
    def constant(self, number: sp.Expr) -> sp.Expr:
        return number

    def total(self, values: list[sp.Expr]) -> sp.Expr:
        return sp.Add(*values)

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        return (held(base) if exponent == sp.S.Half else base) ** exponent

    def apply(self, function: type[w.Unary], argument: sp.Expr) -> sp.Expr:
        return FUNCTIONS[function].sympy(argument)

    def rational(self, value: sp.Expr) -> sp.Rational | None:
        return value if value.is_Rational else None


class _Converter(Interpreter[sp.Expr]):
    def __init__(self, dimension: int | None) -> None:
        super().__init__(_Arithmetic())
        self._known = dimension is not None
        self._size = sp.Symbol("d", integer=True, positive=True) if dimension is None else dimension

    def convert(self, node: w.Expr) -> sp.Expr:
        value = self.value(node)
        return value.matrix if isinstance(value, _Matrix) else value

    def leaf(self, node: Leaf) -> Value[sp.Expr]:
        match node:
            case w.Parameter(symbol):
                return symbol
            case w.Found(_, low, high):
                return sp.Float((low + high) / 2, _FOUND_DIGITS)
            case w.Name():
                return self._name(node)
        return self.binder(w.diag("j", w.number(1)))

    def _name(self, name: w.Name) -> Value[sp.Expr]:
        if name == DIMENSION:
            return sp.S(self._size)
        indices = filter(None, (name.of_class, name.observation))
        stem = "_".join((_LETTERS.get(name.role, name.role), *indices))
        if name.shape == Shape.SCALAR and name.feature is None:
            return sp.Symbol(stem, positive=name.positive or None)
        if not self._known:
            columns = self._size if name.shape == Shape.MATRIX else 1
            array = _Matrix(sp.MatrixSymbol(stem, self._size, columns))
            return array if name.feature is None else array.component(name.feature)
        stem += "" if name.role == Role.POINT else "_"
        if name.feature is not None:
            return sp.Symbol(stem + name.feature, positive=name.positive or None)
        size = range(1, int(self._size) + 1)
        if name.shape == Shape.COLUMN:
            return self.grid([[sp.Symbol(f"{stem}{j}")] for j in size])
        return self.grid([[sp.Symbol(f"{stem}{min(i, j)}{max(i, j)}") for j in size] for i in size])

    def grid(self, rows: list[list[Value[sp.Expr]]]) -> Value[sp.Expr]:
        return _array(sp.ImmutableMatrix(rows))

    def binder(self, node: w.Binder) -> Value[sp.Expr]:
        if node.over is not w.Over.FEATURES:
            raise Undecidable("only a sum or a product over the features has a form in sympy")
        if self._known:
            return self.written_out(node, map(str, range(1, int(self._size) + 1)))
        body, index = self.scalar(node.body), _index(node.index)
        if node.gather in _SERIES:
            return _SERIES[node.gather](body, (index, 1, self._size))
        row, column = sp.symbols("row column", integer=True)
        if node.gather is w.Gather.COLUMN:
            entry = sp.Lambda((row, column), body.subs(index, row + 1))
            return _Matrix(sp.FunctionMatrix(self._size, 1, entry))
        if not body.has(index):
            return _Matrix(body * sp.Identity(self._size))
        entry = body.subs(index, row + 1) * sp.KroneckerDelta(row, column)
        return _Matrix(sp.FunctionMatrix(self._size, self._size, sp.Lambda((row, column), entry)))


def _index(feature: str) -> sp.Expr:
    return sp.Integer(feature) if feature.isdecimal() else sp.Symbol(feature, integer=True)
