"""One self-contained HTML page: MathML and inline SVG, with no script and nothing to fetch."""

from html import escape
from itertools import count

from symboundary.derivation.document import Display, Document, Figure, Heading, Paragraph, Text
from symboundary.export import latex, mathml
from symboundary.export.figures import svg
from symboundary.export.options import Options
from symboundary.notation.latex import LatexPrinter
from symboundary.notation.prose import sentence
from symboundary.notation.unicode import UnicodePrinter

# What fits on a screen 360 pixels wide, in em.
_PHONE_WIDTH = 20.0

_STYLE = """\
.symboundary math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
.symboundary p math { max-width: 100%; overflow: auto hidden; vertical-align: baseline; }
.symboundary .equation { display: flex; align-items: center; gap: .5em; margin: .7em 0;
  break-inside: avoid; }
.symboundary .equation > div { flex: 1; min-width: 0; overflow: auto hidden; padding: .25em 0; }
.symboundary .narrow { display: none; }
.symboundary figure { margin: 1em 0; text-align: center; break-inside: avoid; }
.symboundary svg { max-width: 100%; height: auto; }
@media screen and (max-width: 42em) {
  .symboundary .wide { display: none; }
  .symboundary .narrow { display: block; }
}"""
_PAGE_STYLE = """\
body { margin: 2em auto; padding: 0 1em; color: #111; background: #fff; overflow-wrap: break-word;
  font: 17px/1.5 "Latin Modern Roman", "STIX Two Text", Cambria, Georgia, serif; }
h1 { font-size: 1.45em; line-height: 1.3; } h2 { font-size: 1.15em; break-after: avoid; }
@media screen and (max-width: 42em) { body { font-size: 15px; margin-top: 1em; } }
@media print { body { font-size: 11pt; margin: 0 auto; } }"""


def render(document: Document, options: Options) -> str:
    spelling = options.without_macros().spelling(document)
    printer = LatexPrinter(spelling, options.digits)

    def prose(text: Text) -> str:
        return sentence(printer, text, escape, mathml.inline)

    level = 2 if options.fragment else 1
    parts, numbers = [f"<h{level}>{prose(document.title)}</h{level}>"], count(1)
    for block in options.blocks(document):
        match block:
            case Heading(text):
                parts.append(f"<h{level + 1}>{prose(text)}</h{level + 1}>")
            case Paragraph(text):
                parts.append(f"<p>{prose(text)}</p>")
            case Display():
                parts.append(_equation(printer, block, options, next(numbers)))
            case Figure(parameters, labels, pair):
                picture = svg.inline(parameters, pair, labels=list(map(spelling.of_class, labels)))
                parts.append(f"<figure>{picture}</figure>")
    article = "\n".join(['<article class="symboundary">', *parts, "</article>"])
    if options.fragment:
        return f"<style>\n{_STYLE}\n</style>\n{article}\n"
    title = sentence(UnicodePrinter(spelling), document.title, escape, escape)
    return f"""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>{title}</title>
<style>
body {{ max-width: {options.width + 3:g}em; }}
{_PAGE_STYLE}
{_STYLE}
</style>
</head>
<body>
{article}
</body>
</html>
"""


def _equation(printer: LatexPrinter, display: Display, options: Options, number: int) -> str:
    """Browsers do not break MathML, so a long display is set twice, and the screen picks one."""
    phone = options.formula_width - max(0, options.width - _PHONE_WIDTH)
    wide, narrow = (
        mathml.block(latex.arrange(printer, display, width))
        for width in (options.formula_width, phone)
    )
    body = f"<div>{wide}</div>"
    if narrow != wide:
        body = f'<div class="wide">{wide}</div>\n<div class="narrow">{narrow}</div>'
    if options.label_prefix is None:
        return f'<div class="equation">{body}</div>'
    return f'<div class="equation" id="{options.label_prefix}:{number}">{body}({number})</div>'
