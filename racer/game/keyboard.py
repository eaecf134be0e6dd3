"""A driver made of keys. They are on or off, so the controls ramp."""

from math import hypot

from racer.api import Controls, approach
from racer.catalog.catalog import defaults
from racer.game.keys import ACTIONS, BINDINGS
from racer.race.assists import Assists
from racer.race.race import Race
from racer.race.racer import Racer
from racer.vehicle.vehicle import DT, Vehicle

STEER_ON_S, STEER_OFF_S = 0.25, 0.1
PEDAL_ON_S, PEDAL_OFF_S = 0.18, 0.08
LEVER_S = 0.05
HALF_PEDAL = 0.5
STANDSTILL = 0.6
"""m/s."""
REVERSE_AFTER_S = 0.2


class KeyboardDriver:
    """Tell it of each key that goes down or up."""

    def __init__(self) -> None:
        self._down: set[int] = set()
        self.reset(defaults().assists)

    def reset(self, assists: str) -> None:
        """Start a new race. Keys that are down stay down."""
        self._assists = Assists(assists)
        self._manual = not self._assists.preset.automatic
        self._last = Controls()
        self._tapped: set[str] = set()
        self._reverse = False
        self._standing_s = 0.0

    def press(self, scancode: int) -> None:
        """A key went down. Even the shortest tap counts for one tick."""
        self._down.add(scancode)
        if scancode in ACTIONS:
            self._tapped.add(ACTIONS[scancode])

    def release(self, scancode: int) -> None:
        """A key came up."""
        self._down.discard(scancode)

    def release_all(self) -> None:
        """The window will hear no more of the keys that are down."""
        self._down.clear()

    def _held(self, action: str) -> bool:
        return action in self._tapped or not self._down.isdisjoint(BINDINGS[action])

    def drive(self, racer: Racer, race: Race) -> Controls:
        """Move each control one tick toward what the keys ask."""
        last, held = self._last, self._held
        shift = ("shift_up" in self._tapped) - ("shift_down" in self._tapped)
        self._manual = (self._manual or shift != 0) and "automatic" not in self._tapped
        geared = "gearbox" in racer.vehicle.fittings
        go, stop = held("accelerate"), held("brake")
        self._choose_direction(racer.vehicle, go, stop, race.time >= 0 and not (self._manual and geared))
        if self._reverse:
            go, stop = stop, go
        travel = HALF_PEDAL if held("half_pedal") else 1.0
        swapped = self._reverse != last.reverse
        self._last = Controls(
            throttle=_pedal(0.0 if swapped else last.throttle, go * travel),
            brake=_pedal(last.brake, stop * travel),
            steer=_steer(last.steer, held("left") - held("right")),
            handbrake=approach(last.handbrake, held("handbrake"), DT / LEVER_S) + 0.0,
            clutch=approach(last.clutch, held("clutch"), DT / LEVER_S) + 0.0,
            reverse=self._reverse,
            manual=self._manual,
            shift=shift,
            dial=("dial_up" in self._tapped) - ("dial_down" in self._tapped),
            dial_index=last.dial_index + ("next_dial" in self._tapped),
        )
        self._tapped.clear()
        return self._assists.apply(self._last, racer.vehicle)

    def _choose_direction(self, vehicle: Vehicle, go: bool, stop: bool, allowed: bool) -> None:
        """Brake held at a standstill reverses, and so does a fresh press while rolling back."""
        standing = stop and not go and hypot(vehicle.vx, vehicle.vy) < STANDSTILL
        self._standing_s = self._standing_s + DT if standing else 0.0
        if not allowed or (go and not stop and vehicle.speed > -2 * STANDSTILL):
            self._reverse = False
        elif self._standing_s > REVERSE_AFTER_S or ("brake" in self._tapped and vehicle.speed < -STANDSTILL):
            self._reverse = True
        elif vehicle.speed > 4 * STANDSTILL:
            self._reverse = False


def _pedal(now: float, wanted: float) -> float:
    return approach(now, wanted, DT / (PEDAL_ON_S if wanted > now else PEDAL_OFF_S))


def _steer(now: float, wanted: int) -> float:
    if now and now * wanted <= 0:
        return approach(now, 0.0, DT / STEER_OFF_S)
    return approach(now, float(wanted), DT / STEER_ON_S)
