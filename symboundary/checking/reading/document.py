"""A whole document as its formulas, each with the prose that leads up to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symboundary.checking import limits
from symboundary.checking.reading import macros, markdown
from symboundary.checking.reading.tokens import (
    DIRECTIVE,
    PARAGRAPH,
    Stream,
    Token,
    joined,
    tokenise,
)
from symboundary.errors import SymboundaryError

# With `math`, these hold formulas; the second row is at home inside them, but is found alone too.
_DISPLAYS = {
    *("equation", "align", "gather", "multline", "flalign", "alignat", "eqnarray", "displaymath"),
    *("aligned", "split", "gathered", "alignedat", "IEEEeqnarray", "dmath", "empheq", "math"),
}
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}
_INTERRUPTIONS = {r"\intertext", r"\shortintertext"}
_HEADINGS = {r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph"}
_HEADINGS |= {r"\frametitle", r"\question"}
_NOT_TEXT = re.compile(
    r"\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture|filecontents\*?)\}"
    r".*?(?:\\end\{\1\}|\Z)|\\(?:verb\*?|lstinline)([^A-Za-z\s{]).*?(?:\2|$)"
    r"|\\(?:url|href|lstinline)\{[^}\n]*\}|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)"
    r"|\\end\{document\}.*?(?=\\documentclass|\Z)|^<<[^\n]*>>=.*?(?:^@|\Z)|(?P<kept>\\[\\%]|%[^\n]*)",
    re.DOTALL | re.MULTILINE,
)
_SIGNS_OF_LATEX = re.compile(r"\\(documentclass|(sub)*section|item|begin\{document\})|^ *%", re.M)
_SIGNS_OF_MARKDOWN = re.compile(r"^(```|~~~|#+ |<!--)", re.M)


@dataclass(frozen=True)
class Formula:
    tokens: list[Token]
    line: int
    display: bool
    # The text since the formula before, and the text up to the next.
    before: str
    after: str
    closed: bool


@dataclass(frozen=True)
class Directive:
    text: str
    line: int


@dataclass(frozen=True)
class Heading:
    pass


Passage = Formula | Directive | Heading


def passages(source: str, is_markdown: bool | None = None) -> list[Passage]:
    """Where the format is not given, the text decides. What is switched off is left out."""
    if len(source) > limits.MAX_CHARACTERS:
        raise SymboundaryError(
            f"the text is over the limit of {limits.MAX_CHARACTERS:,} characters; split it"
        )
    source = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if is_markdown is None:
        is_markdown = bool(_SIGNS_OF_MARKDOWN.search(source) or not _SIGNS_OF_LATEX.search(source))
    if is_markdown:
        source = markdown.as_latex(source)
    source = _NOT_TEXT.sub(lambda m: m["kept"] or " " + "%\n" * m[0].count("\n"), source)
    return list(_switched_on(_split(Stream(macros.expand(tokenise(source))))))


def _switched_on(found: Iterator[Passage]) -> Iterator[Passage]:
    on = True
    for passage in found:
        said = passage.text.strip(" .").lower() if isinstance(passage, Directive) else None
        if said in ("on", "off"):
            on = said == "on"
            yield Directive(said, passage.line) if isinstance(passage, Directive) else passage
        elif on or said is not None:
            yield passage


def _split(stream: Stream) -> Iterator[Passage]:
    prose: list[str] = []
    while stream:
        token = stream.take()
        if token.text.startswith(DIRECTIVE):
            yield Directive(token.text.removeprefix(DIRECTIVE), token.line)
        elif token.text == r"\symboundary":
            yield Directive(joined(stream.argument()), token.line)
        elif token.text in _HEADINGS:
            prose.append(". ")
            yield Heading()
        elif opened := _opening(token, stream):
            closer, display = opened
            tokens, closed = _until(closer, stream, display)
            yield from _formula(tokens, token.line, display, "".join(prose), stream, closed)
            prose.clear()
        elif token.text in (PARAGRAPH, r"\item"):
            prose.append("\n")
        elif token.text == r"\end":
            stream.argument()
        else:
            prose.append(" " if token.text[0] == "\\" else token.text.strip("{}"))


def _formula(
    tokens: list[Token], line: int, display: bool, before: str, stream: Stream, closed: bool
) -> Iterator[Passage]:
    """A directive or prose between two rows of a display takes effect there."""
    after = "".join(stream.peek(ahead) for ahead in range(60)).replace(PARAGRAPH, "\n")
    after = re.split(r"\$|\\[\[(]|\\begin", after)[0]
    alone = before.rstrip(" >").endswith("\n") and after.lstrip(" .,").startswith("\n")
    rest = Stream(tokens)
    part: list[Token] = []
    while rest:
        token = rest.take()
        if token.text not in _INTERRUPTIONS and not token.text.startswith(DIRECTIVE):
            part.append(token)
            continue
        yield Formula(part, line, display or alone, before, "", closed)
        part, before = [], ""
        if token.text in _INTERRUPTIONS:
            said = rest.argument()
            if not any(inner.text in _INTERRUPTIONS for inner in said):
                yield from _split(Stream(said))
            before = joined(said).rpartition("$")[2]
        else:
            yield Directive(token.text.removeprefix(DIRECTIVE), token.line)
    yield Formula(part, line, display or alone, before, after, closed)


def _opening(token: Token, stream: Stream) -> tuple[str, bool] | None:
    """If maths starts here: what ends it, and whether it is displayed."""
    if token.text == "$":
        return ("$$", True) if stream.peek() == "$" and stream.take() else ("$", False)
    if token.text in _CLOSERS:
        return _CLOSERS[token.text], token.text == r"\["
    if token.text == r"\begin":
        name = joined(stream.argument())
        if name.rstrip("*") in _DISPLAYS:
            stream.put_back([Token(part, token.line) for part in (r"\begin", "{", *name, "}")])
            return name, name != "math"
    return None


def _until(closer: str, stream: Stream, display: bool) -> tuple[list[Token], bool]:
    """The tokens of a formula, and whether it was closed. Dollars inside \\text{…} stay in it."""
    tokens: list[Token] = []
    depth = text_depth = 0
    while stream and (display or stream.peek() != PARAGRAPH):
        token = stream.take()
        if token.text == "{":
            depth += 1
            if not text_depth and tokens and re.search(r"text|box|tag", tokens[-1].text):
                text_depth = depth
        elif token.text == "}":
            depth, text_depth = depth - 1, 0 if depth == text_depth else text_depth
        elif token.text == "$" and closer == "$$" and stream.peek() == "$":
            stream.take()
            return tokens, True
        elif token.text == closer and closer[0] in "$\\" and not text_depth:
            return tokens, True
        tokens.append(token)
        if token.text == "}" and joined(tokens[-len(closer) - 3 :]) == rf"\end{{{closer}}}":
            return tokens, True
    return tokens, False
