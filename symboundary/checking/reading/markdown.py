"""Markdown as LaTeX with the same lines: code is blanked, and maths is left as it is."""

import html
import re

from markdown_it import MarkdownIt

_PARAGRAPH_TEXT = r"(?:[^\\$\n]|\\.|\n(?![ \t>]*\n))"
_PIECE = re.compile(
    r"""
      <!--(?P<comment>(?:(?!<!--).)*?)-->
    | \$`(?P<guarded>[^`\n]+)`\$
    | (?P<code>(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`))
    | (?P<escaped>\\\\\[(?:(?!\\\\\[).)*?\\\\\] | \\\\\((?:(?!\\\\\().)*?\\\\\))
    | (?P<maths>\$\$.+?\$\$ | \\\[(?:(?!(?<!\\)\\\[).)*?\\\] | \\\((?:(?!\\\().)*?\\\)
        | \\begin\{(?P<name>[A-Za-z]+\*?)\}(?:(?!\\begin\{(?P=name)\}).)*?\\end\{(?P=name)\}
        | \$(?![0-9][0-9.,]*[kKM]?\ [A-Za-z]{2}|[0-9][^$]*\s\$)"""
    + _PARAGRAPH_TEXT
    + r"""+\$(?![0-9])
        | ^%+\ *symboundary\ *:[^\n]* | \\[^\n])
    | (?P<heading>^\#{1,6}[ ])
    | (?P<special>\$(?!\$)|%)
    """,
    re.DOTALL | re.VERBOSE | re.MULTILINE,
)
_MATHS_FENCES = {"math", "{math}", "katex", "{=latex}", "{=tex}"}
_HOLDS_MATHS = re.compile(
    r"\$\$|\\\[|\\begin\{|\\[A-Za-z]+.*\$|\$.*\\[A-Za-z]|&\s*=|\\\\\s*$", re.M
)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:[-*+] +|\d+\. +)?((?:>[ \t]*)+)")


def as_latex(source: str) -> str:
    text = _without_code(source)

    def rewritten(match: re.Match[str]) -> str:
        if (comment := match["comment"]) is not None:
            said = " ".join(comment.split())
            mark = (
                rf"\symboundary{{{said[12:]}}}" if said.lower().startswith("symboundary:") else ""
            )
            return mark + "\n" * comment.count("\n")
        if match["guarded"]:
            return f"${match['guarded']}$"
        if match["escaped"]:
            return re.sub(r"\\([\\_*])", r"\1", match[0])
        if match["maths"]:
            before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
            return _maths(match[0], before)
        return r"\section " if match["heading"] else "\\" + match[0] if match["special"] else " "

    return _PIECE.sub(rewritten, text)


def _maths(source: str, before: str) -> str:
    """Inside a block quote, each further line starts with marks that are not inequalities."""
    if quoted := _QUOTE_MARKS.match(before):
        source = re.sub(rf"\n(?:[ \t]*>){{1,{quoted[1].count('>')}}}", "\n", source)
    source = re.sub(r"&(?:amp|lt|gt);", lambda entity: html.unescape(entity[0]), source)
    return source.replace(r"\_", "_")


def _without_code(source: str) -> str:
    lines = source.split("\n")
    for block in MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(source):
        if block.map is None or block.type not in ("fence", "code_block"):
            continue
        first, last = block.map
        # What is merely indented, as under a list item, is more often maths than code.
        if block.type == "code_block" and _HOLDS_MATHS.search(block.content):
            continue
        if block.type == "code_block" and "\n".join(lines[:first]).count("$$") % 2:
            continue
        kept = []
        if block.info.strip() in _MATHS_FENCES:
            body = block.content.removesuffix("\n").split("\n")
            raw = block.info.startswith("{=") or "$$" in block.content
            kept = ["", *body] if raw else ["$$", *body[:-1], body[-1] + "\n$$"]
        kept = "\n".join(kept).split("\n")
        lines[first:last] = (kept + [""] * (last - first))[: last - first]
    return "\n".join(lines)
