"""The difference of two expressions in the author's own terms, with like terms cancelled.

It only explains a verdict, so terms are told to be alike by their values at a few samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import sympy as sp
from flint import arb, ctx

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.evaluation import PRECISION, evaluate
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.samples import Sample
from symboundary.algebra.written import Expr, ShapeError
from symboundary.checking.meaning import shapes

_MAX_TERMS = 150


@dataclass(frozen=True)
class Term:
    coefficient: sp.Rational
    factors: tuple[Expr, ...] = ()
    divisors: tuple[Expr, ...] = ()

    def times(self, other: "Term") -> "Term":
        return Term(
            self.coefficient * other.coefficient,
            self.factors + other.factors,
            self.divisors + other.divisors,
        )

    def scaled(self, factor: sp.Rational) -> "Term":
        return self.times(Term(factor))

    def written(self, decimal: bool = False) -> Expr:
        size = abs(self.coefficient)
        if self.divisors:
            top = w.times(*_unless_one(w.number(size.p)), *self.factors)
            body: Expr = w.Fraction(top, w.times(*_unless_one(w.number(size.q)), *self.divisors))
        else:
            digits = f"{float(size):.6g}" if decimal and size.q > 1 else None
            body = w.times(*_unless_one(w.Number(size, digits)), *self.factors)
        return w.Neg(body) if self.coefficient < 0 else body


def _unless_one(number: w.Number) -> list[Expr]:
    return [] if number.value == 1 else [number]


class _Expander:
    """Depth 0 splits sums, 1 multiplies out, and 2 also writes out the names."""

    def __init__(self, depth: int) -> None:
        self._depth = depth

    def terms(self, node: Expr) -> list[Term]:
        found = self._terms(node)
        if len(found) > _MAX_TERMS:
            raise Undecidable("it has too many terms")
        return found

    def _terms(self, node: Expr) -> list[Term]:
        match node:
            case w.Number(value):
                return [Term(value)]
            case w.Sum(parts):
                return [term for part in parts for term in self.terms(part)]
            case w.Neg(inner):
                return [term.scaled(-1) for term in self.terms(inner)]
            case w.Group(inner) | w.Struck(inner):
                return self.terms(inner)
            case w.Named(_, inner) if self._depth > 1:
                return self.terms(inner)
            case w.Product(factors):
                return reduce(self._multiplied, map(self._as_factor, factors))
            case w.Fraction(top, bottom):
                return self._multiplied(self._as_factor(top), [self._reciprocal(bottom)])
            case w.FeatureSum(index, body):
                inner_terms = self.terms(body)
                return [
                    Term(
                        t.coefficient,
                        (w.FeatureSum(index, Term(sp.S.One, t.factors, t.divisors).written()),),
                    )
                    for t in inner_terms
                ]
        return self._opened(node) if self._depth else [Term(sp.S.One, (node,))]

    def _as_factor(self, node: Expr) -> list[Term]:
        terms = self.terms(node)
        return terms if self._depth or len(terms) == 1 else [Term(sp.S.One, (node,))]

    def _multiplied(self, left: list[Term], right: list[Term]) -> list[Term]:
        if len(left) * len(right) > _MAX_TERMS:
            raise Undecidable("it has too many terms")
        return [a.times(b) for a in left for b in right]

    def _reciprocal(self, node: Expr) -> Term:
        terms = _Expander(0).terms(node)
        if len(terms) > 1 or terms[0].coefficient == 0:
            return Term(sp.S.One, (), (node,))
        return Term(1 / terms[0].coefficient, terms[0].divisors, terms[0].factors)

    def _opened(self, node: Expr) -> list[Term]:
        match node:
            case w.Transpose(inner):
                terms = self.terms(inner)
                return [Term(t.coefficient, _turned(t.factors), t.divisors) for t in terms]
            case w.Power(w.Norm(inner), w.Number(2)):
                return self.terms(w.Product((w.Transpose(inner), inner)))
            case w.Power(w.Group(inner), w.Number(2)):
                return self.terms(w.Product((inner, inner)))
            case w.Log(inner):
                return self._logarithm(inner)
        return [Term(sp.S.One, (node,))]

    def _logarithm(self, node: Expr) -> list[Term]:
        match node:
            case w.Group(inner):
                return self._logarithm(inner)
            case w.Named(_, inner) if self._depth > 1:
                return self._logarithm(inner)
            case w.Product(factors) if all(map(shapes.is_scalar, factors)):
                return [term for factor in factors for term in self._logarithm(factor)]
            case w.Fraction(top, bottom):
                return self._logarithm(top) + [t.scaled(-1) for t in self._logarithm(bottom)]
            case w.Power(base, exponent):
                return self._multiplied(self.terms(exponent), self._logarithm(base))
            case w.Sqrt(inner):
                return [term.scaled(sp.S.Half) for term in self._logarithm(inner)]
            case w.Exp(inner):
                return self.terms(inner)
            case w.Density(point, _, _):
                return self._logarithm(names.density_formula(node, scalar=shapes.is_scalar(point)))
        return [Term(sp.S.One, (w.Log(node),))]


def _turned(factors: tuple[Expr, ...]) -> tuple[Expr, ...]:
    if len([f for f in factors if not shapes.is_scalar(f)]) > 1:
        return (w.Transpose(w.Product(factors)),)
    return tuple(f if shapes.is_scalar(f) else w.Transpose(f) for f in factors)


def ratio(these: list[arb], those: list[arb]) -> sp.Rational | None:
    """The simple fraction that turns each of those values into these, if there is one."""
    pivot = next((k for k, value in enumerate(those) if not value.contains(0)), None)
    if pivot is None or len(these) != len(those) or not (these[pivot] / those[pivot]).is_finite():
        return None
    quotient = float(these[pivot] / those[pivot])
    guess = Fraction(quotient).limit_denominator(10**6) if abs(quotient) < 1e15 else Fraction(0)
    fits = all(
        (a * guess.denominator - b * guess.numerator).contains(0)
        for a, b in zip(these, those, strict=True)
    )
    return sp.Rational(guess.numerator, guess.denominator) if fits else None


def _merged(terms: list[Term], samples: Sequence[Sample]) -> list[Term]:
    totals: dict[tuple[tuple[Expr, ...], tuple[Expr, ...]], sp.Rational] = {}
    for term in terms:
        key = term.factors, term.divisors
        totals[key] = totals.get(key, 0) + term.coefficient
    kept: list[tuple[Term, list[arb]]] = []
    for (factors, divisors), coefficient in sorted(
        totals.items(), key=lambda item: item[0] != ((), ())
    ):
        if coefficient == 0:
            continue
        unit = Term(sp.S.One, factors, divisors).written()
        values = [value for sample in samples for value in evaluate(unit, sample)]
        if all(value.is_finite() and value.contains(0) for value in values):
            continue
        for place, (known, its) in enumerate(kept):
            if (multiple := ratio(values, its)) is not None:
                kept[place] = (
                    Term(known.coefficient + multiple * coefficient, known.factors, known.divisors),
                    its,
                )
                break
        else:
            kept.append((Term(coefficient, factors, divisors), values))
    found = [term for term, _ in kept if term.coefficient != 0]
    return sorted(found, key=lambda term: not term.factors)


def difference(
    left: Expr, right: Expr, samples: Sequence[Sample], deepest: int = 2
) -> list[Term] | None:
    """The terms of left − right in the shortest form found; None where none could be."""
    best: list[Term] | None = None
    for depth in range(deepest + 1):
        try:
            with ctx.workprec(PRECISION):
                terms = _merged(_Expander(depth).terms(w.Sum((left, w.Neg(right)))), samples)
        except (Undecidable, ShapeError):
            continue
        if best is None or _length(terms) < _length(best):
            best = terms
        if len(terms) <= 1 and _length(terms) < 12:
            break
    return best


def _length(terms: list[Term]) -> int:
    return sum(1 for term in terms for _ in w.walk(term.written()))


def total(terms: list[Term], decimal: bool = False) -> Expr:
    return w.add(*(term.written(decimal) for term in terms))
