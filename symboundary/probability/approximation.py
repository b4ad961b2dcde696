"""A number that was computed twice, with a bound on its error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from symboundary.proof.theorems import Refuted

# Rounding may push two evaluations this far apart, in proportion. Further is a fault.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Approximation:
    """A `value` that is within `error` of the truth, and a second evaluation as its `check`."""

    value: float
    error: float
    check: float

    @staticmethod
    def of(value: float, error: float, check: float, check_error: float) -> "Approximation":
        """The result of two evaluations, which must agree. Its error covers their gap."""
        gap = abs(value - check)
        if not gap <= 2 * (error + check_error) + _ROUNDING * abs(value):
            raise Refuted(f"two computations of one probability give {value} and {check}")
        return Approximation(float(value), float(max(error, 1.01 * gap)), float(check))


def combination(
    terms: Sequence[tuple[float, Approximation]], *, sampled: bool = False
) -> Approximation:
    """Σ weight · estimate. The errors of `sampled` estimates are random, and partly cancel."""
    value = math.fsum(weight * term.value for weight, term in terms)
    check = math.fsum(weight * term.check for weight, term in terms)
    errors = [abs(weight) * (term.error + 1e-15 * abs(term.value)) for weight, term in terms]
    error = math.hypot(*errors) if sampled else sum(errors)
    return Approximation(value, max(error, 1.01 * abs(value - check)), check)


def spanning(first: Approximation, second: Approximation) -> Approximation:
    """An approximation of a number that is known only to lie between the two."""
    middle = combination([(0.5, first), (0.5, second)])
    return replace(middle, error=2 * middle.error + abs(first.value - second.value) / 2)
