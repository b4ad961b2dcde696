"""The worked derivation with every number written out exactly."""

from collections.abc import Sequence
from itertools import compress

import sympy as sp

from symboundary.derivation import rewrites
from symboundary.derivation.geometry.exponentials import exponent
from symboundary.derivation.terms import Terms
from symboundary.derivation.worked import conditional_risks, introduction, linear_weights
from symboundary.derivation.worked.inverses import show_inverses
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import ANY, Span, Text, listed
from symboundary.document.quantities import discriminant
from symboundary.document.scribe import Monomial, monomial
from symboundary.document.writer import Writer
from symboundary.exact import rational
from symboundary.exact.readable import square_root
from symboundary.exact.tidy import tidy
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.quadric import Quadric
from symboundary.proof.kernel import Kernel
from symboundary.proof.prover import Prover
from symboundary.regions import pair_quadrics
from symboundary.regions.arrangement import Pair

_LEFT_OUT = ("the term in 2π", "the determinant", "the prior")


class ExactWorking:
    """With `brief`, only results are shown; otherwise the steps to them too."""

    def __init__(self, writer: Writer, subject: WorkedModel, *, brief: bool = False) -> None:
        self._writer, self._subject, self._scribe = writer, subject, subject.scribe
        self._parameters, self._brief = subject.parameters, brief
        self._bare, self._log_terms = self._log_density()
        determinants = [self._parameters.classes[k].covariance.determinant for k in subject.classes]
        self._shares_determinant = all(rational.is_zero(d - determinants[0]) for d in determinants)
        self._scores = {k: self._score(k, whole=brief) for k in subject.classes}
        self._has_discriminants = False
        # The log-odds that were shown last, of each class against the other.
        self._odds: dict[Pair, Expr] = {}

    def _log_density(self) -> tuple[w.Density, tuple[Expr, ...]]:
        """A density in bare names, and the proved terms of its logarithm."""
        scalar = self._parameters.dimension == 1
        bare = w.Density(names.point(), names.mean(ANY), names.covariance(ANY))
        if scalar:
            bare = w.Density(
                names.point("1"), names.mean(ANY, "1"), w.Name("variance", positive=True)
            )
        logarithm = rewrites.log_density(bare, Terms(), scalar=scalar)
        Kernel(Prover()).equal(w.Log(bare), logarithm)
        return bare, w.terms_of(logarithm)

    def _score(self, index: int, *, whole: bool = False) -> w.Named:
        """The discriminant; unless `whole`, without the terms that all the classes share."""
        subject = self._subject
        distance, constant, spread = self._log_terms
        parts = [
            distance,
            *[constant] * whole,
            *[spread] * (whole or not self._shares_determinant),
        ]
        values = {
            self._bare.mean: subject.mean(index),
            self._bare.covariance: subject.covariance(index),
        }
        prior = [w.Log(subject.prior(index))] * (whole or not subject.has_equal_priors)
        return discriminant(
            subject.labels[index], w.add(w.substitute(w.add(*parts), values), *prior)
        )

    def discriminants(self) -> None:
        writer, subject = self._writer, self._subject
        writer.say(introduction.describe_covariances(subject))
        show_inverses(writer, subject)
        first, *others = (
            w.minus(self._score(k, whole=True).value, g) for k, g in self._scores.items()
        )
        for other in others:
            writer.kernel.equal(first, other)
        is_shared = True, self._shares_determinant, subject.has_equal_priors
        shared: list[Text] = [(words,) for words in compress(_LEFT_OUT, is_shared)]
        if self._parameters.dimension == 1 and self._shares_determinant:
            shared[1] = ("the logarithm of the variance",)
        everyone = "both classes" if len(subject.classes) == 2 else "all the classes"
        writer.say(
            "Each discriminant is the logarithm of the density times the prior. Leaving out ",
            *listed(shared),
            f", which {everyone} share,",
        )
        chains = [writer.equal(g, *self._lines(k), dropped=True) for k, g in self._scores.items()]
        writer.show(*chains, end=".", key=True)
        self._has_discriminants = True

    def _logs(self, index: int, *, reduced: bool) -> list[Expr]:
        """The logarithms that stay in a discriminant. `reduced` turns −½ ln 4 into −ln 2."""
        own, subject, logs = self._parameters.classes[index], self._subject, []
        determinant = own.covariance.determinant
        if not self._shares_determinant and determinant != 1:
            root = square_root(determinant) if determinant.is_Rational else determinant
            if reduced and root.is_Rational and 1 in (root.p, root.q):
                logs.append(self._scribe.write(tidy(-sp.log(root))))
            else:
                logs.append(w.Neg(w.times(w.number(1, 2), w.Log(self._scribe.write(determinant)))))
        return logs if subject.has_equal_priors else [*logs, w.Log(subject.prior(index).value)]

    def _lines(self, index: int) -> list[Expr]:
        monomials = self._parameters.discriminants[index].exponent.monomials()
        lines = [
            w.add(exponent(self._subject, index), *self._logs(index, reduced=False)),
            w.add(self._scribe.polynomial(monomials), *self._logs(index, reduced=True)),
        ]
        # The formula is the same for every class, so it is shown once.
        shown = index == self._subject.classes[0] and not self._subject.borrows_names
        return [self._scores[index].value, *lines] if shown else lines

    def introduce(self) -> None:
        """Nothing needs saying before the first pair."""

    def difference(self, pair: Pair, classes: Pair, shift: Expr | None) -> Expr:
        """Show the log-odds of the two classes, plus any `shift`, and return their name.

        That is the polynomial of the pair of decisions.
        """
        if classes not in self._odds:
            self._show_odds(*classes, is_final=shift is None)
        if shift is None:
            return self._odds[classes]
        margin = conditional_risks.margin(self._writer, self._odds[classes], shift)
        forms = self._polynomial(self._subject.shapes.quadric(pair), is_final=True)
        self._writer.show(self._writer.definition(margin, *forms), end=".", key=True)
        return margin

    def _polynomial(self, boundary: Quadric, *, is_final: bool) -> list[Expr]:
        exact = self._scribe.polynomial(boundary.monomials())
        decimals = self._scribe.polynomial(boundary.monomials(), rounded=True)
        return (
            [exact, decimals]
            if self._brief and is_final and self._subject.style.adds_digits(exact, decimals)
            else [exact]
        )

    def _show_odds(self, first: int, second: int, *, is_final: bool) -> None:
        writer, subject, lines = self._writer, self._subject, []
        odds = pair_quadrics.boundary(self._parameters.without_loss(), first, second)
        name, opposite = (
            w.minus(self._scores[a], self._scores[b]) for a, b in ((first, second), (second, first))
        )
        if self._brief:
            writer.say("The log-odds are", key=True)
        elif self._has_discriminants:
            if odds.is_linear and linear_weights.can_name_weight(subject):
                linear_weights.name_weight(writer, subject, (first, second), odds.linear)
            lines = self._subtraction(first, second)
        else:
            form = linear_weights.log_odds(writer, subject, first, second)
            writer.kernel.equal(name, form)
            name, opposite = form, w.Neg(form)
        forms = self._polynomial(odds, is_final=is_final)
        writer.show(writer.equal(name, *lines, *forms), end=".", key=True)
        self._odds = {(first, second): name, (second, first): opposite}

    def _subtraction(self, first: int, second: int) -> list[Expr]:
        """Say what cancels, and return the two discriminants with that struck out."""
        ours, theirs = (
            list(self._parameters.discriminants[k].exponent.monomials()) for k in (first, second)
        )
        twins = [
            features
            for a, features in ours
            if any(features == other and rational.is_zero(a - b) for b, other in theirs)
        ]
        logs = [self._logs(k, reduced=True) for k in (first, second)]

        def struck(monomials: list[Monomial], own: list[Expr], other: list[Expr]) -> Expr:
            terms = [(self._scribe.polynomial([m]), m[1] in twins) for m in monomials]
            terms += [(log, log in other) for log in own]
            return w.add(
                *(w.add(*map(rewrites.strike, w.terms_of(t))) if goes else t for t, goes in terms)
            )

        self._announce(first, second, [features for features in twins if len(features) == 2])
        return [w.Sum((struck(ours, *logs), w.negate(struck(theirs, *logs[::-1]))))]

    def _announce(self, first: int, second: int, cancelled: Sequence[tuple[int, ...]]) -> None:
        self._writer.say("Subtract.", *self._why(first, second, cancelled))
        self._writer.say_briefly("The difference of the discriminants is")

    def _why(
        self, first: int, second: int, cancelled: Sequence[tuple[int, ...]]
    ) -> tuple[Span, ...]:
        a, b = (self._parameters.classes[k].covariance for k in (first, second))
        one_dimension = self._parameters.dimension == 1
        spread = "variance" if one_dimension else "covariance"
        if a == b:
            return (f" The quadratic terms cancel, because both classes have the same {spread}:",)
        if not cancelled:
            return (f" The quadratic terms do not cancel, because the {spread}s differ:",)
        powers: list[Text] = [
            (w.times(*monomial(names.point(str(j + 1)) for j in features)),)
            for features in cancelled
        ]
        if a.is_diagonal and b.is_diagonal:
            features: list[Text] = [(names.point(str(j + 1)),) for j, _ in cancelled]
            verb = " has" if len(features) == 1 else " each have"
            cause = (*listed(features), verb, " the same variance in both classes:")
        else:
            cause = ("the two inverses agree in the matching entries:",)
        return " The ", *listed(powers), " terms cancel, because ", *cause
