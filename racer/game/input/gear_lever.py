"""A player's choice between manual and automatic gears, and help for one who is stuck in the wrong gear."""

from collections.abc import Callable
from math import hypot
from typing import Literal, TypeAlias

from racer.game.preferences.control_names import UNBOUND
from racer.race.assists import Assists
from racer.vehicle.constants import DT
from racer.vehicle.vehicle import Vehicle

MANUAL_FOR_S = 5.0
"""Time after the last shift at which assists that return to automatic gears do so, in seconds."""
RETURN_AFTER_S = 0.4
"""Time in the wrong gear after which those assists return to automatic gears early, in seconds."""
HINT_AFTER_S = 1.2
"""Time in the wrong gear after which a player whose gears stay manual is shown a hint, in seconds."""
HINT_LINGERS_S = 1.5
"""Time for which a hint stays after its cause has gone, unless the player changes gear, in seconds."""
LIMITER_SHARE = 0.96
"""The share of the rev limit above which the engine counts as being on the limiter."""
BOGGED_SHARE = 0.4
"""The share of the rev limit below which the engine counts as bogged down, in any gear above first."""
STANDSTILL = 0.6
"""Speed below which a car counts as stopped, in m/s."""

Trouble: TypeAlias = Literal["limiter", "bogged", "neutral", "reversing", "stopped"]
_ADVICE: dict[Trouble, tuple[str, int, str]] = {
    "limiter": ("On the limiter", 1, "change up"),
    "bogged": ("Gear too high", -1, "change down"),
    "neutral": ("In neutral", 1, "first gear"),
    "reversing": ("In reverse", 1, "change up"),
    "stopped": ("Manual gears", -1, "down to reverse"),
}
"""For each kind of trouble: its name on screen, the shift that cures it, and the words for that shift."""
_SHIFT_ACTIONS = {1: "shift_up", -1: "shift_down"}


class GearLever:
    """Decides whether one player's gears are manual, and which of their shifts reach the gearbox.

    `label` returns the name of the player's control for an action.
    """

    def __init__(self, assists: Assists, label: Callable[[str], str]) -> None:
        self._assists = assists
        self._label = label
        self.manual = not assists.preset.automatic
        self._since_shift_s = 0.0
        self._trouble: Trouble | None = None
        self._trouble_s = 0.0
        self._hinted: Trouble | None = None
        self._hint_left_s = 0.0

    def update(self, vehicle: Vehicle, shift: int, wants_automatic: bool) -> int:
        """Take one tick's presses, and return the shift to make: +1, -1 or 0."""
        if shift and self._ignores(shift, vehicle):
            shift = 0
        self._since_shift_s += DT
        if shift or wants_automatic:
            self.manual = not wants_automatic
            self._since_shift_s = 0.0
            self._trouble = None
            self._hinted = None
        elif self.manual:
            self._watch(vehicle)
        return shift

    def hint(self) -> str:
        """Return a line that tells the player how to get out of the wrong gear, or "" if all is well."""
        if not self.manual or self._hinted is None:
            return ""
        name, shift, words = _ADVICE[self._hinted]
        pieces = [name, f"{self._label(_SHIFT_ACTIONS[shift])}: {words}"]
        if (automatic := self._label("automatic")) != UNBOUND:
            pieces.append(f"{automatic}: automatic")
        return "  ·  ".join(pieces)

    def _ignores(self, shift: int, vehicle: Vehicle) -> bool:
        """Return whether to drop a shift.

        Gears that return to automatic shift only between forward gears, and never up so early that the engine
        would bog down.
        """
        signals = vehicle.signals
        if self._assists.preset.back_to_automatic:
            if min(signals.gear, signals.gear + shift) < 1:
                return True
            if shift > 0:
                rpm = vehicle.rpm_after_shift(shift)
                return rpm is None or rpm < BOGGED_SHARE * signals.max_rpm
        return self._assists.refuses_shift(shift, vehicle)

    def _watch(self, vehicle: Vehicle) -> None:
        """Time any trouble with manual gears, and return to automatic or start a hint when it has lasted."""
        trouble = self._find_trouble(vehicle)
        self._trouble_s = self._trouble_s + DT if trouble and trouble == self._trouble else 0.0
        self._trouble = trouble
        if self._assists.preset.back_to_automatic:
            self.manual = self._since_shift_s < MANUAL_FOR_S and self._trouble_s < RETURN_AFTER_S
            return
        self._hint_left_s -= DT
        if trouble and self._trouble_s > HINT_AFTER_S:
            self._trouble_s = 0.0
            self._offer_help(trouble, vehicle)
        elif self._hint_left_s < 0:
            self._hinted = None

    def _offer_help(self, trouble: Trouble, vehicle: Vehicle) -> None:
        """Start a hint if a shift would cure `trouble`. With no control for that shift, go automatic."""
        _, shift, _ = _ADVICE[trouble]
        if vehicle.rpm_after_shift(shift) is None:
            return
        if self._label(_SHIFT_ACTIONS[shift]) == UNBOUND:
            self.manual = False
        else:
            self._hinted = trouble
            self._hint_left_s = HINT_LINGERS_S

    def _find_trouble(self, vehicle: Vehicle) -> Trouble | None:
        """Return what is wrong with the gear for the pedals that the player is pressing, if anything."""
        signals = vehicle.signals
        pedals = vehicle.controls
        if vehicle.held or pedals.clutch > 0 or "gearbox" not in vehicle.spec.parts:
            return None
        if pedals.throttle == 0:
            # A player who began with automatic gears expects the brake to reverse the car.
            stopped = pedals.brake > 0 and hypot(vehicle.vx, vehicle.vy) < STANDSTILL
            return "stopped" if stopped and self._assists.preset.automatic else None
        if signals.gear == 0:
            return "neutral"
        if signals.rpm > LIMITER_SHARE * signals.max_rpm:
            return "limiter" if signals.gear > 0 else "reversing"
        if signals.gear > 1 and signals.rpm < BOGGED_SHARE * signals.max_rpm:
            return "bogged"
        return None
