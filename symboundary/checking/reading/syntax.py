"""A formula's structure before its symbols are given a meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Node:
    pass


@dataclass(frozen=True)
class Numeral(Node):
    digits: str


@dataclass(frozen=True)
class Symbol(Node):
    """A letter or a word. `indices` are its subscripts and labels: (k, j) for μ_{kj}."""

    letter: str
    indices: tuple[str, ...] = ()
    accent: str = ""
    bold: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Dots(Node):
    pass


@dataclass(frozen=True)
class Terms(Node):
    """Each term with its sign: +, -, ± or ∓."""

    signs: tuple[str, ...]
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Factors(Node):
    """Each factor with what stands before it: nothing, ·, ×, * or /."""

    joins: tuple[str, ...]
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Function(Node):
    """A factor that applies to what follows it: log, ∑ and the like, with their scripts."""

    name: str
    indices: tuple[str, ...] = ()
    upper: Node | None = None


@dataclass(frozen=True)
class Bracket(Node):
    """A list in brackets. `given` is how many items stand before a bar or a semicolon."""

    opener: str
    items: tuple[Node, ...]
    given: int = 0


@dataclass(frozen=True)
class Event(Node):
    """An item such as y = 1."""

    variable: Node
    value: Node


@dataclass(frozen=True)
class Raised(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Indexed(Node):
    """A subscript on what is not a symbol, as in (Σ⁻¹μ)ⱼ."""

    base: Node
    indices: tuple[str, ...]


@dataclass(frozen=True)
class Form(Node):
    """A construct of fixed parts: transpose, bars, norm, fraction, root, struck or labelled."""

    name: str
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Table(Node):
    width: int
    entries: tuple[Node, ...]


def children(node: Node) -> Iterator[Node]:
    for value in vars(node).values():
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from (item for item in value if isinstance(item, Node))


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(list(children(current))))


def symbols(node: Node) -> list[Symbol]:
    return [part for part in walk(node) if isinstance(part, Symbol)]


def is_form(node: Node, *names: str) -> bool:
    return isinstance(node, Form) and node.name in names


def bare(node: Node) -> Node:
    """Without the brackets around it."""
    while isinstance(node, Bracket) and len(node.items) == 1:
        node = node.items[0]
    return node


def terms_of(node: Node) -> list[tuple[str, Node]]:
    return (
        list(zip(node.signs, node.terms, strict=True)) if isinstance(node, Terms) else [("+", node)]
    )


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.factors if isinstance(node, Factors) else (node,)


def core(node: Node) -> Node:
    """What a power or a transpose is taken of."""
    while isinstance(node, Raised) or is_form(node, "transpose"):
        node = next(children(node))
    return node


def with_core(node: Node, new: Node) -> Node:
    if isinstance(node, Raised):
        return Raised(with_core(node.base, new), node.exponent)
    if isinstance(node, Form) and node.name == "transpose":
        return Form(node.name, (with_core(node.parts[0], new),))
    return new


def replaced(part: Any, old: Node, new: Node) -> Any:
    """A node, or nested tuples of them, with one node in place of another."""
    if isinstance(part, tuple):
        return tuple(replaced(item, old, new) for item in part)
    if isinstance(part, Node) and part != old:
        return replace(
            part, **{key: replaced(value, old, new) for key, value in vars(part).items()}
        )
    return new if part == old else part


def is_tuple(node: Node) -> bool:
    return isinstance(node, Bracket) and len(node.items) > 1 and node.opener != "⟨"
