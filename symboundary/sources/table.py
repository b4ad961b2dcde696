"""CSV and TSV files as people save them: the separator, the header, and rows in batches."""

import csv
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

from symboundary.errors import SymboundaryError, SymboundaryWarning, located
from symboundary.files import PathLike
from symboundary.numeric import columns
from symboundary.sources.cells import NumberReader, is_number

MAX_LINE_LENGTH = 1_000_000
# The separator and the header are sought in this many lines that are not blank.
HEAD_LINES = 100
_SEPARATORS = ",;\t| "
_BATCH_CELLS = 20_000

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Batch:
    lines: list[int]
    numbers: list[str]  # row after row, each a plain decimal
    labels: list[str]


@contextmanager
def opened(path: PathLike, names: Sequence[str]) -> Iterator["Table"]:
    """The table whose header should hold `names`. A refusal inside the block names the file."""
    with located(path):
        try:
            file = open(path, encoding="utf-8-sig", newline="")  # noqa: SIM115
        except OSError as error:
            raise SymboundaryError(f"cannot read it: {error.strerror}") from None
        with file:
            yield Table(path, _lines(file), names)


def _lines(file: TextIO) -> Iterator[str]:
    try:
        while line := file.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                raise SymboundaryError(f"a line is over the limit of {len(line):,} characters")
            yield line
    except UnicodeDecodeError:
        raise SymboundaryError("this is not UTF-8 text; save it as CSV in UTF-8") from None


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Rows that are not empty, with their line numbers, without stray spaces or trailing blanks."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if reader.line_num > line and _holds_rows(row, separator):
                raise csv.Error("a quoted cell runs over what look like other rows")
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SymboundaryError(f'line {line}: {error}; look for a stray quote (")') from None


def _holds_rows(row: list[str], separator: str) -> bool:
    later_lines = (line for cell in row for line in cell.splitlines()[1:])
    return any(line.count(separator) >= max(len(row) - 1, 1) for line in later_lines)


def _separator(head: list[str]) -> str:
    """The one that makes the most of the text into numbers."""

    def merit(separator: str) -> int:
        rows = (next(csv.reader([line[:5000]], delimiter=separator), []) for line in head)
        cells = (cell.strip() for row in rows if len(row) > 1 for cell in row)
        return sum(len(re.sub(r"\D", "", cell)) for cell in cells if is_number(cell))

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    # "1,5;2,5" holds as many digits in numbers either way, and a comma may be a decimal mark.
    return max(_SEPARATORS, key=lambda s: (merits[s], s in ";\t|"))


class Table:
    """`header` is empty where the file has none. `head` holds the first rows of data."""

    def __init__(self, path: PathLike, lines: Iterator[str], names: Sequence[str]) -> None:
        self._path = path
        first: list[str] = []
        filled = 0
        for line in lines:
            first.append(line)
            if (filled := filled + bool(line.strip(_SEPARATORS + "\r\n"))) == HEAD_LINES:
                break
        self._separator = _separator(first)
        titles, self.header, self.head = _layout(list(_rows(first, self._separator)), names)
        if len(self.header) == 1 and self._separator == ",":
            # Under a header of one name, a comma can only be a decimal mark.
            self._separator = "\t"
            titles, self.header, self.head = _layout(list(_rows(first, "\t")), names)
        if not self.head:
            raise SymboundaryError("it has no rows of numbers; give a header and one row a point")
        self.width = len(self.header) or max(len(cells) for _, cells in self.head)
        if titles := [row for row in titles if not row[1][0].lower().startswith("sep=")]:
            places = " to ".join(map(str, sorted({titles[0][0], titles[-1][0]})))
            self.warn(f"line {places} was skipped as a title above the table")
        self._rows = islice(
            _rows(chain(first, lines), self._separator),
            sum(line < self.head[0][0] for line, _ in _rows(first, self._separator)),
            None,
        )

    def warn(self, message: str) -> None:
        warnings.warn(f"{self._path}: {message}", SymboundaryWarning, stacklevel=2)

    def name(self, column: int) -> str:
        """How a message refers to the column."""
        named = self.header and self.header[column]
        return f"column {named!r}" if named else f"column {column + 1}"

    def sample(self, column: int) -> list[str]:
        """The column's first cells that are not empty."""
        return [cells[column] for _, cells in self.head if cells[column:] and cells[column]]

    def report_unused(self, used: Iterable[int | None]) -> None:
        unused = [j for j in sorted(set(range(self.width)) - set(used)) if self.sample(j)]
        if unused:
            shown = ", ".join(map(self.name, unused[:8])) + (", …" if unused[8:] else "")
            self.warn(f"not used: {shown}")

    def batches(self, features: Sequence[int], label: int | None = None) -> Iterator[Batch]:
        reader = NumberReader(semicolons=self._separator == ";")
        while rows := list(islice(self._rows, _BATCH_CELLS // self.width + 1)):
            for line, cells in rows:
                if len(cells) != self.width:
                    self._pad(line, cells)
            lines = [line for line, _ in rows]
            numbers = [cells[j] for _, cells in rows for j in features]
            labels = [] if label is None else [cells[label] for _, cells in rows]
            yield Batch(lines, reader.read(numbers, self._places(lines, features)), labels)

    def _places(self, lines: list[int], features: Sequence[int]) -> Callable[[int], str]:
        width = len(features)
        return lambda at: f"line {lines[at // width]}, {self.name(features[at % width])}"

    def _pad(self, line: int, cells: list[str]) -> None:
        if len(cells) > self.width:
            commas = "; a number with a comma in it needs quotes" if self._separator == "," else ""
            raise SymboundaryError(
                f"line {line} has {len(cells)} cells, but the table has {self.width} columns; "
                f"name every column in the header, or remove the extra cells{commas}"
            )
        cells += [""] * (self.width - len(cells))


def _layout(rows: list[Row], names: Sequence[str]) -> tuple[list[Row], list[str], list[Row]]:
    """The titles, the header and the data."""
    numeric = [any(map(is_number, cells)) for _, cells in rows]
    widths = [len(cells) for (_, cells), flag in zip(rows, numeric, strict=True) if flag]
    if not widths:
        return [], [], []
    usual = max(sorted(set(widths)), key=widths.count)
    named = [at for at, row in enumerate(rows) if all(columns.matches(n, row[1]) for n in names)]
    if named:
        # A title may hold the names too, but is narrower than the table.
        at = max(named, key=lambda at: min(len(rows[at][1]), usual))
        return rows[:at], rows[at][1], rows[at + 1 :]
    # A row of data is not taken for a title because it is short, if it starts with a number.
    start = next(
        at
        for at, (_, cells) in enumerate(rows)
        if numeric[at] and (len(cells) >= usual or is_number(cells[0]))
    )
    if start and (len(rows[start - 1][1]) > 1 or len(names) == 1):
        return rows[: start - 1], rows[start - 1][1], rows[start:]
    return rows[:start], [], rows[start:]
