"""Finding which joystick control a player is moving, and its readings at rest and at full travel."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from racer.api import clamp
from racer.game.preferences.wheel_setup import PEDALS, STEERING, JoystickBinding, WheelSetup

CENTRE = "centre"
"""The step after left and right, which is not an action."""
MIN_TURN, MIN_PRESS = 0.08, 0.3
"""Of an axis that runs from -1 to 1. A quarter turn of a 900 degree wheel is 0.2."""
HOLD_S, SETTLE_S = 1.0, 0.25
"""How long a wheel is held, and a released pedal is still, before its reading is taken."""
JITTER = 0.02
RELEASED_WITHIN = 0.2
"""The share of its travel that a pedal may be from where it began, and count as let go."""
TRUE_CENTRE_WITHIN = 0.03
"""A wheel that is centred by eye this near 0 is taken to be centred at 0."""
CENTRE_FROM, CENTRE_TO = 0.3, 0.7
"""The shares of the way from left lock to right between which a wheel's centre may be."""
SWITCH_TRAVEL = 0.9

Readings = Mapping[tuple[str, str], float]
"""By device and control."""


@dataclass
class _AxisTrace:
    """The readings of one axis since a step began."""

    start: float
    now: float
    still_at: float
    is_new: bool
    """It had not reported before the step began."""
    still_s: float = 0.0
    seen: set[float] = field(default_factory=set)

    def add(self, reading: float, seconds: float) -> None:
        self.now = reading
        self.seen |= {self.start, reading}
        moved = abs(reading - self.still_at) > JITTER
        self.still_at, self.still_s = (reading, 0.0) if moved else (self.still_at, self.still_s + seconds)
        if self.is_new and len(self.seen) == 2 and abs(reading) < JITTER and abs(self.start) > SWITCH_TRAVEL:
            # A switch that is wired as an axis. Its first report was its press, and this is its rest.
            self.start = reading

    @property
    def farthest(self) -> float:
        return max(self.seen, key=lambda reading: abs(reading - self.start))


class ControlFinder:
    """One step of a calibration: it watches every joystick until a control has been worked for `step`.

    Steering is turned and held. Any other axis is pressed and let go, and rests where it then settles.
    """

    def __init__(self, step: str, setup: WheelSetup, readings: Readings) -> None:
        self.step, self._before = step, dict(readings)
        self._left, self._right = (setup.controls.get(side) for side in STEERING)
        self._axes: dict[tuple[str, str], _AxisTrace] = {}
        self.progress = 0.0
        """How much of the step is done, 0..1."""
        self.candidate: JoystickBinding | None = None
        """The axis that is being moved, as it would be bound so far."""
        self.update(readings, 0.0)

    def update(self, readings: Readings, seconds: float) -> JoystickBinding | None:
        """Take the latest readings, and return the control once it is known."""
        before, self._before = self._before, dict(readings)
        self._axes = {key: trace for key, trace in self._axes.items() if key in readings}
        steers = self.step in (*STEERING, CENTRE)
        pressed = []
        for key, reading in readings.items():
            if key[1].startswith("axis"):
                fresh = _AxisTrace(reading, reading, reading, is_new=key not in before)
                self._axes.setdefault(key, fresh).add(reading, seconds)
            elif reading > before.get(key, 0.0) and (not steers or self._steers_with_hat(key[1])):
                pressed.append(JoystickBinding(device=key[0], control=key[1]))
        # Some levers and triggers also close a switch as they move, and the axis is the better control.
        if pressed and not (self.step in PEDALS and self._an_axis_is_pressed):
            return pressed[0]
        self.progress, self.candidate = 0.0, None
        return self._held() if steers else self._pressed_and_released()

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
            return (
                CENTRE_FROM < (trace.now - self._left.full) / (self._right.full - self._left.full) < CENTRE_TO
            )
        return trace.now * self._left.full < 0 and abs(trace.now) > MIN_TURN

    def _held(self) -> JoystickBinding | None:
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
        # A driver may offer pedals both apart and combined. The axis of its own has the longer travel.
        key = max(spans, key=spans.__getitem__, default=None)
        if key is None or spans[key] < MIN_PRESS:
            return None
        trace = self._axes[key]
        # One that first reported on its way down comes back past where it began.
        released = (trace.now - trace.start) / (trace.farthest - trace.start) < RELEASED_WITHIN
        self.progress = 0.5 + 0.5 * released * clamp(trace.still_s / SETTLE_S)
        self.candidate = JoystickBinding(device=key[0], control=key[1], rest=trace.start, full=trace.farthest)
        if self.progress < 1:
            return None
        rest, full = round(trace.now, 3), round(trace.farthest, 3)
        return JoystickBinding(device=key[0], control=key[1], rest=rest, full=full)


def centred(setup: WheelSetup, rest: float) -> WheelSetup:
    """A setup with its steering at rest at a reading. About a true centre, both locks are made equal."""
    reach = min(abs(setup.controls[side].full) for side in STEERING)
    for side in STEERING:
        binding = setup.controls[side]
        full = binding.full if rest else reach if binding.full > 0 else -reach
        setup = setup.bound(side, binding.model_copy(update={"rest": rest, "full": full}))
    return setup
