"""The distances and discriminants at one point, which `classify` and `through` start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text
from symboundary.document.quantities import named
from symboundary.document.scribe import Scribe
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.exact.logarithms import log_ratio
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Expr
from symboundary.model.covariances import Covariance
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import LARGEST_IN_A_PRODUCT, Forms

# With more classes than this, only the first is worked in full.
MOST_IN_FULL = 4
_HALF = w.number(1, 2)


@dataclass(frozen=True)
class Marginal:
    """One class's density in the features that the point has, written and as numbers."""

    density: w.Density
    mean: Vector
    covariance: Covariance


class PointScores:
    """After `write`, it holds each class's named distance, density and discriminant."""

    def __init__(
        self,
        subject: WorkedModel,
        scribe: Scribe,
        point: Vector,
        marginals: Mapping[int, Marginal],
        features: str | None = None,
    ) -> None:
        """`features` lists those that the point has, such as "1,3", if it lacks any."""
        self._subject, self._forms, self._features = subject, Forms(subject, scribe), features
        self._marginals, self._size = marginals, len(point)
        self._priors = {k: subject.parameters.classes[k].prior for k in marginals}
        self._offsets = {
            k: matrices.combine(sp.S.One, point, sp.S.NegativeOne, own.mean)
            for k, own in marginals.items()
        }
        self._squares = {
            k: tidy(matrices.dot(offset, matrices.apply(marginals[k].covariance.inverse, offset)))
            for k, offset in self._offsets.items()
        }
        # A term that is the same for every class is left out, as in the discriminants.
        self._has_spreads = len({own.covariance for own in marginals.values()}) > 1
        self._has_priors = len(set(self._priors.values())) > 1
        self.densities = {
            k: self.named("likelihood", own.density, subject.labels[k])
            for k, own in marginals.items()
        }
        # These hold their values as numbers, so that no later line inverts a matrix again.
        self.distances = {
            k: named("distance", scribe.write(square), of_class=subject.labels[k])
            for k, square in self._squares.items()
        }
        self.discriminants = {
            k: self._discriminant(k, scribe.write(own.covariance.determinant))
            for k, own in marginals.items()
        }

    def named(self, role: str, value: Expr, label: str) -> w.Named:
        """A function of the point, such as a posterior."""
        return named(role, value, of_class=label, feature=self._features)

    def lead(self, first: int, second: int) -> sp.Expr:
        """g_first − g_second."""
        own, other = (self._marginals[k].covariance for k in (first, second))
        lead = (self._squares[second] - self._squares[first]) / 2
        if own != other:
            lead += log_ratio(other.determinant, own.determinant) / 2
        return tidy(lead + log_ratio(self._priors[first], self._priors[second]))

    def joint(self, index: int) -> Expr:
        """The density times the prior."""
        return w.times(self.densities[index], self._subject.prior(index))

    def write(self, writer: Writer, point: Text) -> list[Theorem]:
        """Show the distances and the discriminants, and return the chain of each distance.

        `point` is how a sentence names the point.
        """
        writer.say(
            "The squared Mahalanobis distances from {point} to the means are", point=point, key=True
        )
        distances = [self._distance_lines(writer, k) for k in self._marginals]
        self.show(writer, distances)
        writer.say(*self._explanation(), key=True)
        first, *others = (
            w.minus(w.Log(self.joint(k)), score) for k, score in self.discriminants.items()
        )
        for left_out in others:
            writer.kernel.equal(first, left_out)
        self.show(writer, [self._score_lines(writer, k) for k in self._marginals])
        return distances

    def show(self, writer: Writer, chains: Sequence[Theorem]) -> None:
        """One chain for each class."""
        if len(chains) <= MOST_IN_FULL:
            self._forms.show(writer, *chains, key=True)
            return
        self._forms.show(writer, chains[0], end=",", key=True)
        writer.say("and in the same way", key=True)
        self._forms.show(writer, *(c.only(0, -1) for c in chains[1:]), key=True, packed=True)

    def _distance_lines(self, writer: Writer, index: int) -> Theorem:
        forms, offset, own = self._forms, self._offsets[index], self._marginals[index]
        formula = _distance(own.density)
        lines: list[Expr] = []
        if self._size == 1:
            square, variance = w.square(forms.number(offset[0])), own.covariance.matrix[0][0]
            lines = [square if variance == 1 else w.Fraction(square, forms.number(variance))]
        elif self._size <= LARGEST_IN_A_PRODUCT:
            *scale, inverse = w.factors_of(forms.inverse(own.covariance))
            lines = [w.times(*scale, forms.row(offset), inverse, forms.column(offset))]
        chain = writer.equal(
            self.distances[index], formula, *lines, *forms.results(self._squares[index])
        )
        # Where features are missing, the formula is in arrays and not in names.
        is_in_names = self._features is None or self._size == 1
        return chain if is_in_names else chain.only(0, *range(2, len(chain.parts)))

    def _terms(self, distance: Expr, determinant: Expr, prior: Expr) -> Expr:
        terms: list[Expr] = [w.Neg(w.Product((_HALF, distance)))]
        if self._has_spreads:
            terms.append(w.Neg(w.times(_HALF, w.Log(determinant))))
        if self._has_priors:
            terms.append(w.Log(prior))
        return w.add(*terms)

    def _discriminant(self, index: int, determinant: Expr) -> w.Named:
        value = self._terms(self.distances[index], determinant, self._subject.prior(index))
        return self.named("discriminant", value, self._subject.labels[index])

    def _explanation(self) -> Text:
        if not (self._has_spreads or self._has_priors):
            return ("The priors and the spreads are equal, so the discriminants are just",)
        return ("Leaving out the terms that the classes share, the discriminants are",)

    def _score_lines(self, writer: Writer, index: int) -> Theorem:
        square, determinant = self._squares[index], self._marginals[index].covariance.determinant
        prior = Forms(self._subject, self._subject.weight_scribe).number(self._priors[index])
        filled = self._terms(self._forms.number(square), self._forms.number(determinant), prior)
        score = self.discriminants[index]
        spread = self._marginals[index].density.covariance
        in_names = self._discriminant(index, spread if self._size == 1 else w.Det(spread))
        formula = [in_names.value] if self._features is None else []
        chain = writer.equal(score, *formula, filled, dropped=True)
        if not all(value.is_number for value in (square, determinant, self._priors[index])):
            return chain
        return writer.decimal(chain)


def _distance(density: w.Density) -> Expr:
    offset, spread = w.minus(density.point, density.mean), density.covariance
    if shape_of(spread) == w.Shape.SCALAR:
        return w.Fraction(w.square(offset), spread)
    return w.times(w.Transpose(offset), w.inverse(spread), offset)


def whole_densities(
    subject: WorkedModel, point: Expr, classes: Sequence[int]
) -> dict[int, Marginal]:
    """For a point that has every feature."""
    forms, own = Forms(subject), subject.parameters.classes
    return {k: Marginal(forms.density(k, point), own[k].mean, own[k].covariance) for k in classes}


def has_inverses(earlier: Mapping[str, object]) -> bool:
    """Whether an earlier question has shown the inverse of each covariance."""
    return not {"discriminants", "boundary", "classify", "through"}.isdisjoint(earlier)


def given_point(scribe: Scribe, point: Vector) -> w.Named:
    """x, with these values."""
    name = names.point("1" if len(point) == 1 else None)
    return w.Named(name, scribe.coordinates(point))
