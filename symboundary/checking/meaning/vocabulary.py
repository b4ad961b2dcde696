"""What a symbol means: the document's own names come first, then the usual ones."""

import re
from dataclasses import replace

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Shape
from symboundary.checking import limits
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.context import Context, Frame
from symboundary.checking.meaning.definitions import DENSITY, Definition, Head
from symboundary.checking.meaning.quantities import CLASS_COUNT, Quantities
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading import typeset

_CONSTANT = re.compile(
    r"^\W*(?:a |some )?(?:const|cst|cte)|indep|not? (?:depend|involv|contain)|same for|common|"
    r"without|free of|shared|only on",
    re.IGNORECASE,
)
_MATRICES = set("ABWQMLUVDΛΩSCHRΓΨP")
# These are often orthogonal, triangular or diagonal, which no sample would know.
_FACTORS = set("QLUVDRPW")


class Vocabulary:
    def __init__(self, context: Context) -> None:
        self._context, self._scope, self._habits = context, context.scope, context.habits
        self._choose = context.reading.choose
        self.quantities = Quantities(context)

    def definition(self, head: Head, frame: Frame) -> Definition | None:
        """The one before; or the one after, if there is none before or it follows a "where"."""
        known, position = self._scope.definitions, self._scope.position
        head = replace(
            head, symbol=replace(head.symbol, indices=frame.renamed(head.symbol.indices))
        )
        earlier = known.earlier(head, frame.definitions)
        built_in = self._is_built_in(head)
        later = None if built_in else known.later(head, position, frame.definitions)
        if earlier and later and later.points_back and later.position <= position + 8:
            if earlier.position < self._scope.directed <= position:
                return later
            stale = earlier.position < self._scope.epoch
            return later if stale != bool(self._choose(("later", head.family))) else earlier
        return earlier or later

    def _is_built_in(self, head: Head) -> bool:
        symbol = head.symbol
        if head.parameters is not None:
            return symbol.letter in (*habits.PROBABILITIES, DENSITY)
        plain = symbol.letter in habits.POINTS and not symbol.accent and not symbol.bold
        feature = plain and symbol.indices != ("0",) and not self._context.scalar
        return (
            feature
            or self._habits.role(symbol) is not None
            or (symbol.letter in "xXyπIe" and (not symbol.indices and not symbol.accent))
        )

    def is_constant(self, node: t.Node, frame: Frame) -> bool:
        """Whether the node is "const", or a letter such as C that stands for nothing else."""
        node = t.bare(node)
        if (
            isinstance(node, t.Factors)
            and len(node.factors) == 2
            and habits.is_point(t.bare(node.factors[1]))
        ):
            node = node.factors[0]
        if isinstance(first := t.factors_of(node)[0], t.Symbol) and " " in first.letter:
            node = first  # "terms free of" k
        if t.is_form(node, "transpose"):
            node = next(t.children(node))
        if not isinstance(node, t.Symbol):
            return False
        if len(node.letter) > 1:
            return bool(_CONSTANT.search(node.letter))
        by_class = any(i.isalpha() or i in self._scope.classes for i in node.indices)
        free = node.letter in "CcKκZ" and not by_class and not self._habits.role(node)
        if not free or node.letter in self._habits.matrices or self.definition(Head(node), frame):
            return False
        return not self._choose(("is no constant", node.letter))

    def symbol(self, node: t.Symbol, frame: Frame, *, after_number: bool = False) -> Expr:
        if node in frame.arguments:
            return frame.arguments[node]
        if node == t.Symbol("π") and after_number:
            has_prior = "π" in self._habits.complemented or self._scope.bare_prior
            if not (has_prior and self._choose("π is the prior")):
                return w.Pi()
        if node in self._scope.parameters:
            return w.Parameter(self._scope.parameters[node])
        if definition := self.definition(Head(node), frame):
            return self.defined(definition, node, frame)
        spelt = typeset.of(replace(node, indices=frame.renamed(node.indices)))
        if role := self._habits.role(node):
            return self.quantities.of(self.quantities.key(role, node, frame), frame, spelt)
        return (
            self.point(node, frame)
            or self._fixed(node, frame)
            or self._entry(node, frame)
            or self._spectral(node, frame, spelt)
            or self._unknown(node, frame, spelt)
        )

    def point(self, node: t.Symbol, frame: Frame) -> Expr | None:
        indices, scalar = frame.renamed(node.indices), self._context.scalar
        if node.letter in self._scope.features and not indices:
            return self.quantities.point(self._scope.features[node.letter], frame)
        if node.accent:
            return None
        if self._habits.in_plane and node.letter in "xy" and not indices and not node.bold:
            column = node.letter == "x" and self._choose("x is the vector")
            return self.quantities.point(
                None if column else str("xy".index(node.letter) + 1), frame
            )
        if node.letter not in habits.POINTS or len(indices) > 1:
            return None
        if not indices:
            return self.quantities.point(None, frame)
        if indices[0] == "0" or not indices[0].isalnum() or (scalar and not frame.features):
            return None
        if node.bold or len(indices[0].lstrip("0123456789")) > 1:
            return None if indices[0] in frame.features else self.quantities.point(None, frame)
        if indices[0].isalpha() and self._choose("x is an observation"):
            return self.quantities.point(None, frame)
        return self.quantities.point(indices[0], frame)

    def _fixed(self, node: t.Symbol, frame: Frame) -> Expr | None:
        letter, complemented = node.letter, self._habits.complemented
        if letter == "I":
            return w.number(1) if self._context.scalar else w.Identity()
        if node.indices or node.accent not in ("", "hat"):
            return None
        if letter == "π" and not node.accent:
            is_prior = "π" in complemented or self._scope.bare_prior
            if not is_prior or self._choose("π is the constant"):
                return w.Pi()
        if letter in "πφ" or (letter in complemented and letter in "pqαθρ"):
            guessed = letter not in "πφ"
            self._context.found.unknown |= {typeset.of(node)} if guessed else set()
            others = [k for k in self._context.classes if k != "1"]
            classes = ["1"] * ("1" in self._context.classes or not others) + others
            label = classes[
                self._choose(("prior of", letter), min(2, len(classes)) if letter != "φ" else 1)
            ]
            return self.quantities.prior(label, frame, typeset.of(node))
        if letter == "e":
            return w.Exp(w.number(1))
        if letter in self._habits.dimensions:
            return replace(names.DIMENSION, spelling=letter)
        if letter == "K":
            count = len(self._context.classes)
            return w.number(count) if count else CLASS_COUNT
        return None

    def _entry(self, node: t.Symbol, frame: Frame) -> Expr | None:
        """wⱼ where the vector w is defined, or w where each wⱼ is."""
        context, indices = self._context, frame.renamed(node.indices)
        for place, index in enumerate(indices):
            if index in frame.features or (index.isdecimal() and index != "0"):
                whole = replace(node, indices=node.indices[:place] + node.indices[place + 1 :])
                if definition := self.definition(Head(whole), frame):
                    vector = self.defined(definition, whole, frame)
                    if not shapes.is_scalar(vector):
                        return context.entry(vector, index)
        each = replace(node, indices=(*node.indices, "ȷ"))
        definition = self.definition(Head(each), frame)
        if definition and definition.head.symbol.indices[-1] in self._habits.features:
            entry = self.defined(definition, each, replace(frame, features=frozenset("ȷ")))
            if shapes.is_scalar(entry):
                return context.named("own " + node.letter, typeset.of(node), w.Column("ȷ", entry))
        return None

    def _spectral(self, node: t.Symbol, frame: Frame, spelt: str) -> Expr | None:
        """In Σ = UDUᵀ, D is any positive diagonal, and U any rotation: (I − K)(I + K)⁻¹."""
        if node.letter not in self._habits.spectral or len(node.indices) > 1:
            return None
        label, role = (*frame.renamed(node.indices), None)[0], "own " + node.letter
        if node.letter == self._habits.spectral[1]:
            entry = w.Name(role, Shape.SCALAR, label, "ȷ", True, spelt)
            return self._context.named(role, spelt, w.Diag("ȷ", entry), label)
        free = w.Name(role, Shape.MATRIX, label, spelling="K")
        skew = w.Group(w.minus(free, w.Transpose(free)))
        turn = w.Product((w.minus(w.Identity(), skew), w.inverse(w.add(w.Identity(), skew))))
        return self._context.named(role, spelt, turn, label)

    def _unknown(self, node: t.Symbol, frame: Frame, spelt: str) -> Expr:
        context, letter = self._context, node.letter
        declared = letter in self._scope.declared
        context.found.unknown |= set() if declared else {spelt}
        guess = None if declared else self._habits.guess(node)
        if (
            guess
            and (node.indices or guess not in ("prior", "mean"))
            and self._choose(("guess", letter))
        ):
            return self.quantities.of(self.quantities.key(guess, node, frame), frame, spelt)
        if letter in "pnDmN" and not (node.indices or declared) and self._choose(("size", letter)):
            return replace(names.DIMENSION, spelling=letter)
        indices = frame.renamed(node.indices)
        features = [i for i in indices if i in frame.features]
        labels = [i for i in indices if i not in features]
        by_class = labels and (habits.is_variable(labels[0]) or labels[0] in context.classes)
        label = labels.pop(0) if by_class and (len(labels) != 2 or labels[0].isalpha()) else None
        context.found.labels |= {label} if label else set()
        usual = Shape.MATRIX if letter in _MATRICES else Shape.COLUMN
        array = usual is Shape.MATRIX or node.bold or letter in habits.POINTS
        array = array or (letter in self._habits.columns and "0" not in indices[-1:])
        if context.scalar or features or declared or len(letter) > 1:
            array = False
        elif self._choose(("shape", letter, len(indices))):
            array = not array
        if array and letter in _FACTORS:
            context.found.doubts.append(f"nothing is known of the matrix {spelt}")
        shape = usual if array else Shape.SCALAR
        positive = shape is not Shape.COLUMN and not features and letter not in _FACTORS
        role = f"own {letter}{node.accent} {','.join(labels)}"
        return w.Name(role, shape, label, features[0] if features else None, positive, spelt)

    def defined(
        self, definition: Definition, node: t.Symbol, frame: Frame, items: tuple[t.Node, ...] = ()
    ) -> Expr:
        context, head = self._context, definition.head
        node = replace(node, indices=frame.renamed(node.indices))
        if not definition.forms:
            raise Unreadable(
                f"cannot read the definition of {typeset.of(node)} on line {definition.line}"
            )
        if len(frame.definitions) >= limits.MAX_NESTING:
            raise Unreadable(f"definitions are nested more than {limits.MAX_NESTING} deep")
        context.found.names += 1
        if context.found.names > limits.MAX_NAMES_WRITTEN_OUT:
            raise Unreadable(f"a formula may rest on {limits.MAX_NAMES_WRITTEN_OUT} uses of names")
        inner = Frame(
            definition.bind(node) or {},
            {},
            frame.features,
            frame.point,
            (*frame.definitions, definition),
            frame.values,
        )
        inner = self._with_arguments(head, items, frame, inner) if items else inner
        last = len(definition.forms) > 1 and self._choose(("form", definition.position))
        value = context.read(head.solved(definition.forms[-1 if last else 0]), inner)
        context.found.labels |= set(node.indices) & set(context.classes)
        spelt = typeset.of(node) + ("(x)" if items and head.takes_point and not inner.point else "")
        if items and (inner.arguments or inner.point):
            return w.Group(value)
        return context.named("own " + typeset.of(node), spelt, value)

    def _with_arguments(
        self, head: Head, items: tuple[t.Node, ...], frame: Frame, inner: Frame
    ) -> Frame:
        if head.takes_point:
            return replace(inner, point=self.at(items, frame).point)
        arguments = {}
        for parameter, item in zip(head.parameters or (), items, strict=True):
            index = isinstance(parameter, t.Symbol) and parameter.letter in "ijklcy"
            if habits.is_point(parameter):
                inner = replace(inner, point=self.at((item,), frame).point)
            elif index and (label := self.quantities.label(item, frame)):
                inner = inner.binding(t.symbols(parameter)[0].letter, label)
            else:
                arguments[parameter] = w.Group(self._context.read(item, frame))
        return replace(inner, arguments=arguments)

    def at(self, items: tuple[t.Node, ...], frame: Frame) -> Frame:
        """The frame in which x is what the arguments say."""
        values = [item.value if isinstance(item, t.Event) else item for item in items]
        general = all(
            isinstance(v, t.Dots)
            or (
                isinstance(v, t.Symbol)
                and v.letter in "xXy"
                and v not in frame.arguments
                and not v.accent
                and (not v.indices or len(values) > 1)
            )
            for v in values
        )
        if general:
            return frame
        point = values[0] if len(values) == 1 else t.Bracket("(", tuple(values))
        return replace(frame, point=w.Group(self._context.read(point, frame)))
