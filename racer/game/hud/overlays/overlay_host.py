"""Runs overlays: catches their errors, assigns their keys, and lays out their panels."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any

import pygame

from racer.api import Canvas, Frame, Overlay
from racer.files.errors import look_up, match_name, printable
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.game.gfx.panel import Panel
from racer.game.hud.held_text import HeldTextPanel, HeldWorldText
from racer.game.hud.overlays.panel_geometry import axis_of, checked_size, claim_place
from racer.game.hud.overlays.time_cursor import DistanceAxis, TimeAxis, TimeCursor
from racer.game.hud.overlays.what_if_overlays import LoopOverlay
from racer.game.hud.panel_set import GAP, PanelSet
from racer.game.preferences.bindings import OVERLAY_KEYS
from racer.game.preferences.settings import OverlaySettings

OBSERVE_S = 0.03
FRAMES_KEPT = 1000
"""The number of observed frames that the cursor can go back through, which is at least 30 seconds."""


@dataclass(eq=False)
class OverlayState:
    """One overlay, with its key, visibility, options and panel."""

    overlay: Overlay
    title: str
    key: str
    shown: bool
    asked: bool = False
    """Whether the player has explicitly turned the overlay on or off."""
    workbench_only: bool = False
    """Whether the overlay is on only because it was left on before, and so stays off the racing HUD."""
    initial: OverlaySettings | None = None
    """The overlay's settings before the player changed any in this race."""
    fills_dock: bool = False
    """Whether this is the `Overlays.dock_overlay`."""
    failed: bool = False
    panel: HeldTextPanel | None = None
    box: pygame.Rect | None = None
    """The panel's rectangle in the window when it was last drawn, or None if it is hidden."""
    world_text: HeldWorldText = field(default_factory=HeldWorldText)
    seconds: float = 0.0
    """Duration of the overlay's last `draw` call, in seconds."""
    picks: dict[str, str] = field(default_factory=dict)
    """The player's choice for each option, by option name."""
    offered: dict[str, list[str]] = field(default_factory=dict)
    """The available choices for each option, by option name."""
    offered_for: object = None
    """The cache key for which `offered` was calculated.

    The key is built from the car's parts and channels, so `offered` is recalculated when they change.
    """
    last_good: Overlay | None = None
    """The overlay from before a reload, which is restored if the new version fails."""

    @property
    def settings(self) -> OverlaySettings:
        """Whether the overlay is on, and the player's picks, in the form that is saved."""
        return OverlaySettings(shown=self.shown, options=dict(self.picks))


class Overlays:
    """The loaded overlays of one HUD. An overlay that fails is reported and turned off."""

    def __init__(
        self, report: Callable[[Fault], None], saved: Mapping[str, OverlaySettings] | None = None
    ) -> None:
        """`saved` gives the settings that overlays start with, by title."""
        self._saved = saved or {}
        self.slots: list[OverlayState] = []
        self.show_defaults = True
        """Whether to draw overlays that are on by default, even if the player has not turned them on."""
        self.for_engineer = True
        """Whether `show_defaults` also covers the overlays that are meant only for the engineer's HUD."""
        self._report = report
        self._recent: deque[Frame] = deque(maxlen=FRAMES_KEPT)
        self.cursor = TimeCursor(self._recent)
        self.dock_overlay: Overlay | None = None
        """An overlay that needs a workbench's dock, and has its own key. `load` adds it to the others."""
        self.dock_state: OverlayState | None = None
        """The state of `dock_overlay`, once it has been loaded."""

    def load(self, overlays: Iterable[Overlay], restarted: bool) -> None:
        """Replace the overlays. An overlay with the same title as before keeps its visibility and options.

        If `restarted` is false, the last few seconds of frames are passed to the new overlays, so that they
        have a history. If it is true, those frames are discarded.
        """
        before = {state.title: state for state in self.slots}
        self.slots = []
        if restarted:
            self._recent.clear()
            self.cursor.frame = None
        free = list(OVERLAY_KEYS)
        for overlay in [*overlays, self.dock_overlay] if self.dock_overlay else overlays:
            if overlay.needs_laps and overlay.laps is None:
                continue
            title = printable(str(overlay.title))
            key = str(overlay.key).upper()
            fills_dock = overlay is self.dock_overlay
            own_key = key if key in free or fills_dock else ""
            state = OverlayState(overlay, title, own_key, bool(overlay.shown), fills_dock=fills_dock)
            if old := before.get(title):
                state.shown = old.shown
                state.asked = old.asked
                state.picks = old.picks
                state.workbench_only = old.workbench_only
                if not restarted and type(old.overlay) is not type(overlay):
                    state.last_good = old.overlay if old.seconds and not old.failed else old.last_good
            elif saved := self._saved.get(title):
                state.workbench_only = saved.shown and not state.shown
                state.shown = saved.shown
                state.picks = dict(saved.options)
            state.initial = old.initial if old else state.settings
            self.slots.append(state)
            if fills_dock:
                self.dock_state = state
            free = [other for other in free if other != key]
        for state in self.slots:
            if not state.key and free:
                state.key = free.pop(0)
        order = list(OVERLAY_KEYS)
        self.slots.sort(key=lambda state: order.index(state.key) if state.key in order else len(order))
        for frame in self._recent:
            self._pass_to_overlays(frame)

    def cut_back_to(self, time: float) -> None:
        """Forget the frames after the race time `time`, to which the race has been put back."""
        self.cursor.frame = None
        while self._recent and self._recent[-1]["time"] > time:
            self._recent.pop()

    def toggle(self, key: str) -> OverlayState | None:
        """Toggle the overlay that is bound to `key`, and return its state, or None if the key has none."""
        state = next((state for state in self.slots if state.key == key.upper()), None)
        if state:
            self.switch(state, not self.is_on(state))
        return state

    def is_on(self, state: OverlayState) -> bool:
        """Return whether an overlay is turned on. To be drawn, the overlay must also apply to the car."""
        suits = self.for_engineer or not (state.overlay.engineer_only or state.workbench_only)
        return state.shown and (state.asked or (self.show_defaults and suits))

    def turned_on(self) -> list[OverlayState]:
        """Return the overlays that are turned on."""
        return [state for state in self.slots if state.shown and self.is_on(state)]

    @staticmethod
    def switch(state: OverlayState, on: bool) -> None:
        """Turn an overlay on or off at the player's request."""
        state.shown = on
        state.asked = True

    def _guarded(self, state: OverlayState, call: Callable[[], Any]) -> Any:
        """Run `call`, which calls into an overlay, and return its result, or None if it raises.

        An error is reported. The overlay then reverts to its version from before the last reload, or is
        disabled if there is no such version.
        """
        try:
            return call()
        except PLUGIN_ERRORS as error:
            self._report(Fault.caught(state.title, error, state.overlay.draw))
            state.failed = state.last_good is None
            if state.last_good is not None:
                state.overlay = state.last_good
            state.last_good = None
            state.offered_for = None
            return None

    def applies(self, state: OverlayState, frame: Frame) -> bool:
        """Return whether an overlay applies to the car in `frame`. A failed overlay never applies."""
        return not state.failed and bool(self._guarded(state, lambda: bool(state.overlay.applies(frame))))

    def observe(self, frame: Frame) -> None:
        """Pass a frame to each overlay, at most once every `OBSERVE_S` seconds of race time."""
        self.cursor.follow(frame)
        while self._recent and self._recent[-1]["time"] > frame["time"]:
            self._recent.pop()
        if not self._recent or frame["time"] - self._recent[-1]["time"] >= OBSERVE_S:
            self._recent.append(frame)
            self._pass_to_overlays(frame)

    def _pass_to_overlays(self, frame: Frame) -> None:
        for state in self.slots:
            if self.applies(state, frame):
                self._guarded(state, partial(state.overlay.observe, frame))

    def options(self, state: OverlayState, frame: Frame) -> dict[str, list[str]]:
        """Return the available choices for each of an overlay's options, by option name.

        This also sets `overlay.chosen` to the player's choice for each option, or the first choice by
        default. The available choices are cached until the car's parts or channels change.
        """
        if self.cursor.frame and self._recent:
            # A channel that did not yet exist at the cursor must stay on offer.
            frame = self._recent[-1]
        cache_key = (frame.spares, len(frame), len(frame.published))
        if state.offered_for != cache_key:

            def ask() -> dict[str, list[str]]:
                offered = state.overlay.options(frame).items()
                return {
                    str(name): [str(choice) for choice in choices] for name, choices in offered if choices
                }

            state.offered = self._guarded(state, ask) or {}
            state.offered_for = cache_key
        chosen = {}
        for name, choices in state.offered.items():
            pick = state.picks.get(name, choices[0])
            chosen[name] = pick if pick in choices else choices[0]
        state.overlay.chosen = chosen
        return state.offered

    @staticmethod
    def choose(state: OverlayState, name: str, choice: str) -> None:
        """Record the player's choice for the overlay's option called `name`."""
        state.picks[name] = choice

    def lists_option(self, state: OverlayState, name: str) -> bool:
        """Return whether the garage should list one of an overlay's options. Call `options` first."""
        return bool(self._guarded(state, lambda: bool(state.overlay.lists_option(name))))

    def send_input(self, state: OverlayState, frame: Frame, call: Callable[[], object]) -> bool:
        """Run `call`, which gives input to an overlay, and return its result. Keep the choices it makes."""
        self.options(state, frame)
        before = dict(state.overlay.chosen)

        def send() -> bool:
            used = bool(call())
            for name, choice in state.overlay.chosen.items():
                if choice != before.get(name):
                    self.choose(state, str(name), str(choice))
            return used

        return bool(self._guarded(state, send))

    def request(self, names: Iterable[str], picks: Iterable[tuple[str, str]], frame: Frame) -> None:
        """Apply the command line's overlay flags.

        If `names` is not empty, show only the overlays named, or for "all" every one but `dock_overlay`.
        A corner loop's overlays are never turned off, since they appear only when the player asks for a loop.
        Each of `picks` is a pair of "OVERLAY.OPTION" and a choice, and also turns that overlay on.
        """
        known = {state.title.lower().replace(" ", "-"): state for state in self.slots}
        wanted = {match_name("overlay", name.replace(" ", "-"), [*known, "all", "none"]) for name in names}
        if wanted:
            for name, state in known.items():
                if name in wanted or ("all" in wanted and not state.fills_dock):
                    self.switch(state, True)
                elif not isinstance(state.overlay, LoopOverlay):
                    self.switch(state, False)
        for key, choice in picks:
            owner, _, option = key.rpartition(".")
            state = look_up("overlay", owner, known)
            offered = self.options(state, frame) if self.applies(state, frame) else {}
            option = match_name(f"{owner} option", option, offered)
            state.picks[option] = match_name(f"choice for {key}", choice, offered[option])
            self.switch(state, True)
        # What a flag or a challenge asks for is not the player's own arrangement, so it is not saved.
        for state in self.slots:
            state.initial = state.settings

    def changed_settings(self) -> dict[str, OverlaySettings]:
        """Return the settings of each overlay that the player has changed in this race, by title."""
        return {state.title: state.settings for state in self.slots if state.settings != state.initial}

    def _active(self, frame: Frame, in_world: bool) -> list[OverlayState]:
        active = []
        for state in self.turned_on():
            suits_time = not (state.overlay.present_only and self.cursor.frame)
            if (state.overlay.space == "world") == in_world and suits_time and self.applies(state, frame):
                active.append(state)
        return active

    def _draw(
        self, state: OverlayState, frame: Frame, show: Callable[[Callable[[Canvas], None]], None]
    ) -> None:
        """Draw an overlay by passing its painter to `show`, catching and timing the plugin's code."""
        began = perf_counter()
        self.options(state, frame)
        self._guarded(state, lambda: show(lambda canvas: state.overlay.draw(canvas, frame)))
        state.seconds = perf_counter() - began

    def draw_world(self, canvas: Canvas, frame: Frame, panels: PanelSet) -> None:
        """Draw the overlays that lie on the ground. Their labels' wording changes with that of `panels`."""
        for state in reversed(self._active(frame, in_world=True)):
            self._draw(
                state, frame, partial(state.world_text.draw, canvas, panels.renew_text, panels.text_stage)
            )

    def panel_overlays(self, frame: Frame) -> list[OverlayState]:
        """Return the overlays that have a panel to show for the car in `frame`."""
        active = self._active(frame, in_world=False)
        for state in self.slots:
            # A hidden panel's text would be out of date when it came back.
            if (state.panel or state.box) and state not in active:
                state.panel = None
                state.box = None
        return active

    def size_of(self, state: OverlayState) -> tuple[int, int] | None:
        """Return the panel size that an overlay asks for. If invalid, report a fault and return None."""
        size: tuple[int, int] | None = self._guarded(state, partial(checked_size, state.overlay))
        return size

    def painted(
        self, state: OverlayState, panels: PanelSet, frame: Frame, size: tuple[int, int], scale: float
    ) -> Panel:
        """Return an overlay's repainted panel, of `size` panel units at `scale` pixels to the unit."""
        if state.panel is None or (state.panel.width, state.panel.height, state.panel.scale) != (
            *size,
            scale,
        ):
            state.panel = HeldTextPanel(*size, scale)
            state.panel.is_for_plugin = True
            panels.needs_text = not panels.renews_at_once
        if state.overlay.stretches:
            state.overlay.size = size
        self._draw(state, frame, partial(panels.repaint, state.panel))
        return state.panel

    def note_places(
        self, places: Iterable[tuple[OverlayState, pygame.Rect]], bar: TimeAxis | None = None
    ) -> None:
        """Note where each overlay's panel is, so that the mouse can reach its time axis, or the `bar`."""
        axes: list[TimeAxis | DistanceAxis] = [bar] if bar else []
        for state, box in places:
            state.box = box
            if state.panel and (
                axis := self._guarded(state, partial(axis_of, state.overlay, box, state.panel.scale))
            ):
                axes.append(axis)
        self.cursor.place(axes)

    def draw_panels(self, panels: PanelSet, frame: Frame, area: pygame.Rect) -> None:
        """Draw the panel overlays over the race, in the free parts of `area`."""
        places = []
        for state in self.panel_overlays(frame):
            if not state.fills_dock and (size := self.size_of(state)):
                panel = self.painted(state, panels, frame, size, panels.scale)
                box = claim_place(panels.taken, panel.image.size, area, round(GAP * panels.scale))
                panels.show(panel, box)
                places.append((state, box))
        self.note_places(places)
