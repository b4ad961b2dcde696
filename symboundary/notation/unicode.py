"""Unicode text for the terminal, with widths in characters."""

import re
import unicodedata
from functools import cache

from symboundary.notation.boxes import Box, glue
from symboundary.notation.printer import Binding, Printed, Printer

_STROKE = "\u0336"
_SCRIPTS = {
    "_": dict(
        zip("0123456789+−=()aehijklℓmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
    "^": dict(zip("0123456789+−()dijknptDT⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵈⁱʲᵏⁿᵖᵗᴰᵀᵀ", strict=True)),
}
_SIGNS = {
    "-": " − ",
    "negative": "−",
    "/": "/",
    ",": ", ",
    "space": " ",
    "cdot": "·",
    "times": " × ",
    "gap": "  ",
    "indent": "  ",
    "const": " + const",
    "<=": " ≤ ",
    ">=": " ≥ ",
    "!=": " ≠ ",
}
_CLOSING = {"(": ")", "[": "]"}
_OWN_READINGS = {"lvert": "|", "rvert": "|", "mid": "|", "Pr": "Pr", "top": "⊤", "intercal": "⊤"}


def _box(text: str) -> Box:
    return Box(text, sum(not unicodedata.combining(character) for character in text))


def _script(mark: str, text: str) -> str:
    letters = text.replace(" ", "")
    if all(letter in _SCRIPTS[mark] for letter in letters):
        return "".join(_SCRIPTS[mark][letter] for letter in letters)
    return mark + (letters if len(letters) == 1 else f"{{{letters}}}")


@cache
def _reading(latex: str) -> str:
    """A symbol's LaTeX as text. Fonts are dropped, since terminals lack most of them."""
    if re.fullmatch(r"[\d.]+", latex):
        return latex
    from pylatexenc.latex2text import LatexNodes2Text  # only this format needs it

    def plain(part: str) -> str:
        part = re.sub(r"\\(math(bf|sf|rm|it)|boldsymbol|bm|operatorname)\b", "", part)
        part = re.sub(r"\\(\w+)", lambda m: _OWN_READINGS.get(m[1], m[0]), part)
        text = LatexNodes2Text(strict_latex_spaces="macros").latex_to_text(part.replace(" ", "{} "))
        return str(text).replace("-", "−").replace("'", "′")

    parts = re.split(r"([_^])(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|.)", latex)
    scripts = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    text = plain(parts[0]) + "".join(_script(m, plain(s)) + plain(rest) for m, s, rest in scripts)
    return re.sub(r"^\| (.*) \|$", r"|\1|", text)


class UnicodePrinter(Printer):
    def symbol(self, latex: str) -> Box:
        return _box(_reading(self.spelling.notation.expand(latex)))

    def sign(self, sign: str) -> Box:
        return _box(_SIGNS.get(sign, f" {sign} "))

    def between(self, left: Box, right: Box) -> Box:
        wordy = re.match(r"[a-z]{2}|[∑∏]", right.text) or re.search(
            r"([a-z]{2}|[_^√]\w+)$", left.text
        )
        return _box(" " if wordy else "")

    def brackets(self, inner: Box, kind: str = "(") -> Box:
        return glue(_box(kind), inner, _box(_CLOSING.get(kind, kind)))

    def superscript(self, base: Box, exponent: Box) -> Box:
        script = _script("^", exponent.text).replace("{", "(").replace("}", ")")
        return glue(base, _box(script))

    def stacked(self, top: Box, bottom: Box) -> Box | None:
        return _box("½") if (top.text, bottom.text) == ("1", "2") else None

    def root(self, radicand: Printed) -> Box:
        inner, binding = radicand
        return glue(_box("√"), inner if binding == Binding.ATOM else self.brackets(inner))

    def struck(self, inner: Box) -> Box:
        return Box("".join(character + _STROKE for character in inner.text), inner.width)

    def matrix(self, rows: list[list[Box]]) -> None:
        return None

    def big_operator(self, latex: str, index: str, last: str) -> Box:
        return _box(("∑" if latex == r"\sum" else "∏") + _script("_", _reading(index)) + " ")
