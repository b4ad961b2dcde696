"""An equation or inequality as it is written, and the claim that one follows from another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from symboundary.algebra.written import Comparison, Relation
from symboundary.checking.explaining.journal import Trial
from symboundary.checking.judging import links, solutions
from symboundary.checking.judging.claims import Equivalent
from symboundary.checking.judging.solutions import Condition
from symboundary.checking.judging.trials import Attempt, Sides
from symboundary.checking.meaning import habits
from symboundary.checking.reading import syntax as t

SAME_SOLUTIONS = "has the same solutions as"
SAME_BOUNDARY = "has the same boundary as"

Written = tuple[t.Node, Comparison, t.Node]
Groups = tuple[tuple[Written, ...], ...]


@dataclass(frozen=True)
class Stated:
    """A condition as it is written: alternatives, each of relations that hold together."""

    groups: Groups
    # What a report calls it, such as "line 5".
    name: str
    position: int
    labels: frozenset[str] = frozenset()
    # The classes that the prose says win where it holds.
    winners: tuple[str, ...] = ()
    # Other relations stand beside it, and it is not clear how they belong together.
    is_listed: bool = False

    @property
    def written(self) -> list[Written]:
        return [relation for group in self.groups for relation in group]

    @property
    def nodes(self) -> list[t.Node]:
        return [node for left, _, right in self.written for node in (left, right)]

    @property
    def is_equation(self) -> bool:
        return all(comparison == "=" for _, comparison, _ in self.written)

    def read(self, sides: Sides, *, new: bool, **how: object) -> Condition:
        signs = (True, False) if any(map(links.has_two_signs, self.nodes)) else (True,)

        def relation(written: Written, plus: bool) -> Relation:
            left, right = (sides.read(n, new=new, plus=plus, **how)[0] for n in written[::2])  # type: ignore[arg-type]
            return Relation(left, written[1], right)

        return tuple(
            tuple(relation(r, plus) for r in group) for group in self.groups for plus in signs
        )


def boundary_of(condition: Condition) -> Condition:
    return tuple((replace(r, comparison="="),) for r in solutions.relations(condition))


def comparison(
    old: Stated,
    new: Stated,
    *,
    boundary: bool = False,
    partial: bool = False,
    struck: int | None = None,
) -> Trial:
    # General classes may have become particular ones.
    general, particular = sorted(filter(habits.is_variable, old.labels)), sorted(new.labels)
    renamings: list[dict[str, str]] = [{}]
    if len(general) == len(particular) == 2 and not old.labels & new.labels:
        renamings = [
            dict(zip(general, order, strict=True)) for order in (particular, particular[::-1])
        ]

    def build(sides: Sides) -> Iterator[Attempt]:
        classes = renamings[sides.choose("renaming", len(renamings))]
        before = old.read(sides, new=False, classes=classes)
        after = new.read(sides, new=True, struck=struck)
        if boundary or old.is_equation != new.is_equation:
            yield Attempt(
                Equivalent(boundary_of(before), boundary_of(after), partial), SAME_BOUNDARY
            )
        else:
            says = "gives solutions of" if partial else SAME_SOLUTIONS
            yield Attempt(Equivalent(before, after, partial), says)

    return Trial(old.nodes, new.nodes, build)


def bayes_rule(first: str, second: str, sign: Comparison = "=") -> Stated:
    def log_joint(label: str) -> t.Node:
        event = t.Event(t.Symbol("y"), t.Symbol(label))
        arguments = t.Bracket("(", (t.Symbol("x"), event))
        return t.Factors(("", "", ""), (t.Function("log"), t.Symbol("Pr"), arguments))

    groups = (((log_joint(first), sign, log_joint(second)),),)
    return Stated(
        groups, f"Bayes' rule for classes {first} and {second}", -1, frozenset((first, second))
    )
