"""Plays two laps as a car and a ghost, in the workbench, with graphs by distance and a table of corners."""

from functools import partial

from racer.api import Frame, Overlay
from racer.game.app import App
from racer.game.gfx.panel import ui_scale
from racer.game.hud.overlays.overlay_host import OverlayState
from racer.game.hud.overlays.time_cursor import LAP_DISTANCE
from racer.game.hud.workbench.layout import Workbench, dock_scale
from racer.game.input.presses import Press
from racer.game.playback.comparison_panels import CornerTable, LapsPanel, PanelButton
from racer.game.playback.lap_pair import LapPair, NamedLap
from racer.game.playback.lap_tags import draw_lap_tags
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.replay.frame_range import FrameRange
from racer.replay.race_source import SAMPLE_S

STRIP_SHARE = 0.4
"""The share of the window's height that the graphs take."""
CAR_DOCK_WIDTH = 1500
"""The window width, in the docks' panel units, from which the car's dock is open at first."""


class ComparisonScreen(ReplayScreen):
    """A replay screen that plays lap `a`, with lap `b` as a ghost that set off at the same moment.

    With `corner`, an index into the comparison's corners, it opens looping that corner. Laps of different
    levels raise `InputError`.
    """

    skip_s = 0.2
    page_label = "Corner"
    remembers_overlays = False
    shows_notices = False

    def __init__(self, app: App, a: NamedLap, b: NamedLap, corner: int | None = None) -> None:
        self.pair = LapPair(a, b, self.go_to, app.settings.units == "mph")
        self._own_panels = [
            LapsPanel(self.pair, self._buttons),
            CornerTable(self.pair, self._click_corner),
        ]
        self._found: list[Overlay] = []
        self._ghost = repainted(b.lap.entrant, GHOST_COLOR)
        super().__init__(app, self.pair.replay)
        self.controls.hud_style = "engineer"
        self.overlays.cursor.lap = FrameRange(self.pair.replay, 0, range(len(self.pair.replay.poses)))
        for state in self.panels:
            self.overlays.switch(state, True)
        self._workbench.strip_share = STRIP_SHARE
        window = app.display.begin()
        self._workbench.shows_car = window.width / dock_scale(ui_scale(*window.size)) >= CAR_DOCK_WIDTH
        if corner is not None:
            self.pair.looped = self.pair.corners[corner][1:]
            self.go_to_corner(corner)

    @property
    def _workbench(self) -> Workbench:
        assert self.view.hud
        return self.view.hud.workbench

    def _find_overlays(self) -> list[Overlay]:
        # They are kept across jumps, so that a loop does not close a list of channels or move the graphs.
        if not self._found:
            self._found = [*self._own_panels, *super()._find_overlays()]
            for overlay in self._found:
                overlay.laps = self.pair
        return self._found

    @property
    def panels(self) -> list[OverlayState]:
        """The overlays that are on at first: the screen's own, and those that can show compared laps."""
        slots = self.overlays.slots
        return [state for state in slots if state.overlay in self._own_panels or state.overlay.shows_laps]

    def enter(self) -> None:
        self.app.display.set_title("Lap comparison")

    @property
    def _frame(self) -> Frame:
        """Lap A's frame at the moment on screen."""
        frame = self.overlays.cursor.frame or self.playback.frame(0)
        assert frame
        return frame

    @property
    def corner(self) -> int:
        """The index of the corner that the car is in."""
        return self.pair.comparison.corner_index(self._frame[LAP_DISTANCE])

    def _first_time_at(self, distance: float) -> float:
        """Return the time of lap A's first sample at or past a distance, in seconds."""
        replay = self.pair.replay
        sample = int(self.pair.comparison.a.reached.searchsorted(distance))
        return min(replay.ends, replay.begins + sample * SAMPLE_S)

    def go_to(self, distance: float) -> None:
        """Pause at a distance from the start line, in metres."""
        self.playing = False
        self.seek(self._first_time_at(distance))

    def go_to_corner(self, index: int) -> None:
        """Go to the start of a corner, and pause. If a corner is being looped, loop this one instead."""
        _, from_m, to_m = self.pair.corners[index % len(self.pair.corners)]
        self.go_to(from_m)
        if self.pair.looped:
            self.pair.looped = from_m, to_m
            self.playing = True

    def toggle_loop(self) -> None:
        """Play the corner that the car is in over and over, or stop doing so."""
        if self.pair.looped:
            self.pair.looped = None
        else:
            self.pair.looped = self.pair.corners[self.corner][1:]
            self.go_to_corner(self.corner)

    def _click_corner(self, index: int) -> None:
        """Go to a corner. A second click loops it, and a third ends the loop."""
        is_at_start = abs(self._cursor_time - self._first_time_at(self.pair.corners[index][1])) < SAMPLE_S / 2
        if self.pair.looped == self.pair.corners[index][1:] or (is_at_start and not self.pair.looped):
            self.toggle_loop()
        else:
            self.go_to_corner(index)

    def swap(self) -> None:
        """Replace this screen with one in which B is the car and A the ghost, at the same place."""
        swapped = ComparisonScreen(self.app, self.pair.b, self.pair.a)
        swapped.pair.looped = self.pair.looped
        swapped.go_to(self._frame[LAP_DISTANCE])
        swapped.playing = self.playing
        swapped.speed = self.speed
        swapped._workbench.shows_car = self._workbench.shows_car
        for old, new in zip(self.overlays.slots, swapped.overlays.slots, strict=False):
            new.picks = old.picks
            swapped.overlays.switch(new, self.overlays.is_on(old))
        self.app.open(swapped)
        self.app.screens.remove(self)

    def _toggle_car_dock(self) -> None:
        self._workbench.shows_car = not self._workbench.shows_car

    def _buttons(self) -> list[PanelButton]:
        label = self.app.input.menu_label
        key_for = self.app.key_for
        play = partial(self.handle_action, "enter")
        return [
            PanelButton(
                label("enter", "Space", "A"), "Pause" if self.playing else "Play", play, not self.playing
            ),
            PanelButton(
                label("insert", key_for("loop"), "Y"), "Loop", self.toggle_loop, bool(self.pair.looped)
            ),
            PanelButton(label("", key_for("garage"), "Back"), "Swap A, B", self.swap),
            PanelButton(
                label("", key_for("hud"), "L stick"),
                "Drivetrain",
                self._toggle_car_dock,
                self._workbench.shows_car,
            ),
        ]

    def handle_action(self, action: str) -> None:
        if action in ("before", "after"):
            self.go_to_corner(self.corner + (1 if action == "after" else -1))
        elif action == "insert":
            self.toggle_loop()
        elif action == "delete" and self.view.hud:
            self.view.hud.overlay_input.choose_next()
        else:
            super().handle_action(action)

    def handle_press(self, press: Press) -> None:
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        commands = {
            "loop": self.toggle_loop,
            "garage": self.swap,
            "flip": self.swap,
            "hud": self._toggle_car_dock,
        }
        if press.menu_action == "delete":
            self.handle_action("delete")
        elif self.takes_every_key or press.menu_action:
            super().handle_press(press)
        elif press.pad is not None and press.control == "left_stick":
            self._toggle_car_dock()
        elif action in commands:
            commands[action]()
        else:
            super().handle_press(press)

    def update(self, seconds: float) -> None:
        was_playing = self.playing
        super().update(seconds)
        if self.pair.looped and was_playing:
            start, end = map(self._first_time_at, self.pair.looped)
            if not start <= self.playback.time < end:
                self.seek(start)
                self.playing = True

    def draw(self) -> None:
        pose = self.pair.ghost_pose(self._cursor_time)
        self.split_screen.renderer.ghost = self._ghost, pose
        super().draw()
        if self.controls.hud_style != "off" and not self.controls.help_open:
            lead_m = self.pair.ghost_distance(self._cursor_time) - self._frame[LAP_DISTANCE]
            draw_lap_tags(self.app.display, self.view, self.pair, pose, lead_m)
