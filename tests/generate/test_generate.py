"""Generated models: the shape that was asked for, in numbers that can be worked by hand."""

import tomllib
from itertools import combinations

import numpy as np
import pytest
import sympy as sp

import symboundary as sb
from tests.support import ASSUMPTIONS, run

SHAPES = {
    1: "point, two points, double point, empty, everywhere",
    2: "line, circle, ellipse, parabola, hyperbola, intersecting lines, parallel lines, "
    "double line, point",
    3: "plane, sphere, ellipsoid, hyperboloid of one sheet, hyperboloid of two sheets, cone, "
    "elliptic paraboloid, hyperbolic paraboloid, elliptic cylinder, hyperbolic cylinder, "
    "parabolic cylinder, intersecting planes, parallel planes, double plane, line",
    4: "hyperplane, hypersphere, hyperellipsoid, hyperhyperboloid, hyperparaboloid, hypercone, "
    "hypercylinder, intersecting hyperplanes, parallel hyperplanes, double hyperplane, "
    "affine subspace",
}


def assert_neat(model, largest):
    for own in model.classes:
        assert all(v.is_Integer and abs(v) <= largest for v in [*own.mean, *own.covariance])
    for first, second in combinations(model.classes, 2):
        assert len(model.boundary(first.name, second.name).constant.atoms(sp.log)) <= 1


@pytest.mark.parametrize(
    ("dim", "shape"), [(dim, shape) for dim, all in SHAPES.items() for shape in all.split(", ")]
)
def test_every_shape(dim, shape):
    model = sb.generate(shape, dim=dim, seed=len(shape))
    assert (model.boundary().shape, len(model.features)) == (shape, dim)
    assert_neat(model, 16)


@pytest.mark.parametrize("points", [None, 4, 5])
@pytest.mark.parametrize("assume", ASSUMPTIONS)
def test_every_assumption_with_each_class_winning_its_own_mean(assume, points):
    shape = "line" if "shared" in assume else "circle" if assume == "spherical" else "hyperbola"
    model = sb.generate(shape, assume=assume, classes=3, points=points, seed=7)
    assert (model.boundary("1", "2").shape, model.assumption) == (shape, assume)
    assert_neat(model, 20)
    means = np.array([list(own.mean) for own in model.classes], dtype=float)
    assert list(model.classifier().predict(means)) == ["1", "2", "3"]


@pytest.mark.parametrize("shape", ["point", "parabola"])
def test_fifty_seeds_give_fifty_problems_and_each_the_same_again(shape):
    variants = [sb.generate(shape, seed=seed) for seed in range(100, 150)]
    assert len(set(variants)) == 50
    assert sb.generate(shape, seed=100) == variants[0]


def test_the_file_names_the_command_that_makes_it_again(tmp_path):
    done = run("generate", "--shape", "Two-Points", "--points", 4, "-o", tmp_path / "a.toml")
    text = (tmp_path / "a.toml").read_text()
    assert done.exit_code == 0
    assert run(*text.splitlines()[0].split()[2:]).stdout == text
    assert [len(own["points"]) for own in tomllib.loads(text)["classes"]] == [4, 4]


@pytest.mark.parametrize(
    ("shape", "options", "reason"),
    [
        ("ellipse", {"assume": "shared"}, "quadratic terms cancel"),
        ("hyperbola", {"assume": "spherical"}, "same coefficient"),
        ("line", {"assume": "full"}, "leave quadratic terms"),
        ("sphere", {"dim": 2}, "needs dimension 3"),
        ("elipse", {}, "did you mean 'ellipse'"),
        ("ellipse", {"assume": "full", "points": 2}, "at least 3"),
        ("line", {"classes": 1}, "from 2 to 6 classes"),
        ("hyperplane", {"dim": 100}, "from 1 to 6 dimensions"),
        ("line", {"seed": "one"}, "whole number"),
    ],
)
def test_an_impossible_request_says_why(shape, options, reason):
    with pytest.raises(sb.SymboundaryError, match=reason):
        sb.generate(shape, **options)
