"""Giving values to a model's symbols."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from symboundary.errors import SymboundaryError, located, unknown
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.model import given_values
from symboundary.model.covariances import shown
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import Parameters
from symboundary.model.validation import validate


def symbol_named(parameters: Parameters, name: str) -> sp.Symbol:
    """The model's symbol that is printed as `name` would be: mu_1 for mu1 or μ1."""
    if not parameters.symbols:
        raise SymboundaryError(f'the model has no symbols; write "{name}" in place of a number')
    for symbol in parameters.symbols:
        if given_values.printed_parts(symbol.name) == given_values.printed_parts(name):
            return symbol
    raise unknown("symbol", name, map(str, parameters.symbols))


def substitute(parameters: Parameters, given: Mapping[str, Any]) -> Parameters:
    """The model with values for the named symbols, validated afresh."""
    if not given:
        return parameters
    chosen = {}
    for name, value in given.items():
        symbol = symbol_named(parameters, name)
        with located(name):
            chosen[symbol] = given_values.exact(value)

    def entries(row: Iterable[sp.Expr]) -> Vector:
        found = tuple(entry.xreplace(chosen) for entry in row)
        if any(entry.has(sp.zoo, sp.nan, sp.I) for entry in found):
            raise SymboundaryError("a formula divides by zero, or takes a negative number's root")
        return found

    with located("with " + ", ".join(f"{name} = {value}" for name, value in given.items())):
        classes = [
            Gaussian(name=c.label, prior=entries([c.prior])[0], points=c.points)
            if c.points
            else Gaussian(
                name=c.label,
                prior=entries([c.prior])[0],
                mean=entries(c.mean),
                covariance=list(map(entries, c.covariance.matrix)),
            )
            for c in parameters.classes
        ]
        estimation = parameters.estimation
        of_reject = () if parameters.reject is None else parameters.reject.free_symbols
        result = validate(
            classes,
            features=parameters.features,
            loss=parameters.loss and list(map(entries, parameters.loss)),
            reject=None if parameters.reject is None else entries([parameters.reject])[0],
            assume=estimation.assumption.value if estimation else None,
            unbiased=estimation.unbiased if estimation else None,
            # A deviation's sign is no longer seen in its square, so the old conditions are kept.
            positive=[c for c in entries(parameters.conditions) if c.free_symbols],
        )
        for condition, value in zip(
            parameters.conditions, entries(parameters.conditions), strict=True
        ):
            # A number may put the reject option outside the range that a symbol is taken to have.
            if sign(value) == -1 and not condition.has(*of_reject):
                raise SymboundaryError(f"{shown(condition)} must be positive")
    are_decimals = given_values.are_decimals(list(given.values()))
    rows = (row for c in parameters.classes for row in (c.mean, *c.covariance.matrix))
    in_densities = any(entry.has(*chosen) for row in rows for entry in row)
    return replace(
        result,
        ask=parameters.ask,
        codings=parameters.codings,
        typed_in_decimals=parameters.typed_in_decimals or (are_decimals and in_densities),
        weights_in_decimals=parameters.weights_in_decimals or are_decimals,
    )
