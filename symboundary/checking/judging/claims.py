"""What a step claims, and the verdict on it: a proof, many tests, or a counterexample."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice

import sympy as sp
from flint import arb, ctx

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.evaluation import PRECISION, Interval, Place, evaluate
from symboundary.algebra.prover import NEGLIGIBLE, Prover, Verdict, certain_sign
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.samples import Sample
from symboundary.algebra.written import Expr, Relation, ShapeError
from symboundary.checking import limits
from symboundary.checking.judging import solutions
from symboundary.checking.judging.solutions import Condition, Witness
from symboundary.checking.meaning.quantities import CLASS_COUNT

# Some false identities hold at d = 1, and some at d = 2.
_DIMENSIONS = (2, 3, 2, 1, 4, 2)
_SCALES = ((23, 11), (40, 17), (90, 101), (40, 7))
_SMALL_SCALES = ((2, 1), (3, 1), (5, 1))
_QUICK, _ENOUGH, _MOST = 2, 8, 30
_MAX_DRAWS = 400
_FAR = 4096


@dataclass(frozen=True)
class Equal:
    left: Expr
    right: Expr

    @property
    def parts(self) -> list[Expr]:
        return [self.left, self.right]

    def changed(self, old: Callable[[Expr], Expr], new: Callable[[Expr], Expr]) -> "Equal":
        return Equal(old(self.left), new(self.right))


@dataclass(frozen=True)
class Equivalent:
    old: Condition
    new: Condition
    # The new condition may give just some of the solutions, such as one root.
    partial: bool = False

    @property
    def parts(self) -> list[Expr]:
        return [relation.difference for relation in solutions.relations(self.old, self.new)]

    def changed(self, old: Callable[[Expr], Expr], new: Callable[[Expr], Expr]) -> "Equivalent":
        return replace(self, old=_mapped(self.old, old), new=_mapped(self.new, new))


Claim = Equal | Equivalent


def _mapped(condition: Condition, change: Callable[[Expr], Expr]) -> Condition:
    return tuple(
        tuple(Relation(change(r.left), r.comparison, change(r.right)) for r in together)
        for together in condition
    )


def only(relation: Relation) -> Condition:
    return ((relation,),)


def depends_on_x(expression: Expr) -> bool:
    return any(isinstance(node, w.Name) and node.role == "x" for node in w.walk(expression))


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    # Why it is undecided, or which shapes do not fit.
    reason: str = ""
    sample: Sample | None = None
    place: Place = field(default_factory=dict)
    satisfies_old: bool = False
    rounded: bool = False

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.TESTED)


@dataclass
class Budget:
    """Counted in operations, not in seconds, so that a verdict is the same on every machine."""

    left: int = limits.MAX_WORK


@dataclass(frozen=True)
class Tester:
    """`classes` are all there are, if that is known. Each hypothesis is positive."""

    dimension: int | None = None
    classes: tuple[str, ...] = ()
    hypotheses: tuple[Expr, ...] = ()
    budget: Budget = field(default_factory=Budget)

    def for_diagnosis(self) -> "Tester":
        return replace(self, budget=Budget(limits.MAX_DIAGNOSIS_WORK))

    def judge(self, claim: Claim, *, thorough: bool = True) -> Outcome:
        """Without `thorough`, a claim that survives a few samples counts as tested."""
        rounded = any(isinstance(node, Interval) for part in claim.parts for node in w.walk(part))
        try:
            with ctx.workprec(PRECISION):
                outcomes = self._outcomes(claim, self.samples(claim, _SCALES), rounded)
                return replace(self._verdict(claim, outcomes, thorough, rounded), rounded=rounded)
        except ShapeError as error:
            return Outcome(Verdict.WRONG, str(error))

    def _verdict(
        self, claim: Claim, outcomes: Iterator[Outcome], thorough: bool, rounded: bool
    ) -> Outcome:
        passed, reason = 0, "no proof and no counterexample was found"
        for count, outcome in enumerate(islice(outcomes, _MOST), 1):
            if outcome.verdict is Verdict.WRONG:
                return outcome
            passed += outcome.holds
            reason = outcome.reason or reason
            if count >= (_ENOUGH + _QUICK if thorough else _QUICK + 1) and not passed:
                break
            quick = count == (_QUICK if isinstance(claim, Equal) else 1)
            if quick and thorough and not rounded and self._proves(claim):
                return Outcome(Verdict.PROVED)
            if passed >= (_ENOUGH if thorough else _QUICK + 1):
                return Outcome(Verdict.TESTED)
        return Outcome(Verdict.TESTED) if passed > _QUICK else Outcome(Verdict.UNDECIDED, reason)

    def sometimes_holds(self, claim: Claim) -> bool:
        with ctx.workprec(PRECISION):
            outcomes = self._outcomes(claim, self.samples(claim), rounded=False)
            return any(outcome.holds for outcome in islice(outcomes, _MOST))

    def small_counterexample(self, claim: Claim) -> Outcome | None:
        """One in small integers, which a reader can try by hand."""
        rounded = any(isinstance(node, Interval) for part in claim.parts for node in w.walk(part))
        with suppress(ShapeError), ctx.workprec(PRECISION):
            outcomes = self._outcomes(claim, self.samples(claim, _SMALL_SCALES), rounded)
            return next((o for o in islice(outcomes, _MOST) if o.verdict is Verdict.WRONG), None)
        return None

    def samples(
        self, claim: Claim, scales: tuple[tuple[int, int], ...] = _SCALES
    ) -> Iterator[Sample]:
        nodes = [node for part in claim.parts for node in w.walk(part)]
        labels = {node.of_class for node in nodes if isinstance(node, w.Name) and node.of_class}
        labels -= {node.index for node in nodes if isinstance(node, w.ClassSum)}
        classes = (
            self.classes or (*sorted(labels), "another", "yet another")[: max(3, len(labels) + 1)]
        )
        # A covariance whose entries are symbols is still positive definite.
        spreads = {
            w.Det(node)
            for node in nodes
            if isinstance(node, w.Named) and node.name.role == "covariance"
            if any(isinstance(part, w.Grid) for part in w.walk(node))
        }
        conditions = [*self.hypotheses, *spreads]
        for seed in range(_MAX_DRAWS):
            dimension = self.dimension or _DIMENSIONS[seed % len(_DIMENSIONS)]
            spread, grain = scales[seed // len(_DIMENSIONS) % len(scales)]
            sample = Sample(dimension, seed, classes, spread, grain)
            sample.scalars[CLASS_COUNT] = sp.Integer(len(classes))
            if all(self._is_positive(hypothesis, sample) for hypothesis in conditions):
                yield sample

    def _is_positive(self, hypothesis: Expr, sample: Sample) -> bool:
        with suppress(Undecidable, ShapeError):
            return bool(evaluate(hypothesis, sample)[0] > 0)
        return True

    def _outcomes(
        self, claim: Claim, samples: Iterator[Sample], rounded: bool
    ) -> Iterator[Outcome]:
        for count, sample in enumerate(samples):
            if self.budget.left <= 0:
                return
            try:
                if isinstance(claim, Equivalent):
                    outcome = _try_equivalent(claim, sample)
                else:
                    outcome = _try_equal(claim, sample, rounded, probe=rounded and count == 0)
            except Undecidable as error:
                outcome = Outcome(Verdict.UNDECIDED, str(error))
            self.budget.left -= sample.work
            yield outcome

    def _proves(self, claim: Claim) -> bool:
        for variant in chain([claim], self._with_priors_summed(claim)):
            prover = Prover(self.dimension)
            with suppress(Undecidable):
                if isinstance(variant, Equal):
                    proved = bool(prover.proves_zero(w.Sum((variant.left, w.Neg(variant.right)))))
                else:
                    pair = solutions.relations(variant.old, variant.new)
                    proved = len(pair) == 2 and _proves_equivalent(prover, *pair)
                if proved:
                    return True
        return False

    def _with_priors_summed(self, claim: Claim) -> Iterator[Claim]:
        """Priors that sum to 1 are positive weights over their total."""
        priors = [names.prior(label) for label in self.classes]
        if any(
            node in priors
            for part in claim.parts
            for node in w.walk(part)
            if isinstance(node, w.Name)
        ):
            total = w.Sum(tuple(priors))

            def shared_out(node: Expr) -> Expr:
                is_prior = isinstance(node, w.Name) and node in priors
                return w.Fraction(node, total) if is_prior else w.map_children(node, shared_out)

            yield claim.changed(shared_out, shared_out)


def _proves_equivalent(prover: Prover, old: Relation, new: Relation) -> bool:
    def forms(relation: Relation) -> Iterator[Relation]:
        yield relation
        sides = relation.left, relation.right
        if any(isinstance(node, w.Exp | w.Density) for side in sides for node in w.walk(side)):
            with suppress(Undecidable):
                if all(prover.scalars.sign(prover.normal.scalar(side)) == 1 for side in sides):
                    yield Relation(w.Log(sides[0]), relation.comparison, w.Log(sides[1]))

    for before in reversed(list(forms(old))):
        for after in reversed(list(forms(new))):
            with suppress(Undecidable):
                if prover.proves_same_solutions(before, after):
                    return True
    return False


def variables(parts: list[Expr], dimension: int) -> list[w.Name]:
    """The entries of x; where there is no x, the author's own unknowns."""
    leaves = dict.fromkeys(n for part in parts for n in w.walk(part) if isinstance(n, w.Name))
    points = [leaf for leaf in leaves if leaf.role == "x"]
    if not points:
        return [
            leaf for leaf in leaves if leaf.role.startswith("own") and leaf.shape is w.Shape.SCALAR
        ]
    entries = [names.point(str(j)) for j in range(1, dimension + 1)]
    return list(dict.fromkeys(entries + [leaf for leaf in points if leaf.feature]))


def _probes(entries: list[w.Name]) -> Iterator[Place]:
    """Points that set each coefficient of a quadric apart from the rounding of the others."""
    pairs = combinations(entries, 2) if len(entries) <= 6 else ()
    for chosen in chain([()], ((entry,) for entry in entries), pairs):
        for size in (_FAR, 1 / 8, -1, 2) if len(chosen) == 1 else (_FAR,):
            yield {entry: arb(size if entry in chosen else 0) for entry in entries}


def _try_equal(claim: Equal, sample: Sample, rounded: bool, probe: bool) -> Outcome:
    difference = w.Sum((claim.left, w.Neg(claim.right)))
    entries = variables(claim.parts, sample.dimension) if probe and depends_on_x(difference) else []
    for place in chain(_probes(entries) if entries else (), [{}]):
        values = evaluate(difference, sample, place)
        if any(map(certain_sign, values)):
            return Outcome(Verdict.WRONG, sample=sample, place=place)
    if all(value.is_finite() and (rounded or value.rad() < NEGLIGIBLE) for value in values):
        return Outcome(Verdict.TESTED)
    return Outcome(Verdict.UNDECIDED, "a side has no finite value at the points that were tried")


def _try_equivalent(claim: Equivalent, sample: Sample) -> Outcome:
    if any(len(evaluate(part, sample)) > 1 for part in claim.parts):
        return Outcome(Verdict.UNDECIDED, "it compares vectors")
    unknowns = variables(claim.parts, sample.dimension)
    found = unknowns and solutions.compare(claim.old, claim.new, sample, unknowns, claim.partial)
    if isinstance(found, Witness):
        return Outcome(Verdict.WRONG, "", sample, found.place, found.satisfies_old)
    return Outcome(Verdict.TESTED if found else Verdict.UNDECIDED)
