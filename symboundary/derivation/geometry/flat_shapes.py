"""A threshold, a line or a hyperplane."""

from dataclasses import replace

from symboundary.derivation.geometry import symbolic_shapes
from symboundary.derivation.geometry.boundary_writer import BoundaryWriter, feature, moved, solved
from symboundary.document.blocks import Text
from symboundary.document.quantities import ZERO, is_zero
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Shape
from symboundary.regions import canonical
from symboundary.regions.canonical import Line

_MOST_SOLVED, _MOST_COORDINATES = 6, 30
_NAMES = ("one threshold", "a line", "a plane", "a hyperplane")
_CAUSES = {
    (True, False): "The priors",
    (False, True): "The losses",
    (True, True): "The priors and losses",
}


def describe(account: BoundaryWriter) -> None:
    quadric = account.quadric
    opening = f"Setting this to zero gives {_NAMES[min(quadric.dimension, 4) - 1]}"
    is_short = account.style.fits(c for c, _ in quadric.monomials() if not c.is_number)
    if is_short and quadric.dimension <= _MOST_SOLVED:
        account.say(f"{opening}:")
        _solve(account)
    elif (
        is_short
        and quadric.dimension <= _MOST_COORDINATES
        and not account.subject.parameters.symbols
    ):
        account.say(f"{opening},")
        _through_a_point(account)
    else:
        is_sure = any(map(account.sign, quadric.linear))
        account.say(f"{opening}." if is_sure else f"{opening}, unless the means are equal.")
        account.sides_by_sign()
    if is_short and max(account.pair) < len(account.subject.labels):
        _relate_to_means(account)


def _solve(account: BoundaryWriter) -> None:
    quadric = account.quadric
    line = Line.of(quadric.linear, -quadric.constant, account.conditions)
    equation = solved(account.style.term_writer([*line.normal, line.offset]), line)
    account.conclude(equation, solved(account.scribe.rounded, line).right)
    slope, beyond = quadric.linear[line.solved], replace(equation, comparison=">")
    where: Text = ("at which ", feature(line.solved), " is larger than this")
    if quadric.dimension <= 2:
        where = ("above it" if line.solved else "to the right of it",)
    symbolic_shapes.sides(account, slope, where, beyond)


def _through_a_point(account: BoundaryWriter) -> None:
    """wᵀ(x − x₀) = 0, where x₀ is on the line through the means."""
    point = canonical.crossing(account.quadric, *_means(account))
    weight = account.vector(w.Name("weight", Shape.COLUMN), account.quadric.linear)
    origin = account.vector(w.Name("origin", Shape.COLUMN), point)
    equation = is_zero(w.times(w.Transpose(weight), w.minus(names.point(), origin)))
    account.show(account.proved(equation), boxed=True, end=",")
    account.say("with")
    account.show(*map(account.writer.definition, (weight, origin)), key=True)
    account.sides(1, ("on the side that ", weight, " faces"), moved(point, account.quadric.linear))


def _means(account: BoundaryWriter) -> list[Vector]:
    """Of the two classes; rejection has a flat boundary only in a model of two."""
    classes = account.subject.parameters.classes
    return [classes[k].mean for k in (account.pair if max(account.pair) < len(classes) else (0, 1))]


def _relate_to_means(account: BoundaryWriter) -> None:
    quadric, (first, second) = account.quadric, _means(account)
    middle = canonical.midpoint(first, second)
    account.writer.kernel.equal(_between(account, first, middle), _between(account, middle, second))
    lean = account.sign(tidy(quadric.at(middle)))
    is_square = _is_perpendicular(account, first, second) if quadric.dimension > 1 else None
    if lean == 0:
        account.on_boundary(middle)
    if is_square and lean == 0:
        return account.say(
            "The boundary is the perpendicular bisector of the segment between the means."
        )
    it = "the threshold" if quadric.dimension == 1 else "the boundary"
    if is_square is not None:
        verb = "is" if is_square else "is not"
        account.say(f"The boundary {verb} perpendicular to the line through the means.")
        it = "it"
    if lean == 0:
        verb = "is" if quadric.dimension == 1 else "passes through"
        account.say(f"{it.capitalize()} {verb} the midpoint of the means.")
    elif lean:
        ahead, behind = account.leading(lean)
        account.witness.prefers(ahead, behind, middle)
        moves = f" move {it} from the midpoint of the means, so as to enlarge the side of "
        account.say(_cause(account), moves, account.subject.ref(ahead), ".")
    if (
        lean != 0
        and 1 < quadric.dimension <= _MOST_SOLVED
        and any(map(account.sign, quadric.linear))
    ):
        _crossing(account, first, second)
    return None


def _cause(account: BoundaryWriter) -> str:
    parameters, (first, second) = account.subject.parameters, account.pair
    stakes = parameters.risk_difference(first, second)
    gaps = parameters.classes[first].prior - parameters.classes[second].prior, sum(stakes)
    return _CAUSES[account.sign(gaps[0]) != 0, account.sign(gaps[1]) != 0]


def _crossing(account: BoundaryWriter, first: Vector, second: Vector) -> None:
    point = canonical.crossing(account.quadric, first, second)
    if not account.style.fits(value for value in point if not value.is_number):
        return
    offset, step = (_between(account, end, second) for end in (point, first))
    account.writer.kernel.equal(_squared_area(offset, step), ZERO)
    account.locate("It meets the line through the means at", point, account.on_boundary(point))


def _is_perpendicular(account: BoundaryWriter, first: Vector, second: Vector) -> bool | None:
    normal, step = account.quadric.linear, moved(first, (-value for value in second))
    answer = canonical.are_parallel(normal, step, account.conditions)
    if answer is not None:
        area = _squared_area(account.scribe.column(normal), _between(account, first, second))
        account.writer.kernel.compare(area, "=" if answer else "!=", ZERO)
    return answer


def _between(account: BoundaryWriter, end: Vector, start: Vector) -> w.Expr:
    return w.minus(account.scribe.column(end), account.scribe.column(start))


def _squared_area(u: w.Expr, v: w.Expr) -> w.Expr:
    """Of the parallelogram on two vectors: zero exactly if they are parallel."""
    uu, vv, uv = (w.Group(w.times(w.Transpose(a), b)) for a, b in ((u, u), (v, v), (u, v)))
    return w.minus(w.times(uu, vv), w.square(uv))
