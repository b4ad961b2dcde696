"""`check --answer`."""

import json

import pytest

from tests.support import CASES, run

PARABOLA = "published-duda-hart-stork-example-1"


def answer(model, text, *words):
    path = CASES / "boundaries" / f"{model}.toml"
    return run("check", "--model", path, "--answer", text, *words)


@pytest.mark.parametrize(
    ("model", "text"),
    [
        (PARABOLA, "x2 = 3.514 - 1.125 x1 + 0.1875 x1^2"),
        (PARABOLA, "y = 3.5 - 1.1x + 0.19x^2"),
        (PARABOLA, "3*x1**2 - 18*x1 - 16*x2 + 59 - 4*log(2)"),
        (PARABOLA, r"$x_2 > \frac{3}{16}(x_1-3)^2 + 2 - \frac{\ln 2}{4}$"),
        (PARABOLA, "g(x) = -0.75 x1^2 + 4.5 x1 + 4 x2 - 14.06 = 0"),
        (PARABOLA, "x₂ = 1.875e-1 (x₁ − 3)² + 1.827"),
        ("published-equal-means-cross", "x1 = x2 or x1 = -x2"),
        ("published-equal-means-cross", "|x1| = |x2|"),
        ("published-equal-means-cross", r"x_2 = \pm x_1"),
        ("published-two-roots", "x = 7.78, 16.22"),
        ("published-two-roots", "x1 = 7.775 and x2 = 16.225"),
        ("published-two-roots", "x < 7.78 or x > 16.22"),
        ("published-no-boundary", "no boundary"),
        ("symbolic-prior", "x1 = m/2 + sigma^2/m * ln(p/(1-p))"),
    ],
)
def test_right_answers(model, text):
    done = answer(model, text)
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize(
    ("model", "text", "words"),
    [
        (PARABOLA, "x2 = 3.514 - 1.135 x1 + 0.1875 x1^2", "x₁ is −1.135, but should be −1.125"),
        (PARABOLA, "x2 = 3.517 - 1.125 x1 + 0.1875 x1^2", "the constant is 3.517"),
        (PARABOLA, "x2 < 3.514 - 1.125 x1 + 0.1875 x1^2", "regions are reversed"),
        (PARABOLA, "none", "is not empty"),
        ("published-equal-means-cross", "x1 = x2", "a lost branch"),
        ("published-six-points-qda", "x1 = 0", "a lost branch"),
        ("published-two-roots", "x = 7.78", "a lost branch"),
        ("published-two-roots", "7.78 < x < 16.22", "regions are reversed"),
        ("symbolic-prior", "x1 = m/2 - sigma^2/m * ln(p/(1-p))", "counterexample"),
    ],
)
def test_wrong_answers(model, text, words):
    done = answer(model, text)
    assert done.exit_code == 1, done.output
    assert words in done.stdout


def test_an_unreadable_answer_is_undecided():
    done = answer(PARABOLA, "x2 = __import__('os')", "--format", "json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (3, "undecided")


def test_features_go_by_their_names(tmp_path):
    model = tmp_path / "fish.toml"
    model.write_text(
        'features = ["body length", "width"]\ncovariance = 1\n'
        "[[classes]]\nmean = [0, 0]\n[[classes]]\nmean = [2, 4]\n"
    )
    for text in ("width = 2.5 - body length/2", r"\text{body length} + 2\,\text{Width} = 5"):
        assert run("check", "--model", model, "--answer", text).exit_code == 0


def test_more_classes_need_a_pair():
    done = answer("triple-point", "x1 = 0")
    assert done.exit_code == 2
    assert "--pair" in done.stderr
