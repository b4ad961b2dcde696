"""Whole-numbered points whose estimates are exactly the parameters of a draft."""

from random import Random

from symboundary.generate.drafts import Draft
from symboundary.generate.request import ModelRequest

_STEPS_FOR_EACH_POINT = 50
_RESTARTS = 8
_MOST_FAILURES = 40
# Among more points with small whole coordinates, some must be allowed to repeat.
_MOST_DISTINCT = 6

WholePoint = tuple[int, ...]
# The sum of squared deviations along each axis.
Scatter = tuple[float, ...]


class PointFinder:
    """A random search for classes of `size` points, which remembers the scatters that it missed."""

    def __init__(self, request: ModelRequest, size: int, random: Random) -> None:
        self._size, self._random = size, random
        self._is_diagonal = request.assumption.is_diagonal
        # How many classes' points go into one covariance.
        self._groups = request.classes if request.assumption.is_shared else 1
        self._reachable: dict[float, bool] = {}
        self._failed: set[Scatter] = set()

    def may_have(self, variance: float) -> bool:
        """Whether this variance can be had along a plain axis, or along a turned one."""
        total = self._groups * self._size * variance
        return self._reaches(total) or (not self._is_diagonal and self._reaches(total / 2))

    def may_succeed(self, draft: Draft) -> bool:
        """Whether it is worth searching for the points of this draft."""
        return len(self._failed) < _MOST_FAILURES and all(
            all(map(self._reaches, scatter)) and tuple(sorted(scatter)) not in self._failed
            for scatter in self._scatters(draft)
        )

    def offsets(self, draft: Draft) -> list[list[WholePoint]] | None:
        """For each class, its points less its mean; None if the search fails."""
        rows: list[WholePoint] = []
        for scatter in self._scatters(draft):
            found = self._rows(scatter)
            if found is None:
                self._failed.add(tuple(sorted(scatter)))
                return None
            rows += (tuple(map(int, draft.axes.place(row))) for row in found)
        return [sorted(rows[i : i + self._size]) for i in range(0, len(rows), self._size)]

    def _scatters(self, draft: Draft) -> list[Scatter]:
        count = self._groups * self._size
        return [tuple(count * v for v in c.variances) for c in draft.classes[:: self._groups]]

    def _reaches(self, total: float) -> bool:
        """Whether deviations along one axis can have this sum of squares."""
        if total not in self._reachable:
            # Whole numbers that sum to zero have an even sum of squares.
            self._reachable[total] = total % 2 == 0 and self._rows((total,)) is not None
        return self._reachable[total]

    def _rows(self, scatter: Scatter) -> list[WholePoint] | None:
        """Deviations along the axes, uncorrelated unless the assumption ignores correlations."""
        best = None
        for _ in range(_RESTARTS):
            columns: list[list[int]] = []
            for total in scatter:
                column = self._column(int(total), [] if self._is_diagonal else columns)
                if column is None:
                    break
                columns.append(column)
            else:
                best = list(zip(*columns, strict=True))
                # A point that is listed twice looks like a misprint, but few can differ on a line.
                distinct = {(i // self._size, row) for i, row in enumerate(best)}
                if len(scatter) == 1 or len(distinct) == len(best):
                    return best
        return best if self._size > _MOST_DISTINCT else None

    def _column(self, total: int, others: list[list[int]]) -> list[int] | None:
        """Deviations with this sum of squares, orthogonal to `others`, that cancel in each class.

        Amounts move between two points of a class. A move that loses a little ground may stand.
        """
        random, size = self._random, self._size
        column = [0] * (self._groups * size)
        # What must reach zero: the sum of squares less the wanted one, then each dot product.
        misses = [-total] + [0] * len(others)
        for _ in range(_STEPS_FOR_EACH_POINT * len(column)):
            i = random.randrange(len(column))
            j = i - i % size + (i + random.randrange(1, size)) % size
            amount = random.choice((1, 1, 2, column[j] - column[i]))
            moved = [misses[0] + 2 * amount * (column[i] - column[j] + amount)]
            moved += [m + amount * (o[i] - o[j]) for m, o in zip(misses[1:], others, strict=True)]
            if sum(map(abs, moved)) <= sum(map(abs, misses)) + random.expovariate(0.5):
                column[i], column[j], misses = column[i] + amount, column[j] - amount, moved
                if not any(misses):
                    return column
        return None
