"""An axis of a figure. Its coordinates stay small, wherever the means are and whatever the unit."""

from dataclasses import dataclass, replace
from decimal import MAX_PREC, Context, Decimal
from math import ceil, floor, log10

import sympy as sp
from flint import arb

from symboundary.exact.reals import Imprecise, to_decimal
from symboundary.figures.lettering import Lettering, Maths, numeral

_EXACT = Context(prec=MAX_PREC)
_MAX_TICK, _MAX_ORIGIN = 7, 16
# Curves are traced a little past the frame, by an odd amount so that none runs along the edge.
_BLEED = 0.00731


@dataclass(frozen=True)
class Scale:
    """An axis from `low` to `high`. A value has the coordinate (value − origin) / 10^power."""

    low: float
    high: float
    origin: Decimal
    power: int
    name: Lettering

    @classmethod
    def covering(cls, low: arb, high: arb, name: Lettering) -> "Scale":
        """The axis between two values, in coordinates that TeX can place: not tiny, and near 0."""
        size = to_decimal(high - low, 3).adjusted()
        origin = Decimal(0)
        if abs(low + high) > 20 * (high - low):
            steps = (low + high) / 2 / arb(10) ** (size + 1) + 0.5
            origin = Decimal(int(steps.mid().floor().unique_fmpz())).scaleb(size + 1, _EXACT)
        blank = cls(0, 1, origin, 0 if size in (0, 1) else size, name)
        return replace(blank, low=blank.coordinate(low), high=blank.coordinate(high))

    @classmethod
    def plain(cls, low: float, high: float) -> "Scale":
        """An axis whose coordinates are its values."""
        return cls(low, high, Decimal(0), 0, ())

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def bleed(self) -> tuple[float, float]:
        """The coordinates between which curves are traced."""
        return self.low - _BLEED * self.span, self.high + _BLEED * self.span

    @property
    def fits_floats(self) -> bool:
        """Whether floats can tell the true values apart, finely enough to draw them."""
        return abs(self.power) < 200 and (
            not self.origin or self.origin.adjusted() < self.power + 12
        )

    def coordinate(self, value: arb) -> float:
        """Where a value lies on the axis. Call it inside `reals.precisely`."""
        found = (value - arb(str(self.origin))) / arb(10) ** self.power
        if not found.rad() < 1e-12 * (1 + abs(found.mid())):
            raise Imprecise
        return float(found)

    def in_floats(self) -> tuple[float, float]:
        """The shift and the unit that turn coordinates into values."""
        return float(self.origin), 10.0**self.power

    def value(self, coordinate: float) -> sp.Rational:
        """The exact value at a coordinate."""
        shift = sp.Rational(*self.origin.as_integer_ratio())
        return shift + sp.Rational(coordinate) * sp.Integer(10) ** self.power

    def legend(self, most: int = 8) -> tuple[Lettering, list[tuple[float, str]]]:
        """The axis label and its ticks. Where ticks would be long, the label takes the origin."""
        whole = self._ticks(self.origin, most)
        if not self.origin or max(len(text) for _, text in whole) <= _MAX_TICK:
            return self.name, whole
        amount = numeral(self.origin.copy_abs())
        amount = amount if len(amount) <= _MAX_ORIGIN else f"{self.origin.copy_abs():.6e}..."
        sign = Maths("-" if self.origin > 0 else "+")
        return (*self.name, " ", sign, f" {amount}"), self._ticks(Decimal(0), most)

    def _ticks(self, origin: Decimal, most: int) -> list[tuple[float, str]]:
        power = floor(log10(self.span / 7))
        for step in (Decimal(k).scaleb(power) for k in (1, 2, 5, 10, 20)):
            counts = range(ceil(self.low / float(step)), floor(self.high / float(step)) + 1)
            values = [_EXACT.add(origin, (k * step).scaleb(self.power)) for k in counts]
            ticks = [(float(k * step), numeral(v)) for k, v in zip(counts, values, strict=True)]
            if len(ticks) <= (most if all(len(text) < 5 for _, text in ticks) else 5):
                break
        return ticks
