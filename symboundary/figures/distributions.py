"""The classes themselves in a flat figure: densities, or means and ellipses, and their names."""

from dataclasses import replace

import sympy as sp
from flint import arb

from symboundary.exact import polynomials
from symboundary.exact.constants import ball
from symboundary.figures import paths, scene
from symboundary.figures.borders import Frame
from symboundary.figures.scene import Path, Point, Scene, Style, Tag
from symboundary.figures.view import View
from symboundary.regions import conics
from symboundary.regions.conics import Conic


def peak(view: View, index: int) -> arb:
    """The height of a class's weighted density, in one dimension."""
    return ball(view.marginal(index).height()) / (2 * arb.pi()).sqrt()


def add_class(drawn: Scene, view: View, index: int, dashes: tuple[float, ...] = ()) -> Point:
    """Draw a class, and return the point that its name belongs above."""
    frame, colour, mean = Frame(drawn.x, drawn.y), scene.colour(index), view.mean(index)
    if len(view.features) == 1:
        top = frame.point((ball(mean[0]), peak(view, index)))
        style = Style(f"density{index + 1}", "line", colour, 1.1, dashes)
        drawn.add(style, [_density(view, index, top, frame)])
        return top
    centre = frame.point((ball(mean[0]), ball(mean[1])))
    drawn.add(
        Style(f"ellipse{index + 1}", "line", colour, 0.7, dashes), _ellipse(view, index, frame)
    )
    drawn.mark(Style(f"mean{index + 1}", "dot", colour, 2.4), [centre])
    return centre


def add_name(drawn: Scene, view: View, index: int, point: Point) -> None:
    """Put a class's name above a point. Classes too close for two tags share one."""
    for k, tag in enumerate(drawn.tags):
        across, up = (abs(a - b) for a, b in zip(tag.point, point, strict=True))
        if tag.place == "above" and across < 0.05 * drawn.x.span and up < 0.04 * drawn.y.span:
            drawn.tags[k] = replace(tag, words=(*tag.words, ", ", *view.tag(index)))
            return
    if drawn.shows(point):
        drawn.tags.append(Tag(point, view.tag(index)))


def _density(view: View, index: int, top: Point, frame: Frame) -> Path:
    x = frame.x
    deviation = float(ball(view.covariance(index)[0][0]).sqrt() / arb(10) ** x.power)
    # A spike narrower than any line is drawn as that line.
    return paths.bell(top[0], max(deviation, 1e-6 * x.span), top[1], x.low, x.high)


def _ellipse(view: View, index: int, frame: Frame) -> list[Path]:
    """The points at one standard deviation from the mean."""
    exponent = view.marginal(index).exponent
    [curve] = conics.curves(Conic.of(replace(exponent, constant=exponent.constant + sp.S.Half)))
    cells = polynomials.cells([strip.along(curve) for strip in frame.strips])
    inside = [cell for cell in cells if min(cell.signs) > 0]
    return [paths.traced(curve, cell.low, cell.high, frame.x, frame.y) for cell in inside]
