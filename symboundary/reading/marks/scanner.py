"""From the tokens of a formula to its marks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symboundary.reading import packages, words_in_maths, work_limits
from symboundary.reading import spellings as s
from symboundary.reading.marks.mark import (
    CELL,
    GAP,
    ROW,
    Mark,
    MarkKind,
    Marks,
    depth_change,
    split_at,
)
from symboundary.reading.source import NOWHERE, Span
from symboundary.reading.tokens import Stream, Token, from_unicode, joined, supplied

_BARE_WORD = re.compile(r"argm(?:ax|in)|log(?:it)?|ln|exp|det|diag|sqrt|const(?:ant)?|P[rR]|tr$")
_UPRIGHT_WORDS = re.compile(r"[A-Za-z][A-Za-zÀ-ÖØ-öø-ž .-]*")
_WIDE_SPACE = re.compile(r"((\\[ ;:]|~) ?){3}")
_LENGTH = re.compile(r"\s*-?[0-9.]+\s*(pt|mm|cm|em|ex|in|mu)\s*|.*\\(jot|\w*skip\w*)")

# Commands that look like the conventional macros: \mu is no bold u, and \mp no bold p.
_KNOWN = {*s.LETTERS, *s.SIGNS, *s.BOLD, *s.INVISIBLE, r"\bf", r"\vv", r"\sb"}


def marks_of(tokens: list[Token]) -> Marks:
    return _Reader(from_unicode(tokens), 0).run()


class _Reader:
    def __init__(self, tokens: list[Token], depth: int) -> None:
        if depth > work_limits.MAX_NESTING:
            raise work_limits.too_deep(tokens[0].line if tokens else 1)
        self._stream, self._depth = Stream(tokens), depth
        self._marks: list[Mark] = []
        # The first token of what is being read, and a \left or \big before it.
        self._first = Token("", NOWHERE)
        self._size: Span | None = None
        self._spaced = False

    def run(self) -> Marks:
        while self._stream:
            self._guess()
            token = self._stream.take()
            if token.text == r"\over":
                top, self._marks = tuple(self._marks), []
                rest = self._inner([self._stream.take() for _ in range(len(self._stream))])
                span = (top or [token])[0].span.to(self._stream.span)
                return (Mark(MarkKind.CONSTRUCT, "fraction", span, (top, rest)),)
            self._read(token)
        return tuple(self._marks)

    @property
    def _span(self) -> Span:
        return (self._size or self._first.span).to(self._stream.span)

    def _extend(self, marks: Sequence[Mark]) -> None:
        """A command around a single mark, as in \\hat{x}, is part of it."""
        self._marks += [replace(marks[0], span=self._span)] if len(marks) == 1 else marks

    def _inner(self, tokens: list[Token]) -> Marks:
        return _Reader(tokens, self._depth + 1).run()

    def _argument(self) -> Marks:
        """As TeX takes it, except that `^\\mathrm{T}` and `^-1` are read as they are meant."""
        stream = self._stream
        stream.skip_spaces()
        self._guess()
        first = stream.peek()
        if first == "-" and stream.peek(1).isdigit():
            return self._inner([stream.take(), stream.take()])
        if first not in s.BOLD | s.UPRIGHT | s.TEXT | s.WRAPPERS | s.FRACTIONS | set(s.ACCENTS):
            return self._inner(stream.argument())
        reader = _Reader([], self._depth + 1)
        reader._stream = stream
        reader._read(stream.take())
        return tuple(reader._marks)

    def _script(self) -> Marks:
        """e^(a + b) is read as it is meant. Of μ_12 and e^(a)x, it is not known where they end."""
        stream = self._stream
        if bracket := stream.bracket():
            # Around a single letter the bracket is part of a label, as in x^(i).
            marks = self._inner(bracket[1:-1] if len(bracket) > 3 else bracket)
            goes_on = stream.peek() == "^" or stream.peek().isalpha()
        else:
            is_digit = stream.peek().isdecimal()
            marks = self._argument()
            goes_on = is_digit and stream.peek().isdecimal()
        return tuple(replace(mark, doubtful=True) for mark in marks) if goes_on else marks

    def _guess(self) -> None:
        """Put its usual meaning in the place of an undefined macro that comes next."""
        name = self._stream.peek()
        if len(name) > 1 and name not in _KNOWN and (meaning := packages.guess(name)):
            tokens = supplied(meaning, self._stream.take().span)
            self._stream.put_back([token._replace(guessed=True) for token in tokens])

    def _add(self, kind: MarkKind, text: str, *parts: Marks) -> None:
        last = self._marks[-1].sign if self._marks else ""
        span = self._span
        if kind is MarkKind.SIGN and last + text in s.DIGRAPHS and last:
            text, span = s.DIGRAPHS[last + text], self._marks.pop().span.to(span)
        if (
            kind is MarkKind.LETTER
            and text in "μΣσmgδ"
            and self._marks
            and self._marks[-1].text == "Δ"
        ):
            text, span = "Δ" + text, self._marks.pop().span.to(span)
        guessed = self._first.guessed
        self._marks.append(Mark(kind, text, span, parts, spaced=self._spaced, guessed=guessed))
        self._spaced, self._size = False, None

    def _read(self, token: Token) -> None:
        stream, text, self._first = self._stream, token.text, token
        if text == " " or text in s.INVISIBLE:
            self._spaced = self._spaced or text in s.SPACES
            if _WIDE_SPACE.match(text + stream.coming(6)) and self._depth <= 1:
                self._add(MarkKind.SIGN, GAP)
                self._spaced = True
            if text == r"\bf" and self._depth:
                self._extend([replace(mark, bold=True) for mark in self._argument()])
        elif text in s.LETTERS:
            self._add(MarkKind.LETTER, s.LETTERS[text])
        elif text in s.SIGNS:
            self._add(MarkKind.SIGN, s.SIGNS[text])
        elif text in "0123456789" or (text == "." and stream.peek().isdecimal()):
            self._number(text)
        elif text.isalpha():
            self._letters(token)
        elif text in ("^", "_"):
            script = self._script()
            if self._marks and self._marks[-1].sign in s.RELATIONS:
                self._label(script, below=text == "_")
            else:
                self._add(MarkKind.SCRIPT, text, script)
        elif text == "{":
            self._braces(self._inner(stream.until("}")))
        elif text in s.SPOKEN:
            self._add(MarkKind.WORD, f" {s.SPOKEN[text]} ")
        elif text in s.ACCENTS and len(text) == 1 and self._marks:
            self._marks[-1] = replace(
                self._marks[-1], accent=s.ACCENTS[text], span=self._marks[-1].span.to(token.span)
            )
        elif text == "√":
            self._add(MarkKind.FUNCTION, "sqrt")
        elif len(text) > 1:
            self._command(text)
        elif text != "}":
            self._add(MarkKind.SIGN, text)

    def _label(self, label: Marks, below: bool) -> None:
        """What stands over or under the relation just read, as the outcomes of ≷ do."""
        relation = self._marks[-1]
        top, bottom = relation.parts or ((), ())
        parts = (top, label) if below else (label, bottom)
        self._marks[-1] = replace(relation, parts=parts, span=relation.span.to(self._span))

    def _number(self, digits: str) -> None:
        stream, parts = self._stream, [digits]
        while stream.peek().isdecimal() or (stream.peek() == "." and stream.peek(1).isdecimal()):
            parts.append(stream.take().text)
        if stream.coming(3) == "{,}" and stream.peek(3).isdecimal():
            parts.append(",")  # a decimal comma or a thousands mark: it is not guessed
            stream.argument()
        self._add(MarkKind.NUMBER, "".join(parts))

    def _letters(self, first: Token) -> None:
        """Letters are factors, unless they spell a function or are a word such as `score`."""
        stream, tokens = self._stream, words_in_maths.run_from(first, self._stream)
        run = joined(tokens)
        long = len(run) > 3 or (len(run) == 3 and "x" not in run)
        factors = _BARE_WORD.search(run) or (run.isupper() and self._stream.peek() == "^")
        if run in s.FUNCTIONS or (long and not factors) or words_in_maths.is_prose(tokens, stream):
            self._word(run)
            return
        for part in re.finditer(f"{_BARE_WORD.pattern}|.", run):
            self._first, stream.span = tokens[part.start()], tokens[part.end() - 1].span
            self._word(part[0])

    def _word(self, text: str, bold: bool = False) -> None:
        name = text.strip()
        squeezed = name.replace(" ", "")
        if pair := re.fullmatch(r"(log|ln)(det|exp)", squeezed):
            self._word(pair[1])
            self._word(pair[2])
        elif squeezed in s.FUNCTIONS:
            after_arg = self._marks and self._marks[-1].text == "arg" and self._marks.pop()
            self._add(MarkKind.FUNCTION, ("arg" if after_arg else "") + s.FUNCTIONS[squeezed])
        elif len(name) == 1 and name.isalpha() and words_in_maths.is_symbol(name):
            guessed = self._first.guessed
            self._marks.append(Mark(MarkKind.LETTER, name, self._span, bold=bold, guessed=guessed))
        elif name in s.GREEK:
            self._marks.append(Mark(MarkKind.LETTER, s.GREEK[name], self._span, guessed=True))
        elif name in (",", ".", ";", "|", "=", "+", "-", "(", ")"):
            self._add(MarkKind.SIGN, name)
        elif name.isdecimal():
            self._add(MarkKind.NUMBER, name)
        elif name:
            self._add(MarkKind.WORD, text)

    def _braces(self, inner: Marks) -> None:
        """Braces do not show. They count only around what a function or a sum applies to."""
        before = [m for m in self._marks[-3:] if m.kind is not MarkKind.SCRIPT][-1:]
        applied = before and (before[0].kind is MarkKind.FUNCTION or before[0].sign in ("∑", "∏"))
        whole = sum(map(depth_change, inner)) == 0 and sum(m.sign == "|" for m in inner) % 2 == 0
        if applied and whole and len(inner) > 1 and not any(m.sign in s.RELATIONS for m in inner):
            self._add(MarkKind.CONSTRUCT, "braces", inner)
        elif len(inner) == 1 and inner[0].sign == "∑":
            self._add(MarkKind.LETTER, "Σ")
        elif len(inner) == 1 and inner[0].sign:
            self._add(MarkKind.SIGN, inner[0].text, *inner[0].parts)
        else:
            self._extend(inner)

    def _command(self, name: str) -> None:
        stream = self._stream
        if name in s.SIZES:
            self._size = None if stream.accept(".") else self._first.span
            for typed, meant in ("<⟨", ">⟩"):
                if stream.accept(typed):
                    self._add(MarkKind.SIGN, meant)
        elif name in (ROW, r"\cr", r"\newline"):
            stream.accept("*")
            ahead = stream.coming(20).lstrip()
            if ahead.startswith("[") and _LENGTH.fullmatch(ahead[1:].partition("]")[0]):
                stream.option()
            self._add(MarkKind.SIGN, ROW)
        elif name in s.KERNS:
            length = _LENGTH.match(stream.coming(20))
            for _ in length[0].rstrip() if length and length[1] else ():
                stream.take()
        elif name in s.GAPS | s.GAPS_WITH_ARGUMENT | s.INVISIBLE_WITH_ARGUMENT:
            if name not in s.GAPS:
                stream.accept("*")
                stream.argument()
            if name not in s.INVISIBLE_WITH_ARGUMENT:
                self._add(MarkKind.SIGN, GAP)
                self._spaced = True
        elif name in s.TEXT or name in s.UPRIGHT:
            self._text(name)
        elif name in s.BOLD:
            inner = self._argument()
            for mark in map(_as_letter, inner):
                self._add(mark.kind, mark.text, *mark.parts)
                added = self._marks[-1]
                span = added.span if len(inner) == 1 else mark.span
                guessed = added.guessed or mark.guessed
                self._marks[-1] = replace(
                    added, span=span, bold=True, accent=mark.accent, guessed=guessed
                )
        elif name in s.ACCENTS:
            first, *rest = self._argument() or [Mark(MarkKind.SIGN, name, self._span)]
            self._extend([replace(_as_letter(first), accent=s.ACCENTS[name]), *rest])
        elif name in s.WRAPPERS or name in s.DECORATORS or name == r"\bbox":
            if name in (r"\bbox", r"\smash", r"\textcolor"):
                stream.option()
            if name in s.DECORATORS:
                stream.argument()
            self._extend(self._argument())
        elif name[1:] in s.FUNCTIONS and name not in (r"\sqrt", r"\abs"):
            self._word(name[1:])
        elif name == r"\Pr":
            self._add(MarkKind.LETTER, "P")
        elif name in (r"\end", r"\eqno", r"\leqno"):
            stream.until("}" if name == r"\end" and stream.accept("{") else ROW)
        elif name == r"\begin":
            self._environment(joined(stream.argument()).rstrip("*"))
        elif name == r"\not" and stream.accept("="):
            self._add(MarkKind.SIGN, "≠")
        else:
            self._construct(name)

    def _text(self, name: str) -> None:
        self._stream.accept("*")
        tokens = self._stream.argument()
        text = re.sub(r"\\[,;:! ]|~", " ", joined(tokens))
        shown = [token.text for token in tokens if token.text not in (" ", r"\boldmath")]
        if (shown.count("$") == 2 and shown[0] == shown[-1] == "$") or (
            (name in s.UPRIGHT and not _UPRIGHT_WORDS.fullmatch(text.strip()))
            or text.strip() in s.LETTERS
            or text.strip() in s.SIGNS
        ):
            self._extend(self._inner(tokens))
        else:
            self._word(text, bold=name == r"\textbf")

    def _construct(self, name: str) -> None:
        stream = self._stream
        if name in s.FRACTIONS:
            self._add(MarkKind.CONSTRUCT, "fraction", self._argument(), self._argument())
        elif name == r"\sqrt" and stream.peek() == "(":
            self._add(MarkKind.FUNCTION, "sqrt")
        elif name == r"\sqrt":
            degree = self._inner(stream.option() or [])
            self._add(MarkKind.CONSTRUCT, "root", self._argument(), degree)
        elif name in s.STRIKES or name == r"\cancelto":
            becomes = self._argument() if name == r"\cancelto" else ()
            inner = self._argument()
            if inner and inner[0].sign in ("+", "-"):
                self._marks.append(inner[0])
                inner = inner[1:]
            self._add(MarkKind.CONSTRUCT, "struck", inner, becomes)
        elif name in (r"\underbrace", r"\overbrace", r"\underbracket"):
            inner = self._argument()
            label = self._argument() if stream.accept("_") or stream.accept("^") else ()
            self._add(MarkKind.CONSTRUCT, "labelled", inner, label)
        elif name in (r"\overset", r"\stackrel", r"\underset"):
            self._stacked(self._argument(), self._argument(), below=name == r"\underset")
        elif name in (r"\xrightarrow", r"\xRightarrow", r"\xLeftrightarrow", r"\xlongequal"):
            stream.option()
            stream.argument()
            self._add(MarkKind.SIGN, "=" if name == r"\xlongequal" else "⇒")
        elif name in s.FENCES:
            stream.accept("*")
            inner = self._argument()
            self._marks += _fenced(s.FENCES[name], inner, self._span)
        elif name == r"\mathchoice":
            shown, *_ = (stream.argument() for _ in range(4))
            self._extend(self._inner(shown))
        elif name == r"\binom":
            self._add(MarkKind.GRID, "1", self._argument(), self._argument())
        else:
            self._add(MarkKind.SIGN, name)

    def _stacked(self, note: Marks, main: Marks, below: bool) -> None:
        said = "".join(mark.text for mark in note).strip(" .")
        signs = "".join(mark.sign for mark in main)
        if {said, signs} == {"<", ">"}:
            self._add(MarkKind.SIGN, "≷" if (signs if below else said) == ">" else "≶")
            for half in (*note, *main):
                for label, under in zip(half.parts, (False, True), strict=False):
                    if label:
                        self._label(label, under)
        elif signs == "=" and said in ("def", "Δ", r"\triangle"):
            self._add(MarkKind.SIGN, ":=")
        elif signs == "=" and said in ("+", "c", "+c", "+C", "const"):
            self._add(MarkKind.SIGN, "∝")
        elif main and main[0].kind is MarkKind.FUNCTION and below:
            for mark in main:
                self._word(mark.text)
            self._add(MarkKind.SCRIPT, "_", note)
        else:
            self._extend(main)
            if len(main) == 1 and main[0].sign in s.RELATIONS:
                self._label(note, below)

    def _environment(self, name: str) -> None:
        stream = self._stream
        if name in s.ENVIRONMENTS_WITH_ARGUMENT:
            stream.option()
            stream.argument()
        elif stream.peek() == "[" and stream.peek(1) in tuple("tbcrl") and stream.peek(2) == "]":
            stream.option()
        tokens, depth = [], 1
        while stream and (
            depth := depth + (stream.peek() == r"\begin") - (stream.peek() == r"\end")
        ):
            tokens.append(stream.take())
        if stream.accept(r"\end"):
            stream.argument()
        inner = self._inner(tokens)
        if name.endswith("cases"):
            self._add(MarkKind.CONSTRUCT, "cases", inner)
        elif name in s.MATRICES or name == "array":
            if any(mark.sign in s.RELATIONS for mark in inner):
                self._rows(inner)
            else:
                self._grid(inner, determinant=name == "vmatrix")
        else:
            self._rows(inner)

    def _rows(self, inner: Marks) -> None:
        """A single brace beside a block of rows only gathers them."""
        opened = bool(self._marks) and self._marks[-1].sign == "{"
        if self._stream.accept(r"\right"):
            dropped = self._stream.accept(".") if opened else self._stream.accept(r"\}")
            if opened and dropped:
                self._marks.pop()
                self._add(MarkKind.CONSTRUCT, "cases", inner)
                return
        self._marks += inner

    def _grid(self, inner: Marks, determinant: bool) -> None:
        """The text of a grid is its width, and its parts are its entries row by row."""
        rows = [split_at(row, CELL) for row in split_at(inner, ROW) if row]
        rows = rows or [[(Mark(MarkKind.SIGN, "an empty matrix", self._span),)]]
        width = max(map(len, rows))
        entries = [entry for row in rows for entry in (*row, *[()] * (width - len(row)))]
        grid = Mark(MarkKind.GRID, str(width), self._span, tuple(entries))
        self._marks += _fenced("|", (grid,), self._span) if determinant else [grid]


def _fenced(fence: str, inner: Marks, span: Span) -> list[Mark]:
    opener = Mark(MarkKind.SIGN, fence, span._replace(cut_end=True))
    return [opener, *inner, replace(opener, span=span._replace(cut_start=True))]


def _as_letter(mark: Mark) -> Mark:
    return replace(mark, kind=MarkKind.LETTER, text="Σ") if mark.sign == "∑" else mark
