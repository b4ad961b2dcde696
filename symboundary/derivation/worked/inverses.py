"""The inverses and determinants of the covariances."""

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.number_style import LARGEST_IN_A_PRODUCT, LONGEST_VALUE
from symboundary.document.writer import Writer
from symboundary.expressions import written as w
from symboundary.model.covariances import Covariance


def show_inverses(writer: Writer, subject: WorkedModel) -> None:
    """A sentence and a display; nothing in one dimension, or where they are too long."""
    parameters, scribe, rounded = subject.parameters, subject.scribe, subject.style.is_rounded
    if parameters.dimension == 1 or (rounded and parameters.symbols):
        return
    small = not rounded or parameters.dimension <= LARGEST_IN_A_PRODUCT
    what = "inverse and determinant" if small else "determinant"
    which, verb = "the" if subject.shares_covariance else "each", "are" if small else "is"
    writer.say(f"The {what} of {which} covariance {verb}")
    facts = []
    for k in subject.classes[:1] if subject.shares_covariance else subject.classes:
        own, values = subject.covariance(k), parameters.classes[k].covariance
        if small:
            inverse = subject.style.inverse(values, longest=LONGEST_VALUE)
            facts.append(writer.equal(w.inverse(own), inverse))
        facts.append(writer.equal(w.Det(own), scribe.entry(values.determinant, rounded)))
    with subject.style.checkable(writer):
        writer.show(*facts, end=".", packed=True)


def written_inverse(subject: WorkedModel, covariance: Covariance) -> w.Expr:
    return subject.style.inverse(covariance, longest=LONGEST_VALUE)
