from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pytest
import sympy as sp
from scipy.stats import norm

from symboundary.exact import rational, reals
from symboundary.figures.composition import compose
from symboundary.figures.lettering import plain
from symboundary.figures.scene import colour
from symboundary.figures.view import View
from tests.figures.references import COSTLY, THREE, coats, decisions_around, paths, sampled, values
from tests.regions.models import SHAPES, case, parameters, random_classes, scores

MODELS = {
    **SHAPES,
    **{f"random {seed}": random_classes(seed, 2 + seed % 4, reach=3) for seed in range(12)},
    "eleven": random_classes(3, 11, reach=9),
    "sixteen": random_classes(1, 16, reach=6),
    "a lattice": [([2 * (k % 3), 2 * (k // 3)], 1) for k in range(9)],
    "thin ellipse": [([0, 0], [1, "1e-4"]), ([0, 0], [2, 3])],
    "nearly crossing": [([0, 0], [1, 4]), ([0, "1e-12"], [4, 1])],
    "nearly a line": [([0, 0], 1), ([2, 1], "1 + 1e-40")],
    "level asymptotes": [
        ([0, 0], [[5, -1], [-1, 5]], "1/5"),
        (["sqrt(3)", 1], [[5, 1], [1, 5]], "4/5"),
    ],
    "four meet": [(mean, 1) for mean in ([0, 0], [2, 0], [2, 2], [0, 2])],
    "tiny units": [([0, 0], "1e-12"), (["3e-6", 0], ["1e-12", "4e-12"])],
}


def scene_of(made, **options):
    return compose(View.of(made), **options)


@pytest.mark.parametrize("name", MODELS)
def test_drawn_points_satisfy_the_equation_and_regions_have_their_winner(name):
    made = parameters(*MODELS[name])
    scene = scene_of(made)
    span = np.array([scene.x.span, scene.y.span])
    around = 3e-4 * span * [[np.cos(a), np.sin(a)] for a in np.arange(16) * np.pi / 8]
    for path in paths(scene, "boundary"):
        nearby = values(scene, sampled(path)[:, None] + around)
        winners = scores(made, nearby).argmax(axis=1).reshape(-1, len(around))
        assert (np.ptp(winners, axis=1) > 0).all()
    points = [scene.x.low, scene.y.low] + span * np.random.default_rng(0).random((400, 2))
    painted = np.transpose(
        [coats(scene, f"region{k + 1}", points) for k in range(len(made.classes))]
    )
    expected = np.eye(len(made.classes), dtype=int)[scores(made, values(scene, points)).argmax(1)]
    is_clear = np.diff(np.sort(scores(made, values(scene, points))))[:, -1] > 0.005
    assert (painted == expected)[is_clear | (name == "everywhere")].all()


@pytest.mark.parametrize(
    ("made", "layer"),
    [
        (parameters(*SHAPES["double line"]), "tie"),
        (parameters(*SHAPES["point"]), "speck"),
        (case("barely-a-circle"), "speck"),
        (case("touching"), "tie"),
        (case("hidden-pair"), "hidden"),
        (case("curved-junctions"), "junction"),
        (case("intersecting-planes"), "boundary"),
        (parameters((0, 1, "1e-9"), (1, 1, "1 - 1e-9")), "boundary"),
    ],
)
def test_what_is_thin_degenerate_or_far_off_still_shows(made, layer):
    assert paths(scene_of(made), layer)


def test_paths_are_a_few_pieces():
    pieces = {
        n: sum(map(len, paths(scene_of(parameters(*c)), "boundary"))) for n, c in SHAPES.items()
    }
    assert pieces["line"] == pieces["parabola"] == 2
    assert max(pieces.values()) <= 14


@pytest.mark.parametrize("shift", [10**9, 10**40, -(10**400)], ids=["1e9", "1e40", "-1e400"])
def test_far_means_give_the_same_picture(shift):
    near = scene_of(parameters(([0, 0], 1), ([2, 0], [1, 2])))
    far = scene_of(parameters(([shift, shift], 1), ([shift + 2, shift], [1, 2])))
    assert far.x.origin == Decimal(shift)
    assert np.allclose(*(sampled(paths(scene, "boundary")[0]) for scene in (near, far)))
    assert max(len(text) for _, text in far.x.legend()[1]) <= 7


def test_units_are_equal_only_where_the_axes_are_comparable():
    round_ = scene_of(parameters(*SHAPES["parabola"]))
    assert round_.aspect == pytest.approx(round_.y.span / round_.x.span)
    assert scene_of(parameters(([0, 0], [1, 10**6]), ([3, 0], [1, 10**6]))).aspect == 0.75


def test_densities_are_weighted_by_their_priors():
    scene = scene_of(parameters((0, 1, "4/5"), (3, 4, "1/5")))
    for k, density in enumerate([lambda x: 0.8 * norm.pdf(x), lambda x: 0.2 * norm.pdf(x, 3, 2)]):
        x, y = values(scene, sampled(paths(scene, f"density{k + 1}")[0])).T
        assert np.allclose(y, density(x), atol=1e-3)


def test_an_ellipse_is_one_standard_deviation_from_its_mean():
    made = parameters(*SHAPES["hyperbola"])
    scene = scene_of(made)
    drop = scores(made, [0, 0]) - scores(made, values(scene, sampled(paths(scene, "ellipse1")[0])))
    assert np.allclose(drop[:, 0], 0.5, atol=0.01)


def test_a_slice_is_labelled_and_lies_on_the_whole_boundary():
    wide = [[3, 1, 1], [1, 2, 0], [1, 0, 3]]
    made = parameters(([0, 1, 0], 1), ([4, sp.Rational(4, 3), 5], wide))
    scene = scene_of(made)
    assert scene.notes[0][0] == "A slice at " and "7/6" in scene.notes[0]
    x, z = values(scene, sampled(paths(scene, "boundary")[0])).T
    assert np.allclose(*scores(made, np.column_stack([x, 0 * x + 7 / 6, z])).T, atol=0.02)


def test_a_pair_is_drawn_alone_in_its_own_colours():
    scene = compose(View.of(case("hidden-pair"), pair=(2, 0)))
    assert [style.colour for style, _ in scene.legend[:2]] == [colour(0), colour(2)]
    assert paths(scene, "boundary") and not paths(scene, "hidden")


def test_colours_are_distinct():
    rgb = np.array([list(bytes.fromhex(colour(k))) for k in range(11)])
    assert np.sort(np.linalg.norm(rgb[:, None] - rgb, axis=2))[:, 1].min() > 60
    assert len(set(map(colour, range(50)))) == 50


def test_a_coincidence_that_cannot_be_proved_does_not_lose_the_figure(monkeypatch):
    made = parameters(([0, 0], [1, 4]), (["sqrt(2)", "sqrt(2)"], [4, 1]))
    exact = rational.is_zero
    monkeypatch.setattr(
        reals,
        "rational",
        SimpleNamespace(
            is_zero=lambda e: not e.has(sp.sqrt(2)) and exact(e), cancel=rational.cancel
        ),
    )
    assert len(paths(scene_of(made), "boundary")) >= 2


def random_losses(seed, count):
    return (
        np.random.default_rng(seed).integers(1, 6, (count, count)) * (1 - np.eye(count, dtype=int))
    ).tolist()


RULES = {
    "costs": (THREE, {"loss": COSTLY}),
    "reject": (THREE, {"reject": 0.2}),
    "both": (THREE, {"loss": COSTLY, "reject": 0.3}),
    "two and reject": (THREE[:2], {"loss": [[0, 3], [1, 0]], "reject": 0.1}),
    "reject ties with both": (THREE[:2], {"reject": 0.5}),
    "reject never pays": (THREE, {"reject": 2}),
    "ordinal": (THREE, {"loss": [[0, 1, 2], [1, 0, 1], [2, 1, 0]]}),
    "twins": ([*THREE, THREE[0]], {"reject": 0.6}),
    "densities underflow": ([([0, 0], 0.01), ([9, 0], 0.01), ([4, 7], 0.01)], {"reject": 0.01}),
    "a narrow class": ([([0, 0], 9), ([4, 0], 9), ([1, 1], "1e-4")], {"loss": COSTLY}),
    "line, costs": ([(0, 1), (2, 1), (4, 1)], {"loss": COSTLY}),
    "line, reject": ([(0, 1), (3, 2), (7, 1)], {"reject": 0.15}),
    "line, two and reject": ([(0, 1), (3, 2)], {"reject": 0.1}),
    **{
        f"random {seed}": (
            random_classes(seed, count, reach=3),
            {"loss": random_losses(seed, count), "reject": seed % 2 or None},
        )
        for seed, count in enumerate([3, 3, 4, 4, 5, 6])
    },
}


@pytest.mark.parametrize("name", RULES)
def test_regions_are_those_of_least_risk(name):
    classes, rule = RULES[name]
    made = parameters(*classes, **rule)
    scene = scene_of(made)
    span = np.array([scene.x.span, scene.y.span])
    reach = 5e-4 * np.ptp(values(scene, np.array([[0, 0], span])), axis=0)
    for path in paths(scene, "boundary"):
        nearby = decisions_around(made, values(scene, sampled(path, 3)), reach)
        assert (np.ptp(nearby, axis=1) > 0).all()
    points = [scene.x.low, scene.y.low] + span * np.random.default_rng(0).random((600, 2))
    layers = [f"region{k + 1}" for k in range(len(classes))] + ["reject"]
    painted = np.transpose([coats(scene, layer, points) for layer in layers])
    nearby = decisions_around(made, values(scene, points), reach)
    is_clear = np.ptp(nearby, axis=1) == 0
    assert (painted == np.eye(len(layers))[nearby[:, 0]])[is_clear].all()


def test_an_island_far_smaller_than_the_grid_is_found():
    classes, rule = RULES["a narrow class"]
    scene = scene_of(parameters(*classes, **rule))
    assert coats(scene, "region3", np.array([[1, 1], [1.2, 1]])).tolist() == [1, 0]


def test_a_slice_lies_where_it_is_placed_and_says_who_is_missing():
    made = parameters(([0, 0, 0], 1), ([3, 1, 0], 4), ([-3, 3, 0], 4))

    def notes(height, **options):
        view = View.of(made, placed={2: sp.Integer(height)})
        return " ".join(map(plain, compose(view, **options).notes))

    assert "x₃ = 0" in notes(0) and "No region" not in notes(0)
    assert "x₃ = −7" in notes(-7) and "No region for class 1 in this slice." in notes(-7)
    assert "No region for class 1, class 3 within the figure." in notes(0, limits=[(5, 6), (0, 1)])


def test_a_class_against_reject_is_drawn_among_all_the_classes():
    scene = compose(View.of(parameters(*THREE, reject=0.2), pair=(0, 3)))
    assert all(paths(scene, name) for name in ("region1", "region2", "region3", "reject"))
