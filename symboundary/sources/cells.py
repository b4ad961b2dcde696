"""The numbers in a table's cells, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Callable

from symboundary.errors import SymboundaryError

# The limits on digits keep every cell within those of a model's numbers.
_PLAIN = re.compile(
    r"[-+]?(?:[0-9]{1,400}+(?:\.[0-9]{0,400}+)?|\.[0-9]{1,400}+)(?:[eE][-+]?[0-9]{1,3})?"
)
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}([., '’][0-9]{3})+([.,][0-9]+)?")
_SIGNS = str.maketrans("−－．", "--.")
_MARKS = {".": "point", ",": "comma"}


def _plain(cell: str) -> str:
    """Superscripts and fractions are left alone: 10² is not 102."""
    if not cell.isascii():
        cell = "".join(str(unicodedata.decimal(c, c)) for c in cell.translate(_SIGNS))
    return cell.replace(",", ".")


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(_plain(cell)))


class NumberReader:
    """Reads the cells of one file, all of which must use the same decimal mark."""

    def __init__(self, *, semicolons: bool) -> None:
        # Semicolons go with decimal commas. The other mark may separate thousands.
        self._usual = "," if semicolons else "."
        self._first_use: dict[str, str] = {}

    def read(self, cells: list[str], place: Callable[[int], str]) -> list[str]:
        """The cells as plain decimals. `place` describes the cell at a position."""
        numbers = cells
        if not all(map(_PLAIN.fullmatch, numbers)):
            numbers = list(map(_plain, cells))
            for at, number in enumerate(numbers):
                if not _PLAIN.fullmatch(number):
                    raise SymboundaryError(f"{place(at)}: {_fault(cells[at])}")
        self._check_marks(cells, place)
        return numbers

    def _check_marks(self, cells: list[str], place: Callable[[int], str]) -> None:
        text = "".join(cells)
        new = [mark for mark in _MARKS if mark in text and mark not in self._first_use]
        for mark in new:
            at = next(at for at, cell in enumerate(cells) if mark in cell)
            self._first_use[mark] = f"{place(at)} has {cells[at]!r}"
        if len(self._first_use) > 1:
            raise SymboundaryError(
                f"{self._first_use['.']}, but {self._first_use[',']}; use one decimal mark "
                "throughout, and no thousands separator"
            )
        for mark in new:
            marked = (cell for cell in cells if mark in cell)
            if mark != self._usual and all(map(_MAY_BE_THOUSANDS.fullmatch, marked)):
                raise SymboundaryError(
                    f"{self._first_use[mark]}, whose {_MARKS[mark]} may mark decimals or "
                    f"thousands; save the file with decimal {_MARKS[self._usual]}s and no "
                    "thousands separator"
                )


def _fault(cell: str) -> str:
    shown = repr(cell if len(cell) < 40 else cell[:37] + "...")
    if not cell:
        return "the cell is empty; fill it in, or remove the row"
    if _GROUPED.fullmatch(unicodedata.normalize("NFKC", cell)):
        return f"{shown} has a thousands separator; save the numbers without one"
    if re.fullmatch(r"[-+]?[0-9]+[.,]?[0-9]*([eE][-+]?[0-9]+)?", cell):
        return f"{shown} is too long; the limits are 400 digits, and 3 in an exponent"
    return f"{shown} is not a number; correct it, or leave out its row or its column"
