"""One start of a race in the window: its drivers, its views and its recording."""

from collections import deque
from collections.abc import Sequence
from math import inf
from time import perf_counter

from racer.api import Overlay, RaceEvent
from racer.game.app import App
from racer.game.hud.ab_panel import AbPanel
from racer.game.hud.debug_overlays import CollisionOverlay, ProfilerOverlay
from racer.game.hud.hud import Hud
from racer.game.hud.overlays import Overlays
from racer.game.input.player_driver import PlayerDriver
from racer.game.input.rumble import Rumble
from racer.game.render.player_view import PlayerView
from racer.game.render.split_screen import SplitScreen
from racer.race.ai.driver import AiDriver
from racer.replay.live import LiveSource
from racer.replay.recorder import Recorder
from racer.session.live_tuning import LiveTuning

RESULTS_AFTER_S = 1.4
RECORDED_AFTER_S = 8.0
"""The replay waits this long for the other cars."""


class RacePresenter:
    """`players`, `player_drivers` and `overlays` go together, the first player's first. Autopilot has no seats."""

    def __init__(
        self,
        app: App,
        tuning: LiveTuning,
        player_drivers: Sequence[PlayerDriver],
        overlays: Sequence[Overlays],
        frame_ms: deque[float],
    ) -> None:
        self._app, self.tuning, self.player_drivers, self._frame_ms = app, tuning, player_drivers, frame_ms
        self.race = race = tuning.start(*player_drivers)
        self.players = [competitor for competitor in reversed(race.competitors) if competitor.entry.player]
        self.player = self.players[0]
        self.ticking_s = 0.0
        self.live = live = LiveSource(race)
        # Free driving has no end to watch it from.
        self.recorder = Recorder(live) if race.rules.laps is not None or app.on_recording else None
        if self.recorder and app.on_recording:
            app.on_recording(self.recorder)
        self.huds = [
            Hud(app.display, live, competitor.index, live.frame(competitor.index), shown)
            for competitor, shown in zip(self.players, overlays, strict=True)
        ]
        self.hud = self.huds[0]
        self.hud.faults = race.open_faults
        for driver, hud in zip(player_drivers, self.huds, strict=False):
            driver.reset(tuning.config.assists)
            hud.control_for = driver.label
        views = [
            PlayerView(app.display, live, r.index, hud)
            for r, hud in zip(self.players, self.huds, strict=True)
        ]
        self._cameras = [view.camera for view in views]
        self.load_overlays(afresh=True)
        self.split_screen = SplitScreen(app, live, views)
        self._rumbles = {competitor.index: Rumble(app.input.pads) for competitor in self.players}
        race.listeners.append(self._hear)

    def load_overlays(self, afresh: bool) -> None:
        """Ask the plugins for their overlays."""
        race, hooks = self.race, self.tuning.config.catalog.hooks
        for competitor, hud, camera in zip(self.players, self.huds, self._cameras, strict=True):
            own = [
                AbPanel(self.tuning),
                CollisionOverlay(race, competitor, camera),
                ProfilerOverlay(race, hud.overlays, hooks, self._frame_ms),
            ]
            loaded = [
                *(own if hud is self.hud else own[1:2]),
                *hooks.gather("racer_overlays", Overlay, race.report),
            ]
            hud.overlays.load(loaded, afresh)

    def _hear(self, event: RaceEvent) -> None:
        if event.car in self._rumbles and event.car is not None:
            self._app.audio.hear(event)
            self._rumbles[event.car].hear(event)

    def tick(self) -> None:
        """Run one tick, and let all that follows the race see it."""
        race, began = self.race, perf_counter()
        race.tick()
        self.ticking_s += perf_counter() - began
        self.tuning.after_tick()
        poses = self.live.after_tick()
        if self.recorder and not self._worth_no_more:
            self.recorder.after_tick(poses)
        if poses:
            self.split_screen.follow(poses, race.time)
        for competitor, driver in zip(self.players, self.player_drivers, strict=False):
            if competitor.driver is driver and competitor.finish_time is not None:
                competitor.driver = AiDriver()
            elif competitor.driver is driver and poses:
                self._rumbles[competitor.index].feel(
                    poses[competitor.index], race.time, driver.pad, self._app.settings.rumble / 100
                )

    @property
    def _since_finish_s(self) -> float:
        """Since the last player finished. If one never does, it is long ago once time is up."""
        times = [competitor.finish_time for competitor in self.players]
        if None in times:
            return inf if self.race.over else -inf
        return self.race.time - max(filter(None, times), default=0.0)

    @property
    def decided(self) -> bool:
        """Every player finished a moment ago, or time is up."""
        return self._since_finish_s > RESULTS_AFTER_S

    @property
    def _worth_no_more(self) -> bool:
        return self._since_finish_s > (RESULTS_AFTER_S if self.race.over else RECORDED_AFTER_S)
