"""Exact values in the form that a person would write. No proof depends on this.

`sympy.simplify` can run for minutes, and turns 72 ln 2 into the logarithm of a 22-digit number.
"""

from collections.abc import Container
from functools import reduce
from math import gcd, lcm

import sympy as sp

from symboundary.exact import rational
from symboundary.exact.integers import coprime_base, exponents, perfect_power
from symboundary.exact.rational import Undecidable

# Past this many operations a symbolic expression is left as it is, since no form is readable.
_MAX_TIDY_SIZE = 400
_MAX_DIVISOR_TERMS = 4


def tidy(expression: sp.Expr) -> sp.Expr:
    """The same value as a person would write it: 2 ln 2, ln(7/3), (a - b)/σ²."""
    if expression.is_Atom:
        return expression
    if expression.is_number:
        return _tidy_number(expression)
    logs = [term for term in sp.Add.make_args(expression) if term.has(sp.log)]
    rest = expression - sp.Add(*logs)
    numbers = sp.Add(*(term for term in logs if term.is_number))
    return _shortest(rest) + tidy(numbers) + sp.Add(*(t for t in logs if not t.is_number))


def scaled(value: sp.Expr, factor: sp.Expr) -> sp.Expr:
    """The product, with each logarithm in a term of its own: (a + b)/2 − (σ²/(a − b)) ln r."""
    if value.is_number and factor.is_number:
        return tidy(value * factor)
    weights: dict[sp.Expr, sp.Expr] = {}
    for term in sp.Add.make_args(value):
        weight, log = term.as_independent(sp.log, as_Add=False)
        weights[log] = weights.get(log, sp.S.Zero) + weight
    return sp.Add(*(tidy(weight * factor) * log for log, weight in weights.items()))


def _shortest(expression: sp.Expr) -> sp.Expr:
    """The least clumsy of its factored, cancelled and given forms."""
    if expression.is_Atom or sp.count_ops(expression) > _MAX_TIDY_SIZE:
        return expression
    try:
        coefficient, found = rational.factors(expression)
        lowest = rational.cancel(expression)
    except Undecidable:
        return expression
    factored = sp.Mul(coefficient, *(factor**power for factor, power in found))
    return min((factored, sp.factor_terms(lowest), lowest, expression), key=_clumsiness)


def _clumsiness(expression: sp.Expr) -> tuple[bool, int]:
    """A key to rank forms by: a fraction under a fraction is worse than any length."""
    divisors = (p.base for p in expression.atoms(sp.Pow) if p.exp.is_negative)
    return any(map(_divides, divisors)), sp.count_ops(expression)


def _tidy_number(number: sp.Expr) -> sp.Expr:
    """A constant multiplied out, with its logarithms of rationals gathered."""
    divisors = [p.base for p in number.atoms(sp.Pow) if p.exp.is_negative and p.base.is_Add]
    # Clearing the roots from a long divisor takes minutes, and gives nothing shorter.
    if divisors and sum(len(divisor.args) for divisor in divisors) <= _MAX_DIVISOR_TERMS:
        number = min((sp.radsimp(number), number), key=lambda n: (n.has(sp.log), _divides(n)))
    weights: dict[sp.Expr, dict[sp.Rational, sp.Rational]] = {}
    others = []
    for term in sp.Add.make_args(_distribute(number)):
        coefficient, product = term.as_coeff_Mul()
        logs = [f for f in sp.Mul.make_args(product) if isinstance(f, sp.log)]
        powers = logs[0].args[0].as_powers_dict() if len(logs) == 1 else {}
        if powers and all(
            b.is_Rational and b > 0 and sp.S(k).is_Rational for b, k in powers.items()
        ):
            row = weights.setdefault(product / logs[0], {})
            if logs[0].args[0].is_Rational:
                powers = {logs[0].args[0]: 1}
            for base, power in powers.items():
                row[base] = row.get(base, 0) + coefficient * power
        else:
            others.append(term)
    tidied = [scale * log for scale, row in weights.items() for log in _tidy_logs(row)]
    return sp.Add(*others, *tidied)


def _divides(number: sp.Expr) -> bool:
    return any(power.exp.is_negative for power in number.atoms(sp.Pow))


def _distribute(number: sp.Expr) -> sp.Expr:
    """Multiply out products and powers of sums, but nothing inside a root or a logarithm."""
    if number.is_Add:
        return sp.Add(*map(_distribute, number.args))
    if number.is_Mul:
        parts = list(map(_distribute, number.args))
    elif number.is_Pow and number.exp.is_Integer and number.exp > 0:
        parts = [_distribute(number.base)] * int(number.exp)
    else:
        return number
    return reduce(
        lambda left, right: sp.Add(
            *(a * b for a in sp.Add.make_args(left) for b in sp.Add.make_args(right))
        ),
        parts,
    )


def _tidy_logs(weights: dict[sp.Rational, sp.Rational]) -> list[sp.Expr]:
    """Σ weight · ln(number), as one logarithm, or as several if that is much shorter."""
    base = coprime_base(n for number in weights for n in (number.p, number.q))
    total: dict[int, sp.Rational] = {}
    by_weight: dict[sp.Rational, dict[int, sp.Rational]] = {}
    for number, weight in weights.items():
        group = by_weight.setdefault(abs(weight), {})
        for part, power in exponents(number, base).items():
            total[part] = total.get(part, 0) + weight * power
            group[part] = group.get(part, 0) + weight * power
    by_power: dict[sp.Rational, dict[int, sp.Rational]] = {}
    for part, power in total.items():
        by_power.setdefault(abs(power), {})[part] = power
    forms = ([total], list(by_weight.values()), list(by_power.values()))

    def cost(groups: list[dict[int, sp.Rational]]) -> float:
        lengths = [length for length in map(_log_length, groups) if length]
        return sum(lengths) * (1 + 0.3 * (len(lengths) - 1))

    return [_one_log(group, weights) for group in min(forms, key=cost)]


def _common_weight(powers: dict[int, sp.Rational]) -> sp.Rational:
    """The largest rational of which all the powers are whole multiples."""
    values = [power for power in powers.values() if power]
    return sp.Rational(gcd(*(v.p for v in values)), lcm(*(v.q for v in values)))


def _log_length(powers: dict[int, sp.Rational]) -> float:
    """Roughly the bits it takes to write the logarithm; "+ ln" counts as two digits."""
    weight = _common_weight(powers)
    if not weight:
        return 0
    return 7 + sum(int(abs(k / weight)) * (n.bit_length() - 0.5) for n, k in powers.items())


def _one_log(powers: dict[int, sp.Rational], given: Container[sp.Rational]) -> sp.Expr:
    """Σ power · ln(part) as a multiple of one logarithm.

    It stays the way up that it was `given`, unless that is ln(1/n).
    """
    weight = _common_weight(powers)
    if not weight:
        return sp.S.Zero
    number = sp.Mul(*(sp.Integer(part) ** (power / weight) for part, power in powers.items()))
    if number.p == 1 or (number.q != 1 and number not in given and 1 / number in given):
        number, weight = 1 / number, -weight
    if number.is_Integer:
        number, power = perfect_power(number.p)
        weight *= power
    return weight * sp.log(number)
