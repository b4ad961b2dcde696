"""The Markdown cells of a Jupyter notebook, with the lines of the file on which they stand."""

import json
import json.decoder
import json.scanner
import re
from typing import Any

from symboundary.errors import SymboundaryError
from symboundary.reading.source import Source

_MAGIC = re.compile(r"%%(latex|markdown)\b")


class _Placed(str):
    """A string that knows its offset in the file."""

    offset = 0


def looks_like_one(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"(cells|metadata|nbformat\w*|worksheets)"\s*:', text))


def read(text: str, name: str | None) -> tuple[Source, list[tuple[int, int]]]:
    """The cells as one source, and where each starts and ends in it."""
    file = Source(text)
    parts: list[str] = []
    lines, numbers, extents, length = [], [], [], 0
    for number, strings in enumerate(_cells(text), 1):
        start = length
        for string in strings:
            lines.append((length, file.line_at(getattr(string, "offset", 0))))
            parts.append(string.replace("\r", " "))
            length += len(string)
        numbers.append((start, number))
        extents.append((start, length))
        parts.append("\n\n")
        length += 2
    return Source("".join(parts), name, lines, numbers), extents


def _cells(text: str) -> list[list[str]]:
    """The Markdown of each cell; a cell of code has none."""
    try:
        notebook = _decoded(text)
        sheets = notebook.get("worksheets", [notebook])
        return [_markdown(cell) for sheet in sheets for cell in sheet["cells"]]
    except json.JSONDecodeError as error:
        raise SymboundaryError(
            f"line {error.lineno}: the notebook is not valid JSON: {error.msg}; mend it, or open "
            "and save it in Jupyter"
        ) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise SymboundaryError("this is not a Jupyter notebook: it has no list of cells") from None


def _markdown(cell: dict[str, Any]) -> list[str]:
    typed = cell.get("source", cell.get("input", []))
    strings: list[str] = [typed] if isinstance(typed, str) else list(typed)
    magic = _MAGIC.match("".join(strings))
    if cell["cell_type"] == "heading":
        return ["#" * min(int(cell["level"]), 6) + " ", *strings]
    return strings if magic or cell["cell_type"] == "markdown" else []


def _decoded(text: str) -> Any:
    """The JSON, in which each string knows its offset."""

    def placed(whole: str, start: int, strict: bool) -> tuple[str, int]:
        string, end = json.decoder.scanstring(whole, start, strict)  # type: ignore[attr-defined]
        result = _Placed(string)
        result.offset = start
        return result, end

    # Only the scanner that is written in Python calls `parse_string`.
    decoder: Any = json.JSONDecoder(strict=False)
    decoder.parse_string = placed
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)
