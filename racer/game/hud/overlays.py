"""Runs overlays behind a guard, gives them keys, and finds room for their panels."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any

import pygame

from racer.api import Canvas, Frame, Overlay
from racer.files.errors import look_up, match_name, printable
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.game.input.bindings import OVERLAY_KEYS

MAX_PANEL = (640, 400)
GAP = 6
TURNS = 3
"""A panel is redrawn once in this many frames."""
OBSERVE_S = 0.03
FRAMES_KEPT = 300


@dataclass
class OverlayState:
    """One overlay, and the game's hold on it."""

    overlay: Overlay
    title: str
    key: str
    shown: bool
    asked: bool = False
    """The player has turned it on or off."""
    failed: bool = False
    panel: Panel | None = None
    seconds: float = 0.0
    """Spent in its last `draw`."""
    picks: dict[str, str] = field(default_factory=dict)
    """The options that the player has chosen."""
    offered: dict[str, list[str]] = field(default_factory=dict)
    offered_for: object = None
    last_good: Overlay | None = None
    """The version before a reload, which comes back if the new one fails."""


class Overlays:
    """An overlay that fails is reported and turned off."""

    def __init__(self, report: Callable[[Fault], None]) -> None:
        self.slots: list[OverlayState] = []
        self.unasked = True
        """Those that are on from the start are drawn, though the player has not asked for them."""
        self._report = report
        self._frames = 0
        self._recent: deque[Frame] = deque(maxlen=FRAMES_KEPT)

    def load(self, overlays: Iterable[Overlay], afresh: bool) -> None:
        """Take these in place of any before. One of the same title keeps its switch and its options.

        Unless the race has begun `afresh`, they are shown its last few seconds.
        """
        before = {slot.title: slot for slot in self.slots}
        self.slots = []
        if afresh:
            self._recent.clear()
        free = list(OVERLAY_KEYS)
        for overlay in overlays:
            title, key = printable(str(overlay.title)), str(overlay.key).upper()
            slot = OverlayState(overlay, title, key * (key in free), bool(overlay.shown))
            if old := before.get(title):
                slot.shown, slot.asked, slot.picks = old.shown, old.asked, old.picks
                if not afresh and type(old.overlay) is not type(overlay):
                    slot.last_good = old.overlay if old.seconds and not old.failed else old.last_good
            self.slots.append(slot)
            free = [other for other in free if other != key]
        for slot in self.slots:
            slot.key = slot.key or (free.pop(0) if free else "")
        order = list(OVERLAY_KEYS)
        self.slots.sort(key=lambda slot: order.index(slot.key) if slot.key else len(order))
        for frame in self._recent:
            self._show_to_all(frame)

    def toggle(self, key: str) -> OverlayState | None:
        """Turn the overlay of a key on or off."""
        slot = next((slot for slot in self.slots if slot.key == key.upper()), None)
        if slot:
            self.switch(slot, not self.is_on(slot))
        return slot

    def is_on(self, slot: OverlayState) -> bool:
        """Whether it is drawn, if it applies."""
        return slot.shown and (slot.asked or self.unasked)

    @staticmethod
    def switch(slot: OverlayState, on: bool) -> None:
        """Follow the player's wish."""
        slot.shown, slot.asked = on, True

    def _guarded(self, slot: OverlayState, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except PLUGIN_ERRORS as error:
            self._report(Fault.caught(slot.title, error, slot.overlay.draw))
            slot.failed = slot.last_good is None
            slot.overlay, slot.last_good = slot.last_good or slot.overlay, None
            slot.offered_for = None
            return None

    def applies(self, slot: OverlayState, frame: Frame) -> bool:
        """Whether it has anything to say about this car."""
        return not slot.failed and bool(self._guarded(slot, lambda: bool(slot.overlay.applies(frame))))

    def observe(self, frame: Frame) -> None:
        """Let each see a frame, if enough of the race has passed since the last."""
        if not self._recent or frame["time"] - self._recent[-1]["time"] >= OBSERVE_S:
            self._recent.append(frame)
            self._show_to_all(frame)

    def _show_to_all(self, frame: Frame) -> None:
        for slot in self.slots:
            if self.applies(slot, frame):
                self._guarded(slot, partial(slot.overlay.observe, frame))

    def options(self, slot: OverlayState, frame: Frame) -> dict[str, list[str]]:
        """What may be chosen for it. It is asked again only when the car's parts or channels change."""
        if slot.offered_for != (car := (frame.spares, len(frame), len(frame.published))):

            def ask() -> dict[str, list[str]]:
                offered = slot.overlay.options(frame).items()
                return {str(name): [str(word) for word in words] for name, words in offered if words}

            slot.offered, slot.offered_for = self._guarded(slot, ask) or {}, car
        picks = slot.picks
        slot.overlay.chosen = {
            k: picks[k] if picks.get(k) in words else words[0] for k, words in slot.offered.items()
        }
        return slot.offered

    @staticmethod
    def choose(slot: OverlayState, name: str, word: str) -> None:
        """Pick one of its options."""
        slot.picks[name] = word

    def request(self, names: Iterable[str], picks: Iterable[tuple[str, str]], frame: Frame) -> None:
        """Follow the command line: show just `names` (or `all`), if any, and pick each `OVERLAY.OPTION`."""
        known = {slot.title.lower().replace(" ", "-"): slot for slot in self.slots}
        wanted = {match_name("overlay", name.replace(" ", "-"), [*known, "all", "none"]) for name in names}
        for name, slot in known.items() if wanted else ():
            self.switch(slot, name in wanted or "all" in wanted)
        for key, word in picks:
            owner, _, option = key.rpartition(".")
            slot = look_up("overlay", owner, known)
            offered = self.options(slot, frame) if self.applies(slot, frame) else {}
            option = match_name(f"{owner} option", option, offered)
            slot.picks[option] = match_name(f"choice for {key}", word, offered[option])
            self.switch(slot, True)

    def _active(self, frame: Frame, in_world: bool) -> list[OverlayState]:
        slots = (
            slot for slot in self.slots if self.is_on(slot) and (slot.overlay.space == "world") == in_world
        )
        return [slot for slot in slots if self.applies(slot, frame)]

    def _draw(self, slot: OverlayState, canvas: Canvas, frame: Frame) -> None:
        began = perf_counter()
        self.options(slot, frame)
        self._guarded(slot, lambda: slot.overlay.draw(canvas, frame))
        slot.seconds = perf_counter() - began

    def draw_world(self, canvas: Canvas, frame: Frame) -> None:
        """Draw those that lie on the ground."""
        for slot in reversed(self._active(frame, in_world=True)):
            self._draw(slot, canvas, frame)

    def draw_panels(
        self, display: Display, frame: Frame, area: pygame.Rect, taken: list[pygame.Rect], scale: float
    ) -> None:
        """Draw those with panels, in parts of `area` that are not `taken`."""
        self._frames += 1
        for index, slot in enumerate(self._active(frame, in_world=False)):
            fresh = slot.panel is None or slot.panel.scale != scale
            if fresh:
                slot.panel = self._guarded(slot, partial(_panel_for, slot.overlay, scale))
            if slot.panel is None:
                continue
            if fresh or (self._frames + index) % TURNS == 2:
                slot.panel.clear()
                self._draw(slot, slot.panel, frame)
            slot.panel.show(display, *_claim(taken, slot.panel.image.size, area, round(GAP * scale)).topleft)


def _panel_for(overlay: Overlay, scale: float) -> Panel:
    width, height = overlay.size
    if not (20 <= width <= MAX_PANEL[0] and 20 <= height <= MAX_PANEL[1]):
        raise ValueError(f"an overlay's size must be from (20, 20) to {MAX_PANEL}, not {overlay.size}")
    return Panel(width, height, scale)


def _claim(taken: list[pygame.Rect], size: tuple[int, int], area: pygame.Rect, gap: int) -> pygame.Rect:
    """Find a free place at the edge of `area`: up the right side, down the left, along the top or bottom."""
    box = pygame.Rect((0, 0), size)
    by_height, by_side = sorted(taken, key=lambda r: r.top), sorted(taken, key=lambda r: r.right)
    places = [
        *(box.move_to(right=area.right, bottom=other.top - gap) for other in reversed(by_height)),
        *(box.move_to(left=area.left, top=other.bottom + gap) for other in by_height),
        *(box.move_to(left=other.right + gap, top=area.top) for other in by_side if other.top == area.top),
        *(box.move_to(left=other.right + gap, top=area.top) for other in by_side),
        *(box.move_to(left=other.right + gap, bottom=area.bottom) for other in by_side),
    ]
    free = (place for place in places if area.contains(place) and place.collidelist(taken) < 0)
    taken.append(next(free, box.move_to(midbottom=area.midbottom)))
    return taken[-1]
