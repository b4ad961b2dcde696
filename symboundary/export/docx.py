"""Word with native equations, through pandoc, in a form that LibreOffice can read too."""

import tempfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from symboundary.derivation.document import Document, Figure
from symboundary.errors import SymboundaryError
from symboundary.export import markdown
from symboundary.export.figures import images
from symboundary.export.figures.composition import for_document
from symboundary.export.figures.view import View
from symboundary.export.options import Options
from symboundary.notation.boxes import Box, glue
from symboundary.notation.latex import LatexPrinter
from symboundary.notation.layout import Table

_CLOSING = {"(": ")", "[": "]"}
# LibreOffice marks a sign with nothing before it as an error, so an invisible character leads.
_NOTHING = "\\text{\u200b}"
_GAP = "\\text{\u2003}"


class _WordPrinter(LatexPrinter):
    """Word knows a pair of brackets as one object, and one without its partner only as text."""

    def symbol(self, latex: str) -> Box:
        paired = latex.replace(r"\lvert", r"\left|").replace(r"\rvert", r"\right|")
        return replace(super().symbol(latex), text=paired)

    def brackets(self, inner: Box, kind: str = "(") -> Box:
        opening, closing = kind, _CLOSING.get(kind, kind)
        loose = glue(Box(rf"\text{{{opening}}}", 0.5), inner, Box(rf"\text{{{closing}}}", 0.5))
        text = rf"\left{opening} {inner.text} \right{closing} ".replace("‖", r"\|")
        return replace(super().brackets(inner, kind), text=text, split=loose.split)


def _display(table: Table, number: int | None) -> str:
    """A matrix, since LibreOffice misreads the alignment marks that two columns would become."""

    def cell(box: Box) -> str:
        return _NOTHING + box.text if box.text[:1] in ("", " ") else box.text

    rows = [
        f"{cell(left)} & {cell(right)} & {_NOTHING}" if table.aligned else right.text
        for left, right in table.rows
    ]
    body = r" \\ ".join(rows)
    if table.aligned or len(rows) > 1:
        body = rf"\begin{{array}}{{{'rll' if table.aligned else 'c'}}} {body} \end{{array}}"
    body = rf"\boxed{{{body}}}" if table.boxed else body
    return (body + (rf" \quad \quad ({number})" if number else "")).replace(r"\quad", _GAP)


def _with_level_strikes(path: Path) -> bytes:
    """LibreOffice leaves out a diagonal strike, and both programs draw a horizontal one."""
    with ZipFile(path) as source, ZipFile(result := BytesIO(), "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<m:strikeBLTR", b"<m:strikeH"))
    return result.getvalue()


def render(document: Document, options: Options) -> bytes:
    try:
        import pypandoc
    except ImportError:
        raise SymboundaryError(
            "a Word file needs pandoc; in symboundary's folder, run: pip install '.[word]'"
        ) from None
    with tempfile.TemporaryDirectory() as folder:

        def illustrate(figure: Figure, labels: list[str]) -> str:
            scene = for_document(View.of(figure.parameters, figure.pair, labels))
            if scene is None:
                return ""
            Path(folder, "figure.png").write_bytes(images.saved(scene, "png"))
            return "figure.png"

        target = Path(folder, "page.docx")
        try:
            pypandoc.convert_text(
                markdown.render(document, options, illustrate, _WordPrinter, _display),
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
