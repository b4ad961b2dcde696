"""A feature that is given as one of two words, such as No and Yes, and coded 0 and 1."""

from collections.abc import Iterable

from symboundary.classifier.columns import folded
from symboundary.errors import SymboundaryError
from symboundary.model.parameters import Parameters


class Coding:
    """The words of a model's feature or, if none are given, those met so far in the data."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        self.words = list(words)
        # A model's coding takes no new word, and its codes may be given as numbers.
        self.is_settled = bool(self.words)
        self._codes = {folded(word): code for code, word in enumerate(self.words)}

    def code(self, word: str) -> int | None:
        """0 or 1 for one of its words, in any case and spacing; None for another word."""
        code = self._codes.get(word)
        if code is None and (code := self._codes.get(folded(word))) is not None:
            self._codes[word] = code  # folding is slow
        return code

    def add(self, word: str) -> int:
        """Take in a new word, and return its code. A third word is refused."""
        if len(self.words) == 2:
            remedy = "correct it" if self.is_settled else "leave this column out with --features"
            raise SymboundaryError(
                f"{word[:40]!r} is neither {self.words[0]!r} nor {self.words[1]!r}, and a feature "
                f"holds numbers or two different words; {remedy}"
            )
        self._codes[folded(word)] = len(self.words)
        self.words.append(" ".join(word.split()))
        return len(self.words) - 1


def codings_of(parameters: Parameters) -> dict[int, Coding]:
    """The coding of each feature that has one, by the feature's position."""
    return {parameters.features.index(name): Coding(words) for name, *words in parameters.codings}
