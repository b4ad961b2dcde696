"""Densities with their numbers in, and the sums of them that general losses lead to."""

from collections.abc import Callable, Mapping

import sympy as sp

from symboundary.derivation import rewrites
from symboundary.derivation.geometry.boundary_writer import offset
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.quantities import ZERO, feature
from symboundary.document.writer import Writer
from symboundary.exact.constants import sign
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.regions.arrangement import Pair
from symboundary.regions.least_risk import heights


def exponent(model: WorkedModel, index: int) -> Expr:
    """−½(x − μ)ᵀΣ⁻¹(x − μ) of a class's discriminant, entry by entry."""
    own, builder = model.parameters.discriminants[index], model.builder
    offsets = [offset(builder.term, feature(j), mean) for j, mean in enumerate(own.mean)]
    return rewrites.centred_form(builder, offsets, own.covariance.inverse)


def balance(
    model: WorkedModel, weights: Mapping[int, sp.Expr], part: Callable[[int], Expr]
) -> Relation:
    """Σ weight · part > 0, with the negative terms taken to the right."""
    signs = {k: sign(weight, model.parameters.conditions) for k, weight in weights.items()}
    term = model.weight_style.builder.term
    left = (term(weights[k], part(k)) for k, side in signs.items() if side in (1, None))
    right = (term(-weights[k], part(k)) for k, side in signs.items() if side == -1)
    return Relation(w.add(*left), ">", w.add(*right))


def compared(writer: Writer, model: WorkedModel, pair: Pair) -> tuple[Relation, Relation]:
    """Where the first decision has less risk than the second, if their boundary is no quadric.

    Returns this in terms of the densities, and as sums of exponentials.
    """
    weights = heights(model.parameters, *pair)
    signs = [sign(height, model.parameters.conditions) for height in weights.values()]
    # The term that has a side to itself, or else the first, gets the factor 1.
    side, plain = min(
        zip(signs, weights.values(), strict=True), key=lambda s: signs.count(s[0]) > 1
    )
    unit = side * plain if side and plain.is_number else sp.S.One
    scaled = {k: tidy(height / unit) for k, height in weights.items()}
    relation = balance(model, scaled, lambda k: w.Exp(exponent(model, k)))
    return Relation(scaled_lead(writer, model, pair, unit), ">", ZERO), relation


def scaled_lead(writer: Writer, model: WorkedModel, pair: Pair, unit: sp.Expr) -> Expr:
    """The pair's lead times (2π)^(d/2)/unit, which is proved to be positive.

    The prover could find the factor itself, but only by factoring, which can take minutes.
    """
    power = w.Power(w.times(w.number(2), w.Pi()), w.number(model.parameters.dimension, 2))
    scale = w.Fraction(power, model.builder.write(unit))
    positive = writer.kernel.compare(scale, ">", ZERO)
    return w.times(positive.first, w.Group(Witness(writer, model).lead(*pair)))
