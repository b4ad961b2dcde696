"""The boundary of two decisions as a quadric: the difference of two discriminants."""

from itertools import combinations

import sympy as sp

from symboundary.exact import matrices
from symboundary.exact.constants import sign
from symboundary.model.discriminant import Discriminant
from symboundary.model.parameters import Parameters
from symboundary.model.quadric import Quadric
from symboundary.regions.arrangement import Pair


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
    """Whether the boundary of two decisions is a quadric, and no sum of more exponentials."""
    return opposed(parameters, first, second) is not None


def boundary(parameters: Parameters, first: int, second: int) -> Quadric:
    """g_first − g_second: the log-odds, shifted by the losses. It needs `is_quadric`."""
    ahead, behind = _weighted(parameters, first, second)
    return ahead.minus(behind, parameters.conditions)


def dual(parameters: Parameters, first: int, second: int) -> Quadric:
    """A quadric with the `Reduction` of `boundary`, and numbers as short as the model's.

    It is ½yᵀ(Σa − Σb)y + (μa − μb)ᵀy plus the logarithms.
    """
    ahead, behind = _weighted(parameters, first, second)
    return Quadric(
        matrices.half_difference(ahead.covariance.matrix, behind.covariance.matrix),
        matrices.difference(ahead.mean, behind.mean),
        ahead.log_terms_over(behind, parameters.conditions),
        parameters.variables,
    )


def _weighted(parameters: Parameters, first: int, second: int) -> tuple[Discriminant, Discriminant]:
    """The discriminants of the two opposed classes, each with what is at stake for it."""
    classes = opposed(parameters, first, second)
    if classes is None:
        raise ValueError("the boundary of these two decisions is not a quadric")
    ahead, behind = (parameters.discriminants[k] for k in classes)
    gain, loss = (parameters.risk_difference(first, second)[k] for k in classes)
    return ahead.weighted(gain), behind.weighted(-loss)


def dominant(parameters: Parameters, first: int, second: int) -> int | None:
    """The decision that never costs more than the other, whatever the true class is."""
    stakes = parameters.risk_difference(first, second)
    signs = {sign(stake, parameters.conditions) for stake in stakes} - {0}
    return first if signs == {1} else second if signs == {-1} else None


def decision_pairs(parameters: Parameters) -> list[Pair]:
    """Every two decisions i < j."""
    return list(combinations(range(len(parameters.decision_losses)), 2))


def boundaries(parameters: Parameters) -> dict[Pair, Quadric] | None:
    """For every two decisions i < j, a quadric that is positive where i wins, if all have one."""
    if parameters.has_stakes and parameters.reject is None:
        count = len(parameters.classes)
        return differences([boundary(parameters, 0, k) for k in range(1, count)])
    found, zeros = {}, (sp.S.Zero,) * parameters.dimension
    for pair in decision_pairs(parameters):
        if is_quadric(parameters, *pair):
            found[pair] = boundary(parameters, *pair)
        elif (winner := dominant(parameters, *pair)) is not None:
            side = sp.Integer(1 if winner == pair[0] else -1)
            found[pair] = Quadric((zeros,) * len(zeros), zeros, side, parameters.variables)
        else:
            return None
    return found


def differences(leads: list[Quadric]) -> dict[Pair, Quadric]:
    """Every g_i − g_j, from g_0 − g_1, g_0 − g_2, …: far quicker than deriving each afresh."""
    found = {(0, j): lead for j, lead in enumerate(leads, 1)}
    for i, first in enumerate(leads, 1):
        for j, second in enumerate(leads[i:], i + 1):
            found[i, j] = Quadric(
                tuple(map(matrices.difference, second.quadratic, first.quadratic)),
                matrices.difference(second.linear, first.linear),
                second.constant - first.constant,
                first.variables,
            )
    return found
