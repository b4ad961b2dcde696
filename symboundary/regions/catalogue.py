"""The quadric and the shape of each pair of a model's decisions, each found once and checked."""

from functools import cache, partial

from symboundary.model.parameters import Parameters
from symboundary.regions import quadric_kinds
from symboundary.regions.arrangement import Pair
from symboundary.regions.crosscheck import Crosscheck
from symboundary.regions.pair_quadrics import boundary, dual, is_quadric
from symboundary.regions.reduction import Reduction, reduction

# Above this dimension the exact coefficients take seconds, and a shape seldom needs them.
MAX_EXACT_DIMENSION = 30


class Shapes:
    """A model's `quadric`, `reduction` and `name` for each pair of decisions."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters, self.check = parameters, Crosscheck(parameters)
        self.quadric = cache(lambda pair: boundary(parameters, *pair))
        self.reduction = cache(self._reduction)

    def _reduction(self, pair: Pair) -> Reduction | None:
        parameters = self._parameters
        is_large = parameters.dimension > MAX_EXACT_DIMENSION
        found = reduction(
            dual(parameters, *pair) if is_large else self.quadric(pair), parameters.conditions
        )
        if found:
            self.check.confirm_reduction(pair, found)
        return found

    def name(self, pair: Pair) -> str | None:
        """The name of a boundary's shape; None if it is no quadric, or a symbol decides it."""
        parameters = self._parameters
        if not is_quadric(parameters, *pair) or (reduced := self.reduction(pair)) is None:
            return None
        return quadric_kinds.of_reduction(
            parameters.dimension, reduced, partial(self._is_round, pair)
        )

    def _is_round(self, pair: Pair) -> bool | None:
        answer = quadric_kinds.is_round(self.quadric(pair), self._parameters.conditions)
        if answer is not None:
            self.check.confirm_roundness(pair, answer)
        return answer
