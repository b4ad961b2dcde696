"""Unicode text for the terminal, with widths in characters."""

import re
import unicodedata
from functools import cache

from symboundary.notation import tex
from symboundary.notation.boxes import Box, glue
from symboundary.notation.printer import Binding, Printed, Printer
from symboundary.notation.tex import TexAtom, TexSymbol

_STROKE = "\u0336"
_SCRIPTS = {
    "_": dict(
        zip("0123456789+−=()aehijklℓmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
    "^": dict(zip("0123456789+−()dijknptDT⊤′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵈⁱʲᵏⁿᵖᵗᴰᵀᵀ′*", strict=True)),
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
    "differential": " d",
    "const": " + const",
    "<=": " ≤ ",
    ">=": " ≥ ",
    "!=": " ≠ ",
}
_CLOSING = {"(": ")", "[": "]"}
_OWN_READINGS = {"-": "−", "'": "′", r"\prime": "′", r"\Pr": "Pr", r"\top": "⊤", r"\intercal": "⊤"}
_OWN_READINGS |= dict.fromkeys((r"\lvert", r"\rvert", r"\mid"), "|") | dict.fromkeys(tex.SIZES, "")


def _box(text: str) -> Box:
    return Box(text, sum(not unicodedata.combining(character) for character in text))


def _script(mark: str, text: str) -> str:
    letters = text.replace(" ", "")
    if all(letter in _SCRIPTS[mark] for letter in letters):
        return "".join(_SCRIPTS[mark][letter] for letter in letters)
    return mark + (letters if len(letters) == 1 else f"{{{letters}}}")


@cache
def character(command: str) -> str:
    """What a piece of LaTeX such as \\mu or \\hat{x} shows; nothing if it is unknown."""
    from pylatexenc.latex2text import LatexNodes2Text  # slow to import, and LaTeX needs none of it

    return _OWN_READINGS.get(command) or str(LatexNodes2Text().latex_to_text(command))


def _reading(symbol: TexSymbol) -> str:
    """A symbol as text. Fonts are dropped, since terminals lack most of them."""
    text = "".join(
        _nucleus(atom) + _script("_", _reading(atom.below)) + _script("^", _reading(atom.above))
        for atom in symbol
    )
    return re.sub(r"^\| (.*) \|$", r"|\1|", text)


def _nucleus(atom: TexAtom) -> str:
    if isinstance(atom.head, Box):
        return atom.head.text
    arguments = list(map(_reading, atom.arguments))
    if atom.head in ("", *tex.FONTS):
        return "".join(arguments)
    if atom.head in _OWN_READINGS or not atom.head.startswith("\\"):
        return _OWN_READINGS.get(atom.head, atom.head)
    return character(atom.head + "".join(f"{{{argument}}}" for argument in arguments))


class UnicodePrinter(Printer):
    def typeset(self, symbol: TexSymbol) -> Box:
        return _box(_reading(self.spelling.notation.expand(symbol)))

    def sign(self, sign: str) -> Box:
        return _box(_SIGNS.get(sign, f" {sign} "))

    def between(self, left: Box, right: Box) -> Box:
        wordy = re.match(r"[a-z]{2}|[∑∏∫]", right.text) or re.search(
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

    def big_operator(self, command: str, below: Box, above: Box) -> Box:
        if command == r"\int":
            return _box(f"∫[{below.text}, {above.text}] ")
        return _box(character(command) + _script("_", below.text.removesuffix("=1")) + " ")
