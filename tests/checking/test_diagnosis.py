"""What the report says about a step."""

import re

import numpy as np
import pytest

import symboundary as sb
from tests.support import CASES


def message(name, assume):
    (path,) = (CASES / "checks").glob(name + "*")
    report = sb.check(path.read_text(encoding="utf-8"), assume=assume)
    return next(step.message for step in report.steps if step.line == report.line)


@pytest.mark.parametrize(
    ("name", "assume", "words"),
    [
        ("09", "shared", ["difference: −½μₖᵀΣ⁻¹x", "a factor of 2 is missing"]),
        ("11", "shared", ["inequality was not flipped"]),
        ("14", "full", ["−½xᵀΣₖ⁻¹x was dropped", "narrower assumption: shared"]),
        ("18", "shared", ["shapes do not fit", "a missing transpose"]),
        ("30", "shared", ["a swapped index: μ₁"]),
        ("32", "full", ["narrower assumption: diagonal"]),
        ("62", "shared", ["an inverted ratio", "in the definition of θ₀"]),
        ("68", "shared", ["the sign of ½μ₂ᵀΣ⁻¹μ₂"]),
        ("lost-root", "spherical", ["a lost branch"]),
    ],
)
def test_the_slip_is_named(name, assume, words):
    said = message(name, assume)
    assert all(word in said for word in words), said


def test_the_counterexample_can_be_tried_by_hand():
    said = sb.check(r"$$q = (x-\mu)^T(x-\mu) = x^Tx - \mu^Tx + \mu^T\mu$$").steps[0].message
    said = said.replace("−", "-")
    x, mean = (np.array(re.search(rf"{v} = \((.*?)\)", said)[1].split(","), float) for v in "xμ")
    before, after = map(float, re.search(r"is (\S+) and this one is (\S+)", said).groups())
    assert (before, after) == ((x - mean) @ (x - mean), x @ x - mean @ x + mean @ mean)


def test_a_restated_score_says_what_was_dropped():
    text = r"$$g_k(x) = -\frac12\|x-\mu_k\|^2$$ $$g_k(x) = 2\mu_k^Tx - \mu_k^T\mu_k$$"
    assert sb.check(text).steps[0].message.endswith("multiplied by 2, dropped −xᵀx")


@pytest.mark.parametrize(
    ("decimal", "verdict"),
    [("1.099", "correct"), ("1.098", "correct"), ("1.097", "wrong"), ("1.10", "correct")],
)
def test_a_decimal_may_be_off_by_one_unit(decimal, verdict):
    assert sb.check(rf"$$c = \ln 3 \approx {decimal}$$").verdict == verdict
