"""The state in which the sides of one step are given a meaning, under one reading."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from symboundary.algebra import written as w
from symboundary.algebra.written import Expr
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.definitions import Definition
from symboundary.checking.meaning.readings import Reading
from symboundary.checking.meaning.scope import Key, Scope
from symboundary.checking.reading import syntax as t


@dataclass(frozen=True)
class Frame:
    """What is bound inside a definition or a sum."""

    indices: Mapping[str, str] = field(default_factory=dict)
    arguments: Mapping[t.Node, Expr] = field(default_factory=dict)
    # The indices that run over the features.
    features: frozenset[str] = frozenset()
    point: Expr | None = None
    # What is being worked out, and so cannot be used again.
    definitions: tuple[Definition, ...] = ()
    values: frozenset[Key] = frozenset()

    def renamed(self, indices: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(habits.label(self.indices.get(index, index)) for index in indices)

    def binding(self, index: str, to: str) -> "Frame":
        return replace(self, indices={**self.indices, index: to})


@dataclass
class Findings:
    """What came to light while one side was read."""

    # The spellings of symbols whose meaning is unknown or only guessed.
    unknown: set[str] = field(default_factory=set)
    # Why no counterexample would be conclusive.
    doubts: list[str] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    # The quantities whose values were put in, and those among them that were only supposed.
    valued: set[Key] = field(default_factory=set)
    supposed: set[str] = field(default_factory=set)
    # "const" stands as a term, or somewhere else.
    added_constant: bool = False
    other_constant: bool = False
    size: int = 0
    names: int = 0


class Context(ABC):
    """`scalar` reads everything in one dimension. `classes` are all there are, if that is known."""

    def __init__(
        self, scope: Scope, reading: Reading, *, scalar: bool, classes: tuple[str, ...]
    ) -> None:
        self.scope, self.reading, self.scalar, self.classes = scope, reading, scalar, classes
        self.habits = scope.habits
        self.found = Findings()
        # The sizes of the arrays that are written out, and the highest feature that is named.
        self.sizes: set[int] = set()
        self.highest_feature = 0

    @abstractmethod
    def read(self, node: t.Node, frame: Frame) -> Expr: ...

    def named(self, role: str, spelling: str, value: Expr, of_class: str | None = None) -> w.Named:
        return w.Named(w.Name(role, shapes.shape(value), of_class, spelling=spelling), value)

    def grid(self, rows: list[list[Expr]]) -> Expr:
        self.sizes |= {len(rows), len(rows[0])} - {1}
        return w.Grid(tuple(map(tuple, rows)))

    def entry(self, array: Expr, feature: str) -> Expr:
        if feature.isdecimal():
            self.highest_feature = max(self.highest_feature, int(feature[:4]))
        return array if shapes.is_scalar(array) else w.Component(array, feature)
