"""Random classes with small whole numbers, kept only if they meet a request.

The classes are drawn with diagonal covariances along one set of axes. There the shape of a
boundary can be read off in floats, so thousands of drafts can be tried in a moment.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from math import isqrt, log, prod
from random import Random

from symboundary.generate.request import ModelRequest, Signature
from symboundary.model.assumptions import Assumption

# Mahalanobis distances between two means: apart, but with an error rate worth computing.
_NEAREST, _FARTHEST = 1.4, 6
# A class wins its own mean by at least this much in log-odds, so the boundary is between them.
_CLEAR_LEAD = 0.25
_TRIES_FOR_A_CLASS = 40
# Floats that agree to this many places are taken to be equal.
_DECIMALS = 9


@dataclass(frozen=True)
class Sizes:
    """How large the numbers may be."""

    variances: tuple[int, ...]
    entry: int
    step: int
    weight: int
    # The numerator and denominator inside a logarithm.
    logarithm: int


@dataclass(frozen=True)
class WholeAxes:
    """Whole-numbered axes, as the columns of `matrix`. A turned axis has the squared length 2."""

    matrix: tuple[tuple[int, ...], ...]
    scales: tuple[int, ...]

    def place(self, along: Sequence[float]) -> tuple[float, ...]:
        """The vector with these multiples of the axes."""
        return tuple(sum(m * a for m, a in zip(row, along, strict=True)) for row in self.matrix)

    def covariance(self, variances: Sequence[float]) -> tuple[tuple[float, ...], ...]:
        scaled = ([m * v for m, v in zip(row, variances, strict=True)] for row in self.matrix)
        return tuple(map(self.place, scaled))


@dataclass(frozen=True)
class DraftClass:
    """A class along the axes. Every value is a multiple of ½, and so an exact float."""

    mean: tuple[float, ...]
    variances: tuple[float, ...]
    # The prior is this share of all the weights.
    weight: int

    def distance(self, point: Sequence[float]) -> float:
        """The squared Mahalanobis distance."""
        return sum(
            (x - m) ** 2 / v for x, m, v in zip(point, self.mean, self.variances, strict=True)
        )

    def discriminant(self, point: Sequence[float]) -> float:
        """gᵢ in floats, less what all classes share.

        It only screens drafts: the one that is kept is confirmed from the model's own
        discriminants.
        """
        return log(self.weight) - (log(prod(self.variances)) + self.distance(point)) / 2


@dataclass(frozen=True)
class Draft:
    """Classes that meet a request, before they are moved into place."""

    axes: WholeAxes
    classes: tuple[DraftClass, ...]


class Drafter:
    """Draws random drafts for one request, with numbers of the given sizes."""

    def __init__(self, request: ModelRequest, sizes: Sizes, random: Random) -> None:
        self._request, self._sizes, self._random = request, sizes, random
        self._rising = list(combinations(sizes.variances, 2))

    def draft(self) -> Draft | None:
        """A draft from one attempt; None if that fails, as most do."""
        signature = self._random.choice(self._request.signatures)
        axes = self._axes(may_shear=not signature.rank)
        first, second = self._pair(signature, axes)
        if _signature(first, second, axes) != signature or not self._is_neat(axes, first):
            return None
        if not self._joins(axes, second, [first], must_separate=signature.separates):
            return None
        classes = [first, second]
        while len(classes) < self._request.classes:
            others = (self._other(axes, classes) for _ in range(_TRIES_FOR_A_CLASS))
            other = next((c for c in others if self._joins(axes, c, classes)), None)
            if other is None:
                return None
            classes.append(other)
        is_as_asked = _assumption(axes, classes) == self._request.assumption
        return Draft(axes, tuple(classes)) if is_as_asked else None

    def _axes(self, *, may_shear: bool) -> WholeAxes:
        """Random axes, of which two are turned or sheared unless the assumption is diagonal.

        A turn by 45° keeps the axes of a conic neat; a flat boundary has none to spoil.
        """
        size, random = self._request.dimension, self._random
        matrix, scales = [[int(i == j) for j in range(size)] for i in range(size)], [1] * size
        if not self._request.assumption.is_diagonal:
            i, j = random.sample(range(size), 2)
            matrix[i][j] = random.choice((1, -1))
            if not may_shear or random.random() < 0.5:
                matrix[j][i], scales[i], scales[j] = -matrix[i][j], 2, 2
        return WholeAxes(tuple(map(tuple, matrix)), tuple(scales))

    def _pair(self, signature: Signature, axes: WholeAxes) -> tuple[DraftClass, DraftClass]:
        """The first two classes, drawn so that their boundary may have the signature."""
        random, size = self._random, self._request.dimension
        signs = [1] * signature.positive + [-1] * signature.negative
        signs += [0] * (size - signature.rank)
        random.shuffle(signs)
        pairs = self._variance_pairs(signs, is_round=signature.is_round)
        ours, theirs = (self._variances(axes, own) for own in zip(*pairs, strict=True))
        # Along an axis without a square, a step between the means would add a linear term.
        moves = [bool(sign) or signature.level is None for sign in signs]
        steps = (
            tuple(s if moved else 0.0 for s, moved in zip(self._step(axes), moves, strict=True))
            for _ in range(_TRIES_FOR_A_CLASS)
        )
        if signature.level != 0:
            mean = next(steps)
            weights = (1, 1) if random.random() < 0.3 else (self._weight(), self._weight())
        else:
            # The logarithm and the rest of the constant must each vanish.
            weights = _without_square(Fraction(prod(ours)) / Fraction(prod(theirs)))
            gaps = [1 / (a - b) if a != b else 0 for a, b in zip(ours, theirs, strict=True)]
            misses = ((s, sum(g * m * m for g, m in zip(gaps, s, strict=True))) for s in steps)
            balanced = (step for step, miss in misses if not round(miss, _DECIMALS))
            mean = next(balanced, (0,) * size) if signature.separates else (0,) * size
        return DraftClass((0,) * size, ours, weights[0]), DraftClass(mean, theirs, weights[1])

    def _variance_pairs(self, signs: list[int], *, is_round: bool) -> list[tuple[int, ...]]:
        """For each axis, the two classes' variances that give its square that sign in g₁ − g₂."""
        random, rising = self._random, self._rising
        if is_round:
            a, b = random.choice(rising)
            rising = [(c, d) for c, d in rising if (b - a) * c * d == (d - c) * a * b]
        # A square is positive along an axis on which the first class is the wider.
        return [
            random.choice(rising)[::-sign] if sign else (random.choice(self._sizes.variances),) * 2
            for sign in signs
        ]

    def _other(self, axes: WholeAxes, classes: list[DraftClass]) -> DraftClass:
        """A further class, a step away from one of these."""
        neighbour = self._random.choice(classes)
        mean = tuple(m + step for m, step in zip(neighbour.mean, self._step(axes), strict=True))
        variances = neighbour.variances
        if not self._request.assumption.is_shared:
            drawn = self._random.choices(self._sizes.variances, k=len(mean))
            variances = self._variances(axes, drawn)
        return DraftClass(mean, variances, neighbour.weight)

    def _variances(self, axes: WholeAxes, drawn: Sequence[int]) -> tuple[float, ...]:
        if self._request.assumption.is_spherical:
            drawn = [drawn[0]] * len(drawn)
        return tuple(v / scale for v, scale in zip(drawn, axes.scales, strict=True))

    def _step(self, axes: WholeAxes) -> list[float]:
        most = self._sizes.step
        return [self._random.randint(-most * s, most * s) / s for s in axes.scales]

    def _weight(self) -> int:
        return self._random.randint(1, self._sizes.weight)

    def _is_neat(self, axes: WholeAxes, own: DraftClass) -> bool:
        """Whether the class's mean and covariance are small whole numbers."""
        entries = [*axes.place(own.mean), *(v for r in axes.covariance(own.variances) for v in r)]
        return all(entry % 1 == 0 and abs(entry) <= self._sizes.entry for entry in entries)

    def _joins(
        self,
        axes: WholeAxes,
        new: DraftClass,
        others: list[DraftClass],
        must_separate: bool = True,
    ) -> bool:
        """Whether a class can be worked by hand against each of the others."""
        if must_separate and not all(_lie_apart(new, other) for other in others):
            return False
        distances = (max(new.distance(o.mean), o.distance(new.mean)) for o in others)
        return (
            min(distances) <= _FARTHEST**2
            and all(max(new.weight, other.weight) <= self._sizes.weight for other in others)
            and all(_logarithm_size(new, other) <= self._sizes.logarithm for other in others)
            and self._is_neat(axes, new)
        )


def _signature(first: DraftClass, second: DraftClass, axes: WholeAxes) -> Signature:
    """The signature of g_first − g_second."""
    by_axis = list(zip(first.variances, second.variances, second.mean, first.mean, strict=True))
    gaps = {
        round((1 / b - 1 / a) / s, _DECIMALS)
        for (a, b, _, _), s in zip(by_axis, axes.scales, strict=True)
    }
    level: int | None = None
    if all(a != b or m == n for a, b, m, n in by_axis):
        centre = [(a * m - b * n) / (a - b) if a != b else m for a, b, m, n in by_axis]
        value = round(first.discriminant(centre) - second.discriminant(centre), _DECIMALS)
        level = (value > 0) - (value < 0)
    positive, negative = sum(a > b for a, b, _, _ in by_axis), sum(a < b for a, b, _, _ in by_axis)
    return Signature(positive, negative, level, len(gaps) == 1 and gaps != {0})


def _lie_apart(first: DraftClass, second: DraftClass) -> bool:
    return all(
        own.discriminant(own.mean) - other.discriminant(own.mean) >= _CLEAR_LEAD
        and other.distance(own.mean) >= _NEAREST**2
        for own, other in permutations((first, second))
    )


def _logarithm_size(first: DraftClass, second: DraftClass) -> int:
    """The larger of p and q, where the boundary's logarithm is ln(p/q) or ½ ln(p/q)."""
    ratio = Fraction(first.weight**2 * prod(second.variances))
    return max(_without_square(ratio / Fraction(second.weight**2 * prod(first.variances))))


def _without_square(ratio: Fraction) -> tuple[int, int]:
    """The numerator and denominator of a ratio's root if that is rational, and else its own."""
    top, bottom = ratio.as_integer_ratio()
    is_square = isqrt(top) ** 2 == top and isqrt(bottom) ** 2 == bottom
    return (isqrt(top), isqrt(bottom)) if is_square else (top, bottom)


def _assumption(axes: WholeAxes, classes: list[DraftClass]) -> Assumption:
    """The narrowest assumption that the classes meet."""
    found = {axes.covariance(c.variances) for c in classes}
    diagonal = not any(v for matrix in found for i, row in enumerate(matrix) for v in row[:i])
    spherical = diagonal and all(len({row[i] for i, row in enumerate(m)}) == 1 for m in found)
    return Assumption.narrowest(shared=len(found) == 1, spherical=spherical, diagonal=diagonal)
