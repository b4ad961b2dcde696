"""Who wins along straight lines, in floats. Error rates and the rims of figures both use this.

Along a line each weighted density Pₖpₖ is a bell curve, and a difference of two risks is a sum of
bells with signs. `regions/thresholds.py` has the exact answer for one line.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from symboundary.probability.float_roots import roots_between
from symboundary.regions.arrangement import Pair

_MOST_HALVINGS = 60
# On average for a line. Only bells that cancel to every digit keep more intervals in doubt.
_MOST_IN_DOUBT = 4096


@dataclass(frozen=True)
class Pieces:
    """Intervals, each on one of the lines and with its decision, in order along each line."""

    line: np.ndarray
    low: np.ndarray
    high: np.ndarray
    decision: np.ndarray


def winners(
    bells: np.ndarray,
    stakes: Mapping[Pair, np.ndarray],
    low: np.ndarray,
    high: np.ndarray,
    handicap: float = 0,
) -> Pieces:
    """The decision of least risk on each piece of each line, from its `low` to its `high`.

    `bells` holds the log of the peak, the centre and the width of each class on each line, and
    `stakes` the `risk_difference` of every two decisions i < j. The decisions come one at a time,
    and each takes what it wins from those before it, by more than the share `handicap`.
    """
    first, *later = sorted({k for pair in stakes for k in pair})
    line, decision, end = np.arange(len(low)), np.full(len(low), first), high
    for new in later:
        lines, lows, decisions = [], [], []
        for old in np.unique(decision):
            held, gains = decision == old, -stakes[old, new]
            terms = bells[:, line[held]][..., gains != 0]
            signs = np.sign(gains[gains != 0])
            terms[0] += np.log(abs(gains[gains != 0])) - handicap * signs
            piece, start, wins = _signs(terms, signs, low[held], high[held])
            lines.append(line[held][piece])
            lows.append(start)
            decisions.append(np.where(wins, new, old))
        line, low, decision = map(np.concatenate, (lines, lows, decisions))
        order = np.lexsort((low, line))
        changes = np.diff([line[order], decision[order]], prepend=-1).any(axis=0)
        line, low, decision = (array[order[changes]] for array in (line, low, decision))
        high = _ends(line, low, end)
    return Pieces(line, low, high, decision)


def _ends(group: np.ndarray, starts: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Each interval ends where the next of its group starts, or else where the group does."""
    return np.where(np.diff(group, append=-1) == 0, np.roll(starts, -1), last[group])


def _signs(
    terms: np.ndarray, signs: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The intervals cut where Σ sign·bell is zero: each part's interval, start and positivity."""
    found, roots = _roots_of_two(terms) if len(signs) == 2 else _roots(terms, signs, low, high)
    inside = (low[found] < roots) & (roots < high[found])
    piece, start = np.append(np.arange(len(low)), found[inside]), np.append(low, roots[inside])
    order = np.lexsort((start, piece))
    piece, start = piece[order], start[order]
    end = _ends(piece, start, high)
    piece, start, end = (array[start < end] for array in (piece, start, end))
    return piece, start, _scaled(terms[:, piece], (start + end) / 2) @ signs > 0


def _logs(terms: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The logarithm of each bell at a point, with the next two terms of its Taylor series."""
    peaks, centres, widths = terms
    z = (at[:, None] - centres) / widths
    return peaks - z * z / 2, -z / widths, -0.5 / widths**2


def _scaled(terms: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Each bell as a share of the largest."""
    peaks, centres, widths = terms
    logs = peaks - ((at[:, None] - centres) / widths) ** 2 / 2
    return np.exp(logs - logs.max(axis=1, keepdims=True, initial=-np.inf))


def _lead(terms: np.ndarray, signs: np.ndarray, at: np.ndarray) -> np.ndarray:
    """The logarithm of the positive bells over the negative ones, which is nearly straight."""
    shares = _scaled(terms, at)
    with np.errstate(all="ignore"):
        return np.log(shares @ (signs > 0) / (shares @ (signs < 0)))


def _roots_of_two(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where two bells are equal: the intervals, and the roots, which may not be finite."""
    _, centres, widths = terms
    origin = np.where(widths[:, 0] < widths[:, 1], centres[:, 0], centres[:, 1])
    c, b, a = (part[:, 0] - part[:, 1] for part in _logs(terms, origin))
    with np.errstate(all="ignore"):
        far = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        roots = origin + np.stack([far / a, c / far])
    return np.tile(np.arange(len(origin)), 2), roots.ravel()


def _roots(
    terms: np.ndarray, signs: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where Σ sign·bell changes sign: the intervals, and the roots in them.

    Intervals are halved until the sum is monotonic on each, or not zero.
    """
    piece, most = np.arange(len(low)), _MOST_IN_DOUBT * len(low)
    if abs(signs.sum()) == len(signs):
        return piece[:0], low[:0]
    brackets = []
    for _ in range(_MOST_HALVINGS):
        middle = (low + high) / 2
        may_vanish, may_turn = _bounds(terms[:, piece], signs, middle, (high - low)[:, None] / 2)
        split = may_vanish & may_turn & (low < middle) & (middle < high) & (len(piece) < most)
        brackets.append([array[may_vanish & ~split] for array in (piece, low, high)])
        if not split.any():
            break
        piece, middle = np.tile(piece[split], 2), middle[split]
        low, high = np.append(low[split], middle), np.append(middle, high[split])
    piece, low, high = map(np.concatenate, zip(*brackets, strict=True))
    values = np.stack([_lead(terms[:, piece], signs, end) for end in (low, high)])
    crosses = (values[0] > 0) != (values[1] > 0)
    own, ends = terms[:, piece[crosses]], np.stack([low, high])[:, crosses]
    tolerance = 1e-13 * np.minimum(own[2].min(axis=1), ends[1] - ends[0])
    return piece[crosses], roots_between(
        lambda at, which: _lead(own[:, which], signs, at), ends, values[:, crosses], tolerance
    )


def _bounds(
    terms: np.ndarray, signs: np.ndarray, middle: np.ndarray, half: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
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
