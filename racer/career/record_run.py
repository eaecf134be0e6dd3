"""The rules that decide whether a run may set a record, shared by time trials and scored modes."""

from abc import ABC, abstractmethod

from racer.race.race import Race
from racer.session.observer import Observer
from racer.vehicle.car_spec import CarSpec

PLUGIN_DRIVER = "a plugin drove it"
CHANGED = "changed car"


class RecordRun(Observer, ABC):
    """Base class for a race observer that tracks whether the player's run may still set a record.

    A run can no longer set a record once it is rewound, a part fails, or the car breaks the rules of its car
    class (stock or open).
    """

    def __init__(self) -> None:
        self.no_record_reason = ""
        """Why the run can no longer set a record, or "" while it can."""
        self._checked_spec: CarSpec | None = None

    @abstractmethod
    def allows(self, spec: CarSpec) -> bool:
        """Return whether the run could still set the same record if its car were changed to `spec`."""

    @abstractmethod
    def _check_class(self, spec: CarSpec) -> None:
        """Check that the car `spec` is allowed in the car class (stock or open) of this run.

        Called at the start, and whenever the car changes.
        """

    def invalidate(self, reason: str) -> None:
        """Stop the rest of the run from setting a record. The first reason given is the one shown."""
        if not self.no_record_reason:
            self.no_record_reason = reason

    def after_rewind(self, race: Race) -> None:
        self.invalidate("rewound")

    def _check_car(self, race: Race) -> None:
        """Invalidate the run if the player's car breaks its class rules, or if any part has failed."""
        vehicle = race.player.vehicle
        if vehicle.spec is not self._checked_spec:
            self._checked_spec = vehicle.spec
            self._check_class(vehicle.spec)
        if any(host.failed for host in (*race.hosts.values(), *vehicle.hosts.values())):
            self.invalidate("a part failed")
