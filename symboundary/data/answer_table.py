"""A table of students' answers: its column `answer` is read, and its marks are added."""

import csv
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from symboundary import files
from symboundary.classifier import columns
from symboundary.data.predictions import as_text
from symboundary.data.rows import BLANKS, Row, RowReader
from symboundary.data.table_layout import SEPARATORS
from symboundary.errors import SymboundaryError, SymboundaryWarning, located

MAX_CHARACTERS = 20_000_000
_ANSWER, _RESULTS = "answer", ("verdict", "feedback")
_HEAD_LINES = 100
_SUFFIXES = {".tsv": "\t", ".tab": "\t"}


@dataclass(frozen=True)
class AnswerTable:
    """The rows of a table, of which the one `column` holds the answers."""

    separator: str
    header: list[str]
    rows: list[Row]
    column: int

    def answer(self, row: Row) -> str:
        return row.cells[self.column] if self.column < len(row.cells) else ""

    def marked(self, marks: Sequence[tuple[str, str]], path: files.PathLike | None) -> str:
        """The table with a verdict and feedback for each row, in place of any from before."""
        kept = [j for j, name in enumerate(self.header) if columns.folded(name) not in _RESULTS]
        suffix = Path(path or "").suffix.lower()
        is_retyped = suffix == ".csv" and self.separator not in ",;"
        separator = _SUFFIXES.get(suffix, "," if is_retyped else self.separator)
        writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n")
        rows = [self.header, *(row.cells for row in self.rows)]
        for cells, added in zip(rows, (_RESULTS, *marks), strict=True):
            own = [cells[j] if j < len(cells) else "" for j in kept]
            writer.writerow(map(as_text, (*own, *added)))
        return text.getvalue()


def read(path: files.PathLike) -> AnswerTable:
    """The table of answers in a file. Lines above its header are skipped, with a warning."""
    lines = files.read_text(path, max_bytes=MAX_CHARACTERS).split("\n")
    with located(path):
        separator, start = _header(lines[:_HEAD_LINES])
        header, *rows = RowReader(separator, start + 1).rows(lines[start:])
        (column,) = columns.find([_ANSWER], header.cells)
        if not rows:
            raise SymboundaryError("it has a header, but no answers")
        rows = [_within_width(row, len(header.cells), column, separator) for row in rows]
    titles = [line.strip(SEPARATORS + '"') for line in lines[:start]]
    if any(title and not title.lower().startswith("sep") for title in titles):
        message = f"{path}: what stands above line {start + 1} was skipped as a title"
        warnings.warn(message, SymboundaryWarning, stacklevel=2)
    return AnswerTable(separator, header.cells, rows, column)


def _header(lines: list[str]) -> tuple[str, int]:
    """The separator, and the place of the widest line that names the column."""
    found = [
        (len(cells), -place, separator == ",", separator)
        for separator in SEPARATORS.replace(BLANKS, "")
        for place, line in enumerate(lines)
        for cells in islice(
            csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), 1
        )
        if columns.matches(_ANSWER, cells)
    ]
    if not found:
        raise SymboundaryError(
            f"no column is called {_ANSWER!r}; give the table a header, and call one column so"
        )
    _, place, _, separator = max(found)
    return separator, -place


def _within_width(row: Row, width: int, column: int, separator: str) -> Row:
    """The row with no more cells than the header.

    An answer in the last column may hold the separator without quotes, as w = (1, 2) does.
    """
    if len(row.cells) <= width:
        return row
    if column != width - 1:
        raise SymboundaryError(
            f"line {row.line} has {len(row.cells)} cells, but the header has {width}; put quotes "
            f"around a cell that has {separator!r} in it"
        )
    return Row(row.line, [*row.cells[:column], separator.join(row.cells[column:])])
