"""Quadrics measured from their centres, in any dimension."""

from dataclasses import replace
from itertools import chain

import sympy as sp

from symboundary.derivation.geometry import curved_shapes, principal_axes, shown_values
from symboundary.derivation.geometry.boundary_writer import (
    BoundaryWriter,
    affine,
    factor,
    feature,
    moved,
    offset,
    quadratic_form,
)
from symboundary.derivation.geometry.shown_values import noun
from symboundary.document.blocks import Text
from symboundary.document.number_style import Inline
from symboundary.document.quantities import ZERO, is_zero
from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Relation
from symboundary.proof.theorems import Theorem
from symboundary.regions import axes, canonical
from symboundary.regions.quadric_kinds import signs_taken
from symboundary.regions.reduction import Centred, Reduction, centred

_MOST_SQUARES, _MOST_LISTED = 10, 30


def one_sided(account: BoundaryWriter, reduced: Reduction, name: str) -> None:
    """The difference never changes sign."""
    [side] = signs_taken(reduced)
    quadric, form = account.quadric, _centred(account, reduced)
    if form and reduced.rank and _can_show(account, form):
        term = account.style.term_writer(chain(form.centre, [form.level], *quadric.quadratic))
        squares = quadratic_form(term, quadric.quadratic, form.centre)
        completed = w.add(squares, *affine(term, (), form.level))
        if any(form.centre):
            is_diagonal = matrices.is_diagonal(quadric.quadratic)
            account.writer.say("Completing the square," if is_diagonal else "Moving the origin,")
            account.show(account.writer.equal(account.difference, completed))
    if name == "empty":
        always = "positive" if side > 0 else "negative"
        ahead, behind = account.leading(1 if always == "positive" else -1)
        account.witness.prefers(ahead, behind, (sp.S.Zero,) * quadric.dimension)
        account.say(f"This is {always} everywhere, so there is no boundary.")
    else:
        account.say(f"This touches zero without changing sign, so the boundary is {noun(name)}.")
        if form and reduced.rank == quadric.dimension:
            account.locate("It lies at", form.centre, account.on_boundary(form.centre))
        elif form and name == "double line" and not account.subject.parameters.symbols:
            line, _ = canonical.parallel_lines(quadric.quadratic, form.centre, form.level)
            weight, square = (
                quadric.quadratic[line.solved][line.solved],
                w.square(factor(account.scribe.term, line)),
            )
            account.writer.kernel.equal(account.difference, account.scribe.term(weight, square))
            account.say("Its equation is")
            curved_shapes.show_lines(account, (line,))
    _award(account, side, "All points" if name == "empty" else "All other points", form)


def _award(account: BoundaryWriter, side: int, points: str, form: Centred | None) -> None:
    winner, loser = map(account.subject.decision, account.leading(side))
    award: Text = (f"{points} favour ", winner, " over ", loser, ".")
    if account.is_alone:
        award = f"{points} belong to ", winner, ", and ", loser, " has no region."
    diagonal = matrices.diagonal_of(account.quadric.quadratic)
    squared = max(range(len(diagonal)), key=lambda j: bool(account.sign(diagonal[j])))
    start = form.centre if form else (sp.S.Zero,) * len(diagonal)
    if form or points == "All points":
        beside = moved(start, (int(j == squared) for j in range(len(start))))
        account.witness.prefers(*account.subject.decisions_in(award), beside)
    account.say(*award)


def describe(account: BoundaryWriter, reduced: Reduction, name: str) -> None:
    form, equation = _centred(account, reduced), None
    is_round = name in ("circle", "sphere", "hypersphere")
    if form and _can_show(account, form):
        account.say(_opening(account, form, reduced, name))
        equation = _equation(account, form, reduced, is_round=is_round)
        is_long = account.style.inline((form.level,)) is not Inline.EXACT
        account.conclude(
            equation, w.Rounded(equation.right) if is_long and not reduced.sloped else None
        )
    else:
        account.say(f"Setting this to zero gives {noun(name)}.")
    if form and not reduced.sloped:
        _measure(account, form, reduced, is_round=is_round)
    is_definite = not (reduced.positive and reduced.negative)
    if form and reduced.level and (is_definite or name == "hyperbola"):
        inside = "inside it" if reduced.rank > 1 else "between them"
        where = inside if is_definite else "between the two branches"
        witness = replace(equation, comparison="<") if equation else form.centre
        account.sides(reduced.level, (where,), witness)
    elif equation:
        side = -reduced.level if reduced.level else _leading_sign(account)
        account.sides(
            side, ("at which the left side is the larger",), replace(equation, comparison=">")
        )
    else:
        account.sides_by_sign()


def _opening(account: BoundaryWriter, form: Centred, reduced: Reduction, name: str) -> str:
    if not any(form.centre):
        return f"Setting this to zero gives {noun(name)}:"
    if matrices.is_diagonal(account.quadric.quadratic):
        return f"Setting this to zero and completing the square gives {noun(name)}:"
    is_central = reduced.rank == account.quadric.dimension
    origin = "Measured from its centre" if is_central else "With the origin moved"
    return f"Setting this to zero gives {noun(name)}. {origin}, it is"


def _centred(account: BoundaryWriter, reduced: Reduction) -> Centred | None:
    """None where it would be too long to print."""
    quadric = account.quadric
    symbolic = [c for c, _ in quadric.monomials() if not c.is_number]
    if quadric.dimension > _MOST_LISTED or not account.style.fits(symbolic):
        return None
    if quadric.dimension > 2 and account.style.is_rounded and not symbolic:
        return axes.centre(quadric, reduced)
    form = centred(quadric, account.conditions)
    return (
        form
        if account.style.fits(v for v in (*form.centre, form.level) if not v.is_number)
        else None
    )


def _can_show(account: BoundaryWriter, form: Centred) -> bool:
    squares = sum(len(features) == 2 for _, features in account.quadric.monomials())
    return squares <= _MOST_SQUARES and not form.level.has(sp.Float)


def _leading_sign(account: BoundaryWriter) -> int:
    first, _ = next(account.quadric.monomials())
    return account.sign(first) or 1


def _equation(
    account: BoundaryWriter, form: Centred, reduced: Reduction, *, is_round: bool
) -> Relation:
    matrix = account.quadric.quadratic
    if reduced.level and not is_round and matrices.is_diagonal(matrix):
        squares = {j: tidy(-form.level / row[j]) for j, row in enumerate(matrix) if row[j] != 0}
        term = account.style.term_writer(chain(form.centre, squares.values()))
        shares = [(offset(term, feature(j), form.centre[j]), size) for j, size in squares.items()]
        return principal_axes.over_squares(account, term, shares)
    # The sign that makes the right side positive or, where it is zero, the first square.
    scale = -reduced.level if reduced.level else _leading_sign(account)
    scale = matrix[0][0] if is_round else scale * _common_factor(account)
    matrix = tuple(tuple(tidy(entry / scale) for entry in row) for row in matrix)
    slope = tuple(tidy(-entry / scale) for entry in form.slope)
    level = canonical.scaled(form.level, -1 / scale)
    term = account.style.term_writer(chain(form.centre, slope, [level], *matrix))
    right = w.add(*affine(term, slope, level))
    return Relation(quadratic_form(term, matrix, form.centre), "=", right)


def _common_factor(account: BoundaryWriter) -> sp.Expr:
    """What leaves the quadratic terms with whole coefficients, on a page of exact numbers."""
    coefficients = [c for c, features in account.quadric.monomials() if len(features) == 2]
    is_rational = not account.subject.style.is_rounded and matrices.is_rational(tuple(coefficients))
    return abs(sp.gcd_list(coefficients)) if is_rational else sp.S.One


def _measure(account: BoundaryWriter, form: Centred, reduced: Reduction, *, is_round: bool) -> None:
    matrix, size = account.quadric.quadratic, account.quadric.dimension
    opening = "Its centre is" if reduced.level else "Its apex is"
    opening = opening if reduced.rank == size else "It is symmetric about"
    account.locate(opening, form.centre, _is_centre(account, form.centre, form.level))
    if not reduced.level:
        return
    principal_axes.describe(account, form, reduced, is_round=is_round)
    is_sure = None not in map(account.sign, chain(*matrix))
    if size == 2 and reduced.positive == reduced.negative and is_sure:
        lines = canonical.asymptotes(matrix, form.centre)
        factors = w.times(*(factor(account.scribe.term, line) for line in lines))
        without_level = w.minus(account.difference, account.scribe.write(form.level))
        account.writer.kernel.equivalent(is_zero(without_level), is_zero(factors))
        account.say("Its asymptotes are")
        curved_shapes.show_lines(account, lines)


def _is_centre(account: BoundaryWriter, centre: Vector, level: sp.Expr) -> Theorem:
    """The gradient vanishes at the centre, and the difference takes the level there."""
    witness, quadric, scribe = account.witness, account.quadric, account.scribe
    matrix, point = scribe.matrix(quadric.quadratic), witness.point(centre)
    half = w.times(w.number(1, 2), scribe.column(quadric.linear))
    if shown_values.are_rounded(centre):
        # Digits that are lost in Ax would be taken for a fault, so the system is solved instead.
        exact: w.Expr = w.Neg(w.times(w.inverse(matrix), half))
        theorem = witness.agrees(point, exact, *centre)
    else:
        exact, theorem = point, witness.agrees(w.add(w.times(matrix, point), half), ZERO)
    height = w.add(w.times(w.Transpose(half), exact), scribe.write(quadric.constant))
    witness.agrees(height, witness.number(level), level)
    return theorem
