"""Typst's maths. Its font has the metrics of LaTeX's, so the widths are those of LaTeX."""

from dataclasses import replace

from symboundary.notation import tex
from symboundary.notation.boxes import Box, Height, glue
from symboundary.notation.escaping import typst_string
from symboundary.notation.latex_printer import LatexPrinter
from symboundary.notation.printer import Printed
from symboundary.notation.spelling import LOGARITHMS
from symboundary.notation.tex import TexAtom, TexSymbol
from symboundary.notation.unicode_printer import character

# The signs that LaTeX spells otherwise.
_SIGNS = {
    "/": r"\/",
    "cdot": " dot ",
    "times": " times ",
    "gap": " quad ",
    # Without something before it, the sign that follows would be set as a prefix.
    "indent": 'quad ""',
    "differential": " thin d ",
    "const": ' + "const"',
    "<=": " <= ",
    ">=": " >= ",
    "!=": " != ",
    "≈": " approx ",
}
# Each kind of bracket: the pair that grows with its content, and the two that may stand apart.
_BRACKETS = {
    "(": ("({})", r"\(", r"\)"),
    "[": ("[{}]", r"\[", r"\]"),
    "|": (" abs({})", 'class("opening", |)', 'class("closing", |)'),
    "‖": (" norm({})", 'class("opening", ‖)', 'class("closing", ‖)'),
}
_OPERATORS = "ln log lg exp arctan Pr det max min"
_COMMANDS = (
    {f"\\{name}": name for name in _OPERATORS.split()}
    | dict.fromkeys(tex.BOLD, "bold({})")
    | dict.fromkeys((*tex.SIZES, r"\!"), "")
    | {r"\mathbf": "upright(bold({}))", r"\mathrm": "upright({})", r"\mathit": "italic({})"}
    | {r"\mathsf": "upright(sans({}))", r"\mathtt": "mono({})", r"\mathcal": "cal({})"}
    | {r"\mathscr": "scr({})", r"\mathbb": "bb({})", r"\mathfrak": "frak({})"}
    | dict.fromkeys((r"\text", r"\textrm"), "{}")
    | {r"\textit": "italic({})", r"\textbf": "bold({})", r"\operatorname": "op({})"}
    | {r"\hat": "hat({})", r"\bar": "macron({})", r"\tilde": "tilde({})", r"\vec": "arrow({})"}
    | {r"\dot": "dot({})", r"\check": "caron({})", r"\overline": "overline({})"}
    | {r"\widehat": "hat({})", r"\widetilde": "tilde({})", r"\underline": "underline({})"}
    | {r"\sqrt": "sqrt({})", r"\frac": "frac({}, {})", r"\tfrac": "inline(frac({}, {}))"}
    | {r"\mid": "divides", r"\lvert": _BRACKETS["|"][1], r"\rvert": _BRACKETS["|"][2]}
    | {
        r"\,": "thin",
        "\\ ": "thin",
        r"\;": "thick",
        r"\quad": "quad",
        "~": "space",
        r"\dots": "...",
    }
)
# They would start code, a string, a fraction or a script, or need a partner.
_SPECIAL = set('#$"&@/_{}')
# In the argument of a function, a bare comma or semicolon would end it.
_IN_ARGUMENT = {mark: (TexAtom(Box("\\" + mark, 0)),) for mark in ",;"}


def _source(symbol: TexSymbol) -> str:
    """A symbol as Typst. Letters are kept apart, since together they would name a variable."""
    text, previous = "", None
    for atom in symbol:
        if atom != tex.SPACE:
            numeral = previous is not None and _is_digit(previous) and _is_digit(atom)
            tight = previous in (None, TexAtom("(")) or atom.head in (")", "'", ",", ";")
            text += ("" if numeral or tight else " ") + _atom(atom)
            previous = atom
    return text


def _is_digit(atom: TexAtom) -> bool:
    return atom.head in tuple("0123456789.") and not any(atom.parts)


def _atom(atom: TexAtom) -> str:
    scripts = (_script(mark, _source(s)) for mark, s in (("_", atom.below), ("^", atom.above)))
    return _nucleus(atom) + "".join(scripts)


def _script(mark: str, text: str) -> str:
    return text and mark + (text if len(text) == 1 and text.isalnum() else f"({text})")


def _nucleus(atom: TexAtom) -> str:
    if isinstance(atom.head, Box):
        return atom.head.text
    arguments = [_argument(atom, argument) for argument in atom.arguments]
    if atom.head == "":
        return "".join(arguments)
    if atom.head in _COMMANDS:
        return _COMMANDS[atom.head].format(*arguments)
    shown = character(atom.head) if atom.head.startswith("\\") else atom.head
    if not shown:
        raise tex.not_known(atom.head)
    if len(shown) > 1:
        return f"op({typst_string(shown)})"
    return "\\" + shown if shown in _SPECIAL else shown


def _argument(command: TexAtom, argument: TexSymbol) -> str:
    written = tex.latex(argument)
    word = command.head in (r"\mathrm", r"\mathit") and len(written) > 1 and written.isalnum()
    if word or command.head in tex.WORDS:
        return typst_string(character(written))
    return _source(tex.filled(argument, _IN_ARGUMENT))


class TypstPrinter(LatexPrinter):
    def typeset(self, symbol: TexSymbol) -> Box:
        expanded = self.spelling.notation.expand(symbol)
        # The bracket after a logarithm must not join its base.
        text = _source(expanded) + (" " if tex.mentions(expanded[-1:], *LOGARITHMS) else "")
        return replace(super().typeset(symbol), text=text)

    def sign(self, sign: str) -> Box:
        box = super().sign(sign)
        return replace(box, text=_SIGNS.get(sign, box.text))

    def between(self, left: Box, right: Box) -> Box:
        return Box(" ", 0.17 if right.height > Height.LINE else 0)

    def brackets(self, inner: Box, kind: str = "(") -> Box:
        pair, *sides = _BRACKETS[kind]
        whole = super().brackets(inner, kind)
        if inner.height > Height.LINE:
            sides = [f"stretch({side}, size: #2.4em)" for side in sides]
        opening, closing = (Box(f" {side} ", (whole.width - inner.width) / 2) for side in sides)
        return replace(
            whole, text=pair.format(inner.text), split=glue(opening, inner, closing).split
        )

    def superscript(self, base: Box, exponent: Box) -> Box:
        width = super().superscript(base, exponent).width - base.width
        return glue(base, Box(_script("^", exponent.text), width))

    def stacked(self, top: Box, bottom: Box) -> Box:
        return replace(super().stacked(top, bottom), text=f"frac({top.text}, {bottom.text})")

    def root(self, radicand: Printed) -> Box:
        return replace(super().root(radicand), text=f"sqrt({radicand[0].text})")

    def struck(self, inner: Box) -> Box:
        return replace(super().struck(inner), text=f"cancel({inner.text})")

    def matrix(self, rows: list[list[Box]]) -> Box:
        body = "; ".join(", ".join(entry.text for entry in row) for row in rows)
        text = f'mat(delim: "[", column-gap: #1em, {body})'
        whole = super().matrix(rows)
        small = [replace(box, text=f"script({text})") for box in (whole.split or list)()]
        return replace(whole, text=text, split=lambda: small)

    def big_operator(self, command: str, below: Box, above: Box) -> Box:
        name = {r"\sum": "sum", r"\prod": "product", r"\int": "integral"}[command]
        text = f"{name}{_script('_', below.text)}{_script('^', above.text)} "
        return replace(super().big_operator(command, below, above), text=text)
