"""Quadrics in completed squares, with their centres and axes, in any dimension."""

from itertools import chain

import sympy as sp

from symboundary.algebra import matrices
from symboundary.algebra import written as w
from symboundary.algebra.constants import tidy
from symboundary.algebra.written import Expr, Relation
from symboundary.derivation.document import Statement, Text, listed
from symboundary.derivation.geometric.account import (
    Account,
    affine,
    feature,
    offset,
    quadratic_form,
    solved,
)
from symboundary.derivation.geometric.values import approximate, exactly, noun
from symboundary.derivation.subject import fits
from symboundary.geometry import axes, canonical
from symboundary.geometry.axes import Axis
from symboundary.geometry.readable import is_short
from symboundary.geometry.reduction import Centred, Reduction, centred
from symboundary.geometry.shape import signs_taken

_LONGEST_ANGLE = 16
_MOST_SQUARES, _MOST_PLACED, _MOST_LISTED = 10, 6, 30


def one_sided(account: Account, reduced: Reduction, name: str) -> None:
    """The difference never changes sign."""
    [side] = signs_taken(reduced)
    quadric, form = account.quadric, _centred(account, reduced)
    if form and reduced.rank and _can_show(account, form):
        term = account.term_for(chain(form.centre, [form.level], *quadric.quadratic))
        squares = quadratic_form(term, quadric.quadratic, form.centre)
        completed = w.add(squares, *affine(term, (), form.level))
        if squares != account.scribe.polynomial(m for m in quadric.monomials() if m[1]):
            account.writer.say("Completing the square,")
            account.show(account.writer.equal(account.difference, completed), end=".")
    ahead, behind = account.winner(side), account.winner(-side)
    if name == "empty":
        always = "positive" if side > 0 else "negative"
        account.say(f"This is {always} everywhere, so there is no boundary.")
    else:
        account.say(f"This touches zero without changing sign, so the boundary is {noun(name)}.")
        if form and reduced.rank == quadric.dimension:
            account.locate("It lies at", form.centre)
        elif form and name == "double line" and not account.subject.parameters.symbols:
            line, _ = canonical.parallel_lines(quadric.quadratic, form.centre, form.level)
            account.say("Its equation is")
            account.display(
                Statement.of(solved(account.term_for([*line.normal, line.offset]), line))
            )
    points = "All points" if name == "empty" else "All other points"
    if account.is_alone:
        account.say(f"{points} belong to ", ahead, ", and ", behind, " has no region.")
    else:
        account.say(f"{points} favour ", ahead, " over ", behind, ".")


def describe(account: Account, reduced: Reduction, name: str) -> None:
    form = _centred(account, reduced)
    is_round = name in ("circle", "sphere", "hypersphere")
    is_shown = False
    if form and (is_shown := _can_show(account, form)):
        how = " and completing the square" * any(form.centre)
        account.say(f"Setting this to zero{how} gives {noun(name)}:")
        account.conclude(_equation(account, form, reduced, is_round=is_round))
    else:
        account.say(f"Setting this to zero gives {noun(name)}.")
    if form and not reduced.sloped:
        _measure(account, form, reduced, is_round=is_round)
    if not reduced.level and is_shown:
        account.sides(_leading_sign(account), "at which the left side is the larger")
    elif not reduced.level:
        account.sides_by_sign()
    elif reduced.positive and reduced.negative:
        where = "between the two branches" if name == "hyperbola" else "on the side of the centre"
        account.sides(reduced.level, where)
    else:
        account.sides(reduced.level, "inside it" if reduced.rank > 1 else "between them")


def _centred(account: Account, reduced: Reduction) -> Centred | None:
    """None where it would be too long to print."""
    quadric = account.quadric
    symbolic = [c for c, _ in quadric.monomials() if not c.is_number]
    if quadric.dimension > _MOST_LISTED or not fits(symbolic):
        return None
    if quadric.dimension > 2 and not account.subject.is_readable and not symbolic:
        return axes.centre(quadric, reduced)
    form = centred(quadric, account.conditions)
    return form if fits(v for v in (*form.centre, form.level) if not v.is_number) else None


def _can_show(account: Account, form: Centred) -> bool:
    squares = sum(len(features) == 2 for _, features in account.quadric.monomials())
    return squares <= _MOST_SQUARES and not form.level.has(sp.Float)


def _leading_sign(account: Account) -> int:
    first, _ = next(account.quadric.monomials())
    return account.sign(first) or 1


def _equation(account: Account, form: Centred, reduced: Reduction, *, is_round: bool) -> Relation:
    matrix = account.quadric.quadratic
    if reduced.level and not is_round and matrices.is_diagonal(matrix):
        return _over_squares(account, form)
    # The sign that makes the right side positive or, where it is zero, the first square.
    scale = -reduced.level if reduced.level else _leading_sign(account)
    scale = matrix[0][0] if is_round else scale
    matrix = tuple(tuple(tidy(entry / scale) for entry in row) for row in matrix)
    slope, level = tuple(tidy(-entry / scale) for entry in form.slope), tidy(-form.level / scale)
    term = account.term_for(chain(form.centre, slope, [level], *matrix))
    right = w.add(*affine(term, slope, level))
    return Relation(quadratic_form(term, matrix, form.centre), "=", right)


def _over_squares(account: Account, form: Centred) -> Relation:
    """Σ ±(xⱼ − cⱼ)²/aⱼ² = 1."""
    diagonal = matrices.diagonal_of(account.quadric.quadratic)
    squares = {j: tidy(-form.level / entry) for j, entry in enumerate(diagonal) if entry != 0}
    term = account.term_for(chain(form.centre, squares.values()))
    terms: list[Expr] = []
    for j, square in squares.items():
        top = w.square(offset(term, feature(j), form.centre[j]))
        size = -square if account.sign(square) == -1 else square
        share = top if size == 1 else w.Fraction(top, term(size))
        terms.append(share if size == square else w.Neg(share))
    terms.sort(key=lambda share: isinstance(share, w.Neg))
    return Relation(w.add(*terms), "=", w.number(1))


def _measure(account: Account, form: Centred, reduced: Reduction, *, is_round: bool) -> None:
    matrix, size = account.quadric.quadratic, account.quadric.dimension
    opening = "Its centre is" if reduced.level else "Its apex is"
    account.locate(opening if reduced.rank == size else "It is symmetric about", form.centre)
    if is_round:
        radius = Axis(matrix[0][0], None).half_length(form.level, is_met=True)
        account.say("Its radius is ", *account.stated(radius), ".")
        return
    if not reduced.level:
        return
    if size == 2 and not matrices.is_diagonal(matrix) and not account.subject.parameters.symbols:
        _turned_axes(account, form, reduced.level)
    elif form.level.is_number or matrices.is_diagonal(matrix):
        _axes(account, axes.axes(matrix, reduced.rank), form, reduced.level)
    if size == 2 and reduced.positive == 1 and None not in map(account.sign, chain(*matrix)):
        lines = canonical.asymptotes(matrix, form.centre)
        term = account.term_for(v for line in lines for v in (*line.normal, line.offset))
        account.say("Its asymptotes are")
        account.display(*(Statement.of(solved(term, line)) for line in lines))


def _turned_axes(account: Account, form: Centred, level: int) -> None:
    matrix, write = account.quadric.quadratic, account.scribe.write
    turn = canonical.rotation(matrix)
    eigenvalues = [w.Group(write(value)) for value in turn.eigenvalues]
    whole = account.scribe.matrix(matrix)
    for combined, invariant in ((w.Sum, w.Trace), (w.Product, w.Det)):
        account.writer.require(
            account.writer.prover.equal(combined(tuple(eigenvalues)), invariant(whole))
        )
    side = account.sign(turn.angle) or 1
    degrees = side * turn.angle * 180 / sp.pi
    angle: Text = (write(degrees),) if degrees.is_Rational else ("about ", approximate(degrees))
    if (
        not degrees.is_Rational
        and account.keeps_exact([turn.angle])
        and is_short(turn.angle, _LONGEST_ANGLE)
    ):
        angle = (account.scribe.term(side * turn.angle, over=True), ", or ", *angle)
    sense = "anticlockwise" if side > 0 else "clockwise"
    account.say(f"Its axes are the coordinate axes turned {sense} by ", *angle, " degrees.")
    places: list[Text] = [("along the turned ", feature(j), " axis") for j in (0, 1)]
    _list_axes(account, [Axis(value, None) for value in turn.eigenvalues], places, form, level)


def _axes(account: Account, found: list[Axis], form: Centred, level: int) -> None:
    matrix = account.quadric.quadratic
    places: list[Text] = []
    if matrices.is_diagonal(matrix) and len(found) <= _MOST_PLACED:
        places = [("along ", feature(j)) for j, row in enumerate(matrix) if row[j] != 0]
    elif matrices.is_diagonal(matrix):
        account.say("Its axes are parallel to the coordinate axes.")
    elif found and all(axis.direction for axis in found):
        vectors = [w.Name("v", w.Shape.COLUMN, feature=str(k + 1)) for k in range(len(found))]
        account.say("Its axes have the directions")
        directions = (axis.direction or () for axis in found)
        account.display(*map(account.vector, vectors, directions))
        places = [("along ", vector) for vector in vectors]
    else:
        account.say(
            "Its axes are parallel to the eigenvectors of the matrix of its quadratic terms."
        )
    _list_axes(account, found, places, form, level)


def _list_axes(
    account: Account, found: list[Axis], places: list[Text], form: Centred, level: int
) -> None:
    """A transverse axis meets the quadric, and a conjugate one does not."""
    groups: dict[bool, list[Text]] = {True: [], False: []}
    in_decimals = not places and form.level.is_number
    for index, axis in enumerate(found):
        is_met = account.sign(exactly(axis.eigenvalue)) != level
        length = axis.half_length(form.level, is_met=is_met)
        size = (
            (approximate(length),) if in_decimals and length.is_number else account.stated(length)
        )
        groups[is_met].append((*size, " ", *places[index]) if places else size)
    for is_met, lengths in groups.items():
        kind = ("transverse " if is_met else "conjugate ") * bool(groups[False])
        if lengths:
            what = "semi-axis is " if len(lengths) == 1 else "semi-axes are "
            account.say(f"Its {kind}{what}", "about " * in_decimals, *listed(lengths), ".")
