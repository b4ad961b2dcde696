import pytest

import symboundary as sb
from tests.support import EXAMPLES, pdflatex


def notation(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    ("preset", "marks"),
    [
        ("duda", [r"P(\omega_i)", r"\mathbf{x}^t", r"\mathbf{W}_i", r"\mathbf{w}_i", "w_{i0}"]),
        ("bishop", [r"p(\mathcal{C}_k)", r"a_k(\mathbf{x})", r"^{\mathrm{T}}", "w_0", r"\ln"]),
        ("esl", [r"\delta_k(x)", r"\log \pi_k", r"class $\ell$", "x^T"]),
        ("murphy", [r"\log p(y = c, \mathbf{x})", r"\pi_c", r"+ \text{const}"]),
        ("cs229", [r"\frac{\phi}{1 - \phi}", r"\theta^T x + \theta_0", "class $y = 0$"]),
    ],
)
def test_each_preset_writes_as_its_book_does(preset, marks):
    latex = " ".join(sb.derive("full").render("latex", notation=preset).split())
    assert [mark for mark in marks if mark not in latex] == []


def test_a_feature_index_never_doubles_as_a_class():
    assert "(μᵢⱼ − μₖⱼ)/σⱼ²" in sb.derive("shared-diagonal", form="sum").render()


def test_renumbered_classes_are_introduced_by_name():
    text = sb.derive(sb.load(EXAMPLES / "duda-hart-stork.toml")).render(notation="cs229")
    assert "class y = 0 (2)" in text


def test_a_file_overrides_symbols_and_brings_its_own_macros(tmp_path):
    derivation, course = sb.derive("shared"), EXAMPLES / "course-notation.toml"
    assert "P(s = i)" in derivation.render(notation=course)
    assert r"\vect{x}" in derivation.render("latex", notation=course, fragment=True)
    assert r"\vect" not in derivation.render("markdown", notation=course)
    assert "𝐱" in derivation.render("html", notation=course)
    assert "Overfull" not in pdflatex(derivation.render("latex", notation=course), tmp_path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("prier = 'P(#k)'", "did you mean 'prior'"),
        ("preset = 'hastie'", "unknown notation"),
        ("prior = 'P(s = i)'", "write #k"),
        ("second_class = 'i'", "the same"),
        (r'mean = "\theta"', "single quotes"),
        (r'mean = "\mu"', "single quotes"),
        (r"mean = '\mathbf{m'", "balanced"),
        ("x = '\\a'\n[macros]\na = '\\a\\a'", "macro"),
        (r"x = '\undefined'", r"\\undefined is not known"),
    ],
)
def test_a_bad_notation_is_refused(text, words, tmp_path):
    with pytest.raises(sb.SymboundaryError, match=words):
        sb.derive("shared").render("html", notation=notation(tmp_path, text))
