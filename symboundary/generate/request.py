"""What is asked of a generated model, or the reason why no model can meet it."""

from dataclasses import dataclass
from itertools import product
from math import ceil

import sympy as sp

from symboundary.errors import SymboundaryError, unknown
from symboundary.exact import matrices
from symboundary.model.assumptions import Assumption
from symboundary.model.quadric import Quadric
from symboundary.regions.quadric_kinds import shape

MAX_DIMENSION, MAX_CLASSES, MAX_POINTS = 6, 6, 30
# Every shape has been met by four dimensions. Shapes that exist in the plane default to it.
_DIMENSIONS_TO_TRY = (2, 1, 3, 4)
_DEFAULT_ASSUMPTIONS = (Assumption.SPHERICAL, Assumption.DIAGONAL, Assumption.SHARED)


@dataclass(frozen=True)
class Signature:
    """A quadric along its own axes: ±y₁² ± y₂² … and then a linear term or a constant."""

    positive: int
    negative: int
    # The sign of the constant; None where an axis without a square has a linear term instead.
    level: int | None
    # All axes have the same coefficient.
    is_round: bool

    @property
    def rank(self) -> int:
        return self.positive + self.negative

    @property
    def separates(self) -> bool:
        """Whether each of the two classes wins somewhere."""
        above, below = self.positive or self.level == 1, self.negative or self.level == -1
        return self.level is None or bool(above and below)

    def shape(self, dimension: int) -> str | None:
        """The name of the shape that a quadric with this signature has in that dimension."""
        signs = [1] * self.positive + [-1] * self.negative + [0] * (dimension - self.rank)
        squares = [sp.Integer(s if self.is_round else s * j) for j, s in enumerate(signs, 1)]
        linear = (*[sp.S.Zero] * (dimension - 1), sp.Integer(int(self.level is None)))
        variables = tuple(sp.Dummy() for _ in signs)
        constant = sp.Integer(self.level or 0)
        return shape(Quadric(matrices.diagonal(squares), linear, constant, variables))


@dataclass(frozen=True)
class ModelRequest:
    """What a generated model must be like, with every default filled in."""

    shape: str
    # The ways in which the first pair of classes can have that shape.
    signatures: tuple[Signature, ...]
    assumption: Assumption
    dimension: int
    classes: int
    points: int | None


def request(
    name: str, assume: str | None, classes: int, dimension: int | None, points: int | None
) -> ModelRequest:
    """The request that the user's options make. One that no model can meet is refused."""
    name = " ".join(str(name).lower().replace("-", " ").replace("_", " ").split())
    _require_count("classes", classes, 2, MAX_CLASSES)
    if dimension is not None:
        _require_count("dimensions", dimension, 1, MAX_DIMENSION)
    dimension, signatures = _signatures_of(name, dimension)
    if assume is None:
        assumption = next(a for a in _DEFAULT_ASSUMPTIONS if _allowed(signatures, a, 2))
    else:
        assumption = Assumption.named(assume)
    if dimension == 1:
        assumption = Assumption.SHARED_SPHERICAL if assumption.is_shared else Assumption.SPHERICAL
    allowed = _allowed(signatures, assumption, classes)
    if not allowed:
        raise SymboundaryError(
            f"the boundary cannot be {name!r}: {_why_not(signatures, assumption)}"
        )
    if points is not None:
        _require_count("points for each class", points, 2, MAX_POINTS)
        _require_enough_points(points, assumption, dimension, classes)
    return ModelRequest(name, allowed, assumption, dimension, classes, points)


def _require_count(what: str, count: int, least: int, most: int) -> None:
    if isinstance(count, bool) or not isinstance(count, int) or not least <= count <= most:
        raise SymboundaryError(
            f"a problem to work by hand has from {least} to {most} {what}, not {count!r}"
        )


def _shapes(dimension: int) -> dict[str, list[Signature]]:
    """Every shape in this dimension, with the signatures that have it."""
    found: dict[str, list[Signature]] = {}
    counts = range(dimension + 1)
    candidates = product(counts, counts, (None, -1, 0, 1), (False, True))
    for positive, negative, level, is_round in candidates:
        free = dimension - positive - negative
        # A linear term needs an axis without a square.
        has_room = free >= 1 if level is None else free >= 0
        may_be_so = dimension in (positive, negative) if is_round else free > 0 or dimension > 1
        if has_room and may_be_so:
            signature = Signature(positive, negative, level, is_round)
            found.setdefault(str(signature.shape(dimension)), []).append(signature)
    return found


def _signatures_of(name: str, dimension: int | None) -> tuple[int, list[Signature]]:
    """The dimension, chosen if none is given, and the shape's signatures in it."""
    # A point in the plane is a degenerate circle; the one that is meant is a threshold.
    order = (1,) if name == "point" else _DIMENSIONS_TO_TRY
    for size in order if dimension is None else (dimension,):
        if name in (shapes := _shapes(size)):
            return size, shapes[name]
    known = {size: _shapes(size) for size in sorted(_DIMENSIONS_TO_TRY)}
    homes = [size for size, shapes in known.items() if name in shapes]
    if not homes:
        raise unknown("shape", name, dict.fromkeys(n for shapes in known.values() for n in shapes))
    raise SymboundaryError(
        f"no boundary in dimension {dimension} is {name!r}; that shape needs dimension {homes[0]}"
    )


def _allowed(
    signatures: list[Signature], assumption: Assumption, classes: int
) -> tuple[Signature, ...]:
    """The signatures that the first pair can have under the assumption."""
    if assumption.is_shared:
        return tuple(s for s in signatures if not s.rank)
    curved = [s for s in signatures if s.rank and (s.is_round or not assumption.is_spherical)]
    # The first two classes may share a covariance if a third one has its own.
    return tuple(curved or (s for s in signatures if not s.rank and classes > 2))


def _why_not(signatures: list[Signature], assumption: Assumption) -> str:
    """Why the assumption allows none of the signatures, with the remedy."""
    if assumption.is_shared:
        return (
            "with a shared covariance the quadratic terms cancel, so it is flat; "
            "assume diagonal or full"
        )
    if any(signature.rank for signature in signatures):
        return (
            "with spherical covariances every square has the same coefficient, so it is round; "
            "assume diagonal or full"
        )
    return "covariances that differ leave quadratic terms; assume shared"


def _require_enough_points(
    points: int, assumption: Assumption, dimension: int, classes: int
) -> None:
    pooled = classes if assumption.is_shared else 1
    if not assumption.is_diagonal and pooled * (points - 1) < dimension:
        least = 1 + ceil(dimension / pooled)
        raise SymboundaryError(
            f"{points} points for each class give a singular covariance in {dimension} "
            f"dimensions; ask for at least {least}, or assume a diagonal covariance"
        )
