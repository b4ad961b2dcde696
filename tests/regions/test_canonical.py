import numpy as np
import pytest
import sympy as sp

from symboundary.exact.constants import sign, to_float
from symboundary.regions import axes, canonical
from symboundary.regions.pair_quadrics import boundary
from symboundary.regions.reduction import centred, reduction
from tests.regions.models import SHAPES, case, parameters, random_classes, scores


def floats(values):
    return np.array([float(v) if v.is_Float else to_float(v) for v in values])


def gap(made, point):
    return -np.diff(scores(made, point)).item()


@pytest.mark.parametrize("name", ["published-two-roots", "published-murphy-4.21a", "prior-shift"])
def test_a_threshold_is_crossed_in_the_direction_asked_for(name):
    made = case(name)
    for pair in [(0, 1)] if boundary(made, 0, 1).is_linear else [(0, 1), (1, 0)]:
        root, falling = to_float(canonical.threshold(boundary(made, *pair))), pair == (0, 1)
        assert (gap(made, root - 1e-7) > 0, gap(made, root + 1e-7) < 0) == (falling, falling)


def test_the_vertex_of_a_tilted_parabola_is_where_it_is_square_to_its_axis():
    made = parameters(([0, 0], [[2, 1], [1, 2]]), ([2, 0], [[6, 3], [3, 3]]))
    form = canonical.parabola(boundary(made, 0, 1))
    vertex, across = floats(form.vertex), floats(form.across)
    assert gap(made, vertex) == pytest.approx(0, abs=1e-12)
    assert gap(made, vertex + across) == pytest.approx(gap(made, vertex - across))
    assert across @ floats(form.along) == 0


@pytest.mark.parametrize("name", ["ellipse", "hyperbola"])
def test_turned_axes_end_on_the_conic(name):
    made = parameters(*SHAPES[name])
    difference = boundary(made, 0, 1)
    form, turn = centred(difference), canonical.rotation(difference.quadratic)
    angle = to_float(turn.angle)
    directions = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    matrix = np.array(difference.quadratic, float)
    assert np.allclose(directions @ matrix @ directions.T, np.diag(floats(turn.eigenvalues)))
    for value, direction in zip(turn.eigenvalues, directions, strict=True):
        if sign(value) != sign(form.level):
            length = to_float(axes.PrincipalAxis(value, None).half_length(form.level, is_met=True))
            assert gap(made, floats(form.centre) + length * direction) == pytest.approx(0, abs=1e-9)


def test_the_difference_is_constant_along_an_asymptote():
    made = parameters(*SHAPES["hyperbola"])
    difference = boundary(made, 0, 1)
    form = centred(difference)
    for line in canonical.asymptotes(difference.quadratic, form.centre):
        slope, offset = floats([line.normal[0], line.offset])
        assert gap(made, [50, offset - 50 * slope]) == pytest.approx(to_float(form.level))


@pytest.mark.parametrize(("seed", "size"), [(0, 3), (1, 3), (2, 4), (3, 4), (4, 9)])
def test_centre_and_axes_agree_with_numpy(seed, size):
    classes = random_classes(seed, 2, size)
    classes[1] = (classes[1][0], sp.Matrix(classes[1][1]) * sp.Rational(10**150 + 1, 7**177))
    difference = boundary(parameters(*classes), 0, 1)
    reduced, matrix = reduction(difference), np.array(difference.quadratic, float)
    found = axes.axes(difference.quadratic, reduced.rank)
    assert np.allclose(floats(axis.eigenvalue for axis in found), np.linalg.eigvalsh(matrix))
    centre = np.linalg.solve(matrix, -np.array(difference.linear, float) / 2)
    assert np.allclose(floats(axes.centre(difference, reduced).centre), centre)
    for axis in found if size <= 4 else ():
        direction = floats(axis.direction)
        assert np.allclose(matrix @ direction, float(axis.eigenvalue) * direction)


def test_rational_axes_are_exact_even_where_they_repeat():
    matrix = sp.Matrix([[2, 1, 1], [1, 2, 1], [1, 1, 2]])
    found = axes.axes(tuple(map(tuple, matrix.tolist())), 3)
    directions = sp.Matrix([axis.direction for axis in found])
    assert [axis.eigenvalue for axis in found] == [1, 1, 4]
    assert (directions * matrix * directions.T).is_diagonal()
