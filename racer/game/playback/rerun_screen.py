"""Plays a rerun, with the recording that it came from as the ghost."""

from racer.game.app import App
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.render.vehicle_sprite import GHOST_COLOR, repainted
from racer.replay.replay import Replay


class RerunScreen(ReplayScreen):
    """The replay screen of a rerun. Car `car` of `recording` is the ghost."""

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
