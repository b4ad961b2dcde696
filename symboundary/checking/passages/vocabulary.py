"""What letters, subscripts and calls conventionally stand for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from symboundary.reading import cues
from symboundary.reading import syntax as t

MEAN, COVARIANCE, PRECISION = "mean", "covariance", "precision"
DEVIATION, VARIANCE, PRIOR, COUNT = "deviation", "variance", "prior", "count"
SPREADS = (COVARIANCE, PRECISION, DEVIATION, VARIANCE)
DENSITY, POSTERIOR, JOINT, EVIDENCE, ERROR = "density", "posterior", "joint", "evidence", "error"

_ROLES = {"μ": MEAN, "Σ": COVARIANCE, "σ": DEVIATION, "φ": PRIOR}
_ROLES_WITH_A_CLASS = {"π": PRIOR, "P": PRIOR, "p": PRIOR, "N": COUNT, "n": COUNT}
# On a covariance these subscripts mean "pooled", and not a class.
_POOLED = {"W", "w", "p", "pool", "pooled", "pl", "shared", "common"}
_CLASS_LETTERS = set("ωwWCcHGyYSKΠΩ")
_PROBABILITIES = {"P", "p", "Pr", "PR", "pr", "Prob", "prob", "f"}
_ERRORS = {"error", "err", "e", "ε", "E", "mistake", "Error"}
# Calls of these are about other topics.
OPERATORS = {"E", "Var", "var", "Cov", "cov", "V", "O", "o", "KL", "H", "Γ"}
DISCRIMINANTS = {"g", "δ"}
Call = tuple[t.Node, t.Bracket]


@dataclass(frozen=True)
class Vocabulary:
    """What the letters of a passage stand for, beyond what they do everywhere."""

    roles: Mapping[str, str] = field(default_factory=dict)
    # The particular classes, such as 0 and 1, and the letters that index the features.
    classes: tuple[str, ...] = ()
    features: frozenset[str] = frozenset()
    # The other letters that are transposed or inverted somewhere, and so are no scalars.
    arrays: frozenset[str] = frozenset()
    # The passage has a Σ or a σ, and never gives it a class.
    shares_spread: bool = False
    # What the translation has worked out about each formula, by its id.
    memo: dict[int, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def role(self, symbol: t.Symbol) -> str | None:
        letter = symbol.letter
        if letter in "xX" and symbol.accent == "bar" and symbol.indices:
            return MEAN
        if symbol.accent not in ("", "hat"):
            return None
        if letter in _ROLES_WITH_A_CLASS and len(symbol.indices) == 1:
            # The P_D of a detector is no prior, unless D is a class.
            (index,) = symbol.indices
            is_class = letter == "π" or not index.isupper() or index in (*self.classes, "K")
            return _ROLES_WITH_A_CLASS[letter] if is_class and index not in _ERRORS else None
        role = self.roles.get(letter) or _ROLES.get(letter)
        if role == PRIOR and letter != "φ" and len(symbol.indices) != (letter != "π"):
            return None
        is_scatter = (
            symbol.indices in (("B",), ("b",), ("T",)) and symbol.indices[0] not in self.classes
        )
        return None if role == COVARIANCE and is_scatter else role

    def extended(self, nodes: Iterable[t.Node], prose: str = "") -> "Vocabulary":
        """With what the formulas of a passage show, and the roles that its prose names."""
        parts = [part for node in nodes for part in t.walk(node)]
        symbols = [part for part in parts if isinstance(part, t.Symbol)]
        shown = dict(role for part in parts for role in _roles_shown(part))
        if any(symbol.letter == "μ" and symbol.indices for symbol in symbols):
            # The means have their letter, so the m of x − m is something else.
            shown = {letter: role for letter, role in shown.items() if role != MEAN}
        shown |= _role_of_sigma(parts)
        known = replace(self, roles={**self.roles, **shown, **cues.roles(prose)})
        spreads = [bool(spread_indices(x)) for x in symbols if known.role(x) in SPREADS]
        spreads += cues.mentioned_spreads(prose)
        features = {j for x in symbols if is_point(x) for j in x.indices if is_variable(j)}
        labels = {label for part in parts for label in known._classes_shown(part)}
        classes = tuple(sorted(k for k in labels if not is_variable(k) and k != "K"))
        arrays = {
            core.letter
            for part in parts
            if (t.is_form(part, "transpose") or _is_inverse(part))
            and isinstance(core := t.core(part), t.Symbol)
            and (core.letter.isupper() or not _is_inverse(part))
        }
        return replace(
            known,
            classes=classes if len(classes) > 1 else tuple(sorted({*classes, *self.classes})),
            features=frozenset(features or self.features),
            arrays=frozenset(arrays | self.arrays),
            shares_spread=bool(spreads) and not any(spreads),
        )

    def _classes_shown(self, node: t.Node) -> Iterator[str]:
        if isinstance(node, t.Symbol) and self.role(node) in (MEAN, PRIOR):
            own = [index for index in node.indices if index not in self.features]
            digits = [index for index in own if not is_variable(index)]
            if len(digits) == 1:
                yield label(digits[0])
        for head, bracket in calls(node):
            found = probability(head, bracket)
            if found and found.label and found.quantity != PRIOR:
                yield found.label


def _roles_shown(node: t.Node) -> Iterator[tuple[str, str]]:
    """The m of x − m is a mean, the S of (…)ᵀS⁻¹ a covariance, and the π of 1 − π a prior."""
    match node:
        case t.SignedTerms(("+", "-"), (t.Symbol() as x, t.Symbol(letter) as centre)) if is_point(
            x
        ):
            if letter in "muM" and (centre.indices or (letter == "m" and not x.indices)):
                yield letter, MEAN
        case t.SignedTerms(("+", "-"), (t.Numeral("1"), t.Symbol("π", ()))):
            yield "π", PRIOR
        case t.SignedTerms(("+", "-"), (t.Symbol("m", (_,)), t.Symbol("m", (_,)))):
            yield "m", MEAN
        case t.Factors(_, factors):
            for factor, beside in pairwise(factors):
                letter = getattr(t.core(factor), "letter", "")
                is_applied = any(s.letter in "xXμm" for s in t.symbols(beside))
                if letter in ("S", "C", "K", "V") and _is_inverse(factor) and is_applied:
                    yield letter, COVARIANCE
        case t.Form("fraction", (top, bottom)):
            if any(s.letter in "μm" and s.indices for s in t.symbols(top)):
                squared = (t.core(f) for f in t.factors_of(bottom) if isinstance(f, t.Raised))
                yield from (("s", DEVIATION) for s in squared if getattr(s, "letter", "") == "s")


def _role_of_sigma(parts: list[t.Node]) -> dict[str, str]:
    """Some write √(2πσ) and never σ², and then σ is the variance."""

    def has_sigma(node: t.Node) -> bool:
        return any(symbol.letter == "σ" for symbol in t.symbols(node))

    if any(isinstance(part, t.Raised) and has_sigma(part.base) for part in parts):
        return {"σ": DEVIATION}
    is_variance = any(t.is_form(part, "root") and has_sigma(part) for part in parts)
    return {"σ": VARIANCE} if is_variance else {}


def _is_inverse(node: t.Node) -> bool:
    return isinstance(node, t.Raised) and node.exponent == t.MINUS_ONE


def label(index: str) -> str:
    return {"+": "1", "+1": "1", "-": "-1"}.get(index, index)


def spread_indices(symbol: t.Symbol) -> tuple[str, ...]:
    return () if len(symbol.indices) == 1 and symbol.indices[0] in _POOLED else symbol.indices


def is_variable(index: str) -> bool:
    """Whether an index runs over classes or features, as k does, and does not name one."""
    letter = index.rstrip("'′")
    return len(letter) == 1 and letter.islower()


def is_closed(node: t.Node) -> bool:
    """Whether it is made of numbers alone."""
    return all(
        symbol.letter in ("e", "π", "I") and not symbol.indices for symbol in t.symbols(node)
    )


def is_point(node: t.Node) -> bool:
    """Whether it is x, an entry of x, or a marked x such as x* or x₀."""
    return (
        isinstance(node, t.Symbol)
        and node.letter in ("x", "X")
        and node.accent not in ("bar", "tilde")
    )


def is_marked_point(node: t.Node) -> bool:
    """Whether it is a particular point, such as x*, x₀ or x_crit."""
    if not isinstance(node, t.Symbol) or not is_point(node):
        return False
    is_entry = len(node.indices) == 1 and (
        (is_variable(node.indices[0]) and node.indices[0] not in "cbs")
        or (node.indices[0].isdecimal() and node.indices != ("0",))
    )
    return not is_entry and bool(node.accent or node.indices)


def class_named(node: t.Node) -> str | None:
    """The class that an item such as y = 1, ω₂ or "class A" names."""
    match node:
        case t.Event(t.Symbol(_, (_, _)), _):
            # yₙₖ = 1 says that the class is k.
            return None
        case t.Event(variable, value) if not is_point(variable):
            return class_named(value)
        case t.Numeral(digits) if digits.isdecimal():
            return digits
        case t.SignedTerms((sign,), (t.Numeral("1"),)):
            return label(sign)
        case t.Form("transpose", (t.Symbol(letter, ()),)) if is_variable(letter):
            return letter + "'"
        case t.Symbol("c", (), "'"):
            return "c'"
        case t.Factors(_, (t.Symbol("class" | "Class"), named)):
            return class_named(named)
        case t.Symbol(letter, (index,)) if letter in _CLASS_LETTERS:
            return label(index)
        case t.Symbol(letter, ()) if not is_point(node) and letter not in "θΘμΣσφπβ":
            return label(letter.removeprefix("class").strip())
    return None


def calls(node: t.Node) -> Iterator[Call]:
    """Each letter in a product that has a bracket right after it."""
    if isinstance(node, t.Factors):
        for head, join, after in zip(node.factors, node.joins[1:], node.factors[1:], strict=False):
            if not join and isinstance(after, t.Bracket) and isinstance(t.core(head), t.Symbol):
                yield head, after


@dataclass(frozen=True)
class Probability:
    """A quantity of the model. `point` is what stands for x in it."""

    quantity: str
    label: str | None = None
    point: t.Node | None = None

    @property
    def place(self) -> t.Node | None:
        """The x of p(x), and the 4 of P(X = 4)."""
        return self.point.value if isinstance(self.point, t.Event) else self.point


def probability(head: t.Node, bracket: t.Bracket) -> Probability | None:
    """What a call such as p(x | ω₁), P(y = k) or fₖ(x) means, if it is a quantity of the model."""
    if not isinstance(head, t.Symbol) or head.letter not in _PROBABILITIES:
        return None
    if head.accent not in ("", "hat"):
        return None
    cut = bracket.given or len(bracket.items)
    asked, given = bracket.items[:cut], bracket.items[cut:]
    x_asked, x_given = (_point_among(items) for items in (asked, given))
    k_asked, k_given = (next(filter(None, map(class_named, part)), None) for part in (asked, given))
    # p(x | μₖ, Σₖ) is the density of the class k.
    means = (i for i in given if isinstance(i, t.Symbol) and i.letter == "μ" and i.indices)
    owners = {label(mean.indices[0]) for mean in means}
    k_given = k_given or (owners.pop() if len(owners) == 1 and x_asked else None)
    own = [i for i in head.indices if i not in ("X", "Y", "x", "θ")]
    if len(own) == 1 and len(bracket.items) == 1:
        quantity = DENSITY if head.letter == "f" else POSTERIOR
        return Probability(quantity, label(own[0]), x_asked or asked[0])
    events = [i for i in bracket.items if isinstance(i, t.Event) and not is_point(i.variable)]
    # P(x₁ = 1, x₂ = 0 | k) is about features that take a few values.
    values = [i for i in asked if isinstance(i, t.Event) and is_closed(i.value) and i not in events]
    if (x_asked and x_given) or len(events) > 1 or len(values) > 1:
        return None
    if x_asked and k_asked:
        return Probability(JOINT, k_asked, x_asked)
    if x_asked:
        if k_given:
            return Probability(DENSITY, k_given, x_asked)
        return None if head.letter == "f" else Probability(EVIDENCE, None, x_asked)
    if len(asked) > 1 or k_asked is None or head.letter == "f":
        return None
    if k_asked in _ERRORS:
        return None if given else Probability(ERROR)
    if x_given:
        return Probability(POSTERIOR, k_asked, x_given)
    return (
        None
        if k_given or any(isinstance(i, t.Event) for i in given)
        else Probability(PRIOR, k_asked)
    )


def _point_among(items: tuple[t.Node, ...]) -> t.Node | None:
    points = [i for i in items if is_point(i.variable if isinstance(i, t.Event) else i)]
    return t.Symbol("x") if len(points) > 1 else points[0] if points else None


@dataclass(frozen=True)
class Head:
    """A name as it stands on the left of its definition: w, wᵀ, r² or gₖ(x)."""

    symbol: t.Symbol
    # "T", "2" or "-1", where that is what is defined.
    power: str = ""
    arguments: tuple[t.Node, ...] | None = None

    @property
    def family(self) -> tuple[str, str]:
        return family(self.symbol)


def family(symbol: t.Symbol) -> tuple[str, str]:
    return symbol.letter, symbol.accent


def head_of(node: t.Node) -> Head | None:
    """A probability goes by the name of its quantity, so that fₖ(x) and p(x | k) are one."""
    arguments = None
    if isinstance(node, t.Factors) and len(node.factors) == 2 and (call := next(calls(node), None)):
        if found := probability(*call):
            indices = (found.label,) if found.label else ()
            place = (found.place,) if found.place else None
            return Head(t.Symbol(found.quantity, indices), "", place)
        node, arguments = call[0], call[1].items
        if not all(isinstance(item, t.Symbol | t.Numeral) for item in arguments):
            return None
    match node:
        case t.Symbol():
            return Head(node, "", arguments)
        case t.Form("transpose", (t.Symbol() as symbol,)):
            return Head(symbol, "T", arguments)
        case t.Raised(t.Symbol() as symbol, t.Numeral("2")):
            return Head(symbol, "2", arguments)
        case t.Raised(t.Symbol() as symbol, t.MINUS_ONE):
            return Head(symbol, "-1", arguments)
    return None
