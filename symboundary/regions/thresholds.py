"""The decisions along a line, also where the model has symbols."""

from dataclasses import dataclass
from functools import cmp_to_key
from itertools import combinations, pairwise

import sympy as sp

from symboundary.exact.constants import sign
from symboundary.exact.logarithms import log_ratio
from symboundary.exact.readable import square_root
from symboundary.exact.tidy import tidy
from symboundary.model.parameters import Parameters
from symboundary.regions import canonical, pair_quadrics, projections
from symboundary.regions.least_risk import Stretch, decisions_on_a_line

# Two formulas, of which the first is taken to be the smaller.
Ordering = tuple[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class ThresholdRule:
    """The decisions from left to right, for the values of the symbols that meet `supposed`."""

    stretches: list[Stretch]
    supposed: tuple[Ordering, ...] = ()


def rule(line: Parameters) -> ThresholdRule | None:
    """Of a model with one feature. None where its symbols leave the thresholds no formula."""
    if not line.symbols:
        return ThresholdRule(decisions_on_a_line(line))
    decisions = range(len(line.decision_losses))
    if not all(pair_quadrics.is_quadric(line, *pair) for pair in combinations(decisions, 2)):
        return None
    if len({own.covariance for own in line.classes}) == 1:
        return _in_order_of_means(line)
    return _inside_and_outside(line) if len(decisions) == 2 else None


def log_weights(two: Parameters) -> sp.Expr:
    """What the priors and the losses add to ln(p₁/p₂) in g₁ − g₂."""
    return tidy(log_ratio(two.weight(0), two.weight(1)))


def of_log_odds(two: Parameters) -> ThresholdRule | None:
    """The rule along g₁ − g₂."""
    if (found := rule(projections.log_ratio_line(two))) is None:
        return None
    shift = log_weights(two)
    cuts = [tidy(stretch.high + shift) for stretch in found.stretches[:-1]]
    # With two decisions the threshold is 0, though logarithms of symbols may hide that.
    cuts = [sp.S.Zero] if two.reject is None else cuts
    return _rule([stretch.decision for stretch in found.stretches], cuts, found.supposed)


def of_squared_distance(two: Parameters) -> ThresholdRule | None:
    """The rule along q = (x − μ)ᵀΣ₁⁻¹(x − μ), for numbers that have a `proportion` k.

    Then ln(p₁/p₂) = ln k − (1 − 1/k) q/2, in the plane.
    """
    if two.symbols or two.dimension != 2 or (k := projections.proportion(two)) is None:
        return None
    stretches = decisions_on_a_line(projections.log_ratio_line(two))
    order = [stretch.decision for stretch in stretches]
    top = log_ratio(k, sp.S.One)
    cuts = [tidy(2 * k / (k - 1) * (top - stretch.high)) for stretch in stretches[:-1]]
    if sign(k - 1) == 1:
        order, cuts = order[::-1], cuts[::-1]
    unreached = sum(sign(cut) != 1 for cut in cuts)
    return _rule(order[unreached:], cuts[unreached:], ())


def undecided(model: Parameters, *orderings: Ordering) -> tuple[Ordering, ...]:
    """Those that neither the model's conditions nor the earlier ones settle: −a < 0 as 0 < a."""
    found: list[Ordering] = []
    for low, high in orderings:
        if sign(high - low, (*model.conditions, *(b - a for a, b in found))) is None:
            gap = (high - low).as_content_primitive()[1]
            found.append((sp.S.Zero, gap) if gap.is_Symbol else (low, high))
    return tuple(found)


def _in_order_of_means(line: Parameters) -> ThresholdRule | None:
    """With one variance the decisions come in that order, less any that is squeezed out."""
    means = [own.mean[0] for own in line.classes]
    if any(sign(a - b, line.conditions) == 0 for a, b in combinations(means, 2)):
        return None

    def by_mean(i: int, j: int) -> int:
        return sign(means[i] - means[j], line.conditions) or i - j

    order = sorted(range(len(means)), key=cmp_to_key(by_mean))
    ascending = list(pairwise(means[k] for k in order))
    if line.reject is not None:
        order.insert(1, len(means))
    while True:
        cuts = [
            canonical.threshold(pair_quadrics.boundary(line, *pair)) for pair in pairwise(order)
        ]
        empty = [sign(b - a, line.conditions) in (0, -1) for a, b in pairwise(cuts)]
        if not any(empty):
            return _rule(order, cuts, undecided(line, *ascending, *pairwise(cuts)))
        del order[empty.index(True) + 1]


def _inside_and_outside(line: Parameters) -> ThresholdRule:
    """The class with the smaller variance wins between two thresholds, if anywhere."""
    first, second = (own.covariance.matrix[0][0] for own in line.classes)
    inner = int(sign(first - second, line.conditions) == 1)
    middle, square = canonical.completed_square(pair_quadrics.boundary(line, 0, 1))
    supposed = undecided(line, (first, second), (sp.S.Zero, square))
    if sign(square, line.conditions) in (0, -1):
        return _rule([1 - inner], [], supposed)
    reach = square_root(square)
    return _rule([1 - inner, inner, 1 - inner], [middle - reach, middle + reach], supposed)


def _rule(order: list[int], cuts: list[sp.Expr], supposed: tuple[Ordering, ...]) -> ThresholdRule:
    ends = [None, *cuts, None]
    return ThresholdRule(list(map(Stretch, order, ends, ends[1:])), supposed)
