"""The error rate of two classes, and the Bhattacharyya bound on it."""

from contextlib import nullcontext, suppress

import sympy as sp

from symboundary.algebra import written as w
from symboundary.algebra.constants import sign
from symboundary.algebra.written import Expr
from symboundary.derivation.document import Statement
from symboundary.derivation.geometric.values import approximate, are_short, stated
from symboundary.derivation.subject import Subject, fits
from symboundary.derivation.writer import Unproved, Writer
from symboundary.geometry import error_rates
from symboundary.geometry.error_rates import Probability
from symboundary.geometry.readable import square_root

_ERROR = w.Name("error", spelling=r"P(\mathrm{error})")
_SMALLEST_POWER = -300
_LONGEST_FORMULA, _SHORT_WEIGHTS = 60, 16


def describe(writer: Writer, subject: Subject) -> None:
    parameters = subject.parameters
    if parameters.symbols and not subject.is_readable:
        return
    has_form = parameters.dimension == 1 or subject.shares_covariance
    missed = error_rates.misses(parameters) if has_form else None
    # Rounded parameters on the page would not give these numbers.
    with nullcontext() if subject.is_readable else writer.unchecked():
        is_open = missed is not None and _rate(writer, subject, missed)
        if parameters.loss is None:
            with suppress(Unproved), writer.attempt():
                _bound(writer, subject, fresh=not is_open)


def _rate(writer: Writer, subject: Subject, missed: tuple[Probability, Probability]) -> bool:
    """False if its formula is too long to show."""
    parameters, scribe = subject.parameters, subject.scribe
    rate = error_rates.error_rate(parameters, missed)
    numbers = [rate.constant, *(number for term in rate.terms for number in term)]
    if not fits((n for n in numbers if not n.is_number), _LONGEST_FORMULA):
        return False
    name = "the Bayes error" if parameters.loss is None else "the error rate of this rule"
    if not rate.terms:
        certain = stated(subject, rate.constant)
        writer.say(f"So {name} is ", *certain, ".", key=True)
        return True
    if subject.shares_covariance:
        squared = error_rates.squared_distance(parameters)
        writer.require(
            writer.prover.equal(_distance(subject, subject.covariance(0)), scribe.write(squared))
        )
        apart = (
            "The Mahalanobis distance between the means is ",
            *stated(subject, square_root(squared)),
        )
        writer.say(*apart, ".", key=True, fresh=True)
    writer.say(
        *("With ", w.Name("Phi"), f" for the standard normal distribution function, {name} is"),
        key=True,
        fresh=not subject.shares_covariance,
    )
    is_exact = bool(parameters.symbols) or fits(numbers, _LONGEST_FORMULA)
    weighted = (
        scribe.term
        if is_exact or fits((k for k, _ in rate.terms), _SHORT_WEIGHTS)
        else scribe.rounded
    )
    argument = scribe.write if is_exact else approximate
    formula = w.add(*(weighted(weight, w.NormalCdf(argument(z))) for weight, z in rate.terms))
    writer.show(Statement(_ERROR, (("=", formula), *_value(rate.value))), key=True, end=".")
    return True


def _bound(writer: Writer, subject: Subject, *, fresh: bool) -> None:
    scribe, bound = subject.scribe, error_rates.bhattacharyya(subject.parameters)
    if not bound.distance.is_number and not fits([bound.distance], _LONGEST_FORMULA):
        return
    distance = w.Named(w.Name("B"), _bhattacharyya(subject))
    writer.say("The Bhattacharyya distance is", key=True, fresh=fresh)
    exact = scribe.write(bound.distance)
    writer.definition(distance, exact)
    is_exact = subject.is_readable and are_short([bound.distance])
    forms = [distance.value] * (not subject.borrows_names) + [exact] * is_exact
    if bound.distance.is_number and approximate(bound.distance) not in forms:
        forms.append(approximate(bound.distance))
    writer.show(Statement(distance, tuple(("=", form) for form in forms)), key=True, end=",")
    writer.say("which gives the bound", key=True)
    priors = w.times(*(subject.prior(k) for k in (0, 1)))
    formula = w.times(w.Sqrt(priors), w.Exp(w.Neg(distance)))
    writer.show(Statement(_ERROR, (("<=", formula), *_value(bound.value))), key=True, end=".")


def _value(probability: sp.Expr) -> list[tuple[str, Expr]]:
    """The last link of a chain: its decimals, unless it is too small to have any."""
    if not probability.is_number:
        return []
    if sign(probability - sp.Integer(10) ** _SMALLEST_POWER) == -1:
        return [("<", w.Power(w.number(10), w.Neg(w.number(-_SMALLEST_POWER))))]
    return [("=", approximate(probability))]


def _distance(subject: Subject, covariance: Expr) -> Expr:
    """The squared Mahalanobis distance between the means."""
    step = w.minus(subject.mean(0), subject.mean(1))
    if subject.parameters.dimension == 1:
        return w.Fraction(w.square(step), covariance)
    return w.times(w.Transpose(step), w.inverse(covariance), step)


def _bhattacharyya(subject: Subject) -> Expr:
    first, second = subject.covariance(0), subject.covariance(1)
    if subject.shares_covariance:
        return w.times(w.number(1, 8), _distance(subject, first))
    total = w.add(first, second)
    average = w.times(w.number(1, 2), total)
    top, bottom = w.square(w.Det(average)), w.times(w.Det(first), w.Det(second))
    if subject.parameters.dimension == 1:
        top, bottom = w.square(total), w.times(w.number(4), first, second)
    parts = _distance(subject, total), w.Log(w.Fraction(top, bottom))
    return w.add(*(w.times(w.number(1, 4), part) for part in parts))
