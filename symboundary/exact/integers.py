"""Multiplicative structure of integers, found without factoring them."""

from collections.abc import Iterable

import sympy as sp
from flint import arb, fmpq, fmpz

# sympy factors a number to take its root. That is slow, and fails past the range of floats.
_LONGEST_RADICAND_BITS = 400


class Held(sp.Function):
    """A long positive rational, hidden from sympy so that it can stand under a root."""

    is_positive = is_real = is_extended_real = is_extended_positive = True
    is_zero = False

    def _eval_evalf(self, precision: int) -> sp.Expr:
        return self.args[0]._eval_evalf(precision)


def held(value: sp.Expr) -> sp.Expr:
    """The value, with a long rational factor hidden, so that its root is safe to take."""
    number, rest = value.as_coeff_Mul(rational=True)
    long = max(number.p, number.q).bit_length() > _LONGEST_RADICAND_BITS
    return Held(number) * rest if long and number > 0 else value


def released(value: sp.Expr) -> sp.Expr:
    """The rational that a `Held` hides; any other value as it is."""
    return value.args[0] if isinstance(value, Held) else value


def to_fmpq(number: sp.Rational) -> fmpq:
    return fmpq(number.p, number.q)


def to_rational(number: fmpq) -> sp.Rational:
    # flint has already reduced it, and a second gcd of 1,000-digit numbers is slow.
    return sp.Rational.from_coprime_ints(int(number.p), int(number.q))


def from_arb(exact: arb) -> sp.Rational:
    """The rational value of an interval that has no width."""
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * sp.Integer(2) ** int(exponent)


def perfect_power(number: int) -> tuple[int, int]:
    """The smallest root, and its exponent, whose power is `number` (above 1)."""
    base, exponent, degree = fmpz(number), 1, 2
    while base.is_perfect_power():
        while (root := base.root(degree)) ** degree != base:
            degree += 1
        base, exponent = root, exponent * degree
    return int(base), exponent


def coprime_base(numbers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers, none a perfect power, whose powers make up all `numbers`.

    Their logarithms are linearly independent over the rationals, as those of primes are.
    """
    base: list[fmpz] = []
    pending = [fmpz(number) for number in set(numbers)]
    while pending:
        number = pending.pop()
        if number == 1:
            continue
        for known in base:
            if (common := known.gcd(number)) != 1:
                base.remove(known)
                pending += [common, _divide_out(known, common)[0], _divide_out(number, common)[0]]
                break
        else:
            base.append(number)
    return sorted(perfect_power(int(number))[0] for number in base)


def exponents(number: sp.Rational, base: Iterable[int]) -> dict[int, int]:
    """A positive rational as powers of a coprime base that covers it."""
    top, bottom = fmpz(number.p), fmpz(number.q)
    powers = {b: _divide_out(top, b)[1] - _divide_out(bottom, b)[1] for b in base}
    return {b: power for b, power in powers.items() if power}


def _divide_out(number: fmpz, divisor: fmpz | int) -> tuple[fmpz, int]:
    """The number without its factors of `divisor`, and how many it had."""
    count = 0
    while number % divisor == 0:
        number, count = number // divisor, count + 1
    return number, count
