"""The LaTeX of each name, in one notation and for one document."""

import re

from symboundary.algebra.written import Name, Shape
from symboundary.derivation.document import ANY, FEATURE, FIRST, SECOND
from symboundary.model.values import spelled_out
from symboundary.notation.symbols import Notation

# The feature that stands for the last one, as in σ₁ … σ_d.
LAST_FEATURE = "last"

_GREEK = re.compile(
    "alpha|beta|epsilon|zeta|eta|iota|kappa|mu|nu|rho|tau|chi|[Gg]amma|[Dd]elta|[Tt]heta|"
    "[Ll]ambda|[Xx]i|[Pp]i|[Ss]igma|[Uu]psilon|[Pp]hi|[Pp]si|[Oo]mega"
)
_LATIN_LOOKING = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|underline|pmb)\s*(?=[{\\A-Za-z])")
_ROOTS = {"first root": "1", "second root": "2"}


def identifier(name: str) -> str:
    """A user's symbol: mu_1 and mu1 are μ₁, and a longer word is set as one."""
    stem, *parts = name.split("_")
    if numbered := re.fullmatch(r"(\D+)(\d+)", stem):
        stem, parts = numbered[1], [numbered[2], *parts]
    indices = ",".join(_word(part) for part in parts if part)
    return _word(stem) + (f"_{{{indices}}}" if indices else "")


def _word(word: str) -> str:
    if _GREEK.fullmatch(word):
        return "\\" + word
    letters = "".join(map(_letter, word))
    return letters.strip() if len(word) == 1 or word.isdigit() else rf"\mathit{{{letters}}}"


def _letter(letter: str) -> str:
    if letter.isascii() or letter in _LATIN_LOOKING:
        return _LATIN_LOOKING.get(letter, letter)
    return f"\\{spelled_out(letter)} "


def subscripted(base: str, index: str) -> str:
    """The index goes in front of one that is already there: w₀ and i give wᵢ₀."""
    if not index:
        return base
    if own := re.fullmatch(r"(.+)_(?:\{([^{}]*)\}|(\w))", base):
        return f"{own[1]}_{{{_joined(index, own[2] or own[3])}}}"
    return f"{base}_{index}" if len(index) == 1 else f"{base}_{{{index}}}"


def _joined(first: str, second: str) -> str:
    if not first or not second:
        return first + second
    if re.search(r"\d\d", first) or re.search(r"\d\d", second):
        return f"{first},{second}"
    return f"{first} {second}" if re.search(r"\\[A-Za-z]+$", first) else first + second


class Spelling:
    def __init__(
        self,
        notation: Notation,
        labels: tuple[str, ...] = (FIRST, SECOND),
        *,
        one_dimensional: bool = False,
        indexes_features: bool = False,
    ) -> None:
        self.notation, self.symbols = notation, notation.symbols
        self._one_dimensional = one_dimensional
        pair = [self.symbols["first_class"], self.symbols["second_class"]]
        self._indices = {ANY: self.symbols["class_index"]}
        self._feature_index = self.symbols["feature_index"]
        if indexes_features:
            spare = [letter for letter in "klmn" if letter not in (*pair, self._indices[ANY])]
            if self._feature_index in (pair[0], self._indices[ANY]):
                self._feature_index = spare.pop()
            pair[1] = spare[0] if pair[1] == self._feature_index else pair[1]
        # A notation that numbers its two classes, as y = 1 and y = 0, numbers a model's too.
        numbers = all(map(str.isdigit, pair))
        self._indices |= dict(zip((FIRST, SECOND), "kl" if numbers else pair, strict=True))
        if numbers and len(labels) == 2 and set(pair) != set(labels):
            self._indices |= dict(zip(labels, pair, strict=True))
        own_priors = (self.symbols["first_prior"], self.symbols["second_prior"])
        self._priors = dict(zip(pair, own_priors, strict=True)) if len(labels) == 2 else {}

    @property
    def discriminant_is_log_joint(self) -> bool:
        """Such a symbol has a value of its own, so nothing may be dropped from it unmarked."""
        return bool(re.match(r"\{*\\(log|ln)", self.notation.expand(self.symbols["discriminant"])))

    @property
    def class_needs_a_noun(self) -> bool:
        """ "class k", but just "ωₖ"."""
        return "_" not in self.notation.expand(self.symbols["class"])

    def index(self, label: str) -> str:
        return self._indices.get(label, label)

    def of_class(self, label: str) -> str:
        return self._filled("class", label)

    def feature(self, feature: str | None) -> str:
        if feature is None or self._one_dimensional:
            return ""
        if feature in (FEATURE, LAST_FEATURE):
            return self._feature_index if feature == FEATURE else self.symbols["dimension"]
        return feature.replace(",", "") if re.fullmatch(r"\d,\d", feature) else feature

    def name(self, name: Name) -> str:
        if name.spelling is not None:
            return name.spelling
        role, label = name.role, name.of_class
        index = self.index(label) if label else ""
        if role == "prior" and self._priors.get(index):
            return self._priors[index]
        if role in ("prior", "likelihood", "posterior", "discriminant", "margin"):
            return self._filled(role, label or "")
        if role == "variance":
            return subscripted(self.symbols["deviation"], index) + "^2"
        if role == "determinant":
            return rf"\lvert {subscripted(self.symbols['covariance'], index)} \rvert"
        if role in _ROOTS:
            return subscripted(self.symbols["radius"], _ROOTS[role])
        return subscripted(self._stem(name), _joined(index, self.feature(name.feature)))

    def _stem(self, name: Name) -> str:
        if name.role not in self.symbols:
            stem = identifier(name.role)
            if name.shape == Shape.SCALAR:
                return stem
            bold = self.symbols["vector"]
            return (bold.replace("mathbf", "boldsymbol") if "\\" in stem else bold).replace(
                "#1", stem
            )
        if name.shape != Shape.SCALAR:
            return self._filled(name.role, "")
        if name.role == "quadratic":
            return self.symbols["quadratic_entry"]
        return self._entry(self._filled(name.role, ""))

    def _entry(self, symbol: str) -> str:
        """The letter of a vector's entries: its own, but not bold."""
        expanded = self.notation.expand(symbol)
        light = _BOLD.sub("", expanded)
        if light == expanded:
            return symbol
        while (bare := re.sub(r"^\{(\\?[A-Za-z]+|\{.*\})\}", r"\1", light)) != light:
            light = bare
        return light

    def _filled(self, key: str, label: str) -> str:
        point = self._entry(self.symbols["x"]) if self._one_dimensional else self.symbols["x"]
        index = self.index(label)
        template = self.symbols[key].replace("#c", self.symbols["class"])
        template = template.replace("_{#k}", "_#k").replace("_#k", subscripted("", index))
        return template.replace("#k", index).replace("#x", point)
