"""Two classes in the plane with one mean and proportional covariances.

Their boundaries are circles or similar ellipses, and their error rates are exponentials.
"""

from collections.abc import Sequence

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.exact.constants import to_float
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named
from symboundary.model.parameters import Parameters
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.letters import letter
from symboundary.questions.rates.axis import REACH, Axis, Interval, Mass
from symboundary.questions.rates.statistics import likelihood
from symboundary.questions.rates.written_numbers import ONE, results, term
from symboundary.regions import projections


class SquaredDistance(Axis):
    """The squared Mahalanobis distance from the first class. Making one introduces it."""

    is_positive = True

    def __init__(
        self, writer: Writer, subject: WorkedModel, pair: tuple[int, int], two: Parameters
    ) -> None:
        super().__init__(subject, Name(letter(subject, "qzv" if len(subject.labels) < 3 else "zv")))
        forms, stretch, (first, second) = self._forms, projections.proportion(two), pair
        assert stretch is not None
        self.means = {first: sp.Integer(2), second: 2 * stretch}
        offset = w.minus(subject.point, forms.mean(first))
        distance = w.times(w.Transpose(offset), w.inverse(forms.covariance(first)), offset)
        self.statistic = statistic = Named(self.variable, distance)
        scaled = writer.equal(
            forms.covariance(second), term(subject, stretch, forms.covariance(first))
        )
        writer.kernel.equal(
            w.minus(*(w.Log(forms.density(k)) for k in pair)),
            w.minus(*(w.Log(self.density(k, distance)) for k in pair)),
        )
        writer.say(
            *("The means are equal and ", scaled, ", so the ratio of the densities depends only "),
            "on the squared distance",
        )
        forms.show(writer, writer.definition(statistic))
        level = Name(letter(subject, "uca"))
        writer.say(
            "With two features it has an exponential distribution, so that the probability of ",
            *("exceeding ", level, " is ", self._tail(first, level), " in ", subject.ref(first)),
            *(" and ", self._tail(second, level), " in ", subject.ref(second), "."),
        )

    def likelihood(self, index: int) -> Expr:
        return likelihood(self._subject, index)

    def reach(self, origin: sp.Expr) -> float:
        return REACH**2 * max(map(to_float, self.means.values()))

    def density(self, index: int, at: Expr) -> Expr:
        return w.Fraction(self._tail(index, at), self._forms.number(self.means[index]))

    def probability(self, writer: Writer, index: int, intervals: Sequence[Interval]) -> Theorem:
        return writer.kernel.equal(self.formula(index, intervals))

    def integral(self, index: int, intervals: Sequence[Interval]) -> Expr:
        return self.formula(index, intervals)

    def formula(self, index: int, intervals: Sequence[Interval]) -> Expr:
        terms = []
        for low, high in intervals:
            terms.append(self._tail(index, low.written) if low else ONE)
            terms += [w.Neg(self._tail(index, high.written))] if high else []
        return w.add(*terms)

    def mass(self, writer: Writer, name: Name, index: int, intervals: Sequence[Interval]) -> Mass:
        formula = self.formula(index, intervals)
        return Mass(writer.definition(Named(name, formula), *results(self._forms, formula)))

    def _tail(self, index: int, at: Expr) -> Expr:
        rate = tidy(1 / self.means[index])
        if rate.is_Rational and rate.p == 1 and rate.q > 1:
            return w.Exp(w.Neg(w.Fraction(at, w.number(rate.q))))
        return w.Exp(term(self._subject, -rate, at))
