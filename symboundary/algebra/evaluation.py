"""Written expressions evaluated at a sample in interval arithmetic, so a difference is certain."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import sympy as sp
from flint import arb, arb_mat, ctx

from symboundary.algebra import written as w
from symboundary.algebra.constants import ball
from symboundary.algebra.explicit import Entries, ExplicitInterpreter, Rows
from symboundary.algebra.interpreter import Value
from symboundary.algebra.rational import MAX_POWER, Undecidable
from symboundary.algebra.samples import Sample

PRECISION = 256
_NEWTON_STEPS = 40
_CONVERGED = 1e-66


Place = Mapping[w.Name, arb]


@dataclass(frozen=True)
class Interval(w.Expr):
    """Any number within `radius` of `centre`, such as a decimal that may have been rounded."""

    centre: sp.Rational
    radius: sp.Rational


def evaluate(expression: w.Expr, sample: Sample, place: Place | None = None) -> list[arb]:
    """An interval around each entry of the value, row by row. An undefined entry is not finite.

    The scalars in `place` have those values, and not the sample's.
    """
    with ctx.workprec(PRECISION):
        value = _Evaluator(sample, place or {}).value(expression)
    return list(chain(*value.rows)) if isinstance(value, Entries) else [value]


class _Intervals:
    def constant(self, number: sp.Expr) -> arb:
        return arb(number.p) / number.q if number.is_Rational else ball(number)

    def rational(self, value: arb) -> sp.Rational | None:
        doubled = (2 * value).unique_fmpz() if value.is_exact() and abs(value) < MAX_POWER else None
        return None if doubled is None else sp.Rational(int(doubled), 2)

    def power(self, base: arb, exponent: arb) -> arb:
        exact = (
            exponent.unique_fmpz() if exponent.is_exact() and abs(exponent) < MAX_POWER else None
        )
        if exact is None:
            return base**exponent
        # By squaring, since flint's power is undefined for an interval around zero.
        result = arb(1)
        for bit in bin(abs(int(exact)))[2:]:
            result = result * result * (base if bit == "1" else 1)
        return result if exact >= 0 else 1 / result

    def apply(self, function: type[w.Unary], argument: arb) -> arb:
        if function is w.NormalCdf:
            return (-argument / arb(2).sqrt()).erfc() / 2
        return {w.Log: arb.log, w.Exp: arb.exp, w.Abs: abs, w.Arctan: arb.atan}[function](argument)

    def multiply(self, left: Rows, right: Rows) -> Rows:
        return (_matrix(left) * _matrix(right)).tolist()

    def inverse(self, rows: Rows) -> Rows:
        return _matrix(rows).inv(nonstop=True).tolist()

    def determinant(self, rows: Rows) -> arb:
        return _matrix(rows).det()

    def square_root(self, rows: Rows) -> Rows:
        """Denman–Beavers iteration, widened by the bound ‖√A − √B‖ ≤ √‖A − B‖."""
        matrix, size = _matrix(rows), range(len(rows))
        minors = (self.determinant([row[: k + 1] for row in rows[: k + 1]]) for k in size)
        if not matrix.overlaps(matrix.transpose()) or not all(minor > 0 for minor in minors):
            raise Undecidable("only a positive definite matrix has a root")
        root, other = matrix.mid(), matrix**0
        for _ in range(_NEWTON_STEPS):
            if all(abs(entry) < _CONVERGED for entry in (root * root - matrix).entries()):
                break
            root, other = (((a + b.inv()) / 2).mid() for a, b in ((root, other), (other, root)))
        root = (root + root.transpose()) / 2
        error = arb(sum(abs(e).upper() for e in (root * root - matrix).entries())).sqrt()
        return [[entry + arb(0, error.upper()) for entry in row] for row in root.tolist()]


def _matrix(rows: Rows) -> arb_mat:
    return arb_mat([list(row) for row in rows])


class _Evaluator(ExplicitInterpreter):
    def __init__(self, sample: Sample, place: Place) -> None:
        super().__init__(_Intervals(), sample.dimension)
        self._sample, self._place = sample, place
        self._leaves: dict[w.Expr, Value] = {}

    def _number(self, top: int, bottom: int = 1) -> arb:
        return arb(top) / bottom

    def leaf(self, node: w.Name | w.Parameter | w.Identity) -> Value:
        if node not in self._leaves:
            self._leaves[node] = super().leaf(node)
        return self._leaves[node]

    def _interpret(self, node: w.Expr) -> Value:
        self._sample.work += 1
        if isinstance(node, Interval):
            return ball(node.centre - node.radius).union(ball(node.centre + node.radius))
        return super()._interpret(node)

    def scalar_leaf(self, node: w.Name | w.Parameter) -> arb:
        if isinstance(node, w.Name) and node in self._place:
            return self._place[node]
        return self.arithmetic.constant(self._sample.scalar(node))

    def matrix_leaf(self, node: w.Name) -> Rows:
        return [list(map(self.arithmetic.constant, row)) for row in self._sample.matrix(node)]

    def over_classes(self, node: w.ClassSum) -> Value:
        bodies = (w.relabel(node.body, {node.index: label}) for label in self._sample.classes)
        return self.total([self.value(body) for body in bodies])
