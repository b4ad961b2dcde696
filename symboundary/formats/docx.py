"""Word with native equations, through pandoc, in a form that LibreOffice can read too."""

import tempfile
from dataclasses import replace
from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from symboundary.document.blocks import Display, Document
from symboundary.errors import SymboundaryError
from symboundary.figures import images
from symboundary.figures.scene import Scene
from symboundary.formats.markdown import Markdown
from symboundary.formats.options import Options
from symboundary.notation import tex
from symboundary.notation.boxes import Box, glue
from symboundary.notation.latex_printer import LatexPrinter
from symboundary.notation.line_breaking import Lines

_CLOSING = {"(": ")", "[": "]"}
_PAIRED_BARS = {r"\lvert": tex.parse(r"\left|"), r"\rvert": tex.parse(r"\right|")}
# LibreOffice marks a sign with nothing before it as an error, so an invisible character leads.
_NOTHING = "\\text{\u200b}"
_GAP = "\\text{\u2003}"


class _WordPrinter(LatexPrinter):
    """LaTeX in which every bracket has its partner: Word knows a lone one only as text."""

    def typeset(self, symbol: tex.TexSymbol) -> Box:
        return replace(super().typeset(symbol), text=tex.latex(tex.filled(symbol, _PAIRED_BARS)))

    def brackets(self, inner: Box, kind: str = "(") -> Box:
        opening, closing = kind, _CLOSING.get(kind, kind)
        loose = glue(Box(rf"\text{{{opening}}}", 0.5), inner, Box(rf"\text{{{closing}}}", 0.5))
        text = rf"\left{opening} {inner.text} \right{closing} ".replace("‖", r"\|")
        return replace(super().brackets(inner, kind), text=text, split=loose.split)


class _ForWord(Markdown):
    """The Markdown that pandoc turns into Word."""

    printer_type = _WordPrinter

    def display(self, display: Display, number: int | None) -> str:
        return f"$$\n{_formula(self.lines(display), number)}\n$$"


def _formula(lines: Lines, number: int | None) -> str:
    """The lines as one matrix, since LibreOffice misreads the marks of aligned columns."""

    def cell(box: Box) -> str:
        return _NOTHING + box.text if box.text[:1] in ("", " ") else box.text

    rows = [
        f"{cell(left)} & {cell(right)} & {_NOTHING}" if lines.aligned else right.text
        for left, right in lines.rows
    ]
    body = r" \\ ".join(rows)
    if lines.aligned or len(rows) > 1:
        body = rf"\begin{{array}}{{{'rll' if lines.aligned else 'c'}}} {body} \end{{array}}"
    body = rf"\boxed{{{body}}}" if lines.boxed else body
    return (body + (rf" \quad \quad ({number})" if number else "")).replace(r"\quad", _GAP)


def _with_level_strikes(path: Path) -> bytes:
    """The Word file with horizontal strikes, since LibreOffice leaves out diagonal ones."""
    with ZipFile(path) as source, ZipFile(result := BytesIO(), "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<m:strikeBLTR", b"<m:strikeH"))
    return result.getvalue()


def render(document: Document, options: Options) -> bytes:
    """The document as a Word file."""
    try:
        import pypandoc
    except ImportError:
        raise SymboundaryError(
            "a Word file needs pandoc; in symboundary's folder, run: pip install '.[word]'"
        ) from None
    with tempfile.TemporaryDirectory() as folder:
        numbers = count(1)

        def illustrate(scene: Scene) -> str:
            name = f"figure-{next(numbers)}.png"
            Path(folder, name).write_bytes(images.saved(scene, "png"))
            return name

        target = Path(folder, "page.docx")
        try:
            pypandoc.convert_text(
                _ForWord(document, options, illustrate).render(),
                "docx",
                format="markdown-smart-raw_tex-implicit_figures",
                outputfile=target,
                extra_args=["--fail-if-warnings", f"--resource-path={folder}"],
            )
        except (OSError, RuntimeError) as error:
            raise SymboundaryError(
                f"pandoc failed: {str(error).strip().splitlines()[0]}; install the word extra "
                "(pip install '.[word]'), and define your own commands under [macros]"
            ) from None
        return _with_level_strikes(target)
