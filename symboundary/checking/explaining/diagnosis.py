"""What a report says about a step: what was dropped, the difference, a counterexample, the slip."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import arb, ctx

from symboundary.algebra import names
from symboundary.algebra import written as w
from symboundary.algebra.evaluation import PRECISION, evaluate
from symboundary.algebra.rational import Undecidable
from symboundary.algebra.samples import Sample
from symboundary.algebra.written import Expr, Shape, ShapeError
from symboundary.checking.explaining import differences, slips
from symboundary.checking.explaining.differences import Term
from symboundary.checking.explaining.printing import number, shown
from symboundary.checking.judging import solutions
from symboundary.checking.judging.claims import Claim, Equal, Equivalent, Outcome, Tester
from symboundary.checking.judging.trials import Attempt, Result

_DENIALS = {"has the": "does not have the", "ranks": "does not rank", "gives": "does not give"}
_MAX_SHOWN_TERMS = 8
_MAX_SHOWN_VALUES = 14


def denied(says: str) -> str:
    for claim, denial in _DENIALS.items():
        if says.startswith(claim):
            return denial + says.removeprefix(claim)
    return "not " + says


def _samples(claim: Claim, tester: Tester) -> list[Sample]:
    return list(islice(tester.samples(claim), 2))


def _has_decimals(*parts: Expr) -> bool:
    return any(isinstance(n, w.Number) and n.decimal for part in parts for n in w.walk(part))


def _scales(old: Expr) -> list[Expr]:
    """The factors by which a line may have been multiplied."""
    divisors = [n.bottom for n in w.walk(old) if isinstance(n, w.Fraction)]
    return list(dict.fromkeys([w.number(1), w.number(2), w.number(1, 2), *divisors[:4]]))


def _remainder(
    old: Expr, new: Expr, scales: list[Expr], samples: list[Sample]
) -> tuple[Expr, list[Term]] | None:
    """The factor that leaves least of factor × old − new, and what it leaves."""
    best: tuple[Expr, list[Term]] | None = None
    for scale in scales:
        scaled = old if scale == w.number(1) else w.Product((scale, w.Group(old)))
        terms = differences.difference(scaled, new, samples)
        if terms is not None and (best is None or len(terms) < len(best[1])):
            best = scale, terms
        if best and len(best[1]) <= 1:
            break
    return best


def _by_class(terms: list[Term], label: str) -> list[Term]:
    def own(term: Term) -> bool:
        return any(isinstance(n, w.Name) and n.of_class == label for n in w.walk(term.written()))

    return list(filter(own, terms))


def dropped(result: Result) -> str:
    """For a step that holds only up to something: what that is."""
    attempt = result.attempt
    if attempt is None or not attempt.sides or not attempt.label or "factor" in attempt.says:
        return ""
    old, new = attempt.sides
    samples = _samples(attempt.claim, result.tester)
    for scale in _scales(old) if isinstance(attempt.claim, Equivalent) else [w.number(1)]:
        terms = differences.difference(w.Product((scale, w.Group(old))), new, samples)
        if (
            terms is not None
            and len(terms) <= _MAX_SHOWN_TERMS
            and not _by_class(terms, attempt.label)
        ):
            said = [f"multiplied by {shown(scale)}"] * (scale != w.number(1))
            said += [f"dropped {shown(differences.total(terms))}"] * bool(terms)
            return "; " + (", ".join(said) or "nothing was dropped")
    return ""


def details(result: Result, with_slip: bool) -> Iterator[str]:
    attempt, tester, outcome = result.attempt, result.tester, result.outcome
    assert attempt is not None
    slip, lost = "", ""
    if outcome.sample:
        line, lost = _difference(attempt, tester)
        yield from [line] * bool(line)
        small = (
            None if outcome.rounded else tester.for_diagnosis().small_counterexample(attempt.claim)
        )
        yield "counterexample: " + _counterexample(attempt, small or outcome)
    if with_slip:
        slip = slips.find(attempt, tester.for_diagnosis(), misshapen=outcome.sample is None) or lost
    yield from [f"likely slip: {slip}"] * bool(slip)


def _exponents(old: Expr, new: Expr) -> tuple[Expr, Expr] | None:
    """Where all of each side's x stands in exponentials: what the exponents add up to."""

    def exponent(node: Expr) -> list[Expr]:
        if isinstance(node, w.Exp):
            return [node.operand]
        if isinstance(node, w.Fraction):
            top, bottom = exponent(node.top), exponent(node.bottom)
            return top + (
                bottom if isinstance(node.bottom, w.Sum) else [w.Neg(w.Group(e)) for e in bottom]
            )
        return [] if isinstance(node, w.Log) else [e for c in w.children(node) for e in exponent(c)]

    before, after = exponent(old), exponent(new)
    return (w.add(*before), w.add(*after)) if before and after else None


def _difference(attempt: Attempt, tester: Tester) -> tuple[str, str]:
    """The line that shows it, and the slip that it suggests."""
    claim, samples = attempt.claim, _samples(attempt.claim, tester)
    what = "this minus the earlier expression"
    if attempt.sides:
        old, new = attempt.sides
        scales: list[Expr] = _scales(old) if isinstance(claim, Equivalent) else [w.number(1)]
        if exponents := _exponents(old, new):
            (old, new), what = exponents, "in the exponent, this minus the earlier expression"
    elif (
        isinstance(claim, Equivalent)
        and len(pair := solutions.relations(claim.old, claim.new)) == 2
    ):
        old, new = (relation.difference for relation in pair)
        plain = _scales(old) + _slopes(old, new, samples)
        scales = [scale for size in plain for scale in (size, w.Neg(size))]
        what = "with all terms on the left, this minus the earlier relation"
    else:
        return "", ""
    found = _remainder(old, new, scales, samples)
    if found is None:
        return "", ""
    scale, terms = found
    terms = (_by_class(terms, attempt.label) if attempt.label else terms) or terms
    if not terms or len(terms) > _MAX_SHOWN_TERMS:
        return "", ""
    decimal = _has_decimals(new)
    gained = differences.total([term.scaled(-1) for term in terms], decimal)
    times = f" times {shown(scale)}" * (scale != w.number(1))
    own = differences.difference(new, w.number(0), samples, deepest=1) or []
    kept = differences.difference(new, gained, samples, deepest=1) or []
    is_lost = len(kept) >= len(own) + len(terms) and any(term.factors for term in terms)
    why = f", but it depends on the class {attempt.label}" * bool(attempt.label)
    lost = f"{shown(differences.total(terms, decimal))} was dropped{why}" * is_lost
    return f"difference: {shown(gained)} ({what}{times})", lost


def _slopes(old: Expr, new: Expr, samples: list[Sample]) -> list[Expr]:
    """The number by which the terms in x were multiplied, where it is a simple one."""
    with suppress(Undecidable, ShapeError, IndexError), ctx.workprec(PRECISION):
        rises = [
            evaluate(side, samples[0], {names.point("1"): arb(1)})[0]
            - evaluate(side, samples[0], {names.point("1"): arb(0)})[0]
            for side in (new, old)
        ]
        if ratio := differences.ratio(rises[:1], rises[1:]):
            return [w.Number(abs(ratio))] * (max(abs(ratio.p), ratio.q) < 100)
    return []


def _listed(values: list[str]) -> str:
    return values[0] if len(values) == 1 else f"({', '.join(values[:_MAX_SHOWN_VALUES])})"


def _values(claim: Claim, outcome: Outcome) -> Iterator[str]:
    sample = outcome.sample
    assert sample is not None
    nodes = [node for part in claim.parts for node in w.walk(part)]
    leaves: dict[Expr, Expr] = {}
    for node in nodes:
        if isinstance(node, w.Name | w.Parameter):
            # What a sum runs over is shown whole.
            summed = isinstance(node, w.Name) and any(
                getattr(n, "index", "") == node.feature for n in nodes
            )
            own = (
                w.Name(node.role, Shape.COLUMN, node.of_class, None, node.positive)
                if summed and isinstance(node, w.Name)
                else node
            )
            leaves.setdefault(own, own)
    if names.point() in leaves:
        leaves = {
            key: leaf
            for key, leaf in leaves.items()
            if getattr(leaf, "role", "") != "x" or leaf == names.point()
        }
    bound = {node.index for node in nodes if isinstance(node, w.ClassSum)}
    for leaf in sorted(leaves.values(), key=lambda leaf: getattr(leaf, "role", "") != "x"):
        if getattr(leaf, "of_class", None) not in bound:
            entries = [number(value) for value in evaluate(leaf, sample, outcome.place)]
            size = sample.dimension
            if getattr(leaf, "shape", None) is Shape.MATRIX and size > 1:
                entries = [_listed(entries[k : k + size]) for k in range(0, len(entries), size)]
            yield f"{shown(leaf)} = {_listed(entries)}"


def _counterexample(attempt: Attempt, outcome: Outcome) -> str:
    claim, sample = attempt.claim, outcome.sample
    assert sample is not None
    where = f"at {values}, " if (values := place(claim, outcome)) else ""
    if isinstance(claim, Equal):
        old, new = (
            _listed([number(v) for v in evaluate(side, sample, outcome.place)])
            for side in claim.parts
        )
        if attempt.make is Equal:
            return f"{where}the earlier expression is {old} and this one is {new}"
        compared = "classes" if attempt.label else "points"
        return f"{where}comparing two {compared} gives {old} before and {new} now"
    if attempt.sides:
        return f"{where}the two forms prefer different classes"
    if outcome.satisfies_old:
        return f"{where}the earlier relation holds and this one does not"
    return f"{where}this relation holds and the earlier one does not"


def place(claim: Claim, outcome: Outcome) -> str:
    return ", ".join(islice(_values(claim, outcome), _MAX_SHOWN_VALUES))
