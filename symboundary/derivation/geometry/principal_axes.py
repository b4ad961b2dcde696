"""The principal axes of a quadric with a centre, and its standard form along them."""

import sympy as sp

from symboundary.derivation.geometry import shown_values
from symboundary.derivation.geometry.boundary_writer import BoundaryWriter, feature, offset
from symboundary.document.blocks import Text, listed
from symboundary.document.number_style import TermWriter
from symboundary.exact import matrices
from symboundary.exact.matrices import Vector
from symboundary.exact.readable import is_short, square_root
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Expr, Relation
from symboundary.proof.theorems import Theorem
from symboundary.regions import axes, canonical
from symboundary.regions.axes import PrincipalAxis
from symboundary.regions.reduction import Centred, Reduction

_LONGEST_ANGLE = 16
_SHORT_COSINE = 8
_MOST_PLACED = 6


def describe(account: BoundaryWriter, form: Centred, reduced: Reduction, *, is_round: bool) -> None:
    """`form` has been checked, and its level is not zero."""
    matrix, level = account.quadric.quadratic, reduced.level or 0
    if is_round:
        radius = PrincipalAxis(matrix[0][0], None).half_length(form.level, is_met=True)
        reach = _reaches(account, form, radius, account.scribe.write(matrix[0][0]), is_met=True)
        account.say("Its radius is ", *account.witness.stated((radius,), reach), ".")
    elif matrices.is_diagonal(matrix):
        found = axes.axes(matrix, reduced.rank)
        used = [j for j, row in enumerate(matrix) if row[j] != 0]
        places: list[Text] = [(" along ", feature(j)) for j in used]
        if len(found) > _MOST_PLACED:
            account.say("Its axes are parallel to the coordinate axes.")
            places = [()] * len(found)
        curvatures = [account.scribe.write(matrix[j][j]) for j in used]
        _semi_axes(account, form, level, found, places, curvatures)
    elif len(matrix) == 2 and not account.subject.parameters.symbols:
        _turned(account, form, level)
    elif form.level.is_number:
        _tilted(account, form, level, axes.axes(matrix, reduced.rank))


def over_squares(
    account: BoundaryWriter, term: TermWriter, shares: list[tuple[Expr, sp.Expr]]
) -> Relation:
    """Σ ±u²/|s| = 1, for each coordinate u with its signed square s."""
    terms: list[Expr] = []
    for coordinate, square in shares:
        size, top = -square if account.sign(square) == -1 else square, w.square(coordinate)
        share = top if size == 1 else w.Fraction(top, term(size))
        terms.append(share if size == square else w.Neg(share))
    terms.sort(key=lambda share: isinstance(share, w.Neg))
    return Relation(w.add(*terms), "=", w.number(1))


def _turned(account: BoundaryWriter, form: Centred, level: int) -> None:
    turn = canonical.rotation(account.quadric.quadratic)
    found = [
        PrincipalAxis(turn.eigenvalues[0], (sp.S.One, turn.tangent)),
        PrincipalAxis(turn.eigenvalues[1], (-turn.tangent, sp.S.One)),
    ]
    side = account.sign(turn.angle) or 1
    sense = "anticlockwise" if side > 0 else "clockwise"
    angle = _angle(account, side * turn.angle, side * turn.tangent)
    account.say(f"Turning the axes {sense} by ", *angle, " removes the cross term:")
    coordinates = _standard_form(account, form, found, [w.Name("u"), w.Name("v")])
    places: list[Text] = [(" along ", name) for name in coordinates]
    _semi_axes(account, form, level, found, places, _curvatures(account, found))


def _angle(account: BoundaryWriter, radians: sp.Expr, tangent: sp.Expr) -> Text:
    degrees, write = radians * 180 / sp.pi, account.scribe.write
    measured = w.Fraction(w.times(w.number(180), w.Arctan(write(tangent))), w.Pi())
    witness = account.writer.kernel.close(write(degrees), measured)
    if degrees.is_Rational:
        return account.writer.value(write(degrees), witness=witness), " degrees"
    rounded = account.writer.value(write(degrees), w.Rounded(write(degrees)), witness=witness)
    if not account.style.keeps_exact([radians], _LONGEST_ANGLE):
        return "about ", rounded.result, " degrees"
    exact = account.scribe.term(radians, over=True)
    witness = account.writer.kernel.close(exact, w.Arctan(write(tangent)))
    return account.writer.value(exact, witness=witness), ", or about ", rounded.result, " degrees,"


def _tilted(account: BoundaryWriter, form: Centred, level: int, found: list[PrincipalAxis]) -> None:
    directions = [axis.direction for axis in found if axis.direction]
    if not found or len(directions) < len(found):
        account.say(
            "Its axes are parallel to the eigenvectors of the matrix of its quadratic terms."
        )
        return _semi_axes(account, form, level, found, [()] * len(found), None)
    indices = [str(k) for k in range(1, len(found) + 1)]
    curvatures = _curvatures(account, found)
    if shown_values.are_rounded([form.level, *(axis.eigenvalue for axis in found)]):
        along = [w.Name("v", w.Shape.COLUMN, feature=k) for k in indices]
        account.say("The cross terms vanish in coordinates along the directions")
        account.show(
            *map(account.writer.definition, map(account.vector, along, directions)), key=True
        )
    else:
        along = [w.Name("u", feature=k) for k in indices]
        account.say("Turning the axes removes the cross terms:")
        _standard_form(account, form, found, along)
    places: list[Text] = [(" along ", name) for name in along]
    return _semi_axes(account, form, level, found, places, curvatures)


def _standard_form(
    account: BoundaryWriter, form: Centred, found: list[PrincipalAxis], letters: list[w.Name]
) -> list[w.Name]:
    """The equation in coordinates along exact axes, and then those coordinates."""
    units = [_unit(account, axis.direction or ()) for axis in found]
    is_neat = all(is_short(entry, _SHORT_COSINE) for unit in units for entry in unit)
    turn = account.style.term_writer(form.centre) if is_neat else account.scribe.rounded
    offsets = [offset(turn, feature(j), value) for j, value in enumerate(form.centre)]
    coordinates = [
        w.Named(name, w.add(*(turn(c, x) for c, x in zip(unit, offsets, strict=True) if c != 0)))
        for name, unit in zip(letters, units, strict=True)
    ]
    squares = [-form.level / axis.eigenvalue for axis in found]
    squares = list(map(tidy, squares)) if is_neat else squares
    term = account.style.term_writer(squares) if is_neat else account.scribe.rounded
    equation = over_squares(account, term, list(zip(coordinates, squares, strict=True)))
    account.show(account.proved(equation), end=",", key=True)
    account.say("where")
    account.show(*map(account.writer.definition, coordinates), key=True)
    return letters


def _unit(account: BoundaryWriter, direction: Vector) -> Vector:
    square = sp.Add(*(entry**2 for entry in direction))
    length = (
        square_root(square) if square.is_Rational else sp.Pow(square, sp.S.Half, evaluate=False)
    )
    return tuple(entry / length for entry in direction)


def _curvatures(account: BoundaryWriter, found: list[PrincipalAxis]) -> list[Expr]:
    """vᵀAv / vᵀv for each axis, whose direction v is shown to be an eigenvector."""
    matrix, curvatures = account.scribe.matrix(account.quadric.quadratic), list[Expr]()
    for axis in found:
        v = account.witness.point(axis.direction or ())
        curvature = w.Fraction(w.times(w.Transpose(v), matrix, v), w.times(w.Transpose(v), v))
        # The shift sets the scale against which a small eigenvalue's residue is judged.
        shift = w.times(w.number(2), w.Sqrt(w.Trace(w.times(matrix, matrix))), v)
        left, right = w.times(matrix, v), w.times(curvature, v)
        account.writer.kernel.close(w.add(left, shift), w.add(right, shift))
        curvatures.append(curvature)
    return curvatures


def _reaches(
    account: BoundaryWriter, form: Centred, length: sp.Expr, curvature: Expr, *, is_met: bool
) -> Theorem:
    """A semi-axis of length a has a²λ = −level if it meets the quadric, and otherwise +level."""
    kernel, size, level = account.writer.kernel, *map(account.witness.number, (length, form.level))
    kernel.compare(size, ">=", w.number(0))
    left, right = w.times(w.square(size), curvature), w.Neg(level) if is_met else level
    return account.witness.agrees(left, right, length)


def _reach_together(
    account: BoundaryWriter, form: Centred, lengths: list[tuple[sp.Expr, bool]]
) -> Theorem:
    """Where no directions are known, the eigenvalues must give the traces of A and of A²."""
    witness, matrix = account.witness, account.scribe.matrix(account.quadric.quadratic)
    sizes = [
        w.Fraction(witness.number(form.level), w.square(witness.number(a))) for a, _ in lengths
    ]
    roots = [
        w.Neg(size) if is_met else size for size, (_, is_met) in zip(sizes, lengths, strict=True)
    ]
    kernel, scale = account.writer.kernel, w.times(w.number(2), w.add(*map(w.Abs, sizes)))
    kernel.close(w.add(*roots, scale), w.add(w.Trace(matrix), scale))
    if len(roots) == account.quadric.dimension:
        kernel.close(w.times(*roots), w.Det(matrix))
    return kernel.close(w.add(*map(w.square, roots)), w.Trace(w.times(matrix, matrix)))


def _semi_axes(
    account: BoundaryWriter,
    form: Centred,
    level: int,
    found: list[PrincipalAxis],
    places: list[Text],
    curvatures: list[Expr] | None,
) -> None:
    """A transverse axis meets the quadric, and a conjugate one does not."""
    met = [account.sign(shown_values.exactly(axis.eigenvalue)) != level for axis in found]
    lengths = [
        (axis.half_length(form.level, is_met=m), m) for axis, m in zip(found, met, strict=True)
    ]
    if curvatures is not None:
        pairs = zip(lengths, curvatures, strict=True)
        proofs = [_reaches(account, form, a, curvature, is_met=m) for (a, m), curvature in pairs]
    else:
        proofs = [_reach_together(account, form, lengths)] * len(found) if found else []
    groups: dict[bool, list[Text]] = {True: [], False: []}
    for (length, is_met), place, proof in zip(lengths, places, proofs, strict=True):
        # A long list says "about" once.
        hedge = "about " if place or not groups[is_met] else ""
        # Roots of logarithms spoil a line of text, and their squares are in the equation above.
        is_long = length.has(sp.log) and length.has(sp.Add)
        stated = account.witness.stated((length,), proof, hedge=hedge, once=is_long)
        groups[is_met].append((*stated, *place))
    for is_met, own in groups.items():
        kind = "" if all(met) else "transverse " if is_met else "conjugate "
        if own:
            what = "semi-axis is " if len(own) == 1 else "semi-axes are "
            account.say(f"Its {kind}{what}", *listed(own), ".")
