"""From a claim to its entry in the report."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symboundary.checking.claims.claim import Agreement, Check, Claim, Evidence
from symboundary.checking.report import NOTE, PROVED, TESTED, UNDECIDED
from symboundary.checking.verdicts import misfits, wording
from symboundary.checking.verdicts.accusing import accusation
from symboundary.checking.verdicts.cases import Case
from symboundary.checking.verdicts.finding import Finding
from symboundary.reading import cues


def _first(findings: Iterable[Finding | None]) -> Finding | None:
    return next(filter(None, findings), None)


def judge(claim: Claim, unsound: set[int | None]) -> Finding:
    """`unsound` holds the lines that are wrong or undecided, and those that follow from them."""

    def is_sound(case: Case) -> bool:
        return wording.earlier_line(case.comparison) not in unsound

    comparisons = list(filter(_is_worth_trying, claim.comparisons))
    found = _first(map(misfits.within, claim.written)) or _first(map(misfits.between, comparisons))
    if found:
        return found
    cases = [Case(c, claim.env) for c in comparisons if not (c.is_weaker_reading or c.is_partial)]
    # A slip that is quoted again far from its first place is a slip of its own.
    quotations = [case for case in cases if not (is_sound(case) or case.comparison.evidence)]
    cases = [case for case in cases if case not in quotations]
    holding = _holding(cases, is_sound)
    if holding and holding.verdict != NOTE:
        return holding
    excuses = [Case(c, claim.env) for c in comparisons if c.is_weaker_reading]
    # A line that is right again, after one that may not be, is not to blame.
    with_model = (case for case in excuses if not case.comparison.old.span)
    if cases and not is_sound(cases[0]) and (found := _first(map(Case.in_general, with_model))):
        return found
    excused = _first(case.as_stated() for case in excuses if case.comparison.old.span)
    # Being the model's own under some condition does not excuse a break with the line before.
    accusers = [c for c in cases if c.comparison.old.span or not holding]
    partial = (Case(c, claim.env) for c in comparisons if c.is_partial)
    accusers += (case for case in partial if not case.as_stated())
    least = Evidence.COUNTEREXAMPLE if any(map(is_sound, accusers)) else Evidence.ANY_REPAIR
    least = Evidence.SLIP if excused else least
    for case in sorted(accusers, key=is_sound, reverse=True):
        if case.comparison.evidence and (found := accusation(case, least)):
            return found
    found = holding or excused or _first(map(Case.as_stated, quotations))
    found = found or _first(map(_unexplained, cases[:1]))
    return found or Finding(claim.otherwise, claim.remark or _why_not(claim, cases))


def _unexplained(case: Case) -> Finding | None:
    """A line that is said to follow, and does not, must not pass for a fresh start."""
    comparison = case.comparison
    is_firm = comparison.evidence >= Evidence.ANY_REPAIR and comparison.new.notes.has_x
    is_understood = not (comparison.old.notes.unknowns or comparison.new.notes.unknowns)
    if is_firm and is_understood and cues.GAUSSIAN in case.env.said:
        differs = any(attempt.is_alike for attempt in case.failures())
        return Finding(UNDECIDED, wording.doubt(comparison)) if differs else None
    return None


def _holding(cases: list[Case], is_sound: Callable[[Case], bool]) -> Finding | None:
    """The first comparison that holds as stated, or else one that holds under some condition."""
    doubtful = None
    for case in cases:
        found = case.as_stated()
        if found and found.verdict in (PROVED, TESTED):
            return _first(_hidden_slip(other, found) for other in cases) or found
        doubtful = doubtful or found
        if not found and case.is_reversed and is_sound(case) and (found := accusation(case)):
            return found
    likely = (case for case in cases if case.comparison.evidence or not case.comparison.old.span)
    return doubtful or _first(map(Case.if_granted, likely))


def _hidden_slip(case: Case, found: Finding) -> Finding | None:
    """A line that keeps Σₖ may drop what a shared Σ makes constant, but may not get it wrong."""
    comparison = case.comparison
    keeps_classes = any(has_class for _, has_class, _ in comparison.new.notes.spreads)
    needs_sharing = any("shared" in condition for condition in found.conditions)
    if not (keeps_classes and needs_sharing and comparison.evidence):
        return None
    env = replace(case.env, stated=None).saying(unsaid=(cues.SHARED,))
    return accusation(Case(comparison, env), Evidence.SLIP)


def _is_worth_trying(comparison: Check) -> bool:
    """Other topics are passed over quickly, and an unknown name can hardly cancel."""
    old, new = comparison.old.notes, comparison.new.notes
    if comparison.old.problem or comparison.new.problem:
        return False
    is_about_the_model = any(n.means or n.spreads or n.has_probability for n in (old, new))
    if (old.unknowns or new.unknowns) and not is_about_the_model:
        is_gaussian = cues.GAUSSIAN in comparison.new.env.said
        return bool(comparison.evidence and (old.unknowns & new.unknowns or is_gaussian))
    return comparison.kind is Agreement.EQUAL or new.unknowns <= old.unknowns


def _why_not(claim: Claim, cases: list[Case]) -> str:
    if cases:
        return cases[0].why_not()
    unknowns = sorted({name for formula in claim.written for name in formula.notes.unknowns})
    return wording.undefined(unknowns) if unknowns else "there is nothing to compare it with"
