"""Values in sentences: exact and in decimals where both are short, and otherwise in decimals."""

from collections.abc import Iterable

import sympy as sp


def exactly(value: sp.Expr) -> sp.Expr:
    """A Float as the digits that it stands for, and no more."""
    return sp.Rational(str(value)) if value.is_Float else value


def noun(shape: str) -> str:
    """The name of a shape, as it stands in a sentence."""
    if shape in ("empty", "two points"):
        return shape
    if shape.endswith(("lines", "planes")):
        return f"a pair of {shape}"
    if shape == "point":
        return "a single point"
    return f"an {shape}" if shape[0] in "ae" else f"a {shape}"


def are_rounded(values: Iterable[sp.Expr]) -> bool:
    return any(value.is_Float for value in values)
