"""The conclusions that every form of the general derivation can reach."""

from collections.abc import Sequence

import sympy as sp

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Expr, Relation, Shape
from symboundary.derivation import rules
from symboundary.derivation.document import ANY, FEATURE, FIRST, Statement
from symboundary.derivation.general.setting import ONE, OTHER, Setting, of_pair
from symboundary.derivation.quantities import is_zero, named
from symboundary.derivation.terms import Term, merged

X = names.point()


def conclude(setting: Setting, difference: Expr, result: Expr, parts: Sequence[w.Named]) -> None:
    """Box `result` = 0, and define the coefficients that it names."""
    writer = setting.writer
    writer.require(writer.prover.equal(difference, result))
    writer.show(writer.equivalent(is_zero(difference), is_zero(result)), boxed=True)
    writer.say("where", key=True)
    writer.show(*map(writer.definition, parts), end=".", key=True)
    writer.say("Points that make the left side positive go to ", ONE, ".", key=True)


def sigmoid(setting: Setting, full: w.Named, difference: Expr, result: Expr) -> None:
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


def minimum_distance(setting: Setting, score: w.Named) -> None:
    """With equal priors, all that is left of the discriminant is a multiple of a distance."""
    writer, terms = setting.writer, setting.terms
    scale = sp.Integer(-2)
    if setting.assumption.is_spherical:
        scale *= terms.scalar(names.deviation()) ** 2

    def scaled(part: Expr) -> Expr:
        match part:
            case w.Neg(w.FeatureSum(_, body)):
                return w.FeatureSum(FEATURE, scaled(w.Neg(body)))
        return terms.write(terms.factored(part).scaled(scale))

    distance = w.add(*map(scaled, w.terms_of(score.value)))
    writer.require(writer.prover.same_ranking(score, w.Neg(distance), ANY))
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
    writer.say(
        "Minus the squared distance ranks the classes as the discriminant does, although the two "
        "are not equal."
    )


def quadric_remarks(setting: Setting, constant: w.Named) -> None:
    setting.writer.say(
        "In two dimensions the boundary is a conic. It can degenerate into lines or a point"
        + ("." if setting.equal_priors else ", or be empty: a class need not win anywhere."),
        fresh=True,
    )
    if not setting.equal_priors:
        setting.writer.say("The priors change only the constant ", constant, ".")


def hypersphere(setting: Setting, polynomial: Expr) -> None:
    """Complete the square in the difference of two spherical classes."""
    writer, terms, scribe = setting.writer, setting.terms, setting.terms.scribe
    line = w.add(rules.log_density(setting.density, terms), w.Log(setting.prior))
    own = setting.covariance
    values: dict[Expr, Expr] = {
        w.inverse(own): rules.inverse_of(setting.structure),
        w.Det(own): rules.determinant_of(setting.structure, terms),
    }
    score = rules.without_struck(rules.strike_shared(rules.rewritten(line, values, terms)))
    difference = w.minus(*of_pair(score))
    parts = merged(terms.expand(difference))
    curvature = next(part.coefficient for part in parts if part.degree == 2)
    pulls = [
        Term(sp.factor(-part.coefficient / (2 * curvature)), tuple(w.children(part.word[0])))
        for part in parts
        if part.degree == 1
    ]
    divisor = scribe.ordered(sp.numer(sp.together(curvature)))
    spread_gap = sp.Add(*divisor)
    top = terms.total(Term(sp.cancel(p.coefficient * spread_gap), p.word) for p in pulls)
    centre = named("origin", w.Fraction(top, scribe.write(spread_gap)), Shape.COLUMN)

    # The difference is curvature × (‖x − centre‖² − r²), so its value at the centre gives r².
    at_centre = merged(terms.expand(w.substitute(difference, {X: centre.value})))
    means = of_pair(names.mean(ANY))
    own_square = (w.Transpose(means[0]), means[0])
    stretch = sp.factor(2 * next(t.coefficient for t in at_centre if t.word == own_square))
    logs = terms.collected(t.scaled(2) for t in at_centre if isinstance(t.word[0], w.Log))
    gap = w.square(w.Norm(w.minus(*means)))
    bracket = w.add(w.Fraction(gap, scribe.write(sp.cancel(1 / stretch))), logs)
    scale = w.Fraction(
        scribe.write(sp.cancel(-spread_gap / (2 * curvature))), scribe.write(spread_gap)
    )
    if isinstance(scale.top, w.Neg):
        scale = w.Fraction(scale.top.operand, scribe.write(-spread_gap))
    radius = named("radius", w.Sqrt(w.times(scale, bracket)))
    writer.say(
        "Every squared feature has the same coefficient, so completing the square gives the "
        "hypersphere",
        key=True,
        fresh=True,
    )
    sphere = Relation(w.square(w.Norm(w.minus(X, centre))), "=", w.square(radius))
    writer.show(writer.equivalent(is_zero(polynomial), sphere), boxed=True)
    writer.say("with centre ", centre, " and radius ", radius, " given by", key=True)
    squared: Statement = writer.equal(w.square(radius), w.times(scale, bracket))
    writer.show(writer.definition(centre), squared, end=".", key=True)
    writer.say("The class with the smaller variance lies inside it.", key=True)
    if not setting.equal_priors:
        writer.say(
            *("If the priors make the formula for ", w.square(radius), " negative, there is no "),
            "boundary: the wider class wins everywhere.",
            key=True,
        )
