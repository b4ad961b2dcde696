"""Written expressions at a sample, as intervals, about ten times sooner than the prover has them.

The search through readings and repairs evaluates thousands of variants, and needs no more than a
hint at which to try. Every proof and every counterexample is still the prover's own.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

from flint import arb, arb_mat

from symboundary.exact import constants
from symboundary.exact.rational import Undecidable
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.samples import Sample
from symboundary.expressions.written import Expr, Shape, ShapeError
from symboundary.proof.evaluation import Interval, evaluate

# An arb or an arb_mat. flint has no types for its matrices.
Value: TypeAlias = Any
_LARGEST_WHOLE_POWER = 64
_FUNCTIONS: dict[type, Callable[[arb], arb]] = {
    w.Log: arb.log,
    w.Exp: arb.exp,
    w.Abs: abs,
    w.Arctan: arb.atan,
    w.NormalCdf: constants.normal_cdf,
}


def _ball(number: Any) -> arb:
    return arb(number.p) / number.q


def _collapsed(matrix: arb_mat) -> Value:
    return matrix[0, 0] if matrix.nrows() == matrix.ncols() == 1 else matrix


def _scalar(value: Value) -> arb:
    if isinstance(value, arb_mat):
        raise ShapeError
    return value


def _square(value: arb_mat) -> arb_mat:
    if value.nrows() != value.ncols():
        raise ShapeError
    return value


def _plus(left: Value, right: Value) -> Value:
    if type(left) is type(right):
        return left + right
    array, number = (left, right) if isinstance(left, arb_mat) else (right, left)
    if not number.is_zero():
        raise ShapeError
    return array


class QuickEvaluator:
    """The scalars in `place` have those values; `indices` are those of the enclosing sums."""

    def __init__(
        self, sample: Sample, place: Mapping[w.Name, arb], indices: Mapping[str, str] | None = None
    ) -> None:
        self._sample, self._place, self._indices = sample, place, indices or {}
        self._features = [str(j + 1) for j in range(sample.dimension)]
        self._done: dict[int, tuple[Expr, Value]] = {}
        self._leaves: dict[w.Name, Value] = {}
        self._inner: dict[tuple[str, str], QuickEvaluator] = {}

    def entries(self, expression: Expr) -> list[arb]:
        try:
            value = self._value(expression)
        except ValueError as error:
            raise ShapeError from error
        return value.entries() if isinstance(value, arb_mat) else [value]

    def _value(self, node: Expr) -> Value:
        if (done := self._done.get(id(node))) is None:
            done = self._done[id(node)] = (
                node,
                _RULES.get(type(node), QuickEvaluator._other)(self, node),
            )
        return done[1]

    def _other(self, node: Expr) -> Value:
        if type(node) in _FUNCTIONS and isinstance(node, w.Unary):
            return _FUNCTIONS[type(node)](_scalar(self._value(node.operand)))
        entries = evaluate(w.relabel(node, self._indices), self._sample)
        size = self._sample.dimension
        return entries[0] if len(entries) == 1 else arb_mat(size, len(entries) // size, entries)

    def _name(self, node: w.Name) -> Value:
        if (known := self._leaves.get(node)) is None:
            label, feature = (self._indices.get(i or "", i) for i in (node.of_class, node.feature))
            own = w.Name(node.role, node.shape, label, feature, node.positive)
            if own == names.DIMENSION:
                known = arb(self._sample.dimension)
            elif own.shape is Shape.MATRIX:
                known = _collapsed(arb_mat([list(map(_ball, r)) for r in self._sample.matrix(own)]))
            elif own.shape is Shape.SCALAR:
                known = self._place[own] if own in self._place else _ball(self._sample.scalar(own))
            else:
                entries = (w.Name(own.role, Shape.SCALAR, label, j) for j in self._features)
                known = _collapsed(arb_mat([[self._name(entry)] for entry in entries]))
            self._leaves[node] = known
        return known

    def _product(self, node: w.Product) -> Value:
        """A run from a row to a column is a scalar wherever it stands."""
        scale = arb(1)
        runs: list[Value] = []
        for value in map(self._value, node.factors):
            if isinstance(value, arb_mat) and runs and value.nrows() > 1:
                value = _collapsed(runs.pop() * value)
            if isinstance(value, arb_mat):
                runs.append(value)
            else:
                scale *= value
        return reduce(arb_mat.__mul__, runs) * scale if runs else scale

    def _power(self, node: w.Power | w.Sqrt) -> Value:
        base = self._value(next(w.children(node)))
        exponent = arb(0.5) if isinstance(node, w.Sqrt) else _scalar(self._value(node.exponent))
        is_small = exponent.is_exact() and abs(exponent) < _LARGEST_WHOLE_POWER
        whole = exponent.unique_fmpz() if is_small else None
        if whole is None:
            return base**exponent if isinstance(base, arb) else self._other(node)
        if whole < 0:
            base = 1 / base if isinstance(base, arb) else _square(base).inv(nonstop=True)
        return reduce(lambda a, b: a * b, [base] * abs(int(whole))) if whole else base**0

    def _norm(self, node: w.Norm) -> Value:
        return sum((entry * entry for entry in self.entries(node.operand)), arb(0)).sqrt()

    def _of_matrix(self, node: w.Transpose | w.Det | w.Trace) -> Value:
        value = self._value(node.operand)
        if isinstance(value, arb) or isinstance(node, w.Transpose):
            return value if isinstance(value, arb) else value.transpose()
        return _square(value).det() if isinstance(node, w.Det) else _square(value).trace()

    def _component(self, node: w.Component) -> Value:
        value, feature = self._value(node.operand), self._indices.get(node.feature, node.feature)
        if isinstance(value, arb):
            return value
        if not feature.isdecimal() or not 0 < int(feature) <= max(value.nrows(), value.ncols()):
            raise Undecidable
        return value[min(int(feature), value.nrows()) - 1, min(int(feature), value.ncols()) - 1]

    def _density(self, node: w.Density) -> Value:
        offset = _plus(self._value(node.point), -self._value(node.mean))
        spread = self._value(node.covariance) * (2 * arb.pi())
        if isinstance(offset, arb):
            return (-arb.pi() * offset * offset / _scalar(spread)).exp() / spread.sqrt()
        if isinstance(spread, arb):
            raise ShapeError
        column = offset if offset.ncols() == 1 else offset.transpose()
        distance = (column.transpose() * spread.inv(nonstop=True) * column)[0, 0]
        return (-arb.pi() * distance).exp() / spread.det().sqrt()

    def _over(self, node: w.Binder) -> Value:
        values = []
        for own in self._sample.indices(node.over):
            if (node.index, own) not in self._inner:
                indices = {**self._indices, node.index: own}
                self._inner[node.index, own] = QuickEvaluator(self._sample, self._place, indices)
            values.append(self._inner[node.index, own]._value(node.body))
        if node.gather is w.Gather.COLUMN:
            return _collapsed(arb_mat([[_scalar(value)] for value in values]))
        if node.gather is w.Gather.DIAGONAL:
            return _diagonal(list(map(_scalar, values)))
        return reduce((lambda a, b: a * b) if node.gather is w.Gather.PRODUCT else _plus, values)


def _diagonal(entries: list[arb]) -> Value:
    size = range(len(entries))
    return _collapsed(arb_mat([[entries[i] if i == j else 0 for j in size] for i in size]))


_RULES: dict[type, Callable[[QuickEvaluator, Any], Value]] = {
    w.Number: lambda _, node: _ball(node.value),
    Interval: lambda _, node: _ball(node.centre) + arb(0, _ball(node.radius).upper()),
    w.Pi: lambda *_: arb.pi(),
    w.Identity: lambda at, _: _diagonal([arb(1)] * len(at._features)),
    w.Name: QuickEvaluator._name,
    w.Sum: lambda at, node: reduce(_plus, map(at._value, node.terms)),
    w.Neg: lambda at, node: -at._value(node.operand),
    w.Product: QuickEvaluator._product,
    w.Fraction: lambda at, node: at._value(node.top) * (1 / _scalar(at._value(node.bottom))),
    w.Grid: lambda at, node: _collapsed(
        arb_mat([[_scalar(at._value(entry)) for entry in row] for row in node.rows])
    ),
    w.Norm: QuickEvaluator._norm,
    w.Component: QuickEvaluator._component,
    w.Density: QuickEvaluator._density,
    **dict.fromkeys((w.Power, w.Sqrt), QuickEvaluator._power),
    **dict.fromkeys((w.Transpose, w.Det, w.Trace), QuickEvaluator._of_matrix),
    w.Binder: QuickEvaluator._over,
}
