"""What a formula shows on the page: letters, numbers and signs, however they were typed.

Only TeX's own arguments nest here. Brackets stay in the flat list, since they may span rows.
"""

from symboundary.reading.marks.mark import (
    CELL,
    GAP,
    ROW,
    Mark,
    MarkKind,
    Marks,
    depth_change,
    sign_ahead,
    span_of,
    split_at,
)
from symboundary.reading.marks.scanner import marks_of

__all__ = [
    "CELL",
    "GAP",
    "ROW",
    "Mark",
    "MarkKind",
    "Marks",
    "depth_change",
    "marks_of",
    "sign_ahead",
    "span_of",
    "split_at",
]
