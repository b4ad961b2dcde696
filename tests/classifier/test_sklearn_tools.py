"""The classifier in scikit-learn's own tools."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_iris
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.metrics import ConfusionMatrixDisplay, accuracy_score, confusion_matrix

import symboundary as sb

IRIS = load_iris(as_frame=True)
X = IRIS.data.iloc[:, 2:]


@pytest.mark.parametrize("names", [[0, 1, 2], ["2", "9", "10"], [7, 3, 5]])
def test_the_displays_show_its_decisions(names):
    y = np.array(names)[IRIS.target]
    classes = {c.name: c for c in sb.fit(X, y).classes}
    classifier = sb.Model([classes[n] for n in names], features=X.columns).classifier()
    assert classifier.classes_.tolist() == names
    for method in ("auto", "predict"):
        shown = DecisionBoundaryDisplay.from_estimator(
            classifier, X, response_method=method, grid_resolution=20, ax=Figure().add_subplot()
        )
        positions = shown.response if method == "predict" else shown.response.argmax(axis=-1)
        grid = np.column_stack([shown.xx0.ravel(), shown.xx1.ravel()])
        assert np.array_equal(np.array(names)[positions.ravel()], classifier.predict(grid))
    shown = ConfusionMatrixDisplay.from_estimator(classifier, X, y, ax=Figure().add_subplot())
    assert np.array_equal(shown.confusion_matrix, confusion_matrix(y, classifier.predict(X)))


def test_the_score_is_the_accuracy():
    classifier, y = sb.fit(X, IRIS.target).classifier(), IRIS.target
    weights = np.arange(150)
    assert classifier.score(X, y) == classifier.score(X, y.astype(str)) == 147 / 150
    expected = accuracy_score(y, classifier.predict(X), sample_weight=weights)
    assert classifier.score(X, y, weights) == pytest.approx(expected)
    with pytest.raises(sb.SymboundaryError, match="one class for each"):
        classifier.score(X, y[:3])
    with pytest.raises(sb.SymboundaryError, match="fixed"):
        classifier.fit(X, y)
