"""The rewards of an episode, measured in metres along the route, and the rules that end it early."""

from racer.sim import Simulation

WALL_COST_S = 4.0
"""The penalty for hitting a wall: metres of reward lost for each m/s of speed into the wall."""
PATIENCE_S = 8.0
HEADWAY_M = 2.0
"""An episode ends if the car gains less than this many metres of new ground in `PATIENCE_S` seconds."""


class EpisodeScore:
    """Computes each step's reward in one episode, and decides whether the episode ends early.

    `seconds` is the episode's full length, counted from the start of the race. A score holds only plain
    values, so that it can be saved with the simulation's state.
    """

    def __init__(self, sim: Simulation, seconds: float) -> None:
        self._seconds = seconds
        self._start = sim.frame["distance"]
        self._last = self._start
        self._furthest = self._start
        self._furthest_at = sim.frame["time"]
        self.ending = ""
        """Why the episode ended early: `finish`, `short_cut`, `rescue` or `stopped`. Empty until then."""

    def reward(self, sim: Simulation) -> float:
        """Return the reward for the step just taken, and set `ending` if the episode is over."""
        if self.ending:
            return 0.0
        frame = sim.frame
        events = [event for event in sim.events if event.player]
        distance = frame["distance"]
        time = frame["time"]
        # The referee's distance falls when the car goes back, and loses all that a short cut had earned.
        reward = distance - self._last
        self._last = distance
        reward -= WALL_COST_S * sum(event.value for event in events if event.kind == "wall_hit")
        if distance > self._furthest + HEADWAY_M:
            self._furthest = distance
            self._furthest_at = time
        if frame["finished"]:
            self.ending = "finish"
            # A bonus for speed, or every finish would earn the same. The result's time includes penalties.
            metres = distance - self._start
            reward += metres * self._seconds / sim.result["time"] - metres
        elif frame["off_route"]:
            self.ending = "short_cut"
        elif any(event.kind == "rescue" for event in events):
            self.ending = "rescue"
        elif time - self._furthest_at > PATIENCE_S:
            self.ending = "stopped"
        return reward
