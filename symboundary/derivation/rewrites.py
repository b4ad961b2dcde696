"""Rewrites that compute one line of a derivation from the line before."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import sympy as sp

from symboundary.derivation.terms import Term, Terms, as_norm, merged, under_sum
from symboundary.document.blocks import FEATURE
from symboundary.document.scribe import Scribe, is_reciprocal, monomial
from symboundary.exact.matrices import Matrix
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr


def mentions(node: Expr, test: Callable[[w.Name], bool]) -> bool:
    return any(isinstance(part, w.Name) and test(part) for part in w.walk(node))


def log_density(density: w.Density, terms: Terms, *, scalar: bool = False) -> Expr:
    """The logarithm of the density's formula, factor by factor, with the exponent first."""
    parts = _logarithm(names.density_formula(density, scalar=scalar), terms)
    parts.sort(key=lambda term: bool(term.word) and isinstance(term.word[0], w.Log))
    return terms.total(parts)


def _logarithm(node: Expr, terms: Terms) -> list[Term]:
    match node:
        case w.Exp(exponent):
            return [terms.factored(exponent)]
        case w.Fraction(top, bottom):
            return _logarithm(top, terms) + [t.scaled(-1) for t in _logarithm(bottom, terms)]
        case w.Sqrt(base):
            return [term.scaled(sp.S.Half) for term in _logarithm(base, terms)]
        case w.Power(base, exponent):
            return [term.scaled(terms.scalar(exponent)) for term in _logarithm(base, terms)]
        case w.Product(factors) if mentions(node, bool):
            # Constants such as 2π stay together.
            constant = w.times(*(factor for factor in factors if not mentions(factor, bool)))
            parts = [constant, *(factor for factor in factors if mentions(factor, bool))]
            return [term for part in parts for term in _logarithm(part, terms)]
        case w.Binder(w.Gather.PRODUCT, w.Over.FEATURES, _, body):
            return [Term(t.coefficient, t.word, summed=True) for t in _logarithm(body, terms)]
        case w.Number(value) if value == 1:
            return []
    return [Term(sp.S.One, (w.Log(node),))]


def inverse_of(covariance: Expr) -> Expr:
    """The inverse, worked out where the covariance is diagonal."""
    match covariance:
        case w.Product((variance, w.Identity() as identity)):
            return w.Fraction(identity, variance)
        case w.Binder(w.Gather.DIAGONAL, _, index, variance):
            return w.diag(index, w.Fraction(w.number(1), variance))
    return w.inverse(covariance)


def determinant_of(covariance: Expr, terms: Terms) -> Expr:
    match covariance:
        case w.Product((variance, w.Identity())):
            return terms.scribe.write(terms.scalar(variance) ** terms.scalar(names.DIMENSION))
        case w.Binder(w.Gather.DIAGONAL, _, index, variance):
            return w.product_over(w.Over.FEATURES, index, variance)
    return w.Det(covariance)


def rewritten(score: Expr, values: dict[Expr, Expr], terms: Terms) -> Expr:
    """The score with values put in, and each term tidied."""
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
    """The sum of each term; one that is the same for every feature is multiplied by d."""
    size = terms.scalar(names.DIMENSION)
    return w.add(
        *(
            under_sum(part)
            if mentions(part, lambda name: name.feature == FEATURE)
            else terms.write(terms.factored(part).scaled(size))
            for part in w.terms_of(body)
        )
    )


def centred_form(scribe: Scribe, offsets: Sequence[Expr], precision: Matrix) -> Expr:
    """−½ vᵀPv entry by entry, where `offsets` are the entries of v."""
    parts = []
    for j, k in combinations_with_replacement(range(len(offsets)), 2):
        if precision[j][k] != 0:
            coefficient = -precision[j][k] / (2 if j == k else 1)
            over = is_reciprocal(coefficient)
            parts.append(scribe.term(coefficient, *monomial((offsets[j], offsets[k])), over=over))
    return w.add(*parts)


def strike(term: Expr) -> Expr:
    return w.Neg(w.Struck(term.operand)) if isinstance(term, w.Neg) else w.Struck(term)


def strike_shared(score: Expr) -> Expr:
    """Strike out the terms in which no class appears."""
    return w.add(
        *(
            term if mentions(term, lambda name: name.of_class is not None) else strike(term)
            for term in w.terms_of(score)
        )
    )


def without_struck(score: Expr) -> Expr:
    kept = (t for t in w.terms_of(score) if not any(isinstance(n, w.Struck) for n in w.walk(t)))
    return w.add(*kept)


def open_squares(score: Expr, terms: Terms) -> Expr:
    """Multiply out each square or quadratic form, and keep its factor outside the bracket."""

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
        return terms.scribe.term(term.coefficient, w.Group(inside))

    return w.add(*map(opened, w.terms_of(score)))


def strike_cancelling(difference: Expr, terms: Terms) -> Expr:
    """Strike out the terms, also inside brackets and sums, whose like terms add up to zero."""
    surviving = {term.word for term in merged(terms.expand(difference))}

    def struck(part: Expr) -> Expr:
        match part:
            case w.Sum() | w.Neg() | w.Group() | w.Binder(w.Gather.SUM):
                return w.map_children(part, struck)
            case w.Product((*factors, w.Group() as bracket)):
                return w.Product((*factors, struck(bracket)))
        words = {term.word for term in terms.expand(part)}
        return part if words & surviving else w.Struck(part)

    return struck(difference)
