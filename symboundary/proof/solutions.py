"""Looking along lines through space for a point that meets one condition and not another."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise

from flint import arb

from symboundary.exact.precision import certain_sign
from symboundary.exact.roots import SignBracket, enclose, quadratic_roots, sign_change
from symboundary.expressions import written as w
from symboundary.expressions.intervals import NEGLIGIBLE, Assignment, Interval, evaluate
from symboundary.expressions.samples import Sample
from symboundary.expressions.written import Expr, Relation

# Each holds relations that are true together: a < x < b is one alternative, and x = ±1 is two.
Alternatives = tuple[tuple[Relation, ...], ...]

_SCAN = sorted(sign * 1.6**k + 0.013 for k in range(-4, 14) for sign in (1, -1))
# The share of the gap between two of those to which a root is sought.
_RESOLUTION = 2.0**-38
_WIDENINGS, _PIECES = 69, 4
_MAX_WORK = 20_000


def relations(*conditions: Alternatives) -> list[Relation]:
    return [relation for condition in conditions for relation in chain(*condition)]


def are_equations(*conditions: Alternatives) -> bool:
    return all(relation.comparison == "=" for relation in relations(*conditions))


def _centred(node: Expr) -> Expr:
    """The expression with each interval replaced by its centre."""
    return w.Number(node.centre) if isinstance(node, Interval) else w.map_children(node, _centred)


def _reach(root: arb) -> arb:
    return 1e-10 * (1 + abs(root))


class _Line:
    """The places start + t·direction, at which expressions are evaluated in intervals."""

    def __init__(self, sample: Sample, start: Assignment, direction: Assignment) -> None:
        self._sample, self._start, self._direction = sample, start, direction
        self._values: dict[tuple[int, str], arb] = {}
        # Where the last parabola that missed zero came nearest to it.
        self.nearest: arb | None = None

    def at(self, t: arb) -> Assignment:
        return {name: value + t * self._direction[name] for name, value in self._start.items()}

    def value(self, expression: Expr, t: arb) -> arb:
        return evaluate(expression, self._sample, self.at(t))[0]

    def roots(self, relation: Relation) -> list[arb]:
        """The values of t at which its sides cross. Most are a parabola in one gauge or another."""
        left, right = _centred(relation.left), _centred(relation.right)
        difference = w.Sum((left, w.Neg(right)))
        logarithms = w.Sum((w.Log(left), w.Neg(w.Log(right))))
        squares = w.Sum((w.square(left), w.Neg(w.square(right))))
        odds = [
            w.Log(w.Fraction(side, w.Sum((w.number(1), w.Neg(side))))) for side in (left, right)
        ]
        for gauge in (difference, logarithms, w.Sum((odds[0], w.Neg(odds[1]))), squares):
            if (found := self._parabola_roots(gauge)) is not None:
                return found
        return self._scanned_roots(difference)

    def _scanned_roots(self, difference: Expr) -> list[arb]:
        """A root between each two neighbours of `_SCAN` at which the signs differ."""
        value = partial(self.value, difference)
        if not any(value(arb(t)).is_finite() for t in (-9, -1, 0, 1, 9)):
            return []
        points = [(arb(t), certain_sign(value(arb(t)))) for t in _SCAN]
        crossings = [(a, b) for (a, s), (b, other) in pairwise(points) if s * other < 0]
        found = (enclose(value, a, b, _reach, _RESOLUTION * (b - a)) for a, b in crossings)
        return [arb.union(*ends).mid() for ends in found if ends]

    def _parabola_roots(self, gauge: Expr) -> list[arb] | None:
        """Its roots if it is a quadratic in t, and None if it is not."""
        c, ahead, behind, far = (self.value(gauge, arb(t)) for t in (0, 1, -1, -37.25))
        a, b = (ahead + behind) / 2 - c, (ahead - behind) / 2
        if not abs((a * -37.25 + b) * -37.25 + c - far) < NEGLIGIBLE * (1 + abs(far)):
            return None
        found = quadratic_roots(c, b, a)
        if not found and certain_sign(a):
            self.nearest = (-b / (2 * a)).mid()
        return [root.mid() for root in found]

    def bracket(self, relation: Relation, root: arb) -> SignBracket | None:
        """A short stretch around the root, at whose ends the signs are certainly opposite."""
        value = partial(self.value, relation.difference)

        def reaches() -> Iterator[arb]:
            """Rounded decimals blur the root, and then the stretch grows until it spans that."""
            yield (reach := _reach(root))
            for _ in range(_WIDENINGS if is_blurred else 0):
                end = value((root + reach).mid())
                reach *= 6 if end.rad() > 8 * abs(end.mid()) else 1.3
                yield reach

        is_blurred = value(root).rad() > NEGLIGIBLE
        return sign_change(value, root, reaches())

    def misses(self, relation: Relation, low: arb, high: arb) -> bool:
        """Whether its sides certainly differ on all of the stretch."""
        cuts = [low + (high - low) * k / _PIECES for k in range(_PIECES + 1)]
        return all(
            certain_sign(self.value(relation.difference, a.union(b))) for a, b in pairwise(cuts)
        )

    def holds(self, condition: Alternatives, t: arb) -> bool | None:
        """Whether the condition is met at t; None if intervals cannot tell."""

        def meets(relation: Relation) -> bool | None:
            sign = certain_sign(self.value(relation.difference, t))
            return sign in relation.signs if sign else None

        met = [list(map(meets, together)) for together in condition]
        if any(map(all, met)):
            return True
        return False if all(False in together for together in met) else None


def compare(
    old: Alternatives, new: Alternatives, sample: Sample, variables: Sequence[w.Variable]
) -> Assignment | bool:
    """A place that meets just one condition, or else whether they were seen to share a boundary."""
    for line in _lines(sample, variables):
        roots = [
            [(relation, root) for relation in relations(condition) for root in line.roots(relation)]
            for condition in (old, new)
        ]
        if are_equations(old, new):
            outcome = _compare_roots(line, old, new, roots)
        else:
            outcome = _compare_regions(line, old, new, [root for _, root in chain(*roots)])
        if not isinstance(outcome, bool):
            return outcome
        if outcome or sample.work > _MAX_WORK:
            return outcome
    return False


def _lines(sample: Sample, variables: Sequence[w.Variable]) -> Iterator[_Line]:
    """Seeded lines, each from where the last came nearest to a boundary, to find a small one."""
    source = random.Random(sample.seed)
    start = {name: arb(source.randint(-20, 20)) / 8 for name in variables}
    for turn in range(1 if len(variables) == 1 else 4 + 2 * min(len(variables), 4)):
        direction = {name: arb(source.choice((-7, -5, -3, 2, 4, 6, 9))) / 8 for name in variables}
        if turn % 3:
            axis = variables[turn % len(variables)]
            direction = {name: arb(name == axis) for name in variables}
        yield (line := _Line(sample, start, direction))
        if line.nearest is not None:
            start = {name: value.mid() for name, value in line.at(line.nearest).items()}


def _compare_roots(
    line: _Line, old: Alternatives, new: Alternatives, roots: list[list[tuple[Relation, arb]]]
) -> Assignment | bool:
    """As `compare`, on one line, for equations."""
    met = False
    for own, other in ((roots[0], new), (roots[1], old)):
        for relation, root in own:
            if ends := line.bracket(relation, root):
                if all(line.misses(theirs, *ends) for theirs in relations(other)):
                    return line.at(root)
                values = (line.value(theirs.difference, root) for theirs in relations(other))
                met = met or any(value.is_finite() for value in values)
    return met


def _compare_regions(
    line: _Line, old: Alternatives, new: Alternatives, roots: list[arb]
) -> Assignment | bool:
    """As `compare`, on one line, for inequalities: between their roots, and beyond them."""
    roots = sorted(roots, key=float) or [arb(0)]
    between = [
        ((3 * a + 5 * b) / 8).mid() for a, b in pairwise(roots) if b - a > 1e-9 * (1 + abs(a))
    ]
    seen = set()
    for t in (
        roots[0] - 1,
        *between,
        roots[-1] + 1,
        3 * roots[0] - 2 * roots[-1] - 50,
        3 * roots[-1] - 2 * roots[0] + 50,
    ):
        first, second = line.holds(old, t.mid()), line.holds(new, t.mid())
        if first is not None and second is not None:
            if first != second:
                return line.at(t.mid())
            seen.add(first)
    return len(seen) == 2
