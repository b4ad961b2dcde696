"""Which columns of labelled data are features, where the user does not say."""

import re
from collections.abc import Callable, Sequence

# What pandas and R call the row names that they read back as a column.
_INDEX = re.compile(r"(?i)unnamed: ?\d+(\.\d+)?|row[. _]?names|\.\.\.1|level_0|")
_MAYBE_INDEX = re.compile(r"X(\.\d+)?|(?i:id|index|idx|#)")
_ENOUGH_ROWS = 20


def choose(
    candidates: dict[int, str], sample: Callable[[int], list[str]], warn: Callable[[str], None]
) -> list[int]:
    """The named columns, less those that only number the rows. `sample` gives first cells."""
    chosen = []
    for column, name in candidates.items():
        cells = sample(column)
        others = [other for j, other in candidates.items() if j != column]
        if is_index_name(name) or (column <= 1 and _is_r_index(name, cells, others)):
            continue
        if _numbers_the_rows(cells) and (_MAYBE_INDEX.fullmatch(name) or _is_a_run(cells)):
            warn(
                f"column {name!r} counts the rows, it seems, but was used as a feature; "
                "--features leaves it out"
            )
        chosen.append(column)
    return chosen


def is_index_name(name: str) -> bool:
    """Whether pandas or R would give this name to a column of row names."""
    return bool(_INDEX.fullmatch(name))


def _numbers_the_rows(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _is_a_run(cells: list[str]) -> bool:
    """Whether the cells are many, and count up from 0 or 1 in some order."""
    runs = ({str(first + k) for k in range(len(cells))} for first in (0, 1))
    return len(cells) >= _ENOUGH_ROWS and set(cells) in runs


def _is_r_index(name: str, cells: list[str], others: Sequence[str]) -> bool:
    """Whether it is R's column of row names, X or X.1. Beside a Y or a Z, X is a coordinate."""
    is_coordinate = not others or any(re.fullmatch("[A-WYZ]", other) for other in others)
    return bool(re.fullmatch(r"X(\.\d+)?", name)) and not is_coordinate and _numbers_the_rows(cells)
