"""The conditions under which a comparison may hold, and which of them its passage states."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from symboundary.checking.claims.claim import Agreement, Check, Formula
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.passages.environment import POINT, Environment
from symboundary.checking.translation.gaussian_model import Conditions
from symboundary.expressions.written import Shape
from symboundary.model.assumptions import Assumption
from symboundary.reading import cues

VALUES, AT_POINT = "the values in the text", "the point in the text"
# That a step uses these goes without saying.
UNSPOKEN = (VALUES, AT_POINT)


@dataclass(frozen=True, eq=False)
class Condition:
    name: str
    is_stated: bool
    apply: Callable[[Conditions], Conditions]


def _narrowest(*assumptions: Assumption | None) -> Assumption:
    """The widest that implies them all."""
    fitting = (a for a in reversed(Assumption) if all(a.implies(b) for b in assumptions if b))
    return next(fitting)


def _told(formula: Formula) -> Assumption:
    """Σ without a class is shared; σ without a feature is spherical, and with one diagonal."""
    spreads = formula.notes.spreads
    roles = {role for role, _, _ in spreads} - {v.DENSITY}
    is_shared = any((role, True) not in {spread[:2] for spread in spreads} for role in roles)
    is_diagonal = any(has_feature for _, _, has_feature in spreads)
    is_spherical = any(role == v.DEVIATION and not has_feature for role, _, has_feature in spreads)
    form = "spherical" if is_spherical and not is_diagonal else "diagonal" * is_diagonal
    return Assumption("-".join(filter(None, ("shared" * is_shared, form))) or "full")


def _is_on_a_line(comparison: Check) -> bool:
    """Whether a formula with no sign of vectors makes sense only for one feature."""
    formulas = (comparison.old, comparison.new)
    may_be_array = (
        comparison.kind is Agreement.EQUAL and comparison.old.shapes == comparison.new.shapes
    )
    return any(
        not formula.notes.has_vectors and shape is not Shape.SCALAR and not (shape and may_be_array)
        for formula in formulas
        for shape in formula.shapes
    )


def base(comparison: Check, env: Environment) -> Conditions:
    """What the notation of the two formulas tells, and what has been declared."""
    old, new = comparison.old.notes, comparison.new.notes
    numbered = [int(j) for j in old.features | new.features]
    dimension = max(old.sizes | new.sizes, default=0) or (max(2, *numbered) if numbered else None)
    if dimension is None and _is_on_a_line(comparison):
        dimension = 1
    # A score that is stated anew may well be for a wider case.
    has_classes = any(has_class for role, has_class, _ in new.spreads if role != v.DENSITY)
    is_anew = new.spreads and (
        comparison.kind is Agreement.RANKING or (has_classes and old.definitions)
    )
    before = None if is_anew else _told(comparison.old)
    return Conditions(_narrowest(env.declared, before, _told(comparison.new)), dimension)


def _setting(**changes: Any) -> Callable[[Conditions], Conditions]:
    return lambda setting: replace(setting, **changes)


def _assuming(assumption: Assumption) -> Callable[[Conditions], Conditions]:
    return lambda setting: replace(setting, assumption=_narrowest(setting.assumption, assumption))


def _classes(labels: set[str], is_binary: bool, env: Environment) -> tuple[str, ...]:
    """All the classes, if there are just those that are named."""
    named = env.vocabulary.classes
    if len(named) > 2 and not is_binary:
        return named if labels <= set(named) else ()
    if len(labels) == 2:
        return tuple(sorted(labels))
    return named if len(named) == 2 else ("0", "1") if labels <= {"0", "1"} else ()


def conditions(comparison: Check, env: Environment) -> list[Condition]:
    """Those that could matter. One that is not stated must at least fit the new formula."""
    old, new, said = comparison.old.notes, comparison.new.notes, env.said
    setting, found = base(comparison, env), []
    has_prior = old.has_prior or new.has_prior
    has_spread = old.spreads or new.spreads or old.has_probability or new.has_probability
    labels = old.labels | new.labels
    if has_prior and (classes := _classes(labels, old.is_binary or new.is_binary, env)):
        is_stated = cues.TWO_CLASSES in said or not any(map(v.is_variable, classes))
        name = cues.TWO_CLASSES if len(classes) == 2 else f"{len(classes)} classes"
        if is_stated or old.counts_classes or new.counts_classes or len(labels) == 2:
            found.append(Condition(name, is_stated, _setting(classes=classes)))
    if has_prior and (cues.EQUAL_PRIORS in said or not (old.has_prior and new.has_prior)):
        found.append(
            Condition(cues.EQUAL_PRIORS, cues.EQUAL_PRIORS in said, _setting(has_equal_priors=True))
        )
    if has_spread:
        if env.stated and not setting.assumption.implies(env.stated):
            found.append(Condition(f"{env.stated.value} covariances", True, _assuming(env.stated)))
        if not setting.assumption.is_shared and (cues.SHARED in said or not new.spreads):
            is_stated = cues.SHARED in said or env.vocabulary.shares_spread
            found.append(Condition(cues.SHARED, is_stated, _assuming(Assumption.SHARED)))
        if not setting.assumption.is_diagonal and setting.dimension != 1 and not env.declared:
            found.append(
                Condition(cues.DIAGONAL, cues.DIAGONAL in said, _assuming(Assumption.DIAGONAL))
            )
        if (
            not new.spreads
            and new.means
            and (cues.IDENTITY in said or not comparison.old.span or not old.means)
        ):
            found.append(
                Condition(cues.IDENTITY, cues.IDENTITY in said, _setting(has_unit_covariance=True))
            )
    if setting.dimension is None and new.means:
        if not (new.has_products or (new.has_vectors and old.has_products)):
            found.append(
                Condition(cues.ONE_FEATURE, cues.ONE_FEATURE in said, _setting(dimension=1))
            )
        elif old.has_probability:
            is_stated = cues.TWO_FEATURES in said or env.values.dimension == 2
            found.append(Condition(cues.TWO_FEATURES, is_stated, _setting(dimension=2)))
    return found


def is_refused(condition: Condition, comparison: Check, env: Environment) -> bool:
    """Priors may not be left out where they are known to differ, or were never spoken of."""
    if condition.name != cues.EQUAL_PRIORS or not comparison.evidence:
        return False
    if cues.UNEQUAL_PRIORS in env.said and cues.LOSSES not in env.said:
        return True
    is_silent = cues.ENGLISH in env.said and cues.PRIORS not in env.said
    return bool(is_silent and comparison.old.span and comparison.kind is Agreement.SOLUTIONS)


def values(comparison: Check, env: Environment) -> list[Condition]:
    """The values that the text has given, and then also its point x."""
    old, new, given = comparison.old.notes, comparison.new.notes, env.values
    if not given.known or not any(n.labels or n.means or n.spreads or n.has_x for n in (old, new)):
        return []
    has_same_names = all(
        bool(getattr(old, a)) == bool(getattr(new, a)) for a in ("means", "spreads", "has_prior")
    )
    if has_same_names and old.means and all(value.guessed for value in given.known.values()):
        return []
    has_grid = bool(old.sizes or new.sizes)
    dimension = {"dimension": given.dimension} if given.dimension and not has_grid else {}
    found = [Condition(VALUES, True, _setting(values=given, **dimension))]
    has_point = any(key[0] == POINT[0] for key in given.known)
    if (
        has_point
        and comparison.kind is Agreement.EQUAL
        and old.has_x
        and not v.is_point(comparison.old.node)
    ):
        found.append(Condition(AT_POINT, True, _setting(is_at_point=True)))
    return found


def under(setting: Conditions, chosen: Iterable[Condition]) -> Conditions:
    for condition in chosen:
        setting = condition.apply(setting)
    return setting
