"""One quantity on which a decision depends, and the probability that it falls in intervals."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text, listed
from symboundary.document.scribe import Scribe
from symboundary.document.writer import Writer
from symboundary.expressions.written import Expr, Name
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import Forms

# Standard deviations, past which a tail is below any rate that can be asked for.
REACH = 40


@dataclass(frozen=True)
class End:
    """An end of an interval as it is written, with its exact value if it has one."""

    written: Expr
    value: sp.Expr | None = None
    # Where it is a constant plus an unknown, those two.
    parts: tuple[sp.Expr, Expr] | None = None


# An end of None is infinite.
Interval = tuple[End | None, End | None]


@dataclass(frozen=True)
class Mass:
    """A probability: its working, and the same as `constant` + Σ sign · Φ(argument)."""

    theorem: Theorem
    terms: tuple[tuple[int, Expr], ...] | None = None
    constant: int = 0


class Axis(ABC):
    """An `index` is the position of a class in the model."""

    # The words that lead to the probabilities.
    opening: Text = ("So",)
    is_positive = False

    def __init__(self, subject: WorkedModel, variable: Name, scribe: Scribe | None = None) -> None:
        self.variable, self._subject, self._scribe = variable, subject, scribe or subject.scribe
        self._forms = Forms(subject, scribe)
        self.statistic: Expr = variable

    @abstractmethod
    def density(self, index: int, at: Expr) -> Expr:
        """Its density in a class, at this place."""

    @abstractmethod
    def likelihood(self, index: int) -> Expr:
        """A class's density, for a ratio that is written in terms of `statistic`."""

    @abstractmethod
    def reach(self, origin: sp.Expr) -> float:
        """A distance from this place, past which no class has any probability to speak of."""

    @abstractmethod
    def probability(self, writer: Writer, index: int, intervals: Sequence[Interval]) -> Theorem:
        """The probability that it lies in the intervals, down to a form that keeps its digits."""

    @abstractmethod
    def integral(self, index: int, intervals: Sequence[Interval]) -> Expr:
        """That probability as it is defined."""

    @abstractmethod
    def formula(self, index: int, intervals: Sequence[Interval]) -> Expr:
        """That probability in closed form, with nothing simplified."""

    @abstractmethod
    def mass(self, writer: Writer, name: Name, index: int, intervals: Sequence[Interval]) -> Mass:
        """That probability under this name, with its working."""

    def where(self, writer: Writer, intervals: Sequence[Interval]) -> Text:
        """The words for these intervals: x < 1 or 2 < x < 3."""

        def words(low: End | None, high: End | None) -> Text:
            if low is not None and high is not None:
                above = writer.suppose(low.written, "<", self.variable)
                return (writer.suppose(above, "<", high.written),)
            end = low or high
            assert end is not None
            return (writer.suppose(self.variable, ">" if low else "<", end.written),)

        return tuple(listed([words(*interval) for interval in intervals], "or"))
