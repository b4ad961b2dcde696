"""Typst, in its compiler."""

import json
import re
import shutil
import unicodedata
from collections import Counter

import pytest
import typst

import symboundary as sb
from tests.formats.specimen import NAMES, specimen
from tests.support import EXAMPLES, NOTATIONS, awkward_model, pdf_text, pdflatex, run


def compiled(source, folder):
    """The text of the PDF."""
    (folder / "page.typ").write_text(source, "utf-8")
    pdf, warnings = typst.compile_with_warnings(folder / "page.typ", ignore_system_fonts=True)
    assert [warning.message for warning in warnings] == []
    (folder / "typst.pdf").write_bytes(pdf)
    return pdf_text(folder / "typst.pdf")


def found(selector, folder):
    return json.loads(typst.query(folder / "page.typ", selector, ignore_system_fonts=True))


def test_every_derivation_compiles_with_its_strike_outs_and_boxes(
    general, worked, answered, tmp_path
):
    styles = [
        {"notation": NOTATIONS[k % 6], "width": 35 + k % 50, "fragment": True} for k in range(999)
    ]
    pairs = list(zip((general + worked)[::3] + answered, styles, strict=False))
    source = "".join(derivation.render("typst", **style) for derivation, style in pairs)
    latex = "".join(derivation.render("latex", **style) for derivation, style in pairs)
    assert "\\" not in compiled(source, tmp_path)
    assert source.count("cancel(") == latex.count(r"\cancel{") > 30
    assert source.count("#boxed(") == latex.count(r"\boxed{") > 30


@pytest.mark.parametrize("notation", ["default", "murphy", EXAMPLES / "course-notation.toml"])
def test_the_page_has_the_letters_and_digits_of_latexs(notation, tmp_path):
    def characters(text):
        return Counter(re.findall(r"[A-Za-z0-9μσπω+=]", unicodedata.normalize("NFKC", text)))

    derivation = sb.derive("diagonal", dim=2)
    source = derivation.render("typst", notation=notation).replace('numbering: "1"', "")
    pdflatex(
        derivation.render("latex", notation=notation).replace(r"\sloppy", r"\pagestyle{empty}"),
        tmp_path,
    )
    ours, theirs = (
        characters(compiled(source, tmp_path)),
        characters(pdf_text(tmp_path / "page.pdf")),
    )
    # pdftotext reads some of LaTeX's large brackets as letters.
    assert ours - theirs == Counter()
    assert (theirs - ours).total() < 0.01 * theirs.total()


def test_numbered_equations_can_be_referred_to_and_the_rules_stay_inside(tmp_path):
    fragment = sb.derive("shared").render("typst", fragment=True, number="lda")
    assert "See Equation 4." in compiled(fragment + "See @lda:4. $ z $ <own>", tmp_path)
    assert found("<own>", tmp_path)[0]["numbering"] is None


def test_names_stay_text_in_every_kind_of_block(tmp_path):
    text = compiled(specimen().render("typst", width="40cm"), tmp_path)
    assert [text.count(name) for name in NAMES] == [2, 2, 2]
    assert all(words in text for words in ("(b) Find", "(a) The area is", "0.001857", "Hits"))


def test_a_pdf_needs_no_latex(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "which", lambda name: None)
        sb.derive(awkward_model()).save(tmp_path / "notes.pdf")
    assert b"Typst" in (tmp_path / "notes.pdf").read_bytes()
    assert r"<b>x</b> \input{y} $#" in pdf_text(tmp_path / "notes.pdf")


def test_an_unknown_command_is_named(tmp_path):
    (tmp_path / "n.toml").write_text(r"x = '\undefined'")
    result = run(
        "derive", "--assume", "lda", "--format", "typst", "--notation", tmp_path / "n.toml"
    )
    assert (result.exit_code, r"\undefined is not known" in result.stderr) == (2, True)
