"""The graphics, sound and gamepad rumble of a race, from its start until it is restarted or left."""

from collections import deque
from collections.abc import Sequence
from math import inf

from racer.api import Overlay
from racer.game.app import App
from racer.game.hud.car_hud import Hud
from racer.game.hud.overlays.ab_panel import AbPanel
from racer.game.hud.overlays.debug_overlays import CollisionOverlay, ProfilerOverlay
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.hud.overlays.what_if_overlays import LoopPanel, LoopPathsOverlay, ShadowsOverlay, shadow_color
from racer.game.input.player_driver import PlayerDriver
from racer.game.input.rumble import Rumble
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_pair import NamedLap
from racer.game.race.rewind import RewindAndLoop
from racer.game.render.braking_plan import BrakingPlan
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.game.view.player_view import PlayerView
from racer.game.view.split_screen import SplitScreen
from racer.race.ai.driver import AiDriver
from racer.replay.live_source import pose_of
from racer.replay.race_source import SAMPLE_TICKS, Pose
from racer.session.live_tuning import LiveTuning
from racer.session.shadow_cars import ShadowCars
from racer.vehicle.constants import DT

RESULTS_AFTER_S = 1.4
FINISH_SHOWN_S = 2.2
"""Seconds for which the finish banner is shown before the results appear."""
RECORDED_AFTER_S = 8.0
"""Maximum time for which the replay keeps recording after the last player finishes, in seconds."""
FOLLOW_AFTER_TICKS = SAMPLE_TICKS // 2
"""Ticks from a sample of the poses to its marks and dust, so that the two costs fall in different frames."""


class RacePresenter:
    """Presents a race to the players through their views, HUDs, sound and gamepad rumble.

    It shows the race session that `tuning` started most recently, so a restart needs a new presenter.
    `players`, `player_drivers` and `overlays` each have one item per player, in the same order. On autopilot,
    `player_drivers` is empty.
    """

    def __init__(
        self,
        app: App,
        tuning: LiveTuning,
        player_drivers: Sequence[PlayerDriver],
        overlays: Sequence[Overlays],
        frame_ms: deque[float],
    ) -> None:
        self._app = app
        self.tuning = tuning
        self.player_drivers = player_drivers
        self._frame_ms = frame_ms
        session = tuning.session
        self.session = session
        race = session.race
        self.race = race
        self.players = race.players
        self.player = race.player
        live = session.watch()
        self.live = live
        # Free driving has no end to watch a replay from, but its laps can be compared.
        if race.rules.laps is not None or session.mode_runner or race.level.route:
            tuning.timing.recorder = session.record()
        self.rewind = RewindAndLoop(session, self._after_jump)
        self._unfollowed: tuple[list[Pose], float] | None = None
        """The latest sample of the poses with its race time, until its marks and dust have been made."""
        self.shadows = ShadowCars(tuning)
        self._shadows_overlay = ShadowsOverlay(self.shadows)
        for driver in player_drivers:
            driver.reset(tuning.config.assists)
        self.huds = [self._create_hud(number, each) for number, each in enumerate(overlays)]
        self.hud = self.huds[0]
        if session.outputs.debugger and len(self.huds) == 1:
            self.hud.add_code_view(session.outputs.debugger, race.open_faults)
        views = [
            PlayerView(app.display, live, car.index, hud)
            for car, hud in zip(self.players, self.huds, strict=True)
        ]
        for view, car, driver in zip(views, self.players, player_drivers, strict=False):
            if session.drivers[car.index] is driver:
                view.braking_plan = BrakingPlan(race, car)
        self._cameras = [view.camera for view in views]
        self.load_overlays(restarted=True)
        self.split_screen = SplitScreen(app.display, app.settings, app.ground, live, views)
        self._rumbles = {competitor.index: Rumble(app.input.pads) for competitor in self.players}

    def _create_hud(self, number: int, overlays: Overlays) -> Hud:
        """Create the HUD of player `number`, counted from 0.

        Faults, such as errors in plugins, are shown only on the first player's HUD.
        """
        car = self.players[number].index
        return Hud(
            self._app.display,
            self.live,
            car,
            self.live.frame(car),
            overlays,
            mode_runner=self.session.mode_runner,
            control_for=self.player_drivers[number].label if self.player_drivers else None,
            faults=self.race.open_faults if number == 0 else (),
        )

    def compare_setups(self) -> None:
        """Pause the race, and open the comparison of the best laps of setups A and B."""
        app = self._app

        def compare() -> None:
            a, b = (
                NamedLap(f"Setup {slot.letter}, {slot.title}", slot.best_lap()) for slot in self.tuning.slots
            )
            app.screens[-1].interrupt()
            app.open(ComparisonScreen(app, a, b))

        app.attempt(compare)

    def load_overlays(self, restarted: bool) -> None:
        """Load the plugins' overlays and the built-in overlays into each player's HUD.

        If `restarted` is true, the overlays' history of recent frames is cleared too.
        """
        race = self.race
        hooks = self.tuning.config.catalog.hooks
        for competitor, hud, camera in zip(self.players, self.huds, self._cameras, strict=True):
            # The first overlay to ask for a key gets it, so the plugins' overlays come first.
            overlays = [*hooks.gather("racer_overlays", Overlay, race.report)]
            overlays.append(CollisionOverlay(race, competitor, camera))
            if hud is self.hud:
                overlays += [
                    ProfilerOverlay(race, hud.overlays, hooks, self._frame_ms),
                    AbPanel(self.tuning, self.compare_setups),
                    self._shadows_overlay,
                    LoopPathsOverlay(lambda: self.rewind.loop),
                    LoopPanel(lambda: self.rewind.loop, lambda: self._app.settings),
                ]
            hud.overlays.load(overlays, restarted)
        slots = self.hud.overlays.slots
        self._shadows_state = next(each for each in slots if each.overlay is self._shadows_overlay)

    @property
    def _shows_shadows(self) -> bool:
        return self.hud.overlays.is_on(self._shadows_state)

    def _after_jump(self) -> None:
        self._unfollowed = None
        self.split_screen.renderer.wheel_effects.end_marks()
        for hud in self.huds:
            hud.overlays.cut_back_to(self.race.time)
        self.load_overlays(restarted=False)
        for driver in self.player_drivers:
            driver.forget_taps()
        self._rumbles = {car: Rumble(self._app.input.pads) for car in self._rumbles}

    def show(self, blend: float) -> None:
        """Set the poses in which the cars will be drawn, between the previous tick and the latest tick.

        `blend` is 0 at the previous tick and 1 at the latest. This also positions the translucent extra cars:
        the ghost of a loop's original run, and the shadow cars that show what-if setups.
        """
        live = self.live
        loop = self.rewind.loop
        car = self.player.index
        live.interpolate(blend)
        if cursor := self.hud.overlays.cursor.frame:
            live.poses = self.rewind.poses_at(cursor["time"])
        else:
            live.poses = self.rewind.poses() or live.poses
        extra = []
        entrant = live.entrants[car]
        behind = (1 - blend) * DT
        if loop:
            pose = loop.original.poses_at(self.race.ticks - 1 + blend)[car]
            extra.append((repainted(entrant, GHOST_COLOR), pose))
        shadows = self.shadows.cars if self._shows_shadows and not self.rewind.rewinding else ()
        for shadow in shadows:
            pose = pose_of(shadow.vehicle)
            pose = pose._replace(x=pose.x - behind * pose.vx, y=pose.y - behind * pose.vy)
            extra.append((repainted(entrant, shadow_color(shadow.name)), pose))
        self.split_screen.renderer.extra_cars = [] if cursor else extra

    def tick(self) -> None:
        """Advance the race by one tick, and update the visual effects, sound and gamepad rumble."""
        session = self.session
        events = self.rewind.step()
        self._app.audio.follow(session.sample or (), events, self.split_screen)
        for event in events:
            if event.car is not None and event.car in self._rumbles:
                self._rumbles[event.car].on_event(event)
        if self._shows_shadows:
            self.shadows.after_step()
        time = self.race.time
        poses = session.sample
        if poses:
            self._unfollowed = poses, time
        elif self._unfollowed and self.race.ticks % SAMPLE_TICKS >= FOLLOW_AFTER_TICKS:
            self.split_screen.follow(*self._unfollowed)
            self._unfollowed = None
        if session.recorder and self._recorded_enough:
            session.recorder.stopped = True
        for competitor, driver in zip(self.players, self.player_drivers, strict=False):
            car = competitor.index
            if session.drivers[car] is driver and competitor.finish_time is not None:
                session.drivers[car] = AiDriver()
            elif session.drivers[car] is driver and poses:
                self._rumbles[car].update(poses[car], time, driver.pad, self._app.settings.rumble / 100)

    @property
    def _since_finish_s(self) -> float:
        """Seconds since the last of the players finished.

        If a player has not finished, this is -inf while the race goes on, and inf once the race is over.
        """
        times = [competitor.finish_time for competitor in self.players]
        if None in times:
            return inf if self.race.over else -inf
        return self.race.time - max(filter(None, times), default=0.0)

    @property
    def decided(self) -> bool:
        """Whether it is time to show the results.

        This is true `FINISH_SHOWN_S` seconds after the last player finishes, or as soon as the race runs out
        of time.
        """
        return self._since_finish_s > FINISH_SHOWN_S

    @property
    def _recorded_enough(self) -> bool:
        return self._since_finish_s > (RESULTS_AFTER_S if self.race.over else RECORDED_AFTER_S)
