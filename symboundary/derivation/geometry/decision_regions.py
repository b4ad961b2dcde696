"""The region of each decision: intervals on a line, and otherwise inequalities."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from symboundary.derivation.geometry import exponentials, junctions
from symboundary.derivation.geometry.junctions import decisions
from symboundary.derivation.geometry.point_witnesses import Witness
from symboundary.derivation.worked_model import WorkedModel
from symboundary.document.blocks import Text, listed
from symboundary.document.quantities import ZERO, is_zero
from symboundary.document.writer import Writer
from symboundary.exact.constants import sign
from symboundary.expressions import names
from symboundary.expressions import written as w
from symboundary.expressions.written import Comparison, Relation
from symboundary.proof.prover import Verdict
from symboundary.proof.theorems import Theorem
from symboundary.regions.arrangement import Pair
from symboundary.regions.exponential_sums import Root
from symboundary.regions.pair_quadrics import dominant, is_quadric
from symboundary.regions.quadric_kinds import signs_taken

# With more decisions than these, the inequalities, and then the hidden pairs, are not listed.
_MOST_REGIONS, _MOST_LISTED = 6, 12
_MOST_ROUNDED_FEATURES = 6
_SIDES: tuple[Comparison, ...] = (">", "<")
_RULES = {
    False: "A class wins where its discriminant is above every other.",
    True: "Each decision is taken where its risk is below every other.",
}
TITLE = ("The decision regions",)

# For some pairs, an exact equation of their boundary that is on the page.
Equations = Mapping[Pair, Relation]


def describe(writer: Writer, subject: WorkedModel, equations: Equations) -> None:
    with writer.optional("the decision regions"):
        found, count = subject.surface, len(subject.parameters.decision_losses)
        if len(subject.decision_pairs) == 1 and count > 2:
            return _one_pair(writer, subject)
        is_listed = count <= _MOST_REGIONS and (
            not subject.style.is_rounded or _is_short_rounded(subject)
        )
        losers = found.losers
        if losers is None and is_listed:
            losers = _always_beaten(subject)
        if found.order:
            _intervals(writer, subject, equations)
        else:
            writer.say(_RULES[subject.has_costs], key=True, fresh=True)
            if is_listed:
                _inequalities(writer, subject, equations, losers or ())
        if losers:
            _losers(writer, subject, losers)
        if found.parts:
            junctions.describe(writer, subject)
        if count > 2 and None in found.on_surface.values() and not is_listed:
            writer.say("A third decision may hide some or all of a pair's boundary.", key=True)
        elif count > 2 and (
            hidden := [p for p, shown in found.on_surface.items() if shown is False]
        ):
            _hidden(writer, subject, hidden)
    return None


def _is_short_rounded(subject: WorkedModel) -> bool:
    """Whether each boundary has a few terms, with numbers that can be rounded."""
    parameters = subject.parameters
    most = _MOST_ROUNDED_FEATURES if subject.shares_covariance else 2
    if parameters.symbols or parameters.dimension > most:
        return False
    return len(subject.boundaries) == len(subject.decision_pairs)


def _one_pair(writer: Writer, subject: WorkedModel) -> None:
    pair, found = _in_order(*subject.pairs[0]), subject.surface
    hiding = found.hidden_by.get(pair)
    text: Text = ("Another decision may hide some or all of this boundary.",)
    if found.on_surface[pair] is False:
        text = ("Among all the decisions, the regions of these two share no boundary.",)
    elif hiding:
        text = ("Part of this boundary is hidden by ", *decisions(subject, hiding), ".")
    elif hiding is not None:
        text = ("No other decision hides any of this boundary.",)
    elif found.on_surface[pair]:
        text = ("Among all the decisions, the regions of these two do share a boundary.",)
    writer.say(*text, key=True, fresh=True)


def _in_order(first: int, second: int) -> Pair:
    return min(first, second), max(first, second)


def _everywhere(writer: Writer, subject: WorkedModel, decision: int) -> None:
    if decision < len(subject.labels):
        writer.say("Every point belongs to ", subject.ref(decision), ".", key=True)
    else:
        writer.say("Every point is rejected.", key=True)


def _losers(writer: Writer, subject: WorkedModel, losers: tuple[int, ...]) -> None:
    if classes := [k for k in losers if k < len(subject.labels)]:
        writer.say("No point is assigned to ", *decisions(subject, classes, "or"), ".", key=True)
    if len(classes) < len(losers):
        writer.say("No point is rejected.", key=True)


def _intervals(writer: Writer, subject: WorkedModel, equations: Equations) -> None:
    order = subject.surface.order
    if len(order) == 1:
        return _everywhere(writer, subject, order[0])
    ends = list(zip(pairwise(order), subject.surface.thresholds, strict=True))
    found = {
        end: _solved(writer, subject, end, w.Name(f"t_{number}"), equations)
        for number, (_, end) in enumerate(ends, 1)
        if isinstance(end, Root)
    }
    for pair in dict.fromkeys(_in_order(*root.pair) for root in found):
        own: list[Text] = [
            (value,) for root, value in found.items() if _in_order(*root.pair) == pair
        ]
        between = ("The equation of the boundary between ", *decisions(subject, pair))
        writer.say(*between, ", solved numerically, gives ", *listed(own), ".", key=True)
    witness, cuts = Witness(writer, subject), list[Text]()
    for pair, end in ends:
        if isinstance(end, Root):
            cuts.append((found[end].first,))
        else:
            cuts.append(witness.stated((end,), witness.tie(*pair, (end,)), once=True))
    spans: list[Text] = [("from ", *low, " to ", *high) for low, high in pairwise(cuts)]
    spans = [("below ", *cuts[0]), *spans, ("above ", *cuts[-1])]
    rows = [((subject.decision(k),), span) for k, span in zip(order, spans, strict=True)]
    writer.say("From left to right, the regions are:", key=True)
    with subject.style.checkable(writer):
        return writer.table([("Decision",), ("Values of ", subject.point)], rows, key=True)


def _solved(
    writer: Writer, subject: WorkedModel, root: Root, name: w.Name, equations: Equations
) -> Theorem:
    """A threshold that is found numerically, from the equation of its pair's boundary."""
    lead = Witness(writer, subject).lead(*root.pair)
    equation = equations.get(_in_order(*root.pair), is_zero(lead))
    posed = equation.mapped(lambda side: names.at(side, [name]))
    threshold, solved = writer.solve(name, posed, root.low, root.high)
    return writer.definition(threshold, witness=solved)


def _inequalities(
    writer: Writer, subject: WorkedModel, equations: Equations, losers: tuple[int, ...]
) -> None:
    winners = [k for k in range(len(subject.parameters.decision_losses)) if k not in losers]
    if subject.style.is_rounded:
        writer.say("The coefficients below are rounded.", key=True)
    is_cautious = len(subject.labels) in winners and _needs_a_majority(writer, subject)
    for k in winners:
        rivals = _rivals(subject, k, winners)
        if is_cautious and k < len(subject.labels):
            rivals = [len(subject.labels)]
        if not rivals:
            _everywhere(writer, subject, k)
            continue
        if k == len(subject.labels) > 2:
            writer.say("All other points are rejected.", key=True)
            continue
        writer.say("The region of ", subject.decision(k), " is where", key=True)
        leads = {j: _lead(writer, subject, equations, k, j) for j in rivals}
        short = [leads.pop(j) for j in rivals if is_quadric(subject.parameters, k, j)]
        # Sums of exponentials are too long to be aligned with anything else.
        *groups, last = [short] * bool(short) + [[lead] for lead in leads.values()]
        with subject.style.checkable(writer):
            for group in groups:
                writer.show(*group, packed=True, key=True)
                writer.say("and", key=True)
            writer.show(*last, packed=True, key=True, end=".")


def _needs_a_majority(writer: Writer, subject: WorkedModel) -> bool:
    """Whether, among many classes, one that beats rejection has most of the posterior; says so."""
    parameters = subject.parameters
    if parameters.loss is not None or parameters.reject is None or len(subject.labels) == 2:
        return False
    if sign(1 - 2 * parameters.reject, parameters.conditions) != 1:
        return False
    writer.kernel.compare(subject.weight_scribe.write(parameters.reject), "<", w.number(1, 2))
    writer.say(
        "A class that beats rejection has more than half of the posterior, so it beats the other "
        "classes too, and rejected points lie between any two.",
        key=True,
    )
    return True


def _always_beats(subject: WorkedModel, winner: int, rival: int) -> bool:
    """Except perhaps where they touch. Ties go to the earlier decision."""
    if not is_quadric(subject.parameters, winner, rival):
        return dominant(subject.parameters, winner, rival) == winner
    reduced = subject.shapes.reduction(_in_order(winner, rival))
    if reduced is None or reduced.bordered is None:
        return False
    return -1 not in signs_taken(reduced) if winner < rival else signs_taken(reduced) == {-1}


def _always_beaten(subject: WorkedModel) -> tuple[int, ...]:
    """The decisions that a single rival beats everywhere. Others may win nowhere too."""
    everyone = range(len(subject.parameters.decision_losses))
    losers = tuple(
        k for k in everyone if any(_always_beats(subject, j, k) for j in everyone if j != k)
    )
    if losers:
        subject.shapes.check.confirm_losers(losers)
    return losers


def _rivals(subject: WorkedModel, winner: int, winners: list[int]) -> list[int]:
    """Those whose inequality may bound the winner's region."""
    found, parameters = subject.surface, subject.parameters
    rivals = [j for j in winners if j != winner and not _always_beats(subject, winner, j)]
    # A convex region is fixed by its neighbours alone, as is one between level sets of a function.
    if len(parameters.classes) == 2 or (subject.shares_covariance and not subject.has_costs):
        return [j for j in rivals if found.on_surface[_in_order(winner, j)] is not False]
    return rivals


def _lead(
    writer: Writer, subject: WorkedModel, equations: Equations, winner: int, rival: int
) -> Theorem:
    """The equation of their boundary, with the sign that holds where `winner` is ahead."""
    if not is_quadric(subject.parameters, winner, rival):
        return writer.kernel.equivalent(*exponentials.compared(writer, subject, (winner, rival)))
    witness, pair = Witness(writer, subject), _in_order(winner, rival)
    equation = equations.get(pair) or equations.get(pair[::-1])
    ahead = Relation(witness.lead(winner, rival), ">", ZERO)
    for guess in (replace(equation, comparison=c) for c in _SIDES) if equation else ():
        if writer.prover.same_solutions(ahead, guess, search=False).verdict == Verdict.PROVED:
            return witness.region(winner, rival, guess)
    monomials, is_above = list(subject.shapes.quadric(pair).monomials()), winner < rival
    if monomials and monomials[0][0].is_number and sign(monomials[0][0]) == -1:
        monomials, is_above = [(-c, features) for c, features in monomials], not is_above
    polynomial = subject.scribe.polynomial(monomials, rounded=subject.style.is_rounded)
    return witness.region(winner, rival, Relation(polynomial, ">" if is_above else "<", ZERO))


def _hidden(writer: Writer, subject: WorkedModel, pairs: list[Pair]) -> None:
    if len(pairs) > _MOST_LISTED:
        writer.say("No other pair's boundary is on the decision surface.", key=True)
        return
    named: list[Text] = [("between ", *decisions(subject, pair)) for pair in pairs]
    opening = "The decision surface has no part of the boundary "
    writer.say(opening, *listed(named, "or"), ".", key=True)
