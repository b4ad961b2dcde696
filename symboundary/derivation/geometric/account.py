"""The means of telling about one pair's boundary, each equation proved as it is shown."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext

import sympy as sp

from symboundary.algebra import constants, names
from symboundary.algebra import written as w
from symboundary.algebra.matrices import Matrix, Vector
from symboundary.algebra.written import Expr, Relation
from symboundary.derivation.document import ClassRef, Span, Statement, Text
from symboundary.derivation.geometric import values
from symboundary.derivation.quantities import is_zero
from symboundary.derivation.scribe import grid, has_decimals, monomial
from symboundary.derivation.subject import Subject
from symboundary.derivation.writer import Writer
from symboundary.geometry.canonical import Line

# Writes a coefficient times factors, exactly or with the coefficient as a decimal.
Term = Callable[..., Expr]


def feature(index: int) -> Expr:
    return names.point(str(index + 1))


def offset(term: Term, start: Expr, amount: sp.Expr) -> Expr:
    """start − amount."""
    return start if amount == 0 else w.add(start, w.negate(term(amount)))


def quadratic_form(term: Term, matrix: Matrix, centre: Vector) -> Expr:
    """(x − centre)ᵀ matrix (x − centre), entry by entry."""
    offsets = [offset(term, feature(j), value) for j, value in enumerate(centre)]
    return w.add(
        *(
            term(entry if i == j else 2 * entry, *monomial([offsets[i], offsets[j]]))
            for i, row in enumerate(matrix)
            for j, entry in enumerate(row)
            if j >= i and entry != 0
        )
    )


def affine(term: Term, slopes: Vector, constant: sp.Expr) -> list[Expr]:
    """The terms that are not zero."""
    terms = [term(slope, feature(j)) for j, slope in enumerate(slopes) if slope != 0]
    return terms + ([] if constant == 0 else [term(constant)])


def solved(term: Term, line: Line) -> Relation:
    """For the last feature in it."""
    last = max(j for j, entry in enumerate(line.normal) if entry != 0)
    others = tuple(-entry for entry in line.normal[:last])
    return Relation(feature(last), "=", w.add(*affine(term, others, line.offset)))


class Account:
    def __init__(
        self, writer: Writer, subject: Subject, pair: tuple[int, int], difference: Expr
    ) -> None:
        self.writer, self.subject, self.pair, self.difference = writer, subject, pair, difference
        self.quadric, self.scribe = subject.boundaries[pair], subject.scribe
        self.conditions = subject.parameters.conditions
        self.is_alone = len(subject.parameters.classes) == 2

    def sign(self, value: sp.Expr) -> int | None:
        return constants.sign(value, self.conditions)

    def say(self, *text: Span) -> None:
        self.writer.say(*text, key=True)

    def stated(self, *numbers: sp.Expr) -> Text:
        return values.stated(self.subject, *numbers)

    def keeps_exact(self, numbers: Iterable[sp.Expr]) -> bool:
        """Not if one is long, nor once the rest of the page has turned to decimals."""
        return self.subject.is_readable and values.are_short(numbers)

    def term_for(self, numbers: Iterable[sp.Expr]) -> Term:
        return self.scribe.term if self.keeps_exact(numbers) else self.scribe.rounded

    def proved(self, equation: Relation) -> Statement:
        """An equation with the same solutions as the boundary's."""
        return self.writer.equivalent(is_zero(self.difference), equation)

    def conclude(self, equation: Relation, decimals: Expr | None = None) -> None:
        """Box an equation of the boundary. `decimals` is another form of its right side."""
        statement = self.proved(equation)
        if decimals is not None and has_decimals(decimals) and not has_decimals(equation.right):
            more = self.writer.equal(equation.right, decimals).links
            statement = Statement(statement.first, statement.links + more)
        self.show(statement, boxed=True, end=".")

    def show(self, equation: Statement, *, boxed: bool = False, end: str) -> None:
        """`check` can follow an equation only from exact numbers that are on the page."""
        is_exact = not any(map(has_decimals, equation.parts[:2]))
        with nullcontext() if is_exact and self.subject.is_readable else self.writer.unchecked():
            self.writer.show(equation, boxed=boxed, end=end)

    def display(self, *facts: Statement) -> None:
        """Facts about the boundary, which `check` would take for further forms of its equation."""
        with self.writer.unchecked():
            self.writer.show(*facts, packed=True, key=True, end=".")

    def vector(self, name: Expr, entries: Vector) -> Statement:
        is_exact = self.keeps_exact(entries)
        column = grid(
            [self.scribe.write(v) if is_exact or not v.is_number else values.approximate(v)]
            for v in entries
        )
        return Statement(name, (("=", column),))

    def locate(self, opening: str, point: Vector) -> None:
        """A sentence that ends in a point. A line of text cannot break inside a long one."""
        if len(point) <= 2 or values.are_plain(point):
            self.say(opening, " ", *self.stated(*point), ".")
        else:
            self.say(opening)
            self.display(self.vector(w.Name("origin", w.Shape.COLUMN), point))

    def winner(self, side: int) -> ClassRef:
        """The class that leads where the difference has this sign."""
        return self.subject.ref(self.pair[side < 0])

    def sides(self, side: int, *where: Span) -> None:
        """Say that the difference has the sign `side` at the points described, and only there."""
        ahead, behind = self.winner(side), self.winner(-side)
        if self.is_alone:
            self.say("Points ", *where, " belong to ", ahead, ", and the rest to ", behind, ".")
        else:
            self.say("Points ", *where, " favour ", ahead, " over ", behind, ".")

    def sides_by_sign(self) -> None:
        self.sides(1, "at which ", values.condition(self.difference, ">"))
