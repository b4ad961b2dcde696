"""The commands and environments that give a document its structure."""

import re

from symboundary.reading.tokens import commands

# A heading's level is 1 for a chapter, 2 for a section, and so on.
COMMANDS = {r"\part": 1, r"\chapter": 1, r"\section": 2, r"\subsection": 3, r"\subsubsection": 4}
COMMANDS |= {r"\paragraph": 5, r"\subparagraph": 6}
# A numbered item has this level, and one more for each numbered list around its own.
ITEM = 9
NUMBERED_LISTS = {"enumerate", "compactenum", "parts", "subparts", "questions", "tasks"}
OTHER_LISTS = {"itemize", "description", "compactitem"}
ITEMS = {r"\item", r"\part", r"\subpart", r"\task"}
# What stands between two cells of a notebook. No formula runs past it.
CELL_END = r"\endofcell"
# What a numbered item of Markdown becomes; its argument is how many lists lie around its own.
MARKDOWN_ITEM = r"\numbereditem"
# Each begins a unit, which lies one level below the heading before it.
UNITS = {r"\question", r"\problem", r"\exercise", r"\frame"}

# With `math`, these hold formulas; the second row is at home inside them, but is found alone too.
DISPLAYS = {
    *("equation", "align", "gather", "multline", "flalign", "alignat", "eqnarray", "displaymath"),
    *("aligned", "split", "gathered", "alignedat", "IEEEeqnarray", "dmath", "empheq", "math"),
}
# The first argument of these is no prose.
REFERENCES = commands(
    "label ref eqref cref autoref pageref cite citep citet includegraphics hypertarget index "
    "vspace hspace color textcolor setlength setcounter usepackage bibliography"
)

_UNIT_WORDS = "problem|exercise|question|example|task|aufgabe|beispiel|exercice|exemple|ejercicio"
_UNIT = re.compile(rf"\w*({_UNIT_WORDS})|frame|slide|ex|exer|exmp|prob", re.IGNORECASE)
_TYPED_TITLE = re.compile(
    rf"(({_UNIT_WORDS}|q|ex|例题?|习题|問題?)\.? ?\d[\d.]*\b.*|\d[\d.]*[.):]|example\W*)",
    re.IGNORECASE,
)


def is_unit(environment: str) -> bool:
    """Whether it is a frame, an exercise or the like."""
    return bool(_UNIT.fullmatch(environment.rstrip("*")))


def is_title(bold: str) -> bool:
    """Whether bold words at the start of a line, such as "Question 4", serve as a heading."""
    return bool(_TYPED_TITLE.fullmatch(bold.strip()))
