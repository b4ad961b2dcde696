import json

import pytest

import symboundary as sb
from tests.support import EXAMPLES, run

IRIS = ["fit", EXAMPLES / "iris.csv", "--label", "species"]


@pytest.mark.parametrize("name", ["model.toml", "model.json"])
def test_writes_the_model_that_fit_returns(tmp_path, name):
    options = ["--features", "Petal Width, petal length", "--unbiased", "--smoothing", "1/100"]
    assert run(*IRIS, "--assume", "lda", *options, "-o", tmp_path / name).exit_code == 0
    features = ["petal width", "petal length"]
    expected = sb.fit(
        IRIS[1], "species", "shared", features=features, unbiased=True, smoothing=0.01
    )
    assert sb.load(tmp_path / name) == expected


def test_prints_the_file_and_says_how_it_was_fitted():
    printed = run(*IRIS, "--assume", "full", "--smoothing", "0.5").stdout
    assert printed.startswith("# Fitted exactly to 150 points")
    assert "The divisor is n (maximum likelihood)" in printed
    assert "1/2 was added to every variance" in printed
    assert (
        len(json.loads(run(*IRIS, "--assume", "full", "--format", "json").stdout)["classes"]) == 3
    )


@pytest.mark.parametrize(
    ("data", "output", "message"),
    [
        ("data.csv", "old.toml", "data.csv: class 'a': 'x' is constant"),
        ("absent.csv", "old.toml", "absent.csv: cannot read it"),
        ("data.csv", "data.csv", "end the name in .toml or .json"),
    ],
)
def test_a_refusal_touches_no_file(tmp_path, data, output, message):
    contents = {"data.csv": "x,k\n1,a\n1,a\n2,b\n3,b\n", "old.toml": "old"}
    for name, text in contents.items():
        (tmp_path / name).write_text(text)
    done = run("fit", tmp_path / data, "--label", "k", "--assume", "full", "-o", tmp_path / output)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == contents
