"""Scalar expressions as ratios of polynomials: the zero test that every proof ends in.

Whatever is not arithmetic (a symbol, a logarithm, a root) is an unknown of its own. A ratio that
is zero in those unknowns is zero wherever it is defined. The converse can fail, so a ratio that
is not zero refutes nothing.
"""

from collections.abc import Iterator
from itertools import chain
from math import lcm, prod

import sympy as sp
from flint import fmpq_mpoly, fmpq_mpoly_ctx

from symboundary.exact.integers import (
    Held,
    coprime_base,
    exponents,
    held,
    released,
    to_fmpq,
    to_rational,
)

MAX_PRODUCT_TERMS = 400_000
MAX_POWER = 10_000
_FINEST_ROOT = 150

Ratio = tuple[fmpq_mpoly, fmpq_mpoly]


class Undecidable(Exception):
    """The expression is outside what the algebra can handle. The message says why."""


def is_zero(expression: sp.Expr) -> bool:
    """Whether the algebra shows it to be zero wherever it is defined. False refutes nothing."""
    if expression.is_Rational:
        return bool(expression == 0)
    return bool(_Ring(expression).reduced()[0].is_zero())


def cancel(expression: sp.Expr) -> sp.Expr:
    """The expression as one expanded numerator over one expanded denominator, in lowest terms."""
    if expression.is_Atom:
        return expression
    ring = _Ring(expression)
    top, bottom = ring.reduced()
    return ring.expression(top) / ring.expression(bottom)


def factors(expression: sp.Expr) -> tuple[sp.Rational, list[tuple[sp.Expr, int]]]:
    """A rational coefficient, and irreducible factors with their integer powers."""
    if expression.is_Rational:
        return expression, []
    ring = _Ring(expression)
    top, bottom = ring.reduced()
    (above, upper), (below, lower) = top.factor(), bottom.factor()
    found = [(ring.expression(f), int(k)) for f, k in upper]
    found += [(ring.expression(f), -int(k)) for f, k in lower]
    return to_rational(above / below), found


def split(expression: sp.Expr) -> list[sp.Expr]:
    """The terms of the expression multiplied out, each over its own denominator."""
    parts = chain.from_iterable(map(terms, sp.Add.make_args(expression)))
    return [term for term in sp.Add.make_args(sp.Add(*parts)) if term != 0]


def terms(expression: sp.Expr) -> list[sp.Expr]:
    """The expression as a sum of products, over its factored common denominator."""
    if expression.is_Atom:
        return [expression] if expression != 0 else []
    ring = _Ring(expression)
    top, bottom = ring.reduced()
    scale, lower = bottom.factor()
    divisor = sp.Mul(*(ring.expression(f) ** -int(k) for f, k in lower))
    return [term * divisor for term in ring.monomials(top / scale)]


def _is_number_log(node: sp.Expr) -> bool:
    return isinstance(node, sp.log) and node.args[0].is_Rational and node.args[0].p > 0


def _is_number_root(node: sp.Expr) -> bool:
    if not node.is_Pow or not node.exp.is_Rational or node.exp.is_Integer:
        return False
    return bool((base := released(node.base)).is_Rational and base.p > 0)


class _Ring:
    """The polynomial ring in the unknowns of one expression."""

    def __init__(self, expression: sp.Expr) -> None:
        self._whole = expression
        # The unknown for a key is its nth root, where n is the value.
        self._roots: dict[sp.Expr, int] = {}
        self._degrees: dict[sp.Expr, set[int]] = {}
        self._seen: set[sp.Expr] = set()
        self._numbers: list[sp.Expr] = []
        self._collect(expression)
        self._unrelated = self._separate_roots()
        self._split_numbers()
        # One order for all rings, so that a factor always comes with the same sign.
        self._keys = sorted(self._roots, key=sp.default_sort_key)
        self._context = fmpq_mpoly_ctx.get(("t", max(1, len(self._keys))))
        self._unknowns = dict(zip(self._keys, self._context.gens(), strict=False))
        self._one = self._context.constant(1)
        self._ratios: dict[sp.Expr, Ratio] = {}

    def _collect(self, node: sp.Expr) -> None:
        """Note the unknowns and the numbers under logarithms and roots that a node holds."""
        if node.is_Rational or isinstance(node, Held) or node in self._seen:
            return
        self._seen.add(node)
        if node.is_Number or node is sp.zoo or node is sp.I:
            raise Undecidable("it has no exact real value")
        if _is_number_log(node) or _is_number_root(node):
            self._numbers.append(node)
        elif node.is_Add or node.is_Mul:
            for argument in node.args:
                self._collect(argument)
        elif node.is_Pow and node.exp.is_Rational:
            self._collect(node.base)
            if not node.exp.is_Integer:
                self._need_root(node.base, node.exp.q)
        else:
            if isinstance(node, sp.Abs):
                self._collect(node.args[0])
            self._need_root(node, 1)

    def _need_root(self, key: sp.Expr, degree: int) -> None:
        self._roots[key] = lcm(self._roots.pop(key, 1), degree)
        self._degrees.setdefault(key, set()).add(degree)

    def _separate_roots(self) -> set[sp.Expr]:
        """The keys of which each root is an unknown of its own, as a common one would be too fine.

        A sum of densities has exp(x) to the powers 13/29, 6/7, 10/37 and so on.
        """
        keys = {
            key
            for key, degree in self._roots.items()
            if degree > _FINEST_ROOT and key.is_Function and key.is_positive
        }
        for key in keys:
            self._roots |= {key ** sp.Rational(1, degree): 1 for degree in self._degrees[key]}
        return keys

    def _split_numbers(self) -> None:
        """Write ln 6 as ln 2 + ln 3 and √6 as √2 √3 where the smaller ones occur too."""
        arguments = [released(node.args[0]) for node in self._numbers]
        base = coprime_base(n for number in arguments for n in (number.p, number.q))
        self._parts = {number: exponents(number, base) for number in arguments}
        radicands: dict[sp.Expr, int] = {}
        for node in self._numbers:
            for part in map(sp.Integer, self._parts[released(node.args[0])]):
                if node.is_Pow:
                    radicands[held(part)] = lcm(radicands.get(held(part), 1), node.exp.q)
                else:
                    self._need_root(sp.log(part), 1)
        self._roots = radicands | self._roots

    def _ratio(self, node: sp.Expr) -> Ratio:
        node = released(node)
        if node.is_Rational:
            return self._context.constant(to_fmpq(node)), self._one
        if node not in self._ratios:
            self._ratios[node] = self._convert(node)
        return self._ratios[node]

    def _convert(self, node: sp.Expr) -> Ratio:
        if node.is_Add:
            top, bottom = self._ratio(node.args[0])
            for above, below in map(self._ratio, node.args[1:]):
                if below == bottom:
                    top = top + above
                else:
                    common = bottom.gcd(below)
                    top = _times(top, below / common) + _times(above, bottom / common)
                    bottom = _times(bottom, below / common)
            return top, bottom
        if node.is_Mul:
            return self._product(list(map(self._ratio, node.args)))
        if _is_number_log(node):
            parts = self._parts[node.args[0]].items()
            return sum(self._unknowns[sp.log(part)] * k for part, k in parts), self._one
        if _is_number_root(node):
            parts = self._parts[released(node.base)].items()
            return self._product([self._root(held(sp.Integer(p)), node.exp * k) for p, k in parts])
        if node.is_Pow and node.exp.is_Integer:
            return _power(self._ratio(node.base), int(node.exp))
        if node.is_Pow and node.exp.is_Rational:
            return self._root(node.base, node.exp)
        return self._root(node, sp.S.One)

    def _root(self, key: sp.Expr, exponent: sp.Rational) -> Ratio:
        if key in self._unrelated:
            key, exponent = key ** sp.Rational(1, exponent.q), exponent.p
        return _power((self._unknowns[key], self._one), int(exponent * self._roots[key]))

    def _product(self, ratios: list[Ratio]) -> Ratio:
        top, bottom = self._one, self._one
        for above, below in ratios:
            top, bottom = _times(top, above), _times(bottom, below)
        return top, bottom

    def _relations(self) -> Iterator[tuple[sp.Expr, int, Ratio]]:
        """Each unknown whose power is something simpler, outermost first."""
        for key, degree in sorted(self._roots.items(), key=lambda item: -_depth(item[0])):
            if isinstance(key, sp.Abs):
                yield key, 2 * degree, _power(self._ratio(key.args[0]), 2)
            elif degree > 1:
                yield key, degree, self._ratio(key)

    def reduced(self) -> Ratio:
        """The whole expression in lowest terms, with no power of a root that could be lowered."""
        top, bottom = self._ratio(self._whole)
        for key, degree, value in self._relations():
            unknown = self._unknowns[key]
            if value != (unknown**degree, self._one):
                top, left = self._lower(top, key, degree, value)
                bottom, right = self._lower(bottom, key, degree, value)
                top, bottom = _times(top, right), _times(bottom, left)
        if bottom.is_zero():
            raise Undecidable("it divides by zero")
        if top.is_zero():
            return top, self._one
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        return top / common, bottom / common

    def _lower(self, polynomial: fmpq_mpoly, key: sp.Expr, degree: int, value: Ratio) -> Ratio:
        """Replace every `degree`th power of the key's unknown by `value`."""
        place = self._keys.index(key)
        highest = max(0, int(polynomial.degrees()[place])) // degree
        if not highest:
            return polynomial, self._one
        layers: list[dict[tuple[int, ...], object]] = [{} for _ in range(highest + 1)]
        for powers, coefficient in polynomial.terms():
            times, rest = divmod(int(powers[place]), degree)
            layers[times][(*powers[:place], rest, *powers[place + 1 :])] = coefficient
        top = self._context.constant(0)
        for times, layer in enumerate(layers):
            scale = _times(_power(value, times)[0], _power(value, highest - times)[1])
            top += _times(self._context.from_dict(layer), scale)
        return top, value[1] ** highest

    def monomials(self, polynomial: fmpq_mpoly) -> list[sp.Expr]:
        """The terms of a polynomial, as sympy."""
        return [
            sp.Mul(
                to_rational(coefficient),
                *(
                    key ** sp.Rational(int(power), self._roots[key])
                    for key, power in zip(self._keys, powers, strict=False)
                    if power
                ),
            )
            for powers, coefficient in polynomial.terms()
        ]

    def expression(self, polynomial: fmpq_mpoly) -> sp.Expr:
        return sp.Add(*self.monomials(polynomial))


def _depth(node: sp.Expr) -> int:
    return 1 + max(map(_depth, node.args), default=0)


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    if len(left) * len(right) > MAX_PRODUCT_TERMS:
        raise Undecidable("it is too large to multiply out")
    return left * right


def _power(ratio: Ratio, exponent: int) -> Ratio:
    top, bottom = ratio if exponent >= 0 else ratio[::-1]
    count, length = abs(exponent), max(len(top), len(bottom))
    if count > MAX_POWER or _monomial_count(length, count) > MAX_PRODUCT_TERMS:
        raise Undecidable("it has too high a power")
    return top**count, bottom**count


def _monomial_count(length: int, power: int) -> float:
    """How many terms the power of a sum of `length` terms can have."""
    fewer, more = sorted((length - 1, power))
    return prod((more + k) / k for k in range(1, min(fewer, 40) + 1))
