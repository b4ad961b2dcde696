import csv

import pytest

import symboundary as sb
from symboundary.classifier import lambdified
from tests.support import CASES, EXAMPLES, run


@pytest.fixture
def model(tmp_path):
    """The boundary is length = 1."""
    classes = [sb.Gaussian(name="a", mean=[0, 0]), sb.Gaussian(name="b", mean=[2, 0])]
    sb.Model(classes, covariance=1, features=["length", "width"]).save(tmp_path / "model.toml")
    return tmp_path / "model.toml"


@pytest.fixture
def table(tmp_path):
    return tmp_path / "points.csv"


@pytest.mark.parametrize("typed", ["-0.5,3", "(-1/2, 3)", "[-.5,sqrt(9)]", "-0,5; 3", "-0.5 3"])
def test_a_typed_point(model, typed):
    done = run("classify", model, "--at", typed)
    expected = "): class a\n  P(a | x) = 0.952574\n  P(b | x) = 0.0474259\n"  # 1 / (1 + e⁻³)
    assert done.stdout.endswith(expected)


def test_a_tie_is_said_to_be_one(model):
    done = run("classify", model, "--at", "1,7", "--at", "1.000000000000000000000001,7")
    tie, beside = (line for line in done.stdout.splitlines() if "class" in line)
    assert "class a (an exact tie with b" in tie
    assert beside.endswith("class b")


def test_a_file_is_matched_by_name_and_read_exactly(model, table):
    table.write_text("Width;id;LENGTH\n7;p;1\n7;q;1,000000000000000000000001\n0;r;1e999\n")
    done = run("classify", model, table, "--verify")
    assert done.exit_code == 0
    assert done.stdout.splitlines() == [
        "length,width,class,P(a),P(b),tie",
        "1,7,a,0.5,0.5,yes",
        "1.000000000000000000000001,7,b,0.5,0.5,no",
        "1e999,0,b,0,1,no",
    ]
    assert "not used: column 'id'" in done.stderr
    assert "form: 3. Disagreements: 0" in done.stderr


def test_one_column_with_decimal_commas(tmp_path, table):
    sb.Model([sb.Gaussian(mean=0), sb.Gaussian(mean=3)], covariance=1).save(tmp_path / "m.toml")
    table.write_text("x1\n1,25\n1,75\n")
    rows = run("classify", tmp_path / "m.toml", table).stdout.splitlines()
    assert [row[:6] for row in rows[1:]] == ["1.25,1", "1.75,2"]
    table.write_text("1,25\n1,75\n")
    assert "2 columns of numbers" in run("classify", tmp_path / "m.toml", table).stderr


def test_a_long_file_keeps_its_order_and_a_late_fault_loses_nothing(model, table, tmp_path):
    table.write_text("length,width\n" + "".join(f"{n % 3},{n}\n" for n in range(0, 45_000, 2)))
    output = tmp_path / "out.tsv"
    assert run("classify", model, table, "-o", output).exit_code == 0
    written = output.read_text()
    expected = [[str(n), "aab"[n % 3]] for n in range(0, 45_000, 2)]
    assert [line.split("\t")[1:3] for line in written.splitlines()[1:]] == expected
    table.write_text(table.read_text() + "1,oops\n")
    assert "line 22502, column 'width'" in run("classify", model, table, "-o", output).stderr
    assert output.read_text() == written


def test_labels_stay_text_in_a_spreadsheet(tmp_path):
    names = {"=1+1": "'=1+1", "@x": "'@x", "+A": "'+A", "1-2": "'1-2", "007": "'007"}
    names |= {'a, "b"': 'a, "b"', "-1": "-1", "2": "2"}
    classes = [sb.Gaussian(name=name, mean=k) for k, name in enumerate(names)]
    sb.Model(classes, covariance=1, features=["=x"]).save(tmp_path / "m.toml")
    points = [f"--at={k}" for k in range(len(names))]
    printed = run("classify", tmp_path / "m.toml", *points, "--format", "csv").stdout
    assert [row["class"] for row in csv.DictReader(printed.splitlines())] == list(names.values())
    assert printed.startswith("'=x,")


def test_verify_exits_with_1_on_a_disagreement(model, monkeypatch):
    right = lambdified._floats
    monkeypatch.setattr(lambdified, "_floats", lambda vector: right(vector) + 0.5)
    done = run("classify", model, "--at", "9,0", "--at", "0.9,0", "--verify")
    assert done.exit_code == 1
    assert "Disagreements: 1 (the first at point 2)" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "give either"),
        (["--at", "1"], "--at 1: the model has 2 features"),
        (["--at", "1,nan"], "--at 1,nan: "),
        (["--at", "1,t"], "'t' is not a number"),
        (["--at", "1,2", "-o", "out.pdf"], "end the name in .csv"),
        ([EXAMPLES / "iris.csv"], "iris.csv: no column is called 'length'"),
    ],
)
def test_refusals(model, words, message):
    done = run("classify", model, *words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_input_is_not_overwritten(model, table):
    table.write_text("0,0\n")
    assert "would overwrite the input" in run("classify", model, table, "-o", table).stderr
    assert table.read_text() == "0,0\n"


def test_a_model_with_symbols_is_refused():
    done = run("classify", CASES / "boundaries" / "symbolic-prior.toml", "--at", "1,2")
    assert "symbolic-prior.toml: a classifier needs numbers" in done.stderr
