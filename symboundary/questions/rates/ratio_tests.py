"""The tests that decide the second of two classes when p₂/p₁ passes some cut-off."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.quantities import ZERO
from symboundary.document.results import (
    Result,
    ResultKind,
    ValueResult,
)
from symboundary.document.writer import Writer
from symboundary.errors import SymboundaryError
from symboundary.exact.constants import sign
from symboundary.exact.logarithms import log_ratio
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Name, Named, Relation
from symboundary.model.parameters import Parameters
from symboundary.model.quadric import Quadric
from symboundary.proof import evaluation
from symboundary.proof.theorems import Theorem, Unproved
from symboundary.questions.base.density_ratio import log_of_ratio
from symboundary.questions.base.forms import LARGEST_IN_A_PRODUCT, Forms
from symboundary.questions.base.letters import letter, threshold_names
from symboundary.questions.base.question import Question
from symboundary.questions.rates import rate_witnesses, statistics
from symboundary.questions.rates.axis import Axis, End, Interval
from symboundary.questions.rates.circles import SquaredDistance
from symboundary.questions.rates.written_numbers import results, term
from symboundary.regions import pair_quadrics, projections, thresholds

FALSE_ALARM, DETECTION, CUTOFF = Name("P_F"), Name("P_D"), Name("gamma")


def densities_of(parameters: Parameters, pair: tuple[int, int]) -> Parameters:
    """The two classes with even priors and no losses. Equal densities are refused."""
    two = projections.with_prior(projections.two_classes(parameters, pair)).without_loss()
    if projections.directions(two, most=0) is not None:
        raise SymboundaryError(
            "the two classes have the same density, so no test tells them apart; change a mean "
            "or a covariance"
        )
    return two


def the_test(writer: Writer, subject: WorkedModel, pair: tuple[int, int]) -> Text:
    """The words "decides ω₂ when p(x | ω₂) > γ p(x | ω₁)"."""
    first, second = (statistics.likelihood(subject, k) for k in pair)
    test = writer.suppose(second, ">", w.times(CUTOFF, first))
    return "decides ", subject.ref(pair[1]), " when ", test


def has_an_axis(two: Parameters) -> bool:
    """Whether the ratio depends on one quantity whose distribution has a formula."""
    return _is_radial(two) or statistics.direction(two) is not None


def has_formulas(two: Parameters) -> bool:
    """Whether, besides, a threshold follows from a rate in closed form."""
    if (along := statistics.direction(two)) is None:
        return _is_radial(two)
    line = projections.projected(two, (along,))
    return line.assumption.is_shared or line.classes[0].mean == line.classes[1].mean


def _is_radial(two: Parameters) -> bool:
    return two.dimension == 2 and projections.proportion(two) is not None


def is_introduced(question: Question) -> bool:
    """Whether an earlier question has described these tests. With rejection, minimax has others."""
    describing = {"neyman-pearson", "roc", *["minimax"] * (question.parameters.reject is None)}
    return not describing.isdisjoint(question.earlier)


def show_log_ratio(
    writer: Writer, subject: WorkedModel, pair: tuple[int, int], two: Parameters
) -> None:
    """ln(p₂/p₁) for tests that have no axis, multiplied out where that is short."""
    forms, terms = Forms(subject), []
    if subject.is_readable and two.dimension <= LARGEST_IN_A_PRODUCT:
        terms = list(pair_quadrics.boundary(two, 1, 0).monomials())
    is_rounded = not forms.is_neat(*(c for c, features in terms if features))
    lines = [subject.scribe.polynomial(terms, is_rounded)] if terms else []
    ratio = w.Fraction(*(statistics.likelihood(subject, k) for k in pair[::-1]))
    formula = log_of_ratio(*map(forms.density, pair[::-1]))
    writer.say("The logarithm of the ratio is")
    forms.show(writer, writer.equal(w.Log(ratio), formula, *lines))


@dataclass(frozen=True)
class _LogRatio:
    """ln(p₂/p₁) = scale · z + offset along an axis z, or else scale · (z − centre)² + offset."""

    scale: sp.Expr
    offset: sp.Expr
    centre: sp.Expr | None = None


@contextmanager
def along_an_axis(
    writer: Writer,
    subject: WorkedModel,
    pair: tuple[int, int],
    two: Parameters,
    *others: sp.Expr,
    again: bool,
) -> Iterator["AxisTests"]:
    """For `densities_of` a pair that `has_an_axis`. Says which regions the tests have.

    `others` are values of the question, whose symbols no name may clash with. If it is done
    `again`, the way to the regions is proved but not printed.
    """
    axis: Axis
    aside = Writer(writer.prover) if again else writer
    if (along := statistics.direction(two)) is None:
        axis = SquaredDistance(aside, subject, pair, two)
        first, second = (axis.means[k] for k in pair)
        ordering = two.classes[0].covariance.matrix[0][0], two.classes[1].covariance.matrix[0][0]
        ratio = _LogRatio(tidy(1 / first - 1 / second), tidy(log_ratio(first, second)))
    else:
        axis = statistics.projection(aside, subject, pair, along)
        own, other = (axis.normals[k] for k in pair)
        ratio = _completed(pair_quadrics.boundary(projections.projected(two, (along,)), 1, 0))
        is_linear = ratio.centre is None
        ordering = (own.mean, other.mean) if is_linear else (own.variance, other.variance)
    with rate_witnesses.supposing(writer, subject, thresholds.undecided(two, ordering)):
        side = sign(ordering[1] - ordering[0], two.conditions) or 1
        tests = AxisTests(writer, subject, pair, axis, ratio, side, others)
        tests.introduce(again)
        yield tests


def _completed(log_ratio: Quadric) -> _LogRatio:
    [[square]], [slope] = log_ratio.quadratic, log_ratio.linear
    if log_ratio.is_linear:
        return _LogRatio(slope, log_ratio.constant)
    centre = tidy(-slope / (2 * square))
    return _LogRatio(square, tidy(log_ratio.constant - square * centre**2), centre)


class AxisTests:
    """Each test is one value of `unknown`: a threshold t or, where the variances differ, the
    distance r of two thresholds from their `centre`. For the `side` 1 the second class has
    the large values of that, and for −1 the small ones."""

    def __init__(
        self,
        writer: Writer,
        subject: WorkedModel,
        pair: tuple[int, int],
        axis: Axis,
        ratio: _LogRatio,
        side: int,
        others: tuple[sp.Expr, ...],
    ) -> None:
        self._writer, self._subject, self._forms = writer, subject, Forms(subject)
        self._pair, self.axis, self.side = pair, axis, side
        self.centre, self._scale, self._offset = ratio.centre, ratio.scale, ratio.offset
        self._names = threshold_names(subject, 1 if self.centre is None else 2, *others)
        self.unknown = self._names[0]
        if self.centre is not None:
            self.unknown = Name(letter(subject, "rac", *others))

    def log_cutoff(self, value: Expr) -> Expr:
        """ln(p₂/p₁) at the thresholds for this value of the unknown."""
        scaled = term(self._subject, self._scale, value if self.centre is None else w.square(value))
        return w.add(scaled, *[self._forms.number(self._offset)] * (self._offset != 0))

    def ends(self, value: End) -> list[End]:
        """The thresholds for this value of the unknown, ascending."""
        if self.centre is None:
            return [value]
        centre = [self._forms.number(self.centre)] * (self.centre != 0)
        parts = w.Neg(value.written), value.written
        return [End(w.add(*centre, part), parts=(self.centre, part)) for part in parts]

    def region(self, position: int, ends: list[End]) -> list[Interval]:
        """Where the test decides the first class (0) or the second (1)."""
        is_large = (position == 1) == (self.side > 0)
        if self.centre is None:
            return [(ends[0], None) if is_large else (None, ends[0])]
        return [(None, ends[0]), (ends[1], None)] if is_large else [(ends[0], ends[1])]

    def chance(self, truth: int, decision: int, value: Expr | None = None) -> tuple[Expr, Expr]:
        """The probability of a decision in a class, as an integral and in Φ. Both are positions
        in the pair. By default it is in terms of the unknown."""
        region = self.region(decision, self.ends(End(value or self.unknown)))
        index = self._pair[truth]
        return self.axis.integral(index, region), self.axis.formula(index, region)

    def rate(self, name: Name, truth: int, decision: int) -> Theorem:
        integral, formula = self.chance(truth, decision)
        return self._writer.definition(Named(name, integral), formula)

    def solve(self, equation: Relation) -> tuple[Named, Theorem]:
        """The value of the unknown at which two sides, which are monotonic in it, are equal."""
        reach = self.axis.reach(self.centre or sp.S.Zero)
        is_signed = self.centre is None and not self.axis.is_positive
        try:
            return self._writer.solve(self.unknown, equation, -reach if is_signed else 0, reach)
        except Unproved:
            raise Unproved(
                "the threshold cannot be found: the classes lie so far apart that the error rates "
                "hardly change with it"
            ) from None

    def settle(self, solution: Theorem, value: sp.Expr | None = None) -> tuple[list[End], Result]:
        """Show the value that `solution` gives the unknown, and the thresholds that follow.

        They are returned as the ends of intervals, and as a result.
        """
        writer, ends = self._writer, self.ends(End(solution.first, value))
        named = [Named(name, end.written) for name, end in zip(self._names, ends, strict=True)]
        if self.centre is None or self.centre == 0:
            self._forms.show(writer, solution, boxed=True)
            values = (
                [solution] if self.centre is None else list(map(writer.kernel.definition, named))
            )
        else:
            self._forms.show(writer, solution, end=",", key=True)
            writer.say("so the thresholds are", key=True)
            values = [writer.definition(t, *results(self._forms, t)) for t in named]
            self._forms.show(writer, *values, key=True, packed=True)
            ends = list(map(End, named))
        return ends, ValueResult("thresholds", ResultKind.POINT_SET, values, witnesses=[solution])

    def introduce(self, again: bool) -> None:
        writer, axis, forms = self._writer, self.axis, self._forms
        first, second = map(axis.likelihood, self._pair)
        statistic = axis.statistic
        if self.centre is not None and self.centre != 0:
            statistic = w.add(statistic, forms.number(-self.centre))
        writer.kernel.compare(forms.number(self._scale), ">" if self.side > 0 else "<", ZERO)
        logarithm = w.Log(w.Fraction(second, first)), self.log_cutoff(statistic)
        if again:
            writer.kernel.equal(*logarithm)
        else:
            writer.say("The logarithm of the ratio is")
            forms.show(writer, writer.equal(*logarithm))
        statistic = statistic if self.centre is None else w.Abs(statistic)
        test = writer.suppose(statistic, ">" if self.side > 0 else "<", self.unknown)
        trend = "It rises with " if self.side > 0 else "It falls with "
        writer.say(
            *(("As above, such a",) if again else (trend, statistic, ", so the")),
            *(" test decides ", self._subject.ref(self._pair[1]), " when ", test),
            *(", for some ", self.unknown, "."),
            key=True,
        )


def exact_level(log_ratio: Expr) -> sp.Rational:
    """A cut-off on ln(p₂/p₁) as one on ln(p₁/p₂), with digits to spare, for `LogRatio`."""
    return -sp.Rational(*evaluation.decimal(log_ratio, 45).as_integer_ratio())
