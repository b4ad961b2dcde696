"""Letters that are applied to a bracket: probabilities, densities and other functions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symboundary.checking.passages import vocabulary as v
from symboundary.checking.passages.environment import Given
from symboundary.checking.translation import named_functions
from symboundary.checking.translation.context import Bindings, Notes, OtherTopic
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.reading import syntax as t

if TYPE_CHECKING:
    from symboundary.checking.translation.translator import Translator

_NORMALS = {"N", "φ", "Normal", "Gaussian"}
_ALWAYS_CALLED = v.OPERATORS | {"Φ", "Q", "P", "erf", "erfc"}


@dataclass(frozen=True)
class Call(t.Symbol):
    """A letter together with the bracket that holds its arguments."""

    bracket: t.Bracket = field(kw_only=True)


class Calls:
    def __init__(self, translator: "Translator") -> None:
        self._translator, self._role = translator, translator.env.vocabulary.role
        self._symbols, self._definitions = translator.symbols, translator.definitions
        self._model = translator.symbols.model

    @property
    def _notes(self) -> Notes:
        return self._translator.notes

    def joined(
        self, factors: Sequence[tuple[str, t.Node]], scope: Bindings
    ) -> list[tuple[str, t.Node]]:
        """The factors, with each function joined to its arguments, and Σₗ as a sum where it is."""
        units: list[tuple[str, t.Node]] = []
        for place, (join, node) in enumerate(factors):
            before, bracket = units[-1][1] if units else node, t.core(node)
            head, rest = t.core(before), [x for _, x in factors[place + 1 :]]
            if units and not join and self._is_called(head, bracket):
                assert isinstance(head, t.Symbol)
                assert isinstance(bracket, t.Bracket)
                if t.is_form(before, "transpose"):
                    raise OtherTopic("it has a derivative")
                call = Call(head.letter, head.indices, head.accent, bracket=bracket)
                units[-1] = units[-1][0], t.with_core(node, t.with_core(before, call))
            elif (_is_a_sum(node, rest) and not scope.usage.has_vectors) or _sums_priors(
                node, rest
            ):
                units.append((join, t.Function("∑", getattr(t.core(node), "indices", ()))))
            elif node == t.Function("∑", getattr(node, "indices", ())) and _is_a_matrix(
                before, rest
            ):
                units.append((join, t.Symbol("Σ", getattr(node, "indices", ()))))
            elif node == t.Symbol("π") and before == t.Numeral("2"):
                units.append((join, Given(w.Pi())))
            else:
                units.append((join, node))
        return units

    def _is_called(self, head: t.Node, bracket: t.Node) -> bool:
        if type(head) is not t.Symbol or not isinstance(bracket, t.Bracket) or not bracket.opener:
            return False
        if v.probability(head, bracket) or head.letter in _ALWAYS_CALLED:
            return True
        is_list = len(bracket.items) > 1
        if self._definitions.find(head) and self._role(head) and v.is_point(bracket.items[0]):
            return True
        if head == t.Symbol("φ") and v.is_closed(bracket):
            return not self._translator.choose("φ as a prior")
        if head.letter == "σ" and not head.indices:
            is_offset = any(self._role(x) == v.MEAN for x in t.symbols(bracket))
            return bool(self._translator.choose("σ as the sigmoid")) == is_offset
        if self._role(head) or v.is_point(head) or head.letter in "πe":
            return (is_list and head.letter in _NORMALS) or (
                head.letter in "πpφ" and isinstance(bracket.items[0], t.Symbol)
            )
        if found := self._definitions.find(head):
            return found[0].head.arguments is not None or (
                v.is_point(bracket.items[0]) and not is_list
            )
        return is_list or isinstance(bracket.items[0], t.Symbol | t.Event) or head.letter in "fghδp"

    def value(self, call: Call, scope: Bindings) -> Expr:
        self._notes.is_guessed |= call.guessed
        head, bracket = t.Symbol(call.letter, call.indices, call.accent), call.bracket
        read, items = self._translator.expression, bracket.items
        if found := v.probability(t.Symbol("P") if head.letter == "π" else head, bracket):
            return self._probability(found, scope)
        if head.letter in _NORMALS and len(items) in (2, 3):
            self._notes.has_exponential = True
            x = read(items[0], scope) if len(items) == 3 else self._symbols.x(scope)
            spread = self._symbols.variance(items[-1], read(items[-1], scope))
            return w.Density(x, read(items[-2], scope), spread)
        if defined := self._definitions.value(head, bracket, scope):
            return defined
        name = {"σ": "sigmoid", "φ": "Φ"}.get(head.letter, head.letter)
        self._notes.is_guessed |= head.letter == "φ"
        if name in ("sigmoid", "Φ", "Q", "erf", "erfc") and len(items) == 1 and not head.indices:
            self._notes.has_exponential |= name == "sigmoid"
            return named_functions.apply(
                t.Function(name), read(items[0], scope), self._translator.choose
            )
        if head.letter in v.OPERATORS:
            raise OtherTopic("it is about moments")
        if head.letter in v.DISCRIMINANTS and len(head.indices) == len(items) == 1:
            # It may be shifted or scaled, so only its boundary with another is certain.
            self._notes.is_guessed |= not scope.usage.compares_scores
            if v.is_point(items[0]):
                return self.truth(named_functions.Truth("discriminant", head.indices), scope)
        return self._symbols.unknown(head, scope, repr(items))

    def inverse_of(self, call: Call, scope: Bindings) -> Expr:
        """f⁻¹(x) is never a reciprocal."""
        if call.letter not in ("Φ", "Q") or call.indices or len(call.bracket.items) != 1:
            raise OtherTopic("it has an inverse function")
        quantile = w.NormalQuantile(self._translator.expression(call.bracket.items[0], scope))
        return quantile if call.letter == "Φ" else w.Neg(quantile)

    def _probability(self, found: v.Probability, scope: Bindings) -> Expr:
        notes, model = self._notes, self._model
        notes.has_probability = True
        label = self._symbols.label(found.label, scope) if found.label else ""
        if found.quantity == v.PRIOR:
            notes.has_prior = True
            return model.prior(label)
        notes.has_densities = True
        own = t.Symbol(found.quantity, (found.label,) if found.label else ())
        if found.point is None:
            return self._definitions.value(own, None, scope) or self._symbols.unknown(own, scope)
        item = found.point.variable if isinstance(found.point, t.Event) else found.point
        given = found.place or item
        if self._definitions.find(own, (given,)) and self._translator.choose(
            "the author's own density"
        ):
            return self._definitions.value(own, t.Bracket("(", (given,)), scope) or w.number(0)
        is_bold = getattr(item, "bold", False)
        feature = next(
            (
                j
                for j in getattr(item, "indices", ())
                if j in scope.usage.features or (j.isdecimal() and j != "0" and not is_bold)
            ),
            None,
        )
        is_free = feature and not feature.isdecimal() and feature not in scope.indices
        if is_free and self._translator.choose("xᵢ as an observation"):
            feature = None
        feature = scope.indices.get(feature, feature) if feature else None
        is_x = v.is_point(given) or (given is not item and self._translator.choose("X = 4 as x"))
        x = self._symbols.x(scope, feature) if is_x else self._translator.expression(given, scope)
        notes.has_exponential = True
        if feature:
            notes.spreads.add((v.DENSITY, True, True))

        def joint(k: str) -> Expr:
            return w.times(model.prior(k), model.density(k, x, feature))

        if found.quantity == v.DENSITY:
            return model.density(label, x, feature)
        notes.has_prior = True
        if found.quantity == v.JOINT:
            return joint(label)
        notes.counts_classes = True
        evidence = model.over_classes(joint)
        return evidence if found.quantity == v.EVIDENCE else w.Fraction(joint(label), evidence)

    def truth(self, node: named_functions.Truth, scope: Bindings) -> Expr:
        self._notes.has_probability = True
        self._notes.has_prior |= node.quantity in ("discriminant", "offset", "constant", "error")
        self._notes.counts_classes |= node.quantity == "error"
        is_function = node.quantity in ("discriminant", "density", "distance", "squared distance")
        x = self._symbols.x(scope) if is_function else w.number(0)
        labels: list[Any] = [k and self._symbols.label(k, scope) for k in node.labels]
        if node.quantity == v.ERROR:
            return named_functions.least_error(self._model, *labels)
        first, *second = (named_functions.TRUTHS[node.quantity](self._model, k, x) for k in labels)
        return w.minus(first, second[0]) if second else first


def _is_a_sum(node: t.Node, rest: list[t.Node]) -> bool:
    """Whether a Σ with an index is followed by something that has the index on an x."""
    core = t.core(node)
    if type(core) is not t.Symbol or core.letter != "Σ" or len(core.indices) != 1:
        return False
    return any(
        v.is_point(x) and core.indices[0] in x.indices for part in rest for x in t.symbols(part)
    )


def _sums_priors(node: t.Node, rest: list[t.Node]) -> bool:
    """Whether a Σ with an index stands before a probability, as it can only as a sum."""
    core, after = t.core(node), t.core(rest[0]) if rest else None
    is_sigma = type(core) is t.Symbol and core.letter == "Σ" and len(core.indices) == 1
    return is_sigma and isinstance(after, t.Symbol) and after.letter in "πPpfe"


def _is_a_matrix(before: t.Node, rest: list[t.Node]) -> bool:
    """Whether a \\sum stands between a row and a column, as it can only as a covariance."""
    return t.is_form(before, "transpose") and len(rest) == 1
