import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import symboundary as sb
from symboundary.api.model import parameters_of
from symboundary.api.plot_request import PlotRequest
from symboundary.document.blocks import Figure
from symboundary.figures import document_figures, images, svg, tikz
from symboundary.figures.composition import compose
from symboundary.figures.lettering import Maths
from symboundary.figures.view import View
from symboundary.notation import notations
from symboundary.notation.spelling import Spelling
from tests.figures.references import COSTLY, THREE, paths
from tests.regions.models import SHAPES, case, parameters, random_classes
from tests.support import AWKWARD_NAMES, EXAMPLES, pdf_text, pdflatex

NAMES = [*AWKWARD_NAMES, "_$x^2$", "W" * 200]
AWKWARD = parameters_of(
    sb.Model(
        [sb.Gaussian(name=name, mean=[k, k * k], covariance=1) for k, name in enumerate(NAMES)],
        features=[r"$\alpha$ & <i>", "w" * 200],
    )
)


def labelled(made):
    labels = tuple(str(k + 1) for k in range(len(made.classes)))
    return document_figures.of_figure(
        Figure(made, labels), Spelling(notations.load("default"), labels)
    )


def test_tikz_fits_a_column_and_leaves_nothing_defined(tmp_path):
    models = [parameters(*classes) for classes in SHAPES.values()]
    models += map(case, ["far-from-origin", "published-murphy-4.21a", "hyperparaboloid"])
    models += [AWKWARD, parameters(*random_classes(1, 11, shared=True, reach=900))]
    models.append(parameters((["1e300", 0], ["1e-300", "1e300"]), (["1e300", 1], "1e-300")))
    body = "\n\n".join(r"\noindent" + tikz.draw(labelled(made)) for made in models)
    leak = r"\ifcsname\string\color@boundary\endcsname\errmessage{a colour leaked}\fi"
    preamble = (
        r"\documentclass[twocolumn,12pt]{article}\usepackage{" + ",".join(tikz.PACKAGES) + "}"
    )
    log = pdflatex(f"{preamble}\\begin{{document}}\n{body}\n{leak}\\end{{document}}", tmp_path)
    assert "Overfull \\hbox" not in log


def teaching_scenes():
    prior = parameters((0, 1, "p"), (3, 2, "1 - p"))
    hits = [(t / 50, (t / 50) ** 0.3) for t in range(51)]
    return [
        PlotRequest(sweep={"p": [0.1, 0.5, 0.9]}, notation="bishop").scene(prior, None, False),
        PlotRequest(surface=True).scene(case("plane"), None, False),
        labelled(parameters(*THREE, loss=COSTLY, reject=0.3)),
        document_figures.of_curve(
            hits, (Maths("P_F"),), ("hit rate",), [(0.2, 0.62, ("50% & more",))], True
        ),
        labelled(case("triple-point")),
    ]


@pytest.mark.parametrize("ratio", [43, 169])
def test_tikz_fits_a_slide_with_a_title(ratio, tmp_path):
    pictures = (rf"\begin{{center}}{tikz.draw(scene)}\end{{center}}" for scene in teaching_scenes())
    frames = "\n".join(rf"\begin{{frame}}{{Title}}{picture}\end{{frame}}" for picture in pictures)
    preamble = rf"\documentclass[aspectratio={ratio}]{{beamer}}\usepackage{{tikz}}"
    source = rf"{preamble}\begin{{document}}{frames}\end{{document}}"
    assert "Overfull" not in pdflatex(source, tmp_path)
    text = pdf_text(tmp_path / "page.pdf")
    assert all(words in text for words in ("p = 0.9", "plane", "reject", "50% & more", "−2"))


def test_a_curve_passes_through_its_points():
    points = [(t / 200, (t / 200) ** 0.3) for t in range(201)]
    [path] = paths(document_figures.of_curve(points, ("x",), ("y",)), "curve")
    x, y = np.transpose([end for (end,) in path])
    assert len(path) < 60 and np.allclose(y, x**0.3)
    assert np.allclose(np.interp([u for u, _ in points], x, y), [v for _, v in points], atol=0.002)


def test_svg_keeps_names_as_text_and_has_no_ids():
    drawn = svg.draw(labelled(AWKWARD))
    root = ElementTree.fromstring(drawn)
    text = "".join(root.itertext())
    assert "_$x^2$" in text and r"$\alpha$ & <i>" in text and "ω" in text
    assert not any("id" in element.attrib for element in root.iter())
    assert drawn == svg.draw(labelled(AWKWARD))
    for scene in teaching_scenes():
        assert ElementTree.fromstring(svg.document(scene).encode()).tag.endswith("svg")


def test_matplotlib_does_not_read_names_as_maths(tmp_path):
    content = images.saved(compose(View.of(AWKWARD)), "pdf")
    (tmp_path / "a.pdf").write_bytes(content)
    text = pdf_text(tmp_path / "a.pdf")
    assert text.count("_$x^2$") == 2 and r"$\alpha$ & <i>" in text
    assert content == images.saved(compose(View.of(AWKWARD)), "pdf")


def test_a_derivation_with_its_figure_needs_neither_numpy_nor_matplotlib():
    script = (
        "import sys, symboundary as sb\n"
        "derivation = sb.derive(sb.load(sys.argv[1]))\n"
        "assert 'tikzpicture' in derivation.render('latex')\n"
        "assert '<svg' in derivation.render('html')\n"
        "assert not {'numpy', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, EXAMPLES / "duda-hart-stork.toml"], check=True)


def test_a_document_goes_without_a_figure_that_cannot_be_drawn():
    made = parameters((["1e1900", 0], 1), ([0, 1], 1))
    with pytest.warns(sb.SymboundaryWarning, match="the figure is left out"):
        assert labelled(made) is None
