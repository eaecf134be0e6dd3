"""Detects which joystick control a player is moving, and its readings at rest and at full travel."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from racer.api import clamp
from racer.game.preferences.wheel_setup import PEDALS, STEERING, JoystickBinding, WheelSetup

CENTRE = "centre"
"""Name of the calibration step that finds a steering wheel's centre.

The other steps are named after the action that they bind, such as "brake".
"""
MIN_TURN = 0.08
"""Smallest axis movement that calibration accepts as steering, where the axis spans -1 to 1.

For comparison, a quarter turn of a 900° wheel moves the axis by 0.2.
"""
MIN_PRESS = 0.3
"""Minimum movement that counts as a pedal press, on an axis that spans -1 to 1."""
HOLD_S = 1.0
"""Time for which a wheel must be held still before its reading is taken, in seconds."""
SETTLE_S = 0.25
"""Time for which a released pedal must be still before its reading is taken, in seconds."""
JITTER = 0.02
"""Largest change in an axis reading that is treated as noise."""
RELEASED_WITHIN = 0.2
"""How near a pedal must return to its starting position to count as released in calibration.

It is a fraction of the furthest distance that the pedal was pressed.
"""
TRUE_CENTRE_WITHIN = 0.03
"""A steering wheel's measured centre is rounded to 0 if its axis reading is closer to 0 than this.

The player centres the wheel by eye, so a small offset is taken to be an error.
"""
CENTRE_FROM, CENTRE_TO = 0.3, 0.7
"""Range in which a wheel's centre must lie, as fractions of the way from left lock to right lock."""
SWITCH_TRAVEL = 0.9
"""Axis reading beyond which calibration suspects an on/off switch that is wired as an axis.

If an axis first reads further from 0 than this and then jumps to 0, the first reading was the press, and 0 is
the rest position.
"""

Readings = Mapping[tuple[str, str], float]
"""Joystick readings, keyed by (device name, control name)."""


@dataclass
class _AxisTrace:
    """The history of one joystick axis since the current calibration step began."""

    start: float
    now: float
    still_at: float
    is_new: bool
    """Whether the axis sent its first reading after the calibration step began."""
    still_s: float = 0.0
    seen: set[float] = field(default_factory=set)

    def add(self, reading: float, seconds: float) -> None:
        self.now = reading
        self.seen |= {self.start, reading}
        if abs(reading - self.still_at) > JITTER:
            self.still_at = reading
            self.still_s = 0.0
        else:
            self.still_s += seconds
        if self.is_new and len(self.seen) == 2 and abs(reading) < JITTER and abs(self.start) > SWITCH_TRAVEL:
            # A switch wired as an axis: the first reading was the press, and this one is the rest position.
            self.start = reading

    @property
    def farthest(self) -> float:
        return max(self.seen, key=lambda reading: abs(reading - self.start))


class ControlFinder:
    """Finds which joystick control the player moves during one step of steering wheel calibration.

    `step` is usually the action being bound, such as "brake". A steering axis must be turned and held. Any
    other axis must be pressed and released, and the reading at which it settles becomes its rest position.
    """

    def __init__(self, step: str, setup: WheelSetup, readings: Readings) -> None:
        self.step = step
        self._before = dict(readings)
        self._left = setup.controls.get("left")
        self._right = setup.controls.get("right")
        self._axes: dict[tuple[str, str], _AxisTrace] = {}
        self.progress = 0.0
        """Fraction of the calibration step that is complete, from 0 to 1."""
        self.candidate: JoystickBinding | None = None
        """Provisional binding for the axis that the player is moving, or None."""
        self.update(readings, 0.0)

    def update(self, readings: Readings, seconds: float) -> JoystickBinding | None:
        """Process the latest joystick readings, taken `seconds` after the previous ones.

        Return the binding for the control that the player used, or None if the step is not complete yet.
        """
        before = self._before
        self._before = dict(readings)
        self._axes = {key: trace for key, trace in self._axes.items() if key in readings}
        steers = self.step in (*STEERING, CENTRE)
        pressed = []
        for key, reading in readings.items():
            device, control = key
            if control.startswith("axis"):
                new_trace = _AxisTrace(reading, reading, reading, is_new=key not in before)
                self._axes.setdefault(key, new_trace).add(reading, seconds)
            elif reading > before.get(key, 0.0) and (not steers or self._steers_with_hat(control)):
                pressed.append(JoystickBinding(device=device, control=control))
        # Some levers and triggers also close a switch as they move, and the axis is the better control.
        if pressed and not (self.step in PEDALS and self._an_axis_is_pressed):
            return pressed[0]
        self.progress = 0.0
        self.candidate = None
        return self._turned_and_held() if steers else self._pressed_and_released()

    @property
    def _an_axis_is_pressed(self) -> bool:
        free = (trace for key, trace in self._axes.items() if not self._is_steering(key))
        return any(abs(trace.now - trace.start) > 2 * JITTER for trace in free)

    def _steers_with_hat(self, control: str) -> bool:
        on_axis = self.step != "left" and self._left is not None and self._left.is_axis
        return control.startswith("hat") and not on_axis

    def _is_steering(self, key: tuple[str, str]) -> bool:
        return self._left is not None and key == self._left.source[:2]

    def _in_position(self, key: tuple[str, str], trace: _AxisTrace) -> bool:
        if self.step == "left":
            return min(abs(trace.now - trace.start), abs(trace.now)) > MIN_TURN
        if not (self._left and self._is_steering(key)):
            return False
        if self.step == CENTRE and self._right:
            share = (trace.now - self._left.full) / (self._right.full - self._left.full)
            return CENTRE_FROM < share < CENTRE_TO
        return trace.now * self._left.full < 0 and abs(trace.now) > MIN_TURN

    def _turned_and_held(self) -> JoystickBinding | None:
        placed = [(key, trace) for key, trace in self._axes.items() if self._in_position(key, trace)]
        if not placed:
            return None
        (device, control), trace = max(placed, key=lambda item: abs(item[1].now - item[1].start))
        self.progress = clamp(trace.still_s / HOLD_S)
        if self.step != CENTRE:
            self.candidate = JoystickBinding(device=device, control=control, full=round(trace.now, 3))
        if self.progress < 1:
            return None
        if self.step == CENTRE:
            rest = 0.0 if abs(trace.now) < TRUE_CENTRE_WITHIN else round(trace.now, 3)
            return JoystickBinding(device=device, control=control, rest=rest)
        return self.candidate

    def _pressed_and_released(self) -> JoystickBinding | None:
        spans = {
            key: abs(trace.farthest - trace.start)
            for key, trace in self._axes.items()
            if not self._is_steering(key)
        }
        # A device driver may report pedals both separately and combined. The separate axis travels further.
        key = max(spans, key=spans.__getitem__, default=None)
        if key is None or spans[key] < MIN_PRESS:
            return None
        trace = self._axes[key]
        # The share is negative if the pedal's first reading came when it was already part of the way down.
        released = (trace.now - trace.start) / (trace.farthest - trace.start) < RELEASED_WITHIN
        self.progress = 0.5
        if released:
            self.progress += 0.5 * clamp(trace.still_s / SETTLE_S)
        device, control = key
        self.candidate = JoystickBinding(
            device=device, control=control, rest=trace.start, full=trace.farthest
        )
        if self.progress < 1:
            return None
        rest, full = round(trace.now, 3), round(trace.farthest, 3)
        return JoystickBinding(device=device, control=control, rest=rest, full=full)


def centred(setup: WheelSetup, rest: float) -> WheelSetup:
    """Return a copy of `setup` in which the axis reading `rest` means steering straight ahead.

    If `rest` is 0, left and right are also made symmetrical: both reach full lock at the smaller of their two
    calibrated distances from the centre.
    """
    reach = min(abs(setup.controls[side].full) for side in STEERING)
    for side in STEERING:
        binding = setup.controls[side]
        if rest:
            full = binding.full
        elif binding.full > 0:
            full = reach
        else:
            full = -reach
        setup = setup.bound(side, binding.model_copy(update={"rest": rest, "full": full}))
    return setup
