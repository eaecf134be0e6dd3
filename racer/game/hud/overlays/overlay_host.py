"""The host of overlays: it catches their errors, assigns their keys, and lays out their panels."""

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
from racer.game.gfx.panel import Panel
from racer.game.hud.overlays.graph_cursor import GraphCursor, TimeAxis
from racer.game.hud.panel_set import GAP, REDRAW_FRAMES, PanelSet
from racer.game.preferences.bindings import OVERLAY_KEYS

MAX_PANEL_SIZE = (640, 400)
OBSERVE_S = 0.03
FRAMES_KEPT = 300


@dataclass
class OverlayState:
    """One overlay, with its key, visibility, options and panel."""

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
    """The loaded overlays of one HUD. An overlay that fails is reported and turned off."""

    def __init__(self, report: Callable[[Fault], None]) -> None:
        self.slots: list[OverlayState] = []
        self.show_defaults = True
        """Whether to draw overlays that are on by default, which the player has not asked for."""
        self.for_engineer = True
        """Whether those include the ones that are meant only for the engineer's HUD."""
        self._report = report
        self._recent: deque[Frame] = deque(maxlen=FRAMES_KEPT)
        self.cursor = GraphCursor(self._recent)

    def load(self, overlays: Iterable[Overlay], restarted: bool) -> None:
        """Replace the overlays. One with the same title as before keeps its visibility and options.

        Unless the race has been `restarted`, the overlays observe its last few seconds.
        """
        before = {state.title: state for state in self.slots}
        self.slots = []
        if restarted:
            self._recent.clear()
            self.cursor.frame = None
        free = list(OVERLAY_KEYS)
        for overlay in overlays:
            title, key = printable(str(overlay.title)), str(overlay.key).upper()
            state = OverlayState(overlay, title, key * (key in free), bool(overlay.shown))
            if old := before.get(title):
                state.shown, state.asked, state.picks = old.shown, old.asked, old.picks
                if not restarted and type(old.overlay) is not type(overlay):
                    state.last_good = old.overlay if old.seconds and not old.failed else old.last_good
            self.slots.append(state)
            free = [other for other in free if other != key]
        for state in self.slots:
            state.key = state.key or (free.pop(0) if free else "")
        order = list(OVERLAY_KEYS)
        self.slots.sort(key=lambda state: order.index(state.key) if state.key else len(order))
        for frame in self._recent:
            self._show_to_all(frame)

    def toggle(self, key: str) -> OverlayState | None:
        """Turn the overlay of a key on or off."""
        state = next((state for state in self.slots if state.key == key.upper()), None)
        if state:
            self.switch(state, not self.is_on(state))
        return state

    def is_on(self, state: OverlayState) -> bool:
        """Whether it is drawn, if it applies."""
        suits = self.for_engineer or not state.overlay.engineer_only
        return state.shown and (state.asked or (self.show_defaults and suits))

    @staticmethod
    def switch(state: OverlayState, on: bool) -> None:
        """Turn an overlay on or off at the player's request."""
        state.shown, state.asked = on, True

    def _guarded(self, state: OverlayState, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except PLUGIN_ERRORS as error:
            self._report(Fault.caught(state.title, error, state.overlay.draw))
            state.failed = state.last_good is None
            state.overlay, state.last_good = state.last_good or state.overlay, None
            state.offered_for = None
            return None

    def applies(self, state: OverlayState, frame: Frame) -> bool:
        """Whether an overlay applies to this car."""
        return not state.failed and bool(self._guarded(state, lambda: bool(state.overlay.applies(frame))))

    def observe(self, frame: Frame) -> None:
        """Pass a frame to each overlay, if enough race time has passed since the last."""
        self.cursor.follow(frame)
        while self._recent and self._recent[-1]["time"] > frame["time"]:
            self._recent.pop()
        if not self._recent or frame["time"] - self._recent[-1]["time"] >= OBSERVE_S:
            self._recent.append(frame)
            self._show_to_all(frame)

    def _show_to_all(self, frame: Frame) -> None:
        for state in self.slots:
            if self.applies(state, frame):
                self._guarded(state, partial(state.overlay.observe, frame))

    def options(self, state: OverlayState, frame: Frame) -> dict[str, list[str]]:
        """An overlay's options. It is asked again only when the car's parts or channels change."""
        if state.offered_for != (car := (frame.spares, len(frame), len(frame.published))):

            def ask() -> dict[str, list[str]]:
                offered = state.overlay.options(frame).items()
                return {
                    str(name): [str(choice) for choice in choices] for name, choices in offered if choices
                }

            state.offered, state.offered_for = self._guarded(state, ask) or {}, car
        picks = state.picks
        state.overlay.chosen = {
            k: picks[k] if picks.get(k) in choices else choices[0] for k, choices in state.offered.items()
        }
        return state.offered

    @staticmethod
    def choose(state: OverlayState, name: str, choice: str) -> None:
        """Pick one of its options."""
        state.picks[name] = choice

    def request(self, names: Iterable[str], picks: Iterable[tuple[str, str]], frame: Frame) -> None:
        """Follow the command line: show just `names` (or `all`), if any, and pick each `OVERLAY.OPTION`."""
        known = {state.title.lower().replace(" ", "-"): state for state in self.slots}
        wanted = {match_name("overlay", name.replace(" ", "-"), [*known, "all", "none"]) for name in names}
        for name, state in known.items() if wanted else ():
            self.switch(state, name in wanted or "all" in wanted)
        for key, choice in picks:
            owner, _, option = key.rpartition(".")
            state = look_up("overlay", owner, known)
            offered = self.options(state, frame) if self.applies(state, frame) else {}
            option = match_name(f"{owner} option", option, offered)
            state.picks[option] = match_name(f"choice for {key}", choice, offered[option])
            self.switch(state, True)

    def _active(self, frame: Frame, in_world: bool) -> list[OverlayState]:
        states = (
            state
            for state in self.slots
            if self.is_on(state) and (state.overlay.space == "world") == in_world
        )
        return [state for state in states if self.applies(state, frame)]

    def _draw(self, state: OverlayState, canvas: Canvas, frame: Frame) -> None:
        began = perf_counter()
        self.options(state, frame)
        self._guarded(state, lambda: state.overlay.draw(canvas, frame))
        state.seconds = perf_counter() - began

    def draw_world(self, canvas: Canvas, frame: Frame) -> None:
        """Draw the world-space overlays."""
        for state in reversed(self._active(frame, in_world=True)):
            self._draw(state, canvas, frame)

    def draw_panels(self, panels: PanelSet, frame: Frame, area: pygame.Rect) -> None:
        """Draw the panel overlays, in parts of `area` that are not taken."""
        axes, scale = [], panels.scale
        for index, state in enumerate(self._active(frame, in_world=False)):
            fresh = state.panel is None or state.panel.scale != scale
            if fresh:
                state.panel = self._guarded(state, partial(_panel_for, state.overlay, scale))
            if state.panel is None:
                continue
            if fresh or (panels.frames + index) % REDRAW_FRAMES == 2:
                state.panel.clear()
                self._draw(state, state.panel, (state.overlay.time_axis and self.cursor.frame) or frame)
            box = _claim(panels.taken, state.panel.image.size, area, round(GAP * scale))
            panels.show(state.panel, box)
            if axis := self._guarded(state, partial(_time_axis, state.overlay, box, scale)):
                axes.append(axis)
        self.cursor.place(axes)


def _panel_for(overlay: Overlay, scale: float) -> Panel:
    width, height = overlay.size
    if not (20 <= width <= MAX_PANEL_SIZE[0] and 20 <= height <= MAX_PANEL_SIZE[1]):
        raise ValueError(f"an overlay's size must be from (20, 20) to {MAX_PANEL_SIZE}, not {overlay.size}")
    return Panel(width, height, scale)


def _time_axis(overlay: Overlay, box: pygame.Rect, scale: float) -> TimeAxis | None:
    if overlay.time_axis is None:
        return None
    left, right, seconds = overlay.time_axis
    return TimeAxis(box, box.left + right * scale, seconds / ((right - left) * scale), seconds)


def _claim(taken: list[pygame.Rect], size: tuple[int, int], area: pygame.Rect, gap: int) -> pygame.Rect:
    """Find a free spot at the edge of `area`: up the right side, down the left, along the top or bottom."""
    box = pygame.Rect((0, 0), size)
    by_height, by_side = sorted(taken, key=lambda r: r.top), sorted(taken, key=lambda r: r.right)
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
