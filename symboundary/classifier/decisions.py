"""Decisions and posteriors for a block of points: floats where their error cannot matter."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, Protocol

import numpy as np
import sympy as sp

from symboundary.classifier import lambdified
from symboundary.classifier.exact_rule import ExactRule
from symboundary.classifier.input_points import DOUBLE, Points, nearest_float
from symboundary.model.parameters import Parameters

# With an error bound past this, the scores themselves may have overflowed.
_OVERFLOW = 1e200
# A class's gap to the best is used for posteriors if it is this accurate, relative to 1 + its size.
_TOLERANCE = 1e-7

# For each row where several decisions are best, all of them.
Ties = dict[int, list[int]]


@contextmanager
def _ignoring(errors: Literal["all", "under"]) -> Iterator[None]:
    """Silence numpy's warnings. As a decorator, numpy 1's `errstate` is not safe in threads."""
    with np.errstate(all="ignore") if errors == "all" else np.errstate(under="ignore"):
        yield


class DecisionRule(Protocol):
    """For a block of points: each one's position in `decisions`, and its row of posteriors."""

    def decisions(self, points: Points, rows: slice, ties: Ties) -> np.ndarray: ...
    def posteriors(self, points: Points, rows: slice) -> np.ndarray: ...
    def exactly(self, points: Points, rows: slice) -> tuple[list[int], np.ndarray]:
        """The decisions and posteriors, with no arithmetic that the lambdified functions share."""


def rule(parameters: Parameters) -> DecisionRule:
    """The quickest rule that suits the model's priors and losses."""
    if any(c.prior == 0 for c in parameters.classes):
        return _WithImpossibleClasses(parameters)
    if parameters.has_stakes and parameters.reject is None:
        return _LargestScore(parameters)
    return _LeastRisk(parameters)


class _LargestScore:
    """The class with the largest discriminant, in which a stake multiplies the prior."""

    @_ignoring("all")
    def __init__(self, parameters: Parameters) -> None:
        self._exact = ExactRule(parameters)
        self._discriminants = lambdified.discriminants(parameters)
        stakes = [sp.log(parameters.stake(k)) for k in range(len(parameters.classes))]
        self._log_stakes = np.array([[nearest_float(stake)] for stake in stakes])

    @_ignoring("all")
    def decisions(self, points: Points, rows: slice, ties: Ties) -> np.ndarray:
        """The winner at each point. Each stage passes on those that it leaves in doubt, or NaN."""
        scores, bound = self._discriminants.screen(points.floats(rows), points.precision)
        floor = scores.max(axis=0) - (2 * bound if bound < _OVERFLOW else np.nan)
        winners, doubtful = _sole(scores >= floor)
        if doubtful.size:
            scores, error = self._discriminants.scores(points.doubles(rows.start + doubtful))
            winners[doubtful] = self._settled(scores, error, points, rows.start + doubtful, ties)
        return winners

    def _settled(
        self, scores: np.ndarray, error: np.ndarray, points: Points, rows: np.ndarray, ties: Ties
    ) -> np.ndarray:
        """The best for each point: by its scores if their errors allow, and else exactly."""
        floor = (scores - error).max(axis=0) + 0 * scores.sum(axis=0)
        winners, doubtful = _sole(scores + error >= floor)
        for at, row in zip(doubtful.tolist(), rows[doubtful].tolist(), strict=True):
            best, _ = self._decide(points, row)
            winners[at] = best[0]
            if len(best) > 1:
                ties[row] = best
        return winners

    def _decide(self, points: Points, row: int) -> tuple[list[int], list[float]]:
        return self._exact.decide(points.exact(row))

    @_ignoring("all")
    def posteriors(self, points: Points, rows: slice) -> np.ndarray:
        scores, error = self._discriminants.scores(points.doubles(rows))
        best = scores.argmax(axis=0), np.arange(scores.shape[1])
        gaps, error = scores - scores[best], error + error[best]
        error[best] = 0
        accurate = error < _TOLERANCE * (1 - gaps)
        for at in np.flatnonzero(~(accurate & np.isfinite(gaps)).all(axis=0)).tolist():
            _, gaps[:, at] = self._decide(points, rows.start + at)
        return self._normalised(gaps)

    def exactly(self, points: Points, rows: slice) -> tuple[list[int], np.ndarray]:
        found = [self._decide(points, row) for row in range(rows.start, rows.stop)]
        return [best[0] for best, _ in found], self._normalised(np.array([g for _, g in found]).T)

    @_ignoring("under")
    def _normalised(self, gaps: np.ndarray) -> np.ndarray:
        joint = gaps - self._log_stakes
        weights = np.exp(joint - joint.max(axis=0))
        return (weights / weights.sum(axis=0)).T


class _LeastRisk(_LargestScore):
    """The decision with the least Σₖ λₐₖ exp(gₖ), for any losses."""

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters.without_loss())
        self._parameters = parameters
        self._losses = np.array([list(map(nearest_float, r)) for r in parameters.decision_losses])

    @_ignoring("all")
    def decisions(self, points: Points, rows: slice, ties: Ties) -> np.ndarray:
        scores, error = self._discriminants.scores(points.doubles(rows))
        gaps = scores - scores.max(axis=0)
        weights = np.exp(gaps)
        # exp is convex, so a weight can be off by no more downwards than it can upwards.
        highest = np.exp(gaps + error + 4 * DOUBLE.eps * (1 - gaps))
        doubt = highest - weights + (len(gaps) + 16) * DOUBLE.eps * highest + DOUBLE.tiny
        bound = (np.abs(self._losses) + DOUBLE.tiny) @ doubt + DOUBLE.tiny
        every = np.arange(rows.start, rows.stop)
        return self._settled(-self._losses @ weights, bound, points, every, ties)

    def _decide(self, points: Points, row: int) -> tuple[list[int], list[float]]:
        return self._exact.least_risk(points.exact(row), self._parameters)


class _WithImpossibleClasses:
    """The rule of the other classes, where one of prior 0 has the posterior 0 and never wins."""

    def __init__(self, parameters: Parameters) -> None:
        self._count = len(parameters.classes)
        self._kept = [k for k, c in enumerate(parameters.classes) if c.prior != 0]
        classes = [parameters.classes[k] for k in self._kept]
        if len(classes) == 1:
            # A rule needs two classes. This rival is the same one, and is always behind itself.
            self._kept *= 2
            classes = [replace(classes[0], prior=sp.Rational(share, 4)) for share in (3, 1)]
        reject = None if len(set(self._kept)) == 1 else parameters.reject
        self._rule = rule(replace(parameters, classes=tuple(classes), reject=reject))
        self._positions = np.array([*self._kept, self._count])

    def decisions(self, points: Points, rows: slice, ties: Ties) -> np.ndarray:
        inner: Ties = {}
        found = self._rule.decisions(points, rows, inner)
        ties.update({row: self._positions[best].tolist() for row, best in inner.items()})
        return self._positions[found]

    def posteriors(self, points: Points, rows: slice) -> np.ndarray:
        return self._widened(self._rule.posteriors(points, rows))

    def exactly(self, points: Points, rows: slice) -> tuple[list[int], np.ndarray]:
        decisions, posteriors = self._rule.exactly(points, rows)
        return self._positions[decisions].tolist(), self._widened(posteriors)

    def _widened(self, posteriors: np.ndarray) -> np.ndarray:
        return posteriors @ np.eye(self._count)[self._kept]


def _sole(contenders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row of the one true entry in each column, and the columns that have none or several."""
    flags = contenders.view(np.uint8)
    positions = np.arange(len(flags), dtype=np.uint8)[:, None]
    winners = np.add.reduce(flags * positions, axis=0, dtype=np.uint8)
    return winners, np.flatnonzero(np.add.reduce(flags, axis=0, dtype=np.uint8) != 1)
