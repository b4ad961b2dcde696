"""Users' text, made safe for LaTeX and Markdown."""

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
_PORTABLE = ((0xA0, 0x17F), (0x391, 0x3A9), (0x3B1, 0x3C9), (0x2013, 0x2026), (0x20AC, 0x20AC))


def latex_text(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)


def _latex_character(character: str) -> str:
    if character.isascii():
        return _LATEX.get(character, character)
    if any(low <= ord(character) <= high for low, high in _PORTABLE):
        from pylatexenc.latexencode import unicode_to_latex  # slow to import, and seldom needed

        command = unicode_to_latex(character, unknown_char_warning=False)
        if command.isascii() and not re.search(
            r"\\(texth|textnh|textk|text[Hh]|fontenc|hbar)", command
        ):
            encoding = r"\fontencoding{T1}\selectfont" if _NEEDS_T1.search(command) else ""
            return f"{{{encoding}{command}}}"
    # pdfLaTeX stops at a character that it has no glyph for; XeLaTeX and LuaLaTeX take it.
    return rf"{{\ifdefined\Umathcode {character}\else [U+{ord(character):04X}]\fi}}"


def markdown_text(text: str) -> str:
    """A dollar is given a span of its own, where GitHub and Jupyter do not look for maths."""
    escaped = re.sub(r"([\\`*_{}\[\]#|~^@])", r"\\\1", text)
    for character, entity in (
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("$", r"<span>\$</span>"),
    ):
        escaped = escaped.replace(character, entity)
    return escaped
