"""The inverses and determinants of the covariances."""

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.number_style import LARGEST_IN_A_PRODUCT, LONGEST_VALUE
from symboundary.document.writer import Writer
from symboundary.expressions import written as w


def show_inverses(writer: Writer, model: WorkedModel) -> None:
    """Show each Σ⁻¹ and |Σ|; nothing in one dimension, or where they are too long."""
    parameters, builder, rounded = model.parameters, model.builder, model.style.is_rounded
    if parameters.dimension == 1 or (rounded and parameters.symbols):
        return
    small = not rounded or parameters.dimension <= LARGEST_IN_A_PRODUCT
    writer.say(
        "The inverse and determinant of {which} covariance are"
        if small
        else "The determinant of {which} covariance is",
        which="the" if model.shares_covariance else "each",
    )
    facts = []
    for k in model.classes[:1] if model.shares_covariance else model.classes:
        own, values = model.covariance(k), parameters.classes[k].covariance
        if small:
            inverse = model.style.inverse(values, longest=LONGEST_VALUE)
            facts.append(writer.equal(w.inverse(own), inverse))
        facts.append(writer.equal(w.Det(own), builder.entry(values.determinant, rounded)))
    with model.style.checkable(writer):
        writer.show(*facts, end=".", packed=True)
