"""A model's exact, validated parameters: what every other layer works from."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, combinations

import sympy as sp

from symboundary.algebra import matrices, rational
from symboundary.algebra.matrices import Matrix, Vector
from symboundary.errors import SymboundaryError, unknown
from symboundary.model.assumptions import Assumption


@dataclass(frozen=True)
class Covariance:
    """Classes with equal covariances share one object, so each is inverted once."""

    matrix: Matrix

    @cached_property
    def inverse(self) -> Matrix:
        return matrices.inverse(self.matrix)

    @cached_property
    def determinant(self) -> sp.Expr:
        return matrices.determinant(self.matrix)

    @cached_property
    def is_diagonal(self) -> bool:
        return matrices.is_diagonal(self.matrix)

    @cached_property
    def is_spherical(self) -> bool:
        first, *others = matrices.diagonal_of(self.matrix)
        return self.is_diagonal and all(rational.is_zero(first - other) for other in others)


@dataclass(frozen=True)
class ClassParameters:
    name: str
    mean: Vector
    covariance: Covariance
    prior: sp.Expr
    # What `predict` returns for the class: the name as it was given, such as the integer 0.
    label: Hashable = field(compare=False)


@dataclass(frozen=True)
class Parameters:
    """Made by `validation.validate`. Classes are referred to by their position."""

    classes: tuple[ClassParameters, ...]
    features: tuple[str, ...]
    loss: Matrix | None = None
    # Formulas that must be positive for the model to exist, such as a symbolic variance.
    conditions: Vector = field(default=(), compare=False)

    @property
    def dimension(self) -> int:
        return len(self.features)

    @cached_property
    def variables(self) -> tuple[sp.Symbol, ...]:
        """x1 … xd, whatever the features are called."""
        return tuple(sp.Symbol(name) for name in default_features(self.dimension))

    @property
    def has_named_features(self) -> bool:
        return self.features != default_features(self.dimension)

    @cached_property
    def symbols(self) -> tuple[sp.Symbol, ...]:
        """The user's own symbols; a model without any is numeric."""
        rows = [row for c in self.classes for row in (c.mean, (c.prior,), *c.covariance.matrix)]
        entries = [e for e in chain(*rows, *(self.loss or ())) if not e.is_Rational]
        return tuple(sorted(set().union(*(e.free_symbols for e in entries)), key=str))

    @cached_property
    def assumption(self) -> Assumption:
        """The narrowest that fits."""
        covariances = [c.covariance for c in self.classes]
        shared = all(c == covariances[0] for c in covariances)
        spherical = all(c.is_spherical for c in covariances)
        diagonal = all(c.is_diagonal for c in covariances)
        return next(
            a
            for a in Assumption
            if (a.is_shared, a.is_spherical, a.is_diagonal) == (shared, spherical, diagonal)
        )

    def stake(self, index: int) -> sp.Expr:
        """How much more it costs to miss this class than to recognise it; 1 without a loss."""
        if self.loss is None:
            return sp.S.One
        return self.loss[1 - index][index] - self.loss[index][index]

    def weight(self, index: int) -> sp.Expr:
        """What multiplies the class's density in the decision rule: prior times stake."""
        return self.classes[index].prior * self.stake(index)

    def without_loss(self) -> "Parameters":
        return replace(self, loss=None)

    def index(self, name: Hashable) -> int:
        known = [c.name for c in self.classes]
        if str(name) not in known:
            raise unknown("class", name, known)
        return known.index(str(name))

    def pairs(self, pair: tuple[Hashable, Hashable] | None = None) -> list[tuple[int, int]]:
        """The named pair, or every pair in the order in which the classes are listed."""
        if pair is None:
            return list(combinations(range(len(self.classes)), 2))
        if isinstance(pair, str) or len(pair) != 2 or str(pair[0]) == str(pair[1]):
            raise SymboundaryError("a pair is the names of two different classes")
        return [(self.index(pair[0]), self.index(pair[1]))]

    def require_numbers(self, job: str) -> None:
        if self.symbols:
            listed = ", ".join(map(str, self.symbols))
            raise SymboundaryError(f"{job} needs numbers; give values in place of {listed}")


def default_features(dimension: int) -> tuple[str, ...]:
    return tuple(f"x{j}" for j in range(1, dimension + 1))
