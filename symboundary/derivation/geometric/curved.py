"""Two thresholds, a parabola, and a pair of lines."""

from symboundary.algebra import matrices
from symboundary.algebra import written as w
from symboundary.algebra.constants import tidy
from symboundary.algebra.written import Expr, Relation
from symboundary.derivation.document import Statement
from symboundary.derivation.geometric.account import (
    Account,
    Term,
    affine,
    feature,
    offset,
    solved,
)
from symboundary.derivation.quantities import is_zero, named
from symboundary.geometry import canonical
from symboundary.geometry.canonical import Line, Parabola
from symboundary.geometry.readable import square_root
from symboundary.geometry.reduction import Reduction, centred


def two_points(account: Account, reduced: Reduction) -> None:
    writer, scribe = account.writer, account.scribe
    middle, square = canonical.completed_square(account.quadric)
    term = account.term_for([middle, square])
    completed = Relation(w.square(offset(term, feature(0), middle)), "=", term(square))
    writer.say("Setting this to zero and completing the square gives")
    account.show(account.proved(completed), end=",")
    writer.say("so there are two thresholds:")
    writer.say_briefly("Setting this to zero gives two thresholds:")
    reach = square_root(square)
    roots, statements = [], []
    for role, side in (("first root", -1), ("second root", 1)):
        value = middle + side * reach
        exact = scribe.write(value)
        if not reach.is_Rational:
            radical = scribe.write(reach)
            exact = w.add(*affine(scribe.term, (), middle), radical if side > 0 else w.Neg(radical))
        forms = [exact] * (account.keeps_exact([middle, square]) or not value.is_number)
        if value.is_number and not (value.is_Integer and forms):
            forms.append(w.Rounded(exact))
        roots.append(root := named(role, exact))
        statements.append(Statement(root, tuple(("=", form) for form in forms)))
    account.proved(is_zero(w.times(*(w.minus(feature(0), root) for root in roots))))
    with writer.unchecked():
        writer.show(*statements, boxed=True, end=".")
    account.sides(reduced.level or 0, "between them")


def parabola(account: Account, reduced: Reduction) -> None:
    form = canonical.parabola(account.quadric)
    opening = account.sign(form.curvature)
    if None in (opening, *map(account.sign, form.across)):
        account.say("Setting this to zero gives a parabola.")
        return account.sides_by_sign()
    account.say("Setting this to zero gives a parabola:")
    inside = -1 if reduced.positive else 1
    term = account.term_for([*form.vertex, *form.across, form.curvature])
    if 0 in form.across:
        upright = form.across[1] == 0
        account.conclude(*_along_an_axis(account, term, form, int(upright)))
        account.locate("Its vertex is", form.vertex)
        places = ("below it", "above it") if upright else ("to its left", "to its right")
        return account.sides(inside, places[opening == 1])
    along, across = (
        w.add(*affine(term, normal, tidy(-matrices.dot(normal, form.vertex))))
        for normal in (form.along, form.across)
    )
    account.conclude(Relation(along, "=", term(form.curvature, w.square(across))))
    direction = account.stated(*(opening * entry for entry in form.along))
    account.locate("Its vertex is", form.vertex)
    account.say("It opens in the direction ", *direction, ".")
    return account.sides(inside, "inside it")


def _along_an_axis(
    account: Account, term: Term, form: Parabola, height: int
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


def two_lines(account: Account, reduced: Reduction) -> None:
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
    term = account.term_for(v for line in lines for v in (*line.normal, line.offset))
    account.say(f"This factors, so the boundary is a pair of {kind} lines:")
    account.conclude(
        is_zero(w.times(*sorted((_factor(term, line) for line in lines), key=_is_sum)))
    )
    account.say("They are")
    account.display(*(Statement.of(solved(term, line)) for line in lines))
    if not cross:
        return account.sides(reduced.level or 0, "between them")
    account.locate("They cross at", form.centre)
    side = account.sign(matrix[1][1]) or account.sign(matrix[0][1]) or 0
    return account.sides(side, "at which the two factors have the same sign")


def _is_sum(expression: Expr) -> bool:
    return isinstance(expression, w.Sum)


def _factor(term: Term, line: Line) -> Expr:
    equation = solved(term, line)
    if equation.right == w.number(0):
        return equation.left
    return w.add(equation.left, w.negate(equation.right))
