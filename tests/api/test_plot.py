from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn import datasets

import symboundary as sb
from symboundary.api.model import parameters_of
from symboundary.api.plot_request import PlotRequest
from symboundary.figures import images
from tests.regions.models import SHAPES, model, random_classes

mpl.use("agg")


def drawn(made, **options):
    return sb.plot(made, Figure().add_subplot(), **options)


def artist(ax, name):
    [found] = [child for child in ax.get_children() if child.get_gid() == name]
    return found


def test_it_returns_new_axes_in_the_units_of_the_model():
    far = 10**9
    ax = sb.plot(model(([far, 0], 1), ([far + 4, 0], 1)))
    assert np.allclose(artist(ax, "boundary").get_path().vertices[:, 0] - far, 2)
    assert [text.get_text() for text in ax.get_legend().texts] == ["class 1", "class 2", "boundary"]
    pyplot.close(ax.figure)


def test_misclassified_points_are_those_of_the_classifier():
    X, y = datasets.load_iris(return_X_y=True)
    made = sb.fit(X, y, assume="full")
    ax = drawn(made, data=X, labels=y, features=["x4", "X1"])
    wrong = X[made.classifier().predict(X) != y]
    assert np.allclose(artist(ax, "misclassified").get_xydata(), wrong[:, [3, 0]])
    assert "slice" in ax.get_title()


@pytest.mark.parametrize("classes", [SHAPES["hyperbola"], random_classes(5, 3), [(0, 1), (3, 2)]])
def test_contours_have_their_posterior(classes):
    made = model(*classes)
    ax = drawn(made, posterior=True)
    for level in (50, 70, 90):
        points = artist(ax, f"posterior{level}").get_path().vertices[:, : len(made.features)]
        best = made.classifier().predict_proba(points).max(axis=1)
        assert np.allclose(best, level / 100, atol=0.01)


def test_limits_may_lie_along_a_boundary():
    ax = drawn(model(([0, 0], 1), ([2, 0], 1)), limits=(1, 5, -2, 2))
    assert (ax.get_xlim(), ax.get_ylim()) == ((1, 5), (-2, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limits": (1, 0, 0, 1)}, "left < right"),
        ({"limits": (0, 1)}, "bottom < top"),
        ({"features": ["x1", "x1"]}, "features"),
        ({"features": ["x1", "y2"]}, "unknown feature"),
        ({"labels": ["1"]}, "one class for each point"),
        ({"data": [[0, 0]], "labels": ["3"]}, "unknown class"),
        ({"data": [[0, np.nan]]}, "row 0"),
        ({"data": [[0, 0, 0]]}, "needs 2 values"),
        ({"surface": True}, "needs three features"),
        ({"slice": {"x2": 1}}, "at most 0"),
        ({"slice": 7}, "as in"),
        ({"sweep": {"p": [1, 2]}}, "no symbols"),
        ({"notation": "dudda"}, "did you mean"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(sb.SymboundaryError, match=message):
        drawn(model(*SHAPES["line"]), **options)


def test_a_symbol_needs_a_value():
    with pytest.raises(sb.SymboundaryError, match="in place of m"):
        drawn(model((0, 1), ("m", 1)))


def test_rejected_points_are_ringed_and_not_crossed():
    made = model((0, 1), (4, 1), reject=0.1)
    ax = drawn(made, data=[[0], [2.1], [4]], labels=["1", "1", "1"])
    assert artist(ax, "rejected").get_xdata() == pytest.approx([2.1])
    assert artist(ax, "misclassified").get_xdata() == pytest.approx([4])


@pytest.mark.parametrize(
    ("notation", "names"),
    [
        ("duda", ["ω₁", "ω₂"]),
        ("bishop", ["𝒞₁", "𝒞₂"]),
        ("esl", ["class 1", "class 2"]),
        ("cs229", ["y = 1", "y = 0"]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_notation_labels_the_classes(notation, names):
    ax = drawn(model(*SHAPES["line"]), notation=notation)
    assert [text.get_text() for text in ax.get_legend().texts[:2]] == names
    ax.figure.savefig(BytesIO())  # a missing glyph would warn


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_legends_keep_clear_of_other_subplots(layout):
    figure = Figure(figsize=(9, 8), layout=layout)
    models = [random_classes(5, 3), SHAPES["circle"], [(0, 1), (3, 2)], random_classes(1, 2, 3)]
    for classes, ax in zip(models, figure.subplots(2, 2).flat, strict=True):
        sb.plot(model(*classes), ax)
    figure.draw_without_rendering()
    boxes = [ax.get_tightbbox() for ax in figure.axes]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.padded(1).contains(*corner) for box in boxes for corner in box.corners())


def test_threads_draw_the_same_pictures_and_leave_matplotlib_as_it_was():
    models = [model(*SHAPES["hyperbola"]), model(*random_classes(5, 3), reject=0.2)]

    def pictures(made):
        drawn(made).figure.savefig(own := BytesIO(), format="png", dpi=40)
        return own.getvalue(), images.saved(
            PlotRequest().scene(parameters_of(made), None, False), "pdf"
        )

    before = dict(mpl.rcParams), pyplot.get_fignums()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(pictures, models * 2))
    assert together == list(map(pictures, models)) * 2
    assert (dict(mpl.rcParams), pyplot.get_fignums()) == before
