import re

import pytest

import symboundary as sb
from tests.support import NOTATIONS, awkward_model, pdf_text, pdflatex, program, run


def document(fragments, kind="{article}"):
    """The fragments in one document that loads only the packages that they name."""
    needs = {re.match(r"% Needs (.*)", fragment)[1] for fragment in fragments}
    body = "\n".join([r"\begin{document}", *fragments, r"\end{document}"])
    return "\n".join([r"\documentclass" + kind, *sorted(needs), body])


def overfull(source, folder):
    """The end of each line that is too wide."""
    found = re.findall(r"Overfull \\hbox \((.*?)pt too wide\).*?(\d+)\n", pdflatex(source, folder))
    lines = source.splitlines()
    return [(excess, lines[int(line) - 2]) for excess, line in found]


@pytest.mark.parametrize("notation", NOTATIONS)
def test_no_derivation_overflows_an_article(notation, general, worked, tmp_path):
    fragments = [d.render("latex", notation=notation, fragment=True) for d in general + worked]
    assert overfull(document(fragments), tmp_path) == []


@pytest.mark.parametrize(
    ("width", "kind"),
    [
        ("column", "[twocolumn]{article}"),
        ("beamer", r"[11pt]{article}\textwidth=307pt"),
    ],
)
def test_lines_fit_a_narrower_width(width, kind, general, worked, tmp_path):
    fragments = [d.render("latex", width=width, fragment=True) for d in general + worked]
    assert overfull(document(fragments, kind), tmp_path) == []


def test_the_brief_form_goes_into_a_beamer_frame(tmp_path):
    full, brief = (
        sb.derive("shared").render("latex", width="beamer", fragment=True, brief=brief)
        for brief in (False, True)
    )
    assert len(brief) < 0.65 * len(full)
    frame = brief.replace("\n", "\n\\begin{frame}[allowframebreaks]\n", 1) + r"\end{frame}"
    assert overfull(document([frame], "{beamer}"), tmp_path) == []
    assert "The decision boundary when" in pdf_text(tmp_path / "page.pdf")


def test_two_numbered_fragments_share_a_document(general, tmp_path):
    fragments = [d.render("latex", fragment=True, number=f"p{k}") for k, d in enumerate(general)]
    assert not re.search(r"\\(re)?newcommand|\\def\b|\\let\b", "".join(fragments))
    assert overfull(document(fragments), tmp_path) == []
    labels = re.findall(r"\\newlabel\{(.*?)\}\{\{(\d+)\}", (tmp_path / "page.aux").read_text())
    assert [int(number) for _, number in labels] == list(range(1, len(dict(labels)) + 1))
    assert labels[0][0] == "p0:1"


def test_names_stay_text(tmp_path):
    pdflatex(sb.derive(awkward_model()).render("latex"), tmp_path)
    text = pdf_text(tmp_path / "page.pdf")
    assert r"& <b>x</b> \input{y} $#" in text
    assert "Größe" in text


def test_any_script_compiles(tmp_path):
    names = ["Łódź þorn ą «a» – “b” € µ°", '类 я 🐟 λ Ω "q" `a` ~^| [1] --']
    names += [
        "".join(map(chr, range(start, start + 112))) for start in (0xA0, 0x110, 0x370, 0x2030)
    ]
    classes = [sb.Gaussian(name=name, mean=k, std=1) for k, name in enumerate(names)]
    pdflatex(sb.derive(sb.Model(classes)).render("latex"), tmp_path)
    assert "[U+7C7B]" in pdf_text(tmp_path / "page.pdf")


def test_a_pdf_is_made_by_the_users_latex(tmp_path):
    program("pdflatex")
    assert run("derive", "--assume", "lda", "-o", tmp_path / "notes.pdf").exit_code == 0
    assert "is the hyperplane" in pdf_text(tmp_path / "notes.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.pdf"]


def test_latex_runs_without_shell_escape(tmp_path):
    program("pdflatex")
    (tmp_path / "n.toml").write_text(r"bias = '\text{escape\the\pdfshellescape}'")
    sb.derive("shared").save(tmp_path / "notes.pdf", notation=tmp_path / "n.toml")
    assert "escape0" in pdf_text(tmp_path / "notes.pdf")


def test_a_missing_latex_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = run("derive", "--assume", "lda", "-o", tmp_path / "notes.pdf")
    assert (result.exit_code, "TeX Live" in result.stderr) == (2, True)
