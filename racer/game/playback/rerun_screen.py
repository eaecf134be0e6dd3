"""Plays a rerun: a recorded car driven again by the same inputs, with the current code.

The car from the original recording is shown as a ghost.
"""

from racer.api import Frame
from racer.game.app import App
from racer.game.hud.car_hud import Hud
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.replay.replay import Replay
from racer.session.debugger import Debugger


class RerunScreen(ReplayScreen):
    """A replay screen that plays `rerun`, with the car from the original recording as a ghost.

    A rerun is a recorded car driven again by the same inputs, with the current code. `car` is the index of
    the original car in `recording`. `debugger` has the traces and the breakpoints of the rerun.
    """

    def __init__(
        self, app: App, rerun: Replay, recording: Replay, car: int, note: str, debugger: Debugger
    ) -> None:
        self._debugger = debugger
        super().__init__(app, rerun, note)
        self._recording = recording
        self._car = car
        self._ghost = repainted(recording.entrants[car], GHOST_COLOR)

    def _create_hud(self, car: int, frame: Frame) -> Hud:
        hud = super()._create_hud(car, frame)
        if self._debugger.position:
            hud.add_code_view(self._debugger).view.fixed_part = self._debugger.position
        return hud

    def _stops_at(self, index: int) -> bool:
        debugger = self._debugger
        if not (debugger.breakpoints.lines or debugger.breakpoints.condition):
            return False
        frame = self.playback.replay.channel_logs[self.view.car].frame(index)
        debugger.check(frame["time"], debugger.traces_at(frame["time"]), frame)
        if debugger.stop:
            self.controls.say(f"Stopped: {debugger.stop.reason}")
        return debugger.stop is not None

    def enter(self) -> None:
        self.app.display.set_title("Rerun")

    def draw(self) -> None:
        pose = self._recording.poses_at(self.playback.time)[self._car]
        self.split_screen.renderer.ghost = self._ghost, pose
        super().draw()
