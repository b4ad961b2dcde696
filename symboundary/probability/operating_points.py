"""The tests that put a cut-off on the likelihood ratio of two classes, found numerically."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import pairwise

import sympy as sp

from symboundary import progress
from symboundary.errors import SymboundaryError
from symboundary.exact.constants import to_float
from symboundary.exact.precision import decimal_context
from symboundary.model.parameters import Parameters
from symboundary.probability import confusion_matrix
from symboundary.probability.approximation import Approximation, combination
from symboundary.probability.ratio import Level, LogRatio
from symboundary.proof.theorems import Refuted
from symboundary.regions import projections
from symboundary.regions.least_risk import decisions_on_a_line

Point = tuple[float, float]

_MOST_STEPS = 200
_FARTHEST = 1e100
# A chord of the ROC is halved while it is longer than this.
_LONGEST_CHORD = 0.025


class ClassRisks:
    """The risk within each of two classes of the rule that is best for some log-odds of priors."""

    def __init__(self, two: Parameters) -> None:
        self.ratio, self._losses = LogRatio(two), two.decision_losses
        even = projections.log_ratio_line(projections.with_prior(two))
        self._stretches = decisions_on_a_line(even)

    def chance(self, truth: int, decision: int, log_odds: Level) -> Approximation:
        for stretch in self._stretches:
            if stretch.decision == decision:
                ends = stretch.low, stretch.high
                low, high = (None if end is None else end - sp.Rational(log_odds) for end in ends)
                return self.ratio.between(truth, low, high)
        return Approximation(0.0, 0.0, 0.0)

    def at(self, truth: int, log_odds: Level) -> Approximation:
        losses = enumerate(to_float(row[truth]) for row in self._losses)
        return combination([(k, self.chance(truth, a, log_odds)) for a, k in losses if k])

    def gap(self, log_odds: Level) -> Approximation:
        """The second risk less the first. What being right costs cancels exactly."""
        first, second = (self._losses[k][k] for k in (0, 1))
        terms = [(to_float(second - first), Approximation(1.0, 0.0, 1.0))]
        for truth, side in enumerate((-1, 1)):
            extras = enumerate(row[truth] - self._losses[truth][truth] for row in self._losses)
            terms += [(side * to_float(k), self.chance(truth, a, log_odds)) for a, k in extras if k]
        return combination(terms)


def thresholds(two: Parameters, log_odds: float) -> list[float]:
    """On a line, those of the rule that is best for these log-odds of the priors."""
    return [to_float(s.high) for s in decisions_on_a_line(_with_log_odds(two, log_odds))[:-1]]


def confirm_test(two: Parameters, level: float, false_alarm: float, detection: float) -> None:
    """Refute the rates of the test ln(p₁/p₂) < level, unless random points bear them out."""
    rates = [[1 - false_alarm, false_alarm], [1 - detection, detection]]
    confusion_matrix.confirm_by_sampling(_with_log_odds(two, -level), rates)


def confirm_risks(two: Parameters, log_odds: float, risks: Sequence[float]) -> None:
    """Refute the risks in the two classes, unless the confusion matrix of that prior has them."""
    rates = confusion_matrix.confusion(_with_log_odds(two, log_odds)).rates
    for truth, (risk, row) in enumerate(zip(risks, rates, strict=True)):
        losses = (to_float(losses[truth]) for losses in two.decision_losses)
        second = combination(list(zip(losses, row, strict=True)))
        Approximation.of(risk, 0.0, second.value, second.error)


def log_bound(two: Parameters, s: float) -> float:
    """ln ∫(P₁p₁)ˢ(P₂p₂)¹⁻ˢ."""
    first, second = (to_float(sp.log(own.prior, evaluate=False)) for own in two.classes)
    return s * first + (1 - s) * second + LogRatio(two).cumulant(s)


def enclose(rising: Callable[[float], Approximation], scale: float) -> tuple[float, float]:
    """Two numbers between which a rising function certainly passes through zero.

    `scale` is about the distance over which it changes.
    """
    root = _root(lambda at: rising(at).value, scale)
    for power in range(-15, -5):
        reach = 10.0**power * max(abs(root), min(scale, 1))
        below, above = rising(root - reach), rising(root + reach)
        if below.value + below.error < 0 < above.value - above.error:
            return root - reach, root + reach
    raise SymboundaryError("the cut-off cannot be found: the error rates hardly change with it")


def curve(ratio: LogRatio) -> list[Point]:
    """Points of the ROC from (0, 0) to (1, 1): in each class, the probability of h < level."""

    def point(place: float) -> Point:
        progress.report("Tracing the curve")
        level = ratio.spread * math.sinh(place)
        return ratio.rough_tail(0, -1, level), ratio.rough_tail(1, -1, level)

    points, pending = [(0.0, 0.0)], [(60.0, (1.0, 1.0))]
    reached = -60.0
    while pending:
        place, ahead = pending[-1]
        if math.dist(points[-1], ahead) > _LONGEST_CHORD and place - reached > 1e-9:
            pending.append(((place + reached) / 2, point((place + reached) / 2)))
        else:
            reached = pending.pop()[0]
            points.append(ahead)
    progress.report("")
    return points


def confirm_area(points: list[Point], area: float) -> None:
    """Refute an area, or the curve, unless the trapezoids under the points add up to it."""
    drawn = sum((right - left) * (a + b) / 2 for (left, a), (right, b) in pairwise(points))
    if abs(drawn - area) > 2 * _LONGEST_CHORD**2:
        raise Refuted("the area under the ROC is not that of the curve")


def _root(rising: Callable[[float], float], scale: float) -> float:
    """By the Illinois method, after widening a bracket about 0."""
    low, high = -scale, scale
    while (at_low := rising(low)) >= 0 and low > -_FARTHEST:
        low, high = 4 * low, low
    while (at_high := rising(high)) <= 0 and high < _FARTHEST:
        low, at_low, high = high, at_high, high + 3 * abs(high)
    moved, middle = 0, low
    for step in range(_MOST_STEPS if at_low <= 0 < at_high else 0):
        # Every third step halves, in case the function is flat on one side of its root.
        middle = low + (high - low) * at_low / (at_low - at_high)
        if step % 3 == 2 or not low < middle < high:
            middle = (low + high) / 2
        if high - low < 1e-15 * max(abs(middle), min(scale, 1)) or not (value := rising(middle)):
            break
        if value < 0:
            low, at_low, at_high, moved = middle, value, at_high / (1 + (moved < 0)), -1
        else:
            high, at_high, at_low, moved = middle, value, at_low / (1 + (moved > 0)), 1
    return middle


def _with_log_odds(two: Parameters, log_odds: float) -> Parameters:
    odds = sp.Rational(*decimal_context(20).exp(Decimal(log_odds)).as_integer_ratio())
    return projections.with_prior(two, odds / (1 + odds))
