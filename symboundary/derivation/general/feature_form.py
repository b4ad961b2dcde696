"""The derivations feature by feature: as a sum over all d features, or written out in N."""

import sympy as sp

from symboundary.derivation import rewrites
from symboundary.derivation.general import endings, general_witnesses
from symboundary.derivation.general.opening import GeneralDerivation, of_pair
from symboundary.derivation.terms import Term, Word, merged
from symboundary.document.blocks import ANY, FEATURE
from symboundary.document.quantities import ZERO, discriminant, is_zero, named
from symboundary.document.scribe import monomial
from symboundary.exact import matrices
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation, Shape
from symboundary.proof.prover import Prover


def _feature_density(setting: GeneralDerivation, feature: str) -> w.Density:
    variance = w.square(setting.assumption.deviation(ANY, feature))
    return w.Density(names.point(feature), names.mean(ANY, feature), variance)


def as_sum(setting: GeneralDerivation) -> None:
    writer, terms = setting.writer, setting.terms
    defined = setting.introduce(setting.density, names.DIMENSION, " dimensions")
    writer.show(writer.definition(defined), end=".")
    density, log_prior = _feature_density(setting, FEATURE), w.Log(setting.prior)
    writer.say(
        "The covariance is diagonal, so within a class the features are independent, as naive "
        "Bayes assumes. The density is a product over the features, and its logarithm is a sum:"
    )
    summed = rewrites.summed_over_features(rewrites.log_density(density, terms, scalar=True), terms)
    line = w.add(summed, log_prior)
    product = w.add(w.sum_over(w.Over.FEATURES, FEATURE, w.Log(density)), log_prior)
    writer.show(writer.equal(defined, product, _under_one_sum(setting, density), line), end=".")
    _from_squares(setting, discriminant(ANY, line), line, None)


def _under_one_sum(setting: GeneralDerivation, density: w.Density) -> Expr:
    """The discriminant with the logarithm of each feature's density kept together."""
    exponent, *_ = w.terms_of(rewrites.log_density(density, setting.terms, scalar=True))
    scale = w.Log(w.times(w.number(2), w.Pi(), density.covariance))
    each = w.minus(exponent, w.times(w.number(1, 2), scale))
    return w.add(w.sum_over(w.Over.FEATURES, FEATURE, each), w.Log(setting.prior))


def _log_odds_by_feature(setting: GeneralDerivation, score: w.Named) -> None:
    """The difference as one sum over the features, before anything is multiplied out."""
    density, half = _feature_density(setting, FEATURE), w.number(1, 2)
    exponent, *_ = w.terms_of(rewrites.log_density(density, setting.terms, scalar=True))
    first, second = of_pair(exponent)
    each, odds = w.add(w.negate(second), first), w.Log(w.Fraction(*of_pair(setting.prior)))
    if not setting.assumption.is_shared:
        each = w.minus(each, w.times(half, w.Log(w.Fraction(*of_pair(density.covariance)))))
    total = w.sum_over(w.Over.FEATURES, FEATURE, each)
    setting.writer.say(
        "In the difference of two discriminants, each feature has a term of its own:"
    )
    line = total if setting.equal_priors else w.add(odds, total)
    setting.writer.show(setting.writer.equal(w.minus(*of_pair(score)), line), end=".")


def in_one_dimension(setting: GeneralDerivation) -> None:
    writer, density = setting.writer, _feature_density(setting, "1")
    defined = setting.introduce(density, "one dimension")
    line = w.add(rewrites.log_density(density, setting.terms, scalar=True), w.Log(setting.prior))
    writer.show(writer.definition(defined, line), end=".")
    _from_squares(setting, discriminant(ANY, line), line, 1)


def in_components(setting: GeneralDerivation, size: int) -> None:
    writer, terms, own = setting.writer, setting.terms, setting.covariance
    dimension = writer.suppose(names.DIMENSION, "=", w.number(size))
    general = setting.write_out_density(dimension, " dimensions").value
    writer.prover = Prover(size)
    features = [str(j) for j in range(1, size + 1)]
    precision = _precision(setting, features)
    entries = terms.scribe.matrix(precision)
    if setting.assumption.is_diagonal:
        variances = [w.square(setting.assumption.deviation(ANY, j)) for j in features]
        determinant = terms.scribe.write(sp.Mul(*map(terms.scalar, variances)))
        writer.say("The covariance is diagonal, so")
        facts = writer.equal(w.inverse(own), entries), writer.equal(w.Det(own), determinant)
        writer.show(*facts, end=".", packed=True)
    else:
        # Naming the entries of the inverse and the determinant keeps the formulas short.
        label = None if setting.assumption.is_shared else ANY
        determinant = w.Name("determinant", of_class=label, positive=True)
        if setting.assumption.is_shared:
            writer.because("Apply the assumption about the covariances.")
            writer.say("Here ", writer.equal(own, setting.structure), " for every class.")
        writer.say("Name the entries of the inverse covariance, which is symmetric:")
        writer.say_briefly("The entries of the inverse covariance are named as follows:")
        assert isinstance(entries, w.Grid)
        writer.show(writer.kernel.naming(w.inverse(setting.structure), entries), end=".", key=True)
        setting.renamed = {w.inverse(own): entries, w.Det(own): determinant}
        general = w.substitute(general, setting.renamed)
    offsets = [w.minus(names.point(j), names.mean(ANY, j)) for j in features]
    constants = w.add(*(t for t in w.terms_of(general) if not rewrites.mentions(t, names.is_point)))
    values: dict[Expr, Expr] = {w.Det(own): determinant, names.DIMENSION: w.number(size)}
    line = w.add(
        rewrites.centred_form(terms.scribe, offsets, precision),
        rewrites.rewritten(constants, values, terms),
    )
    writer.say("Write the quadratic form out.")
    _from_squares(setting, discriminant(ANY, general), line, size)


def _precision(setting: GeneralDerivation, features: list[str]) -> matrices.Matrix:
    scalar, assumption = setting.terms.scalar, setting.assumption
    if assumption.is_diagonal:
        return matrices.diagonal([scalar(assumption.deviation(ANY, j)) ** -2 for j in features])
    label = None if assumption.is_shared else ANY
    return tuple(
        tuple(
            scalar(w.Name("precision", Shape.SCALAR, label, ",".join(sorted((j, k), key=int))))
            for k in features
        )
        for j in features
    )


def _from_squares(setting: GeneralDerivation, full: w.Named, line: Expr, size: int | None) -> None:
    writer, terms, shared = setting.writer, setting.terms, setting.assumption.is_shared
    score = setting.drop_shared(full, line)
    if size is None:
        _log_odds_by_feature(setting, score)
    if shared:
        reason = "Each term of second degree has the same coefficient in both, so it cancels:"
    else:
        reason = "The terms of second degree depend on the class, so they do not cancel:"
    expanded = rewrites.open_squares(score.value, terms)
    difference, collected = setting.subtract(score, expanded, "Multiply out. " + reason)
    result, parts = _named_polynomial(setting, collected)
    if shared:
        apart = setting.differing(names.mean(ANY, "1" if size == 1 else None))
        shape = {1: "point", 2: "line", 3: "plane"}.get(size or 0, "hyperplane")
        writer.say("What is left is linear.")
        writer.say("For ", apart, f" the boundary is the {shape}", key=True)
    else:
        shape = {1: "given by the quadratic equation", 2: "the conic", 3: "the quadric"}.get(
            size or 0, "the hyperquadric"
        )
        spread = names.deviation(ANY) if setting.assumption.is_spherical else names.covariance(ANY)
        apart = setting.differing(spread)
        writer.say("For ", apart, f" the boundary is {shape}", key=True)
    endings.conclude(setting, difference, result, parts)
    if shared:
        with writer.assuming(apart):
            _linear_ending(setting, collected, result, parts, size)
        endings.sigmoid(setting, full, difference, result)
        if setting.equal_priors:
            endings.minimum_distance(setting, score)
    elif not setting.assumption.is_spherical:
        endings.quadric_remarks(setting, result, parts[-1])
    else:
        with writer.assuming(apart):
            if size == 1:
                _roots(setting, result, *parts)
            else:
                endings.hypersphere(setting, result, size)


def _named_polynomial(setting: GeneralDerivation, collected: Expr) -> tuple[Expr, list[w.Named]]:
    """The polynomial with a name for each coefficient, and those names."""
    terms, shared = setting.terms, setting.assumption.is_shared
    groups: dict[Word, list[Term]] = {}
    constants: list[Term] = []
    for term in merged(terms.expand(collected)):
        (groups.setdefault(term.word, []) if term.degree else constants).append(term)
    parts, shown = [], []
    for word, group in groups.items():
        indices = [letter.feature or "" for letter in word if isinstance(letter, w.Name)]
        role = "quadratic" if len(word) == 2 else "weight" if shared else "linear"
        feature = indices[0] if setting.assumption.is_diagonal else ",".join(indices)
        parts.append(
            named(role, terms.gather([Term(t.coefficient) for t in group]), feature=feature)
        )
        product = w.times(parts[-1], *monomial(word))
        shown.append(w.sum_over(w.Over.FEATURES, FEATURE, product) if group[0].summed else product)
    parts.append(named("bias" if shared else "constant", terms.collected(constants)))
    return w.add(*shown, parts[-1]), parts


def _linear_ending(
    setting: GeneralDerivation,
    collected: Expr,
    result: Expr,
    parts: list[w.Named],
    size: int | None,
) -> None:
    writer, terms = setting.writer, setting.terms
    if size == 1:
        x = names.point("1")
        place: Expr = w.Fraction(w.add(*of_pair(names.mean(ANY, "1"))), w.number(2))
        if not setting.equal_priors:
            excess = [t for t in merged(terms.expand(collected)) if t.degree == 0 and t.word]
            reach = terms.scribe.write(sp.factor(1 / terms.scalar(parts[0].value)))
            place = w.minus(place, w.times(reach, terms.collected(excess)))
        writer.say("Solving for ", x, " gives the threshold", key=True)
        writer.show(writer.equivalent(is_zero(result), Relation(x, "=", place)), boxed=True)
    general_witnesses.shift_from_midpoint(
        writer, result, parts[-1], setting.prior, setting.precision
    )
    if setting.equal_priors:
        writer.say("Because the priors are equal, the boundary meets the midpoint of the means.")
    else:
        writer.say(
            *("The priors change only ", parts[-1], ". With equal priors the boundary meets the "),
            "midpoint of the means; otherwise it moves toward the less probable class.",
        )


def _roots(setting: GeneralDerivation, result: Expr, a: w.Named, b: w.Named, c: w.Named) -> None:
    writer, x = setting.writer, names.point("1")
    radicand = w.minus(w.square(b), w.times(w.number(4), a, c))
    roots = [
        named(role, w.Fraction(w.add(w.Neg(b), root), w.times(w.number(2), a)))
        for role, root in (
            ("first root", w.Neg(w.Sqrt(radicand))),
            ("second root", w.Sqrt(radicand)),
        )
    ]
    real, factors = writer.suppose(radicand, ">=", ZERO), [w.minus(x, root) for root in roots]
    writer.say("Where ", real, ", the quadratic factors as", key=True, fresh=True)
    with writer.assuming(real):
        factored = writer.equal(result, w.times(a, *factors))
        writer.show(factored, key=True)
        writer.say("with the roots", key=True)
        writer.because("The quadratic formula gives the roots.")
        values = (writer.definition(root, witness=factored) for root in roots)
        writer.show(*values, boxed=True, packed=True)
    with writer.assuming(general_witnesses.narrower(writer)):
        writer.kernel.compare(a, "<", ZERO)
        # Without a real root the right side is positive, and so the quadratic has the sign of a.
        completed = w.minus(w.square(w.add(w.times(w.number(2), a, x), b)), radicand)
        writer.kernel.equal(w.times(w.number(4), a, result), completed)
    writer.say(
        "The class with the smaller variance wins between the roots, and the wider one outside.",
        key=True,
    )
    if not setting.equal_priors:
        writer.say("If there is no real root, the wider class wins everywhere.", key=True)
