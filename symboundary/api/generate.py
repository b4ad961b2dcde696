"""The public `generate`."""

from random import SystemRandom

from symboundary.api.model import Model, model_of
from symboundary.errors import SymboundaryError
from symboundary.generate.request import request
from symboundary.generate.search import generated

_FRESH_SEEDS = 100_000


def generate(
    shape: str,
    *,
    assume: str | None = None,
    classes: int = 2,
    dim: int | None = None,
    points: int | None = None,
    seed: int | None = None,
) -> Model:
    """A model that can be worked by hand, whose first two classes have a boundary of this shape.

    `assume` is its covariance assumption. With `points`, each class is that many points, whose
    estimates are whole numbers. Without a `seed`, one is drawn; a saved TOML file names it.
    """
    wanted = request(shape, assume, classes, dim, points)
    if seed is None:
        seed = SystemRandom().randrange(_FRESH_SEEDS)
    if isinstance(seed, bool) or not isinstance(seed, int):
        raise SymboundaryError(f"a seed is a whole number, not {seed!r}")
    flags = {
        "shape": wanted.shape.replace(" ", "-"),
        "assume": wanted.assumption.value,
        "classes": classes,
        "dim": wanted.dimension,
        "points": points,
        "seed": seed,
    }
    command = " ".join(f"--{flag} {value}" for flag, value in flags.items() if value is not None)
    return model_of(generated(wanted, seed), f"symboundary generate {command}")
