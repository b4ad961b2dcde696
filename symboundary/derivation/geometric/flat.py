"""A threshold, a line or a hyperplane."""

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.written import Relation, Shape
from symboundary.derivation.document import Statement
from symboundary.derivation.geometric.account import Account, solved
from symboundary.derivation.geometric.values import condition
from symboundary.derivation.quantities import is_zero, named
from symboundary.derivation.subject import fits
from symboundary.geometry import canonical
from symboundary.geometry.canonical import Line

_MOST_COORDINATES = 30


def describe(account: Account) -> None:
    quadric = account.quadric
    signs = [account.sign(entry) for entry in quadric.linear]
    proviso = "Setting" if any(signs) else "Unless the means are equal, setting"
    name = ("one threshold", "a line", "a plane", "a hyperplane")[min(quadric.dimension, 4) - 1]
    last = max(j for j, sign in enumerate(signs) if sign != 0)
    if not fits(c for c, _ in quadric.monomials() if not c.is_number):
        account.say(f"{proviso} this to zero gives {name}.")
        account.sides_by_sign()
    elif quadric.dimension == 1 or (quadric.dimension == 2 and signs[last]):
        account.say(f"{proviso} this to zero gives {name}:")
        _solve(account, last, signs[last])
        if quadric.dimension == 2:
            _through_a_point(account, "It is also", boxed=False)
    elif quadric.dimension <= _MOST_COORDINATES:
        _through_a_point(account, f"{proviso} this to zero gives {name},", boxed=True)
        account.sides(1, "on the side that ", w.Name("weight", Shape.COLUMN), " faces")
    else:
        account.say(f"Setting this to zero gives {name}.")
        account.sides_by_sign()
    _relate_to_means(account)


def _solve(account: Account, last: int, side: int | None) -> None:
    quadric = account.quadric
    line = Line.of(quadric.linear, -quadric.constant)
    equation = solved(account.term_for([*line.normal, line.offset]), line)
    account.conclude(equation, solved(account.scribe.rounded, line).right)
    if side:
        account.sides(side, "above it" if last else "to the right of it")
    else:
        slope = account.scribe.write(quadric.linear[0])
        account.say("Suppose that ", condition(slope, ">"), "; otherwise the sides are swapped.")
        account.sides(1, "to the right of it")


def _through_a_point(account: Account, opening: str, *, boxed: bool) -> None:
    """wᵀ(x − x₀) = 0, where x₀ is on the line through the means."""
    writer, quadric, scribe = account.writer, account.quadric, account.scribe
    means = [account.subject.parameters.classes[k].mean for k in account.pair]
    point = canonical.crossing(quadric, *means)
    is_exact = account.keeps_exact(point)
    columns = [scribe.column(v, rounded=not is_exact) for v in (quadric.linear, point)]
    weight, origin = map(named, ("weight", "origin"), columns, [Shape.COLUMN] * 2)
    equation: Relation = is_zero(w.times(w.Transpose(weight), w.minus(names.point(), origin)))
    with writer.unchecked():
        if boxed:
            account.say(opening)
            writer.show(account.proved(equation), boxed=True, end=",")
            account.say("with")
        else:
            account.say(opening, " ", account.proved(equation), ", with")
        account.display(*(Statement(own, (("=", own.value),)) for own in (weight, origin)))


def _relate_to_means(account: Account) -> None:
    quadric, parameters = account.quadric, account.subject.parameters
    first, second = (parameters.classes[k].mean for k in account.pair)
    weights = [parameters.weight(k) for k in account.pair]
    lean = account.sign(weights[0] - weights[1])
    step = tuple(a - b for a, b in zip(first, second, strict=True))
    square = None
    if quadric.dimension > 1:
        square = canonical.are_parallel(quadric.linear, step, account.conditions)
    if square and lean == 0:
        account.say("The boundary is the perpendicular bisector of the segment between the means.")
        return
    if square is not None:
        is_not = "is" if square else "is not"
        account.say(f"The boundary {is_not} perpendicular to the line through the means.")
    it = (
        "It"
        if square is not None
        else "The threshold"
        if quadric.dimension == 1
        else "The boundary"
    )
    if lean == 0:
        verb = "is" if quadric.dimension == 1 else "passes through"
        account.say(f"{it} {verb} the midpoint of the means.")
    elif lean:
        cause = "The priors" if parameters.loss is None else "The priors and losses"
        moved = it.lower() + " from the midpoint of the means, so as to enlarge the side of "
        account.say(f"{cause} move {moved}", account.winner(lean), ".")
