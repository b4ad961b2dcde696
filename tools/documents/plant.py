"""Plant one slip at a time in displayed lines that `check` accepts, and list those that still pass.

It needs no labels, so it works on any document; one that has a wrong step already is passed over.
A slip is noticed if the document gains a wrong or undecided step. Read each one that passes: a few
are harmless, such as a change to a term that all classes share.
"""

import argparse
import random
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import symboundary as sb

# What to look for, and what to put in its place.
SLIPS = [
    (r"(?<=\S) \+ (?!\\text|\\mathrm|const|[cC]\b)", " - "),  # a sign, but not that of "+ const"
    (r"(?<=[^\s=&]) - ", " + "),
    (r"\\[dt]?frac(\{1\}\{2\}|12)", r"\frac{1}{3}"),
    (r"\^\{-1\}", ""),  # an inverse is lost
    (r"(?<![\d._^])(?<![_^]\{)(?=\d+\.\d)", "7"),  # 1.9 becomes 71.9
    (r"(?<=\\mu_)1", "2"),  # the other class's mean
]
SHOWN_CHARACTERS = 40


@dataclass(frozen=True)
class Slip:
    """The spoiled `text` of a line, numbered from 1, and the column at which it was changed."""

    line: int
    column: int
    text: str

    def __str__(self):
        before, after = self.text[: self.column], self.text[self.column :]
        return f"{before[-SHOWN_CHARACTERS:]}»{after[:SHOWN_CHARACTERS]}"


def possible_slips(lines, steps):
    """Every slip that fits a line that was proved or tested, and holds no inline formula."""
    accepted = {step.line for step in steps if step.verdict in ("proved", "tested")}
    for number in sorted(accepted):
        line = lines[number - 1]
        if "$" in line.replace("$$", ""):
            continue
        for pattern, replacement in SLIPS:
            for match in re.finditer(pattern, line):
                spoiled = line[: match.start()] + replacement + line[match.end() :]
                yield Slip(number, match.start(), spoiled)


def outcomes(text, most, seed):
    """Up to `most` slips in a document, each with "wrong", "undecided" or "passed"."""
    lines, steps = text.split("\n"), sb.check(text).steps
    before = Counter(step.verdict for step in steps)
    slips = [] if before["wrong"] else list(possible_slips(lines, steps))
    for slip in random.Random(seed).sample(slips, min(most, len(slips))):
        spoiled = "\n".join([*lines[: slip.line - 1], slip.text, *lines[slip.line :]])
        after = Counter(step.verdict for step in sb.check(spoiled).steps)
        if after["wrong"]:
            yield slip, "wrong"
        elif after["undecided"] > before["undecided"]:
            yield slip, "undecided"
        else:
            yield slip, "passed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=12, help="the most slips for one file")
    parser.add_argument("--seed", type=int, default=0, help="which slips are drawn")
    options = parser.parse_args()
    totals = Counter()
    for path in options.files:
        text = path.read_text("utf-8", errors="replace")
        for slip, outcome in outcomes(text, options.most, options.seed):
            totals[outcome] += 1
            if outcome == "passed":
                print(f"{path.name}:{slip.line}: passed: {slip}")
    counts = ", ".join(f"{totals[name]} {name}" for name in ("wrong", "undecided", "passed"))
    print(f"{totals.total()} slips: {counts}")


if __name__ == "__main__":
    main()
