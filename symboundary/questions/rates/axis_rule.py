"""The rule of least risk on an axis: its thresholds, their witnesses, and the words for it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text, listed
from symboundary.document.quantities import ZERO
from symboundary.document.scribe import has_decimals
from symboundary.document.writer import Writer
from symboundary.exact.readable import is_short
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Relation
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import Forms
from symboundary.questions.rates.axis import Axis, End, Interval
from symboundary.questions.rates.normal_axis import NormalAxis
from symboundary.questions.rates.statistics import letter
from symboundary.questions.rates.written_numbers import ONE
from symboundary.regions import pair_quadrics
from symboundary.regions.exponential_sums import Root
from symboundary.regions.least_risk import Stretch

_PLAIN = 6


def threshold_names(subject: WorkedModel, count: int, *others: sp.Expr) -> list[Name]:
    """t, or t₁, t₂ and so on."""
    role = letter(subject, "tcu", *others)
    return [Name(f"{role}_{n + 1}" if count > 1 else role) for n in range(count)]


class AxisRule:
    """Making one proves that the decisions are those of least risk."""

    def __init__(
        self,
        writer: Writer,
        subject: WorkedModel,
        axis: Axis,
        stretches: Sequence[Stretch],
    ) -> None:
        self._writer, self._subject, self._axis = writer, subject, axis
        self._decisions = [stretch.decision for stretch in stretches]
        self._equations: list[Theorem] = []
        names = threshold_names(subject, len(stretches) - 1)
        self._ends = [
            self._solved(name, cut) if isinstance(cut, Root) else self._exact(name, cut)
            for name, cut in zip(names, (stretch.high for stretch in stretches), strict=False)
        ]
        prove = self._prove_crossings if subject.parameters.symbols else self._prove_decisions
        self.witnesses = [*self._equations, *prove()]

    def intervals(self, decisions: Collection[int]) -> list[Interval]:
        """Where any of these decisions is taken."""
        ends: list[End | None] = [None, *self._ends, None]
        runs = groupby(range(len(self._decisions)), lambda n: self._decisions[n] in decisions)
        taken = [list(run) for is_taken, run in runs if is_taken]
        return [(ends[run[0]], ends[run[-1] + 1]) for run in taken]

    def describe(self, *, after_boundary: bool, after_test: bool) -> None:
        """Say where each decision is taken, and what the thresholds are."""
        fresh = self._axis.variable == self._subject.point
        writer, subject, forms = self._writer, self._subject, Forms(self._subject)
        actions: list[Text] = [("decides ", subject.ref(k)) for k in range(len(subject.labels))]
        actions.append(("rejects",))
        if not self._ends:
            writer.say("The rule always ", *actions[self._decisions[0]], ".", key=True, fresh=fresh)
            return
        clauses: list[Text] = []
        for decision in sorted(set(self._decisions)):
            # The verb "decides" is said once.
            action = actions[decision][-1:] if clauses else actions[decision]
            where = self._axis.where(writer, self.intervals([decision]))
            clauses.append((*action, " when ", *where))
        sentence = [*(span for clause in clauses[:-1] for span in (*clause, ", ")), "and "]
        values = [self._value(end) for end in self._ends if isinstance(end.written, Named)]
        opening = (
            "By the test above, the rule " if after_test and fresh else "The rule ",
            *sentence,
            *clauses[-1],
        )
        is_pair = len(values) == len(subject.parameters.decision_losses) == 2
        if after_boundary and fresh and is_pair and not subject.parameters.symbols:
            # The boundary has just given these two.
            writer.say(*opening, ".", fresh=fresh)
            return
        writer.say(*opening, ", where" if values else ".", fresh=fresh)
        if values:
            forms.show(writer, *values, packed=True)
        if self._equations:
            solved: list[Text] = [(end.written,) for end in self._ends if end.value is None]
            writer.say("Equating the two risks gives ", *listed(solved), " numerically, from")
            forms.show(writer, *self._equations)

    def _value(self, end: End) -> Theorem:
        assert isinstance(end.written, Named)
        forms = [] if end.value is None else Forms(self._subject).results(end.value)
        return self._writer.definition(end.written, *forms)

    def _solved(self, name: Name, root: Root) -> End:
        gains = self._subject.parameters.risk_difference(*sorted(root.pair))
        left, right = self._sides(gains, name)
        named, equation = self._writer.solve(name, Relation(left, "=", right), root.low, root.high)
        self._equations.append(equation)
        return End(named)

    def _exact(self, name: Name, value: sp.Expr) -> End:
        """Written as it is if it is plain, and otherwise by this name."""
        written, *decimals = Forms(self._subject).results(value)
        is_plain = is_short(value, _PLAIN) and not decimals and not has_decimals(written)
        return End(written if is_plain else Named(name, written), value)

    def _sides(self, gains: Sequence[sp.Expr], at: Expr) -> tuple[Expr, Expr]:
        """What speaks for a decision at this place, and what speaks against it."""
        pro, contra = ([max(side * gain, sp.S.Zero) for gain in gains] for side in (1, -1))
        return self._weighted(pro, at), self._weighted(contra, at)

    def _weighted(self, weights: Sequence[sp.Expr], at: Expr) -> Expr:
        """Σ weight · prior · density at this place on the axis."""
        subject = self._subject
        return w.add(
            *(
                subject.scribe.term(weight, subject.prior(k), self._axis.density(k, at))
                for k, weight in enumerate(weights)
                if weight != 0
            )
        )

    def _prove_decisions(self) -> Iterator[Theorem]:
        """That two risks agree at a threshold, and inside an interval its decision's is least."""
        kernel, parameters = self._writer.kernel, self._subject.parameters
        places = [end.written for end in self._ends]
        for place, pair in zip(places, pairwise(self._decisions), strict=True):
            yield kernel.close(*self._sides(parameters.risk_difference(*pair), place))
        for low, high in pairwise(places):
            yield kernel.compare(low, "<", high)
        # Not the middle, where a decision that is never taken may touch.
        inside = [w.Fraction(w.add(*[a] * 6, *[b] * 7), w.number(13)) for a, b in pairwise(places)]
        outside: list[Expr] = [w.Pi()]
        if places:
            half = w.Fraction(places[0], w.number(2))
            outside = [
                half if self._axis.is_positive else w.minus(places[0], ONE),
                w.add(places[-1], ONE),
            ]
        for place, decision in zip(
            [outside[0], *inside, *outside[1:]], self._decisions, strict=True
        ):
            for other in set(range(len(parameters.decision_losses))) - {decision}:
                lead = self._weighted(parameters.risk_difference(decision, other), place)
                yield kernel.compare(lead, ">=", ZERO)

    def _prove_crossings(self) -> Iterator[Theorem]:
        """With symbols: that the lead of each decision over the next has the thresholds as its
        roots, and a leading coefficient of the right sign."""
        kernel, subject, x = self._writer.kernel, self._subject, self._axis.variable
        for end, pair in zip(self._ends, pairwise(self._decisions), strict=True):
            gains = subject.parameters.risk_difference(*pair)
            classes = pair_quadrics.opposed(subject.parameters, *pair)
            assert classes is not None and isinstance(self._axis, NormalAxis)
            scores = (
                w.add(
                    w.Log(subject.scribe.term(side * gains[k], subject.prior(k))),
                    w.Log(self._axis.density(k, x)),
                )
                for k, side in zip(classes, (1, -1), strict=True)
            )
            left, right = (self._axis.normals[k] for k in classes)
            if left.variance == right.variance:
                scale, roots = (left.mean - right.mean) / left.variance, [end]
                for later in self._ends[self._ends.index(end) + 1 :][:1]:
                    yield kernel.compare(end.written, "<", later.written)
            else:
                scale, roots = (1 / right.variance - 1 / left.variance) / 2, self._ends
            factor = subject.scribe.write(tidy(scale))
            factored = w.times(factor, *(w.minus(x, root.written) for root in roots))
            yield kernel.equal(w.minus(*scores), factored)
            # The lead falls through its root, which for a parabola depends on which root it is.
            yield kernel.compare(factor, "<" if end is roots[-1] else ">", ZERO)
