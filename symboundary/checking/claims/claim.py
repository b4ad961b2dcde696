"""Claims: the seam between reading a document and proving it."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property

from symboundary.checking.passages.environment import Environment
from symboundary.checking.translation.context import Notes
from symboundary.checking.translation.gaussian_model import ModelSetting, shape
from symboundary.checking.translation.translator import Translator
from symboundary.expressions.written import Shape
from symboundary.reading import syntax as t
from symboundary.reading.source import Span
from symboundary.reading.work_limits import Unreadable


@dataclass(frozen=True, eq=False)
class Formula:
    """An expression, or `Sides`, with the environment that gives its names their meaning.

    `direction` is 1 where the left side is the greater or the greatest score wins, −1 for the
    opposite, and 0 for an equation. A formula with no `span` is the model's own.
    """

    node: t.Node
    env: Environment
    span: Span | None = None
    direction: int = 1

    @property
    def parts(self) -> tuple[t.Node, ...]:
        """The two sides of a relation, or else the one expression."""
        node = self.node
        return (node.left, node.right) if isinstance(node, t.Sides) else (node,)

    @cached_property
    def _first_reading(self) -> tuple[Notes, Unreadable | None, tuple[Shape | None, ...]]:
        translator = Translator(self.env, ModelSetting(), {})
        try:
            scope = translator.scope_of(self.node)
            read = [translator.expression(part, scope) for part in self.parts]
        except Unreadable as problem:
            return translator.notes, problem, ()
        return translator.notes, None, tuple(map(shape, read))

    @property
    def notes(self) -> Notes:
        """What it is made of, under its likeliest reading."""
        return self._first_reading[0]

    @property
    def problem(self) -> Unreadable | None:
        """Why it cannot be translated, if it cannot."""
        return self._first_reading[1]

    @property
    def shapes(self) -> tuple[Shape | None, ...]:
        """The shape of each part, with x and the means as columns; None for a misfit."""
        return self._first_reading[2]


class Agreement(Enum):
    """How two formulas are said to agree."""

    EQUAL = auto()
    # But for a term or a factor that is the same for every class, or for every x.
    CLASS_TERM = auto()
    CLASS_FACTOR = auto()
    X_TERM = auto()
    X_FACTOR = auto()
    # Two scores put the classes in one order.
    RANKING = auto()
    # Two relations have the same solutions; or the new formula is a point that solves the old.
    SOLUTIONS = auto()
    POINT = auto()


class Evidence(IntEnum):
    """What it takes to call the new formula wrong, from the most to the least."""

    # None will do: the check is only a guess at what was meant, so it can prove but not accuse.
    NEVER = 0
    # A small repair that does more than put in or take out a term.
    SLIP = 1
    SMALL_REPAIR = 2
    # A small repair, or another value for one of its numbers.
    ANY_REPAIR = 3
    COUNTEREXAMPLE = 4


@dataclass(frozen=True, eq=False)
class Check:
    """One test of a claim: the `new` formula must agree with the `old`, in this `kind` of way."""

    kind: Agreement
    old: Formula
    new: Formula
    evidence: Evidence = Evidence.NEVER
    # What the old formula is called, where it is not a line of the document.
    title: str = ""
    # Whether > against <, or a greatest against a least score, is a fault.
    is_directed: bool = False
    # It is less than the author wrote, so it counts only where no slip explains the difference.
    is_weaker_reading: bool = False
    # It is only a necessary condition: failing it refutes the line, and passing it proves nothing.
    is_only_necessary: bool = False


@dataclass(frozen=True, eq=False)
class Claim:
    """What one sign or formula asserts. It is right if any of its checks holds.

    `otherwise` is the verdict, and `remark` the message, where none holds and none accuses. The
    verdict None leaves it out of the report.
    """

    span: Span
    env: Environment
    # What the claim adds to the page, whose operands must fit whatever it is compared with.
    written: tuple[Formula, ...] = ()
    checks: tuple[Check, ...] = ()
    otherwise: str | None = None
    remark: str = ""
    # It defines a name such as w or b, which authors scale and shift as they like.
    is_coefficient: bool = False


PASSED_OVER = "formulas on other topics"
