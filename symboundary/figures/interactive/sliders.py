"""The sliders of a model: the values at which they stop, and where they start."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10

import sympy as sp

from symboundary.errors import SymboundaryError
from symboundary.exact.constants import sign, to_float
from symboundary.exact.matrices import Vector
from symboundary.figures.interactive import ranges
from symboundary.model.covariances import Covariance
from symboundary.model.parameters import Parameters

SliderValues = Mapping[sp.Symbol, sp.Expr]

# The script redraws every pair of classes at each move.
_MAX_CLASSES = 12
_LEAST_STOPS, _TRIES = 90, 400
# A frame that suited the ends of more sliders would suit none of them.
_MAX_FRAMED = 3


@dataclass(frozen=True)
class Slider:
    """The ascending `stops` of one symbol. At its `marks` a boundary may change its shape."""

    symbol: sp.Symbol
    stops: list[sp.Expr]
    marks: list[sp.Expr]

    def stop_near(self, share: float) -> sp.Expr:
        """The rational stop at about this share of its length."""
        own = [stop for stop in self.stops if stop.is_Rational]
        return own[round(min(max(share, 0), 1) * (len(own) - 1))]

    @property
    def round_middle(self) -> float:
        """The share at which the roundest stop of its middle fifth lies."""
        own = [stop for stop in self.stops if stop.is_Rational]
        shares = {k / (len(own) - 1): stop for k, stop in enumerate(own)}
        near = [share for share in shares if abs(share - 0.5) <= 0.1]
        return min(near, key=lambda share: (shares[share].q, abs(share - 0.5)))


@dataclass(frozen=True)
class SliderPanel:
    """A model in symbols, a slider for each, and their values at the `start`.

    `of_priors` says that the symbols stand for the priors.
    """

    parameters: Parameters
    sliders: list[Slider]
    start: SliderValues
    of_priors: bool = False

    def model_at(self, values: SliderValues) -> Parameters:
        """The model at these values, not validated: priors that slide need not sum to 1."""

        def row(entries: Vector) -> Vector:
            return tuple(entry.xreplace(values) for entry in entries)

        own = self.parameters
        classes = tuple(
            replace(
                c,
                mean=row(c.mean),
                covariance=Covariance(tuple(map(row, c.covariance.matrix))),
                prior=c.prior.xreplace(values),
            )
            for c in own.classes
        )
        loss = own.loss and tuple(map(row, own.loss))
        reject = None if own.reject is None else own.reject.xreplace(values)
        return replace(own, classes=classes, loss=loss, reject=reject, conditions=())

    def is_valid(self, values: SliderValues) -> bool:
        """Whether the model is real at these values, and meets its conditions."""
        formulas = (formula.xreplace(values) for formula in self._formulas)
        conditions = (condition.xreplace(values) for condition in self.parameters.conditions)
        return all(f.is_real for f in formulas) and all(
            c.is_real and sign(c) == 1 for c in conditions
        )

    def typical(self) -> Iterator[SliderValues]:
        """The start, and valid values near the ends of each slider: a frame should suit them."""
        yield self.start
        for slider in self.sliders if len(self.sliders) <= _MAX_FRAMED else ():
            for share in (0.1, 0.9):
                if self.is_valid(values := {**self.start, slider.symbol: slider.stop_near(share)}):
                    yield values

    @cached_property
    def _formulas(self) -> list[sp.Expr]:
        return [e.formula for e in ranges.entries(self.parameters) if e.formula.free_symbols]


def panel(parameters: Parameters, ends: Mapping[sp.Symbol, Sequence[sp.Expr]]) -> SliderPanel:
    """The sliders of a model: for its symbols, or for its priors if it has none.

    A symbol slides over the numbers that `ends` gives it, or else over what suits its role.
    """
    if len(parameters.classes) > _MAX_CLASSES:
        raise SymboundaryError(
            f"an interactive figure shows up to {_MAX_CLASSES} classes; draw a still one"
        )
    if not parameters.symbols:
        return _of_priors(parameters)
    sliders, shares = [], []
    for symbol in parameters.symbols:
        span, share = (
            (ends[symbol], 0.5) if symbol in ends else ranges.usual_range(parameters, symbol)
        )
        low, *_, high = stops = _stops(span, outwards=symbol not in ends)
        marks = [
            m
            for m in ranges.turning_values(parameters, symbol)
            if sign((m - low) * (m - high)) == -1
        ]
        sliders.append(Slider(symbol, ranges.ascending([*stops, *marks]), marks))
        shares.append(sliders[-1].round_middle if symbol in ends else share)
    found = _started(SliderPanel(parameters, sliders, {}), shares)
    return replace(found, sliders=[s if s.symbol in ends else _trimmed(s, found) for s in sliders])


def _of_priors(parameters: Parameters) -> SliderPanel:
    """One slider for two classes, or else one for each, whose sum the script keeps at 1."""
    symbols = sp.symbols(f"prior:{len(parameters.classes)}")
    priors = (symbols[0], 1 - symbols[0]) if len(symbols) == 2 else symbols
    classes = tuple(replace(c, prior=p) for c, p in zip(parameters.classes, priors, strict=True))
    start = {p: c.prior for p, c in zip(priors, parameters.classes, strict=True) if p.is_Symbol}
    hundredths = [sp.Rational(k, 100) for k in range(1, 100)]
    sliders = [Slider(s, ranges.ascending([*hundredths, prior]), []) for s, prior in start.items()]
    return SliderPanel(
        replace(parameters, classes=classes, conditions=priors), sliders, start, True
    )


def _stops(given: Sequence[sp.Expr], *, outwards: bool) -> list[sp.Expr]:
    """The given values and round ones between them; or round ones alone, that take them in."""
    low, *_, high = ranges.ascending(given)
    width = ranges.rounded(to_float(high - low))
    unit = sp.Integer(10) ** floor(log10(width / _LEAST_STOPS) + 1e-9)
    step = next(m * unit for m in (5, 2, 1) if m == 1 or m * unit * _LEAST_STOPS <= width)
    if outwards:
        first, last = sp.floor(low / step / 10) * 10, sp.ceiling(high / step / 10) * 10
        return [k * step for k in range(first, last + 1)]
    between = (k * step for k in range(sp.ceiling(low / step), sp.floor(high / step) + 1))
    return ranges.ascending([*given, *between])


def _started(panel: SliderPanel, shares: list[float]) -> SliderPanel:
    """The panel started at these shares of its sliders, or as near as the model is valid."""
    chance = random.Random(0)
    for attempt in range(_TRIES):
        spread = min(attempt / 100, 1)
        values = {
            slider.symbol: slider.stop_near(share + chance.uniform(-spread, spread))
            for slider, share in zip(panel.sliders, shares, strict=True)
        }
        if panel.is_valid(values):
            return replace(panel, start=values)
    raise SymboundaryError(
        "the model is valid nowhere on its sliders; give each symbol a range that suits it, as "
        f"with --set {panel.sliders[0].symbol}=0.1..0.9"
    )


def _trimmed(slider: Slider, panel: SliderPanel) -> Slider:
    """The slider without an end that is just out of bounds, such as a prior or a variance of 0."""

    def is_valid(end: int) -> bool:
        return panel.is_valid({**panel.start, slider.symbol: slider.stops[end]})

    first, last = 0 if is_valid(0) else 1, None if is_valid(-1) else -1
    return replace(slider, stops=slider.stops[first:last])
