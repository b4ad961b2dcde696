"""The LaTeX of a symbol as a tree, so that it can be indexed, filled in and set in any format.

`parse(r"\\hat{w}_0")` is one atom: the head `\\hat`, the argument `w`, and `0` below it.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from symboundary.errors import SymboundaryError
from symboundary.notation.boxes import Box

BOLD = (r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb", r"\symbf")
WORDS = (r"\text", r"\textrm", r"\textit", r"\textbf", r"\operatorname")
FONTS = (*BOLD, *WORDS, r"\mathrm", r"\mathit", r"\mathsf", r"\mathtt")
ALPHABETS = (r"\mathcal", r"\mathscr", r"\mathbb", r"\mathfrak")
_NARROW = (r"\hat", r"\bar", r"\tilde", r"\vec", r"\dot", r"\check")
ACCENTS = (*_NARROW, r"\widehat", r"\widetilde", r"\overline", r"\underline")
# They size the bracket that follows, and show nothing themselves.
SIZES = (r"\left", r"\right", r"\middle", r"\big", r"\bigl", r"\bigr", r"\Big", r"\Bigl", r"\Bigr")
_ARITIES = dict.fromkeys((*FONTS, *ALPHABETS, *ACCENTS, r"\sqrt"), 1) | {r"\frac": 2, r"\tfrac": 2}
# The old way to choose a font, for the rest of a group: {\bf x}.
_SWITCHES = {f"\\{font}": f"\\math{font}" for font in ("bf", "rm", "it", "sf", "tt", "cal")}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#[a-z1-9]|\s+|.", re.DOTALL)
_DEEPEST = 30

TexSymbol = tuple["TexAtom", ...]


@dataclass(frozen=True)
class TexAtom:
    """A head with its arguments and scripts.

    The head is a character, a command, a slot such as "#k", or a formula that is already set. It
    is "" for a group in braces, whose content is the one argument.
    """

    head: str | Box
    arguments: tuple[TexSymbol, ...] = ()
    below: TexSymbol = ()
    above: TexSymbol = ()

    @property
    def parts(self) -> tuple[TexSymbol, ...]:
        return *self.arguments, self.below, self.above


SPACE = TexAtom(" ")


@lru_cache(maxsize=4096)
def parse(source: str, macros: tuple[tuple[str, int], ...] = ()) -> TexSymbol:
    """The tree of some LaTeX. `macros` are further commands, with their numbers of arguments."""
    tokens = deque(" " if token.isspace() else token for token in _TOKEN.findall(source))
    arities = _ARITIES | dict(macros)

    def skip_space() -> None:
        if tokens and tokens[0] == " ":
            tokens.popleft()

    def sequence(depth: int) -> TexSymbol:
        atoms: list[TexAtom] = []
        while tokens and (token := tokens.popleft()) != "}":
            if token in _SWITCHES and depth < _DEEPEST:
                skip_space()
                return *atoms, TexAtom(_SWITCHES[token], (sequence(depth + 1),))
            if token in ("_", "^"):
                atoms = atoms[:-1] if atoms[-1:] == [SPACE] else atoms
                atoms[-1:] = _scripted(tuple(atoms[-1:]), *_placed(token, argument(depth)))
            else:
                atoms.append(atom(token, depth))
        return tuple(atoms)

    def atom(token: str, depth: int) -> TexAtom:
        if depth > _DEEPEST:
            raise SymboundaryError("a symbol is nested too deeply; simplify it")
        if token == "{":
            return TexAtom("", (sequence(depth + 1),))
        return TexAtom(token, tuple(argument(depth) for _ in range(arities.get(token, 0))))

    def argument(depth: int) -> TexSymbol:
        skip_space()
        if not tokens or tokens[0] == "}":
            raise SymboundaryError(f"a command, macro, _ or ^ lacks its argument in {source}")
        found = atom(tokens.popleft(), depth + 1)
        return found.arguments[0] if found.head == "" else (found,)

    return sequence(0)


def _placed(mark: str, script: TexSymbol) -> tuple[TexSymbol, TexSymbol]:
    return (script, ()) if mark == "_" else ((), script)


def _scripted(symbol: TexSymbol, below: TexSymbol, above: TexSymbol) -> TexSymbol:
    """The symbol with these scripts on its last atom, which gets braces if it has its own."""
    if not below and not above:
        return symbol
    *before, last = symbol or (TexAtom(""),)
    if (below and last.below) or (above and last.above):
        last = TexAtom("", ((last,),))
    return *before, replace(last, below=last.below or below, above=last.above or above)


def latex(symbol: TexSymbol) -> str:
    pieces: list[str] = []
    for atom in symbol:
        head = atom.head.text if isinstance(atom.head, Box) else atom.head
        if head[:1].isalpha() and pieces and re.search(r"\\[A-Za-z]+$", pieces[-1]):
            pieces.append(" ")
        arguments = "".join(f"{{{latex(argument)}}}" for argument in atom.arguments)
        pieces.append(head + arguments + _script("_", atom.below) + _script("^", atom.above))
    return "".join(pieces)


def _script(mark: str, script: TexSymbol) -> str:
    text = latex(script)
    return text and mark + (text if len(text) == 1 else f"{{{text}}}")


def not_known(command: str) -> SymboundaryError:
    return SymboundaryError(
        f"{command} is not known outside LaTeX; define it under [macros] in the notation"
    )


def walk(symbol: TexSymbol) -> Iterator[TexAtom]:
    for atom in symbol:
        yield atom
        for part in atom.parts:
            yield from walk(part)


def mentions(symbol: TexSymbol, *heads: str) -> bool:
    return any(atom.head in heads for atom in walk(symbol))


def rewritten(symbol: TexSymbol, rule: Callable[[TexAtom], TexSymbol | None]) -> TexSymbol:
    """Each atom, innermost first, replaced by what `rule` gives for it. Its scripts stay."""
    result: list[TexAtom] = []
    for atom in symbol:
        *arguments, below, above = (rewritten(part, rule) for part in atom.parts)
        bare = TexAtom(atom.head, tuple(arguments))
        new = rule(bare)
        result += _scripted((bare,) if new is None else new, below, above)
    return tuple(result)


def filled(template: TexSymbol, values: Mapping[str, TexSymbol]) -> TexSymbol:
    """The template with a symbol for each head that `values` lists, such as the slot "#k"."""
    return rewritten(template, lambda a: values.get(a.head) if isinstance(a.head, str) else None)


def subscripted(symbol: TexSymbol, index: TexSymbol, *, last: bool = False) -> TexSymbol:
    """The symbol with an index before its own, or `last`: w₀ and i give wᵢ₀."""
    if not index:
        return symbol
    *before, end = symbol or (TexAtom(""),)
    first, second = (end.below, index) if last else (index, end.below)
    return *before, replace(end, below=joined(first, second))


def joined(first: TexSymbol, second: TexSymbol) -> TexSymbol:
    """Two indices side by side, with a comma where one has several digits: 12 but 1,12."""
    long = first and second and any(re.search(r"\d\d", latex(part)) for part in (first, second))
    return (*first, TexAtom(","), *second) if long else first + second


def light(symbol: TexSymbol) -> TexSymbol:
    """The symbol without the bold, arrow or line that marks a vector."""
    marks = (*BOLD, r"\vec", r"\underline")
    return rewritten(symbol, lambda atom: atom.arguments[0] if atom.head in marks else None)


def outermost(symbol: TexSymbol) -> Iterator[TexAtom]:
    """The atoms on the baseline that no round brackets enclose, the closing bracket included."""
    depth = 0
    for atom in symbol:
        depth += (atom.head == "(") - (atom.head == ")")
        if depth <= 0 and atom != SPACE:
            if atom.head in ("", *FONTS) and atom.head not in WORDS and atom.arguments:
                yield from outermost(atom.arguments[0])
            yield atom
