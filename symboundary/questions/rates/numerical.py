"""The error rates and the risk of a rule whose regions are integrated numerically."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.expressions import written as w
from symboundary.expressions.written import Name, Named
from symboundary.probability import confusion_matrix, sampling, second_opinion
from symboundary.proof import evaluation
from symboundary.questions.base.question import Values
from symboundary.questions.rates import rate_witnesses, totals
from symboundary.questions.rates.axis import Mass
from symboundary.questions.rates.rate_witnesses import Uncertain

# An estimate whose error is a larger share of it is given with that error.
_SHARP = 1e-5
_MOST_INTEGRALS = 3


class NumericalRates:
    def __init__(self, writer: Writer, subject: WorkedModel) -> None:
        self._writer, self._subject, self._parameters = writer, subject, subject.parameters
        self._matrix = matrix = confusion_matrix.confusion(subject.parameters)
        self._integrals = [
            [rate_witnesses.region_mass(writer, subject, k, a, rate) for a, rate in enumerate(row)]
            for k, row in enumerate(matrix.rates)
        ]
        numbers = [[rate.value for rate in row] for row in matrix.rates]
        self._second_totals = second_opinion.totals(subject.parameters, numbers)

    def work(self) -> Values:
        self._say_how()
        rates = (rate for row in self._matrix.rates for rate in row)
        if all(rate.error <= _SHARP * rate.value + evaluation.NEGLIGIBLE / 10 for rate in rates):
            return self._sharply()
        return self._roughly()

    def _say_how(self) -> None:
        subject, points = self._subject, self._matrix.points
        if points is not None:
            self._writer.say(
                "In general the error rates have no closed form, so they are estimated by applying "
                f"the rule to {points:,} random points from each class, with a fixed seed. Each "
                f"uncertainty is at least {sampling.STANDARD_ERRORS} standard errors.",
                key=True,
                fresh=True,
            )
            return
        method = (
            "They are found numerically, from the distribution of the log-likelihood ratio, which "
            "is a quadratic form in normal variables."
            if len(subject.labels) == 2
            else "They are found numerically: exactly along parallel lines, and by quadrature "
            "across them."
        )
        self._writer.say(
            *("Let ", Name("region", of_class=subject.labels[0]), " be the region in which the "),
            *("rule decides ", subject.ref(0), ", and likewise for each other decision. In "),
            f"general the integrals of the densities over them have no closed form. {method}",
            key=True,
            fresh=True,
        )

    def _mass(self, name: Name, truth: int, decisions: Sequence[int]) -> Mass:
        total = w.add(*(self._integrals[truth][a] for a in decisions))
        shown = [total] * (len(decisions) <= _MOST_INTEGRALS)
        return Mass(self._writer.equal(Named(name, total), *shown, w.Rounded(total)))

    def _sharply(self) -> Values:
        writer, outcomes = self._writer, totals.Outcomes(self._subject, self._mass)
        outcomes.describe(writer, "This gives")
        rates = [[writer.definition(integral) for integral in row] for row in self._integrals]
        if len(rates[0]) > 2:
            totals.tabulate(writer, self._subject, [[(r.result,) for r in row] for row in rates])
        sums = outcomes.totals(writer)
        for key, weights in totals.weights(self._parameters).items():
            # The page has only the digits that the errors leave, which may be one fewer.
            second, error = self._second_totals[key], 100 * self._matrix.total(weights).error
            rate_witnesses.require_equal(
                writer, evaluation.to_float(sums[key].first), second, error
            )
        outcomes.conclude(writer, sums)
        return {"confusion": [row[: len(rates)] for row in rates], **sums}

    def _roughly(self) -> Values:
        """Every number with its uncertainty."""
        writer, rates = self._writer, [list(map(Uncertain.of, row)) for row in self._matrix.rates]
        cells = [
            [rate.words(writer, integral) for rate, integral in zip(*rows, strict=True)]
            for rows in zip(rates, self._integrals, strict=True)
        ]
        totals.tabulate(writer, self._subject, cells)
        sums = {}
        for key, weights in totals.weights(self._parameters).items():
            estimate = self._matrix.total(weights)
            rate_witnesses.require_equal(writer, estimate.value, self._second_totals[key])
            named = rate_witnesses.found(writer, totals.NAMES[key], estimate).first
            sums[key] = Uncertain.of(estimate)
            writer.say(totals.OPENINGS[key], " ", *sums[key].words(writer, named), ".", key=True)

        def numbers(part: Callable[[Uncertain], Decimal]) -> Values:
            matrix = [[float(part(rate)) for rate in row[: len(rates)]] for row in rates]
            return {"confusion": matrix} | {key: float(part(s)) for key, s in sums.items()}

        return numbers(lambda n: n.value) | {"uncertainty": numbers(lambda n: n.reach)}
