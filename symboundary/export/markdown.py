"""Markdown whose maths shows in KaTeX, Quarto, GitHub and Jupyter."""

import re
from collections.abc import Callable
from itertools import count

from symboundary.derivation.document import (
    Directive,
    Display,
    Document,
    Figure,
    Heading,
    Paragraph,
    Text,
)
from symboundary.export import latex
from symboundary.export.options import Options
from symboundary.notation.escaping import markdown_text
from symboundary.notation.latex import LatexPrinter
from symboundary.notation.layout import Table
from symboundary.notation.prose import sentence

# From a figure and the LaTeX of its classes, gives the address of its image, if it has one.
Illustrator = Callable[[Figure, list[str]], str]


def _tagged(table: Table, number: int | None) -> str:
    return latex.formula(table) + (rf" \tag{{{number}}}" if number else "")


def render(
    document: Document,
    options: Options,
    illustrate: Illustrator | None = None,
    dialect: type[LatexPrinter] = LatexPrinter,
    display: Callable[[Table, int | None], str] = _tagged,
) -> str:
    """A Markdown file cannot hold an image, so figures appear only with `illustrate`."""
    printer = dialect(options.without_macros().spelling(document), options.digits)

    def prose(text: Text) -> str:
        return sentence(printer, text, markdown_text, _inline)

    level = "##" if options.fragment else "#"
    parts, numbers = [f"{level} {prose(document.title)}"], count(1)
    for block in options.blocks(document):
        match block:
            case Heading(text):
                parts.append(f"{level}# {prose(text)}")
            case Paragraph(text):
                parts.append(prose(text))
            case Display():
                table = latex.arrange(printer, block, options.formula_width)
                number = None if options.label_prefix is None else next(numbers)
                parts.append(f"$$\n{display(table, number)}\n$$")
            case Directive(words):
                parts.append(f"<!-- symboundary: {words} -->")
            case Figure() if illustrate:
                address = illustrate(block, list(map(printer.spelling.of_class, block.labels)))
                parts += [f"![The decision regions]({address})"] * bool(address)
    return "\n\n".join(parts) + "\n"


def _inline(formula: str) -> str:
    # GitHub reads emphasis before maths. An underscore after a space cannot close any.
    return "$" + re.sub(r"_(?=[{\\])", " _", formula.strip()) + "$"
