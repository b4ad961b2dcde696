"""A document as the output of a notebook's cell, in the form that each front end prefers.

Browsers take the HTML, whose MathML needs no MathJax. nbconvert's LaTeX and PDF take the LaTeX.
"""

import base64
from dataclasses import replace
from html import escape

from symboundary.document.blocks import Document
from symboundary.figures import svg
from symboundary.figures.scene import Scene
from symboundary.formats import html, latex, markdown, text
from symboundary.formats.options import Options

_SWITCH = """<style>
.symboundary-plain { display: none !important; }
.symboundary-typeset { display: block !important; }
.symboundary-typeset math { font-size: 1.12em; }
</style>
"""


def as_html(document: Document, options: Options) -> str:
    """The document in HTML, with plain text for an untrusted notebook, which loses MathML."""
    typeset = html.render(document, replace(options, fragment=True))
    plain = escape(text.render(document, options))
    return (
        f'{_SWITCH}<pre class="symboundary-plain">{plain}</pre>\n'
        f'<div class="symboundary-typeset" style="display:none">\n{typeset}</div>'
    )


def as_latex(document: Document, options: Options) -> str:
    """The document as a LaTeX fragment that loads its own packages."""
    fragment = latex.render(document, replace(options, fragment=True).for_web())
    return "\n".join([latex.LATE_CANCEL, latex.LATE_TIKZ, fragment])


def as_markdown(document: Document, options: Options) -> str:
    """The document as Markdown, with its figures inside it."""

    def embedded(scene: Scene) -> str:
        encoded = base64.b64encode(svg.document(scene).encode()).decode()
        return f"data:image/svg+xml;base64,{encoded}"

    return markdown.Markdown(document, replace(options, fragment=True), embedded).render()
