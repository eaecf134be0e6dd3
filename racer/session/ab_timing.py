"""Lap timing for setups A and B."""

from racer.api import RaceEvent
from racer.race.race import Race
from racer.session.lap_trace import LapTrace
from racer.session.observer import Observer
from racer.session.setup_slot import SetupSlot
from racer.vehicle.car_spec import CarSpec

FLIP_GRACE_S = 2.0
"""A lap still counts for a setup that was put on this soon after the line."""


class AbTiming(Observer):
    """The best lap of each setup. A lap counts only if all of it was driven on one setup, with no fault."""

    def __init__(self, race: Race, slot: SetupSlot) -> None:
        self._race, self._player = race, race.player
        self._lap, self._lap_started, self._laps = LapTrace(), 0.0, 0
        self._lap_spec: CarSpec | None = None
        self.use(slot, race.player.vehicle.spec, fully_applied=True)

    def use(self, slot: SetupSlot, spec: CarSpec, fully_applied: bool) -> None:
        """Time `slot` from now on. It resolves to `spec`, part of which may be waiting for a restart."""
        self._slot, self._spec, self._fully_applied = slot, spec, fully_applied
        if self._race.time - self._player.lap_started < FLIP_GRACE_S:
            self._lap_spec = self._player.vehicle.spec
        if slot.timed != spec:
            slot.best = None

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Follow the lap, and keep it once it ends if it is the setup's best."""
        player, slot, route = self._player, self._slot, self._race.level.route
        if route is None:
            return
        vehicle = player.vehicle
        if self._lap_spec is not vehicle.spec and self._lap_spec != vehicle.spec:
            self._lap_spec = None
        if player.lap_started != self._lap_started:
            valid = self._fully_applied and not any(host.failed for host in vehicle.hosts.values())
            if len(player.laps) > self._laps and self._lap_spec and valid:
                self._lap.add(route.length + 1e-6, player.laps[-1])
                if slot.best is None or self._lap.time < slot.best.time:
                    slot.best, slot.timed = self._lap, self._spec
            self._lap, self._lap_spec = LapTrace(), vehicle.spec
            self._lap_started, self._laps = player.lap_started, len(player.laps)
        self._lap.add(*self._distance_and_time())

    def after_rewind(self, race: Race) -> None:
        """Follow the race back. The lap that it is now in does not count."""
        self._lap, self._lap_spec = LapTrace(), None
        self._lap_started, self._laps = self._player.lap_started, len(self._player.laps)

    def _distance_and_time(self) -> tuple[float, float]:
        player, route = self._player, self._race.level.route
        earlier = self._laps * route.length if route else 0.0
        return player.distance - earlier, self._race.referee.updated_at - player.lap_started

    def delta(self, slot: SetupSlot) -> float | None:
        """Seconds behind that setup's best lap, at this point of this lap."""
        player, (distance, time) = self._player, self._distance_and_time()
        lost = player.finish_time is not None or (player.progress and player.progress.cut) or distance <= 0
        return None if slot.best is None or lost else time - slot.best.time_at(distance)
