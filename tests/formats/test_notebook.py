"""What notebooks show, and what nbconvert makes of the tour."""

import os
import re
from pathlib import Path

import nbformat
import pypandoc
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter, LatexExporter

import symboundary as sb
from tests.formats.consumers import xelatex
from tests.formats.test_web import evaluated
from tests.support import AWKWARD_NAMES, EXAMPLES, awkward_model, pdf_text


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    folder = tmp_path_factory.mktemp("tour")
    return NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()


def test_nbconverts_page_shows_the_strike_outs_without_mathjax(tour, tmp_path):
    page, _ = HTMLExporter().from_notebook_node(tour)
    page = re.sub(r"(?s)<script\b.*?</script>", "", page)
    script = """{
        struck: [...document.querySelectorAll('menclose')].filter(e => e.clientWidth).length,
        figures: [...document.querySelectorAll('figure > svg')].filter(e => e.clientWidth).length,
        text: document.body.innerText }"""
    shown = evaluated(page, script, tmp_path)
    assert shown["struck"] >= 6
    assert shown["figures"] >= 1
    assert not re.search(r"\\cancel|<(Model|Step|Derivation)|┌", shown["text"])


def test_nbconverts_latex_compiles_with_the_strike_outs_and_the_figure(tour, tmp_path, monkeypatch):
    pandoc = Path(pypandoc.get_pandoc_path()).parent
    monkeypatch.setenv("PATH", str(pandoc), prepend=os.pathsep)
    source, resources = LatexExporter().from_notebook_node(tour)
    for name, image in resources["outputs"].items():
        (tmp_path / name).write_bytes(image)
    xelatex(source, tmp_path)
    text = pdf_text(tmp_path / "page.pdf")
    assert r"\cancel{" in source
    assert "𝝁" in text
    assert not re.search(r"<InteractiveFigure|Report\(", text)
    assert "𝜔2 : sea bass" in text, "the legend of the figure"


def test_a_styled_derivation_keeps_its_style(tmp_path):
    plain = sb.derive("shared")
    styled = plain.styled(notation="esl").styled(brief=True)
    assert str(styled) == plain.render(notation="esl", brief=True) != str(plain)
    assert styled.render(notation="duda") == plain.render(notation="duda", brief=True)
    assert r"\delta_k(x)" in styled._repr_latex_()
    assert r"\pi_k" in styled.steps[0]._repr_latex_()
    with pytest.raises(sb.SymboundaryError, match="unknown notation"):
        plain.styled(notation="hastie")


def test_a_step_shows_its_reason_and_both_sides():
    pages = [step._repr_markdown_() for step in sb.derive("shared").steps]
    assert all(re.search(r"(?s)^\w.*\n\$\$\n.*[=<>].*\$\$", page) for page in pages)


def test_a_model_shows_its_numbers_and_its_names_as_text():
    classes = [sb.Gaussian(name=n, mean=[k, "1/3"], std=2) for k, n in enumerate(AWKWARD_NAMES)]
    model = sb.Model(classes, loss=[[0, 7], [1, 0]], reject="1/9")
    page = model._repr_html_()
    assert "<b>" not in page
    assert all(text in page for text in ("&lt;b&gt;x", "(1, 1/3)", "[[4, 0], [0, 4]]", "7", "1/9"))


def test_other_front_ends_get_markdown_with_the_figure_and_the_boundary():
    model = awkward_model()
    assert "data:image/svg+xml;base64," in sb.derive(model)._repr_markdown_()
    assert r"-\frac{3}{8}x_1^2" in model.boundary()._repr_latex_()
