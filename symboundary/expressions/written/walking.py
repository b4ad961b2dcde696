"""Walking over an expression, and copying it with changes. Bound indices are respected."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from symboundary.expressions.written.nodes import (
    ClassSum,
    Component,
    Expr,
    Found,
    Grid,
    Integral,
    Name,
    Named,
    Number,
    OverFeatures,
    Product,
    Rounded,
    Sum,
)


def children(expression: Expr) -> Iterator[Expr]:
    """The operands; of a `Named`, its value."""
    match expression:
        case Sum(parts) | Product(parts):
            yield from parts
        case Grid(rows):
            yield from (entry for row in rows for entry in row)
        case Named(_, value):
            yield value
        case Number() | Name() | Found():
            return
        case _:
            yield from (part for part in vars(expression).values() if isinstance(part, Expr))


def walk(expression: Expr) -> Iterator[Expr]:
    pending = [expression]
    while pending:
        yield (node := pending.pop())
        pending.extend(reversed(list(children(node))))


def operands(expression: Expr) -> Iterator[Expr]:
    """Its children, unless it is an array of plain numbers."""
    is_numbers = isinstance(expression, Grid) and expression.numbers
    return iter(()) if is_numbers else children(expression)


def outline(expression: Expr) -> Iterator[Expr]:
    """Every node, except those in arrays of plain numbers."""
    yield expression
    for operand in operands(expression):
        yield from outline(operand)


def shown(expression: Expr) -> Iterator[Expr]:
    """The nodes that are printed: not what a name or a decimal stands for."""
    yield expression
    if not isinstance(expression, Named | Rounded):
        for child in children(expression):
            yield from shown(child)


def free_names(expression: Expr) -> frozenset[Name]:
    """The names on which its value depends. An entry with a bound index counts as its array."""
    if isinstance(expression, Name):
        return frozenset([expression])
    found = frozenset().union(*map(free_names, operands(expression)))
    match expression:
        case OverFeatures(index, _):
            return frozenset(replace(n, feature=None) if n.feature == index else n for n in found)
        case ClassSum(index, _):
            return frozenset(replace(n, of_class=None) if n.of_class == index else n for n in found)
        case Integral(variable, body, lower, upper):
            return free_names(body) - {variable} | free_names(lower) | free_names(upper)
    return found


def overlap(leaf: Expr, other: Expr) -> bool:
    """Whether they are one leaf, or one may be an entry of the other."""
    if not (isinstance(leaf, Name) and isinstance(other, Name)):
        return leaf == other
    features = {leaf.feature or "", other.feature or ""}
    are_distinct_entries = len(features) == 2 and all(map(str.isdecimal, features))
    return (leaf.role, leaf.of_class) == (other.role, other.of_class) and not are_distinct_entries


def map_children(expression: Expr, change: Callable[[Expr], Expr]) -> Expr:
    match expression:
        case Sum(terms):
            return Sum(tuple(map(change, terms)))
        case Product(factors):
            return Product(tuple(map(change, factors)))
        case Grid(rows):
            return type(expression)(tuple(tuple(map(change, row)) for row in rows))
        case Named(name, value):
            return Named(name, change(value))
        case Number() | Name() | Found():
            return expression
    parts = vars(expression).values()
    return type(expression)(*(change(part) if isinstance(part, Expr) else part for part in parts))


def substitute(expression: Expr, values: Mapping[Expr, Expr]) -> Expr:
    if expression in values:
        return values[expression]
    return map_children(expression, lambda child: substitute(child, values))


def relabel(expression: Expr, classes: Mapping[str, str]) -> Expr:
    """The same formula for other classes."""
    match expression:
        case Name(of_class=str(label)) if label in classes:
            return replace(expression, of_class=classes[label], spelling=None)
        case Named(Name(of_class=str(label)) as name, value) if label in classes:
            renamed = replace(name, of_class=classes[label], spelling=None)
            return Named(renamed, relabel(value, classes))
        case ClassSum(index, body):
            # The bound index steps aside where a new label would otherwise be captured.
            free = {old: new for old, new in classes.items() if old != index}
            bound = index + "'" if index in free.values() else index
            return ClassSum(bound, relabel(body, free | ({index: bound} if bound != index else {})))
    return map_children(expression, lambda child: relabel(child, classes))


def reindex(expression: Expr, old: str, new: str) -> Expr:
    """The same formula for another feature."""
    match expression:
        case Name(feature=feature) if feature == old:
            return replace(expression, feature=new, spelling=None)
        case Named(name, value) if name.feature == old:
            return Named(replace(name, feature=new, spelling=None), reindex(value, old, new))
        case Component(operand, feature) if feature == old:
            return Component(reindex(operand, old, new), new)
        case OverFeatures(index, _) if index == old:
            return expression
        case OverFeatures(index, body) if index == new:
            moved = reindex(body, index, index + "'")
            return type(expression)(index + "'", reindex(moved, old, new))
    return map_children(expression, lambda child: reindex(child, old, new))
