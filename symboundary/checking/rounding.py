"""How far a decimal may lie from the number that it stands for."""

from fractions import Fraction


def tolerance(digits: str) -> Fraction:
    """The most by which an unsigned numeral such as "0.125" may be off.

    That is half a unit of its last place, or a whole one from three significant digits on. An
    integer is exact.
    """
    whole, _, places = digits.partition(".")
    if not places:
        return Fraction(0)
    unit = Fraction(1, 10 ** len(places))
    return unit if len((whole + places).lstrip("0")) >= 3 else unit / 2
