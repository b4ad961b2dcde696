"""When a check that fails is evidence of a slip, and not of a misreading."""

from dataclasses import replace

from symboundary.checking.claims.claim import Agreement, Evidence, Formula
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.report import WRONG
from symboundary.checking.translation.context import Notes
from symboundary.checking.verdicts import edits, repairs, wording
from symboundary.checking.verdicts.cases import Case
from symboundary.checking.verdicts.finding import Finding
from symboundary.checking.verdicts.repairs import Repair
from symboundary.checking.verdicts.screening import Outcome
from symboundary.checking.verdicts.trials import Attempt
from symboundary.expressions.written import Role
from symboundary.proof.prover import Verdict
from symboundary.reading import cues
from symboundary.reading import syntax as t

# A formula with fewer parts than this is one small edit away from too many others.
_TELLING_SIZE = 8


def accusation(case: Case, least: Evidence = Evidence.COUNTEREXAMPLE) -> Finding | None:
    """The finding that the new formula is wrong; None if the evidence is not enough.

    `least` is the least evidence that will do, whatever the check itself asks for.
    """
    for attempt in case.failures():
        if evidence := min(least, case.check.evidence, _needed(attempt)):
            return _charge(case, attempt, evidence)
    return None


def _needed(attempt: Attempt) -> Evidence:
    """The evidence that an accusation takes: the more, the less of the formulas is understood."""
    if not attempt.is_alike:
        return _needed_where_names_differ(attempt)
    if cues.GAUSSIAN not in attempt.check.new.env.said:
        return _needed_on_other_topics(attempt)
    old, new = attempt.check.old.notes, attempt.check.new.notes
    if _is_about_other_functions(old, new):
        return Evidence.NEVER
    if old.unknowns or new.unknowns:
        # An unknown name may hide a fact that was said in words.
        is_about_the_model = new.means or new.has_probability or new.spreads
        return Evidence.SMALL_REPAIR if is_about_the_model else Evidence.NEVER
    if new.has_densities and not (old.has_densities and old.spreads == new.spreads):
        # Authors write p(·) for anything.
        return Evidence.SMALL_REPAIR
    if attempt.check.kind is Agreement.POINT or _has_same_names(attempt):
        return Evidence.COUNTEREXAMPLE
    return Evidence.SMALL_REPAIR


def _needed_where_names_differ(attempt: Attempt) -> Evidence:
    """The evidence where only one side has some name, which may cancel or be mistyped."""
    check = attempt.check
    is_chained = check.kind is Agreement.EQUAL and check.evidence > Evidence.ANY_REPAIR
    have_means = all(Role.MEAN in roles for roles in attempt.roles)
    are_scores = cues.GAUSSIAN in check.new.env.said and all(
        formula.notes.has_x and formula.notes.labels for formula in (check.old, check.new)
    )
    return Evidence.SLIP if is_chained and (have_means or are_scores) else Evidence.NEVER


def _is_about_other_functions(old: Notes, new: Notes) -> bool:
    """Whether it has probabilities or functions of the author's own, but no class and no mean."""
    has_own_functions = any(
        d.head.symbol.letter not in v.DISCRIMINANTS and d.head.arguments
        for d in old.definitions + new.definitions
    )
    has_classes = old.labels or old.means or new.means
    return not has_classes and (old.has_probability or has_own_functions)


def _has_same_names(attempt: Attempt) -> bool:
    """Whether both formulas have the same kinds of parameter, and the new one loses no class."""
    old, new = attempt.check.old.notes, attempt.check.new.notes
    before, after = ({name.of_class for name in free} - {None} for free in attempt.free)
    return attempt.roles[0] == attempt.roles[1] and (old.labels == new.labels or before <= after)


def _needed_on_other_topics(attempt: Attempt) -> Evidence:
    """The evidence outside Gaussian passages, where only plain algebra can be accused."""
    formulas = (attempt.check.old, attempt.check.new)
    notes = [formula.notes for formula in formulas]
    if any(n.unknowns or n.has_probability or n.definitions for n in notes):
        return Evidence.NEVER
    if any(attempt.free):
        has_parameters = all(n.spreads for n in notes) and attempt.roles[0] == attempt.roles[1]
        has_parameters &= notes[0].labels <= notes[1].labels
        return Evidence.COUNTEREXAMPLE if has_parameters else Evidence.ANY_REPAIR
    parts = [part for formula in formulas for part in t.walk(formula.node)]
    is_real = any(n.has_decimals for n in notes) or any(isinstance(p, t.Form) for p in parts)
    is_computed = is_real and not isinstance(formulas[0].node, t.Numeral)
    return Evidence.ANY_REPAIR if is_computed else Evidence.NEVER


def _charge(case: Case, attempt: Attempt, evidence: Evidence) -> Finding | None:
    """The finding, with its counterexample and repair; None if they fall short of `evidence`."""
    check, repair = case.check, None
    message = wording.sentence(check, holds=False)
    if attempt.outcome is Outcome.REVERSED:
        message = f"the sides are reversed: this is the opposite of {wording.old_name(check)}"
    elif case.has_lost_its_priors():
        message += ", unless the priors are equal"
        repair = repairs.repair(attempt, may_fit=False)
    else:
        repair = repairs.repair(attempt, may_fit=evidence >= Evidence.ANY_REPAIR)
        if not _is_enough(repair, evidence, check.new):
            return None
    judgement = attempt.judged(attempt.new.view, search=True)
    if judgement.verdict is not Verdict.WRONG or judgement.counterexample is None:
        return None
    finding = Finding(
        WRONG,
        message,
        counterexample=wording.counterexample(attempt, judgement.counterexample),
        uses=frozenset(attempt.new.defined_at),
    )
    if repair is None:
        return finding
    place = f" in the definition of {repair.name}" if repair.name else ""
    return replace(
        finding,
        message=f"{message}: {repair.slip}{place}",
        edits=tuple(change for edit in repair.edits for change in edit.changes),
        repaired=repair.definition,
    )


def _is_enough(repair: Repair | None, evidence: Evidence, new: Formula) -> bool:
    """Whether the repair, or the lack of one, is the evidence that is asked for."""
    if repair is None:
        return evidence is Evidence.COUNTEREXAMPLE
    if evidence is Evidence.SLIP and repair.slip in edits.OMISSIONS:
        return False
    if repair.slip == edits.LOST_BRANCH:
        return True
    is_telling = new.notes.labels or sum(1 for _ in t.walk(new.node)) >= _TELLING_SIZE
    return bool(is_telling) or evidence >= Evidence.ANY_REPAIR
