"""Typst: one file that needs no package, with its figures in it."""

from collections.abc import Iterator
from itertools import pairwise, starmap

from symboundary.document.blocks import CurvePlot, Display, Document, Figure, Text
from symboundary.figures import svg
from symboundary.formats import table_fitting
from symboundary.formats.options import WIDTHS, Options
from symboundary.formats.renderer import Renderer
from symboundary.notation.escaping import typst_string, typst_text
from symboundary.notation.typst_printer import TypstPrinter

_BOXED = """\
#let boxed(body) = rect(stroke: 0.4pt, inset: 0.5em,
  math.equation(block: true, numbering: none, body.body))"""
_A4_POINTS, _MARGINS = 595, 100


def render(document: Document, options: Options) -> str:
    """The document as Typst."""
    rules = [_BOXED]
    if options.label_prefix is not None:
        rules.append('#set math.equation(numbering: "(1)", number-align: bottom)')
    blocks = _Typst(document, options.without_macros()).body()
    body = "\n\n".join(["\n".join(rules), *starmap(_kept_with, pairwise([*blocks, ""]))])
    if options.fragment:
        # The brackets keep the rules from the text that follows.
        return f"#[\n{body}\n]\n"
    line = 10 * max(options.width, WIDTHS["article"])
    paper = max(_A4_POINTS, line + _MARGINS)
    return f"""\
#set page(width: {paper:g}pt, margin: (x: {(paper - line) / 2:g}pt, y: 3cm), numbering: "1")
#set text(font: "New Computer Modern", size: 10pt)
#set par(justify: true)
#show selector(heading).or(table): set par(justify: false)
#show heading: set block(above: 1.5em, below: 1em)
{body}
"""


def _kept_with(block: str, following: str) -> str:
    """The block, made to stay on the page of the next one if it is a sentence before a formula."""
    leads = following.startswith("$ ") and not block.startswith(("$ ", "#", "="))
    return f"#block(sticky: true)[{block}]" if leads else block


class _Typst(Renderer):
    printer_type = TypstPrinter

    def words(self, text: str) -> str:
        return typst_text(text)

    def maths(self, formula: str) -> str:
        return f"${formula.strip()}$"

    def bold(self, text: str) -> str:
        return f"#strong[{text}]"

    def bold_line(self, text: str) -> str:
        return f"#block(sticky: true, strong[{text}])"

    def heading(self, text: str, level: int) -> str:
        return f"{'=' * (level + 1)} {text}"

    def lettered(self, items: list[tuple[str, str]]) -> Iterator[str]:
        entries = "".join(f"  [{text}],\n" for _, text in items)
        yield f'#enum(numbering: "(a)", tight: false,\n{entries})'

    def display(self, display: Display, number: int | None) -> str:
        lines = self.lines(display)
        rows = (f"{a.text} &{b.text}" if lines.aligned else b.text for a, b in lines.rows)
        formula = "$ " + " \\\n  ".join(row.strip() for row in rows) + " $"
        formula = f"$ #boxed({formula}) $" if lines.boxed else formula
        formula = f"{formula} <{self.options.label_prefix}:{number}>" if number else formula
        if lines.may_span_pages:
            return f"#[#show math.equation: set block(breakable: true)\n{formula}]"
        return formula

    def table(self, panel: table_fitting.TablePanel) -> str:
        def cells(row: tuple[Text, ...]) -> str:
            return ", ".join(f"[{self.prose(cell)}]" for cell in row)

        rule = "table.hline(stroke: 0.4pt)"
        head = [f"table.header({cells(panel.header)})", rule] if panel.header else []
        settings = f"columns: {len(panel.widths)}, align: left, stroke: none"
        entries = ",\n  ".join([settings, rule, *head, *map(cells, panel.rows), rule])
        return f"#align(center, table({entries}))"

    def figure(self, block: Figure | CurvePlot) -> str:
        if (scene := self.scene(block)) is None:
            return ""
        picture = typst_string(svg.document(scene))
        return f'#align(center, image(format: "svg", width: 100%, bytes({picture})))'
