"""Times laps separately for the two car setups, A and B, that a player can switch between."""

from racer.api import RaceEvent
from racer.race.race import Race
from racer.replay.recorder import Recorder
from racer.session.lap_trace import LapTrace
from racer.session.observer import Observer
from racer.session.setup_slot import SetupSlot
from racer.vehicle.car_spec import CarSpec

FLIP_GRACE_S = 2.0
"""Seconds at the start of a lap during which the player can switch setups and still have it timed.

The lap counts for the new setup.
"""


class AbTiming(Observer):
    """Keeps the best lap of each of the player's two car setups, A and B.

    A lap counts only if it was all driven on one setup, and none of the car's parts has failed.
    """

    def __init__(self, race: Race, slot: SetupSlot) -> None:
        self._race = race
        self._player = race.player
        self._lap = LapTrace()
        self._lap_started = 0.0
        self._laps = 0
        self.recorder: Recorder | None = None
        """The race's recorder, if it has one, from which a best lap can be played again."""
        self._lap_spec: CarSpec | None = None
        self.use(slot, race.player.vehicle.spec, fully_applied=True)

    def use(self, slot: SetupSlot, spec: CarSpec, fully_applied: bool) -> None:
        """Credit laps from now on to the setup `slot`, which produces the car `spec`.

        `fully_applied` is false if some of the setup's changes are waiting for a restart, and laps then do
        not count. The setup's best lap is discarded if it was driven with a different spec.
        """
        self._slot = slot
        self._spec = spec
        self._fully_applied = fully_applied
        if self._race.time - self._player.lap_started < FLIP_GRACE_S:
            self._lap_spec = self._player.vehicle.spec
        if slot.timed != spec:
            slot.best = None

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Record the time and distance of the current lap.

        When the lap ends, keep it if it is the best so far with the active setup.
        """
        player = self._player
        slot = self._slot
        route = self._race.level.route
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
                    slot.best = self._lap
                    slot.timed = self._spec
                    slot.recorded = (self.recorder, self._lap_started) if self.recorder else None
            self._lap = LapTrace()
            self._lap_spec = vehicle.spec
            self._lap_started = player.lap_started
            self._laps = len(player.laps)
        self._lap.add(*self._distance_and_time())

    def after_rewind(self, race: Race) -> None:
        """Discard the current lap, since a rewound lap does not count."""
        self._lap = LapTrace()
        self._lap_spec = None
        self._lap_started = self._player.lap_started
        self._laps = len(self._player.laps)

    def _distance_and_time(self) -> tuple[float, float]:
        player = self._player
        route = self._race.level.route
        earlier = self._laps * route.length if route else 0.0
        return player.distance - earlier, self._race.referee.updated_at - player.lap_started

    def delta(self, slot: SetupSlot) -> float | None:
        """Return how many seconds the current lap is behind the best lap of `slot`, at the same distance.

        The result is negative if the car is ahead. It is None if `slot` has no best lap, or if the car has
        finished, has cut the route or has not begun the lap.
        """
        player = self._player
        distance, time = self._distance_and_time()
        lost = player.finish_time is not None or (player.progress and player.progress.cut) or distance <= 0
        return None if slot.best is None or lost else time - slot.best.time_at(distance)
