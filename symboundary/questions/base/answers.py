"""A question's values as plain data, for the JSON and for `Derivation.answers`."""

from collections.abc import Mapping
from math import isinf
from typing import Any

import sympy as sp

from symboundary.exact import constants
from symboundary.exact.plain import plain
from symboundary.expressions import written as w
from symboundary.expressions.conversion import to_sympy
from symboundary.proof import evaluation
from symboundary.proof.theorems import Theorem

_DIGITS = 17


def plain_values(value: Any, dimension: int) -> Any:
    """Constants become floats, formulas in symbols become strings, and tuples become lists.

    A theorem stands for its last part. A constant too large for a float becomes a string.
    """
    match value:
        case Mapping():
            return {key: plain_values(entry, dimension) for key, entry in value.items()}
        case tuple() | list():
            return [plain_values(entry, dimension) for entry in value]
        case Theorem():
            return plain_values(value.parts[-1], dimension)
        case w.Expr() if evaluation.is_constant(value):
            digits = evaluation.decimal(value, _DIGITS)
        case w.Expr():
            return plain(to_sympy(value, dimension))
        case sp.Float():
            return float(value)
        case sp.Expr() if value.is_number:
            digits = constants.decimal(value, _DIGITS)
        case sp.Expr():
            return plain(value)
        case _:
            return value
    return str(digits) if isinf(float(digits)) else float(digits)
