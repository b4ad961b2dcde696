"""The model that a worked derivation is about, as written expressions."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, cached_property
from itertools import chain

import sympy as sp

from symboundary.document.blocks import ClassRef, Span, Text
from symboundary.document.decimal_scribe import DecimalScribe, have_decimals
from symboundary.document.scribe import Scribe
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.exact.readable import length
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.parameters import Parameters
from symboundary.model.quadric import Quadric
from symboundary.regions.arrangement import Pair
from symboundary.regions.catalogue import Shapes
from symboundary.regions.pair_quadrics import is_quadric
from symboundary.regions.surface import Surface, surface

# Exact values are printed while they stay within these sizes, counted in characters.
_LONGEST_VALUE = 130
_WIDEST_MATRIX = 48
_LONGEST_POLYNOMIAL = 260
_MOST_TERMS = 45
# One long constant can be read, but not a long fraction in front of every term.
_SHORT_COEFFICIENT = 8
_LONGEST_FRACTION = 15
_MOST_EXCESS = 55
_SHORT_FRACTION = 9.5
_SYMBOLIC_ALLOWANCE = 0.5


def _length(value: sp.Expr) -> float:
    """Decimals cannot shorten a formula in symbols, so more of one is put up with."""
    return length(value) * (_SYMBOLIC_ALLOWANCE if value.free_symbols else 1)


def fits(values: Iterable[sp.Expr], limit: float = _LONGEST_POLYNOMIAL) -> bool:
    """Whether these exact values are short enough to read together."""
    lengths = [_length(value) for value in values if value != 0]
    return max(lengths, default=0) <= _LONGEST_VALUE and sum(lengths) <= limit


def matrix_fits(matrix: matrices.Matrix) -> bool:
    if matrices.is_diagonal(matrix):
        return fits(matrices.diagonal_of(matrix))
    return sum(max(map(_length, column)) + 2 for column in matrix) <= _WIDEST_MATRIX


def _is_readable(boundary: Quadric, in_decimals: bool) -> bool:
    monomials = list(boundary.monomials())
    # Whoever typed decimals has no use for 1127250/3503.
    parts = (c.as_coeff_Add(rational=True)[0] for c, _ in monomials)
    if in_decimals and not have_decimals(p for p in parts if length(p) > _SHORT_FRACTION):
        return False
    if len(monomials) > _MOST_TERMS or not fits(c for c, _ in monomials):
        return False
    numbers = [c for c, features in monomials if features and c.is_Rational]
    excess = sum(max(0, length(number) - _SHORT_COEFFICIENT) for number in numbers)
    return excess <= _MOST_EXCESS and all(
        n.q == 1 or length(n) <= _LONGEST_FRACTION for n in numbers
    )


class WorkedModel:
    """`pairs` are of classes. A decision is a class or, after the last class, rejection."""

    def __init__(
        self, parameters: Parameters, pairs: list[Pair], *, every_class: bool = False
    ) -> None:
        """The page is about the classes in `pairs`, unless it must set out `every_class`."""
        self.parameters, self.pairs = parameters, pairs
        count = len(parameters.classes)
        self.has_costs = parameters.loss is not None or parameters.reject is not None
        paired = sorted({k for pair in pairs for k in pair})
        self.classes = list(range(count)) if every_class or self.has_costs else paired
        may_reject = parameters.reject is not None and paired == self.classes
        self.decision_pairs = pairs + [(k, count) for k in paired if may_reject]
        given = [c.name for c in parameters.classes]
        # Classes called 0 and 1 keep those numbers as their subscripts.
        numbered = all(re.fullmatch("0|[1-9][0-9]?", name) for name in given)
        self.labels = tuple(given if numbered else map(str, range(1, len(given) + 1)))
        self.shapes = Shapes(parameters)
        # The prover remembers a node by its identity, so each matrix is written once.
        self.mean, self.covariance = cache(self._mean), cache(self._covariance)

    def ref(self, index: int, *, with_name: bool = False) -> ClassRef:
        name = self.parameters.classes[index].name if with_name else None
        return ClassRef(self.labels[index], name)

    def decision(self, index: int) -> Span:
        return self.ref(index) if index < len(self.labels) else "rejection"

    def decisions_in(self, text: Text) -> Pair:
        """The two decisions that a sentence names, so that its witness is about those very ones."""
        spans = list(map(self.decision, range(len(self.labels) + 1)))
        first, second = (spans.index(span) for span in text if span in spans)
        return first, second

    @cached_property
    def boundaries(self) -> dict[Pair, Quadric]:
        """Those of `decision_pairs` that are quadrics."""
        pairs = (pair for pair in self.decision_pairs if is_quadric(self.parameters, *pair))
        return {pair: self.shapes.quadric(pair) for pair in pairs}

    @cached_property
    def surface(self) -> Surface:
        return surface(self.parameters)

    @cached_property
    def scribe(self) -> Scribe:
        parameters = self.parameters
        if not parameters.typed_in_decimals:
            return Scribe(parameters.variables)
        inverses = (parameters.classes[k].covariance.inverse for k in self.classes)
        end = not self.is_readable or all(have_decimals(chain(*rows)) for rows in inverses)
        return DecimalScribe(parameters.variables, coefficients=end)

    @cached_property
    def weight_scribe(self) -> Scribe:
        """For priors and losses, which may be typed in decimals where the means are not."""
        in_decimals = self.parameters.weights_in_decimals
        return (DecimalScribe if in_decimals else Scribe)(self.parameters.variables)

    @cached_property
    def is_readable(self) -> bool:
        """Whether the exact numbers can be shown; otherwise documents use decimals."""
        classes = [self.parameters.classes[k] for k in self.classes]
        in_decimals = self.parameters.typed_in_decimals
        # In this order, so that a large model is turned down before anything is inverted.
        return (
            all(matrix_fits(c.covariance.matrix) for c in classes)
            and all(fits(chain(c.mean, [c.prior, c.covariance.determinant])) for c in classes)
            and all(matrix_fits(c.covariance.inverse) for c in classes)
            and all(_is_readable(own, in_decimals) for own in self.boundaries.values())
        )

    @cached_property
    def has_equal_priors(self) -> bool:
        return len({self.parameters.classes[k].prior for k in self.classes}) == 1

    @cached_property
    def shares_covariance(self) -> bool:
        return len({id(self.parameters.classes[k].covariance) for k in self.classes}) == 1

    @cached_property
    def borrows_names(self) -> bool:
        """Whether the user's own symbols include a μ or a σ, which ours would be confused with."""
        return any(re.match("mu|sigma|μ|σ", symbol.name) for symbol in self.parameters.symbols)

    def _mean(self, index: int, rounded: bool = False) -> Expr:
        name = names.mean(self.labels[index], "1" if self.parameters.dimension == 1 else None)
        value = self.scribe.column(self.parameters.classes[index].mean, rounded)
        return value if self.borrows_names and self.is_readable else w.Named(name, value)

    def _covariance(self, index: int, rounded: bool = False) -> Expr:
        """Σ or Σᵢ; in one dimension, the variance."""
        label = None if self.shares_covariance else self.labels[index]
        value = self.scribe.matrix(self.parameters.classes[index].covariance.matrix, rounded)
        if self.parameters.dimension > 1:
            return w.Named(names.covariance(label), value)
        if self.borrows_names and self.is_readable:
            return value
        return w.Named(w.Name("variance", of_class=label), value)

    def prior(self, index: int, rounded: bool = False) -> w.Named:
        value = self.weight_scribe.entry(self.parameters.classes[index].prior, rounded)
        return w.Named(names.prior(self.labels[index]), value)

    @property
    def point(self) -> Expr:
        return names.point("1" if self.parameters.dimension == 1 else None)

    def density(self, index: int, point: Expr | None = None) -> w.Density:
        return w.Density(point or self.point, self.mean(index), self.covariance(index))


def checkable(writer: Writer, subject: WorkedModel) -> AbstractContextManager[None]:
    """For a passage that `check` can follow, unless the page gives the parameters rounded."""
    return nullcontext() if subject.is_readable else writer.unchecked()
