"""The claims of a document, line by line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from symboundary.checking.claims import entries, identities, relations, truths
from symboundary.checking.claims.claim import Agreement, Check, Claim, Evidence, Formula
from symboundary.checking.claims.links import Link
from symboundary.checking.claims.relations import StatedRelation, conjunction
from symboundary.checking.passages import facts
from symboundary.checking.passages import vocabulary as v
from symboundary.checking.passages.scopes import Passage, PassageLine
from symboundary.reading import spellings as s
from symboundary.reading import syntax as t
from symboundary.reading.statements import ParsedStatement, Side


def claims(passages: Iterable[Passage]) -> Iterator[Claim]:
    r"""The claims pass: what each sign or lone formula asserts, with the checks that test it.

    >>> from symboundary.checking.passages.scopes import passages
    >>> from symboundary.reading import statements, whole_document
    >>> items = statements.items(whole_document.of_text(r"$$2x > 6 \iff x > 3$$").parts)
    >>> start, step = claims(passages(items, None, None))
    >>> start.checks
    ()
    >>> [(c.kind.name, c.old.span.text, c.new.span.text, c.evidence.name) for c in step.checks]
    [('SOLUTIONS', '2x > 6', 'x > 3', 'ANY_REPAIR')]
    """
    earlier: list[StatedRelation] = []
    for passage in passages:
        is_near = not passage.is_new
        earlier = [replace(old, is_near=old.is_near and is_near) for old in earlier]
        finder = _Finder(passage, earlier)
        yield from finder.claims()
        earlier = finder.earlier


class _Finder:
    """Goes through one passage, and remembers the chains and relations that lines refer back to."""

    def __init__(self, passage: Passage, earlier: list[StatedRelation]) -> None:
        self._lines, self.earlier = passage.lines, earlier
        # For each statement, the sides at its end that are said to be equal.
        self._chains: dict[ParsedStatement | None, list[Formula]] = {}
        # Whether the last relation was solved for x.
        self._has_a_root = False

    def claims(self) -> Iterator[Claim]:
        statements = [line.statement for line in self._lines]
        for place, (line, later) in enumerate(zip_longest(self._lines, statements[1:])):
            statement = line.statement
            if not statement.relations:
                yield self._lone(line, statements[place - 1])
            elif _names_a_class(statement) or facts.is_normal(statement):
                continue
            elif interval := _interval(line):
                yield self._condition(line, interval, 0, later)
            else:
                yield from self._chain(line, later)

    def _chain(self, line: PassageLine, later: ParsedStatement | None) -> Iterator[Claim]:
        statement = line.statement
        chain = self._chains.get(statement.continues, [])
        if not statement.continues:
            first = _formula(statement.sides[0], line)
            chain = [first] if first else []
        is_first = not (statement.continues and statement.continues.relations)
        for place, sign in enumerate(statement.relations):
            if sign in s.REMARKS:
                # An arrow after x ∈ R follows on from that, and not from the last relation.
                self.earlier = [replace(old, is_last=False) for old in self.earlier]
                break
            side = statement.sides[place + 1]
            new = _formula(side, line, sign)
            if new is None or (new.problem and not identities.optimised(new)):
                yield entries.unread(line, side, new, chain[-1] if chain else None, is_first)
                new = None
            elif not chain:
                yield _opening(line, new)
            else:
                yield from self._joined(Link(line, place, tuple(chain), new, is_first, later))
            chain = (chain if sign in s.EQUALITIES else []) + ([new] if new else [])
            is_first = False
        self._chains[statement] = chain

    def _joined(self, link: Link) -> Iterator[Claim]:
        """The claim of one sign, and that of any terms that are struck out after it."""
        if link.sign in s.INEQUALITIES:
            yield self._inequality(link)
            return
        yield self._of_a_name(link) or self._equality(link)
        if len(link.chain) > 1 or v.head_of(link.chain[0].node):
            yield from identities.strike_outs(link.new)

    def _of_a_name(self, link: Link) -> Claim | None:
        """The claim of a sign that names something, or gives a parameter its value; else None."""
        line, old, new = link.line, link.old, link.new
        if identities.optimised(new) or identities.optimised(old):
            return entries.entered(link.claim(identities.of_optima(old, new), written=()), line)
        if claim := self._of_a_parameter(link) or self._of_a_definition(link):
            return claim
        if old.problem and v.head_of(old.node):
            return _opening(line, new)
        if old.problem:
            return entries.unread(line, line.statement.sides[0], old, None, is_first=True)
        return None

    def _of_a_parameter(self, link: Link) -> Claim | None:
        """The claim of a sign that gives a parameter its value, or solves an equation for it."""
        line, env = link.line, link.line.env
        is_parameter = facts.parameter(link.old.node, env)
        is_solved = link.is_first and line.statement.joiner == "⇔"
        if is_parameter and is_solved and not any(e.formula.notes.has_x for e in self.earlier[:1]):
            return self._condition(line, link.relation, link.place, link.later)
        if is_parameter or all(facts.parameter(f.node, env) for f in (link.chain[0], link.new)):
            return link.claim(identities.of_values(link.old, link.new))
        return None

    def _of_a_definition(self, link: Link) -> Claim | None:
        """The claim of a sign that defines the name on its right or on its left."""
        line, old, new = link.line, link.old, link.new
        defined = facts.definitions(line.statement, line.env)
        if any(d.forms == (old.node,) and d.head == v.head_of(new.node) for d in defined):
            return link.claim(())
        head = facts.named(old.node, line.env) if link.is_first else None
        if not head or v.is_point(head.symbol) or not any(d.head == head for d in defined):
            return None
        claim = link.claim(self._definition(head, link), written=(new,))
        is_coefficient = not (new.notes.has_x or head.arguments or old.notes.definitions)
        is_coefficient &= bool(new.notes.means) and all(new.shapes)
        return entries.entered(replace(claim, is_coefficient=is_coefficient), line)

    def _equality(self, link: Link) -> Claim:
        """The claim of an identity or of an equation to be solved. A first sign may be either."""
        is_equation = identities.is_equation(link)
        follows_an_equation = any(old.is_last and old.is_near for old in self.earlier[:1])
        may_be_solved = is_equation or identities.may_be_solved(link, follows_an_equation)
        claim = link.claim(identities.of_chain(link, may_be_solved))
        if link.sign == "∝" or not (is_equation or link.is_first):
            return entries.step(claim, link)
        found = self._condition(link.line, link.relation, link.place, link.later)
        head = v.head_of(link.chain[0].node)
        if head and head.symbol.indices and not link.is_first:
            # g₂(x) = … = 0 is no consequence of g₁(x) = … = 0.
            guesses = (replace(c, evidence=Evidence.NEVER) for c in found.checks)
            found = replace(found, checks=tuple(guesses))
        return replace(
            found,
            span=found.span if is_equation else claim.span,
            written=claim.written,
            checks=(*claim.checks, *found.checks),
        )

    def _definition(self, head: v.Head, link: Link) -> Iterator[Check]:
        """The checks of a name's new meaning: against its old one, and against the model."""
        new, notes = link.new, link.new.notes
        yield from identities.of_restatement(head, link)
        yield from identities.of_numeric_score(head, new)
        yield from truths.of_definition(head, new, link.sentence)
        if not (notes.has_x or head.arguments or notes.unknowns):
            before = (old.formula for old in self.earlier[:1] if old.formula.notes.has_x)
            yield from (Check(Agreement.POINT, relation, new) for relation in before)

    def _inequality(self, link: Link) -> Claim:
        """The claim of an inequality. Two bounds on x that "and" or "or" joins are one claim."""
        line, statement, formula = link.line, link.line.statement, link.relation
        later = link.later
        if later and conjunction(later) and _is_bound(statement) and _is_bound(later):
            self.earlier = [StatedRelation(formula, is_near=False, is_last=False), *self.earlier]
            return Claim(statement.span, line.env)
        if _is_bound(statement) and conjunction(statement) and self.earlier:
            first = self.earlier[0]
            if not first.is_near and first.formula.direction == -formula.direction:
                self.earlier = self.earlier[1:]
                formula = relations.both(first.formula, formula, conjunction(statement) == "or")
        claim = self._condition(line, formula, link.place, link.later)
        return replace(claim, written=(link.old, link.new))

    def _condition(
        self, line: PassageLine, formula: Formula, place: int, later: ParsedStatement | None
    ) -> Claim:
        """The claim of an equation or an inequality, which is remembered for the lines after it."""
        statement = line.statement
        claim = Claim(formula.span or statement.span, line.env)
        if formula.problem:
            return entries.entered(claim, line)
        stated = StatedRelation(formula, relations.winner(statement, place))
        is_root = not formula.direction and v.is_point(formula.parts[0])
        is_one_of_several = is_root and _is_one_of_several(statement, later, self._has_a_root)
        self._has_a_root = is_root
        found = tuple(relations.checks(stated, statement, self.earlier, is_one_of_several))
        if not is_one_of_several and (formula.notes.has_x or statement.display):
            is_derived = any(c.evidence >= Evidence.ANY_REPAIR for c in found)
            others = [replace(old, is_last=False) for old in self.earlier]
            self.earlier = [replace(stated, is_derived=is_derived), *others][: relations.REMEMBERED]
        return entries.relation(replace(claim, checks=found), line)

    def _lone(self, line: PassageLine, before: ParsedStatement) -> Claim:
        """The claim of a display with no relation in it: a score, or the next root of a list."""
        side = line.statement.sides[0]
        new = _formula(side, line)
        if new is None or (new.problem and not identities.optimised(new)):
            return entries.unread(line, side, new, None, is_first=True)
        self._chains[line.statement] = [new]
        left = before.sides[0].node
        if left and v.is_point(left) and v.is_closed(new.node) and self.earlier:
            root = Check(Agreement.POINT, self.earlier[0].formula, new, Evidence.NEVER)
            return Claim(side.span, line.env, (), (root,))
        return _opening(line, new)


def _formula(side: Side, line: PassageLine, sign: str = "") -> Formula | None:
    node = side.node and _as_rounded(side.node) if sign == "≈" else side.node
    return Formula(node, line.env, side.span) if node else None


def _as_rounded(node: t.Node) -> t.Node:
    """The side after ≈, in which a whole number is a decimal with no places."""
    if isinstance(node, t.Numeral) and node.digits.isdecimal():
        return replace(node, digits=node.digits + ".")
    is_signed = isinstance(node, t.SignedTerms) and len(node.terms) == 1
    return t.map_children(node, _as_rounded) if is_signed else node


def _opening(line: PassageLine, new: Formula) -> Claim:
    """The claim of a formula that follows from none, and so can only be compared with the model."""
    best = identities.optimised(new)
    found = tuple(truths.of_score(best or new, is_named=bool(best), is_directed=bool(best)))
    claim = Claim(new.span or line.statement.span, line.env, () if best else (new,), found)
    return entries.entered(claim, line)


def _is_one_of_several(
    statement: ParsedStatement, later: ParsedStatement | None, follows_one: bool
) -> bool:
    """Whether a root has others beside it, as in "x = 1 or x = 5" and "x = 1, 5"."""
    if follows_one and conjunction(statement):
        return True
    if later is None:
        return False
    is_beside = not later.relations or (later.line == statement.line and not later.joiner)
    return bool(conjunction(later)) or (is_beside and not later.before.strip(" ,"))


def _names_a_class(statement: ParsedStatement) -> bool:
    """Whether the statement only says which class is meant, as y = 1 and k = 2 do."""
    left, right = (side.node for side in statement.sides[:2])
    is_index = isinstance(left, t.Symbol) and left.letter in "ijklyYG" and not left.indices
    is_label = right is None or v.class_named(right) is not None
    return is_index and is_label and statement.relations == ["="]


def _is_bound(statement: ParsedStatement) -> bool:
    """Whether the statement is an inequality with x alone on its left."""
    left = statement.sides[0].node
    is_inequality = any(sign in s.INEQUALITIES for sign in statement.relations[:1])
    return bool(left and v.is_point(left) and is_inequality)


def _interval(line: PassageLine) -> Formula | None:
    """a < x < b as one inequality; None for any other statement."""
    statement = line.statement
    nodes = [side.node for side in statement.sides if side.node]
    directions = list(map(relations.direction, statement.relations))
    if len(nodes) != 3 or directions not in ([1, 1], [-1, -1]) or not v.is_point(nodes[1]):
        return None
    lower, upper = (
        Formula(relations.sides(*nodes[k : k + 2]), line.env, statement.span, directions[k])
        for k in (0, 1)
    )
    return relations.both(lower, upper, is_union=False)
