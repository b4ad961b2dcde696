"""The error rate of a given threshold, in one dimension."""

from collections.abc import Sequence
from dataclasses import replace

from symboundary.document.blocks import Text
from symboundary.document.writer import Writer
from symboundary.errors import SymboundaryError
from symboundary.exact.constants import sign
from symboundary.expressions.conversion import to_sympy
from symboundary.expressions.written import Name, Named
from symboundary.probability import second_opinion
from symboundary.questions.base.question import Question, Values
from symboundary.questions.rates import rate_witnesses, statistics, totals
from symboundary.questions.rates.axis import End, Interval, Mass
from symboundary.regions import projections, thresholds


class ErrorAt(Question):
    example = "1.2"
    takes_roots = True

    def prepare(self) -> None:
        if self.parameters.dimension > 1:
            raise SymboundaryError(
                f"a threshold needs one feature, and the model has {self.parameters.dimension}; "
                "ask for error instead"
            )
        self._pair, value = self.pair(), self.number()
        self._end = End(self.scribe.entry(value, rounded="e" in self.argument.lower()), value)
        self._two = replace(projections.two_classes(self.parameters, self._pair), reject=None)
        self._means = [own.mean[0] for own in self._two.classes]
        side = sign(self._means[0] - self._means[1], self.parameters.conditions)
        if side == 0:
            raise SymboundaryError(
                "the two means are equal, so neither class belongs below a threshold; ask for "
                "error instead"
            )
        # The position in the pair of the class that is chosen below the threshold.
        self._lower = int(side == 1)

    def title(self) -> Text:
        return "The error of the threshold ", self.given(Named(self._name(), self._end.written))

    def _name(self) -> Name:
        return Name(statistics.letter(self.subject, "tcu", self._end.value))

    def statement(self) -> Text:
        lower, upper = (self.subject.ref(self._pair[k]) for k in (self._lower, 1 - self._lower))
        return (
            *("A rule decides ", lower, " below the threshold "),
            *(self.given(Named(self._name(), self._end.written)), ", and ", upper, " above it. "),
            "Find its probability of error.",
        )

    def work(self, writer: Writer) -> Values:
        subject, pair, lower, end = self.subject, self._pair, self._lower, self._end
        axis = statistics.feature(subject, pair, self.scribe)
        regions: dict[int, list[Interval]] = {lower: [(None, end)], 1 - lower: [(end, None)]}
        ordering = self._means[lower], self._means[1 - lower]

        def mass(name: Name, truth: int, decisions: Sequence[int]) -> Mass:
            return axis.mass(writer, name, pair[truth], regions[decisions[0]])

        with rate_witnesses.supposing(writer, subject, thresholds.undecided(self._two, ordering)):
            means = (subject.mean(pair[k]) for k in (lower, 1 - lower))
            writer.kernel.compare(next(means), "<", next(means))
        writer.say(
            *("The rule decides ", subject.ref(pair[lower]), ", which has the lower mean, when "),
            *(*axis.where(writer, regions[lower]), ", and otherwise "),
            *(subject.ref(pair[1 - lower]), "."),
            key=True,
        )
        statistics.rescale_priors(writer, subject, pair, self._two)
        outcomes = totals.Outcomes(subject, mass, self._two, pair)
        outcomes.describe(writer, *axis.opening)
        sums = outcomes.totals(writer)
        model, put = rate_witnesses.instance(writer, self._two, *sums.values())
        rates = second_opinion.of_threshold(model, to_sympy(put(end.written), 1), lower)
        for key, theorem in sums.items():
            rate_witnesses.require_probability(
                writer, put(theorem.first), second_opinion.totals(model, rates)[key]
            )
        outcomes.conclude(writer, sums)
        return dict(sums)
