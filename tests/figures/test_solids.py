import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from symboundary.api.plot_request import PlotRequest
from symboundary.figures.floats import FloatQuadric
from symboundary.figures.lettering import plain
from symboundary.figures.solids import meshes
from tests.regions.models import case, parameters, random_classes

# The squares, slopes and level of each surface that has two sides.
FORMS = {
    "plane": ([0, 0, 0], [1, 2, 0], 0.2),
    "parallel planes": ([1, 0, 0], [0, 0, 0], -0.2),
    "intersecting planes": ([1, -2, 0], [0, 0, 0], 0),
    "ellipsoid": ([1, 2, 9], [0, 0, 0], -0.5),
    "one sheet": ([1, 2, -3], [0, 0, 0], -0.2),
    "two sheets": ([1, 2, -3], [0, 0, 0], 0.2),
    "cone": ([1, 2, -3], [0, 0, 0], 0),
    "elliptic paraboloid": ([1, 2, 0], [0, 0, 1], -0.5),
    "hyperbolic paraboloid": ([1, -2, 0], [0, 0, 1], 0),
    "steep saddle": ([1, -2, 0], [0, 0, 0.01], 0),
    "elliptic cylinder": ([1, 2, 0], [0, 0, 0], -0.5),
    "hyperbolic cylinder": ([1, -2, 0], [0, 0, 0], -0.1),
    "parabolic cylinder": ([2, 0, 0], [0, 1, 1], -0.3),
    "nearly a plane": ([1e-6, 2e-6, 1e-6], [1, 1, 0], 0.1),
    "nearly a saddle": ([1, -2, 1e-7], [0, 0, 1], 0),
    "nearly a trough": ([2, 1e-6, -1e-6], [0, 1, 1], -0.3),
    "nearly a bowl": ([1, 2, -1e-7], [0, 0, 1], -0.5),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("seed", [None, 1, 2])
def test_facets_lie_on_the_quadric_and_cover_all_of_it_in_the_box(name, seed):
    squares, slopes, level = FORMS[name]
    turn = np.eye(3) if seed is None else Rotation.random(random_state=seed).as_matrix()
    quadric = FloatQuadric(turn @ np.diag(squares) @ turn.T, turn @ slopes, level)
    facets = meshes.facets(meshes.Principal.of(quadric), np.ones(3))
    s, t = (share.reshape(-1, 1, 1) for share in np.meshgrid(*[np.linspace(0, 1, 9)] * 2))
    a, b, c, d = facets.transpose(1, 0, 2)
    drawn = ((1 - s) * ((1 - t) * a + t * b) + s * ((1 - t) * d + t * c)).reshape(-1, 3)
    inside = drawn[abs(drawn).max(axis=1) < 1]
    slope = np.linalg.norm(quadric.gradient(inside), axis=1)
    assert (abs(quadric.at(inside)) < 0.03 * slope + 0.003).all()
    # Points of the surface, by bisection between points on its two sides.
    low, high = np.random.default_rng(0).uniform(-1, 1, (2, 2000, 3))
    crosses = quadric.at(low) * quadric.at(high) < 0
    low, high = low[crosses], high[crosses]
    for _ in range(20):
        middle = (low + high) / 2
        is_low = (quadric.at(middle) * quadric.at(low) > 0)[:, None]
        low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
    assert KDTree(drawn).query(low)[0].max() < 0.07


def surface(made, **options):
    return PlotRequest(surface=True, **options).scene(made, None, False)


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (case("cone"), "boundary: cone"),
        (case("two-sheets"), "boundary: hyperboloid of two sheets"),
        (case("hypersphere"), "Means and ellipsoids are projected"),
        (
            parameters(([0, 0, 0], 1, "1/3"), ([0, 0, 0], [1, 1, 4], "2/3")),
            "boundary: double plane",
        ),
        (parameters(([0, 0, 0], 1, "1/5"), ([0, 0, 0], [4, 4, 1], "4/5")), "boundary: line"),
        (parameters(([1, 1, 1], 1, "1/9"), ([1, 1, 1], 4, "8/9")), "boundary: point"),
        (parameters(([0, 0, 0], 1, "0.01"), ([0, 0, 0], 4, "0.99")), "There is no boundary."),
        (parameters(([0, 0, 0], 1), ([0, 0, 0], 1)), "Every point is a tie."),
        (parameters(([0, 0, 0], 1, "1e-6"), ([1, 0, 0], 1, "1 - 1e-6")), "boundary: plane"),
        (parameters((["1e40", 0, 0], 1), (["1e40 + 2", 0, 0], 2)), "boundary: sphere"),
        (parameters(*random_classes(2, 3, 3)), "class 3 boundary"),
        (parameters(*random_classes(5, 2, 3), reject=0.1), "class 2 boundary"),
    ],
)
def test_every_shape_is_drawn_and_named(made, words):
    scene = surface(made)
    assert words in " ".join(map(plain, [*(entry for _, entry in scene.legend), *scene.notes]))
    assert {"ellipsoid1", "ellipsoid2"} <= {layer.style.name for layer in scene.layers}
    assert all(scene.shows(p) for layer in scene.layers for path in layer.paths for (p,) in path)


def test_a_class_between_two_others_hides_their_surface():
    def facets(*means):
        scene = surface(parameters(*(([m, 0, 0], 1) for m in means)), limits=(-3, 7, -3, 3, -3, 3))
        return sum("shade" in layer.style.name for layer in scene.layers)

    assert facets(0, 2, 4) == 2 * facets(0, 4)


def test_a_box_within_a_sphere_shows_no_boundary():
    scene = surface(parameters(([0, 0, 0], 1), ([0, 0, 0], 9)), limits=[-0.5, 0.5] * 3)
    assert list(map(plain, scene.notes)) == ["There is no boundary within the figure."]
