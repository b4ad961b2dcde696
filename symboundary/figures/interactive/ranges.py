"""The values that suit a symbol, judged by its place in the model."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, combinations
from math import sqrt
from typing import NamedTuple

import sympy as sp

from symboundary.errors import SymboundaryError
from symboundary.exact import matrices, rational
from symboundary.exact.constants import to_float
from symboundary.exact.rational import Undecidable
from symboundary.exact.roots import coefficients_of, exact_roots
from symboundary.model.parameters import Parameters
from symboundary.regions import pair_quadrics

# The shapes of more pairs than these classes make would change at too many values to mark.
_MAX_MARKED_CLASSES = 3
_ROUND_NUMBERS = [m * sp.Integer(10) ** k for k in range(-9, 10) for m in range(1, 10)]


class Entry(NamedTuple):
    """A formula of a model, its usual range, and a share of that range at which to start it."""

    formula: sp.Expr
    least: sp.Expr
    most: sp.Expr
    start: float


def entries(parameters: Parameters) -> Iterator[Entry]:
    """Every entry of the model, with a range whose scale the model's numbers set.

    Classes start unlike each other.
    """
    classes, features, zero = parameters.classes, range(parameters.dimension), sp.S.Zero
    order = [k / (len(classes) - 1) for k in range(len(classes))]
    variances = [_largest(c.covariance.matrix[j][j] for c in classes) for j in features]
    for c, share in zip(classes, order, strict=True):
        matrix = c.covariance.matrix
        yield Entry(c.prior, zero, sp.S.One, 1 / len(classes))
        for j in features:
            yield Entry(matrix[j][j], zero, rounded(4 * variances[j]), (1 + share) / 8)
        for i, j in combinations(features, 2):
            first, second = (_largest([matrix[k][k]], variances[k]) for k in (i, j))
            most = rounded(sqrt(first * second))
            yield Entry(matrix[i][j], -most, most, 0.5)
        for j in features:
            means = ascending([o.mean[j] for o in classes if o.mean[j].is_number] or [zero])
            reach = rounded(4 * sqrt(variances[j]))
            yield Entry(c.mean[j], means[0] - reach, means[-1] + reach, 0.25 + share / 2)
    cost = rounded(_largest(chain(*parameters.losses)))
    for decision, row in enumerate(parameters.losses):
        yield from (
            Entry(loss, zero, 10 * cost, 0 if k == decision else 0.2) for k, loss in enumerate(row)
        )
    if parameters.reject is not None:
        yield Entry(parameters.reject, zero, cost * 4 / 5, 0.25)


def ascending(numbers: Iterable[sp.Expr]) -> list[sp.Expr]:
    """The numbers in order, without repeats. Their differences tell apart those far from zero."""
    first, *_ = distinct = list(dict.fromkeys(numbers))
    return sorted(distinct, key=lambda number: to_float(number - first))


def rounded(size: float) -> sp.Rational:
    """A size to two digits. One that floats cannot work with is refused."""
    if not 1e-200 < size < 1e200:
        raise SymboundaryError("a slider cannot cover a range of this size; rescale the model")
    return sp.Rational(f"{size:.2g}")


def _largest(formulas: Iterable[sp.Expr], default: float = 1) -> float:
    return max((abs(to_float(f)) for f in formulas if f.is_number), default=0) or default


def usual_range(parameters: Parameters, symbol: sp.Symbol) -> tuple[list[sp.Expr], float]:
    """The ends that keep the plainest entry with the symbol within its range, and its `start`."""
    own = (entry for entry in entries(parameters) if entry.formula.has(symbol))
    formula, least, most, start = min(own, key=lambda entry: sp.count_ops(entry.formula))
    formula = formula.xreplace(dict.fromkeys(formula.free_symbols - {symbol}, sp.S.One))
    if (slope := formula.diff(symbol)).is_Rational and slope:
        offset = formula.xreplace({symbol: sp.S.Zero})
        return [(end - offset) / slope for end in (least, most)], start

    def fits(value: sp.Expr) -> bool:
        found = formula.xreplace({symbol: value})
        return bool(found.is_real and least <= found <= most)

    # A deviation would fit with either sign, and odds would fit however large they are.
    sides = (1,) if least == 0 else (1, -1)
    tried = [n for n in _ROUND_NUMBERS if n <= 10] if fits(_ROUND_NUMBERS[-1]) else _ROUND_NUMBERS
    fitting = [side * n for n in (sp.S.Zero, *tried) for side in sides if fits(side * n)]
    ends = [min(fitting), max(fitting)] if len(set(fitting)) > 1 else [sp.S.Zero, sp.Integer(4)]
    return ends, sqrt(start)


def turning_values(parameters: Parameters, symbol: sp.Symbol) -> set[sp.Expr]:
    """The values at which a boundary loses a square or becomes round, whatever the others are."""
    if parameters.dimension > 2 or len(parameters.classes) > _MAX_MARKED_CLASSES:
        return set()
    found: set[sp.Expr] = set()
    for pair in parameters.pairs():
        matrix = pair_quadrics.boundary(parameters.without_loss(), *pair).quadratic
        tests = [(matrices.determinant(matrix),), (matrix[0][0] - matrix[-1][-1], *matrix[0][1:])]
        for together in tests:
            if roots := [_roots(test, symbol) for test in together if not rational.is_zero(test)]:
                found |= set.intersection(*roots)
    return found


def _roots(formula: sp.Expr, symbol: sp.Symbol) -> set[sp.Expr]:
    """The real zeros of its linear and quadratic factors in this symbol alone."""
    found: set[sp.Expr] = set()
    with suppress(Undecidable):
        for factor, power in rational.factors(formula)[1]:
            is_own = power > 0 and factor.free_symbols == {symbol} and factor.is_polynomial(symbol)
            if is_own:
                found.update(exact_roots(coefficients_of(factor, symbol)) or ())
    return found
