"""From a claim to its entry in the report."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symboundary.checking.claims.claim import Agreement, Check, Claim, Evidence
from symboundary.checking.passages.environment import Environment
from symboundary.checking.report import NOTE, PROVED, TESTED, UNDECIDED
from symboundary.checking.verdicts import misfits, wording
from symboundary.checking.verdicts.accusing import accusation
from symboundary.checking.verdicts.cases import Case
from symboundary.checking.verdicts.finding import Finding
from symboundary.reading import cues


def _first(findings: Iterable[Finding | None]) -> Finding | None:
    return next(filter(None, findings), None)


def judge(claim: Claim, unsound: set[int | None]) -> Finding:
    """The finding on one claim. `unsound` are the earlier lines that are in doubt or wrong.

    The first of these decides: shapes that do not fit, a check that holds, a return to the model,
    an accusation, a weaker reading that holds, and what the claim says for want of any.
    """

    def is_sound(case: Case) -> bool:
        return wording.earlier_line(case.check) not in unsound

    checks = list(filter(_is_worth_trying, claim.checks))
    found = _first(map(misfits.within, claim.written)) or _first(map(misfits.between, checks))
    if found:
        return found
    cases, quotations = _full_cases(checks, claim.env, is_sound)
    holding = _holding(cases, is_sound)
    if holding and holding.verdict != NOTE:
        return holding
    weaker = [Case(c, claim.env) for c in checks if c.is_weaker_reading]
    if cases and not is_sound(cases[0]) and (found := _return_to_the_model(weaker)):
        return found
    excused = _first(case.as_stated() for case in weaker if case.check.old.span)
    # Being the model's own under some condition does not excuse a break with the line before.
    accusers = [case for case in cases if case.check.old.span or not holding]
    accusers += _failing_necessities(checks, claim.env)
    found = _first_accusation(accusers, is_sound, is_excused=bool(excused))
    return found or holding or excused or _last_resort(claim, cases, quotations)


def _full_cases(
    checks: list[Check], env: Environment, is_sound: Callable[[Case], bool]
) -> tuple[list[Case], list[Case]]:
    """The cases that test all that was written; and apart, those that only quote a bad line."""
    cases = [Case(c, env) for c in checks if not (c.is_weaker_reading or c.is_only_necessary)]
    # A slip that is quoted again far from its first place is a slip of its own.
    quotations = [case for case in cases if not (is_sound(case) or case.check.evidence)]
    return [case for case in cases if case not in quotations], quotations


def _return_to_the_model(weaker: list[Case]) -> Finding | None:
    """The finding that a line is the model's own, whatever the bad line before it says."""
    return _first(case.in_general() for case in weaker if not case.check.old.span)


def _failing_necessities(checks: list[Check], env: Environment) -> list[Case]:
    """The cases that are only necessary conditions, and do not hold."""
    cases = (Case(c, env) for c in checks if c.is_only_necessary)
    return [case for case in cases if not case.as_stated()]


def _first_accusation(
    accusers: list[Case], is_sound: Callable[[Case], bool], is_excused: bool
) -> Finding | None:
    """The first accusation, by sound lines first. It takes more if none is, or with an excuse."""
    least = Evidence.COUNTEREXAMPLE if any(map(is_sound, accusers)) else Evidence.ANY_REPAIR
    least = Evidence.SLIP if is_excused else least
    ordered = sorted(accusers, key=is_sound, reverse=True)
    return _first(accusation(case, least) for case in ordered if case.check.evidence)


def _last_resort(claim: Claim, cases: list[Case], quotations: list[Case]) -> Finding:
    """The finding on a claim of which no case holds or accuses."""
    found = _first(map(Case.as_stated, quotations)) or _first(map(_unexplained, cases[:1]))
    return found or Finding(claim.otherwise, claim.remark or _why_not(claim, cases))


def _unexplained(case: Case) -> Finding | None:
    """An undecided finding for a line that is said to follow and does not: it is no fresh start."""
    check = case.check
    is_firm = check.evidence >= Evidence.ANY_REPAIR and check.new.notes.has_x
    is_understood = not (check.old.notes.unknowns or check.new.notes.unknowns)
    if is_firm and is_understood and cues.GAUSSIAN in case.env.said:
        differs = any(attempt.is_alike for attempt in case.failures())
        return Finding(UNDECIDED, wording.doubt(check)) if differs else None
    return None


def _holding(cases: list[Case], is_sound: Callable[[Case], bool]) -> Finding | None:
    """The finding of the first case that holds as stated, or else of one under some condition."""
    doubtful = None
    for case in cases:
        found = case.as_stated()
        if found and found.verdict in (PROVED, TESTED):
            return _first(_hidden_slip(other, found) for other in cases) or found
        doubtful = doubtful or found
        if not found and case.is_reversed and is_sound(case) and (found := accusation(case)):
            return found
    likely = (case for case in cases if case.check.evidence or not case.check.old.span)
    return doubtful or _first(map(Case.if_granted, likely))


def _hidden_slip(case: Case, found: Finding) -> Finding | None:
    """The accusation of a line that keeps Σₖ, and has a slip that only a shared Σ would hide."""
    check = case.check
    keeps_classes = any(has_class for _, has_class, _ in check.new.notes.spreads)
    needs_sharing = any("shared" in condition for condition in found.conditions)
    if not (keeps_classes and needs_sharing and check.evidence):
        return None
    env = replace(case.env, stated=None).saying(unsaid=(cues.SHARED,))
    return accusation(Case(check, env), Evidence.SLIP)


def _is_worth_trying(check: Check) -> bool:
    """Whether a check can come to anything. An unknown name can hardly cancel."""
    old, new = check.old.notes, check.new.notes
    if check.old.problem or check.new.problem:
        return False
    is_about_the_model = any(n.means or n.spreads or n.has_probability for n in (old, new))
    if (old.unknowns or new.unknowns) and not is_about_the_model:
        is_gaussian = cues.GAUSSIAN in check.new.env.said
        return bool(check.evidence and (old.unknowns & new.unknowns or is_gaussian))
    return check.kind is Agreement.EQUAL or new.unknowns <= old.unknowns


def _why_not(claim: Claim, cases: list[Case]) -> str:
    if cases:
        return cases[0].why_not()
    unknowns = sorted({name for formula in claim.written for name in formula.notes.unknowns})
    return wording.undefined(unknowns) if unknowns else "there is nothing to compare it with"
