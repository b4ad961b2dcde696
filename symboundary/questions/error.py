"""The error rates of the rule of least risk, and its risk."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby, pairwise

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text, listed
from symboundary.document.quantities import ZERO
from symboundary.document.results import (
    Result,
)
from symboundary.document.scribe import has_decimals
from symboundary.document.writer import Writer
from symboundary.exact.readable import is_short
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Relation
from symboundary.model.parameters import Parameters
from symboundary.probability import second_opinion
from symboundary.proof import evaluation
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import Forms
from symboundary.questions.base.letters import threshold_names
from symboundary.questions.base.question import Question
from symboundary.questions.rates import rate_witnesses, statistics, totals
from symboundary.questions.rates.axis import Axis, End, Interval, Mass
from symboundary.questions.rates.circles import SquaredDistance
from symboundary.questions.rates.normal_axis import NormalAxis
from symboundary.questions.rates.written_numbers import ONE, results
from symboundary.regions import pair_quadrics, projections, thresholds
from symboundary.regions.exponential_sums import Root
from symboundary.regions.least_risk import Stretch

# With more decisions, the boundaries of all pairs would bury the few that are thresholds.
_MOST_BOUNDARIES = 4
# With more features, nobody would read the rule that is integrated.
_MOST_FEATURES = 4
# A threshold of more characters gets a name.
_PLAIN = 6


class _Statistic(Enum):
    FEATURE = auto()
    PROJECTION = auto()
    LOG_ODDS = auto()
    SQUARED_DISTANCE = auto()


@dataclass(frozen=True)
class _ClosedForm:
    """The one statistic on which the rule depends, and the rule along it."""

    statistic: _Statistic
    rule: thresholds.ThresholdRule


def _closed_form(parameters: Parameters) -> _ClosedForm | None:
    along, (first, second, *others) = statistics.direction(parameters), parameters.classes
    is_linear = parameters.assumption.is_shared and not others and first.mean != second.mean
    if along is None:
        statistic, rule = _Statistic.SQUARED_DISTANCE, thresholds.of_squared_distance(parameters)
    # The log-odds need no word on which mean is the larger.
    elif is_linear and (along[1:] or thresholds.undecided(parameters, (*first.mean, *second.mean))):
        statistic, rule = _Statistic.LOG_ODDS, thresholds.of_log_odds(parameters)
    else:
        statistic = _Statistic.PROJECTION if along[1:] else _Statistic.FEATURE
        rule = thresholds.rule(projections.projected(parameters, (along,)))
    return None if rule is None else _ClosedForm(statistic, rule)


def _second_evaluation(model: Parameters) -> second_opinion.Rates:
    """The confusion matrix of a model of numbers that has a closed form, without that form."""
    if along := statistics.direction(model):
        return second_opinion.of_least_risk(projections.projected(model, (along,)))
    from symboundary.probability.confusion_matrix import confusion

    return [[rate.value for rate in row] for row in confusion(model).rates]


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


class Error(Question):
    concerns_every_class = takes_roots = True

    @classmethod
    def suits(cls, subject: WorkedModel) -> bool:
        parameters = subject.parameters
        if len(subject.pairs) < len(parameters.pairs()):
            return False
        if parameters.symbols and not subject.is_readable:
            return False
        form = _closed_form(parameters)
        if form is None or form.rule.supposed:
            return False
        return not any(isinstance(stretch.high, Root) for stretch in form.rule.stretches)

    def prepare(self) -> None:
        self._form = _closed_form(self.parameters)
        if self._form is None:
            self.parameters.require_numbers("an error rate that is found numerically")

    def needs(self) -> tuple[str, ...]:
        """The working that gives the thresholds or the log-odds, or else the rule itself."""
        decisions = len(self.parameters.decision_losses)
        if self._follows_the_test() or "boundary" in self.earlier or decisions > _MOST_BOUNDARIES:
            return ()
        if self._form is not None:
            is_worked = self._form.statistic in (_Statistic.FEATURE, _Statistic.LOG_ODDS)
            return ("boundary",) if is_worked else ()
        if self.parameters.dimension > _MOST_FEATURES or not self.subject.is_readable:
            return ()
        return ("likelihood-ratio",) if decisions == 2 else ("discriminants",)

    def _follows_the_test(self) -> bool:
        return len(self.parameters.decision_losses) == 2 and "likelihood-ratio" in self.earlier

    def title(self) -> Text:
        has_risk = self.subject.has_costs
        return ("The error rates and the risk" if has_risk else "The probability of error",)

    def statement(self) -> Text:
        if self.parameters.reject is not None:
            return ("Find the probabilities of error and of rejection, and the overall risk.",)
        if self.parameters.loss is not None:
            return ("Find the probability of error of the rule of least risk, and its risk.",)
        return ("Find the probability of error.",)

    def work(self, writer: Writer) -> list[Result]:
        if self._form is None:
            # It needs numpy, which would slow the start of every derivation.
            from symboundary.questions.rates.numerical import NumericalRates

            with writer.unchecked():
                return NumericalRates(writer, self.subject).work()
        cuts = (stretch.high for stretch in self._form.rule.stretches[:-1])
        # `check` cannot follow from thresholds that the page has only in decimals.
        is_exact = all(isinstance(t, Root) or Forms(self.subject).is_exact(t) for t in cuts)
        with (
            rate_witnesses.supposing(writer, self.subject, self._form.rule.supposed),
            nullcontext() if is_exact else writer.unchecked(),
        ):
            return self._exactly(writer, self._form)

    def _exactly(self, writer: Writer, form: _ClosedForm) -> list[Result]:
        subject, forms = self.subject, Forms(self.subject)
        classes = range(len(self.parameters.classes))
        decisions = range(len(self.parameters.decision_losses))
        axis = self._axis(writer, form.statistic)
        rule = AxisRule(writer, subject, axis, form.rule.stretches)
        rule.describe(
            after_boundary="boundary" in self.earlier, after_test=self._follows_the_test()
        )

        def mass(name: Name, truth: int, chosen: Sequence[int]) -> Mass:
            return axis.mass(writer, name, truth, rule.intervals(chosen))

        outcomes = totals.Outcomes(subject, mass)
        outcomes.describe(writer, *axis.opening if form.rule.stretches[1:] else ("So",))
        cells = [
            [axis.probability(writer, k, rule.intervals([a])) for a in decisions] for k in classes
        ]
        rates = [
            [writer.kernel.equal(cell, *results(forms, cell.parts[-1])) for cell in row]
            for row in cells
        ]
        if len(decisions) > 2 and not self.parameters.symbols:
            rounded = [[(writer.kernel.decimal(rate).result,) for rate in row] for row in rates]
            totals.tabulate(writer, subject, rounded)
        sums = outcomes.totals(writer)
        self._confirm(writer, cells, sums)
        outcomes.conclude(writer, sums)
        return outcomes.results(sums, rule.witnesses, confusion=rates)

    def _axis(self, writer: Writer, statistic: _Statistic) -> Axis:
        if statistic == _Statistic.SQUARED_DISTANCE:
            return SquaredDistance(writer, self.subject, (0, 1), self.parameters)
        if statistic == _Statistic.LOG_ODDS:
            return statistics.log_odds(
                writer, self.subject, after_boundary="boundary" in self.earlier
            )
        along = statistics.direction(self.parameters)
        assert along is not None
        return statistics.projection(writer, self.subject, range(len(self.subject.labels)), along)

    def _confirm(
        self, writer: Writer, cells: list[list[Theorem]], sums: dict[str, Theorem]
    ) -> None:
        """Evaluate the confusion matrix and the totals a second time, by other code."""
        model, put = rate_witnesses.instance(writer, self.parameters, *sums.values())
        numbers = [[evaluation.to_float(put(cell.parts[-1])) for cell in row] for row in cells]
        for row, other in zip(numbers, _second_evaluation(model), strict=True):
            for number, second in zip(row, other, strict=True):
                rate_witnesses.require_equal(writer, number, second, rate_witnesses.UNSEEN)
        seconds = second_opinion.totals(model, numbers)
        for key, theorem in sums.items():
            rate_witnesses.require_equal(
                writer, evaluation.to_float(put(theorem.first)), seconds[key]
            )
