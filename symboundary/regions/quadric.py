"""Discriminants and their differences as exact quadratic polynomials."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import gcd

import sympy as sp

from symboundary.exact import matrices
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.tidy import tidy
from symboundary.model.parameters import Parameters

_ONE, _HALF = sp.S.One, sp.S.Half


@dataclass(frozen=True)
class Quadric:
    """xᵀAx + bᵀx + c, with A symmetric. Only the constant holds logarithms."""

    quadratic: Matrix
    linear: Vector
    constant: sp.Expr
    variables: tuple[sp.Symbol, ...]

    @property
    def dimension(self) -> int:
        return len(self.linear)

    @cached_property
    def is_linear(self) -> bool:
        return all(entry is sp.S.Zero for row in self.quadratic for entry in row)

    def monomials(self) -> Iterator[tuple[sp.Expr, tuple[int, ...]]]:
        """Each non-zero coefficient with the features it multiplies, highest degree first."""
        for i, row in enumerate(self.quadratic):
            for j in range(i, self.dimension):
                if row[j] is not sp.S.Zero:
                    yield (row[j] if i == j else 2 * row[j]), (i, j)
        yield from ((b, (i,)) for i, b in enumerate(self.linear) if b is not sp.S.Zero)
        if self.constant is not sp.S.Zero:
            yield self.constant, ()

    @cached_property
    def expression(self) -> sp.Expr:
        return sp.Add(
            *(sp.Mul(c, *(self.variables[j] for j in features)) for c, features in self.monomials())
        )

    def at(self, point: Vector) -> sp.Expr:
        curved = matrices.dot(point, matrices.apply(self.quadratic, point))
        return curved + matrices.dot(self.linear, point) + self.constant


def _mahalanobis(parameters: Parameters, index: int) -> tuple[Matrix, Vector, sp.Expr]:
    """Σ⁻¹, Σ⁻¹μ and μᵀΣ⁻¹μ of a class."""
    own = parameters.classes[index]
    pulled = matrices.apply(own.covariance.inverse, own.mean)
    return own.covariance.inverse, pulled, matrices.dot(own.mean, pulled)


def exponent(parameters: Parameters, index: int) -> Quadric:
    """−½(x − μ)ᵀΣ⁻¹(x − μ) of a class, multiplied out."""
    precision, pulled, distance = _mahalanobis(parameters, index)
    quadratic = tuple(tuple(tidy(-entry / 2) for entry in row) for row in precision)
    return Quadric(quadratic, tuple(map(tidy, pulled)), tidy(-distance / 2), parameters.variables)


def discriminant(
    parameters: Parameters, index: int, with_determinant: bool, with_prior: bool = True
) -> Quadric:
    """The exponent plus, where they are wanted, −½ ln |Σ| and ln P."""
    own, distance = parameters.classes[index], exponent(parameters, index)
    spread = sp.log(own.covariance.determinant) / 2 if with_determinant else sp.S.Zero
    weight = sp.log(own.prior) if with_prior else sp.S.Zero
    return replace(distance, constant=distance.constant - spread + weight)


def log_ratio(top: sp.Expr, bottom: sp.Expr, conditions: Vector = ()) -> sp.Expr:
    """As a person writes it: −ln c, and 4 ln(σ₂/σ₁) if the `conditions` allow."""
    # A ratio with roots in it has many forms, and the logarithms of two could not be matched.
    if matrices.roots_in(((top, bottom),)) and top != bottom:
        return sp.log(top) - sp.log(bottom)
    ratio = tidy(top / bottom)
    powers = ratio.as_powers_dict()
    if ratio.is_number or not all(sp.S(power).is_Integer for power in powers.values()):
        return sp.log(ratio)
    common = gcd(*powers.values()) * (-1 if max(powers.values()) < 0 else 1)
    root = sp.Mul(*(base ** (power // common) for base, power in powers.items()))
    is_positive = common % 2 == 1 or sign(root, conditions) == 1
    return common * sp.log(root) if is_positive else sp.log(ratio)


def opposed(parameters: Parameters, first: int, second: int) -> tuple[int, int] | None:
    """The class that speaks for the first decision and the one that speaks for the second.

    None unless these two alone enter the difference of the risks, which makes it a quadric.
    Decisions are rows of `parameters.decision_losses`, so the last may be to reject.
    """
    stakes = parameters.risk_difference(first, second)
    signs = {k: sign(stake, parameters.conditions) for k, stake in enumerate(stakes)}
    entering = {side: k for k, side in signs.items() if side != 0}
    if entering.keys() != {1, -1} or sum(side != 0 for side in signs.values()) != 2:
        return None
    return entering[1], entering[-1]


def is_quadric(parameters: Parameters, first: int, second: int) -> bool:
    return opposed(parameters, first, second) is not None


def boundary(parameters: Parameters, first: int, second: int) -> Quadric:
    """g_first − g_second: the log-odds, shifted by the losses. It needs `is_quadric`."""
    (ahead, behind), logarithms = _logarithms(parameters, first, second)
    precision_a, pulled_a, distance_a = _mahalanobis(parameters, ahead)
    precision_b, pulled_b, distance_b = _mahalanobis(parameters, behind)
    return Quadric(
        _half_difference(precision_b, precision_a),
        matrices.combine(_ONE, pulled_a, -_ONE, pulled_b),
        tidy((distance_b - distance_a) / 2 + logarithms),
        parameters.variables,
    )


def dual(parameters: Parameters, first: int, second: int) -> Quadric:
    """½yᵀ(Σa − Σb)y + (μa − μb)ᵀy plus the logarithms.

    It has the `Reduction` of `boundary`, and its numbers are as short as the model's.
    """
    classes, logarithms = _logarithms(parameters, first, second)
    ahead, behind = (parameters.classes[k] for k in classes)
    return Quadric(
        _half_difference(ahead.covariance.matrix, behind.covariance.matrix),
        matrices.combine(_ONE, ahead.mean, -_ONE, behind.mean),
        logarithms,
        parameters.variables,
    )


def _logarithms(parameters: Parameters, first: int, second: int) -> tuple[tuple[int, int], sp.Expr]:
    """The two opposed classes, and what their priors, losses and determinants add to the lead."""
    classes = opposed(parameters, first, second)
    if classes is None:
        raise ValueError("the boundary of these two decisions is not a quadric")
    gain, loss = (parameters.risk_difference(first, second)[k] for k in classes)
    ahead, behind = (parameters.classes[k] for k in classes)
    total = log_ratio(gain * ahead.prior, -loss * behind.prior, parameters.conditions)
    if ahead.covariance != behind.covariance:
        determinants = behind.covariance.determinant, ahead.covariance.determinant
        total += log_ratio(*determinants, parameters.conditions) / 2
    return classes, total


def _half_difference(left: Matrix, right: Matrix) -> Matrix:
    """Of symmetric matrices. Long entries are costly, so each is computed and stored once."""
    size = range(len(left))
    rows = [[sp.S.Zero] * len(left) for _ in size]
    for i in size:
        places = [j for j in size[i:] if left[i][j] is not right[i][j]]
        ours, theirs = (tuple(matrix[i][j] for j in places) for matrix in (left, right))
        for j, entry in zip(places, matrices.combine(_HALF, ours, -_HALF, theirs), strict=True):
            rows[i][j] = rows[j][i] = entry
    return tuple(map(tuple, rows))


def dominant(parameters: Parameters, first: int, second: int) -> int | None:
    """The decision that never costs more than the other, whatever the true class is."""
    stakes = parameters.risk_difference(first, second)
    signs = {sign(stake, parameters.conditions) for stake in stakes} - {0}
    return first if signs == {1} else second if signs == {-1} else None
