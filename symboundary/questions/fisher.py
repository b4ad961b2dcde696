"""Fisher's direction: the projection that best separates two classes."""

import sympy as sp

from symboundary.document.formula_builder import grid
from symboundary.document.number_style import LARGEST_IN_A_PRODUCT, LARGEST_MATRIX, LONGEST_VECTOR
from symboundary.document.quantities import ZERO, named
from symboundary.document.results import Result, ResultKind, ValueResult
from symboundary.document.writer import Writer
from symboundary.errors import SymboundaryError
from symboundary.exact import matrices, rational
from symboundary.exact.matrices import Matrix, Vector
from symboundary.exact.readable import is_short, square_root
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Shape
from symboundary.model.covariances import Covariance
from symboundary.proof.cited import CitedResult
from symboundary.proof.theorems import Theorem
from symboundary.questions.base.pair_priors import priors_among, rescale_priors
from symboundary.questions.base.question import Question
from symboundary.questions.base.whole_multiples import primitive
from symboundary.regions import projections

_SHORT_RADICAND = 6


class Fisher(Question):
    heading = "Fisher's direction"
    task = "Find Fisher's direction for {first} and {second}, as a unit vector."

    def prepare(self) -> None:
        self._pair = self.pair()
        self._size = self.parameters.dimension
        self._two = projections.two_classes(self.parameters, self._pair)
        first, second = (self.parameters.classes[k].mean for k in self._pair)
        self._step = matrices.combine(sp.S.One, first, sp.S.NegativeOne, second)
        if self._size == 1:
            raise SymboundaryError("with one feature there is no direction to choose")
        if all(map(rational.is_zero, self._step)):
            raise SymboundaryError("the two means are equal, so no direction separates them")

    def work(self, writer: Writer) -> list[Result]:
        style, scatter = self.style, Covariance(self._scatter())
        within = self._within(writer, scatter.matrix)
        (along,) = matrices.solve(scatter.matrix, self._step)
        step = w.minus(*(self.model.shown_density(k).mean for k in self._pair))
        direction = named("v", w.times(w.inverse(within), step), Shape.COLUMN)
        lines = [style.column(along)]
        if self._size <= LARGEST_IN_A_PRODUCT:
            lines.insert(0, w.times(style.inverse(scatter), style.column(self._step)))
        writer.say(
            "{criterion} divides the squared distance between the projected means by the "
            "projected scatter. It is largest along",
            criterion=CitedResult.FISHER,
            key=True,
        )
        chain = writer.definition(direction, *lines)
        is_shown = self._size <= LONGEST_VECTOR
        style.show(writer, chain if is_shown else chain.only(0, 1), key=True)
        unit, entries, witnesses = self._unit(writer, direction, along)
        if is_shown:
            writer.say("The unit vector in this direction is", witnesses=witnesses, key=True)
            style.show(writer, unit, boxed=True)
        else:
            writer.say("Its entries are too many to print; the JSON output gives them.", key=True)
        if self.model.shares_covariance:
            writer.say(
                "The covariance is shared, so this is also the normal of the Bayes boundary."
            )
        return [ValueResult("direction", ResultKind.DIRECTION, entries, witnesses=witnesses)]

    def _scatter(self) -> Matrix:
        """P₁Σ₁ + P₂Σ₂, with the priors that the two classes have between themselves."""
        first, second = self._two.classes
        rows = zip(first.covariance.matrix, second.covariance.matrix, strict=True)
        return tuple(
            tuple(tidy(first.prior * a + second.prior * b) for a, b in zip(*pair, strict=True))
            for pair in rows
        )

    def _within(self, writer: Writer, scatter: Matrix) -> Expr:
        """Show the within-class scatter, and return it by name."""
        style = self.style
        rescale_priors(writer, self.model, self._pair, self._two)
        priors = priors_among(self.model, self._pair, self._two)
        terms = map(w.times, priors, (self.model.shown_density(k).covariance for k in self._pair))
        chain = writer.definition(
            named("within", w.add(*terms), Shape.MATRIX), style.matrix(scatter)
        )
        writer.say("The within-class scatter weights each covariance by its prior:", key=True)
        style.show(writer, chain if self._size <= LARGEST_MATRIX else chain.only(0, 1), key=True)
        return chain.first

    def _unit(
        self, writer: Writer, direction: Expr, along: Vector
    ) -> tuple[Theorem, Theorem, list[Theorem]]:
        """The unit vector as it is shown, the same entry by entry, and what makes it that."""
        write, conditions = self.builder.write, self.parameters.conditions
        whole = primitive(along, conditions)
        scale = next(tidy(a / b) for a, b in zip(along, whole, strict=True) if b != 0)
        squared = tidy(matrices.dot(whole, whole))
        length = (
            write(square_root(squared))
            if is_short(squared, _SHORT_RADICAND)
            else w.Sqrt(write(squared))
        )
        entries: list[Expr] = [
            w.Fraction(write(entry), length) if entry != 0 else ZERO for entry in whole
        ]
        value = self.builder.column(whole)
        if squared != 1:
            value = w.times(w.Fraction(w.number(1), length), value)
        unit = named("n", value, Shape.COLUMN)
        kernel = writer.kernel
        parallel = kernel.equal(direction, w.times(write(scale), length, unit))
        witnesses = [
            parallel,
            kernel.compare(write(scale), ">", ZERO),
            kernel.equal(w.times(w.Transpose(unit), unit), w.number(1)),
        ]
        by_entry = kernel.equal(unit, grid([entry] for entry in entries))
        if squared == 1 or not squared.is_number:
            return writer.definition(unit, witness=parallel), by_entry, witnesses
        decimals = grid([entry if entry == ZERO else w.Rounded(entry)] for entry in entries)
        chain = writer.definition(unit, decimals, witness=parallel)
        is_exact = self.style.is_exact(*whole) and is_short(squared, _SHORT_RADICAND)
        return chain if is_exact else chain.only(0, -1), by_entry, witnesses
