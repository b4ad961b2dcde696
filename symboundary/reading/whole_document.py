"""A whole document as its headings and formulas, each with the prose that leads up to it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from symboundary.errors import SymboundaryError, located
from symboundary.files import PathLike
from symboundary.reading import (
    latex_source,
    macros,
    markdown_source,
    notebook_source,
    outline,
    work_limits,
)
from symboundary.reading.project import Project, read_text
from symboundary.reading.segments import Fault, SourceDirective, SourcePart, split
from symboundary.reading.source import Source
from symboundary.reading.tokens import PARAGRAPH, Token, supplied

LATEX, MARKDOWN, NOTEBOOK = "latex", "markdown", "notebook"
_FORMATS = {
    **dict.fromkeys((".tex", ".latex", ".ltx", ".rnw"), LATEX),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".mdx"), MARKDOWN),
    ".ipynb": NOTEBOOK,
}
_SIGNS_OF_LATEX = re.compile(r"\\(documentclass|(sub)*section|item|begin\{document\})|^ *%", re.M)
_SIGNS_OF_MARKDOWN = re.compile(r"^(```|~~~|#+ |<!--)", re.M)


@dataclass(frozen=True)
class SourceDocument:
    """A document's formulas, headings and directives, without what is switched off.

    `faults` are the places that could not be read.
    """

    source: Source
    parts: tuple[SourcePart, ...]
    faults: tuple[Fault, ...]

    @property
    def files(self) -> list[str | None]:
        """Its own file and those that it includes, in their order."""
        return list(dict.fromkeys((self.source.name, *(part.span.file for part in self.parts))))


def of_text(
    text: str,
    format: str | None = None,
    *,
    name: str | None = None,
    preamble: Iterable[PathLike] = (),
) -> SourceDocument:
    """The document in a text. Without a format, the text decides. Only `preamble` is opened."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    source, tokens = _tokens(text, name, format or _format_of(text))
    return _document(source, macros.expand(tokens, _definitions(preamble)), [])


def of_file(name: PathLike, preamble: Iterable[PathLike] = ()) -> SourceDocument:
    """The document in a file, with those that it includes, and the macros of its root file."""
    path, given = Path(name), _definitions(preamble)
    format = _FORMATS.get(path.suffix.lower())
    limit = (
        work_limits.MAX_NOTEBOOK_CHARACTERS if format == NOTEBOOK else work_limits.MAX_CHARACTERS
    )
    text = read_text(name, limit)
    format = format or _format_of(text)
    with located(os.fspath(name)):
        source, tokens = _tokens(text, os.fspath(name), format)
        project = Project(path)
        if format == LATEX:
            given += project.inherited_definitions(source)
        else:
            given += project.header_definitions(source)
        tokens = macros.expand(project.with_includes(tokens), given)
        return _document(
            source, tokens, [Fault(*each, hides_maths=False) for each in project.unread]
        )


def _format_of(text: str) -> str:
    if notebook_source.looks_like_one(text):
        return NOTEBOOK
    is_latex = _SIGNS_OF_LATEX.search(text) and not _SIGNS_OF_MARKDOWN.search(text)
    return LATEX if is_latex else MARKDOWN


def _tokens(text: str, name: str | None, format: str) -> tuple[Source, list[Token]]:
    if format == NOTEBOOK:
        source, cells = notebook_source.read(
            _within(text, work_limits.MAX_NOTEBOOK_CHARACTERS), name
        )
        _within(source.text, work_limits.MAX_CHARACTERS)
        between = supplied(outline.CELL_END + PARAGRAPH)
        return source, [
            t for cell in cells for t in (*markdown_source.tokens_of(source, *cell), *between)
        ]
    source = Source(_within(text, work_limits.MAX_CHARACTERS), name)
    return source, (latex_source if format == LATEX else markdown_source).tokens_of(source)


def _within(text: str, limit: int) -> str:
    if len(text) > limit:
        raise SymboundaryError(f"the text is over the limit of {limit:,} characters; split it")
    return text


def _definitions(files: Iterable[PathLike]) -> list[Token]:
    tokens = []
    for name in files:
        source = Source(read_text(name), os.fspath(name))
        own = [*latex_source.script_definitions_in(source), *latex_source.definitions_in(source)]
        tokens += Project(Path(name)).with_includes(own, text=False)
    return tokens


def _document(source: Source, tokens: list[Token], faults: list[Fault]) -> SourceDocument:
    found = list(_switched_on(split(tokens)))
    parts = tuple(part for part in found if not isinstance(part, Fault))
    return SourceDocument(source, parts, (*faults, *(p for p in found if isinstance(p, Fault))))


def _switched_on(found: Iterator[SourcePart | Fault]) -> Iterator[SourcePart | Fault]:
    """The parts, but for those between the directives `off` and `on`."""
    on = True
    for part in found:
        if not isinstance(part, SourceDirective):
            if on:
                yield part
        elif (said := part.text.strip(" .").lower()) in ("on", "off"):
            on = said == "on"
            yield SourceDirective(part.span, said)
        else:
            yield part
