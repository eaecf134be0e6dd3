"""An episode's rewards, in metres of route, and what ends it early."""

from racer.sim import Simulation

WALL_COST_S = 4.0
"""A hit costs this many metres for each m/s of closing speed."""
PATIENCE_S, HEADWAY_M = 8.0, 2.0
"""A car that does not get this much further than ever before, in this time, has stopped."""


class EpisodeScore:
    """The score of one episode of `seconds`, kept from the green light."""

    def __init__(self, sim: Simulation, seconds: float) -> None:
        self._sim, self._seconds = sim, seconds
        self._start = self._last = self._furthest = sim.frame["distance"]
        self._furthest_at = 0.0
        self.ending = ""
        """`finish`, `short_cut`, `rescue` or `stopped`, once one of them has ended the episode."""

    def reward(self) -> float:
        """The reward for the step that has just been taken."""
        if self.ending:
            return 0.0
        frame, events = self._sim.frame, [event for event in self._sim.events if event.player]
        distance, time = frame["distance"], frame["time"]
        # The referee's distance falls when the car goes back, and loses all that a short cut had earned.
        reward, self._last = distance - self._last, distance
        reward -= WALL_COST_S * sum(event.value for event in events if event.kind == "wall_hit")
        if distance > self._furthest + HEADWAY_M:
            self._furthest, self._furthest_at = distance, time
        if frame["finished"]:
            self.ending = "finish"
            # Otherwise every finish would earn the same, however slow. The result's time has any penalty.
            metres = distance - self._start
            reward += metres * self._seconds / self._sim.result["time"] - metres
        elif frame["off_route"]:
            self.ending = "short_cut"
        elif any(event.kind == "rescue" for event in events):
            self.ending = "rescue"
        elif time - self._furthest_at > PATIENCE_S:
            self.ending = "stopped"
        return reward
