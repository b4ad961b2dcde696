"""The sentences that set a model out."""

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr
from symboundary.derivation.document import Quote, Statement, Text, listed
from symboundary.derivation.quantities import named
from symboundary.derivation.subject import Subject
from symboundary.derivation.writer import Writer

_MOST_FEATURE_NAMES = 30


def name_classes(writer: Writer, subject: Subject) -> None:
    parameters = subject.parameters
    classes: list[Text] = [(subject.ref(k, with_name=True),) for k in subject.classes]
    writer.say("We compare ", *listed(classes), ".", key=True)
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


def state_conditions(writer: Writer, subject: Subject) -> None:
    conditions: list[Text] = [(subject.scribe.write(c),) for c in subject.parameters.conditions]
    if conditions:
        verb = " is positive." if len(conditions) == 1 else " are positive."
        writer.say("We assume that ", *listed(conditions), verb, key=True)


def describe_covariances(subject: Subject) -> str:
    covariances = [subject.parameters.classes[k].covariance for k in subject.classes]
    if subject.parameters.dimension == 1:
        return "The variance is shared." if subject.shares_covariance else "The variances differ."
    spherical, diagonal = (
        all(getattr(c, kind) for c in covariances) for kind in ("is_spherical", "is_diagonal")
    )
    if subject.shares_covariance:
        kind = ", a multiple of the identity" if spherical else ", which is diagonal" * diagonal
        return f"The classes share one covariance{kind}."
    kind = "are multiples of the identity and " if spherical else "are diagonal and " * diagonal
    return f"The covariances {kind}differ between the classes."


def loss_shift(writer: Writer, subject: Subject, first: int, second: int) -> Expr:
    """Explain the loss matrix, and return what it adds to the difference of the discriminants."""
    parameters, scribe = subject.parameters, subject.scribe
    assert parameters.loss is not None
    stakes = [scribe.write(parameters.stake(k)) for k in (first, second)]
    writer.say(
        *("Under the loss matrix, a wrong decision costs ", stakes[0], " more than a right one "),
        *("when the truth is ", subject.ref(first), ", and ", stakes[1], " more when it is "),
        *(subject.ref(second), ". The rule with the least risk adds the logarithm of their ratio:"),
        key=True,
    )
    return w.Log(scribe.write(parameters.stake(first) / parameters.stake(second)))


def with_loss(difference: Expr, shift: Expr) -> w.Named:
    return named("margin", w.add(difference, shift))


def given(*quantities: Expr) -> list[Statement]:
    """Each named quantity with its value, which needs no proof."""
    return [Statement(q, (("=", q.value),)) for q in quantities if isinstance(q, w.Named)]
