"""Points as users hold them, seen both as floats and as the exact numbers that they stand for."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from symboundary.classifier import columns
from symboundary.classifier.coding import Coding
from symboundary.errors import SymboundaryError, listed, located
from symboundary.exact.constants import to_float
from symboundary.exact.matrices import Vector
from symboundary.model import given_values
from symboundary.model.parameters import default_features

_Rows = slice | np.ndarray
DOUBLE = np.finfo(np.float64)


def nearest_float(number: sp.Expr) -> float:
    """The float nearest to a constant; infinite where that is outside the range of floats."""
    try:
        return number.p / number.q if number.is_Rational else to_float(number)
    except OverflowError:
        return math.inf if number.p > 0 else -math.inf


def exact_number(cell: object) -> sp.Expr:
    """The exact value of a cell. Anything but a number is refused."""
    number = given_values.exact(cell)
    if not number.is_number:
        raise SymboundaryError(f"{cell!r} is not a number; give one")
    return number


class Points:
    """A view of n points by their d columns. Nothing is copied until rows are asked for."""

    def __init__(self, cells: np.ndarray | Sequence[np.ndarray], names: Sequence[str]) -> None:
        self.columns, self.names = cells, names
        for name, column in zip(names, cells, strict=True):
            if column.dtype.kind not in "biufOUT":
                raise SymboundaryError(f"column {name!r} holds {column.dtype}; give real numbers")
        kinds = [np.finfo(column.dtype) for column in cells if column.dtype.kind == "f"]
        # The coarsest floats among the columns: how far `floats` may be from `exact`.
        self.precision = max([DOUBLE, *kinds], key=lambda kind: float(kind.eps))

    @classmethod
    def of(cls, given: Any, features: Sequence[str] | None = None) -> "Points":
        """The points of an array, nested lists or a data frame; without `features`, any width."""
        if hasattr(given, "to_frame") and hasattr(given, "index") and len(features or ()) > 1:
            given = given.to_frame().T  # one row of a data frame
        if hasattr(given, "columns"):
            return cls._of_frame(given, features)
        array = _array(given)
        if array.ndim < 2:
            # A flat list is one point, unless there is only one feature.
            width = len(features) if features else 1
            array = array.reshape(-1, array.size if width > 1 and array.size else width)
        return cls(array.T, _names(features, array.shape[1]))

    @classmethod
    def _of_frame(cls, frame: Any, features: Sequence[str] | None) -> "Points":
        keys = list(frame.columns)
        header = list(map(str, keys))
        numbered = keys == list(range(len(keys)))
        if numbered or (features is not None and columns.names_nothing(features, header)):
            names = _names(features, len(keys))
            chosen = columns.find(header, header)
        else:
            names = header if features is None else features
            chosen = columns.find(names, header)
        return cls([np.asarray(frame[keys[j]]) for j in chosen], names)

    def __len__(self) -> int:
        return len(self.columns[0])

    def floats(self, rows: _Rows) -> np.ndarray:
        """The rows as float64, each within `precision` of its exact value; NaN for no number."""
        return self._gathered(rows, _floats)

    def doubles(self, rows: _Rows) -> np.ndarray:
        """The float64 nearest to each exact value. It is slow only for float32 and float16."""
        return self._gathered(rows, _doubles)

    def _gathered(self, rows: _Rows, convert: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        if isinstance(self.columns, np.ndarray):
            return convert(self.columns.T[rows])
        return np.stack([convert(column[rows]) for column in self.columns]).T

    def exact(self, row: int) -> Vector:
        """The exact values of one point."""
        return tuple(self.exact_cell(row, j) for j in range(len(self.names)))

    def place(self, row: int, column: int) -> str:
        """Where a cell is, in the words of a message."""
        return f"row {row} (counting from 0), column {self.names[column]!r}"

    def coded(self, codings: Mapping[int, Coding]) -> "Points":
        """The points with 0 and 1 in place of the words of these features."""
        if not codings:
            return self
        found = list(self.columns)
        for j, coding in codings.items():
            if found[j].dtype.kind in "bOUT":
                codes = [(coding.code(str(cell)), cell) for cell in found[j].tolist()]
                found[j] = np.array([cell if k is None else k for k, cell in codes], dtype=object)
        return Points(found, self.names)

    def exact_cell(self, row: int, column: int) -> sp.Expr:
        with located(self.place(row, column)):
            cell = self.columns[column][row]
            return exact_number(int(cell) if isinstance(cell, bool | np.bool_) else cell)


def _names(features: Sequence[str] | None, width: int) -> Sequence[str]:
    if features is not None and width != len(features):
        raise SymboundaryError(
            f"each point needs {len(features)} values ({listed(features)}), but has "
            f"{width}; give one row for each point and one column for each feature"
        )
    if not width:
        raise SymboundaryError("the points have no columns; give one for each feature")
    return features or default_features(width)


def _array(given: Any) -> np.ndarray:
    if np.ma.is_masked(given):
        raise SymboundaryError("some values are masked; fill them in, or leave out their rows")
    is_list = isinstance(given, list | tuple)
    # As objects, a large integer is not rounded to match the floats beside it.
    typed = hasattr(given, "dtype") or (is_list and all(hasattr(row, "dtype") for row in given))
    try:
        array = np.asarray(given, dtype=None if typed else object)
    except ValueError:
        array = None
    if (
        array is None
        or array.ndim > 2
        or (array.ndim < 2 and any(map(given_values.is_list, array.flat[:1])))
    ):
        raise SymboundaryError(
            "the points are not a table; give an array, a data frame or a list of equally long rows"
        )
    return array


def _doubles(cells: np.ndarray) -> np.ndarray:
    coarse = cells.dtype.kind == "f" and cells.dtype.itemsize < 8
    return cells.astype(str).astype(float) if coarse else _floats(cells)


def _floats(cells: np.ndarray) -> np.ndarray:
    if cells.dtype.kind in "biuf":
        return cells.astype(float, copy=False)
    return np.array([_float(cell) for cell in cells.flat], dtype=float).reshape(cells.shape)


def _float(cell: Any) -> float:
    """A cell as a float. NaN sends its row to the exact form, which says what is wrong with it."""
    try:
        return float(cell) if isinstance(cell, float | int) else nearest_float(exact_number(cell))
    except (SymboundaryError, OverflowError):
        return math.nan


class DecimalPoints(Points):
    """Points as text, with the nearest floats already at hand."""

    def __init__(self, texts: np.ndarray, floats: np.ndarray, names: Sequence[str]) -> None:
        super().__init__(texts.T, names)
        self._floats = floats

    def _gathered(self, rows: _Rows, convert: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return self._floats[rows]
