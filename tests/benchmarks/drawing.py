"""A whole `plot` command for many classes, against the same command for two."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import Row, best_times, python
from tests.regions.models import model, random_classes


def rows():
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for count in (30, 2):
            path = Path(folder, f"{count}.toml")
            model(*random_classes(1, count, reach=12)).save(path)
            jobs.append(python("-m", "symboundary", "plot", path, "-o", path.with_suffix(".png")))
        times = best_times(*jobs, repeats=3)
    yield Row(
        "`plot`, 30 classes with their own covariances, to PNG",
        "The same for 2 classes",
        *times,
        at_most=4,
    )
