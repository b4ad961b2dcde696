"""The words in a figure. A user's text stays apart from maths, so no back end can misread it."""

import re
from dataclasses import dataclass
from decimal import Decimal

# Longer names would push the legend off the page.
_MAX_NAME = 28


@dataclass(frozen=True)
class Maths:
    latex: str

    def parts(self) -> tuple[str, str]:
        """In Unicode: the symbol, and its subscript."""
        from pylatexenc.latex2text import LatexNodes2Text  # LaTeX output has no need of it

        split = re.fullmatch(r"(.+)_\{?(\w+)\}?", self.latex)
        base, subscript = split.groups() if split else (self.latex, "")
        return LatexNodes2Text().latex_to_text(base).replace("-", "−"), subscript


Lettering = tuple[str | Maths, ...]


def shortened(name: str) -> str:
    """The end is kept, since that is where long names tend to differ."""
    half = _MAX_NAME // 2
    return name if len(name) <= _MAX_NAME else f"{name[: half - 1]}...{name[2 - half :]}"


def numeral(value: Decimal) -> str:
    """Written out, or as 2.5e-9 if that is much shorter."""
    digits = "".join(map(str, value.as_tuple().digits)).rstrip("0")
    if not digits:
        return "0"
    written, brief = f"{value:f}", f"{value:.{len(digits) - 1}e}".replace("e+", "e")
    written = written.rstrip("0").rstrip(".") if "." in written else written
    return written if len(written) <= len(brief) + 4 else brief
