"""The only way into a derivation: each line is proved as it is added."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

from symboundary.algebra import written as w
from symboundary.algebra.prover import Judgement, Prover, Verdict
from symboundary.algebra.written import Expr, Relation
from symboundary.derivation.document import (
    Block,
    Directive,
    Display,
    Figure,
    Heading,
    Paragraph,
    Span,
    Statement,
    Step,
    Text,
)
from symboundary.derivation.scribe import has_decimals
from symboundary.errors import SymboundaryError


class Unproved(SymboundaryError):
    """The prover did not accept a computed line, so nothing is printed."""


class Writer:
    """Collects the full derivation and, from whatever is marked `key`, the brief one."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        self.blocks: list[Block] = []
        self.brief: list[Block] = []
        self.steps: list[Step] = []
        self._reason: Text = ()
        self._checked = True

    def heading(self, *text: Span) -> None:
        self._add(Heading(text), key=True)

    def say(self, *text: Span, key: bool = False, fresh: bool = False) -> None:
        """A sentence, which is also the reason for the steps that follow it."""
        self._reason = text
        self._add(Paragraph(text, fresh), key)

    def because(self, *text: Span) -> None:
        """The reason for the next steps, where no sentence before them gives it."""
        self._reason = text

    def where(self, *names: w.Named, key: bool = False, packed: bool = False) -> None:
        """Define the names that the last display used."""
        self.say("where", key=key)
        self.because("This defines a name that the line before uses.")
        self.show(*map(self.definition, names), end=".", key=key, packed=packed)

    def say_briefly(self, *text: Span) -> None:
        """A sentence for the brief form alone, in place of the ones that it leaves out."""
        _append(self.brief, Paragraph(text))

    def figure(self, figure: Figure) -> None:
        self._add(figure, key=True)

    def direct(self, words: str) -> None:
        self._add(Directive(words), key=True)

    @contextmanager
    def unchecked(self) -> Iterator[None]:
        """Proved here, but not from the page alone, so `check` is told to pass over it."""
        if not self._checked:
            yield
            return
        self.direct("off")
        self._checked = False
        yield
        self._checked = True
        self.direct("on")

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A passage that is taken back whole if it raises."""
        before = {key: copy(v) if isinstance(v, list) else v for key, v in vars(self).items()}
        try:
            yield
        except Exception:
            vars(self).update(before)
            raise

    def equal(self, first: Expr, *others: Expr, dropped: bool = False) -> Statement:
        """The proved statement first = … = …, to put in a sentence or a display.

        Struck terms must sum to zero. A part that reads the same as the one before is left out.
        """
        links, previous = [], first
        for part in others:
            if part != previous:
                self._prove(self.prover.equal(previous, part), part)
                if any(isinstance(node, w.Struck) for node in w.walk(part)):
                    self.require(self.prover.strike_outs(part))
                links.append(("=", part))
                previous = part
        return Statement(first, tuple(links), dropped)

    def definition(self, named: w.Named, *others: Expr) -> Statement:
        return self.equal(named, named.value, *others)

    def dropping(self, score: w.Named, struck: Expr) -> Statement:
        """A discriminant with the terms struck out that are the same for every class."""
        self.require(self.prover.strike_outs(struck, score.name.of_class))
        self._prove(self.prover.equal(score, struck), struck)
        return Statement(score, (("=", struck),))

    def equivalent(self, old: Relation, new: Relation) -> Statement:
        """`new`, proved to have the solutions of `old` wherever its divisors are not zero."""
        self._prove(self.prover.same_solutions(old, new), new)
        return Statement.of(new)

    def show(
        self,
        *statements: Statement,
        end: str = "",
        key: bool = False,
        boxed: bool = False,
        packed: bool = False,
    ) -> None:
        """Display statements that `equal`, `definition`, `dropping` or `equivalent` has proved.

        `end` is the punctuation. A boxed display is a key one.
        """
        display = Display(statements, boxed, packed, end)
        self.blocks.append(display)
        if key or boxed:
            ends = tuple(s if packed else replace(s, links=_last_links(s)) for s in statements)
            self.brief.append(replace(display, statements=ends))

    def show_briefly(self, statement: Statement, end: str = "") -> None:
        self.brief.append(Display((statement,), punctuation=end))

    def require(self, judgement: Judgement) -> None:
        """Insist on a claim that a sentence rests on."""
        if judgement.verdict != Verdict.PROVED:
            raise Unproved(
                f"step {len(self.steps) + 1} of the derivation could not be proved "
                f"({judgement.reason or judgement.verdict}); simplify the model's formulas, or "
                "give numbers in place of its symbols"
            )

    def _prove(self, judgement: Judgement, formula: Expr | Relation) -> None:
        self.require(judgement)
        self.steps.append(Step(formula, self._reason, judgement.verdict, self.prover.dimension))

    def _add(self, block: Block, key: bool) -> None:
        _append(self.blocks, block)
        if key:
            _append(self.brief, block)


def _last_links(statement: Statement) -> tuple[tuple[str, Expr], ...]:
    """The result of a chain; where that is in decimals, the exact one too."""
    return statement.links[-2 if has_decimals(statement.parts[-1]) else -1 :]


def _append(blocks: list[Block], block: Block) -> None:
    last = blocks[-1] if blocks else None
    if isinstance(block, Paragraph) and isinstance(last, Paragraph) and not block.fresh:
        blocks[-1] = replace(last, text=(*last.text, " ", *block.text))
    else:
        blocks.append(block)
