"""Unicode text for the terminal."""

import textwrap
from itertools import count

from symboundary.derivation.document import Display, Document, Heading, Paragraph, Text
from symboundary.export.options import CHARACTERS_PER_EM, Options
from symboundary.notation import layout
from symboundary.notation.prose import sentence
from symboundary.notation.unicode import UnicodePrinter

_INDENT = "    "
_BOX_EDGES = 2
_GLUE = "\x00"


def render(document: Document, options: Options) -> str:
    printer = UnicodePrinter(options.spelling(document), options.digits)
    columns = round(options.width * CHARACTERS_PER_EM)
    room = int(options.formula_width * CHARACTERS_PER_EM + 0.01) - len(_INDENT)

    def wrapped(text: Text) -> list[str]:
        def unbroken(formula: str) -> str:
            return formula.replace(" ", _GLUE) if len(formula) < columns / 2 else formula

        lines = textwrap.wrap(
            sentence(printer, text, str, unbroken), columns, break_on_hyphens=False
        )
        return [line.replace(_GLUE, " ") for line in lines]

    def heading(text: Text, rule: str) -> list[str]:
        lines = wrapped(text)
        return [*lines, rule * max(map(len, lines))]

    parts, numbers = [heading(document.title, "=")], count(1)
    for block in options.blocks(document):
        if isinstance(block, Heading):
            parts.append(heading(block.text, "-"))
        elif isinstance(block, Paragraph):
            parts.append(wrapped(block.text))
        elif isinstance(block, Display):
            parts.append(_display(layout.arrange(printer, block, room - _BOX_EDGES * block.boxed)))
            if options.label_prefix is not None:
                parts[-1][-1] += f"  ({next(numbers)})"
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def _display(table: layout.Table) -> list[str]:
    margin = max(int(left.width) for left, _ in table.rows)
    lines = [
        " " * (margin - int(left.width)) + left.text + right.text for left, right in table.rows
    ]
    if table.boxed:
        widths = [margin + int(right.width) for _, right in table.rows]
        inside = [f"│ {t}{' ' * (max(widths) - n)} │" for t, n in zip(lines, widths, strict=True)]
        rule = "─" * (max(widths) + 2)
        lines = [f"┌{rule}┐", *inside, f"└{rule}┘"]
    return [(_INDENT + line).rstrip() for line in lines]
