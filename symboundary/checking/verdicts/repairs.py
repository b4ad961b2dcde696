"""The search for a few edits after which a formula that failed is accepted."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from symboundary.checking import effort
from symboundary.checking.claims import relations
from symboundary.checking.claims.claim import Agreement
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.passages.environment import Given
from symboundary.checking.verdicts import edits as e
from symboundary.checking.verdicts import trials, weights
from symboundary.checking.verdicts.combinations import combined
from symboundary.checking.verdicts.edits import Edit
from symboundary.checking.verdicts.screening import Outcome, View
from symboundary.checking.verdicts.trials import Attempt
from symboundary.exact.rational import Undecidable
from symboundary.expressions import names
from symboundary.expressions.written import ShapeError
from symboundary.reading import grammar, respelling
from symboundary.reading import syntax as t
from symboundary.reading.source import Span
from symboundary.reading.work_limits import Unreadable

# The terms of a discriminant that get lost, for the class # and its covariance @.
_TERMS = (
    r"\frac{1}{2}\ln|@|",
    r"\ln|@|",
    r"\ln\pi_{#}",
    r"\frac{1}{2}x^T@^{-1}x",
    r"\frac{1}{2}\mu_{#}^T@^{-1}\mu_{#}",
    r"\mu_{#}^T@^{-1}\mu_{#}",
)
_PAIR_TERMS = (r"\ln\frac{\pi_{#}}{\pi_{$}}", r"\frac{1}{2}\ln\frac{|\Sigma_{#}|}{|\Sigma_{$}|}")
_SECANT_STEPS = 8


@dataclass(frozen=True)
class Repair:
    """It has no `edits` where any of several numbers could be the wrong one."""

    slip: str
    edits: tuple[Edit, ...]
    # The name in whose definition the slip is, and where that stands.
    name: str = ""
    definition: Span | None = None


def _clues(attempt: Attempt) -> e.Clues:
    setting = attempt.new.setting
    old, new, kind = attempt.comparison.old, attempt.comparison.new, attempt.comparison.kind
    free = old.notes.labels | new.notes.labels
    indices = {k for symbol in t.symbols(new.node) for k in symbol.indices if v.is_variable(k)}
    sums = (part for part in t.walk(new.node) if isinstance(part, t.Function) and part.name == "∑")
    indices |= {k for part in sums for k in part.indices[:1]}
    bound = indices - free if new.notes.counts_classes else set()
    others = bound or (setting.classes if old.notes.counts_classes else ())
    labels = tuple(sorted({*free, *others}))[:4]
    shown = [old.node, *(d.forms[-1] for d in old.notes.definitions[:1])]
    divisors = {
        p.parts[1]
        for node in shown
        for p in t.walk(node)
        if isinstance(p, t.Form) and p.name == "fraction"
    }
    dimension = attempt.new.usage.dimension or attempt.old.usage.dimension or "d"
    factors = [(grammar.of_latex(latex), latex) for latex in ("2", r"\frac{1}{2}")]
    factors += [(Given(names.DIMENSION), dimension)] * (setting.dimension is None)
    factors += [
        (t.Bracket("(", (x,)), x.span.text) for x in sorted(divisors, key=repr) if t.symbols(x)
    ][:3]
    terms = [
        (x, x.span.text) for node in shown if isinstance(node, t.SignedTerms) for x in node.terms
    ]
    written = []
    own = sorted(old.notes.labels)
    is_complete = new.notes.has_prior or not new.notes.means or bool(old.span)
    if kind in (Agreement.RANKING, Agreement.SOLUTIONS) and is_complete:
        for label in own[: 2 * (len(own) == 1 or not new.notes.means)]:
            covariance = r"\Sigma" if setting.assumption.is_shared else r"\Sigma_{#}"
            written += [
                x.replace("@", covariance).replace("#", label)
                for x in _TERMS[: 6 if len(own) == 1 else 1]
            ]
        if len(own) == 2 and new.notes.means:
            written += [x.replace("#", own[0]).replace("$", own[1]) for x in _PAIR_TERMS]
    terms += [(grammar.of_latex(latex), latex) for latex in written]
    return e.Clues(new.env.vocabulary, labels, tuple(factors), tuple(terms), frozenset(bound))


class _Search:
    """Tries edits of one tree: the new formula, or a definition that it uses."""

    def __init__(self, attempt: Attempt, root: t.Node) -> None:
        self._attempt, self._root = attempt, root
        self.parents = t.parents(root)

    def _tree(self, edits: tuple[Edit, ...]) -> t.Node:
        tree = e.applied(self._root, edits, self.parents)
        return relations.sides(tree.left, tree.right) if isinstance(tree, t.Sides) else tree

    def view(self, edits: tuple[Edit, ...]) -> View:
        """What is compared with the old formula, once the edits are made."""
        return self._attempt.views(self._view(self._tree(edits)))[1]

    def _view(self, tree: t.Node) -> View:
        reading = self._attempt.new
        if self._root is reading.formula.node:
            return reading.view_of(tree)
        return replace(reading, edited={id(self._root): tree}).view

    def accepts(self, edits: tuple[Edit, ...]) -> bool:
        attempt, tree = self._attempt, self._tree(edits)
        try:
            view = self._view(tree)
        except Unreadable:
            return False
        if attempt.look(view) is not Outcome.AGREE or _is_a_copy(tree, attempt):
            return False
        return trials.proof(attempt, view).verdict in trials.ACCEPTED

    def fitted(self, numeral: t.Numeral) -> Iterator[Edit]:
        """The values of one number at which a residue vanishes, by the secant method."""

        def edit(value: float, digits: int = 15) -> Edit:
            text = f"{Decimal(f'{abs(value):.{digits}g}'):f}"
            result = t.Numeral(text)
            signed = t.Bracket("(", (t.SignedTerms(("-",), (result,)),)) if value < 0 else result
            return Edit(
                e.WRONG_NUMBER,
                numeral,
                signed,
                ((numeral.span, f"(-{text})" if value < 0 else text),),
            )

        def residues(value: float) -> list[float]:
            return list(self._attempt.screen.residues(self.view((edit(value),))))

        start = float(numeral.digits)
        with suppress(Unreadable, Undecidable, ShapeError, OverflowError):
            first, second = residues(start), residues(start * 1.1 + 0.1)
            for k, pair in enumerate(zip(first, second, strict=True)):
                (a, b), (low, high) = (start, start * 1.1 + 0.1), pair
                for _ in range(_SECANT_STEPS):
                    if not math.isfinite(low - high) or low == high or abs(b) > 1e12:
                        break
                    a, b = b, b - high * (b - a) / (high - low)
                    if abs(a - b) < 1e-9 * abs(b) or abs(b) < 1e-12:
                        places = len(numeral.digits.replace(".", "").lstrip("0"))
                        yield edit(round(b, 10), max(4, places))
                        break
                    low, high = high, residues(b)[k] if math.isfinite(b) else math.nan


def _is_a_copy(tree: t.Node, attempt: Attempt) -> bool:
    """To make the new formula a copy of the old one shows nothing."""
    comparison = attempt.comparison
    return comparison.kind in (Agreement.EQUAL, Agreement.SOLUTIONS) and tree == comparison.old.node


def repair(exact: Attempt, may_fit: bool) -> Repair | None:
    """In the new formula, or else in a definition that only it uses."""
    new, clues, rounded = exact.comparison.new, _clues(exact), exact.to_the_digits()
    attempt = rounded if exact.new.notes.has_decimals or exact.old.notes.has_decimals else exact
    places = [(new.parts, new.node, Repair("", ()))]
    places += [
        ((form,), form, Repair("", (), respelling.of(definition.head.symbol), form.span))
        for definition, form in exact.new.notes.forms.items()
        if definition not in exact.old.notes.definitions
    ]
    for parts, root, place in places:
        search = _Search(attempt, root)
        singles = list(e.edits(parts, replace(clues, terms=()) if place.name else clues))
        budget = effort.MAX_REPAIRS // (3 if place.name else 1)
        tries = islice(combined(singles, search.parents), budget)
        if edits := next(filter(search.accepts, tries), None):
            return replace(place, slip=edits[0].slip, edits=edits)
    for parts, root, place in places if new.notes.means else ():
        search = _Search(exact, root)
        weighted = weights.fitted(parts, exact.screen, search.view)
        if edits := next(filter(search.accepts, weighted), None):
            return replace(place, slip=e.SIGNS_AND_FACTORS, edits=edits)
    for _, root, place in places if may_fit else ():
        search = _Search(rounded, root)
        numerals = [part for part in t.walk(root) if isinstance(part, t.Numeral) and part.span.text]
        numerals.sort(key=lambda numeral: -len(numeral.digits))
        fits = (
            next((edit for edit in search.fitted(numeral) if search.accepts((edit,))), None)
            for numeral in numerals[: effort.MAX_FITTED]
        )
        if found := tuple(islice(filter(None, fits), 2)):
            return replace(place, slip=e.WRONG_NUMBER, edits=found if len(found) == 1 else ())
    return None
