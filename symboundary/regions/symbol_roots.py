"""Every value of one symbol at which a formula with logarithms vanishes.

The formula is algebraic in the symbol, plus multiples of logarithms of algebraic formulas. Its
derivative is then algebraic too, so the line can be cut into stretches on which it is monotone.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp
from flint import fmpq_poly

from symboundary.errors import SymboundaryError
from symboundary.exact.constants import decimal, sign
from symboundary.exact.integers import Held, from_arb, to_fmpq, to_rational
from symboundary.exact.matrices import Vector, roots_in
from symboundary.exact.precision import working_precision
from symboundary.exact.readable import is_short
from symboundary.exact.roots import exact_roots

# A root is sought to within 2⁻¹⁰⁰⁰ of the end of a stretch, or up to 2¹⁰⁰⁰: the range of floats.
_REACH = 1000
_BITS = 2 * _REACH + 200


@dataclass(frozen=True)
class SignChange:
    """Two rationals between which the formula changes sign exactly once."""

    low: sp.Rational
    high: sp.Rational


def solutions(
    formula: sp.Expr, symbol: sp.Symbol, conditions: Vector
) -> list[sp.Expr | SignChange]:
    """The roots at which all `conditions` are positive, ascending, and exact where possible."""
    if symbol.is_positive:
        conditions = (*conditions, symbol)
    exact = _closed_form(formula, symbol)
    if exact is None:
        return _by_stretches(formula, symbol, conditions)
    allowed = [root for root in exact if _is_allowed(formula, symbol, conditions, root)]
    return sorted(allowed, key=lambda root: decimal(root, 60))


def _split(formula: sp.Expr, symbol: sp.Symbol) -> tuple[sp.Expr, dict[sp.Expr, sp.Expr]]:
    """The part without logarithms of the symbol, and each such argument with its weight."""
    logs = {log: sp.Dummy() for log in formula.atoms(sp.log) if log.has(symbol)}
    linear = formula.xreplace(logs)
    weights = {log.args[0]: linear.diff(own) for log, own in logs.items()}
    return linear.xreplace(dict.fromkeys(logs.values(), sp.S.Zero)), weights


def exponentiated(formula: sp.Expr, symbol: sp.Symbol) -> tuple[sp.Expr, sp.Expr] | None:
    """Two sides without logarithms, if the symbol stands inside logarithms and nowhere else."""
    rest, weights = _split(formula, symbol)
    if not weights or rest.has(symbol):
        return None
    scale = 1 / sp.gcd(list(weights.values()))
    scale *= -1 if all(weight < 0 for weight in weights.values()) else 1
    left = sp.Mul(*(argument ** (scale * weight) for argument, weight in weights.items()))
    return left, sp.Mul(*(sp.exp(-scale * term) for term in sp.Add.make_args(rest)))


def _closed_form(formula: sp.Expr, symbol: sp.Symbol) -> list[sp.Expr] | None:
    """The candidates, if the equation comes down to polynomials of degree at most 2."""
    constant, varying = formula.as_independent(symbol, as_Add=True)
    if sides := exponentiated(formula, symbol):
        constant, varying = -sides[1], sides[0]
    if not varying.is_rational_function(symbol):
        return None
    # The constant stands in as an unknown, so that sympy leaves it as it is written.
    stand_in = sp.Dummy(positive=True)
    side = sign(constant) or 1
    held = constant if constant.is_Rational else side * stand_in
    numerator = sp.numer(sp.cancel(sp.together(varying + held)))
    roots: list[sp.Expr] = []
    for factor, _ in sp.factor_list(numerator, symbol)[1]:
        found = exact_roots(sp.Poly(factor, symbol).all_coeffs()[::-1], {stand_in: side * constant})
        if found is None:
            return None
        roots += found
    return roots


def _is_allowed(formula: sp.Expr, symbol: sp.Symbol, conditions: Vector, value: sp.Expr) -> bool:
    """Whether the formula is defined at this value, and all the conditions are positive."""
    powers = [p for e in (formula, *conditions) for p in e.atoms(sp.Pow) if p.has(symbol)]
    radicands = [p.base for p in powers if not p.exp.is_Integer]
    divisors = [p.base for p in powers if p.exp.is_negative]
    # The innermost come first, since the others are undefined where one of those fails.
    needs = [(base, (1,)) for base in radicands] + [(base, (1, -1)) for base in divisors]
    needs.sort(key=lambda need: sp.count_ops(need[0]))
    needs += [(condition, (1,)) for condition in conditions]
    return all(sign(_at(need, symbol, value)) in signs for need, signs in needs)


def _is_root(formula: sp.Expr, symbol: sp.Symbol, conditions: Vector, value: sp.Expr) -> bool:
    is_allowed = _is_allowed(formula, symbol, conditions, value)
    return is_allowed and sign(formula.xreplace({symbol: value})) == 0


def _by_stretches(
    formula: sp.Expr, symbol: sp.Symbol, conditions: Vector
) -> list[sp.Expr | SignChange]:
    """The roots at the cuts, and between them, where the formula is monotone."""
    rest, weights = _split(formula, symbol)
    # A root that only touches zero is a turning point, and 0 is a cut for the sake of scale.
    marks = [symbol, formula.diff(symbol), *conditions, *weights]
    marks += [p.base for e in (rest, *marks) for p in e.atoms(sp.Pow) if p.has(symbol)]
    # Where the logarithms and the rest vanish together, the root is exact.
    marks.append(sp.Add(*(t for t in sp.Add.make_args(rest) if not t.has(sp.log))))
    found: list[sp.Expr | SignChange] = []
    for low, high in pairwise([None, *_cuts(marks, symbol), None]):
        if low and low.exact is not None and _is_root(formula, symbol, conditions, low.exact):
            found.append(low.exact)
        ladder = _Ladder(*(cut and cut.near for cut in (low, high)))
        if _is_allowed(formula, symbol, conditions, ladder[0]):
            found += _crossing(formula, symbol, ladder)
    return found


@dataclass(frozen=True)
class _Cut:
    """A place at which the formula may turn, or cease to be defined."""

    near: sp.Rational
    # None if its polynomial has a degree above 2.
    exact: sp.Expr | None


def _cuts(marks: list[sp.Expr], symbol: sp.Symbol) -> list[_Cut]:
    """In order, every place where a mark is zero or undefined, and perhaps a few more."""
    product = fmpq_poly([1])
    for mark in marks:
        for part in sp.fraction(sp.together(mark)):
            coefficients = _without_roots(part, symbol).all_coeffs()[::-1]
            product *= fmpq_poly(list(map(to_fmpq, coefficients))) or 1
    cuts: list[_Cut] = []
    for factor, _ in product.factor()[1]:
        exact = exact_roots(list(map(to_rational, factor.coeffs())))
        with working_precision(_BITS):
            real = (root.real.mid() for root, _ in factor.complex_roots() if root.imag.is_zero())
            near = sorted(map(from_arb, real))
        cuts += map(_Cut, near, exact or [None] * len(near))
    return sorted(cuts, key=lambda cut: cut.near)


def _without_roots(value: sp.Expr, symbol: sp.Symbol) -> sp.Poly:
    """A rational polynomial that vanishes wherever the value does."""
    while roots := roots_in(((value,),)):
        base = max((root.base for root in roots), key=sp.count_ops)
        degree, stand_in = sp.ilcm(1, *(r.exp.q for r in roots if r.base == base)), sp.Dummy()
        powers = {r: stand_in ** (r.exp * degree) for r in roots if r.base == base}
        pair = value.xreplace(powers), stand_in**degree - base
        value = sp.resultant(*(sp.numer(sp.together(part)) for part in pair), stand_in)
    return sp.Poly(value, symbol, domain=sp.QQ)


@dataclass(frozen=True)
class _Ladder:
    """Rising numbers that crowd towards both ends of a stretch; step 0 is well inside it."""

    low: sp.Rational | None
    high: sp.Rational | None

    def __getitem__(self, step: int) -> sp.Rational:
        growth = sp.Integer(2) ** step
        if self.low is None:
            return self.high - 1 / growth
        if self.high is None:
            return self.low + growth
        share = growth / 2 if step < 0 else 1 - 1 / (2 * growth)
        return self.low + share * (self.high - self.low)


def _crossing(formula: sp.Expr, symbol: sp.Symbol, ladder: _Ladder) -> list[SignChange]:
    """The root on a stretch where the formula is monotone, if it has one."""

    def at(step: int) -> sp.Expr:
        return _at(formula, symbol, ladder[step])

    first = sign(at(-_REACH))
    if first == sign(at(_REACH)):
        # Only a logarithm is still on its way to zero this far out.
        if any(sign(first * (at(end) - at(2 * end)) - 1) == 1 for end in (-_REACH, _REACH)):
            raise SymboundaryError("a solution is too extreme to compute; choose a nearer point")
        return []
    steps = range(-_REACH, _REACH + 1)
    step = steps[bisect_left(steps, True, key=lambda step: sign(at(step)) != first)]
    return [SignChange(ladder[step - 1], ladder[step + (sign(at(step)) == 0)])]


def _at(formula: sp.Expr, symbol: sp.Symbol, value: sp.Expr) -> sp.Expr:
    """The formula at a value, without letting sympy factor a long number to take its root."""
    if value.is_Rational and value != 0 and roots_in(((formula,),)) and not is_short(value):
        value = sp.sign(value) * Held(abs(value))
    return formula.xreplace({symbol: value})
