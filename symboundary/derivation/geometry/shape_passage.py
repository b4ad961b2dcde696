"""The name of a boundary, and then its details."""

from symboundary.derivation.geometry import (
    centred_shapes,
    curved_shapes,
    flat_shapes,
    symbolic_shapes,
)
from symboundary.derivation.geometry.boundary_writer import BoundaryWriter
from symboundary.derivation.geometry.shown_values import noun
from symboundary.expressions.written import Relation
from symboundary.regions.quadric_kinds import signs_taken

_DETAILS = {
    "two points": curved_shapes.two_points,
    "parabola": curved_shapes.parabola,
    "intersecting lines": curved_shapes.two_lines,
    "parallel lines": curved_shapes.two_lines,
}


def describe(account: BoundaryWriter) -> Relation | None:
    """Returns the plainest exact equation that it has shown, if any."""
    name = None
    with account.writer.optional("the shape of the boundary") as passage:
        name = account.subject.shapes.name(account.pair)
    if not passage.left_out:
        with account.writer.optional("the canonical form of the boundary") as passage:
            _details(account, name)
            return account.equation
    # The difference stands proved, even where the rest is beyond the prover.
    ending = f"; it is {noun(name)}." if name and name != "everywhere" else "."
    account.say(f"The boundary is where this is zero{ending}")
    if not (account.quadric.is_linear and name in ("empty", "everywhere")):
        account.sides_by_sign()
    return None


def _details(account: BoundaryWriter, name: str | None) -> None:
    quadric, reduced = account.quadric, account.subject.shapes.reduction(account.pair)
    if quadric.is_linear and any(account.sign(entry) != 0 for entry in quadric.linear):
        return flat_shapes.describe(account)
    if reduced is None or name is None:
        return symbolic_shapes.describe(account, reduced)
    if name == "everywhere":
        ending = ("Ties go to ", account.subject.decision(min(account.pair)), ".")
        return account.say("This is zero everywhere, so every point is a tie. ", *ending)
    if len(signs_taken(reduced)) < 2:
        return centred_shapes.one_sided(account, reduced, name)
    if name in _DETAILS and account.style.fits(
        c for c, _ in quadric.monomials() if not c.is_number
    ):
        return _DETAILS[name](account, reduced)
    return centred_shapes.describe(account, reduced, name)
