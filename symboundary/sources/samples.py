"""Labelled data, from a file or from memory, reduced to the exact sums that a fit needs."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symboundary.algebra.integers import to_fmpq
from symboundary.errors import SymboundaryError, SymboundaryWarning
from symboundary.files import PathLike
from symboundary.model import limits, values
from symboundary.numeric import columns
from symboundary.numeric.points import Points
from symboundary.sources import table
from symboundary.sources.labels import Labels

_BATCH_CELLS = 20_000


class Sample:
    """For each class, the sum of (1, x)(1, x)ᵀ: its count, and its first and second moments."""

    def __init__(self, features: Sequence[str]) -> None:
        if not 1 <= len(features) <= limits.MAX_DIMENSION:
            raise SymboundaryError(
                f"there are {len(features)} features; choose from 1 to {limits.MAX_DIMENSION}"
            )
        self.features = features
        self.moments: dict[Hashable, fmpq_mat] = {}
        self._labels = Labels()

    def add(self, numbers: list[fmpq], labels: list[Any], place: str, at: Sequence[int]) -> None:
        """`numbers` runs row after row; `place` and `at` say where each row is."""
        width = len(self.features)
        groups: dict[Hashable, list[fmpq]] = defaultdict(list)
        classes: dict[Hashable, Hashable] = {}
        for row, label in enumerate(labels):
            if label not in classes:
                classes[label] = self._labels.admit(label, f"{place} {at[row]}")
            groups[classes[label]] += [1, *numbers[row * width : (row + 1) * width]]
        for label, entries in groups.items():
            rows = fmpq_mat(len(entries) // (width + 1), width + 1, entries)
            products = rows.transpose() * rows
            self.moments[label] = (
                self.moments[label] + products if label in self.moments else products
            )


def _rationals(decimals: Iterable[str]) -> list[fmpq]:
    return [fmpq(*Decimal(text).as_integer_ratio()) for text in decimals]


def from_table(path: PathLike, label: str, features: Sequence[str] | None) -> Sample:
    with table.opened(path, [label, *(features or ())]) as source:
        if not source.header:
            raise SymboundaryError(f"it has no header; add one that names {label!r} and the rest")
        if features is None:
            features = [name for name in source.header if name]
            features.remove(source.header[columns.find([label], source.header)[0]])
            column, *chosen = columns.find([label, *features], source.header)
            source.report_unused([column, *chosen])
            for j in chosen:
                _doubt_row_numbers(source.sample(j), f"{path}: {source.name(j)}")
        else:
            column, *chosen = columns.find([label, *features], source.header)
        sample = Sample([" ".join(source.header[j].split()) for j in chosen])
        for batch in source.batches(chosen, column):
            sample.add(_rationals(batch.numbers), batch.labels, "line", batch.lines)
    return sample


def _doubt_row_numbers(cells: list[str], place: str) -> None:
    if len(cells) >= 20 and any(cells == [str(n + i) for i in range(len(cells))] for n in (0, 1)):
        message = f"{place} counts the rows, but was used as a feature; --features leaves it out"
        warnings.warn(message, SymboundaryWarning, stacklevel=2)


def from_memory(X: Any, y: Any, features: Sequence[str] | None) -> Sample:
    if isinstance(y, str) and hasattr(X, "columns"):
        keys = list(X.columns)
        key = keys.pop(columns.find([y], list(map(str, keys)))[0])
        X, y = X[keys], X[key]
    points = Points.of(X, features)
    labels = _labels(y, len(points))
    sample = Sample(points.names)
    size = _BATCH_CELLS // len(points.names)
    for start in range(0, len(points), size):
        rows = range(start, min(start + size, len(points)))
        cells = zip(*(_column(points, j, rows) for j in range(len(points.names))), strict=True)
        numbers = [number for row in cells for number in row]
        sample.add(numbers, labels[rows.start : rows.stop], "row", rows)
    return sample


def _labels(y: Any, count: int) -> list[Any]:
    found = np.asarray(y, dtype=object)
    if found.shape not in ((count,), (count, 1)) or not all(
        isinstance(label, Hashable) and (isinstance(label, str | int) or not values.is_list(label))
        for label in found.flat
    ):
        raise SymboundaryError(f"X has {count} rows, so y must be a list of {count} labels")
    return [label.item() if isinstance(label, np.generic) else label for label in found.flat]


def _column(points: Points, column: int, rows: range) -> list[fmpq]:
    cells = points.columns[column][rows.start : rows.stop]
    if cells.dtype.kind in "iuf" and np.isfinite(cells).all():
        return _rationals(map(str, cells.tolist() if cells.dtype.itemsize == 8 else cells))
    numbers = [points.exact_cell(row, column) for row in rows]
    if not all(number.is_Rational for number in numbers):
        raise SymboundaryError(f"column {points.names[column]!r} holds a root; give decimals")
    return list(map(to_fmpq, numbers))
