"""The derivation in matrix form, for every dimension."""

from symboundary.derivation import rewrites
from symboundary.derivation.general import endings, general_witnesses
from symboundary.derivation.general.opening import GeneralDerivation, of_pair
from symboundary.derivation.terms import Term, Terms, merged, transposed
from symboundary.document.blocks import ANY, FEATURE, Span
from symboundary.document.quantities import ZERO, affine, discriminant, is_zero, named, quadric
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation, Shape
from symboundary.proof.theorems import Theorem

X = names.point()


def derive(setting: GeneralDerivation) -> None:
    full = setting.write_out_density(names.DIMENSION, " dimensions")
    score = setting.drop_shared(full, _apply_assumption(setting, full.value))
    expanded = rewrites.open_squares(score.value, setting.terms)
    if setting.assumption.is_shared:
        _hyperplane(setting, full, score, expanded)
    else:
        _hyperquadric(setting, score, expanded)


def coefficients(terms: Terms, polynomial: Expr) -> tuple[Expr, Expr, Expr]:
    """A, b and c of xᵀAx + bᵀx + c."""
    parts = merged(terms.expand(polynomial))
    quadratic = [
        Term(t.coefficient, t.word[1:-1] or (w.Identity(),)) for t in parts if t.degree == 2
    ]
    linear = [Term(t.coefficient, transposed(t.word[:-1])) for t in parts if t.degree == 1]
    constant = terms.collected(term for term in parts if term.degree == 0)
    return terms.gather(quadratic), terms.gather(linear), constant


def _shared_matrix(setting: GeneralDerivation) -> Expr:
    if setting.assumption.is_diagonal:
        return w.Named(names.covariance(), setting.structure)
    return setting.structure


def _apply_assumption(setting: GeneralDerivation, line: Expr) -> Expr:
    writer, assumption, own = setting.writer, setting.assumption, setting.covariance
    writer.because("Apply the assumption about the covariances.")
    if not assumption.is_diagonal:
        if assumption.is_shared:
            writer.say("Here ", writer.equal(own, setting.structure), " for every class.")
        return w.substitute(line, {own: setting.structure})
    values = setting.inverse_and_determinant()
    if assumption.is_spherical:
        inverse, determinant = (writer.equal(*pair) for pair in values.items())
        writer.say("Here ", inverse, " and ", determinant, ".")
        return rewrites.rewritten(line, values, setting.terms)
    if assumption.is_shared:
        shared = _shared_matrix(setting)
        writer.say("Here every class has the same diagonal covariance ", shared, ", with")
        facts = [writer.equal(w.substitute(k, {own: shared}), v) for k, v in values.items()]
        writer.show(*facts, end=".", packed=True)
        return w.substitute(line, {own: shared})
    writer.say("Here each covariance is diagonal, so")
    writer.show(*(writer.equal(*pair) for pair in values.items()), end=".", packed=True)
    return rewrites.rewritten(line, {w.Det(own): values[w.Det(own)]}, setting.terms)


def _quadratic_term(setting: GeneralDerivation, expanded: Expr) -> Expr:
    return w.times(*next(t.word for t in setting.terms.expand(expanded) if t.degree == 2))


def _hyperplane(setting: GeneralDerivation, full: w.Named, score: w.Named, expanded: Expr) -> None:
    writer, terms = setting.writer, setting.terms
    forms = "norms" if setting.assumption.is_spherical else "quadratic forms"
    difference, collected = setting.subtract(
        score,
        expanded,
        *(f"Expand both {forms}. The term ", _quadratic_term(setting, expanded)),
        " has the same coefficient in each, so it cancels:",
    )
    _, linear, constant = coefficients(terms, collected)
    weight, bias = named("weight", linear, Shape.COLUMN), named("bias", constant)
    apart, plane = setting.differing(names.mean(ANY)), affine(weight, bias)
    writer.say("What is left is linear in ", X, ".")
    writer.say("For ", apart, " the boundary is the hyperplane", key=True)
    with writer.assuming(apart):
        endings.conclude(setting, difference, plane, [weight, bias])
        _through_point(setting, collected, weight, bias)
    endings.sigmoid(setting, full, difference, plane)
    _linear_discriminant(setting, score, expanded)
    if setting.equal_priors:
        endings.minimum_distance(setting, score)


def _crossing(setting: GeneralDerivation, collected: Expr, weight: w.Named, bias: w.Named) -> Expr:
    """Find where the plane cuts the line through the means, starting from their midpoint."""
    writer, terms = setting.writer, setting.terms
    first, second = of_pair(names.mean(ANY))
    gap, midpoint = w.minus(first, second), w.times(w.number(1, 2), w.add(first, second))
    at_midpoint = terms.collected(terms.expand(w.substitute(collected, {X: midpoint})))
    pull = w.Neg(w.times(w.number(1, 2), w.Transpose(weight), w.add(first, second)))
    writer.say("The difference of two squares in ", bias, " factors:", fresh=True)
    writer.show(writer.equal(bias, w.add(pull, *_unless_zero(at_midpoint))), end=".")
    if setting.equal_priors:
        writer.say("So the left side is zero at the midpoint of the means.")
        return midpoint
    t, slope = w.Name("t"), terms.factored(w.times(w.Transpose(gap), weight.value))
    length = rewrites.rewritten(w.times(*slope.word), {}, terms)
    walked = w.add(midpoint, w.times(t, gap))
    writer.say("On the line through the means, at ", walked, ", the left side is therefore")
    rise = w.add(terms.scribe.term(slope.coefficient, t, length, over=True), at_midpoint)
    along = w.add(w.times(t, w.Transpose(weight), gap), at_midpoint)
    on_line = names.at(affine(weight, bias), walked)
    writer.show(writer.equal(on_line, along, rise), end=".")
    reach = w.Fraction(terms.scribe.term(1 / slope.coefficient, at_midpoint), length)
    writer.say("This is zero at")
    root = Relation(t, "=", w.Neg(reach))
    writer.show(writer.equivalent(is_zero(rise), root), end=".")
    step = w.Fraction(terms.scribe.term(1 / slope.coefficient, gap), length)
    return w.minus(midpoint, w.times(step, at_midpoint))


def _unless_zero(term: Expr) -> list[Expr]:
    return [] if term == ZERO else [term]


def _through_point(
    setting: GeneralDerivation, collected: Expr, weight: w.Named, bias: w.Named
) -> None:
    writer, plane = setting.writer, affine(weight, bias)
    gap = w.minus(*of_pair(names.mean(ANY)))
    origin = named("origin", _crossing(setting, collected, weight, bias), Shape.COLUMN)
    writer.say("Calling that point ", origin, ", the hyperplane is also")
    writer.say_briefly("The hyperplane cuts the line through the means at ", origin, ", so it is")
    through = is_zero(w.times(w.Transpose(weight), w.minus(X, origin)))
    writer.show(writer.equivalent(is_zero(plane), through), boxed=True)
    writer.where(origin, key=True)
    # If w is a multiple of the gap, then so is Σ times the gap.
    writer.kernel.equal(w.times(setting.structure, weight), gap)
    writer.say(*_orientation(setting, gap), key=True)
    general_witnesses.shift_from_midpoint(writer, plane, bias, setting.prior, setting.precision)
    if setting.equal_priors:
        writer.say("Because the priors are equal, it passes through their midpoint.", key=True)
    else:
        writer.say(
            "With equal priors it passes through their midpoint; otherwise it moves, without "
            "turning, toward the less probable class.",
            key=True,
        )
    if setting.assumption.is_diagonal and not setting.assumption.is_spherical:
        writer.say(
            "Each feature is weighted by the inverse of its own variance: the coefficient of ",
            *(names.point(FEATURE), " is ", _entry(setting, weight, 1), "."),
        )


def _orientation(setting: GeneralDerivation, gap: Expr) -> tuple[Span, ...]:
    if setting.assumption.is_spherical:
        return ("It is perpendicular to the line through the means.",)
    return (
        *("It is perpendicular to the line through the means only if ", gap),
        *(" is an eigenvector of ", _shared_matrix(setting), "."),
    )


def _entry(setting: GeneralDerivation, array: w.Named, degree: int) -> Theorem:
    """The entry at one feature of a vector or a diagonal matrix of coefficients."""
    terms = setting.terms
    square = w.square(w.minus(names.point(FEATURE), names.mean(ANY, FEATURE)))
    spread = w.times(w.number(2), w.square(setting.assumption.deviation(ANY, FEATURE)))
    first, second = of_pair(w.Fraction(square, spread))
    parts = merged(terms.expand(w.add(w.Neg(first), second)))
    entry = terms.gather([Term(part.coefficient) for part in parts if part.degree == degree])
    setting.writer.because("Read off the coefficient of one feature.")
    return setting.writer.equal(w.Component(array, FEATURE), entry).result


def _linear_discriminant(setting: GeneralDerivation, score: w.Named, expanded: Expr) -> None:
    writer = setting.writer
    _, linear, constant = coefficients(setting.terms, expanded)
    weight = named("weight", linear, Shape.COLUMN, ANY)
    bias = named("bias", constant, of_class=ANY)
    short = discriminant(ANY, affine(weight, bias))
    writer.kernel.equal(*of_pair(w.minus(score.value, short.value)))
    writer.say(
        "With any number of classes, the shared quadratic term can be left out from the start. "
        "That gives the linear discriminant",
        fresh=True,
    )
    writer.show(writer.equal(short, short.value, dropped=True))
    writer.where(weight, bias, packed=True)


def _hyperquadric(setting: GeneralDerivation, score: w.Named, expanded: Expr) -> None:
    writer, terms = setting.writer, setting.terms
    own = _named_coefficients(terms, expanded, ANY)
    form = "norm" if setting.assumption.is_spherical else "quadratic form"
    writer.say(f"Expand the {form}, and collect the powers of ", X, ":")
    writer.show(writer.equal(score, expanded, quadric(*own), dropped=True), end=",")
    writer.where(*own, packed=True)
    difference, collected = setting.subtract(
        score,
        expanded,
        *("Since ", own[0], " depends on the class, the two quadratic terms do not cancel:"),
    )
    shown = _named_coefficients(terms, collected, None)
    spread = names.deviation(ANY) if setting.assumption.is_spherical else names.covariance(ANY)
    apart, result = setting.differing(spread), quadric(*shown)
    writer.say("For ", apart, " the boundary is the hyperquadric", key=True)
    endings.conclude(setting, difference, result, shown)
    if setting.assumption.is_spherical:
        with writer.assuming(apart):
            endings.hypersphere(setting, result)
        return
    if setting.assumption.is_diagonal:
        _without_cross_terms(setting, shown[0])
    endings.quadric_remarks(setting, result, shown[2])


def _without_cross_terms(setting: GeneralDerivation, quadratic: w.Named) -> None:
    writer, coefficient = setting.writer, _entry(setting, quadratic, 2)
    writer.kernel.equal(quadratic, w.diag(FEATURE, coefficient.first))
    writer.say(
        *("The matrix ", quadratic, " is diagonal, so no product of two different features "),
        *("appears. The coefficient of ", w.square(names.point(FEATURE)), " is ", coefficient, "."),
    )
    first, second = of_pair(names.deviation(ANY, FEATURE))
    same = writer.kernel.equivalent(is_zero(coefficient.first), Relation(first, "=", second))
    writer.say("It vanishes only where ", same, ".")


def _named_coefficients(terms: Terms, polynomial: Expr, label: str | None) -> list[w.Named]:
    roles = ("quadratic", Shape.MATRIX), ("linear", Shape.COLUMN), ("constant", Shape.SCALAR)
    values = zip(roles, coefficients(terms, polynomial), strict=True)
    return [named(role, value, shape, label) for (role, shape), value in values]
