"""The author's own macros, expanded as text. Nothing else of TeX is run."""

from dataclasses import dataclass

from symboundary.checking import limits
from symboundary.checking.reading.tokens import Stream, Token, joined, tokenise
from symboundary.errors import SymboundaryError

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFS = {r"\def", r"\gdef", r"\edef"}
# Marks a primitive that \let has copied, so that a later macro of its name leaves the copy alone.
_FROZEN = "\0"


@dataclass(frozen=True)
class _Macro:
    body: list[Token]
    # What ends each argument; "" for an ordinary one.
    ends: tuple[str, ...] = ()
    default: list[Token] | None = None
    # A paired delimiter may be followed by a star or a size.
    sized: bool = False


def expand(tokens: list[Token]) -> list[Token]:
    return _Expander(tokens).run()


class _Expander:
    def __init__(self, tokens: list[Token]) -> None:
        self._stream = Stream(tokens)
        self._macros: dict[str, _Macro] = {}
        self._budget = limits.MAX_MACRO_TOKENS + 10 * len(tokens)
        # For each macro being expanded, how many tokens are left in the stream when it ends.
        self._open: list[int] = []

    def run(self) -> list[Token]:
        result = []
        while self._stream:
            token = self._stream.take()
            if token.text[0] != "\\":
                result.append(Token(token.text[1:], token.line) if _frozen(token) else token)
            elif token.text in self._macros:
                self._call(token, self._macros[token.text])
            elif not (self._define(token.text) or self._own_environment(token)):
                result.append(token)
        return result

    def _call(self, token: Token, macro: _Macro) -> None:
        stream = self._stream
        while self._open and self._open[-1] > len(stream):
            self._open.pop()
        if macro.sized and not stream.accept("*"):
            stream.option()
        arguments = []
        for position, end in enumerate(macro.ends):
            if position == 0 and macro.default is not None:
                given = stream.option()
                arguments.append(_at(macro.default, token.line) if given is None else given)
            else:
                arguments.append(stream.until(end) if end else stream.argument())
        result: list[Token] = []
        body = Stream(_at(macro.body, token.line))
        while body and len(result) <= self._budget:
            part = body.take()
            if part.text == "#" and body.peek() in list("123456789")[: len(arguments)]:
                result += arguments[int(body.take().text) - 1]
            else:
                result.append(body.take() if part.text == body.peek() == "#" else part)
        self._open.append(len(stream))
        self._budget -= len(result) + 1
        if len(self._open) > limits.MAX_MACRO_DEPTH or self._budget < 0:
            raise SymboundaryError(
                f"line {token.line}: the macro {token.text} is recursive or too large: macros may "
                f"nest {limits.MAX_MACRO_DEPTH} deep and add about {limits.MAX_MACRO_TOKENS:,} "
                "tokens; simplify its definition"
            )
        stream.put_back(result)

    def _name(self) -> str:
        self._stream.accept("*")
        return joined(self._stream.argument()).strip()

    def _with_arguments(self) -> _Macro:
        count = joined(self._stream.option() or []).strip()
        default = self._stream.option()
        ends = ("",) * (int(count) if count in list("123456789") else 0)
        return _Macro(self._stream.argument(), ends, default)

    def _define(self, command: str) -> bool:
        stream = self._stream
        if command in _COMMANDS:
            name, macro = self._name(), self._with_arguments()
            if command != r"\providecommand" or name not in self._macros:
                self._macros[name] = macro
        elif command in _DEFS:
            name = self._name()
            _, *parameters = "".join(joined(stream.until("{")).split()).split("#")
            self._macros[name] = _Macro(stream.until("}"), tuple(p[1:] for p in parameters))
        elif command == r"\let":
            name = self._name()
            stream.accept("=")
            target = self._name()
            self._macros[name] = self._macros.get(target) or _Macro([Token(_FROZEN + target, 0)])
        elif command == r"\DeclareMathOperator":
            name = self._name()
            self._macros[name] = _Macro(tokenise(rf"\operatorname{{{joined(stream.argument())}}}"))
        elif command == r"\DeclarePairedDelimiter":
            name = self._name()
            body = [*stream.argument(), *tokenise("#1"), *stream.argument()]
            self._macros[name] = _Macro(body, ("",), sized=True)
        elif command in (r"\newenvironment", r"\renewenvironment"):
            name = self._name()
            self._macros[r"\begin " + name] = self._with_arguments()
            self._macros[r"\end " + name] = _Macro(stream.argument())
        else:
            return False
        return True

    def _own_environment(self, token: Token) -> bool:
        if token.text not in (r"\begin", r"\end") or self._stream.peek() != "{":
            return False
        name = self._stream.argument()
        if macro := self._macros.get(f"{token.text} {joined(name)}"):
            self._call(token, macro)
            return True
        self._stream.put_back([Token("{", token.line), *name, Token("}", token.line)])
        return False


def _frozen(token: Token) -> bool:
    return token.text[0] == _FROZEN and len(token.text) > 1


def _at(tokens: list[Token], line: int) -> list[Token]:
    return [Token(token.text, line) for token in tokens]
