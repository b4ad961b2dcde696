"""The error rates of the rule of least risk, and its risk."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum, auto

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.results import (
    Result,
)
from symboundary.document.writer import Writer
from symboundary.expressions.written import Name
from symboundary.model.parameters import Parameters
from symboundary.probability import second_opinion
from symboundary.proof import evaluation
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import Forms
from symboundary.questions.base.question import Question
from symboundary.questions.rates import rate_witnesses, statistics, totals
from symboundary.questions.rates.axis import Axis, Mass
from symboundary.questions.rates.axis_rule import AxisRule
from symboundary.questions.rates.circles import SquaredDistance
from symboundary.questions.rates.written_numbers import results
from symboundary.regions import projections, thresholds
from symboundary.regions.exponential_sums import Root

# With more decisions, the boundaries of all pairs would bury the few that are thresholds.
_MOST_BOUNDARIES = 4
# With more features, nobody would read the rule that is integrated.
_MOST_FEATURES = 4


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
