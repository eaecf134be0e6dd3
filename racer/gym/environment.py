"""The Gymnasium environment, which wraps one `Simulation` for reinforcement learning."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box
from numpy.typing import NDArray
from pydantic import Field

from racer.api import Controls, clamp
from racer.files.errors import InputError, match_name, quote, unknown_name_message
from racer.files.schema import Schema, validate
from racer.gym.observation import AHEAD_M, CHANNELS, LIMIT, observe
from racer.gym.reward import EpisodeScore
from racer.sim import Simulation
from racer.track.level_schema import MAX_LAPS
from racer.vehicle.parts.channel_names import channels_in_code

Vector = NDArray[np.float32]

ACTIONS = {"driver": ("steer", "pedal", "handbrake"), "center": ("lock", "split")}
_AGENT_PLUGIN = Path(__file__).with_name("agent_center")
_AGENT_PART = "gym_agent"


class _EnvArguments(Schema):
    seconds: float = Field(gt=0)
    ticks: int = Field(ge=1)
    channels: dict[str, Annotated[float, Field(gt=0)]]
    ahead_m: list[float]


class DifflockEnv(Env[Vector, Vector]):
    """A Gymnasium environment in which an agent controls either a car or its centre differential.

    `agent` is `driver` to drive the car, or `center` to set the differential while the autopilot drives. An
    episode lasts `seconds`, and a step lasts `ticks` simulation ticks. The agent observes the car's telemetry
    `channels`, and the road at each distance in `ahead_m`.

    Other keywords go to `Simulation`, except `laps` and `seed`, which are refused. A bad argument raises
    `InputError`.
    """

    def __init__(
        self,
        *,
        agent: str = "driver",
        seconds: float = 60.0,
        ticks: int = 8,
        channels: Mapping[str, float] = CHANNELS,
        ahead_m: Sequence[float] = AHEAD_M,
        render_mode: None = None,
        **race: Any,
    ) -> None:
        self._agent = match_name("agent", "center" if agent == "centre" else agent, ACTIONS)
        if render_mode is not None:
            raise InputError("it draws nothing; save the agent as a plugin, and race that", key="render_mode")
        for key, instead in (("laps", "seconds"), ("seed", "reset(seed=...)")):
            if key in race:
                raise InputError(f"an environment takes {instead} instead", key=key)
        own = {"seconds": seconds, "ticks": ticks, "channels": channels, "ahead_m": list(ahead_m)}
        self._arguments = validate(_EnvArguments, own)
        if self._agent == "center":
            for key, added in (("fit", f"center={_AGENT_PART}"), ("plugins", _AGENT_PLUGIN)):
                items = race.get(key, ())
                # `Simulation` reports a value that is not a list.
                if isinstance(items, list | tuple):
                    race[key] = [added, *items]
        self.sim = Simulation(laps=MAX_LAPS, **race)
        """The underlying simulation, for reading its frame, events and faults."""
        if self._agent == "center" and getattr(self.sim.frame.parts.get("center"), "id", "") != _AGENT_PART:
            raise InputError("the agent is the centre differential, so no other can be fitted", key="fit")
        known = [*self.sim.frame, *channels_in_code(self.sim.frame.parts)]
        if unknown := [name for name in channels if name not in known]:
            raise InputError(unknown_name_message("channel", unknown[0], known), key="channels")
        self.action_space = Box(-1.0, 1.0, (len(ACTIONS[self._agent]),))
        self.observation_space = Box(-LIMIT, LIMIT, self._observe().shape)
        self._score = EpisodeScore(self.sim, seconds)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """Start a new episode with this race `seed`. If None, a seed is derived from the last one given."""
        super().reset(seed=seed)
        self.sim.restart(int(self.np_random.integers(2**31)) if seed is None else seed)
        self._score = EpisodeScore(self.sim, self._arguments.seconds)
        return self._observe(), self._info()

    def step(self, action: Vector) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """Apply `action` for one step. Values outside -1..1 are clipped."""
        names = ACTIONS[self._agent]
        if np.shape(action) != (len(names),) or not np.isfinite(action).all():
            raise InputError(
                f"expected finite numbers for {', '.join(names)}, not {quote(action)}", key="action"
            )
        values = [clamp(float(value), -1.0, 1.0) for value in action]
        if self._agent == "center":
            self.sim.part("center").action = values
            controls = None
        else:
            steer, pedal, lever = values
            controls = Controls(
                steer=steer, throttle=clamp(pedal), brake=clamp(-pedal), handbrake=clamp(2 * lever - 1)
            )
        frame = self.sim.step(controls, self._arguments.ticks)
        for fault in self.sim.faults:
            warnings.warn(f"a plugin has failed: {fault}", stacklevel=1)
        reward = self._score.reward()
        terminated = bool(self._score.ending)
        truncated = not terminated and (frame["time"] >= self._arguments.seconds or self.sim.finished)
        return self._observe(), reward, terminated, truncated, self._info()

    def _observe(self) -> Vector:
        return observe(self.sim, self._arguments.channels, self._arguments.ahead_m)

    def _info(self) -> dict[str, Any]:
        frame = self.sim.frame
        return {"time": frame["time"], "distance": frame["distance"], "ending": self._score.ending}
