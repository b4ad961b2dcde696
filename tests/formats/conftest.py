import pytest
from sklearn import datasets

import symboundary as sb
from tests.support import CASES, cases, general_variants


@pytest.fixture(scope="session")
def general():
    return [sb.derive(assumption, **options) for assumption, options in general_variants()]


@pytest.fixture(scope="session")
def worked():
    models = [sb.load(path) for path in sorted((CASES / "boundaries").glob("*.toml"))]
    for data in (datasets.load_iris, datasets.load_wine):
        models += [sb.fit(*data(return_X_y=True), assume=a) for a in ("full", "shared", "diagonal")]
    return [sb.derive(model) for model in models]


@pytest.fixture(scope="session")
def answered():
    """Each kind of question for one model in a line, and for one in the plane."""
    kinds = {}
    for case in (parameter.values[0] for parameter in cases("questions")):
        model = sb.load(case["path"])
        kinds[case["ask"].split("=")[0], len(model.features) > 1] = model, case["ask"]
    return [sb.derive(model, ask=[ask]) for model, ask in kinds.values()]
