"""Which edits are tried together. People repeat a slip far more often than they make two."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, combinations

from symboundary.checking.verdicts import edits as e
from symboundary.checking.verdicts.edits import Edit
from symboundary.reading import syntax as t

EditGroup = tuple[Edit, ...]
Parents = Mapping[int, t.Node]


def combined(singles: list[Edit], parents: Parents) -> Iterator[EditGroup]:
    """Each edit alone, and then the groups."""
    yield from ((edit,) for edit in singles)
    seen = set()
    for group in chain(_repeated(singles, parents), _of_neighbours(singles, parents)):
        if len(group) > 1 and (key := frozenset(group)) not in seen:
            seen.add(key)
            yield group
    yield from _two_signs(singles)


def _repeated(singles: list[Edit], parents: Parents) -> Iterator[EditGroup]:
    """The groups that mend one slip where it recurs: everywhere, in like places, or in a part."""
    alike: defaultdict[Hashable, list[Edit]] = defaultdict(list)
    for edit in singles:
        if edit.label:
            alike[edit.target, edit.result].append(edit)
            for part in e.ancestors(edit.target, parents):
                alike[edit.label, edit.slip == e.LOST_INDEX, id(part)].append(edit)
        else:
            change = t.unindexed(edit.target), t.unindexed(edit.result)
            alike[change].append(edit)
            if parent := parents.get(id(edit.target)):
                alike[change, t.unindexed(parent)].append(edit)
    return map(tuple, alike.values())


def _of_neighbours(singles: list[Edit], parents: Parents) -> Iterator[EditGroup]:
    """The group that gives each parameter without a class that of the nearest one with one."""
    labels, group = {edit.label for edit in singles}, []
    for edit in (edit for edit in singles if edit.slip == e.LOST_INDEX):
        around = (
            {k for symbol in t.symbols(part) for k in symbol.indices} & labels
            for part in e.ancestors(edit.target, parents)
        )
        if next(filter(None, around), None) == {edit.label}:
            group.append(edit)
    if group:
        yield tuple(group)


def _two_signs(singles: list[Edit]) -> Iterator[EditGroup]:
    """The groups that flip any two signs. Two in one sum become one edit."""
    signs = [edit for edit in singles if edit.slip == e.SIGN and len(edit.changes) == 1]
    for first, second in combinations(signs, 2):
        old, one, two = first.target, first.result, second.result
        if old is not second.target:
            yield first, second
        elif (
            isinstance(old, t.SignedTerms)
            and isinstance(one, t.SignedTerms)
            and isinstance(two, t.SignedTerms)
        ):
            columns = zip(old.signs, one.signs, two.signs, strict=True)
            result = replace(one, signs=tuple(b if a == was else a for was, a, b in columns))
            yield (replace(first, result=result, changes=first.changes + second.changes),)
