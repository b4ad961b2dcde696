"""The means of telling about one pair's boundary, each equation proved as it is shown."""

from collections.abc import Iterable
from contextlib import nullcontext

import sympy as sp

from symboundary.derivation.geometry import shown_values
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Span, Text
from symboundary.document.number_style import TermWriter
from symboundary.document.quantities import ZERO, is_zero
from symboundary.document.scribe import has_decimals, monomial
from symboundary.document.writer import Writer
from symboundary.exact import constants
from symboundary.exact.matrices import Matrix, Vector
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.proof.theorems import Refuted, Theorem
from symboundary.regions.arrangement import Pair
from symboundary.regions.canonical import Line


def feature(index: int) -> Expr:
    return names.point(str(index + 1))


def offset(term: TermWriter, start: Expr, amount: sp.Expr) -> Expr:
    """start − amount."""
    return start if amount == 0 else w.add(start, w.negate(term(amount)))


def quadratic_form(term: TermWriter, matrix: Matrix, centre: Vector) -> Expr:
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


def affine(term: TermWriter, slopes: Vector, constant: sp.Expr) -> list[Expr]:
    """The terms that are not zero."""
    terms = [term(slope, feature(j)) for j, slope in enumerate(slopes) if slope != 0]
    return terms + ([] if constant == 0 else [term(constant)])


def solved(term: TermWriter, line: Line) -> Relation:
    """For the feature whose coefficient is 1."""
    others = tuple(sp.S.Zero if j == line.solved else -v for j, v in enumerate(line.normal))
    return Relation(feature(line.solved), "=", w.add(*affine(term, others, line.offset)))


def factor(term: TermWriter, line: Line) -> Expr:
    """What is zero on the line."""
    equation = solved(term, line)
    return (
        equation.left if equation.right == ZERO else w.add(equation.left, w.negate(equation.right))
    )


def moved(point: Vector, direction: Iterable[sp.Expr | int]) -> Vector:
    return tuple(start + step for start, step in zip(point, direction, strict=True))


class BoundaryWriter:
    """`difference` has just been shown, and is positive where the pair's first decision wins."""

    def __init__(self, writer: Writer, subject: WorkedModel, pair: Pair, difference: Expr) -> None:
        self.writer, self.subject, self.pair, self.difference = writer, subject, pair, difference
        self.quadric, self.scribe = subject.shapes.quadric(pair), subject.scribe
        self.style = subject.style
        self.conditions = subject.parameters.conditions
        self.is_alone = len(subject.parameters.decision_losses) == 2
        self.witness = Witness(writer, subject)
        # The plainest exact equation of the boundary that has been shown.
        self.equation: Relation | None = None

    def sign(self, value: sp.Expr) -> int | None:
        return constants.sign(value, self.conditions)

    def say(self, *text: Span) -> None:
        self.writer.say(*text, key=True)

    def proved(self, equation: Relation) -> Theorem:
        """An equation with the same solutions as the boundary's."""
        theorem = self.writer.equivalent(is_zero(self.difference), equation)
        if self.equation is None and not has_decimals(equation.difference):
            self.equation = equation
        return theorem

    def conclude(self, equation: Relation, decimals: Expr | None = None) -> None:
        """Box an equation of the boundary. `decimals` is another form of its right side."""
        theorem = self.proved(equation)
        if decimals is not None and self.style.adds_digits(equation.right, decimals):
            theorem = self.writer.equal(theorem, decimals)
        self.show(theorem, boxed=True)

    def show(
        self, *theorems: Theorem, end: str = ".", boxed: bool = False, key: bool = False
    ) -> None:
        """`check` can follow a line only from exact numbers that are on the page."""
        is_exact = not any(has_decimals(part) for own in theorems for part in own.parts[:2])
        with (
            nullcontext()
            if is_exact and not self.subject.style.is_rounded
            else self.writer.unchecked()
        ):
            packed = len(theorems) > 1 and not boxed
            self.writer.show(*theorems, boxed=boxed, end=end, key=key, packed=packed)

    def vector(self, name: w.Name, entries: Vector) -> w.Named:
        exact = tuple(map(shown_values.exactly, entries))
        return w.Named(name, self.scribe.column(exact, rounded=not self.style.keeps_exact(entries)))

    def locate(self, opening: str, point: Vector, witness: Theorem) -> None:
        """A sentence that ends in a point. A line of text cannot break inside a long one."""
        if len(point) <= 2 or self.style.is_plain(point):
            return self.say(opening, " ", *self.witness.stated(point, witness), ".")
        self.say(opening)
        named = self.vector(w.Name("origin", w.Shape.COLUMN), point)
        self.writer.kernel.value(self.witness.point(point), named, witness=witness)
        return self.show(self.writer.definition(named), key=True)

    def on_boundary(self, point: Vector) -> Theorem:
        return self.witness.tie(*self.pair, point)

    def leading(self, side: int) -> Pair:
        """The decision that leads where the difference has this sign, and the other."""
        first, second = self.pair
        return (first, second) if side > 0 else (second, first)

    def sides(self, side: int, where: Text, witness: Vector | Relation, *opening: Span) -> None:
        """Say that the difference has the sign `side` at the points described, and only there.

        `witness` is one of those points, or the inequality that they meet.
        """
        award = self._award(*self.leading(side))
        if isinstance(witness, Relation):
            self.witness.region(*self.subject.decisions_in(award), witness)
        else:
            self.witness.prefers(*self.subject.decisions_in(award), witness)
        self.say(*(opening or ("Points",)), " ", *where, *award)

    def sides_by_sign(self) -> None:
        award = self._award(*self.pair)
        if self.subject.decisions_in(award) != self.pair:
            raise Refuted("a difference is positive where the first decision wins")
        self.say("Points at which ", self.difference, " is positive", *award)

    def _award(self, ahead: int, behind: int) -> Text:
        winner, loser = map(self.subject.decision, (ahead, behind))
        if self.is_alone:
            return " belong to ", winner, ", and the rest to ", loser, "."
        return " favour ", winner, " over ", loser, "."
