"""The written forms of roots, products and results in a working of error rates."""

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.scribe import signed
from symboundary.exact import rational
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import length, square_root
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.proof import evaluation
from symboundary.questions.base.forms import Forms

ONE = w.number(1)


def root(square: sp.Expr, conditions: Vector) -> sp.Expr:
    """The square root, with the squares of known sign taken out of a formula: 5/σ from 25/σ²."""
    if square.is_number:
        return square_root(square)
    inside, parts = rational.factors(square)
    outside = sp.S.One
    for factor, power in parts:
        if power % 2 == 0 and (side := sign(factor, conditions)):
            outside *= (side * factor) ** (power // 2)
        else:
            inside *= factor**power
    return outside * square_root(inside)


def written_root(subject: WorkedModel, square: sp.Expr) -> Expr:
    """√6 and not 2.449, where the square can be read."""
    forms = Forms(subject)
    if not forms.is_neat(square):
        return w.Rounded(w.Sqrt(subject.scribe.write(square)))
    exact = root(square, subject.parameters.conditions)
    # 2√2 and √3/4, but √(2/3) and not √6/3.
    is_simpler = square.is_Rational and square_root(sp.Integer(square.q)).is_Rational
    if exact.is_Rational or (is_simpler and not subject.parameters.typed_in_decimals):
        return forms.number(exact)
    if length(exact) < length(square) + 1 and not exact.is_number:
        return forms.number(exact)
    return w.Sqrt(forms.number(square))


def results(forms: Forms, value: Expr) -> list[Expr]:
    """The decimals that end a chain, unless its last part has symbols or is plain enough."""
    if not evaluation.is_constant(value):
        return []
    exact = evaluation.exact_value(value) if _is_algebraic(value) else None
    return forms.results(exact) if exact is not None else [in_decimals(value)]


def _is_algebraic(value: Expr) -> bool:
    return not any(isinstance(node, w.Found | w.NormalCdf) for node in w.walk(value))


def in_decimals(constant: Expr) -> Expr:
    """With its sign outside, as a person writes it. An integer or a decimal stays as it is."""
    bare = constant.operand if isinstance(constant, w.Neg) else constant
    if isinstance(bare, w.Rounded) or (
        isinstance(bare, w.Number) and (bare.value.is_Integer or bare.decimal)
    ):
        return constant
    negative = evaluation.sign(constant) == -1
    return signed(negative, w.Rounded(w.Neg(constant) if negative else constant))


def term(subject: WorkedModel, coefficient: sp.Expr, factor: Expr) -> Expr:
    """Their product, with the coefficient in decimals if it is too long to read."""
    write = subject.scribe.term if Forms(subject).is_exact(coefficient) else subject.scribe.rounded
    return write(coefficient, factor)
