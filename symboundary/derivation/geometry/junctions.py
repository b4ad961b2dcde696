"""Tables of the junctions in the plane, and of the parts of each boundary that are seen."""

from collections.abc import Iterable

import sympy as sp

from symboundary.derivation.geometry import shown_values
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text, listed
from symboundary.document.quantities import ZERO
from symboundary.document.writer import Writer
from symboundary.exact import matrices
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.expressions import written as w
from symboundary.regions.arrangement import Pair
from symboundary.regions.surface import MOST_HIDERS, SurfacePart

_SIMPLE_DENOMINATOR = 1000
# A direction is given in whole numbers up to this, and otherwise with the longer entry 1.
_LONGEST_STEP = 99


def decisions(subject: WorkedModel, indices: Iterable[int], conjunction: str = "and") -> Text:
    return tuple(listed([(subject.decision(k),) for k in indices], conjunction))


def _in_a_cell(subject: WorkedModel, indices: Iterable[int]) -> Text:
    return tuple(span for k in indices for span in (", ", subject.decision(k)))[1:]


def describe(writer: Writer, subject: WorkedModel) -> None:
    with subject.style.checkable(writer):
        _junctions(writer, subject)
        _parts(writer, subject)


def _junction(index: int) -> w.Name:
    return w.Name("J", feature=str(index + 1))


def _junctions(writer: Writer, subject: WorkedModel) -> None:
    witness, rows = Witness(writer, subject), []
    for index, junction in enumerate(subject.surface.junctions):
        first, *others = junction.classes
        ties = [witness.tie(first, other, junction.point) for other in others]
        place = witness.stated(junction.point, ties[0])
        rows.append([(_junction(index),), _in_a_cell(subject, junction.classes), place])
    if rows:
        where = "one junction:" if len(rows) == 1 else "these junctions:"
        writer.say(f"The regions meet at {where}", key=True, fresh=True)
        writer.table([("Junction",), ("Regions",), ("Point",)], rows, key=True)
    elif len(subject.labels) > 2:
        writer.say("There is no point at which three regions meet.", key=True, fresh=True)


def _parts(writer: Writer, subject: WorkedModel) -> None:
    found = subject.surface
    shown = {pair: parts for pair, parts in found.parts.items() if parts}
    if not any(found.hidden_by[pair] for pair in shown):
        for pair in shown:
            between = ("All of the boundary between ", *decisions(subject, pair))
            writer.say(*between, " is on the decision surface.", key=True)
        return
    rows: list[list[Text]] = []
    for pair, parts in shown.items():
        if not (hiding := found.hidden_by[pair]):
            rows.append([_in_a_cell(subject, pair), ("all of it",), ()])
            continue
        by = decisions(subject, hiding, "or") if len(hiding) <= MOST_HIDERS else ("others",)
        first, *others = (_stretch(writer, subject, pair, part) for part in parts)
        rows += [[_in_a_cell(subject, pair), first, by], *([(), text, ()] for text in others)]
    writer.say("The decision surface has these parts of the boundaries:", key=True, fresh=True)
    writer.table([("Classes",), ("Part",), ("Rest hidden by",)], rows, key=True)


def _stretch(writer: Writer, subject: WorkedModel, pair: Pair, part: SurfacePart) -> Text:
    ends, witness = list(map(_junction, part.ends)), Witness(writer, subject)
    if len(ends) == 2 and part.is_straight:
        return "segment from ", ends[0], " to ", ends[1]
    if ends and subject.shapes.quadric(pair).is_linear:
        return "ray from ", ends[0], " in the direction ", *_direction(writer, subject, pair, part)
    point = _simplest(subject, pair, part.through)
    through = (" through ", *witness.stated(point, witness.tie(*pair, point)))
    if len(ends) == 2:
        return "arc from ", ends[0], " to ", ends[1], *through
    if ends:
        return f"{'ray' if part.is_straight else 'unbounded arc'} from ", ends[0], *through
    return f"whole {'line' if part.is_straight else 'branch'}", *through


def _direction(writer: Writer, subject: WorkedModel, pair: Pair, part: SurfacePart) -> Text:
    """Of a ray on a flat boundary: square to the normal, and toward the ray's known point."""
    normal, witness = subject.shapes.quadric(pair).linear, Witness(writer, subject)
    start, through = (
        tuple(map(shown_values.exactly, point))
        for point in (subject.surface.junctions[part.ends[0]].point, part.through)
    )
    along = normal[1], -normal[0]
    side = sign(matrices.dot(along, through) - matrices.dot(along, start)) or 0
    longest = along[sign(along[1] ** 2 - along[0] ** 2) == 1]
    scale = (sign(longest) or 1) * longest
    if matrices.is_rational(along) and scale <= _LONGEST_STEP * abs(sp.gcd_list(along)):
        scale = abs(sp.gcd_list(along))
    direction = tuple(side * entry / scale for entry in along)
    arrow = witness.point(direction)
    writer.kernel.equal(w.times(w.Transpose(subject.scribe.column(normal)), arrow), ZERO)
    onward = w.times(w.Transpose(arrow), w.minus(witness.point(through), witness.point(start)))
    return witness.stated(direction, writer.kernel.compare(onward, ">", ZERO))


def _simplest(subject: WorkedModel, pair: Pair, point: Vector) -> Vector:
    """The exact point that a rounded one stands for, if that is a simple one."""
    near = tuple(map(shown_values.exactly, point))
    simple = tuple(value.limit_denominator(_SIMPLE_DENOMINATOR) for value in near)
    is_same = all(abs(a - b) <= abs(a) / 10**13 for a, b in zip(near, simple, strict=True))
    return simple if is_same and sign(subject.shapes.quadric(pair).at(simple)) == 0 else point
