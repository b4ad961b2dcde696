"""What the report says of a claim that neither holds nor is shown to be wrong.

A step of a derivation about the classes is undecided, any other display of a Gaussian passage is a
note, and the rest is only counted.
"""

from dataclasses import replace

from symboundary.checking.claims.claim import PASSED_OVER, Claim, Formula
from symboundary.checking.claims.links import Link
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.passages.scopes import PassageLine
from symboundary.checking.report import NOTE, UNDECIDED
from symboundary.checking.translation.context import OtherTopic
from symboundary.reading import cues
from symboundary.reading.statements import Side


def _is_on_topic(formula: Formula) -> bool:
    """Whether a step from it deserves attention if it cannot be decided."""
    notes = formula.notes
    if notes.labels and (notes.means or notes.has_x):
        return cues.GAUSSIAN in formula.env.said
    return notes.has_x and not (notes.unknowns or notes.has_probability)


def entered(
    claim: Claim, line: PassageLine, remark: str = "there is nothing to compare it with"
) -> Claim:
    """The claim, with what becomes of a display: a note if it is Gaussian, and else a count."""
    if not line.statement.display:
        return claim
    is_gaussian = cues.GAUSSIAN in line.env.said
    return replace(claim, otherwise=NOTE if is_gaussian else PASSED_OVER, remark=remark)


def step(claim: Claim, link: Link) -> Claim:
    """The claim of a sign in a chain, to be undecided if it is about classes or is arithmetic."""
    old, new = link.old.notes, link.new.notes
    is_gaussian = cues.GAUSSIAN in link.line.env.said
    is_arithmetic = is_gaussian and not any(n.unknowns or n.has_x or n.means for n in (old, new))
    if (_is_on_topic(link.old) and (is_gaussian or new.has_x)) or is_arithmetic:
        return replace(claim, otherwise=UNDECIDED)
    return entered(replace(claim, otherwise=PASSED_OVER), link.line, remark="")


def relation(claim: Claim, line: PassageLine) -> Claim:
    """The claim of an equation or an inequality, to be undecided if an arrow leads to it."""
    first = claim.checks[0] if claim.checks else None
    follows = first and first.old.span and first.evidence and _is_on_topic(first.old)
    if follows and line.statement.joiner == "⇔" and cues.GAUSSIAN in line.env.said:
        return replace(claim, otherwise=UNDECIDED)
    return entered(claim, line, "it is taken as a starting point")


def unread(
    line: PassageLine, side: Side, new: Formula | None, old: Formula | None, is_first: bool
) -> Claim:
    """The claim of a side that cannot be read: undecided if it carries on a derivation."""
    problem = new.problem if new else None
    claim = Claim(side.span, line.env, otherwise=PASSED_OVER, remark=str(problem or side.problem))
    is_step = old and _is_on_topic(old) and not (is_first and v.head_of(old.node))
    if is_step and not (side.is_other_topic or isinstance(problem, OtherTopic)):
        return replace(claim, otherwise=UNDECIDED)
    return entered(claim, line, claim.remark)
