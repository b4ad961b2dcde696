"""Typeset pieces of a formula that know their size and where they may be broken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum


class Height(IntEnum):
    LINE = 0
    FRACTION = 1
    MATRIX = 2


@dataclass(frozen=True)
class Box:
    """A piece of a formula as the source of one format, with its size."""

    text: str
    width: float
    height: Height = Height.LINE
    # The same formula as smaller boxes, with a line break allowed before each.
    split: Callable[[], Sequence["Box"]] | None = None
    # What a line starts with if it is broken before this box, such as a multiplication sign.
    carry: "Box | None" = None


def _joined(boxes: Sequence[Box]) -> Box:
    text = "".join(box.text for box in boxes)
    height = max((box.height for box in boxes), default=Height.LINE)
    return Box(
        text, sum(box.width for box in boxes), height, carry=boxes[0].carry if boxes else None
    )


def run(boxes: Sequence[Box]) -> Box:
    """Boxes side by side, which may be broken apart."""
    return boxes[0] if len(boxes) == 1 else replace(_joined(boxes), split=lambda: boxes)


def glue(*boxes: Box) -> Box:
    """Boxes that stay together; a break can come only inside one of them, the widest first."""
    breakable = [k for k, box in enumerate(boxes) if box.split]
    if not breakable:
        return _joined(boxes)
    widest = max(breakable, key=lambda k: boxes[k].width)

    def split() -> list[Box]:
        inner = boxes[widest]
        pieces = [[piece] for piece in (inner.split() if inner.split else [inner])]
        pieces[0] = [*boxes[:widest], *pieces[0]]
        pieces[-1] = [*pieces[-1], *boxes[widest + 1 :]]
        first, *others = (glue(*piece) for piece in pieces)
        return [replace(first, carry=boxes[0].carry), *others]

    return replace(_joined(boxes), split=split)


def break_lines(box: Box, first_width: float, later_width: float) -> list[Box]:
    """A box in lines. A piece is broken only if it would not fit a line of its own."""
    lines: list[list[Box]] = [[]]
    pending, room = [box], first_width
    while pending:
        piece = pending.pop()
        carried = [piece.carry] if piece.carry and lines[-1] else []
        alone = piece.width + sum(sign.width for sign in carried)
        if piece.width <= room:
            lines[-1].append(piece)
            room -= piece.width
        elif piece.split and (not lines[-1] or (alone > later_width and room > 0.6 * later_width)):
            first, *others = piece.split()
            pending += [*reversed(others), replace(first, carry=piece.carry)]
        elif lines[-1]:
            lines.append([])
            room = later_width
            pending.append(glue(*carried, replace(piece, carry=None)))
        else:
            lines[-1].append(piece)
            room = 0
    return [_joined(line) for line in lines]
