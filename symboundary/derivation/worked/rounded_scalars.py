"""The worked derivation for one feature, in decimals, where exact numbers are too long."""

from symboundary.derivation.worked import introduction
from symboundary.derivation.worked.exact_numbers import ExactWorking
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.quadric import Quadric
from symboundary.regions.arrangement import Pair


class OneFeatureInDecimals(ExactWorking):
    """The steps of the exact working. `check` cannot follow them from rounded parameters."""

    def discriminants(self) -> None:
        self._writer.say(introduction.too_long("in decimals"), key=True)
        with self._writer.unchecked():
            super().discriminants()

    def introduce(self) -> None:
        if not self._has_discriminants:
            self._writer.say(introduction.too_long("in decimals"), key=True)

    def difference(self, pair: Pair, classes: Pair, shift: Expr | None) -> Expr:
        with self._writer.unchecked():
            return super().difference(pair, classes, shift)

    def _lines(self, index: int) -> list[Expr]:
        subject, formula = self._subject, self._scores[index].value
        own, values = self._parameters.classes[index], dict[Expr, Expr]()
        numbers = own.mean[0], own.covariance.matrix[0][0], own.prior
        names = subject.mean(index), subject.covariance(index), subject.prior(index)
        for name, number in zip(names, numbers, strict=True):
            values[name] = self._scribe.entry(number, not subject.style.is_as_typed(number))
        whole = self._parameters.discriminants[index].polynomial(
            with_determinant=not self._shares_determinant,
            with_prior=not subject.has_equal_priors,
        )
        lines = [w.substitute(formula, values), *self._polynomial(whole, is_final=False)]
        return [formula, *lines] if index == subject.classes[0] else lines

    def _polynomial(self, boundary: Quadric, *, is_final: bool) -> list[Expr]:
        return [self._scribe.polynomial(boundary.monomials(), rounded=True)]

    def _subtraction(self, first: int, second: int) -> list[Expr]:
        self._announce(first, second, [])
        return []
