"""Multiplicative structure of integers, found without factoring them."""

from collections.abc import Iterable

import sympy as sp
from flint import fmpq, fmpz


def to_fmpq(number: sp.Rational) -> fmpq:
    return fmpq(number.p, number.q)


def to_rational(number: fmpq) -> sp.Rational:
    # flint has already reduced it, and a second gcd of 1,000-digit numbers is slow.
    return sp.Rational.from_coprime_ints(int(number.p), int(number.q))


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
    count = 0
    while number % divisor == 0:
        number, count = number // divisor, count + 1
    return number, count
