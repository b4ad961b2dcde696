"""Two thresholds, a parabola, and a pair of lines."""

from dataclasses import replace

import sympy as sp

from symboundary.derivation.geometry.boundary_writer import (
    BoundaryWriter,
    affine,
    factor,
    feature,
    moved,
    offset,
    solved,
)
from symboundary.document.number_style import Inline, TermWriter
from symboundary.document.quantities import ZERO, is_zero, named
from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import square_root
from symboundary.exact.tidy import tidy
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.regions import canonical
from symboundary.regions.canonical import Line, Parabola
from symboundary.regions.reduction import Reduction, centred

_PLACES = {
    (0, 1): "above it",
    (0, -1): "below it",
    (1, 0): "to its right",
    (-1, 0): "to its left",
}


def two_points(account: BoundaryWriter, reduced: Reduction) -> None:
    writer = account.writer
    middle, square = canonical.completed_square(account.quadric)
    term = account.style.term_writer([middle, square])
    completed = Relation(w.square(offset(term, feature(0), middle)), "=", term(square))
    writer.say(f"Setting this to zero{' and completing the square' if middle else ''} gives")
    account.show(account.proved(completed), end=",")
    writer.say("so there are two thresholds:")
    writer.say_briefly("Setting this to zero gives two thresholds:")
    reach = square_root(square)
    # Among more decisions, t₁, t₂, … are the thresholds of the regions.
    is_free = account.is_alone and "t" not in map(str, account.subject.parameters.symbols)
    roles = ("t_1", "t_2") if is_free else ("first root", "second root")
    roots = [
        named(role, _root(account, middle, side, reach))
        for role, side in zip(roles, (-1, 1), strict=True)
    ]
    factored = account.proved(is_zero(w.times(*(w.minus(feature(0), root) for root in roots))))
    theorems = []
    for root, value in zip(roots, (middle - reach, middle + reach), strict=True):
        is_plain = account.style.inline((value,)) is Inline.EXACT
        decimals = [] if is_plain else [w.Rounded(root.value)]
        theorem = writer.definition(root, *decimals, witness=factored)
        theorems.append(
            theorem if account.style.keeps_exact([middle, square]) else theorem.only(0, -1)
        )
    account.show(*theorems, boxed=True)
    account.sides(reduced.level or 0, ("between them",), replace(completed, comparison="<"))


def _root(account: BoundaryWriter, middle: sp.Expr, side: int, reach: sp.Expr) -> Expr:
    if reach.is_Rational:
        return account.scribe.write(middle + side * reach)
    radical = account.scribe.write(reach)
    return w.add(*affine(account.scribe.term, (), middle), radical if side > 0 else w.Neg(radical))


def parabola(account: BoundaryWriter, reduced: Reduction) -> None:
    form = canonical.parabola(account.quadric)
    opening = account.sign(form.curvature)
    if not opening or None in map(account.sign, form.across):
        account.say("Setting this to zero gives a parabola.")
        return account.sides_by_sign()
    account.say("Setting this to zero gives a parabola:")
    term = account.style.term_writer([*form.vertex, *form.across, form.curvature])
    direction = tuple(opening * entry for entry in form.along)
    if 0 in form.across:
        account.conclude(*_along_an_axis(account, term, form, int(form.across[1] == 0)))
    else:
        along, across = (
            w.add(*affine(term, normal, tidy(-matrices.dot(normal, form.vertex))))
            for normal in (form.along, form.across)
        )
        account.conclude(Relation(along, "=", term(form.curvature, w.square(across))))
    _vertex(account, form.vertex, direction)
    inside, where = -1 if reduced.positive else 1, _PLACES.get(direction, "inside it")
    return account.sides(inside, (where,), moved(form.vertex, direction))


def _vertex(account: BoundaryWriter, vertex: Vector, direction: Vector) -> None:
    """At the vertex, the gradient lies along the axis and points out of the parabola."""
    kernel, scribe, quadric = account.writer.kernel, account.scribe, account.quadric
    matrix, axis = scribe.matrix(quadric.quadratic), account.witness.point(direction)
    gradient = w.add(
        w.times(w.number(2), matrix, scribe.column(vertex)), scribe.column(quadric.linear)
    )
    kernel.equal(w.times(w.Transpose(scribe.column((direction[1], -direction[0]))), gradient), ZERO)
    kernel.equal(w.times(matrix, axis), ZERO)
    opens = kernel.compare(w.times(w.Trace(matrix), w.Transpose(axis), gradient), "<", ZERO)
    account.locate("Its vertex is", vertex, account.on_boundary(vertex))
    if direction not in _PLACES:
        account.say("It opens in the direction ", *account.witness.stated(direction, opens), ".")


def _along_an_axis(
    account: BoundaryWriter, term: TermWriter, form: Parabola, height: int
) -> tuple[Relation, Expr]:
    """Solved for the feature along its axis; and the same, multiplied out in decimals."""
    other, curvature = 1 - height, form.curvature
    middle, top = form.vertex[other], form.vertex[height]
    square = term(curvature, w.square(offset(term, feature(other), middle)))
    coefficients = (curvature, -2 * curvature * middle, curvature * middle**2 + top)
    monomials = [
        (c, (other,) * (2 - k)) for k, c in enumerate(coefficients) if account.sign(c) != 0
    ]
    equation = Relation(feature(height), "=", w.add(square, *affine(term, (), top)))
    return equation, account.scribe.polynomial(monomials, rounded=True)


def two_lines(account: BoundaryWriter, reduced: Reduction) -> None:
    matrix = account.quadric.quadratic
    form = centred(account.quadric, account.conditions)
    cross = reduced.rank == 2
    kind = "intersecting" if cross else "parallel"
    if None in (account.sign(entry) for row in matrix for entry in row):
        account.say(f"Setting this to zero gives a pair of {kind} lines.")
        return account.sides_by_sign()
    if cross:
        lines = canonical.asymptotes(matrix, form.centre)
    else:
        lines = canonical.parallel_lines(matrix, form.centre, form.level)
    term = term_for_lines(account, lines)
    product = w.times(*sorted((factor(term, line) for line in lines), key=_is_sum))
    account.say(f"This factors, so the boundary is a pair of {kind} lines:")
    account.conclude(is_zero(product))
    account.say("They are")
    show_lines(account, lines)
    if not cross:
        return account.sides(reduced.level or 0, ("between them",), Relation(product, "<", ZERO))
    for line in lines:
        account.writer.kernel.equal(_at(account, factor(term, line), form.centre), ZERO)
    account.locate("They cross at", form.centre, account.on_boundary(form.centre))
    side = account.sign(matrix[1][1]) or account.sign(matrix[0][1]) or 0
    where = "at which the two factors have the same sign"
    return account.sides(side, (where,), Relation(product, ">", ZERO))


def term_for_lines(account: BoundaryWriter, lines: tuple[Line, ...]) -> TermWriter:
    return account.style.term_writer(v for line in lines for v in (*line.normal, line.offset))


def show_lines(account: BoundaryWriter, lines: tuple[Line, ...]) -> None:
    """Each is where one factor of a product, which has been proved, is zero."""
    term, kernel = term_for_lines(account, lines), account.writer.kernel
    each = (kernel.equivalent(is_zero(factor(term, line)), solved(term, line)) for line in lines)
    account.show(*each, key=True)


def _at(account: BoundaryWriter, expression: Expr, point: Vector) -> Expr:
    return names.at(expression, list(map(account.witness.number, point)))


def _is_sum(expression: Expr) -> bool:
    return isinstance(expression, w.Sum)
