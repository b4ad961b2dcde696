"""The judge of every step. It knows nothing of the rules or the people that wrote the step.

A claim is proved when a normal form vanishes, and then holds wherever both sides are defined. It is
wrong only at a counterexample, or where shapes do not fit.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

import sympy as sp
from flint import arb

from symboundary.algebra import atoms, constants, rational
from symboundary.algebra import written as w
from symboundary.algebra.evaluation import evaluate
from symboundary.algebra.normal_form import normaliser, vanishes
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.samples import Sample
from symboundary.algebra.scalars import Scalars
from symboundary.algebra.written import Expr, Relation, ShapeError

# Some false identities hold at d = 1, and some at d = 2. Small values come first, to be quoted.
_DIMENSIONS = (2, 1, 3, 4)
_SCALES = ((2, 1), (3, 1), (3, 1), (5, 1), (40, 13), (40, 17), (90, 101), (400, 23))
_ENOUGH_TESTS = 6
NEGLIGIBLE = 1e-25


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    WRONG = "wrong"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    counterexample: Sample | None = None
    # The proof divided by something that is free of x but could be zero, such as μ₁ − μ₂.
    generic: bool = False


_PROVED = Judgement(Verdict.PROVED)


class Prover:
    """Judges claims in one `dimension`, or in all. `positive` holds conditions on parameters."""

    def __init__(self, dimension: int | None = None, positive: Iterable[sp.Expr] = ()) -> None:
        self.dimension = dimension
        self._conditions = tuple(positive)
        self.scalars = Scalars(self._conditions)
        self.normal = normaliser(dimension, self.scalars)

    def proves_zero(self, expression: Expr) -> Judgement | None:
        """The proof alone, with no samples. It may raise Undecidable or ShapeError."""
        return _PROVED if vanishes(self.normal.value(expression)) else None

    def proves_same_solutions(self, old: Relation, new: Relation) -> Judgement | None:
        """The proof alone: one relation is the other times a factor of the right sign."""
        bottom, top = (self.normal.scalar(r.difference) for r in (old, new))
        wanted, given = old.direction, new.direction
        if bool(wanted) != bool(given):
            return None
        if rational.is_zero(top) or rational.is_zero(bottom):
            return _PROVED if rational.is_zero(top) and rational.is_zero(bottom) else None
        factor = _quotient(top, bottom)
        if sign := self.scalars.sign(factor):
            return _PROVED if sign * wanted == given else None
        if wanted or atoms.depends_on_x(factor):
            return None
        return Judgement(Verdict.PROVED, generic=True)

    def equal(self, left: Expr, right: Expr) -> Judgement:
        difference = w.Sum((left, w.Neg(right)))

        def holds(sample: Sample) -> bool | None:
            values = evaluate(difference, sample)
            if any(map(certain_sign, values)):
                return False
            return all(v.is_finite() and v.rad() < NEGLIGIBLE for v in values) or None

        return self._judge(lambda: self.proves_zero(difference), holds, difference)

    def class_independent(self, expression: Expr, label: str) -> Judgement:
        return self.equal(expression, for_another_class(expression, label))

    def same_ranking(self, old: Expr, new: Expr, label: str) -> Judgement:
        """Whether two scores differ only by class-independent terms and a positive factor."""
        before, after = (Relation(e, ">", for_another_class(e, label)) for e in (old, new))
        return self.same_solutions(before, after)

    def same_solutions(self, old: Relation, new: Relation) -> Judgement:
        before, after = old.difference, new.difference

        def holds(sample: Sample) -> bool | None:
            # Agreement at random points says too little about a boundary to count as a test.
            first, second = (certain_sign(evaluate(side, sample)[0]) for side in (before, after))
            return False if first * second * old.direction * new.direction < 0 else None

        return self._judge(
            lambda: self.proves_same_solutions(old, new), holds, w.Sum((before, after))
        )

    def strike_outs(self, expression: Expr, label: str | None = None) -> Judgement:
        """Whether the struck terms sum to zero or, given a class, are the same for every class."""
        struck: dict[Expr, Expr] = {
            node: w.times(w.number(0), node.operand)
            for node in w.walk(expression)
            if isinstance(node, w.Struck)
        }
        kept = w.substitute(expression, struck)
        if label is None:
            return self.equal(expression, kept)
        return self.class_independent(w.minus(expression, kept), label)

    def _judge(
        self,
        proof: Callable[[], Judgement | None],
        holds: Callable[[Sample], bool | None],
        claim: Expr,
    ) -> Judgement:
        reason, passed = "no proof and no counterexample was found", 0
        try:
            try:
                if proved := proof():
                    return proved
            except Undecidable as error:
                reason = str(error)
            for sample in self.samples(claim):
                with suppress(Undecidable):
                    outcome = holds(sample)
                    if outcome is False:
                        return Judgement(Verdict.WRONG, counterexample=sample)
                    passed += bool(outcome)
        except ShapeError as error:
            return Judgement(Verdict.WRONG, str(error))
        if passed >= _ENOUGH_TESTS:
            return Judgement(Verdict.TESTED)
        return Judgement(Verdict.UNDECIDED, reason)

    def samples(self, claim: Expr) -> Iterator[Sample]:
        """Points that meet the conditions, the simplest first."""
        nodes = list(w.walk(claim))
        labels = {node.of_class for node in nodes if isinstance(node, w.Name) and node.of_class}
        labels -= {node.index for node in nodes if isinstance(node, w.ClassSum)}
        classes = (*sorted(labels), "another")
        dimensions = _DIMENSIONS if self.dimension is None else (self.dimension,) * 3
        for round_, (spread, grain) in enumerate(_SCALES):
            for turn, dimension in enumerate(dimensions):
                sample = Sample(dimension, 10 * round_ + turn, classes, spread, grain)
                if all(self._meets(sample, condition) for condition in self._conditions):
                    yield sample

    def _meets(self, sample: Sample, condition: sp.Expr) -> bool:
        values = {symbol: sample.scalar(w.Parameter(symbol)) for symbol in condition.free_symbols}
        return constants.sign(condition.xreplace(values)) == 1


def certain_sign(value: arb) -> int:
    """Zero where the sign is not certain."""
    return int(value > 0) - int(value < 0)


def _quotient(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    """top / bottom. Roots can hide a constant one, which two values of x then reveal."""
    factor = rational.cancel(top / bottom)
    if atoms.depends_on_x(factor) and any(not p.exp.is_Integer for p in factor.atoms(sp.Pow)):
        entries = sorted(filter(atoms.depends_on_x, factor.free_symbols), key=str)
        near, far = ({x: sp.Integer(n + k * k) for k, x in enumerate(entries)} for n in (1, 38))
        with suppress(Undecidable):
            above, below = (side.xreplace(far) - side.xreplace(near) for side in (top, bottom))
            if rational.is_zero(top - (guess := rational.cancel(above / below)) * bottom):
                return guess
    return factor


def for_another_class(expression: Expr, label: str) -> Expr:
    return w.relabel(expression, {label: label + "′"})
