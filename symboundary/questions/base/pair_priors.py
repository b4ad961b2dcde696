"""The priors that two classes have between themselves, when a model has more."""

from collections.abc import Sequence

import sympy as sp

from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.writer import Writer
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Name, Named
from symboundary.model.parameters import Parameters
from symboundary.questions.base.letters import letter


def prior_among(model: WorkedModel, index: int, parameters: Parameters, value: sp.Expr) -> Named:
    """A class's prior among the classes of `parameters`; if they are fewer, by another name."""
    label, is_part = model.labels[index], len(parameters.classes) < len(model.labels)
    name = Name(letter(model, "qwa"), of_class=label) if is_part else names.prior(label)
    return Named(name, model.weight_style.number(value))


def priors_among(model: WorkedModel, pair: Sequence[int], two: Parameters) -> list[Named]:
    """The priors of a pair of classes between themselves, whose own model is `two`."""
    return [prior_among(model, k, two, own.prior) for k, own in zip(pair, two.classes, strict=True)]


def rescale_priors(
    writer: Writer, model: WorkedModel, pair: Sequence[int], two: Parameters
) -> None:
    """Where there are other classes, give the priors that these two have among themselves."""
    if len(model.parameters.classes) > 2:
        total = w.add(*map(model.prior, pair))
        shares = [
            writer.equal(share, w.Fraction(model.prior(k), total), share.value)
            for k, share in zip(pair, priors_among(model, pair, two), strict=True)
        ]
        writer.say("Among the points of these two classes alone, the priors are", key=True)
        model.style.show(writer, *shares, key=True, packed=True)
