"""The written forms of roots, products and results in a working of error rates."""

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.scribe import signed
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.proof import evaluation
from symboundary.questions.base.forms import Forms

ONE = w.number(1)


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
