"""What the symbols of one formula show about each other."""

from dataclasses import dataclass

from symboundary.checking.passages import vocabulary as v
from symboundary.reading import ellipses
from symboundary.reading import syntax as t

_DIMENSIONS = set("dDpnmNMFkl")


@dataclass(frozen=True)
class Usage:
    # The letters that index features, and whether digits on x do.
    features: frozenset[str]
    has_entries: bool
    # x stands unmarked, so that x₀ is something else.
    has_plain_x: bool
    has_mean: bool
    has_counts: bool
    # X is a table of data, as in XᵀX.
    has_data: bool
    has_vectors: bool
    # x and y are the coordinates of the plane.
    is_in_plane: bool
    # It sets one class's score against another's, and has nothing else.
    compares_scores: bool
    # The letter that stands for the number of features.
    dimension: str | None


def usage_of(node: t.Node, vocabulary: v.Vocabulary) -> Usage:
    parts = list(t.walk(node))
    called = {
        id(inner)
        for part in parts
        for head, bracket in v.calls(part)
        if v.probability(head, bracket)
        for item in (head, bracket)
        for inner in t.walk(item)
    }
    symbols = [part for part in parts if isinstance(part, t.Symbol)]
    operands = [symbol for symbol in symbols if id(symbol) not in called]
    parameters = [s for s in operands if vocabulary.role(s) in (v.MEAN, v.DEVIATION, v.VARIANCE)]
    means = [symbol for symbol in parameters if vocabulary.role(symbol) == v.MEAN]
    is_transposed = any(t.is_form(part, "transpose") for part in parts)
    points = [s for s in symbols if v.is_point(s) and not v.is_marked_point(s)]
    on_x = {j for x in points for j in x.indices}
    sums = [part for part in parts if isinstance(part, t.Function) and part.name in ("∑", "∏")]
    bound = {index for part in sums for index in part.indices[:1]}

    # The xᵢ of (xᵢ − μ)ᵀ is an observation, and that of (xᵢ − μₖᵢ)² is a feature.
    indexed = {j for symbol in parameters for j in symbol.indices}
    is_whole = any(x.bold for x in points if x.indices) or any(len(m.indices) < 2 for m in means)
    features = {j for j in on_x if v.is_variable(j) or j == ellipses.INDEX}
    features -= {
        j for x in symbols if x.letter == "y" or (x.bold and x in points) for j in x.indices
    }
    if is_transposed and (is_whole or not means):
        features = set()
    elif means:
        features &= indexed
    for symbol in parameters:
        if len(symbol.indices) == 2 and not on_x & set(symbol.indices):
            letters = [j for j in symbol.indices if v.is_variable(j)]
            for clue in (
                bound,
                vocabulary.features,
                set("j") if len(letters) > 1 else set(letters),
            ):
                if found := [j for j in letters if j in clue]:
                    features.add(found[-1])
                    break
    if not means:
        features |= {j for symbol in parameters for j in symbol.indices if j in bound}

    return Usage(
        frozenset(features),
        has_entries=not (is_transposed and is_whole),
        has_plain_x=any(not x.indices for x in points),
        has_mean=bool(means),
        has_counts=any(vocabulary.role(symbol) == v.COUNT for symbol in operands),
        has_data=any(map(_is_a_gram_matrix, parts))
        or (is_transposed and not means and any(x.letter == "X" and x in operands for x in points)),
        has_vectors=is_transposed
        or any(s.bold or vocabulary.role(s) == v.COVARIANCE for s in operands)
        or any(isinstance(part, t.Cells) for part in parts),
        is_in_plane=any(y == t.Symbol("y") and not y.bold for y in operands)
        and not (is_transposed or on_x or any(map(vocabulary.role, operands)))
        and not any(t.Symbol("y") in t.symbols(exponent) for exponent in t.exponents(node)),
        compares_scores=isinstance(node, t.Sides)
        and all(x.letter in v.DISCRIMINANTS or v.is_point(x) for x in symbols)
        and all(part.digits == "0" for part in parts if isinstance(part, t.Numeral)),
        dimension=_dimension(parts, operands),
    )


def _is_a_gram_matrix(node: t.Node) -> bool:
    table = t.Symbol("X")
    return t.factors_of(node) == (t.Form("transpose", (table,)), table)


def _dimension(parts: list[t.Node], operands: list[t.Symbol]) -> str | None:
    """The one letter that counts the features, as in (2π)^(d/2), σ^(2d) or (d/2) ln 2π."""
    places: list[t.Node] = []
    for part in parts:
        if isinstance(part, t.Raised) and {s.letter for s in t.symbols(part.base)} & set("πσ"):
            places.append(part.exponent)
        factors = t.factors_of(part)
        logs = [k for k, f in enumerate(factors) if isinstance(f, t.Function) and f.name == "log"]
        places += factors[: logs[0]] if logs else ()
    letters = {s.letter for node in places for s in t.symbols(node) if not s.indices}
    letters &= _DIMENSIONS - {symbol.letter for symbol in operands if symbol.indices}
    is_normal = any(symbol.letter in "πσΣ" for symbol in operands)
    return letters.pop() if len(letters) == 1 and is_normal else None
