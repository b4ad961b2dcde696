"""Rows and displays regrouped into clauses: the runs of marks that each say one thing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from symboundary.reading import doubts, words_in_maths
from symboundary.reading import spellings as s
from symboundary.reading.formula_rows import (
    OPERAND_WANTED,
    has_relation,
    is_note,
    is_stop_word,
    rows,
    wants,
)
from symboundary.reading.marks import CELL, GAP, ROW, Mark, MarkKind, depth_change, marks_of
from symboundary.reading.segments import Passage, SourceDirective, SourceFormula, SourceHeading

_JOINER = re.compile(r"\W*(or|and)\W*")
# How many marks ahead a relation is looked for.
_LOOKAHEAD = 200
_INDICES = set("ijkl")


@dataclass(eq=False)
class Clause:
    formula: SourceFormula
    before: str
    joiner: str = ""
    aside: bool = False
    marks: list[Mark] = field(default_factory=list)
    continues: "Clause | None" = None
    depth: int = 0
    related: bool = False
    # The next operand that is added may not belong where it is put.
    in_doubt: bool = False

    def add(self, mark: Mark) -> None:
        if self.in_doubt and mark.sign not in (ROW, *s.RELATIONS, *s.OPERATORS):
            mark, self.in_doubt = doubts.doubted(mark), False
        self.marks.append(mark)
        self.depth += depth_change(mark)
        self.related = self.related or (self.depth <= 0 and mark.sign in s.RELATIONS)

    def doubt_last_side(self) -> None:
        self.marks[-1:] = map(doubts.doubted, self.marks[-1:])

    @property
    def is_condition(self) -> bool:
        """Whether it only says what something ranges over, as k = 1 and x ∈ ℝ do."""
        signs = [mark.sign for mark in self.marks if mark.sign in s.RELATIONS]
        is_index = self.marks[0].text in _INDICES and self.marks[1:2] and self.marks[1].sign
        return not signs or signs[0] in s.REMARKS or bool(is_index)

    @property
    def wants_operand(self) -> bool:
        last = next((m for m in reversed(self.marks) if m.sign not in (GAP, ROW)), None)
        return last is not None and wants(last)


def clauses(passages: Iterable[Passage]) -> list[Clause | SourceDirective | SourceHeading]:
    grouper = _Grouper()
    for passage in passages:
        grouper.add(passage)
    return grouper.parts


class _Grouper:
    def __init__(self) -> None:
        self.parts: list[Clause | SourceDirective | SourceHeading] = []
        # What a row or a display may carry on, and what inline maths may.
        self._main: Clause | None = None
        self._latest: Clause | None = None
        self._prose = ""
        self._joiner = ""
        # The clause from which the next row goes on only by a guess: its row has another chain.
        self._unsure: Clause | None = None
        # The rows are aligned at a relation, so that one with an empty left side hangs under it.
        self._is_aligned = False

    def add(self, passage: Passage) -> None:
        if isinstance(passage, SourceHeading):
            passage, self._prose = replace(passage, before=self._prose + passage.before), ""
        if not isinstance(passage, SourceFormula):
            self.parts.append(passage)
            return
        self._formula = passage
        self._prose += passage.before
        count, self._is_aligned = len(self.parts), False
        for row in rows(marks_of(passage.tokens)):
            self._row(row)
        new = [part for part in self.parts[count:] if isinstance(part, Clause)]
        if new and doubts.is_cut_at_start(passage):
            new[0].marks[0] = doubts.doubted(new[0].marks[0])
        if new and doubts.is_cut_at_end(passage):
            new[-1].doubt_last_side()
        if new and not passage.display and not any(clause.related for clause in new):
            # A mere mention is part of the prose.
            said = " ".join("".join(map(_spoken, clause.marks)) for clause in new)
            self._prose = f"{new[0].before}§{said}§"

    def _open(self, aside: bool = False) -> Clause:
        clause = Clause(self._formula, self._prose, self._joiner, aside)
        self.parts.append(clause)
        self._prose = self._joiner = ""
        return clause

    def _carried_on(self, row: list[Mark]) -> Clause | None:
        """The clause to which the start of this row belongs."""
        indented = GAP in (mark.sign for mark in row[:2])
        marks = [mark for mark in row if mark.sign not in (GAP, CELL)]
        first, formula = marks[0].sign, self._formula
        last = self._main if formula.display and self._main else self._latest
        if last is None or first in s.CONNECTIVES or first == "≫" or self._joiner:
            return None
        if first in s.RELATIONS:
            clause = last
            if last.formula is not formula and last.related:
                clause = self._open()
                clause.continues = last
            clause.in_doubt = last is self._unsure
            return clause
        near = last.formula is formula or (formula.display and not formula.before.strip())
        if first == "+" and formula.display:
            return last
        if not near or (last is not self._main and last.formula is not formula):
            return None
        if last.wants_operand and last.marks[-1].sign != "…":
            return last
        hangs = self._is_aligned and row[0].sign == CELL and first != "…"
        if has_relation(marks) and last.related:
            closes = sum(map(depth_change, marks)) < 0
            is_term = first in s.OPERATORS and (first != "-" or indented or hangs)
            return last if closes or is_term else None
        if first in s.OPERATORS or last.depth > 0:
            return last
        if last.formula is not formula or marks[0].kind is MarkKind.WORD or has_relation(marks):
            return None
        if not indented and (hangs or first in s.BRACKETS or marks[0].kind is MarkKind.FUNCTION):
            # It may be a further factor.
            last.doubt_last_side()
        return last if indented or hangs else None

    def _row(self, row: list[Mark]) -> None:
        clause = self._carried_on(row)
        self._is_aligned |= any(
            CELL in pair and not s.RELATIONS.isdisjoint(pair)
            for pair in pairwise(mark.sign for mark in row)
        )
        row = [mark for mark in row if mark.sign != CELL]
        while row[0].sign == GAP:
            del row[0]
        if clause and clause.marks:
            # Some repeat the sign on both sides of the break.
            if row[0].sign in s.OPERATORS and row[0].sign == clause.marks[-1].sign:
                clause.marks.pop()
            clause.add(Mark(MarkKind.SIGN, ROW, row[0].span.before))
            if row[0].sign in s.RELATIONS:
                clause.depth = 0
        self._choose_main(self._clauses_of(row, clause), is_carried=clause is not None)

    def _clauses_of(self, row: list[Mark], clause: Clause | None) -> list[tuple[Clause, str]]:
        """Each with the words and arrows that lead to it in the row."""
        found = [(clause, "")] if clause else []
        said, is_cut = "", False
        for place, mark in enumerate(row):
            rest = row[place + 1 : place + _LOOKAHEAD]
            if mark.sign == GAP and found and is_note(rest):
                break
            if _separates(mark, clause, rest):
                is_set_off = mark.kind is MarkKind.WORD and row[place - 1].sign == GAP
                last = clause.marks[-1] if clause and clause.marks else None
                is_list = clause and clause.related and clause.is_condition
                cuts = not is_list and doubts.cuts(last, mark, rest)
                if clause and cuts and (not is_set_off or _goes_on(rest)):
                    clause.doubt_last_side()
                is_cut = cuts or (is_cut and mark.kind is MarkKind.WORD and not is_stop_word(mark))
                clause, said = None, self._said(mark, said, is_first=not found)
            elif mark.sign != GAP:
                if clause is None:
                    clause = self._open(aside=bool(found and words_in_maths.ASIDE.search(said)))
                    clause.in_doubt, is_cut = is_cut, False
                    found.append((clause, said))
                dot = mark.sign == "." and clause.depth <= 0
                clause.add(Mark(MarkKind.SIGN, "·", mark.span) if dot else mark)
            elif clause and clause.marks and clause.depth <= 0 and _starts_operand(rest):
                # Factors are not usually so far apart.
                unscripted = [m for m in clause.marks[-3:] if m.kind is not MarkKind.SCRIPT]
                clause.in_doubt |= not any(map(wants, unscripted[-1:]))
        return found

    def _said(self, separator: Mark, said: str, is_first: bool) -> str:
        """Keep a word as prose and an arrow as a joiner, and add either to what the row said."""
        if separator.kind is MarkKind.WORD:
            self._prose += f" {separator.text} "
            joiner = _JOINER.fullmatch(separator.text)
            self._joiner = joiner[1] if joiner else self._joiner if is_first else ""
            return f"{said} {separator.text}"
        if separator.sign in (*s.CONNECTIVES, "≫"):
            self._joiner = "⇔"
            return "⇔"
        return said

    def _choose_main(self, found: list[tuple[Clause, str]], is_carried: bool) -> None:
        """The next row goes on from the row's chain, and not from a remark or a fragment."""
        if not found:
            return
        main, is_sure = found[0][0], True
        for clause, said in found[1:]:
            if clause.aside or words_in_maths.WHERE.search(said):
                continue
            if said == "⇔" or not main.related:
                main, is_sure = clause, True
            elif clause.is_condition:
                continue
            elif main.is_condition or words_in_maths.SEQUEL.search(said):
                main, is_sure = clause, True
            else:
                main, is_sure = main if is_carried or said else clause, False
        self._latest, self._unsure = main, None if is_sure else main
        self._main = main if self._formula.display else self._main


def _separates(mark: Mark, clause: Clause | None, rest: list[Mark]) -> bool:
    following = next((m for m in rest if m.sign != GAP), None)
    wanted = clause is not None and clause.wants_operand
    if mark.kind is MarkKind.WORD:
        if clause and clause.depth > 0:
            return following is None and not wanted
        name = wanted or (clause is None and _heads(mark, rest)) or _takes_what_follows(mark, rest)
        return is_stop_word(mark) or not name or mark.text.strip()[-1] == ":"
    if mark.sign in s.CONNECTIVES:
        return True
    if clause and clause.depth > 0:
        return following is None and mark.sign in (",", ".", ";")
    if mark.sign == "≫":
        return clause is None or clause.related
    if mark.sign == ".":
        return not rest or rest[0].kind is MarkKind.WORD or rest[0].sign not in ("", "(", "|")
    if mark.sign == GAP and clause and not wanted and following:
        opens = following.sign not in OPERAND_WANTED - {"-", *s.BRACKETS}
        return opens and clause.related and has_relation(rest)
    return mark.sign in (",", ";", ":")


def _heads(word: Mark, rest: list[Mark]) -> bool:
    """Whether a word at the start is an operand, to judge by the sign after it."""
    sign = next((mark.sign for mark in rest if mark.sign != GAP), "")
    if sign in s.BRACKETS:
        return rest[0].sign not in ("(", GAP) and word.text.isascii()
    return sign in OPERAND_WANTED and (word.text.isascii() or sign != "-")


def _takes_what_follows(word: Mark, rest: list[Mark]) -> bool:
    """Whether the word has a script or arguments. A sum in brackets may as well follow prose."""
    if not rest or " " in word.text:
        return False
    if rest[0].sign != "(":
        return rest[0].kind is MarkKind.SCRIPT
    depths = accumulate(map(depth_change, rest))
    end = next((k for k, depth in enumerate(depths) if not depth), len(rest))
    is_sum = any(mark.sign in s.OPERATORS for mark in rest[:end])
    is_whole_side = all(mark.sign in s.RELATIONS for mark in rest[end + 1 : end + 2])
    return not is_sum or is_whole_side or (word.text.isascii() and not rest[0].spaced)


def _starts_operand(marks: list[Mark]) -> bool:
    return bool(marks) and marks[0].kind is not MarkKind.WORD and marks[0].sign in ("", *s.BRACKETS)


def _goes_on(marks: list[Mark]) -> bool:
    return next((mark.sign for mark in marks if mark.sign != GAP), "") in s.OPERATORS


def _spoken(mark: Mark) -> str:
    return mark.text + "".join(_spoken(inner) for part in mark.parts for inner in part)
