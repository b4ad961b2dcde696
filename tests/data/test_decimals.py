"""Decimals read many at a time, against Python's own reading of each."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

from symboundary.data.decimals import Decimals


def test_only_plain_decimals_are_called_short():
    source = random.Random(0)
    texts = [
        "".join(source.choices("0011..eE+- x٣", k=source.randint(0, 6))) for _ in range(30_000)
    ]
    plain = re.compile(r"[-+]?([01]+\.?[01]*|\.[01]+)([eE][-+]?[01]{1,3})?")
    found = Decimals(np.array(texts)[:, None]).is_short.ravel()
    assert found.tolist() == [bool(plain.fullmatch(text)) for text in texts]
    assert found.sum() > 1000


@pytest.mark.parametrize("style", ["{:.0f}", "{:.4f}", "{!r}", "{:+.18e}", "{:.30f}", "{:.3E}"])
@pytest.mark.parametrize("orders", [0, 8, 90])
def test_the_sums_are_exact(style, orders):
    source = random.Random(orders)
    texts = [
        [style.format(source.gauss() * 10.0 ** source.randint(-orders, orders)) for _ in "xy"]
        for _ in range(60)
    ]
    assert np.array_equal(Decimals(np.array(texts)).floats(), np.array(texts, dtype=float))
    groups = [np.arange(0, 60, 2), np.arange(1, 60, 2)]
    for rows, found in zip(groups, Decimals(np.array(texts)).moments(groups), strict=True):
        exact = np.array([[1, *map(Fraction, texts[row])] for row in rows])
        assert [Fraction(int(e.p), int(e.q)) for e in found.entries()] == [*(exact.T @ exact).flat]


def test_many_large_pieces_do_not_round():
    count, number = 40_001, 10**19 - 1
    (found,) = Decimals(np.full((count, 1), str(number))).moments([np.arange(count)])
    assert found.entries() == [count, count * number, count * number, count * number**2]
