"""From a request and a seed to a model."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import prod
from random import Random
from zlib import crc32

from symboundary.errors import SymboundaryError
from symboundary.generate.drafts import Draft, Drafter, Sizes
from symboundary.generate.request import ModelRequest
from symboundary.generate.whole_points import PointFinder, WholePoint
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import Parameters
from symboundary.model.validation import validate
from symboundary.regions import pair_quadrics
from symboundary.regions.quadric_kinds import shape

# This many seeds in a row are certain to give different models.
VARIANTS = 50

# Larger numbers are tried only where smaller ones give nothing.
_SIZES = (
    Sizes(variances=(1, 2, 3, 4), entry=5, step=4, weight=4, logarithm=9),
    Sizes(variances=(1, 2, 3, 4, 6, 8, 9), entry=9, step=5, weight=4, logarithm=16),
    Sizes(variances=(1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16), entry=16, step=6, weight=8, logarithm=36),
    Sizes(variances=(2, 4, 6, 8, 12, 16, 18, 24, 36), entry=36, step=9, weight=9, logarithm=81),
)
_DRAFTS_FOR_EACH_SIZE = 6000
_SHIFTS_FOR_EACH_DRAFT = 150


def generated(request: ModelRequest, seed: int) -> Parameters:
    """The model for a request and a seed, with the smallest numbers that the search finds."""
    random = Random(str(seed))
    for sizes in _SIZES:
        if request.points is None:
            for draft in _drafts(request, sizes, random):
                if means := _placed(draft, (-sizes.entry, sizes.entry), seed, random):
                    return _confirmed(request, draft, means, None)
            continue
        finder = PointFinder(request, request.points, random)
        usable = replace(sizes, variances=tuple(filter(finder.may_have, sizes.variances)))
        for draft in filter(finder.may_succeed, _drafts(request, usable, random)):
            # Negative numbers are tiresome to add up, so the means keep away from them.
            means = _placed(draft, (2, 4 + sizes.entry), seed, random)
            if means and (offsets := finder.offsets(draft)):
                return _confirmed(request, draft, means, offsets)
    remedy = "more points, " if request.points else ""
    raise SymboundaryError(
        f"no model with small whole numbers was found for this request; try {remedy}another "
        "assumption, fewer classes or dimensions, or another seed"
    )


def _drafts(request: ModelRequest, sizes: Sizes, random: Random) -> Iterator[Draft]:
    if len(sizes.variances) > 1:
        drafter = Drafter(request, sizes, random)
        yield from filter(None, (drafter.draft() for _ in range(_DRAFTS_FOR_EACH_SIZE)))


def _placed(
    draft: Draft, bounds: tuple[int, int], seed: int, random: Random
) -> list[WholePoint] | None:
    """The means, moved within `bounds` to where the model's checksum is that of the seed.

    So two seeds can give the same model only if they differ by a multiple of `VARIANTS`.
    """
    axes, total = draft.axes, sum(c.weight for c in draft.classes)
    unmoved = [[int(m) for m in axes.place(c.mean)] for c in draft.classes]
    rest = [
        (c.weight / total, [int(v) for row in axes.covariance(c.variances) for v in row])
        for c in draft.classes
    ]
    by_feature = zip(*unmoved, strict=True)
    ranges = [range(bounds[0] - min(own), bounds[1] - max(own) + 1) for own in by_feature]
    for _ in range(min(_SHIFTS_FOR_EACH_DRAFT, prod(map(len, ranges)))):
        shift = list(map(random.choice, ranges))
        means = [tuple(m + s for m, s in zip(mean, shift, strict=True)) for mean in unmoved]
        if crc32(repr((means, rest)).encode()) % VARIANTS == seed % VARIANTS:
            return means
    return None


def _confirmed(
    request: ModelRequest,
    draft: Draft,
    means: list[WholePoint],
    offsets: list[list[WholePoint]] | None,
) -> Parameters:
    """The model, once exact arithmetic agrees with the floats that chose it."""
    total = sum(c.weight for c in draft.classes)
    priors = [Fraction(c.weight, total) for c in draft.classes]
    if offsets is None:
        spreads = (draft.axes.covariance(c.variances) for c in draft.classes)
        parameters = validate(
            Gaussian(mean=mean, covariance=[list(map(int, row)) for row in spread], prior=prior)
            for mean, spread, prior in zip(means, spreads, priors, strict=True)
        )
    else:
        classes = (
            Gaussian(
                points=[[m + v for m, v in zip(mean, row, strict=True)] for row in rows],
                prior=prior if len(set(priors)) > 1 else None,
            )
            for mean, rows, prior in zip(means, offsets, priors, strict=True)
        )
        parameters = validate(classes, assume=request.assumption.value)
    found = shape(pair_quadrics.boundary(parameters, 0, 1)), parameters.assumption
    if found != (request.shape, request.assumption):
        raise AssertionError(f"the model drawn for {request} is {found}")
    return parameters
