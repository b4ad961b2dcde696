"""The one normal quantity on which a decision depends: x, the log-odds, or a projection."""

from collections.abc import Sequence

import sympy as sp

from symboundary.derivation.worked import linear_weights
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.quantities import ZERO, named
from symboundary.document.scribe import Scribe
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import is_short
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.shapes import shape_of
from symboundary.expressions.written import Expr, Name, Named, Shape
from symboundary.model.parameters import Parameters
from symboundary.proof import cited
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.forms import LARGEST_IN_A_PRODUCT, Forms
from symboundary.questions.base.letters import letter
from symboundary.questions.base.square_roots import positive_root
from symboundary.questions.base.whole_multiples import primitive
from symboundary.questions.rates.normal_axis import Normal, NormalAxis
from symboundary.regions import pair_quadrics, projections, thresholds


def likelihood(subject: WorkedModel, index: int) -> Named:
    return named("likelihood", Forms(subject).density(index), of_class=subject.labels[index])


def direction(model: Parameters) -> Vector | None:
    """The v for which the ratios of the densities depend on vᵀx alone; None if there is none."""
    if model.dimension == 1:
        return (sp.S.One,)
    rows = projections.directions(model, most=1)
    if not rows:
        return None if rows is None else (sp.S.One, *(sp.S.Zero,) * (model.dimension - 1))
    if len(model.classes) == 2 and model.assumption.is_shared:
        return projections.weight(model, 1, 0)
    return primitive(rows[0]) if all(is_short(entry, 6) for entry in rows[0]) else rows[0]


def feature(
    subject: WorkedModel, classes: Sequence[int], scribe: Scribe | None = None
) -> NormalAxis:
    """x itself, in one dimension."""
    owners = {k: subject.parameters.classes[k] for k in classes}
    normals = {
        k: Normal(likelihood(subject, k), own.mean[0], own.covariance.matrix[0][0])
        for k, own in owners.items()
    }
    assert isinstance(subject.point, Name)
    return NormalAxis(subject, subject.point, normals, scribe=scribe)


def projection(
    writer: Writer, subject: WorkedModel, classes: Sequence[int], along: Vector
) -> NormalAxis:
    """Introduces z = vᵀx for the `direction` of these classes. In one dimension that is x."""
    if subject.parameters.dimension == 1:
        return feature(subject, classes)
    # Not y, which some notations keep for the class.
    forms, variable = Forms(subject), Name(letter(subject, "zuq"))
    vector = named(letter(subject, "vuq"), forms.column(along), Shape.COLUMN)
    projected = w.times(w.Transpose(vector), subject.point)
    normals, moments = _normals(writer, subject, classes, variable, (vector, along), None)
    densities = {k: w.substitute(normals[k].density, {variable: projected}) for k in classes}
    for k in classes[1:]:
        ratio = w.minus(*(w.Log(forms.density(j)) for j in (k, classes[0])))
        writer.kernel.equal(ratio, w.minus(w.Log(densities[k]), w.Log(densities[classes[0]])))
    writer.say(
        "The likelihood ratio depends on "
        if len(classes) == 2
        else "Each likelihood ratio depends on ",
        *(subject.point, " only through ", writer.definition(Named(variable, projected)), ", with"),
        key=True,
    )
    first, second, *others = (subject.parameters.classes[k] for k in classes)
    if first.covariance == second.covariance and first.mean != second.mean and not others:
        definition = _weight(writer, subject, vector, classes[::-1])
    else:
        definition = writer.definition(vector)
    forms.show(writer, definition, key=True)
    writer.say("It is linear in ", subject.point, ", so it is normal in each class, with")
    forms.show(writer, *moments, packed=True)
    return NormalAxis(subject, variable, normals)


def log_odds(writer: Writer, subject: WorkedModel, *, after_boundary: bool) -> NormalAxis:
    """Introduces h = g₁ − g₂, losses included, for two classes with one covariance."""
    parameters, forms, variable = subject.parameters, Forms(subject), Name("h")
    along = projections.weight(parameters, 0, 1)
    shape = Shape.COLUMN if parameters.dimension > 1 else Shape.SCALAR
    vector = named("weight", forms.column(along), shape)
    plain = named(
        "bias", forms.number(pair_quadrics.boundary(parameters.without_loss(), 0, 1).constant)
    )
    stakes = tidy(parameters.stake(0) / parameters.stake(1))
    bias = w.add(plain, *[w.Log(subject.weight_scribe.write(stakes))] * (stakes != 1))
    affine = w.add(w.times(_row(vector), subject.point), bias)
    scores = (
        w.add(w.Log(forms.density(k)), w.Log(subject.scribe.write(parameters.weight(k))))
        for k in (0, 1)
    )
    writer.kernel.equal(affine, w.minus(*scores))
    what = "log-odds" if stakes == 1 else "log-odds, shifted by the losses,"
    opening = f"The {what} ", writer.definition(Named(variable, affine)), " are linear in "
    if after_boundary and linear_weights.suffices(subject):
        writer.say(*opening, subject.point, ",", fresh=True)
    else:
        writer.say(*opening, subject.point, ", with", fresh=True)
        forms.show(writer, *_coefficients(writer, subject, vector, plain), end=",")
    constant = pair_quadrics.boundary(parameters, 0, 1).constant
    normals, (spread, *means) = _normals(
        writer, subject, (0, 1), variable, (vector, along), (bias, constant)
    )
    step = w.minus(forms.mean(0), forms.mean(1))
    writer.kernel.equal(spread, w.times(_row(step), _weight_formula(forms, 0, 1)))
    distance = Named(Name("Delta"), w.Sqrt(spread.first))
    variance = normals[0].variance
    if variance.free_symbols and matrices.roots_in(
        ((positive_root(variance, parameters.conditions),),)
    ):
        # A root of symbols would make the formulas hard to read, so they are written in Δ.
        delta, shift = subject.scribe.symbol(distance), thresholds.log_weights(parameters)
        for k, side in enumerate((1, -1)):
            mean = side * delta**2 / 2 + shift
            means[k] = writer.equal(means[k].first, forms.number(mean))
            normals[k] = Normal(normals[k].density, mean, delta**2, delta)
    writer.say(
        "so they are normal in each class. Their variance is the squared Mahalanobis distance "
        "between the means,"
    )
    forms.show(writer, writer.equal(w.square(distance), *spread.parts), end=",")
    writer.say("and their means are")
    forms.show(writer, *means, packed=True)
    return NormalAxis(subject, variable, normals, brief=True)


def _coefficients(
    writer: Writer, subject: WorkedModel, vector: Named, bias: Named
) -> list[Theorem]:
    """w and b, for a page that has found the boundary without them."""
    forms = Forms(subject)
    middle = w.times(w.number(1, 2), _row(vector), w.add(forms.mean(0), forms.mean(1)))
    odds = [w.Log(w.Fraction(subject.prior(0), subject.prior(1)))] * (not subject.has_equal_priors)
    return [
        _weight(writer, subject, vector, (0, 1)),
        writer.equal(bias, w.add(w.Neg(middle), *odds), bias.value),
    ]


def _weight(writer: Writer, subject: WorkedModel, vector: Named, pair: Sequence[int]) -> Theorem:
    is_listed = subject.parameters.dimension <= 2 * LARGEST_IN_A_PRODUCT
    return writer.equal(vector, _weight_formula(Forms(subject), *pair), *[vector.value] * is_listed)


def _normals(
    writer: Writer,
    subject: WorkedModel,
    classes: Sequence[int],
    variable: Name,
    weight: tuple[Named, Vector],
    bias: tuple[Expr, sp.Expr] | None,
) -> tuple[dict[int, Normal], list[Theorem]]:
    """The law of weightᵀx + bias in each class, and the working of its variances, then means."""
    forms, (vector, along) = Forms(subject), weight
    offset, constant = bias or (ZERO, sp.S.Zero)
    is_small = 1 < len(along) <= LARGEST_IN_A_PRODUCT and not forms.is_rounded
    normals, variances, means = {}, {}, []
    for k in classes:
        own = subject.parameters.classes[k]
        mean = tidy(matrices.dot(along, own.mean) + constant)
        law = cited.linear_function(Name("p"), variable, vector, offset, forms.density(k))
        density = law.parts[-1]
        assert isinstance(density, w.Density)
        if own.covariance not in variances:
            variance = tidy(matrices.dot(along, matrices.apply(own.covariance.matrix, along)))
            spread = [w.times(forms.row(along), forms.matrix(own.covariance.matrix), vector.value)]
            steps = *spread * is_small, *forms.results(variance)
            first = (
                density.covariance if along[1:] else w.times(w.square(vector), forms.covariance(k))
            )
            writer.kernel.equal(density.covariance, first)
            variances[own.covariance] = variance, writer.equal(first, *steps)
        variance = variances[own.covariance][0]
        means.append(writer.equal(density.mean, *forms.results(mean)))
        worked = w.Density(variable, forms.number(mean), forms.number(variance))
        normals[k] = Normal(worked, mean, variance)
    return normals, [*(t for _, t in variances.values()), *means]


def _weight_formula(forms: Forms, first: int, second: int) -> Expr:
    step, covariance = w.minus(forms.mean(first), forms.mean(second)), forms.covariance(first)
    is_scalar = shape_of(step) == Shape.SCALAR
    return w.Fraction(step, covariance) if is_scalar else w.times(w.inverse(covariance), step)


def _row(column: Expr) -> Expr:
    return column if shape_of(column) == Shape.SCALAR else w.Transpose(column)
