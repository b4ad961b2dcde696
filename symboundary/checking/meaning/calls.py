"""A symbol with arguments: a probability, a density, or a function that the document defines."""

from dataclasses import replace

from symboundary.algebra import written as w
from symboundary.algebra.written import Expr
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.context import Context, Frame
from symboundary.checking.meaning.definitions import DENSITY, Head
from symboundary.checking.meaning.vocabulary import Vocabulary
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading import typeset

_NOT_CLASSES = ("θ", "Θ", "D", "φ", "Σ", "μ", "σ", "π", "β")


def sigmoid(argument: Expr) -> Expr:
    return w.Fraction(w.number(1), w.Sum((w.number(1), w.Exp(w.Neg(w.Group(argument))))))


class Calls:
    def __init__(self, context: Context, vocabulary: Vocabulary) -> None:
        self._context, self._habits, self._choose = context, context.habits, context.reading.choose
        self._names, self._quantities = vocabulary, vocabulary.quantities

    def is_call(self, node: t.Symbol, bracket: t.Bracket, frame: Frame, raised: bool) -> bool:
        """Whether the bracket holds arguments, and is not a factor."""
        items = bracket.items
        if bracket.opener in ("⟨", "") or node in frame.arguments:
            return False
        definition = self._names.definition(Head(node, items), frame)
        if definition is None and len(items) == 1 and not habits.is_point(items[0]):
            definition = self._names.definition(Head(node, (t.Symbol("x"),)), frame)
            definition = definition if definition and definition.head.parameters else None
        if definition and definition.head.parameters is not None:
            return True
        if node.letter in habits.NORMALS:
            return len(items) > 1 or bool(node.indices)
        if node.letter in habits.PROBABILITIES and not raised:
            plain = not isinstance(items[0], t.Terms) or habits.class_named(items[0]) is not None
            return plain and not (node.letter == "p" and isinstance(items[0], t.Factors))
        if bracket.given or isinstance(items[0], t.Event):
            return True
        if node in (t.Symbol("σ"), t.Symbol("Φ")) and len(items) == 1 and not raised:
            return (node.letter == "Φ" or not self._habits.has_variance) != bool(
                self._choose("σ(a)")
            )
        pointed = habits.is_point(items[0]) and all(isinstance(i, t.Symbol) for i in items)
        weight = node.letter in "wθβ" or self._habits.role(node) in (
            "mean",
            "covariance",
            "deviation",
        )
        return pointed and not weight

    def call(self, node: t.Symbol, bracket: t.Bracket, frame: Frame) -> Expr:
        context, items = self._context, bracket.items
        for parameters in (items, (t.Symbol("x"),)):
            definition = self._names.definition(Head(node, parameters), frame)
            if (
                definition
                and not (bracket.given and node.letter in habits.PROBABILITIES)
                and (node.letter not in "pP" or node.indices or not habits.class_named(items[0]))
            ):
                return self._names.defined(definition, node, frame, items)
        if (node.letter in habits.NORMALS or (node.letter in "φf" and len(items) == 3)) and (
            (len(items) > 1 and not habits.class_named(items[-1])) or len(items) == 3
        ):
            return self._normal(items, frame)
        if node.letter in (*habits.PROBABILITIES, *habits.NORMALS, "φ"):
            return self._probability(node, bracket, frame)
        if node == t.Symbol("σ") or node == t.Symbol("Φ"):
            argument = context.read(items[0], frame)
            return sigmoid(argument) if node.letter == "σ" else w.NormalCdf(argument)
        if len(node.indices) == 1 and all(map(habits.is_point, items)):
            # An undefined gₖ(x) is most likely the usual discriminant.
            (label,) = frame.renamed(node.indices)
            spelt = typeset.symbol(node.letter, label)
            context.found.unknown.add(spelt)
            score = w.Log(self._quantities.joint(label, self._names.at(items, frame)))
            return context.named("score", spelt + "(x)", score, label)
        raise Unreadable(f"{node.letter}(…) is not defined")

    def _normal(self, items: tuple[t.Node, ...], frame: Frame) -> Expr:
        if len(items) > 3:
            raise Unreadable("cannot read the arguments of N(…)")
        *points, mean, spread = (self._context.read(item, frame) for item in items)
        point = points[0] if points else self._quantities.point(None, frame)
        if shapes.is_scalar(spread) and not shapes.is_scalar(point):
            spread = w.times(spread, w.Identity())
        # N(μ, σ) is written with a standard deviation as often as with a variance.
        deviation = isinstance(items[-1], t.Symbol) and items[-1].letter in "σs"
        if shapes.is_scalar(point) and deviation:
            spread = w.square(spread)
        return w.Density(point, mean, spread)

    def _probability(self, node: t.Symbol, bracket: t.Bracket, frame: Frame) -> Expr:
        quantities, items = self._quantities, bracket.items
        cut = bracket.given or len(items)
        parameters = [i for i in items if isinstance(i, t.Symbol) and i.letter in _NOT_CLASSES]
        labels = [None if item in parameters else quantities.label(item, frame) for item in items]
        if node.indices and node.indices[0] not in habits.POINTS and len(node.indices) == 1:
            labels, cut = [None] * len(items) + [*frame.renamed(node.indices)], len(items)
        places = [
            item
            for item, label in zip(items, labels, strict=False)
            if label is None and item not in parameters
        ]
        named = [(place < cut, label) for place, label in enumerate(labels) if label]
        if not named and len(items) == 3 and cut == 1 and items[1] in parameters:
            return self._normal(items, frame)
        if len(named) > 1 or not (named or places):
            raise Unreadable(f"cannot read the arguments of {node.letter}(…)")
        if not places:
            return quantities.prior(named[0][1], frame, self._prior_spelling(node, items[0], frame))
        feature = self._feature_in(places, frame)
        frame = frame if feature else self._names.at(tuple(places), frame)
        if not named:
            if feature or (node.letter == "f" and not self._choose("f(x)")):
                raise Unreadable(f"{node.letter}(…) is not defined")
            return quantities.evidence(frame)
        leading, label = named[0]
        if not leading and node.letter in "pP" and node.indices and self._choose("p_k(x)"):
            return quantities.posterior(label, frame)
        if not leading:
            own = t.Symbol(DENSITY, (label,))
            definition = (
                None if feature else self._names.definition(Head(own, (t.Symbol("x"),)), frame)
            )
            if definition:
                return self._names.defined(definition, own, frame)
            return quantities.density(label, frame, feature)
        if feature:
            raise Unreadable(f"cannot read the arguments of {node.letter}(…)")
        joint = places[0] in items[:cut]
        return quantities.joint(label, frame) if joint else quantities.posterior(label, frame)

    def _feature_in(self, places: list[t.Node], frame: Frame) -> str | None:
        place = places[0].variable if isinstance(places[0], t.Event) else places[0]
        if len(places) > 1 or not isinstance(place, t.Symbol) or len(place.indices) != 1:
            return None
        if self._names.definition(Head(place), frame) or not habits.is_point(place):
            return None
        entry = self._names.point(place, replace(frame, point=None))
        named = entry is not None and shapes.is_scalar(entry) and not self._context.scalar
        return frame.renamed(place.indices)[0] if named else None

    def _prior_spelling(self, node: t.Symbol, item: t.Node, frame: Frame) -> str:
        label = self._quantities.label(item, frame)
        if isinstance(item, t.Event) and isinstance(item.variable, t.Symbol):
            return f"{node.letter}({typeset.of(item.variable)}={label})"
        carried = isinstance(item, t.Symbol) and item.indices
        inner = typeset.symbol(t.symbols(item)[0].letter, label) if carried else label
        return f"{node.letter}({inner})"
