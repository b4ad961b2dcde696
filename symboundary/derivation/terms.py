"""Multiplying out and collecting: sympy works on the coefficients, and words keep their order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

import sympy as sp

from symboundary.document.blocks import FEATURE
from symboundary.document.formula_builder import FormulaBuilder, monomial, signed
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Role, Shape

# Factors that do not commute, or that stay out of the coefficient, in their written order.
TermWord = tuple[Expr, ...]


@dataclass(frozen=True)
class Term:
    """A coefficient times a word: vectors and matrices, entries of x, or a logarithm."""

    coefficient: sp.Expr
    word: TermWord = ()
    # It stands under a sum over the features.
    summed: bool = False

    @property
    def degree(self) -> int:
        """How many of its factors are x, or entries of x."""
        return sum(names.is_point(_untransposed(letter)) for letter in self.word)

    @property
    def like(self) -> tuple[TermWord, bool]:
        """What two terms must have in common to be added."""
        return self.word, self.summed

    def scaled(self, factor: sp.Expr) -> "Term":
        return replace(self, coefficient=self.coefficient * factor)


def _untransposed(letter: Expr) -> Expr:
    return letter.operand if isinstance(letter, w.Transpose) else letter


def transposed(word: TermWord) -> TermWord:
    """The transpose of a word. Every matrix in a derivation is symmetric, so only vectors turn."""

    def turned(letter: Expr) -> Expr:
        if isinstance(letter, w.Transpose):
            return letter.operand
        is_column = isinstance(letter, w.Name) and letter.shape == Shape.COLUMN
        return w.Transpose(letter) if is_column else letter

    return tuple(map(turned, reversed(word)))


def _canonical(word: TermWord) -> TermWord:
    """A scalar word in its usual order: μᵀx rather than xᵀμ, and x₁x₂ rather than x₂x₁."""
    entries = [v for v in word if isinstance(v, w.Name) and v.role == Role.POINT and v.feature]
    if len(entries) == len(word):
        return tuple(sorted(entries, key=_feature_order))
    first, last = word[0], word[-1]
    if isinstance(first, w.Transpose) and getattr(last, "shape", None) == Shape.COLUMN:
        left, right = (getattr(v, "of_class", None) or "~" for v in (first.operand, last))
        return transposed(word) if left > right else word
    return word


def _feature_order(entry: w.Name) -> str:
    return (entry.feature or "").zfill(4)


def merged(terms: Iterable[Term]) -> list[Term]:
    """Like terms added, in the order in which they first appear."""
    totals: dict[tuple[TermWord, bool], sp.Expr] = {}
    for term in terms:
        totals[term.like] = totals.get(term.like, 0) + term.coefficient
    return [Term(total, *like) for like, total in totals.items() if total != 0]


class Terms:
    """Turns written expressions into lists of terms, and such lists back into expressions.

    It shares no code with the prover's `words.py`, which checks what it computes.
    """

    def __init__(self) -> None:
        self.builder = FormulaBuilder()

    def expand(self, node: Expr) -> list[Term]:
        """The terms of the expression, with every product multiplied out.

        >>> terms = Terms()
        >>> show(DISTANCE, *map(terms.write, terms.expand(DISTANCE)))
        ‖x − μᵢ‖²
        xᵀx
        −2μᵢᵀx
        μᵢᵀμᵢ
        """
        match node:
            case w.Sum(parts):
                return [term for part in parts for term in self.expand(part)]
            case w.Neg(operand):
                return [term.scaled(-1) for term in self.expand(operand)]
            case w.Group(operand) | w.Struck(operand):
                return self.expand(operand)
            case w.Product(factors):
                terms = reduce(_multiplied, map(self.expand, factors))
                return merged(replace(term, word=_canonical(term.word)) for term in terms)
            case w.Fraction(top, bottom):
                return [term.scaled(1 / self.scalar(bottom)) for term in self.expand(top)]
            case w.Power(w.Norm(vector), _):
                return self.expand(w.Product((w.Transpose(vector), vector)))
            case w.Power(base, w.Number(power)) if power > 0:
                return self.expand(w.Product((base,) * int(power)))
            case w.Transpose(operand):
                return [replace(term, word=transposed(term.word)) for term in self.expand(operand)]
            case w.Binder(w.Gather.SUM, w.Over.FEATURES, _, body):
                return [replace(term, summed=True) for term in self.expand(body)]
            case w.Number(value):
                return [Term(value)]
            case w.Identity():
                return [Term(sp.S.One)]
            case w.Name(shape=Shape.SCALAR) if not names.is_point(node):
                return [Term(self.builder.symbol(node))]
        return [Term(sp.S.One, (node,))]

    def scalar(self, node: Expr) -> sp.Expr:
        """The value of an expression in which there is no word."""
        return sp.Add(*(term.coefficient for term in self.expand(node)))

    def factored(self, node: Expr) -> Term:
        """One product as a coefficient and a word, with nothing multiplied out.

        >>> product = w.Neg(w.Fraction(DISTANCE, w.number(2)))
        >>> term = Terms().factored(product)
        >>> show(product, w.Number(term.coefficient), *term.word)
        −‖x − μᵢ‖²/2
        −½
        ‖x − μᵢ‖²
        """
        match node:
            case w.Neg(operand):
                return self.factored(operand).scaled(-1)
            case w.Product(factors):
                return reduce(_multiplied, ([self.factored(factor)] for factor in factors))[0]
            case w.Fraction(top, bottom):
                return self.factored(top).scaled(1 / self.scalar(bottom))
        terms = self.expand(node)
        is_coefficient = len(terms) == 1 and not terms[0].word
        return terms[0] if is_coefficient else Term(sp.S.One, (node,))

    def write(self, term: Term) -> Expr:
        trailing = bool(term.word) and (
            isinstance(term.word[-1], w.Log)
            or all(isinstance(v, w.Name) and v.role == Role.POINT for v in term.word)
        )
        written = self.builder.term(term.coefficient, *monomial(term.word), over=not trailing)
        return under_sum(written) if term.summed else written

    def total(self, terms: Iterable[Term]) -> Expr:
        return w.add(*map(self.write, terms))

    def collected(self, terms: Iterable[Term]) -> Expr:
        """The sum by falling powers of x, each gathered, and then the logarithms as ratios.

        >>> from symboundary.document.quantities import of_pair
        >>> terms = Terms()
        >>> difference = w.minus(*of_pair(w.minus(w.Log(PRIOR), DISTANCE)))
        >>> show(difference, terms.collected(terms.expand(difference)))
        ln P(ωᵢ) − ‖x − μᵢ‖² − (ln P(ωⱼ) − ‖x − μⱼ‖²)
        2(μᵢ − μⱼ)ᵀx − (‖μᵢ‖² − ‖μⱼ‖²) + ln(P(ωᵢ)/P(ωⱼ))
        """
        groups: dict[tuple[TermWord, bool], list[Term]] = {}
        logs = []
        for term in sorted(merged(terms), key=_falling_powers):
            if term.word and isinstance(term.word[0], w.Log):
                logs.append(term)
            else:
                power = tuple(v for v in term.word if names.is_point(_untransposed(v)))
                groups.setdefault((power, term.summed), []).append(term)
        return w.add(*map(self.gather, groups.values()), *map(self.write, _log_ratios(logs)))

    def gather(self, terms: list[Term]) -> Expr:
        """The sum, with its common factor and the common ends of its words taken out.

        >>> from symboundary.document.quantities import of_pair
        >>> terms = Terms()
        >>> slopes = w.minus(*of_pair(w.times(w.number(2), w.Transpose(MEAN), X)))
        >>> show(slopes, terms.gather(terms.expand(slopes)))
        2μᵢᵀx − 2μⱼᵀx
        2(μᵢ − μⱼ)ᵀx
        """
        terms = [
            replace(term, coefficient=part)
            for term in terms
            for part in self.builder.ordered(term.coefficient)
        ]
        if len(terms) <= 1:
            return self.total(terms)
        common = _common_factor([term.coefficient for term in terms])
        if terms[0].coefficient.could_extract_minus_sign():
            if len(terms) == 2 and (terms[0].degree == 2 or not terms[0].word):
                terms = self._positive_first(terms)
            if terms[0].coefficient.could_extract_minus_sign():
                common = -common
        words = [term.word for term in terms]
        suffix = _common_start([word[::-1] for word in words])[::-1]
        words = [word[: len(word) - len(suffix)] for word in words]
        prefix = _common_start(words)
        inner = [
            Term(t.coefficient / common, v[len(prefix) :])
            for t, v in zip(terms, words, strict=True)
        ]
        if all(t.word and isinstance(t.word[0], w.Transpose) for t in inner) and suffix:
            bracket: Expr = w.Transpose(
                self.total(Term(t.coefficient, transposed(t.word)) for t in inner)
            )
        else:
            bracket = self.total(Term(t.coefficient, as_norm(t.word)) for t in inner)
        return self._assembled(common, prefix, bracket, suffix, terms[0].summed)

    def _positive_first(self, terms: list[Term]) -> list[Term]:
        """Two terms in the order that reads best: 1/σⱼ² − 1/σᵢ², but −(μᵢ² − μⱼ²)."""
        has_mean = any(
            isinstance(node, w.Name) and node.role == Role.MEAN
            for node in w.walk(self.write(terms[0]))
        )
        return terms if has_mean else terms[::-1]

    def _assembled(
        self, common: sp.Expr, prefix: TermWord, bracket: Expr, suffix: TermWord, summed: bool
    ) -> Expr:
        """common × prefix (bracket) suffix, with the bracket over a denominator if it can be."""
        if any(isinstance(node, w.Fraction) for node in w.walk(bracket)) or prefix:
            written = self.builder.term(common, *prefix, bracket, *monomial(suffix))
        elif all(isinstance(letter, w.Name) and letter.feature for letter in suffix):
            front = self.builder.term(common, bracket, over=True)
            negative = isinstance(front, w.Neg)
            magnitude = front.operand if isinstance(front, w.Neg) else front
            written = signed(negative, w.times(magnitude, *monomial(suffix)))
        else:
            written = self.builder.term(common, bracket, *suffix, over=True)
        return under_sum(written) if summed else written


def under_sum(written: Expr) -> Expr:
    """Its sum over the features, with a minus sign in front of the sum."""
    if isinstance(written, w.Neg):
        return w.Neg(w.sum_over(w.Over.FEATURES, FEATURE, written.operand))
    return w.sum_over(w.Over.FEATURES, FEATURE, written)


def as_norm(word: TermWord) -> TermWord:
    """vᵀv as ‖v‖²."""
    if len(word) == 2 and word[0] == w.Transpose(word[1]):
        return (w.square(w.Norm(word[1])),)
    return word


def _multiplied(left: list[Term], right: list[Term]) -> list[Term]:
    return [
        Term(a.coefficient * b.coefficient, a.word + b.word, a.summed or b.summed)
        for a in left
        for b in right
    ]


def _falling_powers(term: Term) -> tuple[int, list[str]]:
    entries = [
        letter for letter in term.word if isinstance(letter, w.Name) and letter.role == Role.POINT
    ]
    return -term.degree, list(map(_feature_order, entries))


def _common_start(words: list[TermWord]) -> TermWord:
    length = 0
    while all(length < len(word) and word[length] == words[0][length] for word in words):
        length += 1
    return words[0][:length]


def _common_factor(coefficients: list[sp.Expr]) -> sp.Expr:
    """The factor that every coefficient shows. Taking it out never makes a term longer."""
    numbers, products = zip(*(c.as_coeff_Mul(rational=True) for c in coefficients), strict=True)
    shared = set.intersection(*(set(sp.Mul.make_args(product)) for product in products))
    return sp.Mul(sp.gcd_list(numbers) if len(set(numbers)) > 1 else abs(numbers[0]), *shared)


def _log_ratios(logs: list[Term]) -> list[Term]:
    """c ln a − c ln b as c ln(a/b)."""
    ratios: list[Term] = []
    for term in logs:
        opposite = next(
            (
                other
                for other in ratios
                if other.coefficient == -term.coefficient
                and other.summed == term.summed
                and _role(other.word[0]) == _role(term.word[0])
            ),
            None,
        )
        if opposite is None:
            ratios.append(term)
            continue
        up, down = sorted((term, opposite), key=lambda t: t.coefficient.could_extract_minus_sign())
        top, bottom = (next(w.children(t.word[0])) for t in (up, down))
        ratios[ratios.index(opposite)] = replace(up, word=(w.Log(w.Fraction(top, bottom)),))
    return ratios


def _role(log: Expr) -> list[str]:
    return [node.role for node in w.walk(log) if isinstance(node, w.Name)]
