"""The driver that turns a person's keyboard, gamepad or wheel input into a car's controls.

A key is only on or off, so it moves a pedal or the steering gradually. An analogue axis is followed almost at
once.
"""

from collections.abc import Callable, Container
from math import hypot

from racer.api import Controls, approach
from racer.game.input.gear_lever import STANDSTILL, GearLever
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
ROLLING_BACK = 7.0
"""Highest backward speed at which pressing the brake selects reverse, in m/s. Any faster, it brakes."""
SIDEWAYS = 1.0
"""Sideways speed above which a car is sliding and not rolling back, in m/s."""
REVERSE_AFTER_S = 0.2
PEDALS_AND_STEERING = ("accelerate", "brake", "left", "right")
_GRADUAL = (*PEDALS_AND_STEERING, "handbrake", "clutch")


def _direction(tapped: Container[str], up: str, down: str) -> int:
    """Return 1 if only the action `up` was tapped, -1 if only `down` was, and otherwise 0."""
    if up in tapped:
        return 0 if down in tapped else 1
    return -1 if down in tapped else 0


class PlayerDriver(Driver):
    """Turns one player's keys, gamepad or wheel into a car's controls.

    The bindings table has a column of keys for each player. In split screen, `number` is the player, from 0
    to 3, who uses that column and one pad. If `number` is None, the player is alone, and can use the first
    two columns and every pad.
    """

    is_person = True

    def __init__(
        self, input_state: InputState, settings: Callable[[], Settings], number: int | None = None
    ) -> None:
        self._input = input_state
        self._settings = settings
        self._number = number
        self._columns = SOLO_COLUMNS if number is None else (number,)
        self.own_slot = number
        """The slot of this player's gamepad, or None if the player may use every pad."""
        self._last_presses: dict[str, Press] = {}
        """The most recent press for each pedal and steering action."""
        self.pad: int | None = None
        """The slot of the pad that made this player's last driving press, or None if a key did."""
        self._on_keys = False
        self.busy_keys: Container[str] = ()
        """Keys to ignore for driving, because something else such as the garage is using them."""
        self.busy_buttons: Container[str] = ()
        """Pad buttons to ignore for driving, because something else such as the garage is using them."""
        self.reset(settings().assists)

    def reset(self, assists: str) -> None:
        """Reset the controls for a new race, with the assists preset named `assists`."""
        self.choose_assists(assists)
        self._last = Controls()
        self._tapped: set[str] = set()
        self._reverse = False
        self._was_stopping = False
        self._standing_s = 0.0

    def choose_assists(self, assists: str) -> None:
        """Switch to the assists preset named `assists`."""
        self._assists = Assists(assists)
        self.gears = GearLever(self._assists, self.label)

    def action_of(self, press: Press) -> str:
        """Return the driving action that `press` triggers for this player, or "" if there is none."""
        action, column = self._settings().bindings.find(press.control, press.pad is not None)
        mine = column in self._columns if press.pad is None else self.own_slot in (None, press.pad)
        return action if mine and action in DRIVING else ""

    def tap(self, press: Press) -> None:
        """Record a press, so that even a very short one takes effect for one tick."""
        if action := self.action_of(press):
            self.pad = press.pad
            self._on_keys = press.pad is None
            if action in PEDALS_AND_STEERING:
                self._last_presses[action] = press
            is_analogue = press.on_wheel or press.control in ANALOGUE
            if not (is_analogue and action in _GRADUAL):
                self._tapped.add(action)

    def label(self, action: str, every: bool = False) -> str:
        """Return the display name of an action's control on the device that this player is using.

        If `every` is true and the action has several keys, name them all.
        """
        bindings = self._settings().bindings
        if self._number is None:
            slot = self._input.last_slot
        elif self._on_keys:
            slot = None
        else:
            slot = self.own_slot
        if label := self._input.device_label(bindings, action, slot):
            return label
        controls = bindings.table[action]
        columns = self._columns if action in DRIVING else (0,)
        keys = [self._input.labels.key(controls[column]) for column in columns if controls[column]]
        if not keys:
            return UNBOUND
        return " or ".join(keys) if every else keys[0]

    @property
    def driving_with(self) -> list[Press]:
        """The presses that show which controls the player has been driving with.

        There is at most one each for accelerate, brake, left and right: the most recent.
        """
        return list(self._last_presses.values())

    def forget_driving_with(self) -> None:
        """Clear `driving_with`. Call this when the player has changed to other controls."""
        self._last_presses.clear()

    def is_holding(self, action: str) -> bool:
        """Return whether the player is holding down the control for `action`."""
        return self._read(action)[0] > 0.5

    def forget_taps(self) -> None:
        """Discard pending presses, such as those made while the car was not being driven."""
        self._tapped.clear()

    def _read(self, action: str) -> tuple[float, bool]:
        """Return how far an action's control is pressed, from 0 to 1, and whether the input is analogue."""
        settings = self._settings()
        controls = settings.bindings.table[action]
        keys = self._input.keys
        if action in self._tapped:
            return 1.0, False
        for column in self._columns:
            if controls[column] in keys and controls[column] not in self.busy_keys:
                return 1.0, False
        pads = (pad for slot, pad in self._input.pads.slots.items() if self.own_slot in (None, slot))
        return max((self._read_pad(pad, action, settings) for pad in pads), default=(0.0, False))

    def _read_pad(self, pad: Pad, action: str, settings: Settings) -> tuple[float, bool]:
        if isinstance(pad, SteeringWheel):
            busy = self.busy_buttons and pad.menu_action(WHEEL_PREFIX + action) not in ("", "back")
            return (0.0, False) if busy else pad.read(action, settings)
        control = settings.bindings.table[action][PAD_COLUMN]
        travel = 0.0 if control in self.busy_buttons else pad.travel.get(control, 0.0)
        return past_dead_zone(control, travel, settings) if control in ANALOGUE else (travel, False)

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Return the car's controls for this tick, each ramped towards the player's input."""
        last = self._last
        tapped = self._tapped
        read = self._read
        asked_shift = _direction(tapped, "shift_up", "shift_down")
        shift = self.gears.update(competitor.vehicle, asked_shift, "automatic" in tapped)
        shifts_by_hand = self.gears.manual and "gearbox" in competitor.vehicle.spec.parts
        go, go_is_analogue = read("accelerate")
        stop, stop_is_analogue = read("brake")
        may_reverse = race.time >= 0 and not shifts_by_hand
        self._choose_direction(competitor.vehicle, go > 0, stop > 0, may_reverse)
        if self._reverse:
            go, stop = stop, go
            go_is_analogue, stop_is_analogue = stop_is_analogue, go_is_analogue
        dial_index = last.dial_index
        if "next_dial" in tapped:
            dial_index += 1
        travel = HALF_PEDAL if read("half_pedal")[0] else 1.0
        swapped = self._reverse != last.reverse
        self._last = Controls(
            throttle=ramp_pedal(0.0 if swapped else last.throttle, go * travel, go_is_analogue),
            brake=ramp_pedal(last.brake, stop * travel, stop_is_analogue),
            steer=ramp_steering(last.steer, read("left"), read("right")),
            handbrake=approach(last.handbrake, read("handbrake")[0], DT / LEVER_S),
            clutch=approach(last.clutch, read("clutch")[0], DT / LEVER_S),
            reverse=self._reverse,
            manual=self.gears.manual,
            shift=shift,
            dial=_direction(tapped, "dial_up", "dial_down"),
            rescue="rescue" in tapped,
            dial_index=dial_index,
        )
        tapped.clear()
        return self._assists.apply(self._last, competitor.vehicle)

    def _choose_direction(self, vehicle: Vehicle, go: bool, stop: bool, may_reverse: bool) -> None:
        """Switch between forward and reverse.

        Reverse is selected by holding the brake at a standstill, or by pressing it while rolling slowly back.
        In a slide or a spin, the brake only brakes.
        """
        just_braked = stop and not self._was_stopping
        self._was_stopping = stop
        standing = stop and not go and hypot(vehicle.vx, vehicle.vy) < STANDSTILL
        self._standing_s = self._standing_s + DT if standing else 0.0
        rolling_back = -ROLLING_BACK < vehicle.speed < -STANDSTILL and abs(vehicle.side_speed) < SIDEWAYS
        if not may_reverse or (go and not stop and vehicle.speed > -2 * STANDSTILL):
            self._reverse = False
        elif self._standing_s > REVERSE_AFTER_S or (just_braked and rolling_back):
            self._reverse = True
        elif vehicle.speed > 4 * STANDSTILL:
            self._reverse = False
