import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn import datasets

import symboundary as sb
from tests.geometry.models import SHAPES, model, random_classes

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
    ],
)
def test_refusals(options, message):
    with pytest.raises(sb.SymboundaryError, match=message):
        drawn(model(*SHAPES["line"]), **options)


def test_symbols_cannot_be_drawn():
    with pytest.raises(sb.SymboundaryError, match="in place of m"):
        drawn(model((0, 1), ("m", 1)))
