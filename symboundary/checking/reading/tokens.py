"""TeX source as tokens that remember their line."""

import re
import unicodedata
from typing import NamedTuple

_TOKEN = re.compile(r"%[^\n]*|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_DIRECTIVE = re.compile(r"%+\s*symboundary\s*:(.*)", re.IGNORECASE)
_SCRIPT_SIGNS = {"<super>": "^", "<sub>": "_"}

# A comment addressed to the checker, followed by what it says.
DIRECTIVE = "%symboundary:"
PARAGRAPH = r"\par"


class Token(NamedTuple):
    text: str
    line: int


def tokenise(source: str) -> list[Token]:
    """Comments are dropped, a blank line is a paragraph, and other white space is one space."""
    tokens, line = [], 1
    for text in _TOKEN.findall(source):
        if text.isspace():
            tokens.append(Token(PARAGRAPH if text.count("\n") > 1 else " ", line))
        elif text[0] == "\\" and text[1:].isspace():
            tokens.append(Token("\\ ", line))
        elif text[0] != "%":
            tokens.append(Token(text, line))
        elif directive := _DIRECTIVE.match(text):
            tokens.append(Token(DIRECTIVE + directive[1], line))
        line += text.count("\n")
    return tokens


def joined(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


def from_unicode(tokens: list[Token]) -> list[Token]:
    """Raised, lowered and bold characters, such as Σ⁻¹ and 𝐱ᵢ, as TeX would have them."""
    result: list[Token] = []
    script = None
    for text, line in tokens:
        kind = "" if text.isascii() or len(text) > 1 else unicodedata.decomposition(text)
        sign = _SCRIPT_SIGNS.get(kind.partition(" ")[0])
        texts = [text]
        if kind.startswith("<fraction>"):
            top, _, bottom = unicodedata.normalize("NFKC", text).partition("⁄")
            texts = [r"\frac", "{", *top, "}", "{", *bottom, "}"]
        elif sign or kind.startswith("<font>"):
            bold = [r"\mathbf"] if "BOLD" in unicodedata.name(text) else []
            texts = [*bold, unicodedata.normalize("NFKC", text)[0]]
        if sign and sign == script:
            result.pop()
        elif sign:
            texts = [sign, "{", *texts]
        result += [Token(part, line) for part in texts + ["}"] * bool(sign)]
        script = sign
    return result


class Stream:
    """Tokens to be taken from the front, where a macro's body can also be put back."""

    def __init__(self, tokens: list[Token]) -> None:
        self._pending = tokens[::-1]

    def __len__(self) -> int:
        return len(self._pending)

    def peek(self, ahead: int = 0) -> str:
        return self._pending[-1 - ahead].text if ahead < len(self._pending) else ""

    def take(self) -> Token:
        return self._pending.pop()

    def put_back(self, tokens: list[Token]) -> None:
        self._pending.extend(reversed(tokens))

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.take()

    def accept(self, text: str) -> bool:
        """Take the token if it comes next, perhaps after spaces."""
        ahead = 0
        while self.peek(ahead) == " ":
            ahead += 1
        if self.peek(ahead) != text:
            return False
        del self._pending[-1 - ahead :]
        return True

    def until(self, closer: str) -> list[Token]:
        """What comes before the first `closer` outside braces, which is taken too."""
        taken, depth = [], 0
        while self._pending:
            token = self.take()
            if token.text == closer and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return taken

    def argument(self) -> list[Token]:
        """A braced group without its braces, or one token."""
        if self.accept("{"):
            return self.until("}")
        self.skip_spaces()
        return [self.take()] if self._pending else []

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None
