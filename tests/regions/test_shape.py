import random

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import symboundary as sb
from symboundary.api.model import parameters_of
from symboundary.model.quadric import Quadric
from symboundary.regions.pair_quadrics import boundary
from symboundary.regions.quadric_kinds import separates, shape
from tests.regions.models import SHAPES, parameters, random_classes
from tests.support import cases

LOG = sp.log(2)
# The squares, the linear terms and the constant of a standard form, and its textbook name.
STANDARD = [
    ([0], [1], 0, "point"),
    ([1], [0], -LOG, "two points"),
    ([-1], [0], 0, "double point"),
    ([1], [0], LOG, "empty"),
    ([0, 0], [0, 0], 0, "everywhere"),
    ([0, 0], [0, 0], -1, "empty"),
    ([2, 2], [0, 0], -1, "circle"),
    ([-1, -2], [0, 0], LOG, "ellipse"),
    ([1, -1], [0, 0], LOG, "hyperbola"),
    ([1, -1], [0, 0], 0, "intersecting lines"),
    ([1, 0], [0, 1], 0, "parabola"),
    ([1, 0], [0, 0], -1, "parallel lines"),
    ([1, 0], [0, 0], 0, "double line"),
    ([1, 3], [0, 0], 0, "point"),
    ([0, 0, 0], [1, 0, 0], 1, "plane"),
    ([1, 1, 1], [0, 0, 0], -1, "sphere"),
    ([1, 1, 2], [0, 0, 0], -1, "ellipsoid"),
    ([1, 1, -1], [0, 0, 0], -LOG, "hyperboloid of one sheet"),
    ([-1, -1, 1], [0, 0, 0], LOG, "hyperboloid of one sheet"),
    ([1, 1, -1], [0, 0, 0], LOG, "hyperboloid of two sheets"),
    ([1, 1, -1], [0, 0, 0], 0, "cone"),
    ([1, 1, 0], [0, 0, 1], 0, "elliptic paraboloid"),
    ([1, -1, 0], [0, 0, 1], 0, "hyperbolic paraboloid"),
    ([1, 1, 0], [0, 0, 0], -1, "elliptic cylinder"),
    ([1, -1, 0], [0, 0, 0], 1, "hyperbolic cylinder"),
    ([1, 0, 0], [0, 1, 0], 0, "parabolic cylinder"),
    ([1, -2, 0], [0, 0, 0], 0, "intersecting planes"),
    ([1, 0, 0], [0, 0, 0], -1, "parallel planes"),
    ([1, 0, 0], [0, 0, 0], 0, "double plane"),
    ([1, 1, 0], [0, 0, 0], 0, "line"),
    ([1, 1, 1], [0, 0, 0], 0, "point"),
    ([0, 0, 0, 0], [0, 0, 0, 1], 0, "hyperplane"),
    ([1, 1, 1, 1], [0, 0, 0, 0], -1, "hypersphere"),
    ([1, 1, 1, 2], [0, 0, 0, 0], -1, "hyperellipsoid"),
    ([1, 1, -1, -1], [0, 0, 0, 0], -1, "hyperhyperboloid"),
    ([1, 1, -1, 0], [0, 0, 0, 1], 0, "hyperparaboloid"),
    ([1, 1, -1, -1], [0, 0, 0, 0], 0, "hypercone"),
    ([1, 1, -1, 0], [0, 0, 0, 0], 0, "hypercylinder"),
    ([1, 1, 1, 0], [0, 0, 0, 0], -1, "hypercylinder"),
    ([1, 1, 0, 0], [0, 0, 1, 0], 0, "hypercylinder"),
    ([1, -1, 0, 0], [0, 0, 0, 0], 0, "intersecting hyperplanes"),
    ([1, 0, 0, 0], [0, 0, 0, 0], -1, "parallel hyperplanes"),
    ([1, 0, 0, 0], [0, 0, 0, 0], 0, "double hyperplane"),
    ([1, 1, 0, 0], [0, 0, 0, 0], 0, "affine subspace"),
    ([1, 1, 1, 0], [0, 0, 0, 0], 0, "line"),
]


def rotation(size, rng):
    """An exact orthogonal matrix, by the Cayley transform."""
    half = sp.Matrix(size, size, lambda i, j: rng.randint(-2, 2))
    skew = half - half.T
    return (sp.eye(size) - skew) * (sp.eye(size) + skew).inv()


def moved(squares, linear, constant, turn, shift):
    """The standard form in the coordinates turn·x + shift."""
    matrix, linear, shift = sp.diag(*squares), sp.Matrix(linear), sp.Matrix(shift)
    return Quadric(
        tuple(map(tuple, (turn.T * matrix * turn).expand().tolist())),
        tuple((turn.T * (2 * matrix * shift + linear)).expand()),
        sp.expand(constant + shift.dot(matrix * shift + linear)),
        sp.symbols(f"x1:{len(squares) + 1}"),
    )


def shape_of(*classes):
    made = parameters(*classes)
    return shape(boundary(made, 0, 1), made.conditions)


@pytest.mark.parametrize("case", cases("boundaries"))
def test_the_cases(case):
    made = parameters_of(sb.load(case["path"]))
    found = [shape(boundary(made, *pair), made.conditions) for pair in made.pairs()]
    assert found == [expected.get("shape") for expected in case["boundaries"]]


@pytest.mark.parametrize(("squares", "linear", "constant", "name"), STANDARD)
def test_every_name_survives_rotation_and_translation(squares, linear, constant, name):
    size, rng = len(squares), random.Random(name)
    assert shape(moved(squares, linear, constant, sp.eye(size), [0] * size)) == name
    for reach in (3, 10**30):
        shift = [sp.Rational(rng.randint(-reach, reach), 7) for _ in squares]
        assert shape(moved(squares, linear, constant, rotation(size, rng), shift)) == name


@pytest.mark.parametrize("standard", [s for s in STANDARD if len(s[0]) == 2])
def test_square_roots_in_the_entries(standard):
    *form, name = standard
    turn = sp.rot_axis3(sp.pi / 6)[:2, :2]
    assert shape(moved(*form, turn, [sp.sqrt(2), 1])) == name


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_moving_a_model_keeps_its_shape(seed, size):
    classes, rng = random_classes(seed, 2, size, reach=1), random.Random(seed)
    turn, shift = rotation(size, rng), sp.Matrix([rng.randint(-(10**9), 10**9)] * size)
    others = [(turn * sp.Matrix(m) + shift, turn * sp.Matrix(c) * turn.T) for m, c in classes]
    assert shape_of(*others) == shape_of(*classes) is not None


@pytest.mark.parametrize("name", SHAPES)
def test_models_reach_every_shape_in_the_plane(name):
    difference = boundary(parameters(*SHAPES[name]), 0, 1)
    assert shape(difference) == name
    assert separates(difference) == (name not in ("double line", "point", "empty", "everywhere"))


def test_a_product_without_squares():
    matrix = ((sp.S.Zero, sp.S.One), (sp.S.One, sp.S.Zero))
    assert shape(Quadric(matrix, (sp.S.Zero,) * 2, LOG, sp.symbols("x1:3"))) == "hyperbola"


@pytest.mark.parametrize(("nudge", "name"), [(1, "circle"), (0, "point"), (-1, "empty")])
def test_no_tolerance_hides_a_tiny_constant(nudge, name):
    prior = sp.Rational(1, 5) + sp.Rational(nudge, 10**1500)
    assert shape_of(([1, 1], 1, prior), ([1, 1], 4, 1 - prior)) == name


@pytest.mark.parametrize(
    ("classes", "name"),
    [
        ([([0, 0], "s^2"), ([1, "m"], "s^2")], "line"),
        ([([0, 0], "s^2"), ([0, "m"], "s^2")], None),
        ([([3, 6], ["1/2", 2], "p"), ([3, -2], 2, "1 - p")], "parabola"),
        ([([0, 0], 1, "p"), ([1, 0], 4, "1 - p")], None),
        ([("a", 1), ("b", 4)], "two points"),
        ([([0, 0], "v"), (["m", 0], "2*v")], "circle"),
        ([([0, 0], "u"), ([1, 0], "v")], None),
        ([([0, 0], [[1, "r"], ["r", 1]]), ([1, 0], 1)], None),
        ([(["a", 0], [[2, 1], [1, 2]]), ([0, 0], [[5, 1], [1, 6]])], "ellipse"),
    ],
)
def test_symbols_give_a_name_only_when_it_holds_for_every_value(classes, name):
    assert shape_of(*classes) == name


@pytest.mark.parametrize(("rank", "name"), [(30, "hyperellipsoid"), (29, "hyperparaboloid")])
def test_thirty_dimensions(rank, name):
    rng = np.random.default_rng(0)
    root, extra = rng.integers(-(10**6), 10**6, (30, 40)), rng.integers(-99, 99, (30, rank))
    narrow = root @ root.T
    mean = rng.integers(-9, 9, 30)
    assert shape_of((mean, narrow), (0 * mean, narrow + extra @ extra.T)) == name
