"""Expressions as text for a report, in the author's own symbols."""

from dataclasses import replace
from fractions import Fraction
from functools import cache

from flint import arb

from symboundary.algebra import written as w
from symboundary.algebra.evaluation import Interval
from symboundary.algebra.written import Expr
from symboundary.notation import symbols
from symboundary.notation.spelling import Spelling
from symboundary.notation.unicode import UnicodePrinter

_LONGEST = 240


@cache
def _spelling() -> Spelling:
    return Spelling(symbols.load("esl"))


def text_of(latex: str) -> str:
    return UnicodePrinter(_spelling()).symbol(latex).text


def _printable(node: Expr) -> Expr:
    """Entries that no author wrote are marked j, and what has no printed form gets one."""
    match node:
        case w.Named(name, _):
            return name
        case w.Name(spelling=str(spelt)):
            return replace(node, spelling=spelt.replace("ȷ", "j").replace("″", ""))
        case Interval(centre, _):
            return w.Number(centre)
        case w.Struck(inner):
            return _printable(inner)
        case w.Column(_, body):
            return w.Group(_printable(body))
        case w.OverFeatures(index, body) | w.ClassSum(index, body):
            return type(node)(index.replace("ȷ", "j").replace("″", ""), _printable(body))
    return w.map_children(node, _printable)


def shown(expression: Expr) -> str:
    text = UnicodePrinter(_spelling()).box(_printable(expression)).text
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def number(value: arb) -> str:
    """A short fraction where it is one, and otherwise six digits."""
    rough = float(value)
    if value.contains(0):
        return "0"
    if not 1e-300 < abs(rough) < 1e300:
        return str(value.str(6, radius=False)).replace("-", "−")
    short = Fraction(rough).limit_denominator(30)
    exact = short.denominator % 3 == 0 and abs(short - rough) < 1e-14
    return (str(short) if exact else f"{rough:.6g}").replace("-", "−")
