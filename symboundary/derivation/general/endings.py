"""The conclusions that every form of the general derivation can reach."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from symboundary.derivation import rewrites
from symboundary.derivation.general import general_witnesses
from symboundary.derivation.general.opening import ONE, OTHER, GeneralDerivation, of_pair
from symboundary.derivation.terms import Term, merged, transposed
from symboundary.document.blocks import ANY, FEATURE, FIRST
from symboundary.document.quantities import ZERO, discriminant, is_zero, named
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation, Shape

X = names.point()


def conclude(
    setting: GeneralDerivation, difference: Expr, result: Expr, parts: Sequence[w.Named]
) -> None:
    """Box `result` = 0, and define the coefficients that it names."""
    writer = setting.writer
    writer.kernel.equal(difference, result)
    general_witnesses.constant_coefficients(writer, parts)
    writer.show(writer.equivalent(is_zero(difference), is_zero(result)), boxed=True)
    writer.where(*parts, key=True)
    writer.say("Points that make the left side positive go to ", ONE, ".", key=True)


def sigmoid(setting: GeneralDerivation, full: w.Named, difference: Expr, result: Expr) -> None:
    """`full` is the discriminant with nothing dropped: the logarithm of the joint density."""
    first, second = map(w.Exp, of_pair(full))
    posterior = named("posterior", w.Fraction(first, w.add(first, second)), of_class=FIRST)
    one = w.number(1)
    setting.writer.say(
        *("The difference ", difference, " is the log-odds of ", ONE, " against ", OTHER),
        ". So with two classes the posterior is a sigmoid of a linear function:",
        fresh=True,
    )
    logistic = w.Fraction(one, w.add(one, w.Exp(w.Neg(result))))
    setting.writer.show(setting.writer.equal(posterior, logistic), end=".")


def minimum_distance(setting: GeneralDerivation, score: w.Named) -> None:
    """With equal priors, all that is left of the discriminant is a multiple of a distance."""
    writer, terms = setting.writer, setting.terms
    scale = sp.Integer(-2)
    if setting.assumption.is_spherical:
        scale *= terms.scalar(names.deviation()) ** 2

    def scaled(part: Expr) -> Expr:
        match part:
            case w.Neg(w.Binder(w.Gather.SUM, w.Over.FEATURES, _, body)):
                return w.sum_over(w.Over.FEATURES, FEATURE, scaled(w.Neg(body)))
        return terms.write(terms.factored(part).scaled(scale))

    distance = w.add(*map(scaled, w.terms_of(score.value)))
    offset = w.minus(X, names.mean(ANY))
    metric = w.Identity() if setting.assumption.is_spherical else setting.precision
    writer.kernel.equal(distance, w.times(w.Transpose(offset), metric, offset))
    (first, second), (near, far) = of_pair(score), of_pair(distance)
    wins = Relation(first, ">", second)
    kind = "Euclidean" if setting.assumption.is_spherical else "Mahalanobis"
    writer.say(
        f"Finally, with equal priors only the squared {kind} distance to the mean is left in ",
        *(score, ", with a negative factor. So ", ONE, " beats ", OTHER, " exactly when"),
        key=True,
        fresh=True,
    )
    writer.show(writer.equivalent(wins, Relation(near, "<", far)), boxed=True)
    writer.say(
        f"This is the minimum {kind} distance classifier: it picks the nearest mean.", key=True
    )
    simplest = discriminant(ANY, w.negate(distance))
    writer.kernel.equivalent(wins, Relation(w.minus(*of_pair(simplest)), ">", ZERO))
    writer.say(
        "Minus the squared distance is not equal to the discriminant above, but it ranks the "
        "classes in the same order. So an equivalent discriminant is"
    )
    writer.show(writer.definition(simplest), end=".")


def quadric_remarks(setting: GeneralDerivation, result: Expr, constant: w.Named) -> None:
    general_witnesses.degenerate_boundaries()
    setting.writer.say(
        "The boundary can be degenerate, such as a pair of lines in two dimensions"
        + ("." if setting.equal_priors else ", or empty: a class need not win anywhere."),
        fresh=True,
    )
    if not setting.equal_priors:
        general_witnesses.free_of_priors(setting.writer, w.minus(result, constant))
        setting.writer.say("The priors change only the constant ", constant, ".")


def _sphere(setting: GeneralDerivation, size: Expr) -> tuple[Expr, Expr]:
    """The centre and the squared radius, by completing the square in the difference."""
    terms, write = setting.terms, setting.terms.scribe.write
    line = w.add(rewrites.log_density(setting.density, terms), w.Log(setting.prior))
    score = rewrites.rewritten(line, setting.inverse_and_determinant(), terms)
    score = w.substitute(score, {names.DIMENSION: size})
    difference = w.minus(*of_pair(rewrites.without_struck(rewrites.strike_shared(score))))
    parts = merged(terms.expand(difference))
    curvature = next(part.coefficient for part in parts if part.degree == 2)
    near, far = (terms.scalar(deviation) ** 2 for deviation in of_pair(names.deviation(ANY)))
    gap = far - near

    def over_gap(top: Expr) -> Expr:
        return w.Fraction(top, write(gap))

    pulls = (
        Term(sp.cancel(-part.coefficient * gap / (2 * curvature)), transposed(part.word[:-1]))
        for part in parts
        if part.degree == 1
    )
    centre = over_gap(terms.total(pulls))
    # The difference is curvature × (‖x − centre‖² − r²), so its value at the centre gives r².
    at_centre = merged(terms.expand(w.substitute(difference, {X: centre})))
    means = of_pair(names.mean(ANY))
    stretch = next(t.coefficient for t in at_centre if t.word == (w.Transpose(means[0]), means[0]))
    distance = terms.scribe.term(sp.cancel(2 * stretch * gap), w.square(w.Norm(w.minus(*means))))
    logs = terms.collected(t.scaled(2) for t in at_centre if isinstance(t.word[0], w.Log))
    scale = over_gap(write(sp.cancel(-gap / (2 * curvature))))
    return centre, w.times(scale, w.add(over_gap(distance), logs))


def hypersphere(setting: GeneralDerivation, polynomial: Expr, size: int | None = None) -> None:
    writer = setting.writer
    place, squared = _sphere(setting, names.DIMENSION if size is None else w.number(size))
    centre, radius = named("origin", place, Shape.COLUMN), named("squared radius", squared)
    writer.say(
        "Every squared feature has the same coefficient, so completing the square gives the ",
        {2: "circle", 3: "sphere"}.get(size or 0, "hypersphere"),
        key=True,
        fresh=True,
    )
    sphere = Relation(w.square(w.Norm(w.minus(X, centre))), "=", radius)
    with writer.assuming(general_witnesses.narrower(writer)):
        writer.kernel.equivalent(Relation(polynomial, ">", ZERO), replace(sphere, comparison="<"))
    writer.show(writer.equivalent(is_zero(polynomial), sphere), boxed=True)
    writer.say("with centre ", centre, " and radius ", w.Name("radius"), " given by", key=True)
    values = writer.definition(centre), writer.definition(radius)
    writer.show(*values, end=".", key=True)
    writer.say("The class with the smaller variance lies inside it.", key=True)
    if not setting.equal_priors:
        writer.say(
            *("If the priors make the formula for ", radius, " negative, there is no "),
            "boundary: the wider class wins everywhere.",
            key=True,
        )
