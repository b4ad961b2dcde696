"""Theorems: the statements that a document may print. Only `kernel.py` and `cited.py` make them."""

import re
from dataclasses import InitVar, dataclass
from enum import Enum
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import cast

import sympy as sp

from symboundary.errors import SymboundaryError
from symboundary.expressions import written as w
from symboundary.expressions.written import Comparison, Expr, Relation

_SEAL = object()
_RELATION_SIGN = re.compile(r"[=<>]|\\(leq?|geq?|neq?|approx)(?![a-z])")


class Refuted(RuntimeError):
    """A line is false, so the code that computed it is faulty. It is never caught."""


class Unproved(SymboundaryError):
    """A line could be neither proved nor refuted, so it is not printed."""


class Basis(Enum):
    """What a theorem rests on."""

    PROVED = "proved"
    # Also a relation that was only restated. Neither is a result.
    DEFINITION = "definition"
    CITED = "cited"
    NUMERICAL = "numerical"
    # It is spoken of, and not asserted: "when h < 0".
    SUPPOSITION = "supposition"


@dataclass(frozen=True)
class Statement:
    """`first`, then signs and what follows each: a = b = c, or a > b. It may be false.

    The signs are those of a `Relation`, and "≈". A printer turns "=" into "≈" where it rounds.
    """

    first: Expr
    links: tuple[tuple[str, Expr], ...]
    # Terms that are the same for every class have been left out of a discriminant.
    up_to_constant: bool = False

    @staticmethod
    def of(relation: Relation) -> "Statement":
        return Statement(relation.left, ((relation.comparison, relation.right),))

    @property
    def parts(self) -> tuple[Expr, ...]:
        return self.first, *(part for _, part in self.links)

    @property
    def relations(self) -> tuple[Relation, ...]:
        """Each link of a chain that has no "≈", with the part before it."""
        pairs = zip(self.parts, self.links, strict=False)
        return tuple(Relation(left, cast(Comparison, sign), right) for left, (sign, right) in pairs)


@dataclass(frozen=True, kw_only=True)
class Theorem(Statement):
    """A statement that holds where its `conditions` do, and the model's `positive` ones."""

    kind: Basis
    conditions: tuple[Relation, ...]
    positive: tuple[sp.Expr, ...]
    # No copy gets it, so `dataclasses.replace` cannot forge a theorem either.
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes theorems")

    def __init_subclass__(cls) -> None:
        raise TypeError("only the kernel makes theorems")

    @property
    def result(self) -> "Theorem":
        """The last part alone, as a value in a sentence."""
        return self.only(-1)

    def only(self, *positions: int) -> "Theorem":
        """The chain with just these parts: from a = b ≤ c, the positions 0 and −1 give a ≤ c."""
        kept = sorted({range(len(self.parts))[position] for position in positions})
        signs = [sign for sign, _ in self.links]
        links = tuple((reduce(_composed, signs[a:b]), self.parts[b]) for a, b in pairwise(kept))
        statement = Statement(self.parts[kept[0]], links, self.up_to_constant)
        return _theorem(statement, self.kind, self.conditions, self.positive)


def _theorem(
    statement: Statement,
    kind: Basis,
    conditions: tuple[Relation, ...] = (),
    positive: tuple[sp.Expr, ...] = (),
) -> Theorem:
    for node in (node for part in statement.parts for node in w.shown(part)):
        _check_spelling(node.name if isinstance(node, w.Named) else node)
    first, links, dropped = statement.first, statement.links, statement.up_to_constant
    return Theorem(
        first, links, dropped, kind=kind, conditions=conditions, positive=positive, seal=_SEAL
    )


def _check_spelling(leaf: Expr) -> None:
    """Raise if a name would read as a number or as a claim, or one number as another."""
    if isinstance(leaf, w.Name):
        spelling = leaf.spelling or leaf.role
        if not any(map(str.isalpha, spelling)) or _RELATION_SIGN.search(spelling):
            raise Refuted(f"{spelling!r} is not a name")
    elif isinstance(leaf, w.Number) and leaf.decimal and Fraction(leaf.decimal) != leaf.value:
        raise Refuted(f"{leaf.decimal} is not the number that it stands for")


def _composed(first: str, second: str) -> str:
    """The sign between a and c, given those between a and b and between b and c."""
    if "=" in (first, second):
        return second if first == "=" else first
    if first[0] == second[0] != "!":
        return min(first, second, key=len)
    raise Refuted(f"nothing follows from {first} and then {second}")
