"""A whole `derive` command, against the time that sympy takes to import."""

from tests.benchmarks.timing import Row, best_times, python
from tests.support import EXAMPLES


def rows():
    model = EXAMPLES / "duda-hart-stork.toml"
    derive = python("-m", "symboundary", "derive", model, "--format", "latex")
    times = best_times(derive, python("-c", "import sympy"), repeats=9)
    yield Row("`derive`, two dimensions, to LaTeX", "`import sympy`", *times, at_most=2.5)
