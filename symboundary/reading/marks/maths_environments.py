"""The marks of an environment inside a formula: a matrix, cases, or rows."""

from typing import TYPE_CHECKING

from symboundary.reading import spellings as s
from symboundary.reading.marks.mark import CELL, ROW, Mark, MarkKind, Marks, fenced, split_at
from symboundary.reading.tokens import Stream, Token, joined

if TYPE_CHECKING:
    from symboundary.reading.marks.scanner import Scanner


def read_environment(scanner: "Scanner") -> None:
    r"""Take all that follows a \begin, up to its \end, and add its marks."""
    name = joined(scanner.stream.argument()).rstrip("*")
    inner = scanner.nested(_body(scanner.stream, name))
    is_array = name in s.MATRICES or name == "array"
    if name.endswith("cases"):
        scanner.add(MarkKind.CONSTRUCT, "cases", inner)
    elif is_array and not any(mark.sign in s.RELATIONS for mark in inner):
        _add_grid(scanner, inner, is_determinant=name == "vmatrix")
    else:
        _add_rows(scanner, inner)


def _body(stream: Stream, name: str) -> list[Token]:
    """The tokens inside the environment, without its options."""
    if name in s.ENVIRONMENTS_WITH_ARGUMENT:
        stream.option()
        stream.argument()
    elif stream.peek() == "[" and stream.peek(1) in tuple("tbcrl") and stream.peek(2) == "]":
        stream.option()
    tokens, depth = [], 1
    while stream and (depth := depth + (stream.peek() == r"\begin") - (stream.peek() == r"\end")):
        tokens.append(stream.take())
    if stream.accept(r"\end"):
        stream.argument()
    return tokens


def _add_rows(scanner: "Scanner", inner: Marks) -> None:
    """Add a block of rows. A single brace before it makes cases, and one after it is dropped."""
    stream = scanner.stream
    opened = bool(scanner.marks) and scanner.marks[-1].sign == "{"
    if stream.accept(r"\right"):
        dropped = stream.accept(".") if opened else stream.accept(r"\}")
        if opened and dropped:
            scanner.marks.pop()
            scanner.add(MarkKind.CONSTRUCT, "cases", inner)
            return
    scanner.marks += inner


def _add_grid(scanner: "Scanner", inner: Marks, is_determinant: bool) -> None:
    """Add one mark whose text is the matrix's width, and whose parts are its entries by rows."""
    rows = [split_at(row, CELL) for row in split_at(inner, ROW) if row]
    rows = rows or [[(Mark(MarkKind.SIGN, "an empty matrix", scanner.span),)]]
    width = max(map(len, rows))
    entries = [entry for row in rows for entry in (*row, *[()] * (width - len(row)))]
    grid = Mark(MarkKind.GRID, str(width), scanner.span, tuple(entries))
    scanner.marks += fenced("|", (grid,), scanner.span) if is_determinant else [grid]
