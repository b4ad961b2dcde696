"""The results for a model without the steps to them, though those are proved all the same."""

import sympy as sp

from symboundary import progress
from symboundary.derivation.geometry import decision_regions
from symboundary.derivation.geometry.exponentials import scaled_lead
from symboundary.derivation.worked import introduction
from symboundary.derivation.worked.pairs import Boundaries, algebra_for
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Document
from symboundary.document.writer import Writer
from symboundary.proof.prover import Prover
from symboundary.regions import least_risk
from symboundary.regions.arrangement import Pair


def _writer(subject: WorkedModel) -> Writer:
    return Writer(Prover(subject.parameters.dimension, subject.parameters.conditions))


def proved_expressions(subject: WorkedModel) -> dict[Pair, sp.Expr]:
    """For each pair of decisions, what is positive where the first wins, proved from the densities.

    That also proves the coefficients in `subject.boundaries`.
    """
    writer, found = _writer(subject), {}
    boundaries = Boundaries(writer, subject, algebra_for(writer, subject, brief=True))
    for pair in progress.track(subject.decision_pairs, "proving boundaries"):
        if pair in subject.boundaries:
            boundaries.prove(pair)
            found[pair] = subject.boundaries[pair].expression
        else:
            found[pair] = least_risk.expression(subject.parameters, *pair)
            lead = scaled_lead(writer, subject, pair, sp.S.One)
            writer.kernel.equal(lead, subject.scribe.write(found[pair]))
    return found


def results(subject: WorkedModel) -> Document:
    """What the `boundary` command prints."""
    writer, parameters = _writer(subject), subject.parameters
    introduction.declare(writer, subject)
    introduction.name_classes(writer, subject)
    writer.state_conditions()
    introduction.set_out_costs(writer, subject)
    boundaries = Boundaries(writer, subject, algebra_for(writer, subject, brief=True))
    boundaries.write(heading_level=1)
    if len(parameters.decision_losses) > 2:
        if len(subject.decision_pairs) > 1:
            writer.heading(*decision_regions.TITLE)
        decision_regions.describe(writer, subject, boundaries.equations)
    title = introduction.title(subject)
    return writer.document(title, subject.labels, one_dimensional=parameters.dimension == 1)
