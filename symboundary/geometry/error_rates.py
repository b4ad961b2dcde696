"""How often the rule errs between two classes: in closed form where one exists, and a bound."""

from dataclasses import dataclass, replace

import sympy as sp

from symboundary.algebra import matrices
from symboundary.algebra.constants import sign, tidy
from symboundary.algebra.matrices import Matrix
from symboundary.geometry import canonical
from symboundary.geometry.quadric import boundary, log_ratio
from symboundary.geometry.readable import square_root
from symboundary.geometry.reduction import reduction, solve
from symboundary.geometry.shape import signs_taken
from symboundary.model.parameters import Parameters

_ONE, _HALF = sp.S.One, sp.S.Half


@dataclass(frozen=True)
class Probability:
    """constant + Σ weight·Φ(argument), where Φ is the standard normal distribution function."""

    terms: tuple[tuple[sp.Expr, sp.Expr], ...] = ()
    constant: sp.Expr = sp.S.Zero

    @property
    def value(self) -> sp.Expr:
        # Left to itself, sympy would turn a far tail into 1 minus nearly 1.
        tails = [w / 2 * sp.erfc(-z / sp.sqrt(2), evaluate=False) for w, z in self.terms]
        return sp.Add(self.constant, *tails)


@dataclass(frozen=True)
class Bhattacharyya:
    """The Bayes error is at most factor·exp(−distance)."""

    distance: sp.Expr
    factor: sp.Expr

    @property
    def value(self) -> sp.Expr:
        return sp.Mul(self.factor, sp.exp(-self.distance, evaluate=False), evaluate=False)


def misses(parameters: Parameters) -> tuple[Probability, Probability] | None:
    """For each of two classes, how often its points are given to the other.

    None where there is no closed form, or where it depends on a symbol which one applies.
    With a shared covariance, means that differ as formulas are taken to differ.
    """
    difference = boundary(parameters, 0, 1)
    reduced = reduction(difference, parameters.conditions)
    if reduced and reduced.sloped is None and difference.is_linear:
        reduced = replace(reduced, sloped=True)
    if reduced is None or (not reduced.sloped and reduced.level is None):
        return None
    if len(signs := signs_taken(reduced)) < 2:
        always, never = Probability(constant=_ONE), Probability()
        return (always, never) if -1 in signs else (never, always)
    if difference.is_linear:
        distance = square_root(squared_distance(parameters))
        shift = tidy(log_ratio(parameters.weight(0), parameters.weight(1))) / distance
        first, second = (Probability(((_ONE, -distance / 2 + s * shift),)) for s in (-1, 1))
        return first, second
    return _between_thresholds(parameters) if parameters.dimension == 1 else None


def error_rate(parameters: Parameters, missed: tuple[Probability, Probability]) -> Probability:
    """The Bayes error; with a loss matrix, the error rate of the rule that minimises the risk."""
    weights: dict[sp.Expr, sp.Expr] = {}
    constant = sp.S.Zero
    for own, miss in zip(parameters.classes, missed, strict=True):
        constant += own.prior * miss.constant
        for weight, argument in miss.terms:
            weights[argument] = weights.get(argument, 0) + own.prior * weight
    return Probability(tuple((tidy(w), z) for z, w in weights.items()), constant)


def squared_distance(parameters: Parameters, covariance: Matrix | None = None) -> sp.Expr:
    """The squared Mahalanobis distance of the means; by default, in their shared covariance."""
    first, second = parameters.classes
    step = matrices.combine(_ONE, first.mean, -_ONE, second.mean)
    if covariance is None:
        return tidy(matrices.dot(step, matrices.apply(first.covariance.inverse, step)))
    return tidy(matrices.dot(step, solve(covariance, step)))


def bhattacharyya(parameters: Parameters) -> Bhattacharyya:
    first, second = parameters.classes
    factor = square_root(tidy(first.prior * second.prior))
    if first.covariance == second.covariance:
        return Bhattacharyya(squared_distance(parameters) / 8, factor)
    rows = zip(first.covariance.matrix, second.covariance.matrix, strict=True)
    average = tuple(matrices.combine(_HALF, a, _HALF, b) for a, b in rows)
    own = first.covariance.determinant * second.covariance.determinant
    spread = log_ratio(matrices.determinant(average) ** 2, own) / 4
    return Bhattacharyya(tidy(squared_distance(parameters, average) / 8 + spread), factor)


def _between_thresholds(parameters: Parameters) -> tuple[Probability, Probability]:
    """The class with the smaller variance wins between the two thresholds."""
    difference, conditions = boundary(parameters, 0, 1), parameters.conditions
    middle, square = canonical.completed_square(difference)
    inner = 0 if sign(difference.quadratic[0][0], conditions) == -1 else 1
    found = []
    for index, own in enumerate(parameters.classes):
        variance = own.covariance.matrix[0][0]
        offset = tidy((middle - own.mean[0]) / square_root(variance))
        reach = square_root(tidy(square / variance))
        if index == inner:
            found.append(Probability(((_ONE, offset - reach), (_ONE, -offset - reach))))
        else:
            # By symmetry, the side on which both values of Φ are small and nothing cancels.
            offset = -offset if sign(offset, conditions) == 1 else offset
            found.append(Probability(((_ONE, offset + reach), (-_ONE, offset - reach))))
    return found[0], found[1]
