"""Plays a replay, with scrubbing and slow motion."""

import re
from collections.abc import Sequence
from datetime import datetime

import pygame

from racer.api import Frame, Overlay, clamp
from racer.files.folders import home_folder
from racer.files.locks import locked
from racer.files.text import free_path
from racer.game.app import App, Screen
from racer.game.gfx.panel import ui_scale
from racer.game.hud.car_hud import Hud
from racer.game.hud.hud_state import HudState
from racer.game.hud.overlays.overlay_host import FRAMES_KEPT, Overlays
from racer.game.hud.panels.running_order import MAX_GAP_S
from racer.game.input.presses import Press, is_right_click
from racer.game.playback.rival_panels import RivalPanels
from racer.game.playback.timeline import SIZE as TIMELINE_SIZE
from racer.game.playback.timeline import Timeline
from racer.game.ui.hud_controls import HudControls
from racer.game.ui.menu import cycle
from racer.game.ui.modal import Modal
from racer.game.ui.page import pointed_at
from racer.game.view.player_view import SETTLED_S, PlayerView
from racer.game.view.race_clock import MAX_FRAME_S
from racer.game.view.split_screen import SplitScreen
from racer.replay.frame_at_time import ReplaySource
from racer.replay.race_source import SAMPLE_S, Pose
from racer.replay.recorder import Recorder
from racer.replay.replay import Replay
from racer.replay.replay_file import SUFFIX, save_recording
from racer.session.hud_style import HudStyle

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
RUN_UP_S = 8.0
"""Seconds of the race that are replayed unseen after a seek, to rebuild tyre marks."""
GAP_STEP = 15
"""After a jump in a replay, the cars' time gaps are rebuilt from one recorded sample in this many."""
SETTLE_S = 0.25
"""Delay after the last jump in a replay before tyre marks and graphs are rebuilt, in seconds."""


def keep_replay(app: App, recorder: Recorder) -> None:
    """Save a recording in the user's folder, under a new name."""

    def save() -> None:
        recording = recorder.recording()
        level = re.sub("[^a-z0-9_]+", "-", recording.header.level.lower())[:60]
        folder = home_folder() / "replays"
        with locked(folder):
            save_recording(recording, free_path(folder / f"{datetime.now():%Y-%m-%d-%H%M%S}-{level}{SUFFIX}"))
        app.toasts.say("Saved. It is under Wins and replays in the main menu")
        if recorder.omissions:
            app.toasts.say(recorder.omissions, warning=True)

    app.attempt(save)


class ReplayScreen(Screen):
    """The screen that plays a replay. `note` is optional text to show above the timeline.

    The camera can follow any car. When it follows a player's car, the screen also shows that car's HUD, and
    the overlays that need only a `Frame`. Any other car gets the running order and the map.
    """

    skip_s = 1.0
    """How far Left and Right move, in seconds."""
    page_label = "Car"
    """What the Page keys choose."""
    remembers_overlays = True
    """Whether the screen starts with the player's saved overlays, and saves any change to them."""
    shows_notices = True
    """Whether the HUD shows what the driver was told, such as pace notes and lap times."""

    def __init__(self, app: App, replay: Replay, note: str = "") -> None:
        super().__init__(app)
        self.playback = ReplaySource(replay)
        self.speed = 1.0
        self.playing = True
        saved = app.settings.overlays if self.remembers_overlays else None
        self.overlays = Overlays(lambda fault: app.report(str(fault)), saved)
        self.timeline = Timeline(app, replay, note, self.page_label)
        self._modal = Modal(app)
        style: HudStyle = "engineer" if self.playback.rules.laps is None else "race"
        self.controls = HudControls(app, self._huds, style, self._pause)
        self._dragging = False
        self._unsettled_s: float | None = None
        self.rival_panels: RivalPanels | None = None
        self.split_screen = SplitScreen(
            app.display, app.settings, app.ground, self.playback, [self._view_of(max(replay.channel_logs))]
        )

    def _view_of(self, car: int) -> PlayerView:
        app = self.app
        frame = self.playback.frame(car)
        hud = self._create_hud(car, frame) if frame else None
        self._load_overlays()
        self.rival_panels = None if hud else RivalPanels(app.display, self.playback, car)
        return PlayerView(app.display, self.playback, car, hud)

    def _create_hud(self, car: int, frame: Frame) -> Hud:
        return Hud(self.app.display, self.playback, car, frame, self.overlays)

    def _huds(self) -> list[Hud]:
        return [self.view.hud] if self.view.hud else []

    def _pause(self) -> None:
        self.playing = False

    def _find_overlays(self) -> list[Overlay]:
        return self.app.catalog.hooks.gather("racer_overlays", Overlay, lambda f: self.app.report(str(f)))

    def _load_overlays(self) -> None:
        self.overlays.load(self._find_overlays(), restarted=True)

    @property
    def view(self) -> PlayerView:
        """The view of the car that is followed."""
        return self.split_screen.views[0]

    @property
    def takes_every_key(self) -> bool:
        return self.controls.is_typing

    def enter(self) -> None:
        self.app.display.set_title("Replay")

    def leave(self) -> None:
        self.controls.stop_typing()
        if self.remembers_overlays:
            self.app.save_overlays(self.overlays)

    def seek(self, time: float) -> None:
        """Jump to a time of the race."""
        self.playback.seek(time)
        self.overlays.cursor.frame = None
        self.split_screen.renderer.wheel_effects.end_marks()
        self._unsettled_s = 0.0

    def settle(self) -> None:
        """Rebuild the tyre marks, overlays and camera as they were when the race reached the current time."""
        playback = self.playback
        time = self.playback.time
        hud = self.view.hud
        self._unsettled_s = None
        self.split_screen.renderer.tiles.clear_marks()
        self.split_screen.renderer.wheel_effects.end_marks()
        self._load_overlays()
        self.split_screen.advance(SETTLED_S, self.app.settings, reading=False)
        last = playback.index
        log = playback.replay.channel_logs.get(self.view.car)
        first = max(0, last - round(RUN_UP_S / SAMPLE_S))
        if panels := hud or self.rival_panels:
            for index in range(max(0, first - round(MAX_GAP_S / SAMPLE_S)), first, GAP_STEP):
                panels.gaps.add(playback.replay.sample(index), playback.replay.begins + index * SAMPLE_S)
        if hud and log:
            for index in range(max(0, last - FRAMES_KEPT), first):
                self.overlays.observe(hud.with_variables(log.frame(index)))
        for index in range(first, last + 1):
            self._show_sample(index)
            if hud and log:
                hud.observe(log.frame(index))
        playback.seek(time)

    def _show_sample(self, index: int) -> Sequence[Pose]:
        """Update the tyre marks and time gaps from the recorded sample `index`, and return its poses."""
        replay = self.playback.replay
        poses = replay.sample(index)
        time = replay.begins + index * SAMPLE_S
        self.split_screen.follow(poses, time)
        if self.rival_panels:
            self.rival_panels.gaps.add(poses, time)
        return poses

    def _follow(self, step: int) -> None:
        order = sorted(range(len(self.playback.poses)), key=lambda car: self.playback.poses[car].position)
        self.split_screen.views[0] = self._view_of(cycle(order, self.view.car, step))
        self.settle()

    @property
    def _cursor_time(self) -> float:
        """The race time on screen: that of the graphs' cursor, or else of the playback."""
        cursor = self.overlays.cursor.frame
        return cursor["time"] if cursor else self.playback.time

    def _toggle(self) -> None:
        if cursor := self.overlays.cursor.frame:
            self.seek(cursor["time"])
        if not self.playing and self.playback.time >= self.playback.replay.ends:
            self.seek(self.playback.replay.begins)
        self.playing = not self.playing

    def handle_action(self, action: str) -> None:
        """Carry out a menu action, from a key press or a click on one of the timeline's buttons."""
        if action in ("left", "right"):
            self.seek(self._cursor_time + self.skip_s * (1 if action == "right" else -1))
        elif action in ("up", "down"):
            index = SPEEDS.index(self.speed) + (1 if action == "up" else -1)
            self.speed = SPEEDS[int(clamp(index, 0, len(SPEEDS) - 1))]
        elif action in ("before", "after"):
            self._follow(1 if action == "after" else -1)
        elif action == "enter":
            self._toggle()
        elif action == "back" and self.controls.help_open:
            self.controls.help_open = False
        elif action == "back":
            self.app.close()

    def handle_press(self, press: Press) -> None:
        if self.controls.handle_typing(press):
            return
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        if press.menu_action:
            self.handle_action(press.menu_action)
        elif action == "step":
            self.playing = False
            self._play(SAMPLE_S)
        elif action in ("freeze", "slow", "garage"):
            self.handle_action({"freeze": "enter", "slow": "down", "garage": "after"}[action])
        elif action == "restart":
            self.seek(self.playback.replay.begins)
        elif action == "rescue" and press.pad is not None:
            self.controls.switch_hud()
        elif not self.controls.handle_key(press):
            self.controls.run_action(action, press)

    def handle(self, event: pygame.event.Event) -> None:
        timeline = self.timeline
        was_typing = self.takes_every_key
        if self.controls.handle_mouse(event):
            return
        if event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragging = False
        elif is_right_click(event):
            if not was_typing:
                self.handle_action("back")
        elif mouse := pointed_at(self.app, event, timeline.origin, timeline.scale):
            at, click, _ = mouse
            if click and timeline.on_bar(at):
                self._dragging = True
            if self._dragging:
                self.seek(timeline.time_at(at[0]))
            elif click:
                self.handle_action(timeline.action_at(at))

    def _stops_at(self, index: int) -> bool:
        """Return whether playing should pause at the sample `index`, which it has just reached."""
        return False

    def _play(self, seconds: float) -> None:
        playback = self.playback
        before = self.playback.time
        passed = self.playback.index
        playback.seek(before + seconds)
        for index in range(passed + 1, playback.index + 1):
            poses = self._show_sample(index)
            self.app.audio.follow(poses, (), self.split_screen)
            if self._stops_at(index):
                playback.seek(playback.replay.begins + index * SAMPLE_S + 1e-6)
                self.playing = False
                break
        self.app.audio.follow((), playback.events_since(before), self.split_screen)

    def update(self, seconds: float) -> None:
        elapsed = 0.0
        if self._unsettled_s is not None:
            self._unsettled_s = self._unsettled_s + seconds
            elapsed = seconds
            if self._unsettled_s > SETTLE_S and not self._dragging:
                self.settle()
        elif self.playing and not self.controls.help_open:
            elapsed = min(seconds, MAX_FRAME_S) * self.speed
            self._play(elapsed)
            self.playing = self.playing and self.playback.time < self.playback.replay.ends
            self.app.audio.listen(self.split_screen, self.speed)
        if not self.playing:
            self.playback.poses = self.playback.replay.poses_at(self._cursor_time)
        self.split_screen.advance(elapsed, self.app.settings)

    @property
    def race_area(self) -> pygame.Rect:
        return self.split_screen.race_area

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        return [self.view.car_box]

    def _sample_time(self, time: float) -> float:
        """Return the race time of the last sample at or before `time`, which is where figures come from."""
        replay = self.playback.replay
        return replay.begins + int(replay.sample_index(time) + 1e-6) * SAMPLE_S

    def _draw_rival_panels(self) -> None:
        if self.rival_panels and (frame := self.playback.frame(max(self.playback.replay.channel_logs))):
            camera = self.view.camera
            self.rival_panels.draw(camera, ui_scale(camera.width, camera.height), frame)

    def draw(self) -> None:
        if self.view.hud:
            self.view.hud.state = HudState(
                status=self.controls.note,
                quiet=self.controls.help_open or not self.shows_notices,
                style=self.controls.hud_style,
                timeline_size=TIMELINE_SIZE,
                timeline=self.timeline.box,
            )
        self.split_screen.draw()
        if self.controls.hud_style != "off":
            self._draw_rival_panels()
            hud = self.view.hud
            self.timeline.place(hud.workbench.boxes["timeline"] if hud and hud.is_docked else None)
            shown_time = self._sample_time(hud.figures_time if hud else self.playback.time)
            self.timeline.draw(
                self.playback, self.view.car, self.speed, self.playing, self.view.car_box, shown_time
            )
        if self.controls.help_open:
            self._modal.draw_help(self.overlays)
