import pytest

from tests.support import EXAMPLES, pdflatex, run

MODEL = EXAMPLES / "duda-hart-stork.toml"


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_extension_names_the_format(name, start, tmp_path):
    assert run("plot", MODEL, "-o", tmp_path / name, "--limits", "-5,5,0,8").exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_tikz_with_data_and_contours_compiles(tmp_path):
    data, model, figure = EXAMPLES / "iris.csv", tmp_path / "iris.toml", tmp_path / "iris.tex"
    run("fit", data, "--label", "species", "--assume", "full", "-o", model)
    assert run("plot", model, "-o", figure, "--data", data, "--posterior").exit_code == 0
    assert "misclassified (3 of 150)" in " ".join(figure.read_text().split())
    assert "Overfull" not in pdflatex(figure.read_text(), tmp_path)
    run("plot", model, "-o", figure, "--fragment")
    assert figure.read_text().startswith(r"\begin{tikzpicture}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--limits", "0,nan,0,1"], "limits"),
        (["--label", "species"], "--data"),
        (["--fragment"], ".tex"),
        (["--data", "missing.csv"], "missing.csv"),
    ],
)
def test_a_refusal_leaves_the_old_file(words, message, tmp_path):
    (old := tmp_path / "old.png").write_text("earlier work")
    result = run("plot", MODEL, "-o", old, *words)
    assert (result.exit_code, old.read_text()) == (2, "earlier work")
    assert message in result.output


def test_an_unknown_extension(tmp_path):
    assert ".png, .svg, .pdf, .tex" in run("plot", MODEL, "-o", tmp_path / "a.jpg").output
