"""What a figure shows of a model: which classes, which features, and where it is sliced."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import pvariance

import sympy as sp

from symboundary.algebra import matrices
from symboundary.algebra.constants import decimal, sign
from symboundary.algebra.matrices import Matrix, Vector
from symboundary.export.figures.lettering import Lettering, Maths, numeral, shortened
from symboundary.geometry import quadric, surface
from symboundary.geometry.arrangement import Pair
from symboundary.geometry.quadric import Quadric
from symboundary.model.parameters import Parameters

_MAX_LISTED_FEATURES = 3


@dataclass(frozen=True)
class View:
    """`classes` and `features` are positions in the model. `labels` are LaTeX, for every class."""

    parameters: Parameters
    classes: tuple[int, ...]
    features: tuple[int, ...]
    labels: Sequence[str] | None = None

    @classmethod
    def of(
        cls,
        parameters: Parameters,
        pair: Pair | None = None,
        labels: Sequence[str] | None = None,
        features: tuple[int, ...] | None = None,
    ) -> "View":
        parameters.require_numbers("a figure")
        classes = tuple(sorted(pair or range(len(parameters.classes))))
        return cls(parameters, classes, features or _telling_features(parameters, classes), labels)

    def mean(self, index: int) -> Vector:
        return tuple(self.parameters.classes[index].mean[j] for j in self.features)

    def covariance(self, index: int) -> Matrix:
        return self._shown(self.parameters.classes[index].covariance.matrix)

    @cached_property
    def anchor(self) -> Vector:
        """The origin of the slice: hidden features are at the average of the class means."""
        means = zip(*(self.parameters.classes[k].mean for k in self.classes), strict=True)
        averages = (sp.Add(*column) / len(self.classes) for column in means)
        return tuple(sp.S.Zero if j in self.features else a for j, a in enumerate(averages))

    @cached_property
    def boundaries(self) -> dict[Pair, Quadric]:
        first, *others = self.classes
        leads = [self._sliced(quadric.boundary(self.parameters, first, k)) for k in others]
        found = surface.differences(leads)
        return {(self.classes[i], self.classes[j]): q for (i, j), q in found.items()}

    def feature_name(self, index: int) -> Lettering:
        if self.parameters.has_named_features:
            return (shortened(self.parameters.features[index]),)
        return (Maths("x" if self.parameters.dimension == 1 else f"x_{{{index + 1}}}"),)

    def tag(self, index: int) -> Lettering:
        """What stands beside the mean of a class."""
        name = shortened(self.parameters.classes[index].name)
        return (Maths(self.labels[index]),) if self.labels else (name,)

    def class_name(self, index: int) -> Lettering:
        name = shortened(self.parameters.classes[index].name)
        if not self.labels:
            return (f"class {name}" if name.isdigit() else name,)
        is_plain = name in (str(index + 1), *re.findall(r"\d+", self.labels[index]))
        return self.tag(index) if is_plain else (*self.tag(index), f": {name}")

    def slice_note(self) -> Lettering:
        hidden = [j for j in range(self.parameters.dimension) if j not in self.features]
        if not hidden:
            return ()
        ending = ". Means and ellipses are projected onto it."
        if len(hidden) > _MAX_LISTED_FEATURES:
            where = f"the other {len(hidden)} features at the average of the class means"
            return (f"A slice, with {where}{ending}",)
        words: Lettering = ()
        for j in hidden:
            rounded = decimal(self.anchor[j], 4)
            is_exact = sign(self.anchor[j] - sp.Rational(*rounded.as_integer_ratio())) == 0
            relation = Maths("=" if is_exact else r"\approx")
            words += (", " if words else "A slice at ", *self.feature_name(j), " ", relation, " ")
            words += (Maths("-"),) * (rounded < 0) + (numeral(abs(rounded)),)
        return (*words, ending)

    def _shown(self, matrix: Matrix) -> Matrix:
        return tuple(tuple(matrix[i][j] for j in self.features) for i in self.features)

    def _sliced(self, whole: Quadric) -> Quadric:
        rows = [(whole.quadratic[j], whole.linear[j]) for j in self.features]
        linear = tuple(entry + 2 * matrices.dot(row, self.anchor) for row, entry in rows)
        variables = tuple(whole.variables[j] for j in self.features)
        return Quadric(self._shown(whole.quadratic), linear, whole.at(self.anchor), variables)


def _telling_features(parameters: Parameters, classes: tuple[int, ...]) -> tuple[int, ...]:
    """The two features whose means, or else whose spreads, differ most between the classes."""
    if parameters.dimension <= 2:
        return tuple(range(parameters.dimension))
    chosen = [parameters.classes[k] for k in classes]

    def separation(j: int) -> Decimal:
        means = [decimal(c.mean[j] - chosen[0].mean[j], 15) for c in chosen]
        variances = [decimal(c.covariance.matrix[j][j], 15) for c in chosen]
        between = pvariance(means) * len(chosen) / sum(variances)
        return -between - pvariance([variance.ln() for variance in variances]) / 8

    return tuple(sorted(sorted(range(parameters.dimension), key=separation)[:2]))
