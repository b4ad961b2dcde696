"""A figure as plain data, which every back end draws alike."""

from collections.abc import Iterable, Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass, field
from typing import Literal

from symboundary.export.figures.lettering import Lettering
from symboundary.export.figures.scale import Scale

Point = tuple[float, float]
# The start, alone in its tuple; then each straight piece's end, or a cubic's controls and end.
Path = list[tuple[Point, ...]]

# Okabe and Ito's palette, then four of Paul Tol's: both are made for colour-blind readers.
_PALETTE = "0072B2 D55E00 009E73 CC79A7 E69F00 332288 56B4E9 882255 999933 444444 117733"
_TINT = 0.22


@dataclass(frozen=True)
class Style:
    """`name` is unique in a scene. Sizes are in points: a line's width, or a mark's radius."""

    name: str
    kind: Literal["area", "line", "dot", "ring", "cross"]
    colour: str = "000000"
    size: float = 0
    dashes: tuple[float, ...] = ()


BOUNDARY = Style("boundary", "line", size=1.1)
TIE = Style("tie", "line", size=1.1, dashes=(5, 1.5, 1, 1.5))
HIDDEN = Style("hidden", "line", "666666", 0.5, (3, 2.5))
JUNCTION = Style("junction", "dot", size=2.2)
SPECK = Style("speck", "ring", size=5)


@dataclass(frozen=True)
class Layer:
    """Paths in one style. A mark is a path that has only its start."""

    style: Style
    paths: list[Path]


@dataclass
class Scene:
    x: Scale
    y: Scale
    # The height of the frame over its width.
    aspect: float
    layers: list[Layer] = field(default_factory=list)
    tags: list[tuple[Point, Lettering]] = field(default_factory=list)
    legend: list[tuple[Style, Lettering]] = field(default_factory=list)
    notes: list[Lettering] = field(default_factory=list)

    def add(self, style: Style, paths: list[Path], meaning: Lettering = ()) -> None:
        if paths:
            self.layers.append(Layer(style, paths))
            self.legend += [(style, meaning)] * bool(meaning)

    def mark(
        self, style: Style, points: Iterable[Sequence[float]], meaning: Lettering = ()
    ) -> None:
        self.add(style, [[((x, y),)] for x, y in points if self.shows((x, y))], meaning)

    def shows(self, point: Point) -> bool:
        return self.x.low <= point[0] <= self.x.high and self.y.low <= point[1] <= self.y.high


def colour(index: int) -> str:
    """Of a class, in hexadecimal. Past the palette, hues follow the golden angle."""
    palette = _PALETTE.split()
    if index < len(palette):
        return palette[index]
    return "".join(f"{round(255 * c):02X}" for c in hls_to_rgb(index * 0.381966 % 1, 0.4, 0.7))


def tint(index: int) -> str:
    return "".join(f"{round(255 - _TINT * (255 - c)):02X}" for c in bytes.fromhex(colour(index)))
