"""Finding columns by name, in a file's header or a data frame."""

import re
import unicodedata
from collections.abc import Sequence

from symboundary.errors import SymboundaryError, listed
from symboundary.model.parameters import default_features


def folded(text: str) -> str:
    """What is left of a text without its case, its spacing and its Unicode form."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in letters if not c.isspace() and unicodedata.category(c) != "Cf")


def _key(name: str) -> str:
    # R writes "sepal length" as Sepal.Length, and numpy starts a header with "#".
    return re.sub(r"^#|_|[.-](?=[^\W\d])", "", folded(name))


def matches(name: str, header: Sequence[str]) -> list[int]:
    """The positions of the columns spelt exactly so or, failing that, spelt nearly so."""
    exact, key = [j for j, cell in enumerate(header) if cell == name], _key(name)
    return exact or [j for j, cell in enumerate(header) if key and _key(cell) == key]


def find(names: Sequence[str], header: Sequence[str]) -> list[int]:
    """The position of each name's column. A name that has none, or several, is refused."""
    found: list[int] = []
    for name in names:
        columns = matches(name, header)
        if not columns:
            raise SymboundaryError(
                f"no column is called {name!r}; the header has {listed(header)}. "
                "Rename a column, or correct the name"
            )
        if len(columns) > 1:
            places = " and ".join(str(j + 1) for j in columns[:2])
            raise SymboundaryError(f"columns {places} are both called {name!r}; rename one")
        if columns[0] in found:
            raise SymboundaryError(f"the column {name!r} is asked for twice; give each its own")
        found += columns
    return found


def names_nothing(features: Sequence[str], header: Sequence[str]) -> bool:
    """Whether only their order can match columns to features: the model has just x1 … xd."""
    unnamed = tuple(features) == default_features(len(features))
    return unnamed and not any(matches(name, header) for name in features)
