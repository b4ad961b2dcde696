"""The names that a document defines, before or after it uses them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from symboundary.checking.meaning import habits
from symboundary.checking.reading import syntax as t

_MINUS_ONE = t.Terms(("-",), (t.Numeral("1"),))
# The letter under which a document's own p(x | k) is kept.
DENSITY = "p|"


@dataclass(frozen=True)
class Head:
    """What stands on the left of a definition: w, wᵀ, σ², Σ⁻¹ or gₖ(x)."""

    symbol: t.Symbol
    parameters: tuple[t.Node, ...] | None = None
    # The way back from what the right side gives to the name itself.
    undo: str = ""

    @property
    def family(self) -> tuple[str, str]:
        return self.symbol.letter, self.symbol.accent.removeprefix("hat")

    @property
    def takes_point(self) -> bool:
        """Whether its only argument is x, which may then be left out."""
        return all(habits.is_point(p) or isinstance(p, t.Dots) for p in self.parameters or ())

    def solved(self, value: t.Node) -> t.Node:
        inner = t.Bracket("(", (value,)) if not isinstance(value, t.Bracket) else value
        if self.undo == "inverse":
            return t.Raised(inner, _MINUS_ONE)
        return t.Form(self.undo, (inner,)) if self.undo else value


def head_of(node: t.Node | None) -> Head | None:
    match node:
        case t.Symbol():
            return Head(node)
        case t.Form("transpose", (t.Symbol() as symbol,)):
            return Head(symbol, None, "transpose")
        case t.Raised(t.Symbol() as symbol, t.Numeral("2")):
            return Head(symbol, None, "root")
        case t.Raised(t.Symbol() as symbol, exponent) if exponent == _MINUS_ONE:
            return Head(symbol, None, "inverse")
        case t.Factors(("", ""), (name, t.Raised(t.Bracket() as bracket, exponent))):
            return head_of(t.Factors(("", ""), (t.Raised(name, exponent), bracket)))
        case t.Factors(("", ""), (name, t.Bracket(_, items))) if head := head_of(name):
            return _function(head, items)
    return None


def _function(head: Head, items: tuple[t.Node, ...]) -> Head | None:
    symbol = head.symbol
    if head.undo not in ("", "root") or symbol.letter in habits.NORMALS:
        return None
    if symbol.letter in habits.PROBABILITIES and (label := habits.class_named(items[-1])):
        if len(items) == 1 and not symbol.indices and symbol.letter != "f":
            return Head(t.Symbol("π", (label,)))
        if len(items) == 2 and isinstance(items[0], t.Symbol) and items[0].letter in habits.POINTS:
            return None if items[0].indices else Head(t.Symbol(DENSITY, (label,)), items[:1])
    if symbol.letter in habits.PROBABILITIES and len(items) > 1 and not habits.is_point(items[0]):
        return None
    if all(isinstance(item, t.Symbol | t.Dots) for item in items):
        return Head(symbol, items, head.undo)
    return None


@dataclass(eq=False)
class Definition:
    head: Head
    # The sides of its chain, of which the first is exact and the last may be rounded or wrong.
    forms: list[t.Node]
    position: int
    line: int
    # It may be meant as the explanation of the formula before it.
    points_back: bool = False

    @property
    def is_per_feature(self) -> bool:
        """Whether its last index is a feature, so that w₀ is not one of these wⱼ."""
        index = self.head.symbol.indices[-1:]
        used = [
            s for form in self.forms[:1] for s in t.symbols(form) if set(index) & set(s.indices)
        ]
        summed = any(getattr(n, "name", "") == "∑" for form in self.forms[:1] for n in t.walk(form))
        return (
            len(self.head.symbol.indices) == 1
            and not summed
            and any(len(s.indices) > 1 or s.letter == "x" for s in used)
        )

    def bind(self, symbol: t.Symbol) -> dict[str, str] | None:
        """What its own indices become for this symbol; None if it is another name."""
        own = self.head.symbol.indices
        if len(own) != len(symbol.indices):
            return None
        bound: dict[str, str] = {}
        for mine, theirs in zip(own, symbol.indices, strict=True):
            if mine != theirs and not habits.is_variable(mine):
                return None
            if bound.setdefault(mine, theirs) != theirs:
                return None
        return {mine: theirs for mine, theirs in bound.items() if mine != theirs}


@dataclass
class Definitions:
    made: dict[tuple[str, str], list[Definition]] = field(default_factory=lambda: defaultdict(list))
    # Every statement that has the form of a definition, in order.
    possible: dict[tuple[str, str], list[Definition]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def add(self, definition: Definition) -> None:
        self.made[definition.head.family].append(definition)

    def earlier(
        self, head: Head, skipped: tuple[Definition, ...] = (), before: int | None = None
    ) -> Definition | None:
        """The latest, except that w₀ is its own name although wⱼ is defined after it."""
        made = reversed(self.made.get(head.family, ()))
        allowed = (d for d in made if d not in skipped and (before is None or d.position < before))
        return self._best(head, allowed)

    def later(
        self, head: Head, position: int, skipped: tuple[Definition, ...] = ()
    ) -> Definition | None:
        possible = self.possible.get(head.family, [])
        start = bisect_right(possible, position, key=lambda definition: definition.position)
        return self._best(head, (d for d in possible[start : start + 50] if d not in skipped))

    def _is_offset(self, head: Head) -> bool:
        """Whether w₀ has a definition of its own, and so is not the wₖ of a class 0."""
        own = (d.head.symbol == head.symbol for d in self.possible.get(head.family, [])[:200])
        return head.symbol.letter in "wθβ" and any(own)

    def _best(self, head: Head, candidates: Iterator[Definition]) -> Definition | None:
        symbol, fallback = head.symbol, None
        for count, definition in enumerate(candidates):
            own = definition.head
            if count > 200 and fallback:
                break
            if (bound := definition.bind(symbol)) is None or not _same_kind(own, head):
                continue
            if "0" in bound.values() and (definition.is_per_feature or self._is_offset(head)):
                continue
            alike = own.symbol.bold == symbol.bold and own.symbol.accent == symbol.accent
            # gᵢ and gⱼ may be defined side by side; each is then its own.
            neighbour = fallback and abs(fallback.position - definition.position) < 9
            if alike and not bound and (fallback is None or neighbour or "0" in symbol.indices):
                return definition
            if alike and fallback is None and not any(map(habits.is_variable, bound.values())):
                return definition
            fallback = fallback or definition
        return fallback


def _same_kind(defined: Head, used: Head) -> bool:
    """σ(a) is not σ, but g is g(x)."""
    if used.parameters is None:
        return defined.takes_point
    if defined.parameters is None:
        return used.takes_point
    return len(defined.parameters) == len(used.parameters) or defined.takes_point
