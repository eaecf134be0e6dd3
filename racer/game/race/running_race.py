"""A race that runs in the window, without any menus or keys."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter

import pygame

from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.game.app import App
from racer.game.hud.hud_state import HudState
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.input.player_driver import PlayerDriver
from racer.game.race.activity import Activity
from racer.game.race.presenter import RacePresenter
from racer.game.view.race_clock import RaceClock
from racer.session.debugger import Debugger
from racer.session.hot_reload import HotReload
from racer.session.live_tuning import LiveTuning
from racer.session.outputs import NO_OUTPUTS, RaceOutputs
from racer.session.race_config import RaceConfig

POLL_S = 0.25
"""Seconds between checks for changed plugin, car and setup files."""
FAST_FORWARD_S = 0.03
"""Real time per frame spent fast-forwarding while the player waits for other cars, in seconds.

The player may be waiting for those cars to start or to finish.
"""
FRAMES_TIMED = 90
SLOW_FRAMES = 5
"""Number of overloaded frames in a row after which the "Running slow" warning is shown.

A frame is overloaded if it runs out of time before it has run all of its simulation ticks.
"""


class RunningRace:
    """Runs and draws a race in real time, and reloads files that are edited while it runs.

    A screen holds one of these, and adds the keys and menus. The same object is kept when the race restarts,
    but its `run` attribute is replaced with a new `RacePresenter`. `after_tick` is called after every tick.
    """

    run: RacePresenter

    def __init__(
        self,
        app: App,
        config: RaceConfig,
        activity: Activity,
        after_tick: Callable[[], object],
        drivers: Sequence[PlayerDriver] = (),
        outputs: RaceOutputs = NO_OUTPUTS,
    ) -> None:
        config.catalog.refresh()
        self._app = app
        self.activity = activity
        self._after_tick = after_tick
        self._drivers = drivers
        self.debugger = outputs.debugger or Debugger()
        self._outputs = replace(outputs, debugger=self.debugger)
        self.tuning = LiveTuning(replace(config, paint=app.paint))
        self.hot_reload = HotReload(self.tuning)
        self.clock = RaceClock()
        saved = app.settings.overlays if activity.remembers_overlays else {}
        self._overlays = [Overlays(self._report, saved) for _ in range(1 + len(config.other_players))]
        self.overlays = self._overlays[0]
        """The first player's overlays."""
        self._frame_ms: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._frame_began = 0.0
        self._since_poll_s = 0.0
        self._slow_frames = 0
        self._tick_ms = 0.0
        self.start()

    def start(self) -> None:
        """Put the cars on the grid. Raises `InputError` if a file that the race needs is bad."""
        self.tuning.start(*self._drivers).send_to(self._outputs)
        self.run = RacePresenter(self._app, self.tuning, self._drivers, self._overlays, self._frame_ms)
        self.activity.begin(self._app, self.run)
        self.clock.frozen = False
        self.halted = False
        """Whether the simulation is stopped completely, so that even single-stepping runs no tick."""
        self._has_reloaded = False

    def _report(self, fault: Fault) -> None:
        self.run.race.report(fault)

    def attempt(self, act: Callable[[], object]) -> None:
        """Call `act`. If it raises `InputError`, show that as a fault and let the race carry on."""
        try:
            act()
        except InputError as error:
            self._report(Fault.caught(error.file.name if error.file else "loading", error))

    def cost_of(self, action: str) -> str:
        """Return text that says what an action would cost the player now, or "" if it costs nothing.

        `action` is the name of a bound control, such as "restart", or is "leave". An example of a cost is "no
        points for this round".
        """
        run = self.run
        if not run.player_drivers or run.race.over or run.player.finish_time is not None:
            return ""
        return self.activity.cost_of(action, run)

    def begin_frame(self, seconds: float) -> None:
        """Start timing a frame. `seconds` is the real time since the previous one."""
        self._frame_began = perf_counter()
        self._since_poll_s += seconds

    def end_frame(self) -> None:
        """Note how long the frame took, for the timings overlay."""
        if self._frame_began:
            self._frame_ms.append(1e3 * (perf_counter() - self._frame_began))

    def poll_is_due(self) -> bool:
        """Return whether it is time to check for changed files. This is True once per `POLL_S` seconds."""
        if self._since_poll_s < POLL_S:
            return False
        self._since_poll_s = 0.0
        return True

    def reload_if_changed(self) -> bool:
        """Reload the files if any are known to have changed, and return whether that was so.

        A chore looks for changes once per `POLL_S` seconds. It only looks, since it may outlive the race.
        """
        if self.poll_is_due():
            self._app.display.chores.add(self.hot_reload.find_changes)
        return self.hot_reload.has_changes and self.reload()

    def reload(self) -> bool:
        """Reload any plugin, car or setup files that have changed, and return whether any had."""
        if not self.hot_reload.poll():
            return False
        self.run.load_overlays(restarted=False)
        self._has_reloaded = True
        return True

    def advance(
        self, seconds: float, paused: bool = False, skip_while: Callable[[], bool] = lambda: False
    ) -> None:
        """Advance the simulation, the cameras and the sound by `seconds` of real time.

        While `skip_while` returns True, extra ticks run to fast-forward the race, until the frame has used
        `FAST_FORWARD_S` seconds.
        """
        rewinding = self.run.rewind.rewinding
        ticks, race_seconds = (0, 0.0) if paused or rewinding else self.clock.advance(seconds)
        if ticks and (self.clock.frozen or self.clock.speed < 1):
            self.activity.invalidate("slow motion")
        if code := self.run.hud.code:
            code.before_ticks(self.run.hud.readings.frame)
        self._run_ticks(ticks)
        while skip_while() and perf_counter() < self._frame_began + FAST_FORWARD_S:
            self._tick()
        run = self.run
        run.show(self.clock.blend)
        if par_laps := self.activity.par_laps:
            self._app.display.chores.add(par_laps.catch_up)
        self.activity.before_draw(run)
        run.split_screen.advance(seconds if rewinding else race_seconds, self._app.settings)
        if race_seconds and not self.clock.frozen:
            self._app.audio.listen(run.split_screen, self.clock.speed)

    def _run_ticks(self, count: int) -> None:
        """Run `count` simulation ticks, but stop early if they exceed the frame's time budget.

        Stopping early keeps the window responsive.
        """
        began = perf_counter()
        for done in range(1, count + 1):
            self._tick()
            if self.debugger.stop and self.clock.frozen:
                return
            spent_s = perf_counter() - began
            if spent_s > self._app.tick_budget_s and done < count:
                self._slow_frames += 1
                self._tick_ms = 1000 * spent_s / done
                return
        self._slow_frames = 0

    def _tick(self) -> None:
        if not (self.halted or self._app.done):
            self.run.tick()
            if self.debugger.stop:
                self.clock.frozen = True
            self._after_tick()

    @property
    def stop_note(self) -> str:
        """A note for the status line if a breakpoint has frozen the race, or ""."""
        stop = self.debugger.stop
        return f"Stopped: {stop.reason}" if stop and self.clock.frozen else ""

    @property
    def slow_note(self) -> str:
        """A warning for the status line if ticks are too slow to keep up with real time, or ""."""
        if self._slow_frames < SLOW_FRAMES:
            return ""
        return f"Running slow: a tick takes {self._tick_ms:.0f} ms. The timings overlay shows why"

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        """The rectangle of window pixels round each player's car."""
        return [view.car_box for view in self.run.split_screen.views]

    def draw(self, state: HudState, with_hud: bool = True) -> None:
        """Draw every player's view, with `state` on the HUDs."""
        self.update_huds(state)
        self.run.split_screen.draw(with_hud)

    def update_huds(self, state: HudState) -> None:
        """Pass the screen's `state` to the players' HUDs.

        The first player's HUD gets all of `state`, plus any panels that the race's `Activity` adds. The other
        HUDs get only its `style` and `quiet` fields. Each HUD gets its own player's hint about the gears.
        """
        run = self.run
        run.hud.state = state._replace(
            keep_faults=self._has_reloaded,
            panels=self.activity.panels(run),
            lap_praise=self.activity.lap_praise(),
        )
        for hud in run.huds[1:]:
            hud.state = HudState(quiet=state.quiet, style=state.style)
        for hud, driver, player in zip(run.huds, run.player_drivers, run.players, strict=False):
            if not (state.quiet or hud.state.controls_note) and player.finish_time is None:
                hud.state = hud.state._replace(controls_note=driver.gears.hint())
