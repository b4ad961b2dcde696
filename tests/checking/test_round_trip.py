"""What the product writes passes `check`, and fails it where a sign or a factor is changed."""

import re

import pytest

import symboundary as sb
from tests.support import CASES, run

MODELS = CASES / "boundaries"
DERIVATIONS = [
    "--assume shared-spherical --equal-priors --format latex",
    "--assume shared-diagonal --form sum --notation cs229 --format markdown",
    "--assume shared --notation bishop --width column --format latex",
    "--assume spherical --dim 1 --notation esl --format markdown",
    "--assume diagonal --notation duda --number eq --format latex",
    "--assume full --notation murphy --format markdown",
    "published-duda-hart-stork-example-1.toml --format latex",
    "published-rotated-ellipse.toml --notation esl --format markdown",
    "symbolic-prior.toml --format markdown",
]


def derived(words):
    return run("derive", *(MODELS / w if w.endswith(".toml") else w for w in words.split())).stdout


@pytest.mark.parametrize("words", DERIVATIONS)
def test_it_passes_and_a_mutation_is_found(words):
    text = derived(words)
    report = sb.check(text)
    assert report.verdict == "correct", str(report)
    lines = text.split("\n")
    steps = [s.line for s in report.steps if re.search(r"^\s*&=.* [-+] ", lines[s.line - 1])]
    line = steps[len(steps) // 2]
    flipped = {" + ": " - ", " - ": " + "}
    change = (lambda m: flipped[m[0]]) if len(words) % 2 else (lambda m: m[0] + r"2 \cdot ")
    lines[line - 1] = re.sub(" [-+] ", change, lines[line - 1], count=1)
    assert sb.check("\n".join(lines)).line == line


def test_fragments_in_one_file_do_not_disturb_each_other():
    parts = ["--assume shared", "triple-point.toml", "published-two-roots.toml"]
    report = sb.check("".join(derived(part + " --format latex --fragment") for part in parts))
    assert report.verdict == "correct", str(report)
