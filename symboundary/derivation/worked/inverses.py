"""The inverses and determinants of the covariances."""

from itertools import chain
from math import lcm

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel, checkable
from symboundary.document.decimal_scribe import as_decimal
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.expressions import written as w
from symboundary.model.covariances import Covariance

_LARGEST_INVERSE = 3


def show_inverses(writer: Writer, subject: WorkedModel) -> None:
    """A sentence and a display; nothing in one dimension, or where they are too long."""
    parameters, scribe, rounded = subject.parameters, subject.scribe, not subject.is_readable
    if parameters.dimension == 1 or (rounded and parameters.symbols):
        return
    small = not rounded or parameters.dimension <= _LARGEST_INVERSE
    what = "inverse and determinant" if small else "determinant"
    which, verb = "the" if subject.shares_covariance else "each", "are" if small else "is"
    writer.say(f"The {what} of {which} covariance {verb}")
    facts = []
    for k in subject.classes[:1] if subject.shares_covariance else subject.classes:
        own, values = subject.covariance(k), parameters.classes[k].covariance
        if small:
            inverse = (
                scribe.matrix(values.inverse, True) if rounded else written_inverse(subject, values)
            )
            facts.append(writer.equal(w.inverse(own), inverse))
        facts.append(writer.equal(w.Det(own), scribe.entry(values.determinant, rounded)))
    with checkable(writer, subject):
        writer.show(*facts, end=".", packed=True)


def written_inverse(subject: WorkedModel, covariance: Covariance) -> w.Expr:
    """Its inverse, with a common denominator in front: ⅓[[2, −1], [−1, 2]]."""
    scribe = subject.scribe
    inverse, in_decimals = covariance.inverse, subject.parameters.typed_in_decimals
    if covariance.is_diagonal or not matrices.is_rational(*inverse):
        return scribe.matrix(inverse)
    if all(entry.q == 1 or (in_decimals and as_decimal(entry)) for entry in chain(*inverse)):
        return scribe.matrix(inverse)
    common = sp.Integer(lcm(*(entry.q for entry in chain(*inverse))))
    if in_decimals and (covariance.determinant.q == 1 or as_decimal(covariance.determinant)):
        common = covariance.determinant
    whole = tuple(tuple(entry * common for entry in row) for row in inverse)
    return w.times(w.Fraction(w.number(1), scribe.write(common)), scribe.matrix(whole))
