import pytest
from sklearn import datasets

import symboundary as sb
from tests.support import CASES, general_variants


@pytest.fixture(scope="session")
def general():
    return [sb.derive(assumption, **options) for assumption, options in general_variants()]


@pytest.fixture(scope="session")
def worked():
    models = [sb.load(path) for path in sorted((CASES / "boundaries").glob("*.toml"))]
    for data in (datasets.load_iris, datasets.load_wine):
        models += [sb.fit(*data(return_X_y=True), assume=a) for a in ("full", "shared", "diagonal")]
    return [sb.derive(model) for model in models]
