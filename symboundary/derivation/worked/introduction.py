"""The sentences that set a model out."""

from dataclasses import replace
from itertools import chain

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Quote, Text, listed
from symboundary.document.number_style import LONGEST_ENTRY, LONGEST_VECTOR
from symboundary.document.quantities import named
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr
from symboundary.model.parameters import REJECT
from symboundary.proof.theorems import Theorem

_MOST_FEATURE_NAMES = 30
_MOST_LOSS_COLUMNS = 10
# By whether the covariance is shared, and its form.
_COVARIANCES = {
    (True, "spherical"): "The classes share one covariance, a multiple of the identity.",
    (True, "diagonal"): "The classes share one covariance, which is diagonal.",
    (True, None): "The classes share one covariance.",
    (False, "spherical"): "The covariances are multiples of the identity, and not all the same.",
    (False, "diagonal"): "The covariances are diagonal and differ between the classes.",
    (False, None): "The covariances differ between the classes.",
}


def title(subject: WorkedModel) -> Text:
    if len(subject.pairs) > 1:
        ending = "" if subject.parameters.reject is None else ", with a reject option"
        return (f"The decision boundaries of {len(subject.classes)} classes{ending}",)
    if len(subject.decision_pairs) > 1:
        return ("The decision boundaries with a reject option",)
    first, second = map(subject.ref, subject.pairs[0])
    return "The decision boundary between ", first, " and ", second


def declare(writer: Writer, subject: WorkedModel) -> None:
    """Tell `check` what the page assumes."""
    assumed = "shared" if subject.shares_covariance else "full"
    priors = ", equal priors" if subject.has_equal_priors else ""
    writer.checker_directive(f"assume {assumed}{priors}")


def set_out(writer: Writer, subject: WorkedModel) -> None:
    """The means, covariances, priors and conditions, and nothing that follows from them."""
    if subject.style.is_rounded:
        return _set_out_in_decimals(writer, subject)
    classes = subject.classes
    writer.say(_opening(subject), key=True)
    values = [value for k in classes for value in _own_parameters(subject, k)]
    values += [subject.covariance(classes[0])] if subject.shares_covariance else []
    values += [] if subject.has_equal_priors else list(map(subject.prior, classes))
    writer.show(*given(writer, *values), end=".", packed=True, key=True)
    writer.state_conditions()


def _opening(subject: WorkedModel) -> str:
    they = "The classes" if subject.parameters.has_named_features else "They"
    return f"{they} have equal priors and" if subject.has_equal_priors else f"{they} have"


def _own_parameters(subject: WorkedModel, index: int) -> list[Expr]:
    mean, covariance = subject.mean(index), subject.covariance(index)
    own = [] if subject.shares_covariance else [covariance]
    if isinstance(mean, w.Named):
        return [mean, *own]
    return [named("likelihood", subject.density(index), of_class=subject.labels[index]), *own]


def _set_out_in_decimals(writer: Writer, subject: WorkedModel) -> None:
    classes = subject.parameters.classes
    values: list[Expr] = [
        subject.prior(k, rounded=not subject.style.fits([classes[k].prior], LONGEST_ENTRY))
        for k in subject.classes
        if not subject.has_equal_priors
    ]
    if subject.parameters.dimension <= LONGEST_VECTOR:
        values += [
            subject.mean(k, not subject.style.is_as_typed(*classes[k].mean))
            for k in subject.classes
        ]
    distinct = subject.classes[:1] if subject.shares_covariance else subject.classes
    shown = all(subject.style.has_room_for(classes[k].covariance.matrix) for k in distinct)
    values += [
        subject.covariance(k, not subject.style.is_as_typed(*chain(*classes[k].covariance.matrix)))
        for k in distinct
        if shown
    ]
    with writer.unchecked():
        if values:
            writer.say(_opening(subject))
            writer.show(*given(writer, *values), end=".", packed=True)
        else:
            writer.say("The classes have equal priors.")
        writer.state_conditions()
        if not shown:
            writer.say("What is left out is too large to print; it is in the model file.")


def set_out_costs(writer: Writer, subject: WorkedModel) -> None:
    """The loss matrix and the cost of rejecting, where the model has them."""
    parameters, scribe, kernel = subject.parameters, subject.weight_scribe, writer.kernel
    if parameters.loss is not None and len(parameters.loss) > _MOST_LOSS_COLUMNS:
        writer.say("The loss matrix is too large to print; it is in the model file.", key=True)
    elif parameters.loss is not None:
        losses = w.Named(w.Name("losses", w.Shape.MATRIX), scribe.matrix(parameters.loss))
        opening = "With a row for each decision and a column for each true class,"
        writer.say(f"{opening} the loss matrix is", key=True)
        writer.show(kernel.definition(losses), end=".", key=True)
    elif parameters.reject is not None:
        writer.say("A wrong decision costs 1, and a right one nothing.", key=True)
    if parameters.reject is not None:
        cost = kernel.definition(named("loss", scribe.write(parameters.reject), of_class=REJECT))
        writer.say("Rejecting a point costs ", cost.result, ".", key=True)


def name_classes(writer: Writer, subject: WorkedModel) -> None:
    parameters = subject.parameters
    classes: list[Text] = [
        (replace(subject.ref(k, with_name=True), bare=True),) for k in subject.classes
    ]
    writer.say("We compare the normal classes ", *listed(classes), ".", key=True)
    if not parameters.has_named_features:
        return
    features: list[Text] = [
        (names.point(str(j)), " (", Quote(name), ")")
        for j, name in enumerate(parameters.features, 1)
    ]
    if len(features) > _MOST_FEATURE_NAMES:
        writer.say(f"The {len(features)} features are numbered in the model's order.", key=True)
    else:
        opening = "The feature is " if len(features) == 1 else "The features are "
        writer.say(opening, *listed(features), ".", key=True)


def too_long(how: str) -> str:
    return (
        f"The exact coefficients are too long to read, so this is written {how}. Every step is "
        "proved with the exact values, which the JSON output gives in full."
    )


def describe_covariances(subject: WorkedModel) -> str:
    covariances = [subject.parameters.classes[k].covariance for k in subject.classes]
    if subject.parameters.dimension == 1:
        return "The variance is shared." if subject.shares_covariance else "The variances differ."
    form = None
    if all(c.is_diagonal for c in covariances):
        form = "spherical" if all(c.is_spherical for c in covariances) else "diagonal"
    return _COVARIANCES[subject.shares_covariance, form]


def given(writer: Writer, *quantities: Expr) -> list[Theorem]:
    """Each named quantity with its value."""
    return [writer.kernel.definition(q) for q in quantities if isinstance(q, w.Named)]
