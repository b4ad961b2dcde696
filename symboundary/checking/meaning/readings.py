"""The plausible readings of an ambiguous formula, the most plausible first."""

from collections import deque
from collections.abc import Hashable, Iterator

from symboundary.checking import limits


class Reading:
    """Answers each question with 0, the likeliest answer, unless it was made to differ there."""

    def __init__(self, answers: dict[Hashable, int] | None = None) -> None:
        self.answers = answers or {}
        self.asked: dict[Hashable, int] = {}

    def choose(self, question: Hashable, options: int = 2) -> int:
        self.asked[question] = options
        return min(self.answers.get(question, 0), options - 1)


def readings() -> Iterator[Reading]:
    """Each must be used before the next is taken, since its questions lead to the others."""
    pending = deque([Reading()])
    seen: set[frozenset[tuple[Hashable, int]]] = set()
    for _ in range(limits.MAX_READINGS):
        if not pending:
            return
        yield (reading := pending.popleft())
        for question, options in reading.asked.items():
            for answer in range(1, options) if question not in reading.answers else ():
                answers = reading.answers | {question: answer}
                if (key := frozenset(answers.items())) not in seen:
                    seen.add(key)
                    pending.append(Reading(answers))
