"""Users' text, made safe for each format."""

import re
import unicodedata

_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
}
# LaTeX's default font encoding lacks these letters and accents.
_NEEDS_T1 = re.compile(r"\\(k|dh|DH|th|TH|dj|DJ|ng|NG|guil\w+|quote\w+base)\b")
# Latin letters, Greek letters, dashes and quotes, and the euro: what a bare LaTeX has commands for.
_PORTABLE = re.compile(
    "[\xa0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "Α-ΡΣ-Ωα-ω–—‘’“”„…€]"
)
# Control characters, lone surrogates and non-characters, none of which XML allows.
_ILLEGIBLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Markup anywhere; shorthands such as -- and ...; and what would start a list.
_TYPST = re.compile(r"""[\\#$*_@<>\[\]`~/=+"]|^\s*-|-(?=[-?\d])|\.(?=\.)|(?<=\d)\.(?!\d)""")


def legible(text: str) -> str:
    """The text with the replacement character for each one that no document can hold."""
    return _ILLEGIBLE.sub("\ufffd", text)


def typst_text(text: str) -> str:
    return _TYPST.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def typst_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def latex_text(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)


def _latex_character(character: str) -> str:
    if character.isascii():
        return _LATEX.get(character, character)
    if _PORTABLE.match(character):
        from pylatexenc.latexencode import unicode_to_latex  # slow to import, and seldom needed

        command = unicode_to_latex(character)
        encoding = r"\fontencoding{T1}\selectfont" if _NEEDS_T1.search(command) else ""
        return f"{{{encoding}{command}}}"
    # pdfLaTeX stops at a character that it has no glyph for; XeLaTeX and LuaLaTeX take it.
    return rf"{{\ifdefined\Umathcode {character}\else [U+{ord(character):04X}]\fi}}"


def markdown_text(text: str) -> str:
    """Escaped text. A dollar gets a span, in which GitHub and Jupyter do not look for maths."""
    escaped = re.sub(r"([\\`*_{}\[\]#|~^@])", r"\\\1", text)
    for character, entity in (
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("$", r"<span>\$</span>"),
    ):
        escaped = escaped.replace(character, entity)
    return escaped
