"""The model's quantities under the assumption in force, with their values where they have any."""

from dataclasses import replace

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Shape
from symboundary.checking.limits import Unreadable
from symboundary.checking.meaning import habits, shapes
from symboundary.checking.meaning.context import Context, Frame
from symboundary.checking.meaning.scope import EVERY, Key
from symboundary.checking.reading import syntax as t
from symboundary.checking.reading import typeset

CLASS_COUNT = w.Name("classes", positive=True, spelling="K")
# Bound in the diagonal matrices and the sums that no author wrote.
_FEATURE, _CLASS = "ȷ", "ℓ"


class Quantities:
    def __init__(self, context: Context) -> None:
        self._context, self._scope = context, context.scope
        assumption = context.scope.assumption
        self._shared = assumption.is_shared
        self._spherical = assumption.is_spherical or context.scalar
        self._diagonal = assumption.is_diagonal or context.scalar

    def key(self, role: str, symbol: t.Symbol, frame: Frame) -> Key:
        """Which of a symbol's indices is its class, and which its feature."""
        context, indices = self._context, frame.renamed(symbol.indices)
        if len(indices) > 2 or (len(indices) == 2 and role in ("covariance", "precision")):
            raise Unreadable(f"cannot read the indices of {typeset.of(symbol)}")
        if len(indices) == 2:
            ranks = [(i in frame.features, i in context.habits.features) for i in indices]
            first = ranks[0] > ranks[1]
            if ranks[0] == ranks[1]:
                first = context.habits.feature_first != bool(context.reading.choose("order"))
            return (role, *indices[::-1]) if first else (role, indices[0], indices[1])
        if not indices:
            return role, None, None
        (index,) = indices
        spread = role in ("deviation", "variance")
        if context.scalar or not (spread or role == "mean"):
            feature = False
        elif index in frame.features:
            feature = True
        elif not spread or self._scope.assumption.is_spherical:
            feature = False
        elif self._shared:
            feature = True
        else:
            feature = (index in context.habits.features) != bool(context.reading.choose("σ index"))
        return (role, None, index) if feature else (role, index, None)

    def of(self, key: Key, frame: Frame, spelt: str) -> Expr:
        role, label, feature = key
        if role == "mean":
            return self.mean(label, feature, frame, spelt)
        if role == "prior":
            return self.prior(label or "1", frame, spelt)
        if role == "covariance":
            return self.covariance(label, frame, spelt)
        if role == "deviation":
            return self.deviation(label, feature, frame, spelt)
        if role == "variance":
            return self._context.named(role, spelt, w.square(self.deviation(label, feature, frame)))
        return self._context.named(role, spelt, w.inverse(self.covariance(label, frame)))

    def _given(self, key: Key, frame: Frame, *, any_class: bool = False) -> Expr | None:
        """The value that the document or the model gives it."""
        context, (role, label, feature) = self._context, key
        keys = [key, *([(role, EVERY, feature)] if label or any_class else [])]
        if any_class:
            keys += [(role, other, feature) for other in (None, *self._scope.classes)]
        elif role in ("covariance", "deviation") and key not in self._scope.values:
            keys.append((role, None, feature))
        value = self._scope.value(*keys)
        if value is None or key in frame.values or len(frame.values) > 6:
            return None
        if value.optional and not context.reading.choose(("value", value.position)):
            return None
        inner = Frame(values=frame.values | {key}, definitions=frame.definitions)
        if value.variable and label:
            inner = inner.binding(value.variable, label)
        sizes = set(context.sizes)
        result = value.form if isinstance(value.form, Expr) else context.read(value.form, inner)
        if isinstance(value.form, w.Grid):
            context.sizes.add(len(value.form.rows))
        if context.scalar and not shapes.is_scalar(result):
            context.sizes = sizes
            return None
        context.found.valued.add(key)
        if value.supposed:
            context.found.supposed.add(role)
        return result

    def _entries(self, role: str, label: str | None, frame: Frame) -> Expr | None:
        """The column of a quantity whose values are given feature by feature."""
        entries: list[Expr] = []
        shared = role == "deviation" and self._shared
        while entry := self._given((role, label, str(len(entries) + 1)), frame, any_class=shared):
            entries.append(entry)
        return self._context.grid([[entry] for entry in entries]) if len(entries) > 1 else None

    def point(self, feature: str | None, frame: Frame) -> Expr:
        context = self._context
        given = frame.point
        if given is None:
            given = self._given(("x", None, None), frame) or self._entries("x", None, frame)
        if given is not None and (feature or context.scalar or not shapes.is_scalar(given)):
            return context.entry(_column(given), feature) if feature else _column(given)
        if context.scalar:
            return replace(names.point("1"), spelling="x")
        name = replace(names.point(feature), spelling=typeset.symbol("x", feature))
        return context.entry(name, feature) if feature else name

    def mean(self, label: str | None, feature: str | None, frame: Frame, spelt: str = "") -> Expr:
        context = self._context
        context.found.labels |= {label} if label else set()
        spelt = spelt or typeset.symbol("μ", label, feature)
        own = "1" if context.scalar else feature
        name = w.Name("mean", Shape.SCALAR if own else Shape.COLUMN, label, own, spelling=spelt)
        value = self._given(("mean", label, None), frame) or self._entries("mean", label, frame)
        if value is not None and shapes.is_scalar(value) and not context.scalar:
            zero = value == w.number(0)
            value = w.times(value, names.mean("0")) if zero else None
        if value is None:
            entry = self._given(("mean", label, feature), frame) if feature else None
            return w.Named(name, entry) if entry else context.entry(name, own) if own else name
        return w.Named(name, context.entry(_column(value), feature) if feature else _column(value))

    def covariance(self, label: str | None, frame: Frame, spelt: str = "") -> Expr:
        context = self._context
        context.found.labels |= {label} if label else set()
        # Where the classes' own matrices are given too, the shared one is pooled from them.
        if self._shared and not (spelt and ("covariance", label, None) in self._scope.values):
            label = None
        spelt = spelt or typeset.symbol("Σ", label)
        value = self._given(
            ("covariance", label, None), frame, any_class=self._shared and not label
        )
        if value is not None and shapes.is_scalar(value) != context.scalar:
            value = None
        if value is None and not self._diagonal:
            return replace(names.covariance(label), spelling=spelt)
        inner = replace(frame, values=frame.values | {("covariance", label, None)})
        if value is None and self._spherical:
            variance = w.square(self.deviation(label, None, inner))
            value = variance if context.scalar else w.times(variance, w.Identity())
        elif value is None:
            value = w.Diag(_FEATURE, w.square(self.deviation(label, _FEATURE, inner)))
        return context.named("covariance", spelt, value, label)

    def deviation(
        self, label: str | None, feature: str | None, frame: Frame, spelt: str = ""
    ) -> Expr:
        context = self._context
        context.found.labels |= {label} if label else set()
        if self._diagonal:
            label = None if self._shared else label
            feature = None if self._spherical else feature
        spelt = spelt if spelt and feature != _FEATURE else typeset.symbol("σ", label, feature)
        name = replace(names.deviation(label, feature), spelling=spelt)
        value = self._given(("deviation", label, feature), frame, any_class=self._shared)
        if value is None and feature and (entries := self._entries("deviation", label, frame)):
            value = context.entry(entries, feature)
        if value is None and self._diagonal and (feature or self._spherical):
            inner = replace(frame, values=frame.values | {("deviation", label, feature)})
            if matrix := self._given(("covariance", label, None), inner, any_class=self._shared):
                value = w.Sqrt(context.entry(matrix, feature or "1"))
        if value is None or not shapes.is_scalar(value):
            return context.entry(name, feature) if feature else name
        return w.Named(name, value)

    def prior(self, label: str, frame: Frame, spelt: str = "") -> Expr:
        context, scope = self._context, self._scope
        context.found.labels.add(label)
        name = replace(names.prior(label), spelling=spelt or typeset.symbol("π", label))
        value = self._given(("prior", label, None), frame)
        if (
            value is None
            and label in context.classes
            and ("prior", label, None) not in frame.values
        ):
            others = [self._given(("prior", k, None), frame) for k in context.classes if k != label]
            if all(others):
                value = w.Group(w.add(w.number(1), *(w.Neg(w.Group(p)) for p in others if p)))
        said = value is None and scope.priors_said_equal and context.reading.choose("equal priors")
        if said or (value is None and scope.equal_priors):
            context.found.supposed |= {"prior"} if said else set()
            count = w.number(len(context.classes)) if context.classes else CLASS_COUNT
            value = w.Fraction(w.number(1), count)
        return name if value is None else w.Named(name, value)

    def density(self, label: str, frame: Frame, feature: str | None = None) -> Expr:
        spread = self.covariance(label, frame)
        if feature and self._diagonal:
            spread = w.square(self.deviation(label, feature, frame))
        elif feature:
            spread = self._context.entry(spread, feature)
        return w.Density(self.point(feature, frame), self.mean(label, feature, frame), spread)

    def joint(self, label: str, frame: Frame) -> Expr:
        return w.Product((self.prior(label, frame), self.density(label, frame)))

    def evidence(self, frame: Frame) -> Expr:
        """p(x), which depends on no class although it mentions them all."""
        context, labels = self._context, set(self._context.found.labels)
        total: Expr
        if context.classes:
            total = w.Sum(tuple(self.joint(label, frame) for label in context.classes))
        else:
            total = w.ClassSum(_CLASS, self.joint(_CLASS, frame))
        context.found.labels = labels
        return context.named("evidence", "p(x)", total)

    def posterior(self, label: str, frame: Frame) -> Expr:
        return w.Fraction(self.joint(label, frame), self.evidence(frame))

    def label(self, node: t.Node, frame: Frame) -> str | None:
        if (named := habits.class_named(node)) is None:
            return None
        (label,) = frame.renamed((named,))
        known = self._context.habits.subscripts
        if (
            not habits.is_variable(label)
            and label not in known
            and known - {"0", "1", "2"} != known
        ) and not label.lstrip("-").isdecimal():
            self._context.found.doubts.append(f"no parameter is marked with the class '{label}'")
        return label


def _column(vector: Expr) -> Expr:
    return w.Transpose(vector) if shapes.shape(vector) is Shape.ROW else vector
