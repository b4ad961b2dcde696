"""The priors that two classes have between themselves, when a model has more."""

from collections.abc import Sequence

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Name, Named
from symboundary.model.parameters import Parameters
from symboundary.questions.base.forms import Forms
from symboundary.questions.base.letters import letter


def prior_among(subject: WorkedModel, index: int, model: Parameters, value: sp.Expr) -> Named:
    """A class's prior in `model`. If that keeps only some of the classes, it has its own name."""
    label, is_part = subject.labels[index], len(model.classes) < len(subject.labels)
    name = Name(letter(subject, "qwa"), of_class=label) if is_part else names.prior(label)
    return Named(name, Forms(subject, subject.weight_scribe).number(value))


def priors_among(subject: WorkedModel, pair: Sequence[int], two: Parameters) -> list[Named]:
    return [
        prior_among(subject, k, two, own.prior) for k, own in zip(pair, two.classes, strict=True)
    ]


def rescale_priors(
    writer: Writer, subject: WorkedModel, pair: Sequence[int], two: Parameters
) -> None:
    """Where there are other classes, give the priors that these two have among themselves."""
    if len(subject.parameters.classes) > 2:
        total = w.add(*map(subject.prior, pair))
        shares = [
            writer.equal(share, w.Fraction(subject.prior(k), total), share.value)
            for k, share in zip(pair, priors_among(subject, pair, two), strict=True)
        ]
        writer.say("Among the points of these two classes alone, the priors are", key=True)
        Forms(subject).show(writer, *shares, key=True, packed=True)
