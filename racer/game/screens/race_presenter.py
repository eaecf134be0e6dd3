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
    """`players`, `seats` and `overlays` go together, the first player's first. Autopilot has no seats."""

    def __init__(
        self,
        app: App,
        bench: LiveTuning,
        seats: Sequence[PlayerDriver],
        overlays: Sequence[Overlays],
        frame_ms: deque[float],
    ) -> None:
        self._app, self.bench, self.seats, self._frame_ms = app, bench, seats, frame_ms
        self.race = race = bench.start(*seats)
        self.players = [racer for racer in reversed(race.racers) if racer.entry.player]
        self.player = self.players[0]
        self.ticking_s = 0.0
        self.live = live = LiveSource(race)
        # Free driving has no end to watch it from.
        self.recorder = Recorder(live) if race.rules.laps is not None or app.on_recording else None
        if self.recorder and app.on_recording:
            app.on_recording(self.recorder)
        self.huds = [
            Hud(app.display, live, racer.index, live.frame(racer.index), shown)
            for racer, shown in zip(self.players, overlays, strict=True)
        ]
        self.hud = self.huds[0]
        self.hud.faults = race.open_faults
        for seat, hud in zip(seats, self.huds, strict=False):
            seat.reset(bench.plan.assists)
            hud.control_for = seat.label
        views = [
            PlayerView(app.display, live, r.index, hud)
            for r, hud in zip(self.players, self.huds, strict=True)
        ]
        self._cameras = [view.camera for view in views]
        self.load_overlays(afresh=True)
        self.theatre = SplitScreen(app, live, views)
        self._rumbles = {racer.index: Rumble(app.touches.pads) for racer in self.players}
        race.listeners.append(self._hear)

    def load_overlays(self, afresh: bool) -> None:
        """Ask the plugins for their overlays."""
        race, hooks = self.race, self.bench.plan.catalog.hooks
        for racer, hud, camera in zip(self.players, self.huds, self._cameras, strict=True):
            own = [
                AbPanel(self.bench),
                CollisionOverlay(race, racer, camera),
                ProfilerOverlay(race, hud.overlays, hooks, self._frame_ms),
            ]
            loaded = [
                *(own if hud is self.hud else own[1:2]),
                *hooks.gather("racer_overlays", Overlay, race.report),
            ]
            hud.overlays.load(loaded, afresh)

    def _hear(self, event: RaceEvent) -> None:
        if event.car in self._rumbles and event.car is not None:
            self._app.speaker.hear(event)
            self._rumbles[event.car].hear(event)

    def tick(self) -> None:
        """Run one tick, and let all that follows the race see it."""
        race, began = self.race, perf_counter()
        race.tick()
        self.ticking_s += perf_counter() - began
        self.bench.after_tick()
        poses = self.live.after_tick()
        if self.recorder and not self._worth_no_more:
            self.recorder.after_tick(poses)
        if poses:
            self.theatre.follow(poses, race.time)
        for racer, seat in zip(self.players, self.seats, strict=False):
            if racer.driver is seat and racer.finish_time is not None:
                racer.driver = AiDriver()
            elif racer.driver is seat and poses:
                self._rumbles[racer.index].feel(
                    poses[racer.index], race.time, seat.pad, self._app.settings.rumble / 100
                )

    @property
    def _since_finish_s(self) -> float:
        """Since the last player finished. If one never does, it is long ago once time is up."""
        times = [racer.finish_time for racer in self.players]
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
