"""Ten times the points: ten times the time, and no more working memory."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

import symboundary as sb
from tests.benchmarks.predicting import around, data
from tests.benchmarks.timing import Row, best_times
from tests.support import run

# Linear time and constant memory, with room for the noise of a measurement.
TIME, MEMORY = 12, 1.1


def working_memory(job):
    """The peak of what Python and numpy allocate during the job, less its result, in MB."""
    tracemalloc.start()
    result = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - getattr(result, "nbytes", 0)) / 1e6


def compared(name, sizes, jobs):
    work, peer = (f"`{name}`, {size:,} points" for size in sizes)
    # Ten small runs last as long as a large one, so they are as likely to meet a busy spell.
    large, small = best_times(jobs[0], lambda: [jobs[1]() is None for _ in range(10)], repeats=3)
    yield Row(f"{work}: time", peer, large, small / 10, at_most=TIME)
    yield Row(f"{work}: memory", peer, *map(working_memory, jobs), at_most=MEMORY, unit="MB")


def classify(*words):
    assert run("classify", *words).exit_code == 0


def rows():
    X, y = next(data())
    model = sb.fit(X, y, assume="full")
    points = around(X, 10**7)
    sizes = (10**7, 10**6)
    predict = model.classifier().predict
    yield from compared("predict", sizes, [partial(predict, points[:size]) for size in sizes])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model.save(folder / "model.toml")
        sizes, jobs = (300_000, 30_000), []
        for size in sizes:
            table = folder / f"{size}.csv"
            np.savetxt(table, points[:size], "%.6f", ",", header="x1,x2", comments="")
            jobs.append(partial(classify, folder / "model.toml", table, "-o", folder / "out.csv"))
        yield from compared("classify", sizes, jobs)
