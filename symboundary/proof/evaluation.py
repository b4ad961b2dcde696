"""Written expressions in interval arithmetic, so that a sign or a digit is certain."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

import sympy as sp
from flint import arb, arb_mat

from symboundary.exact import constants, rational
from symboundary.exact.constants import ball
from symboundary.exact.precision import decimal_context, working_precision
from symboundary.exact.rational import MAX_POWER, Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.explicit import Entries, ExplicitInterpreter, Rows
from symboundary.expressions.functions import FUNCTIONS
from symboundary.expressions.interpreter import Leaf, Value
from symboundary.expressions.samples import Sample
from symboundary.proof.normal_form import normaliser
from symboundary.proof.scalars import Scalars

PRECISION = 256
_NEWTON_STEPS = 40
_CONVERGED = 1e-66
# Digits computed beyond those asked for. If they are all 0, the value may be a short decimal.
_GUARD_DIGITS = 12
# A value that was found numerically and cannot be told from zero is rounded to it, below this.
NEGLIGIBLE = 1e-25

Place = Mapping[w.Name | w.Parameter, arb]


@dataclass(frozen=True)
class Interval(w.Expr):
    """Any number within `radius` of `centre`, such as a decimal that may have been rounded."""

    centre: sp.Rational
    radius: sp.Rational


def evaluate(
    expression: w.Expr, sample: Sample, place: Place | None = None, bits: int = PRECISION
) -> list[arb]:
    return Evaluator(sample, place, bits).entries(expression)


def certain_sign(value: arb) -> int:
    """Zero where the sign is not certain."""
    return int(value > 0) - int(value < 0)


def is_constant(expression: w.Expr, dimension: int | None = None) -> bool:
    """Whether it has one value. What depends on d needs an array written out, of that size."""
    nodes = list(w.outline(expression))
    kinds, ranges = set(map(type, nodes)), {n.over for n in nodes if isinstance(n, w.Binder)}
    if w.Parameter in kinds or ranges - {w.Over.FEATURES} or w.free_names(expression):
        return False
    if not ranges and w.Identity not in kinds:
        return True
    return 1 < dimension_of(expression) == (dimension or dimension_of(expression))


def dimension_of(constant: w.Expr) -> int:
    """The size of the arrays that are written out in it, which an identity must share."""
    grids = (node.rows for node in w.outline(constant) if isinstance(node, w.Grid))
    return max((max(len(rows), len(rows[0])) for rows in grids), default=1)


def sign(constant: w.Expr) -> int | None:
    """-1, 0 or 1 where that is certain, and otherwise None."""
    for turn, value in enumerate(_enclosures(constant)):
        if certain_sign(value) or value.is_zero():
            return certain_sign(value)
        if not turn and exact_value(constant) == 0:
            return 0
    return None


def exact_value(constant: w.Expr) -> sp.Rational | None:
    """Its value, if that is rational and the algebra can show it."""
    with suppress(Undecidable):
        value = rational.cancel(normaliser(dimension_of(constant), Scalars()).scalar(constant))
        return value if value.is_Rational else None
    return None


def decimal(constant: w.Expr, digits: int) -> Decimal:
    """Rounded to significant digits, or to fewer if it was found numerically to fewer.

    A short exact decimal keeps no trailing zeros.
    """
    for turn, value in enumerate(_enclosures(constant)):
        is_sharp = value.is_finite() and value.rel_accuracy_bits() > 4 * (digits + _GUARD_DIGITS)
        may_be_short = not is_sharp or not any(
            _rounded(value, digits + _GUARD_DIGITS).as_tuple().digits[digits + 1 :]
        )
        if not turn and may_be_short and (exact := exact_value(constant)) is not None:
            return constants.decimal(exact, digits)
        if is_sharp:
            return _rounded(value, digits)
    if certain_sign(value):
        with working_precision(PRECISION):
            known = float((abs(value.mid()) / (2 * value.rad())).log_base(10))
        return _rounded(value, min(digits, max(1, int(known))))
    if -NEGLIGIBLE < value < NEGLIGIBLE and _has_found_value(constant):
        return Decimal(0)
    raise Undecidable("its value is undefined, or too close to zero to round")


def to_float(constant: w.Expr) -> float:
    """The nearest float, whatever cancels inside the constant."""
    return float(decimal(constant, 20))


def _rounded(value: arb, digits: int) -> Decimal:
    middle, _, exponent = value.mid().mid_rad_10exp(digits + _GUARD_DIGITS)
    return decimal_context(digits).scaleb(Decimal(int(middle)), int(exponent))


def _has_found_value(constant: w.Expr) -> bool:
    return any(isinstance(node, w.Found | Interval) for node in w.outline(constant))


def _enclosures(constant: w.Expr) -> Iterator[arb]:
    """Ever narrower intervals around a scalar; around a found value they soon stop narrowing."""
    if not is_constant(constant):
        raise Undecidable("it is not a constant")
    sample = Sample(dimension_of(constant), seed=0)
    for bits in constants.PRECISIONS[1 : 3 if _has_found_value(constant) else None]:
        with working_precision(bits):
            value = Evaluator(sample, bits=bits).scalar(constant)
        yield value


class _Intervals:
    def constant(self, number: sp.Expr) -> arb:
        return arb(number.p) / number.q if number.is_Rational else ball(number)

    def total(self, values: list[arb]) -> arb:
        return sum(values[1:], values[0])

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
        return FUNCTIONS[function].interval(argument)

    def multiply(self, left: Rows[arb], right: Rows[arb]) -> Rows[arb]:
        return (_matrix(left) * _matrix(right)).tolist()

    def inverse(self, rows: Rows[arb]) -> Rows[arb]:
        return _matrix(rows).inv(nonstop=True).tolist()

    def determinant(self, rows: Rows[arb]) -> arb:
        return _matrix(rows).det()

    def square_root(self, rows: Rows[arb]) -> Rows[arb]:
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


def _matrix(rows: Rows[arb]) -> arb_mat:
    return arb_mat([list(row) for row in rows])


class Evaluator(ExplicitInterpreter[arb]):
    """Values at one sample, which it remembers. The scalars in `place` have those values."""

    def __init__(self, sample: Sample, place: Place | None = None, bits: int = PRECISION) -> None:
        super().__init__(_Intervals(), sample.dimension)
        self._sample, self._place, self._bits = sample, place or {}, bits
        self._leaves: dict[w.Expr, Value[arb]] = {}
        self.defined = sample.defined

    def entries(self, expression: w.Expr) -> list[arb]:
        """An interval around each entry, row by row. An undefined one is not finite."""
        with working_precision(self._bits):
            value = self.value(expression)
        return list(chain(*value.rows)) if isinstance(value, Entries) else [value]

    def _number(self, top: int, bottom: int = 1) -> arb:
        return arb(top) / bottom

    def leaf(self, node: Leaf) -> Value[arb]:
        if node not in self._leaves:
            self._leaves[node] = super().leaf(node)
        return self._leaves[node]

    def _interpret(self, node: w.Expr) -> Value[arb]:
        self._sample.work += 1
        if isinstance(node, Interval):
            return ball(node.centre - node.radius).union(ball(node.centre + node.radius))
        return super()._interpret(node)

    def scalar_leaf(self, node: w.Name | w.Parameter | w.Found) -> arb:
        if isinstance(node, w.Found):
            return ball(node.low).union(ball(node.high))
        if node in self._place:
            return self._place[node]
        return self.arithmetic.constant(self._sample.scalar(node))

    def matrix_leaf(self, node: w.Name) -> Rows[arb]:
        return [list(map(self.arithmetic.constant, row)) for row in self._sample.matrix(node)]

    def binder(self, node: w.Binder) -> Value[arb]:
        return self.written_out(node, self._sample.indices(node.over))
