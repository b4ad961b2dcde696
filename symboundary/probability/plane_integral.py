"""The confusion matrix of any number of classes in two dimensions.

Parallel lines sweep the plane. Along each the integral is exact, and across them it is adaptive.
"""

import math

import numpy as np

from symboundary import progress
from symboundary.probability.approximation import Approximation
from symboundary.probability.mixture import REACH, Mixture

# Two directions of the sweep, in radians, that no boundary is likely to share.
_ANGLES = (0.4137, 1.8762)
# The error allowed in one panel, as a share of each probability, and in any case.
_TOLERANCE, _NEGLIGIBLE = 5e-11, 1e-30
_MOST_LINES, _MOST_ROUNDS = 300_000, 45
_BATCH = 200_000
_DEGREE = 16
_GRID = np.linspace(-7, 7, 57)


def confusion(mixture: Mixture) -> list[list[Approximation]]:
    """The probability of each decision in each class, from two sweeps in different directions."""
    islands = _islands(mixture)
    first, second = (_sweep(mixture, angle, islands) for angle in _ANGLES)
    return [
        [Approximation.of(*cell) for cell in row] for row in np.stack([*first, *second], axis=2)
    ]


def _sweep(mixture: Mixture, angle: float, islands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities and their errors, by Clenshaw and Curtis's rule on panels that are halved.

    The integrand has a kink where a line passes a junction, and a square root where it touches a
    boundary. The rule includes the ends of a panel, so neither can hide there.
    """
    across = np.array([math.cos(angle), math.sin(angle)])
    along = np.array([-across[1], across[0]])
    edges = np.union1d(_edges(mixture, across), islands @ across)
    low, high = edges[:-1], edges[1:]
    nodes, weights, last_terms = _rule()
    total, error = np.zeros((2, *mixture.losses.T.shape))
    lines = 0

    def integrand(offsets: np.ndarray) -> np.ndarray:
        shares, logs = mixture.along(np.outer(offsets, across), np.tile(along, (len(offsets), 1)))
        return shares * np.exp(logs)[..., None]

    for turn in range(1, _MOST_ROUNDS + 1):
        half = (high - low) / 2
        offsets = ((low + half)[:, None] + half[:, None] * nodes).ravel()
        batches = np.array_split(offsets, 1 + len(offsets) * total.size // _BATCH)
        values = np.concatenate([integrand(batch) for batch in batches])
        values = values.reshape(len(half), len(nodes), *total.shape) * half[:, None, None, None]
        areas = np.einsum("n,pnka->pka", weights, values)
        doubts = abs(np.einsum("cn,pnka->cpka", last_terms, values)).sum(axis=0)
        allowed = _TOLERANCE * (total + areas.sum(axis=0)) + _NEGLIGIBLE
        lines += len(offsets)
        progress.report(f"Integrating along lines: {lines:,}")
        split = (doubts > allowed).any(axis=(1, 2)) & (lines < _MOST_LINES and turn < _MOST_ROUNDS)
        total += areas[~split].sum(axis=0)
        error += doubts[~split].sum(axis=0)
        if not split.any():
            break
        middle = (low + half)[split]
        low, high = np.append(low[split], middle), np.append(middle, high[split])
    progress.report("")
    return total, error + 1e-12 * total + _NEGLIGIBLE


def _rule() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Chebyshev's nodes, their weights, and the rows that give the series' last coefficients."""
    nodes = np.polynomial.chebyshev.chebpts2(_DEGREE + 1)
    series = np.linalg.inv(np.polynomial.chebyshev.chebvander(nodes, _DEGREE))
    return nodes, 2 / (1 - np.arange(0, _DEGREE + 1, 2) ** 2) @ series[::2], series[-3:]


def _edges(mixture: Mixture, across: np.ndarray) -> np.ndarray:
    """The ends of panels that are one or two standard deviations wide, for each class in reach."""
    edges = []
    for mean, root in zip(mixture.means, mixture.roots, strict=True):
        # Classes of about the same width share their edges.
        deviation = np.linalg.norm(across @ root)
        step = 2.0 ** math.ceil(math.log2(deviation))
        first, last = ((mean @ across + side * REACH * deviation) / step for side in (-1, 1))
        edges.append(step * np.arange(math.floor(first), math.ceil(last) + 1))
    return np.concatenate(edges)


def _islands(mixture: Mixture) -> np.ndarray:
    """Points inside regions that are small enough to slip between the lines.

    A decision comes nearest to winning somewhere inside each of its regions. So from each peak of
    its margin on a grid, the search climbs to see whether the margin turns positive.
    """
    grid = np.stack(np.meshgrid(_GRID, _GRID), axis=-1)
    around = np.array([(i, j) for i in (0, -1, 1) for j in (0, -1, 1)])
    found = []
    for mean, root in zip(mixture.means, mixture.roots, strict=True):
        margins = _margins(mixture, mean + grid @ root.T)
        nearby = np.max([np.roll(margins, step, axis=(0, 1)) for step in around[1:]], axis=0)
        i, j, decision = np.nonzero((margins >= nearby) & (margins > -0.9) & (margins < 0.5))
        inner = (np.minimum(i, j) > 0) & (np.maximum(i, j) < len(_GRID) - 1)
        points, decision = mean + grid[i, j][inner] @ root.T, decision[inner]
        each, best = np.arange(len(points)), np.zeros(len(points))
        for turn in range(50):
            # The pattern turns as it shrinks, to follow a ridge in any direction.
            cosine, sine = 0.2 * 0.8**turn * np.array([math.cos(turn), math.sin(turn)])
            tried = points[:, None] + around @ np.array([[cosine, sine], [-sine, cosine]]) @ root.T
            heights = _margins(mixture, tried)[each, :, decision]
            points, best = tried[each, heights.argmax(axis=1)], heights.max(axis=1)
        found.append(points[best > 0])
    return np.concatenate(found)


def _margins(mixture: Mixture, points: np.ndarray) -> np.ndarray:
    """By how much each decision beats its best rival at each point, from −1 to 1."""
    risks = mixture.excess_risks(points.reshape(-1, 2)) + 1e-300
    least, second = np.sort(risks, axis=1)[:, :2].T[..., None]
    rival = np.where(risks == least, second, least)
    return ((rival - risks) / (rival + risks)).reshape(*points.shape[:-1], len(mixture.losses))
