"""What a worked derivation says about the shape of a boundary and the regions of a model."""

from contextlib import suppress

from symboundary.algebra.rational import Undecidable
from symboundary.algebra.written import Expr
from symboundary.derivation.geometric import errors, regions, shapes
from symboundary.derivation.geometric.account import Account
from symboundary.derivation.subject import Subject
from symboundary.derivation.writer import Unproved, Writer


def describe_boundary(
    writer: Writer, subject: Subject, pair: tuple[int, int], difference: Expr
) -> None:
    """`difference` has just been shown, and equals `subject.boundaries[pair]`."""
    account = Account(writer, subject, pair, difference)
    try:
        with writer.attempt():
            shapes.describe(account)
    except (Unproved, Undecidable):
        # The difference stands proved, even where its canonical form is beyond the prover.
        shapes.name_alone(account)


def describe_model(writer: Writer, subject: Subject) -> None:
    """Follows the last pair. What cannot be proved is left unsaid."""
    describe = errors.describe if len(subject.parameters.classes) == 2 else regions.describe
    with suppress(Unproved, Undecidable), writer.attempt():
        describe(writer, subject)
