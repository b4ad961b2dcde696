"""Rewrites that compute one line of a derivation from the line before. The kernel proves each.

The examples take `show` and the names in capitals from the project's `conftest.py`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

import sympy as sp

from symboundary.derivation.terms import Term, Terms, as_norm, merged, under_sum
from symboundary.document.blocks import FEATURE
from symboundary.document.formula_builder import FormulaBuilder, is_reciprocal, monomial
from symboundary.document.quantities import ONE
from symboundary.exact.matrices import Matrix
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Expr
from symboundary.model.discriminant import log_joint


def mentions(node: Expr, test: Callable[[w.Name], bool]) -> bool:
    """Whether some name in the expression passes the test."""
    return any(isinstance(part, w.Name) and test(part) for part in w.walk(node))


def with_log_density(density: w.Density, prior: Expr, logarithm: Expr) -> Expr:
    """The definition of gᵢ, with `logarithm` in place of the logarithm of the density.

    >>> show(log_joint(DENSITY, PRIOR), with_log_density(DENSITY, PRIOR, w.Neg(DISTANCE)))
    ln 𝒩(x; μᵢ, Σ) + ln P(ωᵢ)
    −‖x − μᵢ‖² + ln P(ωᵢ)
    """
    return w.add(*w.terms_of(w.substitute(log_joint(density, prior), {w.Log(density): logarithm})))


def written_out(density: w.Density, prior: Expr, terms: Terms) -> Expr:
    """gᵢ from its definition, with the density's formula put in and its logarithm taken.

    >>> show(log_joint(DENSITY, PRIOR), written_out(DENSITY, PRIOR, Terms()))
    ln 𝒩(x; μᵢ, Σ) + ln P(ωᵢ)
    −½(x − μᵢ)ᵀΣ⁻¹(x − μᵢ) − (d/2) ln(2π) − ½ ln |Σ| + ln P(ωᵢ)
    """
    return with_log_density(density, prior, log_density(density, terms))


def log_density(density: w.Density, terms: Terms, *, split: bool = True) -> Expr:
    """The logarithm of the density's formula, with the exponent first.

    Unless `split`, the factors in front of the exponential stay under one logarithm.

    >>> one = w.Density(names.point("1"), names.mean("i", "1"), w.square(names.deviation()))
    >>> show(w.Log(one), log_density(one, Terms(), split=False), log_density(one, Terms()))
    ln 𝒩(x₁; μᵢ₁, σ²)
    −(x₁ − μᵢ₁)²/(2σ²) − ½ ln(2πσ²)
    −(x₁ − μᵢ₁)²/(2σ²) − ½ ln(2π) − ln σ
    """
    formula = names.density_formula(density, scalar=shape_of(density.mean) == w.Shape.SCALAR)
    parts = [term for factor in w.factors_of(formula) for term in _logarithm(factor, terms, split)]
    parts.sort(key=lambda term: bool(term.word) and isinstance(term.word[0], w.Log))
    return terms.total(parts)


def _logarithm(node: Expr, terms: Terms, split: bool = True) -> list[Term]:
    """The terms of ln(node), by the rules for products, quotients and powers."""

    def scaled(part: Expr, factor: sp.Expr) -> list[Term]:
        return [term.scaled(factor) for term in _logarithm(part, terms, split)]

    match node:
        case w.Exp(exponent):
            return [terms.factored(exponent)]
        case w.Fraction(top, bottom):
            return scaled(top, 1) + scaled(bottom, -1)
        case w.Sqrt(base):
            return scaled(base, sp.S.Half)
        case w.Power(base, exponent):
            return scaled(base, terms.scalar(exponent))
        case w.Product(factors) if split and mentions(node, bool):
            # Constants such as 2π stay together.
            constant = w.times(*(factor for factor in factors if not mentions(factor, bool)))
            parts = [constant, *(factor for factor in factors if mentions(factor, bool))]
            return [term for part in parts for term in scaled(part, 1)]
        case w.Binder(w.Gather.PRODUCT, w.Over.FEATURES, _, body):
            return [replace(term, summed=True) for term in scaled(body, 1)]
        case w.Number(value) if value == 1:
            return []
    return [Term(sp.S.One, (w.Log(node),))]


def inverse_of(covariance: Expr) -> Expr:
    """The inverse, worked out where the covariance is diagonal.

    >>> spherical = w.times(w.square(names.deviation()), w.Identity())
    >>> show(w.inverse(spherical), inverse_of(spherical))
    (σ²I)⁻¹
    I/σ²
    """
    match covariance:
        case w.Product((variance, w.Identity() as identity)):
            return w.Fraction(identity, variance)
        case w.Binder(w.Gather.DIAGONAL, _, index, variance):
            return w.diag(index, w.Fraction(ONE, variance))
    return w.inverse(covariance)


def determinant_of(covariance: Expr, terms: Terms) -> Expr:
    """The determinant, worked out where the covariance is diagonal.

    >>> spherical = w.times(w.square(names.deviation()), w.Identity())
    >>> show(w.Det(spherical), determinant_of(spherical, Terms()))
    |σ²I|
    σ²ᵈ
    """
    match covariance:
        case w.Product((variance, w.Identity())):
            return terms.builder.write(terms.scalar(variance) ** terms.scalar(names.DIMENSION))
        case w.Binder(w.Gather.DIAGONAL, _, index, variance):
            return w.product_over(w.Over.FEATURES, index, variance)
    return w.Det(covariance)


def with_values(score: Expr, values: dict[Expr, Expr], terms: Terms) -> Expr:
    """The sum with values put in, and each term tidied.

    >>> from symboundary.model.discriminant import mahalanobis
    >>> values = {w.inverse(DENSITY.covariance): w.Fraction(w.Identity(), w.number(4))}
    >>> show(mahalanobis(DENSITY), with_values(mahalanobis(DENSITY), values, Terms()))
    (x − μᵢ)ᵀΣ⁻¹(x − μᵢ)
    (1/4)‖x − μᵢ‖²
    """
    parts = []
    for part in w.terms_of(w.substitute(score, values)):
        term = terms.factored(part)
        match term.word:
            case (w.Log(argument),) if not isinstance(argument, w.Named):
                parts += [log.scaled(term.coefficient) for log in _logarithm(argument, terms)]
            case word:
                parts.append(Term(term.coefficient, as_norm(word)))
    return terms.total(parts)


def summed_over_features(body: Expr, terms: Terms) -> Expr:
    """The sum of each term; one that is the same for every feature is multiplied by d.

    >>> body = w.minus(names.point(FEATURE), w.Log(names.deviation()))
    >>> show(under_sum(body), summed_over_features(body, Terms()))
    ∑ⱼ (xⱼ − ln σ)
    ∑ⱼ xⱼ − d ln σ
    """
    size = terms.scalar(names.DIMENSION)
    return w.add(
        *(
            under_sum(part)
            if mentions(part, lambda name: name.feature == FEATURE)
            else terms.write(terms.factored(part).scaled(size))
            for part in w.terms_of(body)
        )
    )


def centred_form(builder: FormulaBuilder, offsets: Sequence[Expr], precision: Matrix) -> Expr:
    """−½ vᵀPv entry by entry, where `offsets` are the entries of v.

    >>> builder, precision = FormulaBuilder(), (sp.Tuple(2, 1), sp.Tuple(1, 4))
    >>> entries = [names.point("1"), names.point("2")]
    >>> show(builder.matrix(precision), centred_form(builder, entries, precision))
    [[2, 1], [1, 4]]
    −x₁² − x₁x₂ − 2x₂²
    """
    parts = []
    for j, k in combinations_with_replacement(range(len(offsets)), 2):
        if precision[j][k] != 0:
            coefficient = -precision[j][k] / (2 if j == k else 1)
            over = is_reciprocal(coefficient)
            parts.append(builder.term(coefficient, *monomial((offsets[j], offsets[k])), over=over))
    return w.add(*parts)


def open_squares(score: Expr, terms: Terms) -> Expr:
    """The sum with each square or quadratic form multiplied out, inside a bracket.

    >>> score = w.minus(w.Log(PRIOR), w.times(w.number(1, 2), DISTANCE))
    >>> show(score, open_squares(score, Terms()))
    ln P(ωᵢ) − ½‖x − μᵢ‖²
    ln P(ωᵢ) − ½(xᵀx − 2μᵢᵀx + μᵢᵀμᵢ)
    """

    def opened(part: Expr) -> Expr:
        match part:
            case w.Neg(operand):
                return w.Neg(opened(operand))
            case w.Binder(w.Gather.SUM):
                return w.map_children(part, opened)
        if not mentions(part, names.is_point):
            return part
        term = terms.factored(part)
        inside = terms.total(merged(terms.expand(w.times(*term.word))))
        return terms.builder.term(term.coefficient, w.Group(inside))

    return w.add(*map(opened, w.terms_of(score)))
