"""The rules that make theorems. Each asks the prover, and raises unless it gets a proof.

    equal       ⊢ a = b = c         definition  ⊢ name = value
    compare     ⊢ a < b             value       ⊢ a = b, resting on a witness
    decimal     ⊢ a ≈ 0.6931        naming      ⊢ a matrix = the names of its entries
    close       ⊢ a ≈ b             dropping    ⊢ gᵢ = its terms, the shared ones struck out
    equivalent  ⊢ a new relation    solve       ⊢ f(root) = 0
    suppose     a < b, unasserted   estimate    ⊢ name ≈ a number found elsewhere

A false claim raises `Refuted`, and one with no proof `Unproved`. A theorem's conditions are the
prover's assumptions, and what its parts need to be defined. `cited.py` has the other rules.

The examples take `kernel`, the names `a` and `b`, and `show` from the project's `conftest.py`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import sympy as sp

from symboundary.exact.precision import working_precision
from symboundary.exact.rational import Undecidable
from symboundary.expressions import written as w
from symboundary.expressions.intervals import PRECISION, evaluate
from symboundary.expressions.samples import Sample
from symboundary.expressions.written import Comparison, Expr, Name, Named, Relation, ShapeError
from symboundary.proof import domains, evaluation, found_roots
from symboundary.proof.prover import Judgement, Prover, Verdict
from symboundary.proof.theorems import Basis, Refuted, Statement, Theorem, Unproved, _theorem

_Real: TypeAlias = int | float | Fraction | sp.Rational

_FEWEST_DIGITS = 6
_SIMPLE_DENOMINATOR = 10**6


class Kernel:
    """The rules, under one prover's assumptions.

    Where a rule takes `Expr | Theorem`, a theorem's chain goes on from its last part.
    """

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        # By identity, as in the interpreter: each node with the conditions that it needs.
        self._needs: dict[int, tuple[Expr, tuple[Relation, ...]]] = {}

    def equal(self, first: Expr | Theorem, *others: Expr, dropped: bool = False) -> Theorem:
        """⊢ first = … = …, in which struck terms sum to zero. A repeated part is left out.

        `dropped` marks the chain as a discriminant without the terms that all classes share.

        >>> show(kernel.equal(w.Fraction(w.times(a, b), b), a))
        b ≠ 0 ⊢ ab/b = a  (proved)
        """
        links: list[tuple[str, Expr]] = []
        previous = _last(first)
        for part in others:
            if part != previous:
                self._require_equal(previous, part)
                links.append(("=", part))
                previous = part
        return self._chain(first, links, dropped=dropped)

    def decimal(self, first: Expr | Theorem) -> Theorem:
        """⊢ first ≈ its decimals, for a constant.

        >>> show(kernel.decimal(w.Log(two)))
        ⊢ ln 2 ≈ 0.6931  (proved)
        """
        return self.equal(first, w.Rounded(_last(first)))

    def compare(self, first: Expr | Theorem, comparison: Comparison, other: Expr) -> Theorem:
        """⊢ first < other, or another comparison, for all values that the assumptions allow.

        >>> show(kernel.compare(w.square(a), ">=", zero))
        ⊢ a² ≥ 0  (proved)
        """
        _require(self.prover.holds(Relation(_last(first), comparison, other)))
        return self._chain(first, [(comparison, other)])

    def close(self, first: Expr | Theorem, other: Expr, digits: int = 12) -> Theorem:
        """⊢ first ≈ other, for constants that agree to so many digits of their largest entry.

        >>> show(kernel.close(w.Pi(), w.number(355, 113), digits=6))
        ⊢ π ≈ 355/113  (proved)
        """
        difference = w.minus(_last(first), other)
        if digits < _FEWEST_DIGITS or not evaluation.is_constant(difference):
            raise Refuted(f"only constants are close, and to at least {_FEWEST_DIGITS} digits")
        sample = Sample(evaluation.dimension_of(difference), seed=0)
        with _deciding(), working_precision(PRECISION):
            gaps = [abs(gap) * 10**digits for gap in evaluate(difference, sample)]
            sizes = map(abs, evaluate(other, sample))
            # Against zero, the gap itself must be small.
            size = max(entry.upper() for entry in sizes)
            size += int(size.is_zero())
            if any(gap > size for gap in gaps):
                raise Refuted("two numbers that should agree do not")
            if not all(gap <= size for gap in gaps):
                raise Undecidable("two numbers are not known well enough to be compared")
        return self._chain(first, [("≈", other)])

    def definition(self, named: Named, *others: Expr, witness: Theorem | None = None) -> Theorem:
        """⊢ name = value = …. A `witness` is a theorem about the name, which makes it a result.

        >>> show(kernel.definition(Named(b, w.square(a))))
        ⊢ b = a²  (definition)
        """
        return self._witnessed(self.equal(named, named.value, *others), witness)

    def naming(self, matrix: Expr, entries: w.Grid) -> Theorem:
        """⊢ matrix = entries, which are new names for the entries of a symmetric matrix.

        >>> matrix = Name("covariance", w.Shape.MATRIX, positive=True)
        >>> show(Kernel(Prover(2)).naming(matrix, w.Grid(((a, b), (b, Name("c"))))))
        ⊢ Σ = [[a, b], [b, c]]  (definition)
        """
        rows = entries.rows
        upper = [entry for i, row in enumerate(rows) for entry in row[i:]]
        are_new = len(set(upper) - w.free_names(matrix)) == len(upper)
        if not (are_new and all(isinstance(entry, Name) for entry in upper)):
            raise Refuted("each entry needs a name of its own")
        if rows != tuple(zip(*rows, strict=True)) or len(rows) != self.prover.dimension:
            raise Refuted("the names do not fit the matrix")
        _require(Prover().equal(matrix, w.Transpose(matrix)))
        return self._made(Statement(matrix, (("=", entries),)), Basis.DEFINITION)

    def value(self, value: Expr, *others: Expr, witness: Theorem) -> Theorem:
        """⊢ value = …, for a sentence. It rests on `witness`, which proves what the words say.

        >>> root = w.Sqrt(two)
        >>> show(kernel.value(root, witness=kernel.equal(w.square(root), two)))
        ⊢ √2  (proved)
        """
        return self._witnessed(self.equal(value, *others), witness)

    def dropping(self, score: Named, struck: Expr) -> Theorem:
        """⊢ score = struck, in which the struck terms are the same for every class.

        >>> own = w.Log(Name("prior", of_class="i", positive=True))
        >>> score = Named(Name("discriminant", of_class="i"), w.add(own, a))
        >>> show(kernel.dropping(score, w.add(own, w.Struck(a))))
        ⊢ gᵢ(x) = ln P(ωᵢ) + ⟦a⟧  (proved)
        """
        _require(self.prover.strike_outs(struck, score.name.of_class))
        self._require_equal(score, struck)
        return self._made(Statement(score, (("=", struck),)), Basis.PROVED)

    def equivalent(self, old: Relation, new: Relation, *, conditional: bool = False) -> Theorem:
        """⊢ new, in the sense that it has the solutions of `old`. If constant, it must be true.

        Any relation has its own solutions, so one that is only restated can fill no box.
        `conditional` allows a factor of unknown sign. A witness must not have one, since it is not
        printed, and nor would the condition be.

        >>> show(kernel.equivalent(Relation(w.Neg(a), ">", one), Relation(a, "<", w.Neg(one))))
        ⊢ a < −1  (proved)
        """
        is_restated = new.difference in (old.difference, old.left)
        if is_constant := evaluation.is_constant(new.difference):
            _require(self.prover.holds(new))
        self._check_strike_outs(new.left, new.right)
        judgement = self.prover.same_solutions(old, new)
        if judgement.ties:
            raise Refuted("a strict and a non-strict inequality differ on the boundary")
        if judgement.verdict != Verdict.CONDITIONAL:
            _require(judgement)
        elif not conditional:
            raise _unproved("it holds only for some values of the symbols")
        kind = Basis.DEFINITION if is_restated and not is_constant else Basis.PROVED
        return self._made(Statement.of(new), kind, judgement.conditions)

    def solve(
        self, name: Name, equation: Relation, low: _Real, high: _Real
    ) -> tuple[Named, Theorem]:
        """The name with the value of a root, and ⊢ the equation at that root.

        The sides must be in opposite order at `low` and at `high`.

        >>> root, equation = kernel.solve(a, Relation(w.Exp(a), "=", two), 0, 1)
        >>> show(equation)
        ⊢ exp(a) = 2  (numerical)
        >>> show(kernel.definition(root, witness=equation))
        ⊢ a ≈ 0.6931  (numerical)
        """

        def with_value(value: Expr) -> Relation:
            return equation.mapped(lambda side: w.substitute(side, {name: value}))

        if equation.comparison != "=" or not evaluation.is_constant(with_value(w.Pi()).difference):
            raise Refuted("only an equation in one unknown is solved numerically")
        with _deciding():
            found = found_roots.enclose(
                equation.difference, name, *sorted(map(sp.Rational, (low, high)))
            )
        root = Named(name, w.Rounded(found))
        simple = ((found.low + found.high) / 2).limit_denominator(_SIMPLE_DENOMINATOR)
        if found.low <= simple <= found.high:
            exact = Named(name, w.Rounded(w.Number(simple)))
            if self.prover.proves(with_value(exact)):
                root = exact
        return root, self._made(Statement.of(with_value(root)), Basis.NUMERICAL)

    def estimate(self, name: Name, value: _Real, error: _Real, *, check: _Real) -> Theorem:
        """⊢ name ≈ value, which was computed twice and independently, to within `error`.

        >>> show(kernel.estimate(a, 0.158655, 1e-6, check=0.1586553))
        ⊢ a ≈ 0.1587  (numerical)
        """
        centre, reach, other = map(sp.Rational, (value, error, check))
        if abs(centre - other) > reach:
            raise Refuted("two computations of one number disagree")
        number = w.Rounded(w.Found(name, centre - reach, centre + reach))
        return self._made(Statement(Named(name, number), (("=", number),)), Basis.NUMERICAL)

    def suppose(self, first: Expr | Theorem, comparison: Comparison, right: Expr) -> Theorem:
        """A relation to speak of or to assume, unless it is proved never to hold.

        Between constants, it is proved.

        >>> show(kernel.suppose(a, "<", b))
        ⊢ a < b  (supposition)
        """
        relation = Relation(left := _last(first), comparison, right)
        if evaluation.is_constant(relation.difference):
            return self.compare(first, comparison, right)
        if not self.prover.can_hold(relation):
            for contrary in ("=", "!=", "<", ">", "<=", ">="):
                denial = Relation(left, contrary, right)
                if not denial.signs & relation.signs and self.prover.proves(denial):
                    raise Refuted("a supposition can never hold")
        chain = self._chain(first, [(comparison, right)])
        return self._made(chain, Basis.SUPPOSITION, chain.conditions, chain.positive)

    def _require_equal(self, left: Expr, right: Expr) -> None:
        if left is not right and _unwrapped(left) != _unwrapped(right):
            _require(self.prover.equal(left, right))

    def _check_strike_outs(self, *parts: Expr) -> None:
        for part in parts:
            if any(isinstance(node, w.Struck) for node in w.shown(part)):
                _require(self.prover.strike_outs(part))

    def _witnessed(self, theorem: Theorem, witness: Theorem | None) -> Theorem:
        """The theorem, resting on what the witness does. The witness must speak of its value."""
        if witness is None:
            return theorem
        subjects = (node for part in witness.parts for node in w.walk(part))
        is_claim = witness.links and witness.kind not in (Basis.DEFINITION, Basis.SUPPOSITION)
        if not is_claim or _unwrapped(theorem.first) not in map(_unwrapped, subjects):
            raise Refuted("a witness proves nothing about its value")
        return self._made(theorem, witness.kind, witness.conditions, witness.positive)

    def _chain(
        self, start: Expr | Theorem, links: list[tuple[str, Expr]], dropped: bool = False
    ) -> Theorem:
        """The chain of `start` with these links, which the caller has proved."""
        self._check_strike_outs(*(part for _, part in links))
        if not isinstance(start, Theorem):
            self._check_strike_outs(start)
            start = _theorem(Statement(start, ()), Basis.DEFINITION)
        statement = Statement(start.first, (*start.links, *links), dropped or start.up_to_constant)
        is_name = isinstance(start.first, Named)
        says_more = (is_name or not start.links) and any(
            not (is_name and sign == "=" and _unwrapped(part) == _unwrapped(start.first))
            for sign, part in links
        )
        kind = Basis.PROVED if start.kind == Basis.DEFINITION and says_more else start.kind
        return self._made(statement, kind, start.conditions, start.positive)

    def _made(
        self,
        statement: Statement,
        kind: Basis,
        conditions: Iterable[Relation] = (),
        positive: Iterable[sp.Expr] = (),
    ) -> Theorem:
        """The theorem, with all that it needs and that could not be discharged."""
        with _deciding():
            self._check_names(statement)
            needs = [need for part in statement.parts for need in self._needs_of(part)]
        return _theorem(
            statement,
            kind,
            tuple(dict.fromkeys((*self.prover.given, *conditions, *needs))),
            tuple(dict.fromkeys((*self.prover.positive, *positive))),
        )

    def _needs_of(self, node: Expr) -> tuple[Relation, ...]:
        """What it needs to be defined, less what can be proved."""
        if isinstance(node, w.Number | w.Name):
            return ()
        if id(node) not in self._needs:
            needs = [need for child in w.operands(node) for need in self._needs_of(child)]
            for need in domains.requirements(node):
                if evaluation.is_constant(need.difference):
                    _require(self.prover.holds(need))
                elif not self.prover.proves(need):
                    needs.append(need)
            self._needs[id(node)] = node, tuple(dict.fromkeys(needs))
        return self._needs[id(node)][1]

    def _check_names(self, statement: Statement) -> None:
        """Raise unless each name has one value, so that the page reads as what was proved."""
        meanings: dict[Name | str, Expr] = {}
        for node in (node for part in statement.parts for node in w.shown(part)):
            if isinstance(node, Name | Named):
                name = node.name if isinstance(node, Named) else node
                key = name.spelling or replace(name, positive=False)
                self._require_equal(meanings.setdefault(key, node), node)


def _last(start: Expr | Theorem) -> Expr:
    return start.parts[-1] if isinstance(start, Theorem) else start


def _unwrapped(node: Expr) -> Expr:
    """The node without the names and brackets around it, which do not change its value."""
    while isinstance(node, Named | w.Group):
        node = node.value if isinstance(node, Named) else node.operand
    return node


def _require(judgement: Judgement) -> None:
    if judgement.verdict == Verdict.WRONG:
        raise Refuted(f"a computed line is false: {judgement.reason or 'it has a counterexample'}")
    if judgement.verdict != Verdict.PROVED:
        raise _unproved(judgement.reason or "it holds at the points that were tried")


def _unproved(reason: object) -> Unproved:
    return Unproved(
        f"a step could not be proved ({reason}); simplify the model's formulas, or give numbers in "
        "place of its symbols"
    )


@contextmanager
def _deciding() -> Iterator[None]:
    """Turn the algebra's failures into the kernel's two."""
    try:
        yield
    except Undecidable as error:
        raise _unproved(error) from None
    except ShapeError as error:
        raise Refuted(f"a computed line is false: {error}") from error
