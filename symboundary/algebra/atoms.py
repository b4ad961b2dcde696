"""The unknowns of the normal form: leaves, and sums that cannot be carried out.

Each is a sympy symbol whose name spells it in full, as in mean⟨i⟩⟦j⟧. So equal things get the same
symbol, and what depends on an index or on x can be read off the names.
"""

import re

import sympy as sp

from symboundary.algebra import written as w
from symboundary.algebra.names import DIMENSION
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.scalars import split

# The indices to which the feature and the class of any sum are renamed.
ANY_FEATURE = "•"
ANY_CLASS = "∘"


def unknown(name: str, *, positive: bool | None = False) -> sp.Symbol:
    return sp.Symbol(name, positive=True) if positive else sp.Symbol(name, real=True)


def spelled(name: w.Name, feature: str | None = None) -> str:
    feature = feature or name.feature
    return f"‹{name.role}›⟨{name.of_class or ''}⟩" + (f"⟦{feature}⟧" if feature else "")


def leaf(name: w.Name, feature: str | None = None) -> sp.Symbol:
    return unknown(spelled(name, feature), positive=name.positive)


def _mentions(value: sp.Expr, mark: str) -> bool:
    return any(mark in symbol.name for symbol in value.free_symbols)


def depends_on_x(value: sp.Expr) -> bool:
    return _mentions(value, "‹x›")


def with_feature(value: sp.Expr, old: str, new: str) -> sp.Expr:
    renamed = {
        symbol: unknown(symbol.name.replace(f"⟦{old}⟧", f"⟦{new}⟧"), positive=symbol.is_positive)
        for symbol in value.free_symbols
        if f"⟦{old}⟧" in symbol.name
    }
    return value.xreplace(renamed)


def _separated(value: sp.Expr, mark: str) -> list[tuple[sp.Expr, sp.Expr]]:
    pairs = []
    for term in split(value):
        bound = sp.Mul(*(f for f in sp.Mul.make_args(term) if _mentions(f, mark)))
        pairs.append((term / bound, bound))
    return pairs


def by_feature(value: sp.Expr, index: str) -> list[tuple[sp.Expr, sp.Expr]]:
    """Each term as a coefficient that is free of the index, and the rest, in ANY_FEATURE."""
    pairs = _separated(value, f"⟦{index}⟧")
    for _, bound in pairs:
        names = "".join(symbol.name for symbol in bound.free_symbols)
        if set(re.findall("⟦([^⟧]+)⟧", names)) - {index}:
            raise Undecidable("two feature indices are tied together")
    return [(free, with_feature(bound, index, ANY_FEATURE)) for free, bound in pairs]


def feature_sum(value: sp.Expr, index: str) -> sp.Expr:
    def closed(entry: sp.Expr) -> sp.Expr:
        if entry == 1:
            return leaf(DIMENSION)
        return unknown(f"Σ({entry})".replace(ANY_FEATURE, ""), positive=entry.is_positive)

    return sp.Add(*(free * closed(bound) for free, bound in by_feature(value, index)))


def class_sum(value: sp.Expr, prior: w.Name) -> sp.Expr:
    """The sum over ANY_CLASS, whose priors add up to 1."""

    def closed(part: sp.Expr) -> sp.Expr:
        if part == leaf(prior):
            return sp.S.One
        return unknown(f"ΣK({part})".replace(ANY_CLASS, "*"), positive=part.is_positive)

    return sp.Add(*(free * closed(bound) for free, bound in _separated(value, f"⟨{ANY_CLASS}⟩")))
