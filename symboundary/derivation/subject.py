"""The model that a worked derivation is about, as written expressions."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

import sympy as sp

from symboundary.algebra import matrices, names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr
from symboundary.derivation.document import ClassRef
from symboundary.derivation.scribe import Scribe
from symboundary.geometry import quadric
from symboundary.geometry.quadric import Quadric
from symboundary.geometry.readable import length
from symboundary.model.parameters import Parameters

# Exact values are printed while they stay within these sizes, counted in characters.
_LONGEST_VALUE = 130
_WIDEST_MATRIX = 48
_LONGEST_POLYNOMIAL = 260
_MOST_TERMS = 45
# One long constant can be read, but not a long fraction in front of every term.
_SHORT_COEFFICIENT = 8
_MOST_EXCESS = 55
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


def _excess(boundary: Quadric) -> float:
    numbers = (c for c, features in boundary.monomials() if features and c.is_Rational)
    return sum(max(0, length(number) - _SHORT_COEFFICIENT) for number in numbers)


class Subject:
    def __init__(self, parameters: Parameters, pairs: list[tuple[int, int]]) -> None:
        self.parameters, self.pairs = parameters, pairs
        self.scribe = Scribe(parameters.variables)
        self.classes = sorted({k for pair in pairs for k in pair})
        given = [c.name for c in parameters.classes]
        # Classes called 0 and 1 keep those numbers as their subscripts.
        numbered = all(re.fullmatch("0|[1-9][0-9]?", name) for name in given)
        self.labels = tuple(given if numbered else map(str, range(1, len(given) + 1)))
        self.boundaries: dict[tuple[int, int], Quadric] = {
            pair: quadric.boundary(parameters, *pair) for pair in pairs
        }

    def ref(self, index: int, *, with_name: bool = False) -> ClassRef:
        name = self.parameters.classes[index].name if with_name else None
        return ClassRef(self.labels[index], name)

    @cached_property
    def is_readable(self) -> bool:
        """Whether the exact numbers can be shown; otherwise documents use decimals."""
        classes = [self.parameters.classes[k] for k in self.classes]
        polynomials = [[c for c, _ in q.monomials()] for q in self.boundaries.values()]
        return (
            all(len(p) <= _MOST_TERMS and fits(p) for p in polynomials)
            and all(_excess(q) <= _MOST_EXCESS for q in self.boundaries.values())
            and all(fits(chain(c.mean, [c.prior, c.covariance.determinant])) for c in classes)
            and all(matrix_fits(c.covariance.matrix) for c in classes)
            and all(matrix_fits(c.covariance.inverse) for c in classes)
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

    def mean(self, index: int, rounded: bool = False) -> Expr:
        name = names.mean(self.labels[index], "1" if self.parameters.dimension == 1 else None)
        value = self.scribe.column(self.parameters.classes[index].mean, rounded)
        return value if self.borrows_names and self.is_readable else w.Named(name, value)

    def covariance(self, index: int, rounded: bool = False) -> Expr:
        """Σ or Σᵢ; in one dimension, the variance."""
        label = None if self.shares_covariance else self.labels[index]
        value = self.scribe.matrix(self.parameters.classes[index].covariance.matrix, rounded)
        if self.parameters.dimension > 1:
            return w.Named(names.covariance(label), value)
        if self.borrows_names and self.is_readable:
            return value
        return w.Named(w.Name("variance", of_class=label), value)

    def prior(self, index: int, rounded: bool = False) -> w.Named:
        value = self.scribe.entry(self.parameters.classes[index].prior, rounded)
        return w.Named(names.prior(self.labels[index]), value)

    @property
    def point(self) -> Expr:
        return names.point("1" if self.parameters.dimension == 1 else None)
