"""The Gymnasium environment, which wraps one `Simulation` for reinforcement learning."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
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
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.parts.channel_names import channels_in_code

Vector = NDArray[np.float32]

ACTIONS = {"driver": ("steer", "pedal", "handbrake"), "center": ("lock", "split")}
_AGENT_PLUGIN = Path(__file__).with_name("agent_center")
_AGENT_PART = "gym_agent"
_SCORE_NOTE = "racer.gym.score"
_DEFAULT_TICKS = 8


class _EnvArguments(Schema):
    seconds: float = Field(gt=0)
    ticks: int = Field(ge=1)
    channels: dict[str, Annotated[float, Field(gt=0)]]
    ahead_m: list[float]


def _checked_start(start: object, last_m: float) -> str | float:
    """Return `start` as "grid", "random" or a distance from 0 to `last_m` metres, or raise `InputError`."""
    if isinstance(start, str):
        return match_name("start", start, ("grid", "random"))
    if isinstance(start, Real) and not isinstance(start, bool) and 0 <= float(start) <= last_m:
        return float(start)
    raise InputError(
        f"expected 'grid', 'random' or metres from 0 to {last_m:g}, not {quote(start)}", key="start"
    )


class DifflockEnv(Env[Vector, Vector]):
    """A Gymnasium environment in which an agent controls either a car or its centre differential.

    `agent` is `driver` to drive the car, or `center` to set the differential while the autopilot drives. An
    episode lasts `seconds`, and a step lasts `ticks` simulation ticks. The agent observes the car's telemetry
    `channels`, and the road at each distance in `ahead_m`. An episode begins at `start`, which is `grid`,
    `random`, or a distance along the route in metres.

    Other keywords go to `Simulation`, except `laps` and `seed`, which are refused. A bad argument raises
    `InputError`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICK_HZ / _DEFAULT_TICKS}  # noqa: RUF012

    def __init__(
        self,
        *,
        agent: str = "driver",
        seconds: float = 60.0,
        ticks: int = _DEFAULT_TICKS,
        channels: Mapping[str, float] = CHANNELS,
        ahead_m: Sequence[float] = AHEAD_M,
        start: str | float = "grid",
        render_mode: str | None = None,
        **race: Any,
    ) -> None:
        self._agent = match_name("agent", agent, ACTIONS)
        if render_mode is not None:
            self.render_mode = match_name("render_mode", render_mode, self.metadata["render_modes"])
        for key, instead in (("laps", "seconds"), ("seed", "reset(seed=...)")):
            if key in race:
                raise InputError(f"an environment takes {instead} instead", key=key)
        own = {"seconds": seconds, "ticks": ticks, "channels": channels, "ahead_m": list(ahead_m)}
        self._arguments = validate(_EnvArguments, own)
        self.metadata = self.metadata | {"render_fps": TICK_HZ / self._arguments.ticks}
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
        self._start = _checked_start(start, self.sim.last_start_m)

    @property
    def _score(self) -> EpisodeScore:
        """The episode's score, which is kept in the simulation so that `load_state` restores it."""
        if _SCORE_NOTE not in self.sim.notes:
            self.sim.notes[_SCORE_NOTE] = EpisodeScore(self.sim, self._arguments.seconds)
        score: EpisodeScore = self.sim.notes[_SCORE_NOTE]
        return score

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Vector, dict[str, Any]]:
        """Start a new episode with this race `seed`. If None, a seed is derived from the last one given.

        The only option is `start`, which replaces the environment's own `start` for this episode.
        """
        start = self._start_from({} if options is None else options)
        super().reset(seed=seed)
        race_seed = int(self.np_random.integers(2**31)) if seed is None else seed
        if start == "random":
            start = self.np_random.uniform(0.0, self.sim.last_start_m)
        self.sim.restart(race_seed, None if start == "grid" else float(start))
        return self._observe(), self._info()

    def _start_from(self, options: object) -> str | float:
        if not isinstance(options, Mapping):
            raise InputError(f"expected a dict, not {quote(options)}", key="options")
        if unknown := [name for name in options if name != "start"]:
            raise InputError(unknown_name_message("option", str(unknown[0]), ["start"]), key="options")
        return _checked_start(options.get("start", self._start), self.sim.last_start_m)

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
        score = self._score
        frame = self.sim.step(controls, self._arguments.ticks)
        for fault in self.sim.faults:
            warnings.warn(f"a plugin has failed: {fault}", stacklevel=1)
        reward = score.reward(self.sim)
        terminated = bool(score.ending)
        truncated = not terminated and (frame["time"] >= self._arguments.seconds or self.sim.finished)
        return self._observe(), reward, terminated, truncated, self._info()

    def render(self) -> Any:
        """Return the game's view as an array of RGB pixels. With no `render_mode`, warn and return None."""
        if self.render_mode is None:
            warnings.warn('to render, make the environment with render_mode="rgb_array"', stacklevel=2)
            return None
        return self.sim.render()

    def close(self) -> None:
        """Release the images that `render` keeps."""
        self.sim.close()

    def _observe(self) -> Vector:
        return observe(self.sim, self._arguments.channels, self._arguments.ahead_m)

    def _info(self) -> dict[str, Any]:
        frame = self.sim.frame
        return {"time": frame["time"], "distance": frame["distance"], "ending": self._score.ending}
