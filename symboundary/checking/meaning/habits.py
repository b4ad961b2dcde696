"""What a document's symbols stand for, as far as a look at all of it tells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from symboundary.checking.reading import cues
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading.layout import Statement

POINTS = ("x", "X")
PROBABILITIES = ("P", "p", "Pr", "Prob", "prob", "f")
NORMALS = ("N", "Normal", "Norm", "Gauss", "Gaussian", "MVN")
INDEX_LETTERS = set("ijklcmnyabrs")
_CLASS_CARRIERS = set("ωwCcHGyYΩΠπS")
_PARAMETERS = set("θΘφμΣσDπβ")
_ROLES = {"μ": "mean", "Σ": "covariance", "σ": "deviation"}
# What a letter usually is, where the usual letter for that role is not in use.
_STAND_INS = {"m": "mean", "u": "mean", "M": "mean", "S": "covariance", "C": "covariance"}
_STAND_INS |= {"K": "covariance", "V": "covariance", "s": "deviation"}
_GUESSES = _STAND_INS | {"Λ": "precision", "Ω": "precision", "v": "variance"}
_GUESSES |= dict.fromkeys("qαθρ", "prior")


def label(index: str) -> str:
    """Classes called + and − are the classes +1 and −1."""
    return {"+": "1", "-": "-1"}.get(index, index)


def is_variable(index: str) -> bool:
    """Whether the label stands for any class, as k does, and not for one, as 1 and A do."""
    return index.rstrip("'′") in INDEX_LETTERS or index in ("Y", "ω", "C", "p", "q")


def is_point(node: t.Node) -> bool:
    if isinstance(node, t.Event):
        return is_point(node.variable)
    return isinstance(node, t.Symbol) and node.letter in POINTS


def class_named(node: t.Node) -> str | None:
    """The class in y = 1, ω₂, Cₖ, k or spam."""
    match node:
        case t.Event(variable, value):
            inside = is_point(variable) and isinstance(value, t.Symbol) and not is_point(value)
            return class_named(value) if inside or not is_point(variable) else None
        case t.Numeral(digits) if digits.isdecimal():
            return digits
        case t.Terms((sign,), (t.Numeral(digits),)) if digits.isdecimal():
            return digits if sign == "+" else sign + digits
        case t.Form("transpose", (t.Symbol(letter, ()),)):
            return letter + "'"
        case t.Symbol(letter, (index,)) if letter in _CLASS_CARRIERS or len(letter) > 1:
            return label(index)
        case t.Symbol(letter, ()) if letter not in POINTS and letter not in _PARAMETERS:
            return label(re.sub(r"^[Cc]lass ?(?=.)", "", letter))
        case t.Factors(_, (t.Symbol("class" | "Class"), named)):
            return class_named(named)
    return None


def calls(node: t.Node) -> Iterator[tuple[t.Symbol, t.Bracket]]:
    """Each symbol with the bracket that follows it."""
    for part in t.walk(node):
        if isinstance(part, t.Factors):
            for head, rest in zip(part.factors, part.factors[1:], strict=False):
                if isinstance(head, t.Symbol) and isinstance(inner := t.core(rest), t.Bracket):
                    yield head, inner


@dataclass(frozen=True)
class Look:
    """What one side shows at a glance."""

    # x appears other than as the argument of a function.
    explicit: bool
    vectors: bool
    scalars: bool
    features: frozenset[str]


def look(node: t.Node) -> Look:
    parts = list(t.walk(node))
    arguments = {
        id(inner)
        for head, bracket in calls(node)
        for item in bracket.items
        if head.letter in PROBABILITIES + NORMALS or is_point(item)
        for inner in t.walk(item)
    }
    symbols = [part for part in parts if isinstance(part, t.Symbol)]
    points = [symbol for symbol in symbols if symbol.letter in POINTS]
    features = {i for p in points if not p.bold and not p.accent for i in p.indices if i != "0"}
    vectors = (
        bool(features)
        or any(symbol.bold or symbol.letter in "ΣI" for symbol in symbols)
        or any(t.is_form(part, "transpose", "norm") or isinstance(part, t.Table) for part in parts)
        or any(isinstance(part, t.Bracket) and part.opener == "⟨" for part in parts)
        or any(
            isinstance(part, t.Function)
            and part.name in ("∑", "∏")
            and any(len(symbol.indices) > 1 for symbol in symbols)
            for part in parts
        )
    )
    squared = any(
        isinstance(part, t.Raised)
        and part.exponent == t.Numeral("2")
        and not t.is_form(part.base, "bars")
        and any(s.letter in "xXμ" and len(s.indices) < 2 for s in t.symbols(part.base))
        for part in parts
    )
    explicit = any(id(point) not in arguments for point in points)
    return Look(explicit, vectors, squared and not vectors, frozenset(features))


def _sizes(parts: list[t.Node], prose: str) -> Iterator[str]:
    """The letters for the dimension, as in ℝᵐ, (2π)^{m/2} and a sum of xⱼ up to m."""
    yield from re.findall(r"§R\^([A-Za-z])§", prose)
    for part in parts:
        if isinstance(part, t.Raised) and t.symbols(part.base) in (
            [t.Symbol("R")],
            [t.Symbol("π")],
        ):
            yield from (symbol.letter for symbol in t.symbols(part.exponent))
        elif isinstance(part, t.Form) and part.parts[1:] == (t.Numeral("2"),):
            yield from (letter for letter in "pnD" if part.parts[0] == t.Symbol(letter))
        elif isinstance(part, t.Factors):
            for size, log in pairwise(part.factors):
                if log == t.Function("log") and size in [t.Symbol(k) for k in "pnD"]:
                    yield from (symbol.letter for symbol in t.symbols(size))
            for big in part.factors:
                if (
                    isinstance(big, t.Function)
                    and isinstance(big.upper, t.Symbol)
                    and set(big.indices) & look(part).features
                    and not big.upper.indices
                ):
                    yield big.upper.letter


def _as_matrices(node: t.Node) -> tuple[t.Node, ...]:
    match node:
        case t.Raised(base, _) | t.Form("bars" | "transpose", (base,)):
            return (base,)
        case t.Factors(_, factors):
            return tuple(after for row, after in pairwise(factors) if t.is_form(row, "transpose"))
    return ()


def _spectral(node: t.Node) -> tuple[str, str] | None:
    """The orthogonal and the diagonal matrix in an eigendecomposition, UDUᵀ."""
    match node:
        case t.Factors(_, (t.Symbol() as turn, t.Symbol(middle), t.Form("transpose", (again,)))):
            if turn == again and turn.letter in "UQVPEΓΦ" and middle in "DΛ":
                return turn.letter, middle
    return None


class Habits:
    def __init__(self, statements: Iterable[Statement], prose: str) -> None:
        statements = list(statements)
        self._nodes = [s.node for statement in statements for s in statement.sides if s.node]
        parts = [part for node in self._nodes for part in t.walk(node)]
        self._symbols = {part for part in parts if isinstance(part, t.Symbol)}
        self._letters = {symbol.letter for symbol in self._symbols}
        self._said = cues.roles(prose)
        self.orders_parameters = cues.orders_parameters(prose)
        self.has_costs = cues.mentions_costs(prose)
        # The letters p of which 1 − p is taken.
        self.complemented = {
            part.terms[1].letter
            for part in parts
            if isinstance(part, t.Terms) and part.signs == ("+", "-")
            if part.terms[0] == t.Numeral("1") and isinstance(part.terms[1], t.Symbol)
            if not part.terms[1].indices
        }
        self.features = {
            symbol.indices[0]
            for symbol in self._symbols
            if symbol.letter in POINTS and symbol.indices and symbol.indices[0].isalpha()
        }
        self.columns = {
            part.parts[0].letter
            for part in parts
            if isinstance(part, t.Form) and part.name in ("transpose", "norm")
            if isinstance(part.parts[0], t.Symbol)
        }
        pairs = [s.indices for s in self._symbols if s.letter in "μσ" and len(s.indices) == 2]
        self.feature_first = (
            sum((first in self.features) - (second in self.features) for first, second in pairs) > 0
        )
        self.subscripts = {label(index) for symbol in self._symbols for index in symbol.indices}
        self.has_variance = any(
            isinstance(part, t.Raised) and part.base == t.Symbol("σ") for part in parts
        )
        self.dimensions = {"d", *_sizes(parts, prose)} - self.complemented
        self.spectral = next(filter(None, map(_spectral, parts)), ("", ""))
        # A letter that is inverted, or stands in bars or after a row, is no mere "const".
        self.matrices = {
            symbol.letter
            for part in parts
            for symbol in _as_matrices(part)
            if isinstance(symbol, t.Symbol)
        }
        self.in_plane = any(self._has_y(statement) for statement in statements)

    def _has_y(self, statement: Statement) -> bool:
        """Whether x and y are the two coordinates, as in y = 2x + 1."""
        nodes = [side.node for side in statement.sides if side.node]
        looks = list(map(look, nodes))
        if not any(seen.explicit for seen in looks) or any(seen.features for seen in looks):
            return False
        inside = {
            id(symbol)
            for node in nodes
            for head, bracket in calls(node)
            if head.letter in PROBABILITIES
            for symbol in t.symbols(bracket)
        }
        found = [s for node in nodes for s in t.symbols(node) if id(s) not in inside]
        plain = not any(s.letter in "μΣπ" or s.bold for s in found) and not self.features
        worded = any(
            isinstance(part, t.Function) and part.name in ("argmax", "argmin", "sign")
            for node in nodes
            for part in t.walk(node)
        )
        return plain and not worded and t.Symbol("y") in found

    def role(self, symbol: t.Symbol) -> str | None:
        """The model's quantity that the symbol is, unless the document defines it otherwise."""
        letter, indexed = symbol.letter, bool(symbol.indices)
        if letter in POINTS and symbol.accent == "bar" and indexed:
            return "mean"
        if symbol.accent not in ("", "hat"):
            return None
        if letter in _ROLES:
            return _ROLES[letter]
        if letter in "πφPp" and len(symbol.indices) == 1:
            return "prior"
        if letter in self._said and (indexed or self._said[letter] not in ("prior", "mean")):
            return self._said[letter]
        role = _STAND_INS.get(letter)
        usual = [known for known, its in _ROLES.items() if its == role]
        if (
            role
            and usual[0] not in self._letters
            and (indexed or letter in {"S", "s", *set("CKV") & self.matrices})
        ):
            return role
        return None

    def guess(self, symbol: t.Symbol) -> str | None:
        return _GUESSES.get(symbol.letter) if not symbol.accent else None


def is_positive(node: t.Node) -> bool:
    """Whether it is the kind of factor that a logarithm or a divisor usually takes in."""
    inner = t.core(node)
    if isinstance(inner, t.Symbol):
        return inner.letter in "πσφe"
    if isinstance(inner, t.Form) and inner.name == "call":
        return t.symbols(inner)[0].letter in PROBABILITIES + NORMALS
    return isinstance(inner, t.Numeral) or t.is_form(inner, "bars", "root")
