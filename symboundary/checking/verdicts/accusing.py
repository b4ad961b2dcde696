"""When a comparison that fails is evidence of a slip, and not of a misreading."""

from dataclasses import replace

from symboundary.checking.claims.claim import Agreement, Evidence, Formula
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.report import WRONG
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
    """`least` is the least evidence that will do, whatever the comparison itself asks for."""
    for attempt in case.failures():
        if evidence := min(least, case.comparison.evidence, _needed(attempt)):
            return _charge(case, attempt, evidence)
    return None


def _needed(attempt: Attempt) -> Evidence:
    """The less of the two formulas is understood, the more it takes."""
    comparison = attempt.comparison
    old, new = comparison.old.notes, comparison.new.notes
    is_gaussian = cues.GAUSSIAN in comparison.new.env.said
    if not attempt.is_alike:
        # A name that only one side has may cancel, or be mistyped.
        is_chained = (
            comparison.kind is Agreement.EQUAL and comparison.evidence > Evidence.ANY_REPAIR
        )
        is_symbolic = all(Role.MEAN in roles for roles in attempt.roles)
        is_symbolic |= is_gaussian and all(n.has_x and n.labels for n in (old, new))
        return Evidence.SLIP if is_chained and is_symbolic else Evidence.NEVER
    if not is_gaussian:
        return _on_other_topics(attempt)
    has_strange_names = any(
        d.head.symbol.letter not in v.DISCRIMINANTS and d.head.arguments
        for d in old.definitions + new.definitions
    )
    if not (old.labels or old.means or new.means) and (old.has_probability or has_strange_names):
        return Evidence.NEVER
    if old.unknowns or new.unknowns:
        # An unknown name may hide a fact that was said in words.
        is_about_the_model = new.means or new.has_probability or new.spreads
        return Evidence.SMALL_REPAIR if is_about_the_model else Evidence.NEVER
    if new.has_densities and not (old.has_densities and old.spreads == new.spreads):
        # Authors write p(·) for anything.
        return Evidence.SMALL_REPAIR
    if comparison.kind is Agreement.POINT:
        return Evidence.COUNTEREXAMPLE
    before, after = ({n.of_class for n in free} - {None} for free in attempt.free)
    has_same_classes = old.labels == new.labels or before <= after
    has_same_names = attempt.roles[0] == attempt.roles[1] and has_same_classes
    return Evidence.COUNTEREXAMPLE if has_same_names else Evidence.SMALL_REPAIR


def _on_other_topics(attempt: Attempt) -> Evidence:
    """Only plain algebra is checked: a letter, a prime or a whole number may mean anything."""
    formulas = (attempt.comparison.old, attempt.comparison.new)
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
    comparison, repair = case.comparison, None
    message = wording.sentence(comparison, holds=False)
    if attempt.outcome is Outcome.REVERSED:
        message = f"the sides are reversed: this is the opposite of {wording.old_name(comparison)}"
    elif case.has_lost_its_priors():
        message += ", unless the priors are equal"
        repair = repairs.repair(attempt, may_fit=False)
    else:
        repair = repairs.repair(attempt, may_fit=evidence >= Evidence.ANY_REPAIR)
        if not _is_enough(repair, evidence, comparison.new):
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
    if repair is None:
        return evidence is Evidence.COUNTEREXAMPLE
    if evidence is Evidence.SLIP and repair.slip in edits.OMISSIONS:
        return False
    if repair.slip == edits.LOST_BRANCH:
        return True
    is_telling = new.notes.labels or sum(1 for _ in t.walk(new.node)) >= _TELLING_SIZE
    return bool(is_telling) or evidence >= Evidence.ANY_REPAIR
