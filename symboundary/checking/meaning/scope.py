"""What is known at one place in a document."""

from dataclasses import dataclass, field

import sympy as sp

from symboundary.algebra.written import Expr
from symboundary.checking.meaning.definitions import Definitions
from symboundary.checking.meaning.habits import Habits
from symboundary.checking.reading import syntax as t
from symboundary.model.assumptions import Assumption

# A quantity of the model: its role, its class and its feature. EVERY stands for each class.
Key = tuple[str, str | None, str | None]
EVERY = "*"


@dataclass(eq=False)
class Value:
    """What a quantity of the model is said to be. The model file's values are expressions."""

    form: t.Node | Expr
    position: int
    # The letter that stands for the class in `form`, where it is given for every class.
    variable: str | None = None
    # A formula in other symbols need not be put in, and what follows an "if" may not hold.
    optional: bool = False
    supposed: bool = False


@dataclass
class Scope:
    habits: Habits
    assumption: Assumption
    definitions: Definitions = field(default_factory=Definitions)
    values: dict[Key, Value] = field(default_factory=dict)
    position: int = 0
    # A directive makes the priors equal; prose only makes that a possible reading.
    equal_priors: bool = False
    priors_said_equal: bool = False
    # A bare π has been given a value as a prior.
    bare_prior: bool = False
    dimension: int | None = None
    # Whether the latest formula that showed it was in one dimension, or had vectors.
    scalar: bool = False
    vectors: bool = False
    # The classes that the document names, such as 0 and 1.
    classes: tuple[str, ...] = ()
    # The model's names for its features, with their numbers.
    features: dict[str, str] = field(default_factory=dict)
    # Inequalities between parameters that the document assumes, each as (greater, less).
    hypotheses: list[tuple[t.Node, t.Node]] = field(default_factory=list)
    # Where the latest new example began. What was worked out before it may no longer hold.
    epoch: int = -1
    # Where the latest directive stands, after which every name may be defined anew.
    directed: int = -1
    # The letters of the scalars in which a matrix or a mean has been written out.
    declared: set[str] = field(default_factory=set)
    # Where the latest section that opens with a directive begins: a subject of its own.
    restarted: int = -1
    # Nothing has said what to assume.
    by_default: bool = False
    # The model's own symbols, by the way they are typed.
    parameters: dict[t.Symbol, sp.Symbol] = field(default_factory=dict)

    def value(self, *keys: Key) -> Value | None:
        """The latest that any of the keys has."""
        known = [self.values[key] for key in keys if key in self.values]
        return max(known, key=lambda value: value.position, default=None)
