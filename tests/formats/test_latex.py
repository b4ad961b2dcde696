import re
import sys

import pytest

import symboundary as sb
from tests.formats.consumers import xelatex
from tests.formats.specimen import specimen
from tests.support import EXAMPLES, NOTATIONS, awkward_model, pdf_text, pdflatex, program, run

NARROWER = [("column", "[twocolumn]{article}"), ("beamer", r"[11pt]{article}\textwidth=307pt")]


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


@pytest.mark.parametrize(("width", "kind"), NARROWER)
def test_lines_fit_a_narrower_width(width, kind, general, worked, tmp_path):
    fragments = [d.render("latex", width=width, fragment=True) for d in general + worked]
    assert overfull(document(fragments, kind), tmp_path) == []


@pytest.mark.parametrize(("width", "kind"), [("article", "{article}"), *NARROWER])
def test_the_answers_to_questions_fit(width, kind, answered, tmp_path):
    fragments = [
        derivation.render("latex", width=width, fragment=True, notation=NOTATIONS[k % 6])
        for k, derivation in enumerate(answered)
    ]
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


@pytest.mark.parametrize("ratio", ["43", "169"])
def test_a_figure_stays_on_its_slide(ratio, tmp_path):
    frames = []
    for name in ("duda-hart-stork", "three-classes"):
        page = sb.derive(sb.load(EXAMPLES / f"{name}.toml")).render(
            "latex", fragment=True, width="beamer"
        )
        picture = re.search(
            r"(?s)\\begin\{center\}\s*\\begin\{tikzpicture.*?\\end\{center\}", page
        )[0]
        frames.append(
            f"% Needs \\usepackage{{tikz}}\n\\begin{{frame}}{{Regions}}{picture}\\end{{frame}}"
        )
    assert "Overfull" not in pdflatex(
        document(frames, f"[aspectratio={ratio}]{{beamer}}"), tmp_path
    )


@pytest.mark.parametrize(
    ("width", "kind"), [("article", "{article}"), ("column", "[twocolumn]{article}")]
)
def test_every_kind_of_block_fits(width, kind, tmp_path):
    fragment = specimen().render("latex", fragment=True, width=width)
    assert overfull(document([fragment], kind), tmp_path) == []
    text = pdf_text(tmp_path / "page.pdf")
    assert all(words in text for words in ("(b) Find x.", "(a) The area is", "0.001857", "Hits"))


def test_fragments_go_into_a_list(tmp_path):
    derivation = sb.derive("shared")
    first, *others = (
        derivation.render("latex", fragment=True, brief=True, heading=heading)
        for heading in (None, "section", "subsection", "none")
    )
    items = "".join(rf"\item {fragment}" for fragment in (first, *others))
    listed = f"{first.splitlines()[0]}\n\\begin{{enumerate}}{items}\\end{{enumerate}}"
    pdflatex(document([listed]), tmp_path)
    text = pdf_text(tmp_path / "page.pdf")
    assert text.count("The decision boundary when") == 3
    assert "4. Each class" in text


def test_greek_vectors_stay_bold_under_unicode_math(tmp_path):
    fragment = sb.derive("shared").render("latex", fragment=True, brief=True)
    xelatex(document([fragment], r"{article}\usepackage{amsmath,unicode-math}"), tmp_path)
    text = pdf_text(tmp_path / "page.pdf")
    assert set(text) & set("𝝁𝚺𝜇Σ") == set("𝝁𝚺")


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
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run("derive", "--assume", "lda", "-o", tmp_path / "notes.pdf")
    assert result.exit_code == 2
    assert "TeX Live" in result.stderr and "[typst]" in result.stderr
