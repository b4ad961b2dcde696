"""The derivation in matrix form, for every dimension."""

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Shape
from symboundary.derivation import rules
from symboundary.derivation.document import ANY, FEATURE, Span
from symboundary.derivation.general import endings
from symboundary.derivation.general.setting import Setting, differ, of_pair
from symboundary.derivation.quantities import affine, discriminant, is_zero, named, quadric
from symboundary.derivation.terms import Term, Terms, merged, transposed

X = names.point()


def derive(setting: Setting) -> None:
    full = setting.write_out_density(names.DIMENSION, " dimensions")
    score = setting.drop_shared(full, _apply_assumption(setting, full.value))
    expanded = rules.open_squares(score.value, setting.terms)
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


def _shared_matrix(setting: Setting) -> Expr:
    if setting.assumption.is_diagonal:
        return w.Named(names.covariance(), setting.structure)
    return setting.structure


def _apply_assumption(setting: Setting, line: Expr) -> Expr:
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
        return rules.rewritten(line, values, setting.terms)
    if assumption.is_shared:
        shared = _shared_matrix(setting)
        writer.say("Here every class has the same diagonal covariance ", shared, ", with")
        facts = [writer.equal(w.substitute(k, {own: shared}), v) for k, v in values.items()]
        writer.show(*facts, end=".", packed=True)
        return w.substitute(line, {own: shared})
    writer.say("Here each covariance is diagonal, so")
    writer.show(*(writer.equal(*pair) for pair in values.items()), end=".", packed=True)
    return rules.rewritten(line, {w.Det(own): values[w.Det(own)]}, setting.terms)


def _quadratic_term(setting: Setting, expanded: Expr) -> Expr:
    return w.times(*next(t.word for t in setting.terms.expand(expanded) if t.degree == 2))


def _hyperplane(setting: Setting, full: w.Named, score: w.Named, expanded: Expr) -> None:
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
    means = of_pair(names.mean(ANY))
    writer.say("What is left is linear in ", X, ".")
    writer.say("For ", differ(*means), " the boundary is the hyperplane", key=True)
    plane = affine(weight, bias)
    endings.conclude(setting, difference, plane, [weight, bias])
    _through_point(setting, collected, weight, plane)
    endings.sigmoid(setting, full, difference, plane)
    _linear_discriminant(setting, score, expanded)
    if setting.equal_priors:
        endings.minimum_distance(setting, score)


def _through_point(setting: Setting, collected: Expr, weight: w.Named, plane: Expr) -> None:
    """Find where the plane cuts the line through the means, starting from their midpoint."""
    writer, terms = setting.writer, setting.terms
    first, second = of_pair(names.mean(ANY))
    gap, midpoint = w.minus(first, second), w.times(w.number(1, 2), w.add(first, second))
    at_midpoint = terms.collected(terms.expand(w.substitute(collected, {X: midpoint})))
    place = midpoint
    if not setting.equal_priors:
        slope = terms.factored(w.times(w.Transpose(gap), weight.value))
        length = rules.rewritten(w.times(*slope.word), {}, terms)
        step = w.Fraction(terms.scribe.term(1 / slope.coefficient, gap), length)
        place = w.minus(midpoint, w.times(step, at_midpoint))
    origin = named("origin", place, Shape.COLUMN)
    writer.say(
        "The hyperplane cuts the line through the means at a point ",
        origin,
        ", so it is also",
        key=True,
    )
    through = is_zero(w.times(w.Transpose(weight), w.minus(X, origin)))
    writer.show(writer.equivalent(is_zero(plane), through), boxed=True)
    writer.where(origin, key=True)
    writer.say(*_orientation(setting, gap), key=True)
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


def _orientation(setting: Setting, gap: Expr) -> tuple[Span, ...]:
    if setting.assumption.is_spherical:
        return ("It is perpendicular to the line through the means.",)
    return (
        *("It is perpendicular to the line through the means only if ", gap),
        *(" is an eigenvector of ", _shared_matrix(setting), "."),
    )


def _entry(setting: Setting, array: w.Named, degree: int) -> Expr:
    """The entry at one feature of a vector or a diagonal matrix of coefficients."""
    terms = setting.terms
    square = w.square(w.minus(names.point(FEATURE), names.mean(ANY, FEATURE)))
    spread = w.times(w.number(2), w.square(setting.assumption.deviation(ANY, FEATURE)))
    first, second = of_pair(w.Fraction(square, spread))
    parts = merged(terms.expand(w.add(w.Neg(first), second)))
    entry = terms.gather([Term(part.coefficient) for part in parts if part.degree == degree])
    setting.writer.because("Read off the coefficient of one feature.")
    return setting.writer.equal(w.Component(array, FEATURE), entry).parts[-1]


def _linear_discriminant(setting: Setting, score: w.Named, expanded: Expr) -> None:
    writer = setting.writer
    _, linear, constant = coefficients(setting.terms, expanded)
    weight = named("weight", linear, Shape.COLUMN, ANY)
    bias = named("bias", constant, of_class=ANY)
    short = discriminant(ANY, affine(weight, bias))
    writer.require(writer.prover.class_independent(w.minus(score, short), ANY))
    writer.say(
        "With any number of classes, the shared quadratic term can be left out from the start. "
        "That gives the linear discriminant",
        fresh=True,
    )
    writer.show(writer.equal(short, short.value, dropped=True))
    writer.where(weight, bias, packed=True)


def _hyperquadric(setting: Setting, score: w.Named, expanded: Expr) -> None:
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
    spreads = of_pair(
        names.deviation(ANY) if setting.assumption.is_spherical else names.covariance(ANY)
    )
    writer.say("For ", differ(*spreads), " the boundary is the hyperquadric", key=True)
    endings.conclude(setting, difference, quadric(*shown), shown)
    if setting.assumption.is_spherical:
        endings.hypersphere(setting, quadric(*shown))
    elif setting.assumption.is_diagonal:
        writer.say(
            *("The matrix ", shown[0], " is diagonal, so no product of two different features "),
            *("appears. The coefficient of ", w.square(names.point(FEATURE)), " is "),
            *(_entry(setting, shown[0], 2), "."),
        )
        writer.say("It vanishes only where the two classes have the same variance in that feature.")
    if not setting.assumption.is_spherical:
        endings.quadric_remarks(setting, shown[2])


def _named_coefficients(terms: Terms, polynomial: Expr, label: str | None) -> list[w.Named]:
    roles = ("quadratic", Shape.MATRIX), ("linear", Shape.COLUMN), ("constant", Shape.SCALAR)
    values = zip(roles, coefficients(terms, polynomial), strict=True)
    return [named(role, value, shape, label) for (role, shape), value in values]
