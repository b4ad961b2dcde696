"""Giving values to a model's symbols."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy as sp

from symboundary.errors import SymboundaryError, located, unknown
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.model import given_values
from symboundary.model.covariances import shown
from symboundary.model.gaussian import Gaussian
from symboundary.model.parameters import ClassParameters, Parameters
from symboundary.model.validation import validate

_Values = Mapping[sp.Symbol, sp.Expr]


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
    with located("with " + ", ".join(f"{name} = {value}" for name, value in given.items())):
        result = _validated_with(parameters, chosen)
        _require_conditions(parameters, chosen)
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


def _validated_with(parameters: Parameters, values: _Values) -> Parameters:
    """The classes and losses with the values in them, validated as a user's would be."""
    estimation, loss, reject = parameters.estimation, parameters.loss, parameters.reject
    return validate(
        [_class_with(own, values) for own in parameters.classes],
        features=parameters.features,
        loss=None if loss is None else [_row_with(row, values) for row in loss],
        reject=None if reject is None else _entry_with(reject, values),
        assume=estimation.assumption.value if estimation else None,
        unbiased=estimation.unbiased if estimation else None,
        # A deviation's sign is no longer seen in its square, so the old conditions are kept.
        positive=[c for c in _row_with(parameters.conditions, values) if c.free_symbols],
    )


def _require_conditions(parameters: Parameters, values: _Values) -> None:
    """Refuse values that make one of the model's conditions negative."""
    # A number may put the reject option outside the range that a symbol is taken to have.
    of_reject = () if parameters.reject is None else parameters.reject.free_symbols
    for condition in parameters.conditions:
        if sign(_entry_with(condition, values)) == -1 and not condition.has(*of_reject):
            raise SymboundaryError(f"{shown(condition)} must be positive")


def _class_with(own: ClassParameters, values: _Values) -> Gaussian:
    prior = _entry_with(own.prior, values)
    if own.points:
        return Gaussian(name=own.label, prior=prior, points=own.points)
    covariance = [_row_with(row, values) for row in own.covariance.matrix]
    mean = _row_with(own.mean, values)
    return Gaussian(name=own.label, prior=prior, mean=mean, covariance=covariance)


def _row_with(row: Vector, values: _Values) -> Vector:
    return tuple(_entry_with(entry, values) for entry in row)


def _entry_with(entry: sp.Expr, values: _Values) -> sp.Expr:
    found = entry.xreplace(values)
    if found.has(sp.zoo, sp.nan, sp.I):
        raise SymboundaryError("a formula divides by zero, or takes a negative number's root")
    return found
