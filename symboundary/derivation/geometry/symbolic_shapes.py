"""A boundary whose shape depends on a symbol. A case is named only if some values lead to it."""

from dataclasses import replace
from itertools import islice

import sympy as sp

from symboundary.derivation.geometry.boundary_writer import BoundaryWriter, quadratic_form
from symboundary.derivation.geometry.shown_values import noun
from symboundary.document.blocks import Text, listed
from symboundary.document.quantities import ZERO
from symboundary.exact import matrices, rational
from symboundary.exact.constants import sign
from symboundary.exact.matrices import Vector
from symboundary.exact.tidy import tidy
from symboundary.expressions import written as w
from symboundary.expressions.written import Comparison, Relation
from symboundary.model.quadric import Quadric
from symboundary.proof.prover import Verdict
from symboundary.proof.theorems import Refuted, Theorem
from symboundary.regions import canonical, quadric_kinds
from symboundary.regions.reduction import Reduction, centred, reduction

_SAMPLES = 40
_WORDS = {1: "positive", 0: "zero", -1: "negative"}
_MIRRORED: dict[Comparison, Comparison] = {">": "<", "<": ">", "=": "=", "!=": "!="}
_SIDES: dict[int, Comparison] = {1: ">", -1: "<"}
_CONICS = {1: ("circle", "ellipse"), 0: ("parabola",), -1: ("hyperbola",)}
_DEGENERATE = ("empty", "point", "intersecting lines")
_UNKNOWN = "The shape of the boundary depends on the values of the symbols."

Values = dict[sp.Expr, sp.Expr]


def describe(account: BoundaryWriter, reduced: Reduction | None) -> None:
    own = account.quadric
    if not account.style.fits(coefficient for coefficient, _ in own.monomials()):
        account.say(_UNKNOWN)
    elif own.is_linear:
        ending = ", so one class wins everywhere, unless it is zero and every point is a tie."
        account.say("This does not depend on ", account.subject.point, ending)
    elif found := _apart_from_a_factor(account):
        scale, plain = found
        opening: Text = ("Setting",)
        if _may_vanish(account, scale):
            account.say("If ", against_zero(account, scale, "="), ", this has no quadratic terms.")
            opening = ("For ", against_zero(account, scale, "!="), ", setting")
        return _by_level(account, opening, plain, scale)
    elif reduced and reduced.sloped is False and reduced.level is None:
        return _by_level(account, ("Setting",), reduced, sp.S.One)
    elif reduced is None and own.dimension == 2:
        _by_determinant(account)
    else:
        account.say(_UNKNOWN)
    return account.sides_by_sign()


def _divided(own: Quadric, scale: sp.Expr) -> Quadric:
    """Without its constant."""
    quadratic = tuple(tuple(tidy(entry / scale) for entry in row) for row in own.quadratic)
    linear = tuple(tidy(entry / scale) for entry in own.linear)
    return replace(own, quadratic=quadratic, linear=linear, constant=sp.S.Zero)


def _apart_from_a_factor(account: BoundaryWriter) -> tuple[sp.Expr, Reduction] | None:
    """The first coefficient, if it leaves numbers in the squares and no slope outside them."""
    scale, _ = next(account.quadric.monomials())
    divided = _divided(account.quadric, scale)
    if not all(entry.is_number for row in divided.quadratic for entry in row):
        return None
    reduced = reduction(divided, account.conditions)
    return (scale, reduced) if reduced and reduced.sloped is False else None


def sides(account: BoundaryWriter, lead: sp.Expr, where: Text, relation: Relation) -> None:
    """Where the relation holds, the difference has the sign of `lead`, which may be either."""
    if side := account.sign(lead) or _proved_sign(account, lead):
        return account.sides(side, where, relation)
    above, below = (against_zero(account, lead, comparison) for comparison in (">", "<"))
    side, condition, contrary = (
        (1, above, below) if above.links[0][0] == ">" else (-1, below, above)
    )
    with account.writer.assuming(condition):
        account.sides(side, where, relation, "If ", condition, ", points")
    with account.writer.assuming(contrary):
        account.witness.region(*account.leading(-side), relation)
    return account.say("If ", contrary, ", the sides are swapped.")


def _proved_sign(account: BoundaryWriter, value: sp.Expr) -> int | None:
    """The prover sees more than `account.sign`, such as that 1 − ρ² > 0 makes 1 + ρ positive."""
    for side, comparison in _SIDES.items():
        relation = Relation(account.scribe.write(value), comparison, ZERO)
        if account.writer.prover.holds(relation, search=False).verdict == Verdict.PROVED:
            return side
    return None


def against_zero(account: BoundaryWriter, value: sp.Expr, comparison: Comparison) -> Theorem:
    """A supposition in its plainest form: for (a − b)/σ² > 0, it is a > b."""
    side, parts = rational.factors(value)
    open_parts, is_sided = [], comparison in ("<", ">")
    for part, power in parts:
        if known := account.sign(part**power) or _proved_sign(account, part**power):
            side *= known
        elif power > 0 or is_sided:
            open_parts.append(part if power % 2 or not is_sided else part**2)
    product = sp.Mul(*open_parts)
    terms = sp.Add.make_args(product if is_sided else sp.expand(product))
    right = -sp.Add(*(term for term in terms if term.could_extract_minus_sign()))
    left = sp.Add(*terms) + right
    if left.is_number:
        left, right, side = right, left, -side
    write = account.scribe.write
    plain = Relation(
        write(left), comparison if sign(side) == 1 else _MIRRORED[comparison], write(right)
    )
    same = account.writer.prover.same_solutions(Relation(write(value), comparison, ZERO), plain)
    if same.verdict == Verdict.WRONG:
        raise Refuted("a condition was changed in simplifying it")
    return account.writer.suppose(plain.left, plain.comparison, plain.right)


def _may_vanish(account: BoundaryWriter, value: sp.Expr) -> bool:
    apart = Relation(account.scribe.write(value), "!=", ZERO)
    return account.writer.prover.holds(apart, search=False).verdict != Verdict.PROVED


def _examples(
    account: BoundaryWriter, value: sp.Expr, nonzero: sp.Expr = sp.S.One
) -> dict[int, Values]:
    """For each sign that the value was seen to take, allowed values of the symbols that give it."""
    leaves = list(map(w.Parameter, account.subject.parameters.symbols))
    found: dict[int, Values] = {}
    for sample in islice(account.writer.prover.samples(*leaves), _SAMPLES):
        values = {leaf.symbol: sample.scalar(leaf) for leaf in leaves}
        if sign(nonzero.xreplace(values)) and (side := sign(value.xreplace(values))) is not None:
            found.setdefault(side, values)
    return found


def _shape_at(own: Quadric, values: Values) -> str | None:
    def put(vector: Vector) -> Vector:
        return tuple(entry.xreplace(values) for entry in vector)

    matrix, constant = tuple(map(put, own.quadratic)), own.constant.xreplace(values)
    return quadric_kinds.shape(Quadric(matrix, put(own.linear), constant, own.variables))


def _require_shape(account: BoundaryWriter, values: Values, allowed: tuple[str, ...]) -> None:
    if _shape_at(account.quadric, values) not in allowed:
        raise Refuted("a case of the boundary's shape has a counterexample")


def _signs(examples: dict[int, Values]) -> list[int]:
    """Between a positive value and a negative one there is a zero, which samples seldom hit."""
    return [s for s in _WORDS if s in examples or (s == 0 and {1, -1} <= examples.keys())]


def _by_determinant(account: BoundaryWriter) -> None:
    matrix = account.quadric.quadratic
    determinant = matrices.determinant(matrix)
    examples = _examples(account, determinant)
    if 0 in examples and _shape_at(account.quadric, examples[0]) != "parabola":
        del examples[0]
    if not examples:
        return account.say(_UNKNOWN)
    for side in examples.keys() - {0}:
        _require_shape(account, examples[side], _CONICS[side] + _DEGENERATE)
    written = account.scribe.write(determinant)
    witness = account.writer.kernel.equal(w.Det(account.scribe.matrix(matrix)), written)
    clauses: list[Text] = [
        (f"{noun(_CONICS[side][-1])} where that is {_WORDS[side]}",) for side in _signs(examples)
    ]
    account.say("The matrix of the quadratic terms has the determinant ", witness.result, ".")
    return account.say("Unless it is degenerate or empty, the boundary is ", *listed(clauses), ".")


def _by_level(account: BoundaryWriter, opening: Text, reduced: Reduction, scale: sp.Expr) -> None:
    """`reduced` describes the quadric divided by `scale`, whose sign makes no difference."""
    own, term = account.quadric, account.scribe.term
    divided = _divided(own, scale)
    form = centred(divided, account.conditions)
    right = tidy(-form.level + canonical.scaled(own.constant, -1 / scale))
    is_square = any(form.centre) and matrices.is_diagonal(own.quadratic)
    account.say(*opening, f" this to zero{' and completing the square' if is_square else ''} gives")
    left = quadratic_form(term, divided.quadratic, form.centre)
    account.conclude(Relation(left, "=", _without_minus(term(right))))
    examples, cases = _examples(account, right, scale), dict[str, list[str]]()
    is_round = quadric_kinds.is_round(divided, account.conditions)
    for side in _signs(examples):
        name = quadric_kinds.of_reduction(
            own.dimension, replace(reduced, level=-side), lambda: is_round
        )
        if name and side in examples:
            _require_shape(account, examples[side], (name,))
        cases.setdefault(noun(name) if name else "closed", []).append(_WORDS[side])
    where, is_definite = "at which the left side is the smaller", not reduced.negative
    if len(examples) == 1 and account.sign(right) is not None:
        account.say(f"The boundary is {next(iter(cases))}.")
    elif examples.keys() == {1} and is_definite and _has_equal_weights(account):
        account.say(
            "Both densities integrate to 1 and have the same weight, so neither can lie above the "
            f"other everywhere. The boundary is therefore {next(iter(cases))}."
        )
        where = "between them" if reduced.rank == 1 else "inside it"
    elif cases:
        clauses: list[Text] = [
            (f"{name} if {'it' if k else 'the right side'} is {' or '.join(words)}",)
            for k, (name, words) in enumerate(cases.items())
        ]
        account.say("The boundary is ", *listed(clauses), ".")
    if account.sign(scale) or {1, -1} <= _examples(account, scale).keys():
        return sides(account, -scale, (where,), Relation(left, "<", term(right)))
    return account.sides_by_sign()


def _without_minus(term: w.Expr) -> w.Expr:
    """−a/(b − c) as a/(c − b), where there is such a difference to turn round."""
    if not isinstance(term, w.Neg):
        return term
    first, *others = w.factors_of(term.operand)
    for divisor in w.factors_of(first.bottom) if isinstance(first, w.Fraction) else ():
        match divisor:
            case w.Sum((left, w.Neg(right))):
                return w.times(w.substitute(first, {divisor: w.minus(right, left)}), *others)
    return term


def _has_equal_weights(account: BoundaryWriter) -> bool:
    parameters = account.subject.parameters
    stakes = parameters.risk_difference(*account.pair)
    return account.sign(matrices.dot(stakes, tuple(c.prior for c in parameters.classes))) == 0
