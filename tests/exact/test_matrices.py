import random

import sympy as sp

from symboundary.exact import matrices


def test_a_large_matrix_is_inverted_exactly():
    source, size = random.Random(0), range(50)
    matrix = tuple(tuple(sp.Rational(source.randint(-9, 9), 7) for _ in size) for _ in size)
    product = matrices.to_flint(matrix) * matrices.to_flint(matrices.inverse(matrix))
    assert matrices.from_flint(product) == matrices.diagonal([sp.S.One] * 50)
