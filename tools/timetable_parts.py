"""Parts that follow a timetable: their commands depend only on the time elapsed or the distance covered."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from racer.api import (
    LOCKED_NM,
    POSITIONS,
    ControllerCommand,
    DiffCommand,
    Part,
    PartSpec,
    Signals,
    ThrottleCommand,
)
from racer.api.parts import Controller, Differential, ThrottleMap
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge

Outputs = Mapping[str, float]
"""The value of each output, by name."""
Step = Mapping[str, Outputs]
"""The outputs of the part at each position, for one step of a timetable."""

_BRAKE_NM = (0, 100, 250, 500, 900, 1500)
_BRAKES = ("brake_fl_nm", "brake_fr_nm", "brake_rl_nm", "brake_rr_nm")
LEVELS: dict[str, tuple[float, ...]] = {
    "capacity_nm": (0, 20, 45, 100, 200, 300, 450, 700, 1200, LOCKED_NM),
    "speed_ratio": (1, 0.5, 0.75, 0.9, 1.1, 1.33, 2),
    "split": (0.5, 0, 0.25, 0.75, 1),
    "disconnect": (0, 1),
    "declutch": (0, 1),
    "demand": (1, 0.8, 0.6, 0.4, 0.2, 0),
    "torque_cut": (0, 0.2, 0.4, 0.6, 0.8),
    "rear_steer": (0, -0.25, -0.1, -0.03, 0.03, 0.1, 0.25),
    "brake_front_nm": _BRAKE_NM,
    **dict.fromkeys(_BRAKES, _BRAKE_NM),
}
"""The values of each output that a coarse search tries. The first one is the output's default."""


@dataclass(frozen=True)
class Timetable:
    """Commands that are constant between switch points."""

    clock: str
    """The unit of the switch points: "s" for elapsed time, or "m" for the integral of the car's speed."""
    switches: tuple[float, ...]
    """The switch points, in ascending order."""
    steps: tuple[Step, ...]
    """The outputs before the first switch point, and after each one."""

    def __str__(self) -> str:
        words = [_step_in_words(self.steps[0])]
        for switch, step in zip(self.switches, self.steps[1:], strict=True):
            words.append(f"from {switch:.1f} {self.clock} {_step_in_words(step)}")
        return "; ".join(words)


def _step_in_words(step: Step) -> str:
    words = [f"{at}.{name}={value:.3g}" for at, outputs in step.items() for name, value in outputs.items()]
    return " ".join(words) or "nothing"


def _differential_command(outputs: Outputs) -> DiffCommand:
    return DiffCommand(
        lock=0.5,
        capacity_nm=outputs.get("capacity_nm", 0.0),
        speed_ratio=outputs.get("speed_ratio", 1.0),
        split=outputs.get("split", 0.5),
        disconnect=outputs.get("disconnect", 0.0) > 0.5,
        declutch=outputs.get("declutch", 0.0) > 0.5,
    )


def _controller_command(outputs: Outputs) -> ControllerCommand:
    front_nm = outputs.get("brake_front_nm", 0.0)
    fl, fr, rl, rr = (outputs.get(name, 0.0) for name in _BRAKES)
    return ControllerCommand(
        brake_nm=(fl + front_nm, fr + front_nm, rl, rr),
        torque_cut=outputs.get("torque_cut", 0.0),
        rear_steer=outputs.get("rear_steer", 0.0),
    )


def _throttle_command(outputs: Outputs) -> ThrottleCommand:
    return ThrottleCommand(demand=outputs.get("demand", 1.0))


_SLOTS: dict[str, tuple[type[Part], Callable[[Outputs], object]]] = {
    "differential": (Differential, _differential_command),
    "controller": (Controller, _controller_command),
    "throttle": (ThrottleMap, _throttle_command),
}


class TimetablePart(Part):
    """A part that gives `commands[n]` once it has passed n of its timetable's switch points."""

    timetable: ClassVar[Timetable]
    commands: ClassVar[list[object]]

    def reset(self) -> None:
        self.elapsed = 0.0

    def update(self, signals: Signals, dt: float) -> Any:
        self.elapsed += signals.speed * dt if self.timetable.clock == "m" else dt
        return self.commands[bisect_right(self.timetable.switches, self.elapsed)]


def free_outputs(challenge: Challenge) -> dict[str, list[str]]:
    """Return the outputs that a part may use at each position where the challenge allows any part."""
    allowed = challenge.file.commands
    controller: list[str] = [name for name in ("torque_cut", "rear_steer") if name in allowed]
    if "brake_nm" in allowed:
        controller += ["brake_front_nm", *_BRAKES]
    by_slot = {
        "differential": ["capacity_nm", "speed_ratio"],
        "controller": controller,
        "throttle": ["demand"],
    }
    free = [name for name in challenge.regulations.free if POSITIONS.get(name) in by_slot]
    outputs = {position: by_slot[POSITIONS[position]] for position in free}
    if "center" in outputs:
        outputs["center"] = ["capacity_nm", "split", "disconnect", "declutch", "speed_ratio"]
    return outputs


def timetable_attempt(challenge: Challenge, timetable: Timetable) -> Attempt:
    """Return an attempt with parts that follow `timetable`. They replace those of the previous call."""
    parts = {}
    for position in timetable.steps[0]:
        slot = POSITIONS[position]
        base, command_for = _SLOTS[slot]
        commands = [command_for(step[position]) for step in timetable.steps]
        cls = type("Scheduled", (TimetablePart, base), {"timetable": timetable, "commands": commands})
        spec = PartSpec(id=f"timetable_{position}", slot=slot, cls=cls)
        challenge.catalog.parts[spec.id] = spec
        parts[position] = spec.id
    return Attempt(challenge, {"parts": parts})
