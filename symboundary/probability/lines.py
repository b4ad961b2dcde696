"""The rule of least risk in floats, along many straight lines at once.

Along a line each weighted density Pₖpₖ is a bell curve. So once the points at which the decision
changes are known, the probability of each decision is a sum of differences of Φ.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import sympy as sp
from flint import arb_mat

from symboundary import progress
from symboundary.exact import matrices
from symboundary.exact.constants import ball, to_float
from symboundary.exact.precision import working_precision
from symboundary.model.parameters import Parameters
from symboundary.probability import diagonalising

Array = np.ndarray
# Standard deviations from a mean, past which a class has less than 10⁻⁴³ of its probability.
REACH = 14.0
_MOST_HALVINGS = 60
_erfc = np.frompyfunc(math.erfc, 1, 1)


class Mixture:
    """A model in coordinates where the first mean is 0 and the average covariance is I."""

    def __init__(self, parameters: Parameters) -> None:
        classes, one = parameters.classes, sp.S.One
        means, roots, whitenings, log_scales = [], [], [], []
        with working_precision(diagonalising.precision_for(parameters)):
            spreads = [diagonalising.intervals(c.covariance.matrix) for c in classes]
            average = sum(spreads[1:], spreads[0]) / len(classes)
            frame = diagonalising.inverse(diagonalising.cholesky(average))
            for own, spread in zip(progress.track(classes, "whitening"), spreads, strict=True):
                step = matrices.combine(one, own.mean, -one, classes[0].mean)
                root = diagonalising.cholesky(frame * spread * frame.transpose())
                means.append(diagonalising.floats(frame * arb_mat([[ball(v)] for v in step]))[:, 0])
                roots.append(diagonalising.floats(root))
                whitenings.append(diagonalising.floats(diagonalising.inverse(root)))
                log_scales.append(-sum(float(root[j, j].log()) for j in range(len(step))))
            self.log_priors = np.array([float(ball(c.prior).log()) for c in classes])
        densities = [(c.mean, c.covariance) for c in classes]
        self._distinct = sorted({densities.index(density) for density in densities})
        # Equal densities can tie everywhere, and then the earlier decision must win.
        self._handicap = 1e-11 * (len(self._distinct) < len(classes))
        # A class is its mean plus its root times N(0, I), and its whitening undoes that.
        self.means, self.roots, self.whitenings = map(np.array, (means, roots, whitenings))
        self.log_peaks = np.array(log_scales) - parameters.dimension * math.log(math.tau) / 2
        self.losses = np.array([list(map(to_float, row)) for row in parameters.decision_losses])

    @cached_property
    def blur(self) -> float:
        """Roughly the error that rounding these floats can cause in a probability.

        It is large where two classes are nearly equal, or one is very narrow for its distance.
        """
        described = np.hstack([self.means, self.roots.reshape(len(self.means), -1)])
        with np.errstate(all="ignore"):
            pairs = combinations(described[self._distinct], 2)
            nearest = min((abs(a - b).max() for a, b in pairs), default=1.0)
            fineness = (1 + abs(self.means).max()) * abs(self.whitenings).max()
            return 1e-14 * float(np.nan_to_num(np.maximum(1 / nearest, fineness), nan=np.inf))

    def excess_risks(self, points: Array) -> Array:
        """Each decision's risk beyond that of knowing the class, up to a factor at each point."""
        logs = np.empty((len(points), len(self.means)))
        for k, (mean, white) in enumerate(zip(self.means, self.whitenings, strict=True)):
            offsets = (points - mean) @ white.T
            logs[:, k] = np.einsum("ij,ij->i", offsets, offsets) / -2
        logs += self.log_peaks + self.log_priors
        weights = np.exp(logs - logs.max(axis=1, keepdims=True))
        handicaps = 1 + self._handicap * np.arange(len(self.losses))
        return weights @ (self.losses - self.losses.min(axis=0)).T * handicaps

    def along(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        """On each line origin + t·direction: the probability of each decision given each class
        and the line, and the logarithm of the integral of each class's density over t."""
        offsets = np.einsum("kij,lkj->lki", self.whitenings, origins[:, None] - self.means)
        speeds = np.einsum("kij,lj->lki", self.whitenings, directions)
        widths = 1 / np.linalg.norm(speeds, axis=2)
        centres = -(offsets * speeds).sum(axis=2) * widths**2
        log_peaks = self.log_peaks - ((offsets + centres[..., None] * speeds) ** 2).sum(axis=2) / 2
        bells = np.stack([log_peaks + self.log_priors, centres, widths])
        pieces = _partition(self.losses, bells, self._handicap)
        ends = (np.stack([pieces.low, pieces.high])[..., None] - centres[pieces.line]) / widths[
            pieces.line
        ]
        shares = np.zeros((len(origins), len(self.losses), len(self.means)))
        np.add.at(shares, (pieces.line, pieces.decision), _normal_between(*ends))
        return shares.transpose(0, 2, 1), log_peaks + np.log(widths * math.sqrt(math.tau))


@dataclass(frozen=True)
class _Pieces:
    """Intervals, each on one of the lines and with its decision, in order along each line."""

    line: Array
    low: Array
    high: Array
    decision: Array


def _partition(losses: Array, bells: Array, handicap: float) -> _Pieces:
    """`bells` holds the log of the peak, the centre and the width of each class on each line.

    The decisions come one at a time, and each takes what it wins from those before it.
    """
    _, centres, widths = bells
    low, high = (centres - REACH * widths).min(axis=1), (centres + REACH * widths).max(axis=1)
    line, decision = np.arange(len(low)), np.zeros(len(low), dtype=int)
    end = high
    for new in range(1, len(losses)):
        lines, lows, decisions = [], [], []
        for old in np.unique(decision):
            held, gains = decision == old, losses[old] - losses[new]
            terms = bells[:, line[held]][..., gains != 0]
            signs = np.sign(gains[gains != 0])
            terms[0] += np.log(abs(gains[gains != 0])) - handicap * signs
            piece, start, wins = _signs(terms, signs, low[held], high[held])
            lines.append(line[held][piece])
            lows.append(start)
            decisions.append(np.where(wins, new, old))
        line, low, decision = map(np.concatenate, (lines, lows, decisions))
        order = np.lexsort((low, line))
        changes = (np.diff(line[order], prepend=-1) != 0) | (
            np.diff(decision[order], prepend=-1) != 0
        )
        line, low, decision = (array[order[changes]] for array in (line, low, decision))
        high = _ends(line, low, end)
    return _Pieces(line, low, high, decision)


def _ends(group: Array, starts: Array, last: Array) -> Array:
    """Each interval ends where the next of its group starts, or else where the group does."""
    return np.where(np.diff(group, append=-1) == 0, np.roll(starts, -1), last[group])


def _signs(terms: Array, signs: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """Splits intervals where Σ sign·bell is zero: each part's interval, start and positivity."""
    found, roots = _roots_of_two(terms) if len(signs) == 2 else _roots(terms, signs, low, high)
    inside = (low[found] < roots) & (roots < high[found])
    piece, start = np.append(np.arange(len(low)), found[inside]), np.append(low, roots[inside])
    order = np.lexsort((start, piece))
    piece, start = piece[order], start[order]
    end = _ends(piece, start, high)
    piece, start, end = (array[start < end] for array in (piece, start, end))
    return piece, start, _scaled(terms[:, piece], (start + end) / 2)[0] @ signs > 0


def _logs(terms: Array, at: Array) -> tuple[Array, Array, Array]:
    """The logarithm of each bell at a point, with the next two terms of its Taylor series."""
    peaks, centres, widths = terms
    z = (at[:, None] - centres) / widths
    return peaks - z * z / 2, -z / widths, -0.5 / widths**2


def _scaled(terms: Array, at: Array) -> tuple[Array, Array]:
    """Each bell as a share of the largest, and the slope of its logarithm."""
    logs, slopes, _ = _logs(terms, at)
    return np.exp(logs - logs.max(axis=1, keepdims=True, initial=-np.inf)), slopes


def _roots_of_two(terms: Array) -> tuple[Array, Array]:
    """Where two bells are equal. A root that does not exist is not finite."""
    _, centres, widths = terms
    origin = np.where(widths[:, 0] < widths[:, 1], centres[:, 0], centres[:, 1])
    c, b, a = (part[:, 0] - part[:, 1] for part in _logs(terms, origin))
    with np.errstate(all="ignore"):
        far = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        roots = origin + np.stack([far / a, c / far])
    return np.tile(np.arange(len(origin)), 2), roots.ravel()


def _roots(terms: Array, signs: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Where Σ sign·bell changes sign: intervals are halved until it is monotonic, or not zero."""
    piece = np.arange(len(low))
    if abs(signs.sum()) == len(signs):
        return piece[:0], low[:0]
    brackets = []
    for _ in range(_MOST_HALVINGS):
        middle = (low + high) / 2
        may_vanish, may_turn = _bounds(terms[:, piece], signs, middle, (high - low)[:, None] / 2)
        brackets.append([array[may_vanish & ~may_turn] for array in (piece, low, high)])
        split = may_vanish & may_turn & (low < middle) & (middle < high)
        if not split.any():
            break
        piece, middle = np.tile(piece[split], 2), middle[split]
        low, high = np.append(low[split], middle), np.append(middle, high[split])
    piece, low, high = map(np.concatenate, zip(*brackets, strict=True))
    at_low, at_high = (_scaled(terms[:, piece], end)[0] @ signs > 0 for end in (low, high))
    piece, low, high, rising = (array[at_low != at_high] for array in (piece, low, high, at_high))
    return piece, _newton(
        terms[:, piece], signs, np.where(rising, low, high), np.where(rising, high, low)
    )


def _bounds(terms: Array, signs: Array, middle: Array, half: Array) -> tuple[Array, Array]:
    """Whether the sum, over its largest bell, may be zero in each interval, and its slope too."""
    parts = _logs(terms, middle)
    largest = parts[0].argmax(axis=1)[:, None]
    logs, slopes, bends = (part - np.take_along_axis(part, largest, axis=1) for part in parts)
    drift, bend = abs(slopes) * half, bends * half**2
    least = np.exp(logs - drift + np.minimum(bend, 0))
    most = np.exp(np.minimum(logs + drift + np.maximum(bend, 0), 300))
    ups, downs = (signs > 0) * 1.0, (signs < 0) * 1.0
    may_vanish = (least @ ups <= most @ downs) & (least @ downs <= most @ ups)
    slow, fast = (signs * slopes + side * 2 * abs(bends) * half for side in (-1, 1))
    may_fall = (slow * np.where(slow > 0, least, most)).sum(axis=1) < 0
    may_rise = (fast * np.where(fast > 0, most, least)).sum(axis=1) > 0
    return may_vanish, may_fall & may_rise


def _newton(terms: Array, signs: Array, negative: Array, positive: Array) -> Array:
    """The root between points of either sign, of the log of the positive over the negative part."""
    point, active = (negative + positive) / 2, np.arange(len(negative))
    sides = np.stack([signs > 0, signs < 0], axis=1) * 1.0
    for _ in range(_MOST_HALVINGS):
        here = point[active]
        values, slopes = _scaled(terms[:, active], here)
        sums = values @ sides
        is_positive = sums[:, 0] > sums[:, 1]
        positive[active[is_positive]] = here[is_positive]
        negative[active[~is_positive]] = here[~is_positive]
        with np.errstate(all="ignore"):
            step = np.diff(np.log(sums))[:, 0] / np.diff((values * slopes) @ sides / sums)[:, 0]
        ends = negative[active], positive[active]
        is_inside = (np.minimum(*ends) <= here - step) & (here - step <= np.maximum(*ends))
        point[active] = np.where(is_inside, here - step, sum(ends) / 2)
        active = active[abs(point[active] - here) > 1e-13 * terms[2, active].min(axis=1)]
        if not len(active):
            break
    return point


def _normal_between(low: Array, high: Array) -> Array:
    """Φ(high) − Φ(low), on the side of the mean where both are small."""
    side = np.where(low + high > 0, 1.0, -1.0) / math.sqrt(2)
    return abs(_erfc(side * low) - _erfc(side * high)).astype(float) / 2
