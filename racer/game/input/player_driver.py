"""A driver made of a person's keys and pad or wheel. Keys are on or off, so they ramp; axes do not."""

from collections.abc import Callable, Container
from math import hypot

from racer.api import Controls, approach
from racer.game.input.pads import Pad
from racer.game.input.presses import InputState, Press
from racer.game.input.response import LEVER_S, past_dead_zone, ramp_pedal, ramp_steering
from racer.game.input.wheels import SteeringWheel
from racer.game.preferences.bindings import DRIVING, PAD_COLUMN, SOLO_COLUMNS, WHEEL_PREFIX
from racer.game.preferences.control_names import ANALOGUE, UNBOUND
from racer.game.preferences.settings import Settings
from racer.race.assists import Assists
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from racer.vehicle.constants import DT
from racer.vehicle.vehicle import Vehicle

HALF_PEDAL = 0.5
STANDSTILL = 0.6
"""m/s."""
REVERSE_AFTER_S = 0.2
PEDALS_AND_STEERING = ("accelerate", "brake", "left", "right")
_GRADUAL = (*PEDALS_AND_STEERING, "handbrake", "clutch")


class PlayerDriver(Driver):
    """One player's keys and pad, as a driver.

    Player `number` (0 to 3) has that key of each action, and one pad. None has two keys and every pad.
    """

    is_person = True

    def __init__(
        self, input_state: InputState, settings: Callable[[], Settings], number: int | None = None
    ) -> None:
        self._input, self._settings, self._number = input_state, settings, number
        self._columns = SOLO_COLUMNS if number is None else (number,)
        self.own_slot = number
        """The slot of this player's pad, or None for every pad."""
        self._last_presses: dict[str, Press] = {}
        """What the pedals and the steering were last worked with."""
        self.pad: int | None = None
        """The slot of the pad that is being driven with, if the last press was on one."""
        self._on_keys = False
        self.busy_keys: Container[str] = ()
        self.busy_buttons: Container[str] = ()
        """These are in use for something else."""
        self.reset(settings().assists)

    def reset(self, assists: str) -> None:
        """Start a new race."""
        self.choose_assists(assists)
        self._last = Controls()
        self._tapped: set[str] = set()
        self._reverse = self._was_stopping = False
        self._standing_s = 0.0

    def choose_assists(self, assists: str) -> None:
        """Take another preset."""
        self._assists = Assists(assists)
        self._manual = not self._assists.preset.automatic

    def action_of(self, press: Press) -> str:
        """The driving action that a press is for this player, or ""."""
        action, column = self._settings().bindings.find(press.control, press.pad is not None)
        mine = column in self._columns if press.pad is None else self.own_slot in (None, press.pad)
        return action if mine and action in DRIVING else ""

    def tap(self, press: Press) -> None:
        """Take a press. Even the shortest counts for one tick."""
        if action := self.action_of(press):
            self.pad, self._on_keys = press.pad, press.pad is None
            if action in PEDALS_AND_STEERING:
                self._last_presses[action] = press
            if not (press.on_wheel or press.control in ANALOGUE) or action not in _GRADUAL:
                self._tapped.add(action)

    def label(self, action: str, every: bool = False) -> str:
        """The control for an action, on what this player is using; or `every` one."""
        controls, labels = self._settings().bindings.table[action], self._input.labels
        slot = self._input.last_slot if self._number is None else None if self._on_keys else self.own_slot
        if label := self._input.device_label(self._settings().bindings, action, slot):
            return label
        keys = [
            labels.key(controls[c]) for c in (self._columns if action in DRIVING else (0,)) if controls[c]
        ]
        return " or ".join(keys if every else keys[:1]) or UNBOUND

    @property
    def driving_with(self) -> list[Press]:
        """The last press of each pedal and of each way of steering."""
        return list(self._last_presses.values())

    def forget_driving_with(self) -> None:
        """Start `driving_with` afresh, because the player has changed to other controls."""
        self._last_presses.clear()

    def holds(self, action: str) -> bool:
        """Whether an action's key or button is down."""
        return self._read(action)[0] > 0.5

    def forget_taps(self) -> None:
        """Drop the presses that were made while the car was not being driven."""
        self._tapped.clear()

    def _read(self, action: str) -> tuple[float, bool]:
        """How far an action is pressed, and whether that is by a stick or a trigger."""
        settings = self._settings()
        controls, keys = settings.bindings.table[action], self._input.keys
        if action in self._tapped or any(
            controls[column] in keys and controls[column] not in self.busy_keys for column in self._columns
        ):
            return 1.0, False
        own = (pad for slot, pad in self._input.pads.slots.items() if self.own_slot in (None, slot))
        return max((self._read_pad(pad, action, settings) for pad in own), default=(0.0, False))

    def _read_pad(self, pad: Pad, action: str, settings: Settings) -> tuple[float, bool]:
        if isinstance(pad, SteeringWheel):
            busy = self.busy_buttons and pad.menu_action(WHEEL_PREFIX + action) not in ("", "back")
            return (0.0, False) if busy else pad.read(action, settings)
        control = settings.bindings.table[action][PAD_COLUMN]
        travel = 0.0 if control in self.busy_buttons else pad.travel.get(control, 0.0)
        return past_dead_zone(control, travel, settings) if control in ANALOGUE else (travel, False)

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Move each control one tick toward what is asked."""
        last, tapped, read = self._last, self._tapped, self._read
        shift = ("shift_up" in tapped) - ("shift_down" in tapped)
        self._manual = (self._manual or shift != 0) and "automatic" not in tapped
        geared = "gearbox" in competitor.vehicle.spec.parts
        go, stop = read("accelerate"), read("brake")
        self._choose_direction(
            competitor.vehicle, go[0] > 0, stop[0] > 0, race.time >= 0 and not (self._manual and geared)
        )
        if self._reverse:
            go, stop = stop, go
        travel = HALF_PEDAL if read("half_pedal")[0] else 1.0
        swapped = self._reverse != last.reverse
        self._last = Controls(
            throttle=ramp_pedal(0.0 if swapped else last.throttle, go[0] * travel, go[1]),
            brake=ramp_pedal(last.brake, stop[0] * travel, stop[1]),
            steer=ramp_steering(last.steer, read("left"), read("right")),
            handbrake=approach(last.handbrake, read("handbrake")[0], DT / LEVER_S),
            clutch=approach(last.clutch, read("clutch")[0], DT / LEVER_S),
            reverse=self._reverse,
            manual=self._manual,
            shift=shift,
            dial=("dial_up" in tapped) - ("dial_down" in tapped),
            rescue="rescue" in tapped,
            dial_index=last.dial_index + ("next_dial" in tapped),
        )
        tapped.clear()
        return self._assists.apply(self._last, competitor.vehicle)

    def _choose_direction(self, vehicle: Vehicle, go: bool, stop: bool, allowed: bool) -> None:
        """Choose forward or reverse.

        Brake held at a standstill reverses, and so does a fresh press while rolling back.
        """
        fresh, self._was_stopping = stop and not self._was_stopping, stop
        standing = stop and not go and hypot(vehicle.vx, vehicle.vy) < STANDSTILL
        self._standing_s = self._standing_s + DT if standing else 0.0
        if not allowed or (go and not stop and vehicle.speed > -2 * STANDSTILL):
            self._reverse = False
        elif self._standing_s > REVERSE_AFTER_S or (fresh and vehicle.speed < -STANDSTILL):
            self._reverse = True
        elif vehicle.speed > 4 * STANDSTILL:
            self._reverse = False
