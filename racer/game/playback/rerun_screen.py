"""Plays a rerun: a recorded car driven again by the same inputs, with the current code.

The car from the original recording is shown as a ghost.
"""

from racer.game.app import App
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.replay.replay import Replay


class RerunScreen(ReplayScreen):
    """A replay screen that plays `rerun`, with the car from the original recording as a ghost.

    A rerun is a recorded car driven again by the same inputs, with the current code. `car` is the index of
    the original car in `recording`.
    """

    def __init__(self, app: App, rerun: Replay, recording: Replay, car: int, note: str) -> None:
        super().__init__(app, rerun, note)
        self._recording = recording
        self._car = car
        self._ghost = repainted(recording.entrants[car], GHOST_COLOR)

    def enter(self) -> None:
        self.app.display.set_title("Rerun")

    def draw(self) -> None:
        pose = self._recording.poses_at(self.playback.time)[self._car]
        self.split_screen.renderer.ghost = self._ghost, pose
        super().draw()
