"""Gymnasium's CarRacing as physics alone: its car and its world at 50 Hz, with nothing drawn."""

from math import atan2, hypot, tau
from time import process_time
from typing import Any

from racer.api import clamp

HZ = 50
SOLVER_PASSES = (180, 60)
"""Box2D's velocity and position iterations per step, the same as in CarRacing's own `step`."""
PACE = 38.0
"""The speed that the driver aims for on a straight, in CarRacing's units per second."""
AIM_TILES = 3
"""The driver steers towards the track tile that is this many tiles ahead."""

Action = tuple[float, float, float]


class CarRacingBaseline:
    """CarRacing, driven once for `seconds` and then timed on a playback, so that its driver costs nothing."""

    def __init__(self, seconds: float) -> None:
        import gymnasium

        self.version: str = gymnasium.__version__
        self._game: Any = gymnasium.make("CarRacing-v3").unwrapped
        self._game.reset(seed=0)
        self._actions: list[Action] = []
        self._tile = 0
        for _ in range(round(seconds * HZ)):
            self._actions.append(self._decide())
            self._step(self._actions[-1])
        self._played = len(self._actions)
        if self._tile < seconds:
            raise RuntimeError("the peer's driver got nowhere, so its figure would mean nothing")

    def _decide(self) -> Action:
        hull = self._game.car.hull
        track = self._game.track

        def towards(tile: int) -> tuple[float, float]:
            _, _, x, y = track[tile % len(track)]
            return x - hull.position[0], y - hull.position[1]

        while hypot(*towards(self._tile + 1)) < hypot(*towards(self._tile)):
            self._tile += 1
        east, north = towards(self._tile + AIM_TILES)
        bearing = (atan2(-east, north) - hull.angle + tau / 2) % tau - tau / 2
        speed_error = PACE * (1 - min(0.6, abs(bearing))) - hypot(*hull.linearVelocity)
        steer = clamp(bearing, -1, 1)
        gas = clamp(0.1 * speed_error, 0, 0.3)
        brake = clamp(-0.05 * speed_error, 0, 0.6)
        return steer, gas, brake

    def _step(self, action: Action) -> None:
        car = self._game.car
        car.steer(action[0])
        car.gas(action[1])
        car.brake(action[2])
        car.step(1 / HZ)
        self._game.world.Step(1 / HZ, *SOLVER_PASSES)

    def cost(self, seconds: float) -> float:
        """Simulate `seconds` more, and return the CPU seconds taken, not counting any reset to the start."""
        steps = round(seconds * HZ)
        if self._played + steps > len(self._actions):
            self._game.reset(seed=0)
            self._played = 0
        actions = self._actions[self._played : self._played + steps]
        self._played += steps
        began = process_time()
        for action in actions:
            self._step(action)
        return process_time() - began
