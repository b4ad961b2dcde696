"""Several wrong signs and halves at once: the weights that make a formula's terms right."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from flint import arb, arb_mat

from symboundary.checking.verdicts import edits as e
from symboundary.checking.verdicts.screening import FormulaView, Measurements, Screen
from symboundary.exact.precision import working_precision
from symboundary.exact.rational import Undecidable
from symboundary.expressions.intervals import PRECISION
from symboundary.expressions.written import ShapeError
from symboundary.reading import syntax as t
from symboundary.reading.source import Span
from symboundary.reading.work_limits import Unreadable

# The factors that get lost, by their size.
_FACTORS = {1.0: (t.Numeral("1"), ""), 2.0: (t.Numeral("2"), "2"), 0.5: (t.HALVES[0], r"\frac12 ")}
_FEWEST_TERMS, _MOST_TERMS = 3, 12
# Terms that are equal, such as xᵀΣ⁻¹μ and μᵀΣ⁻¹x, would leave the equations singular.
_RIDGE = 1e-18
Weights = list[float]


@dataclass(frozen=True)
class _Term:
    node: t.Node
    sign: str
    # Where its sign stands, or would stand.
    place: Span

    def weighted(self, weight: float) -> e.Edit:
        """The edit that multiplies the term by this weight."""
        factor, latex = _FACTORS[abs(weight)]
        result: t.Node = t.Factors(("", ""), (factor, t.Bracket("(", (self.node,))))
        changes = []
        if latex:
            is_number = isinstance(t.factors_of(self.node)[0], t.Numeral)
            changes.append((self.node.span.before, latex + r"\cdot " if is_number else latex))
        if weight < 0:
            result = t.Bracket("(", (t.SignedTerms(("-",), (result,)),))
            changes.insert(0, (self.place, "+" if self.sign == "-" else "-"))
        return e.Edit(e.SIGNS_AND_FACTORS, self.node, result, tuple(changes))


def _terms(node: t.Node) -> Iterator[_Term]:
    """The terms in which it is linear. One with a single sum as a factor gives that sum's."""
    node = t.bare(node)
    places = node.places if isinstance(node, t.SignedTerms) else (node.span.before,)
    for (sign, term), place in zip(t.terms_of(node), places, strict=False):
        factors = t.factors_of(term)
        tops = (t.children(x)[0] if t.is_form(x, "fraction", "transpose") else x for x in factors)
        sums = [inner for x in tops if len(t.terms_of(inner := t.bare(x))) > 1]
        if len(sums) == 1 and not any(isinstance(x, t.Function) for x in factors):
            yield from _terms(sums[0])
        elif term != t.Numeral("0"):
            yield _Term(term, sign, place)


def _sums(parts: tuple[t.Node, ...]) -> Iterator[list[_Term]]:
    """The terms of the formula, or of its only exponent."""
    yield [term for part in parts for term in _terms(part)]
    exponents = [found for part in parts for found in t.exponents(part)]
    if len(exponents) == 1:
        yield list(_terms(exponents[0]))


def _least_squares(columns: Sequence[list[arb]], wanted: list[arb]) -> list[float]:
    rows = arb_mat([[x.mid() for x in column] for column in columns])
    normal = rows * rows.transpose()
    for k in range(len(columns)):
        normal[k, k] += _RIDGE
    right = rows * arb_mat([[x.mid()] for x in wanted])
    return [float(x) for x in normal.solve(right, nonstop=True).entries()]


def _gaps(first: Measurements, second: Measurements) -> list[arb]:
    return [a - b for a, b in zip(chain(*first), chain(*second), strict=True)]


def _solved(
    old: Measurements, new: Measurements, doubled: list[Measurements], is_relation: bool
) -> Iterator[Weights]:
    """Weights that fit `new` to `old`. `doubled` has it with each term in turn counted twice."""
    terms = [_gaps(table, new) for table in doubled]
    if not is_relation:
        yield [1 + change for change in _least_squares(terms, _gaps(old, new))]
        return
    # A relation may be scaled by any factor, which may differ from sample to sample.
    scales = [[x if row is own else arb(0) for row in old for x in row] for own in old]
    found = _least_squares(terms[1:] + scales, [-x for x in chain(*new)])
    weights = [1.0, *(1 + change for change in found[: len(terms) - 1])]
    yield from ([weight / kept for weight in weights] for kept in weights if abs(kept) > 1e-6)


def fitted(
    parts: tuple[t.Node, ...], screen: Screen, view: Callable[[tuple[e.Edit, ...]], FormulaView]
) -> Iterator[tuple[e.Edit, ...]]:
    """Edits that may make the `parts` agree on the screen. `view` gives them once edited."""
    for terms in _sums(parts):
        if not _FEWEST_TERMS <= len(terms) <= _MOST_TERMS:
            continue
        neat = []
        with suppress(Unreadable, Undecidable, ShapeError), working_precision(PRECISION):
            views = [view(()), *(view((term.weighted(2),)) for term in terms)]
            for old, (new, *doubled) in screen.measures(views, samples=len(terms) + 3):
                for weights in _solved(old, new, doubled, len(views[0]) > 1):
                    rounded = [round(weight, 6) for weight in weights]
                    if all(abs(weight) in _FACTORS for weight in rounded):
                        neat.append(rounded)
        if neat:
            weights = max(neat, key=lambda found: found.count(1))
            yield tuple(x.weighted(k) for x, k in zip(terms, weights, strict=True) if k != 1)
