"""The size, place and axis of an overlay's panel."""

from collections.abc import Sequence

import pygame

from racer.api import Overlay
from racer.game.hud.overlays.time_cursor import DistanceAxis, TimeAxis

MAX_PANEL_SIZE = (640, 400)


def checked_size(overlay: Overlay) -> tuple[int, int]:
    """Return the panel size that an overlay asks for, or raise an error that says what is wrong with it."""
    # A stretching overlay's own `size` is whatever the workbench last set.
    size = type(overlay).size if overlay.stretches else overlay.size
    if not (isinstance(size, Sequence) and len(size) == 2):
        raise TypeError(f"an overlay's size must be (width, height), not {size!r}")
    width, height = size
    if not (20 <= width <= MAX_PANEL_SIZE[0] and 20 <= height <= MAX_PANEL_SIZE[1]):
        raise ValueError(f"an overlay's size must be from (20, 20) to {MAX_PANEL_SIZE}, not {overlay.size}")
    return width, height


def axis_of(overlay: Overlay, box: pygame.Rect, scale: float) -> TimeAxis | DistanceAxis | None:
    """Return the axis, if any, of an overlay whose panel is at `box`, at `scale` pixels to the unit."""
    if overlay.laps and overlay.distance_axis:
        return DistanceAxis.of(overlay.distance_axis, box, scale)
    if overlay.time_axis is None:
        return None
    axis = overlay.time_axis
    if not (isinstance(axis, Sequence) and len(axis) == 3 and axis[0] != axis[1] and axis[2] > 0):
        raise ValueError(
            f"an overlay's time_axis must be (left x, a different right x, seconds), not {axis!r}"
        )
    left, right, seconds = axis
    return TimeAxis(box, box.left + right * scale, seconds / ((right - left) * scale), seconds)


def claim_place(taken: list[pygame.Rect], size: tuple[int, int], area: pygame.Rect, gap: int) -> pygame.Rect:
    """Find a free rectangle of `size` at the edge of `area`, add it to `taken` and return it.

    The search goes up the right side, down the left side, and then along the top and the bottom.
    """
    box = pygame.Rect((0, 0), size)
    by_height = sorted(taken, key=lambda r: r.top)
    by_side = sorted(taken, key=lambda r: r.right)
    candidates = [
        *(box.move_to(right=area.right, bottom=other.top - gap) for other in reversed(by_height)),
        *(box.move_to(left=area.left, top=other.bottom + gap) for other in by_height),
        *(box.move_to(left=other.right + gap, top=area.top) for other in by_side if other.top == area.top),
        *(box.move_to(left=other.right + gap, top=area.top) for other in by_side),
        *(box.move_to(left=other.right + gap, bottom=area.bottom) for other in by_side),
    ]
    free = (
        candidate for candidate in candidates if area.contains(candidate) and candidate.collidelist(taken) < 0
    )
    taken.append(next(free, box.move_to(midbottom=area.midbottom)))
    return taken[-1]
