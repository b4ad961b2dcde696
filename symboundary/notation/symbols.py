"""Notations: the LaTeX of each symbol, as a textbook or a course writes it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from symboundary import files
from symboundary.errors import SymboundaryError, located, unknown

_MAX_FILE_BYTES = 100_000
_MAX_SYMBOL_LENGTH = 500
_MAX_MACRO_DEPTH = 10
_ARGUMENT = r"\s*(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[A-Za-z]+|[^\s{}\\])"

# In a symbol, #k is the class index, #c the class, and #x the point.
_DEFAULT = {
    "x": r"\mathbf{x}",
    "mean": r"\boldsymbol{\mu}",
    "covariance": r"\boldsymbol{\Sigma}",
    "deviation": r"\sigma",
    "precision": r"\lambda",
    "identity": r"\mathbf{I}",
    "dimension": "d",
    "transpose": r"\mathsf{T}",
    "log": r"\ln",
    "normal": r"\mathcal{N}(#1; #2, #3)",
    "vector": r"\mathbf{#1}",
    "class": r"\omega_{#k}",
    "class_index": "i",
    "first_class": "i",
    "second_class": "j",
    "feature_index": "j",
    "prior": "P(#c)",
    "first_prior": "",
    "second_prior": "",
    "likelihood": r"p(#x \mid #c)",
    "posterior": r"P(#c \mid #x)",
    "discriminant": "g_{#k}(#x)",
    "margin": "h(#x)",
    "weight": r"\mathbf{w}",
    "bias": "b",
    "quadratic": r"\mathbf{A}",
    "quadratic_entry": "a",
    "linear": r"\mathbf{b}",
    "constant": "c",
    "origin": "#x_0",
    "radius": "r",
}
_PLAIN = {
    "x": "x",
    "mean": r"\mu",
    "covariance": r"\Sigma",
    "identity": "I",
    "vector": "#1",
    "quadratic": "A",
    "transpose": "T",
    "log": r"\log",
}


def _affine(vector: str, offset: str) -> dict[str, str]:
    return {"weight": vector, "linear": vector, "bias": offset, "constant": offset}


PRESETS: Mapping[str, Mapping[str, str]] = {
    "default": {},
    "duda": _affine(r"\mathbf{w}", "w_0")
    | {"transpose": "t", "quadratic": r"\mathbf{W}", "quadratic_entry": "W"},
    "bishop": _affine(r"\mathbf{w}", "w_0")
    | {
        "class": r"\mathcal{C}_{#k}",
        "class_index": "k",
        "first_class": "k",
        "prior": "p(#c)",
        "posterior": r"p(#c \mid #x)",
        "discriminant": "a_{#k}(#x)",
        "quadratic_entry": "A",
        "transpose": r"\mathrm{T}",
        "normal": r"\mathcal{N}(#1 \mid #2, #3)",
    },
    "esl": _PLAIN
    | _affine(r"\beta", r"\beta_0")
    | {
        "class": "#k",
        "class_index": "k",
        "first_class": "k",
        "second_class": r"\ell",
        "prior": r"\pi_{#k}",
        "likelihood": "f_{#k}(#x)",
        "posterior": r"\Pr(G = #k \mid X = #x)",
        "discriminant": r"\delta_{#k}(#x)",
    },
    "murphy": _affine(r"\boldsymbol{\beta}", r"\gamma")
    | {
        "class": "y = #k",
        "class_index": "c",
        "first_class": "c",
        "second_class": "c'",
        "prior": r"\pi_{#k}",
        "posterior": r"p(#c \mid #x)",
        "discriminant": r"\log p(#c, #x)",
        "transpose": "T",
        "log": r"\log",
        "normal": r"\mathcal{N}(#1 \mid #2, #3)",
    },
    "cs229": _PLAIN
    | _affine(r"\theta", r"\theta_0")
    | {
        "class": "y = #k",
        "class_index": "k",
        "first_class": "1",
        "second_class": "0",
        "prior": "p(#c)",
        "first_prior": r"\phi",
        "second_prior": r"1 - \phi",
        "posterior": r"p(#c \mid #x)",
    },
}


@dataclass(frozen=True)
class Notation:
    symbols: Mapping[str, str]
    # A course's own commands, by name, with #1 … for their arguments.
    macros: Mapping[str, str] = field(default_factory=dict)

    def expand(self, latex: str) -> str:
        """The same LaTeX without the course's macros, for formats that cannot define them."""
        for _ in range(_MAX_MACRO_DEPTH):
            before = latex
            for name, body in self.macros.items():
                call = rf"\\{name}(?![A-Za-z])" + _ARGUMENT * arity(body)
                latex = re.sub(call, lambda m, body=body: _filled(body, m.groups()), latex)  # type: ignore[misc]
                if len(latex) > len(before) + 10 * _MAX_SYMBOL_LENGTH:
                    raise SymboundaryError(f"the macro \\{name} grows too long; simplify it")
            if latex == before and not any(re.search(rf"\\{n}\b", latex) for n in self.macros):
                return latex
        raise SymboundaryError("a macro calls itself, or lacks an argument; correct [macros]")

    def expanded(self) -> "Notation":
        return replace(
            self, symbols={k: self.expand(v) for k, v in self.symbols.items()}, macros={}
        )


def arity(body: str) -> int:
    return max(map(int, re.findall(r"#([1-9])", body)), default=0)


def _filled(body: str, arguments: tuple[str, ...]) -> str:
    bare = [a[1:-1] if a.startswith("{") else a for a in arguments]
    return "{" + re.sub(r"#([1-9])", lambda m: "{" + bare[int(m[1]) - 1] + "}", body) + "}"


def load(source: files.PathLike) -> Notation:
    """A preset by name, or a TOML file that starts from one and overrides symbols."""
    if Path(source).suffix.lower() != ".toml":
        return Notation(_preset(source))
    text = files.read_text(source, max_bytes=_MAX_FILE_BYTES)
    with located(source):
        try:
            table = {key.lower(): value for key, value in tomllib.loads(text).items()}
        except tomllib.TOMLDecodeError as error:
            raise SymboundaryError(f"{error}; put LaTeX in single quotes, as in '\\mu'") from None
        symbols = _preset(table.pop("preset", "default"))
        macros = _macros(table.pop("macros", {}))
        if "prior" in table:
            symbols |= {"first_prior": "", "second_prior": ""}
        if "class_index" in table and symbols["first_class"] == symbols["class_index"]:
            table.setdefault("first_class", table["class_index"])
        for key, value in table.items():
            if key not in _DEFAULT:
                raise unknown("symbol", key, _DEFAULT)
            with located(key):
                symbols[key] = _latex(value)
        notation = Notation(symbols, macros)
        _require_distinct(notation.expanded().symbols)
        return notation


def _preset(name: object) -> dict[str, str]:
    if str(name).lower() not in PRESETS:
        raise unknown("notation", name, PRESETS)
    return _DEFAULT | dict(PRESETS[str(name).lower()])


def _macros(table: Any) -> dict[str, str]:
    if not isinstance(table, dict):
        raise SymboundaryError("macros is a table; start it with a line [macros]")
    macros = {}
    for name, body in table.items():
        with located(f"macro {name!r}"):
            if not re.fullmatch(r"\\?[A-Za-z]+", name):
                raise SymboundaryError("name it with letters only")
            macros[name.lstrip("\\")] = _latex(body)
    return macros


def _latex(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= _MAX_SYMBOL_LENGTH:
        raise SymboundaryError(f"give LaTeX of 1 to {_MAX_SYMBOL_LENGTH} characters, in quotes")
    if not value.isprintable():
        raise SymboundaryError("put LaTeX in single quotes, where a backslash stays a backslash")
    bare, depth = re.sub(r"\\.|#[kcx1-9]", "", value), 0
    for character in bare:
        depth += (character == "{") - (character == "}")
        if depth < 0 or character in "$%&#\\":
            break
    else:
        if depth == 0:
            return value
    raise SymboundaryError(
        "give maths with balanced braces and without $, % or &; #k, #c and #x stand for the "
        "class index, the class and the point"
    )


def _require_distinct(symbols: Mapping[str, str]) -> None:
    """Two classes that print alike would make a true formula read as a false one."""
    if symbols["first_class"] == symbols["second_class"]:
        raise SymboundaryError("first_class and second_class are the same; give them two letters")
    for key in ("class", "prior", "likelihood", "posterior", "discriminant"):
        if "#k" not in symbols[key] and (key == "class" or "#c" not in symbols[key]):
            raise SymboundaryError(f"{key}: write #k where the class index goes, as in 'P(s = #k)'")
    if not all(f"#{k}" in symbols["normal"] for k in (1, 2, 3)):
        raise SymboundaryError("normal: write #1, #2 and #3 for the point, mean and covariance")
