"""Marks, which are drawing calls kept as data, so that two paintings of a panel can be compared."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

from pygame import Rect, Surface, draw

Mark: TypeAlias = tuple[Rect, Callable[..., object], tuple[Any, ...]]
"""The pixels that a call may touch, the pygame function, and its arguments after the surface."""

_BOX = itemgetter(0)
_FUNCTION = itemgetter(1)
_JOIN_PIXELS = 12
"""Areas that are closer than this are joined, since each costs a repaint and an upload of its own."""


def changed_boxes(before: Sequence[Mark], after: Sequence[Mark]) -> list[Rect]:
    """Return boxes that cover every pixel which may differ between two paintings."""
    if len(before) != len(after):
        # A mark that comes or goes shifts the rest of the list, so the ends are matched first.
        pairs = enumerate(zip(reversed(before), reversed(after), strict=False))
        same = next((count for count, (old, new) in pairs if old != new), min(len(before), len(after)))
        before = before[: len(before) - same]
        after = after[: len(after) - same]
    boxes = []
    for old, new in zip(before, after, strict=False):
        if old is not new and old != new:
            # Most marks change in place, or grow at one end.
            boxes += [old[0].union(new[0])] if old[0].colliderect(new[0]) else [old[0], new[0]]
    return boxes + [mark[0] for mark in (*before[len(after) :], *after[len(before) :])]


def joined(boxes: Iterable[Rect], within: Rect) -> list[Rect]:
    """Return a few separate rectangles that cover all of `boxes` that lies inside `within`."""
    areas: list[Rect] = []
    for box in boxes:
        area = box.clip(within)
        if not area:
            continue
        while (near := area.inflate(2 * _JOIN_PIXELS, 2 * _JOIN_PIXELS).collidelist(areas)) >= 0:
            area.union_ip(areas.pop(near))
        areas.append(area)
    return areas


def _grown_over(area: Rect, boxes: Sequence[Rect]) -> Rect:
    """Return `area`, enlarged until it contains each of `boxes` that it touches."""
    while (grown := area.unionall([boxes[index] for index in area.collidelistall(boxes)])) != area:
        area = grown
    return area


def repaint_areas(image: Surface, background: Surface, marks: Sequence[Mark], areas: Iterable[Rect]) -> None:
    """Within each of `areas`, replace the pixels of `image` with `background` and then draw `marks`."""
    boxes = [*map(_BOX, marks)]
    has_lines = draw.aaline in map(_FUNCTION, marks)
    lines = [box for box, function, _ in marks if function is draw.aaline] if has_lines else []
    # With no alpha set, a blit copies the pixels and does not blend them.
    background.set_alpha(None)
    for wanted in areas:
        # pygame leaves a notch where a clip cuts a thick line, so such lines are repainted whole.
        area = _grown_over(wanted, lines) if lines else wanted
        image.set_clip(area)
        image.blit(background, area, area)
        for index in area.collidelistall(boxes):
            _, function, arguments = marks[index]
            function(image, *arguments)
    image.set_clip(None)
    background.set_alpha(255)
