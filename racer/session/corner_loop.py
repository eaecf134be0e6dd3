"""The corner loop: repeats a stretch of a race, driving the car with the player's recorded inputs."""

from dataclasses import dataclass
from math import dist

from racer.api import RaceEvent
from racer.session.lap_trace import LapTrace
from racer.session.loop_warm_up import LoopWarmUp
from racer.session.null_result import loop_reason
from racer.session.race_session import RaceSession
from racer.session.rerun_difference import SEPARATE_M
from racer.session.rewind_history import PlayerTick, Stretch
from racer.vehicle.constants import DT


@dataclass(frozen=True)
class PassResult:
    """How a repeat of a stretch of the race differs from the original drive through it.

    Time, speed and slip are the repeat's value minus the original's.
    """

    time_s: float | None
    """Extra seconds that the repeat took to reach the furthest point that both drives reached.

    It is negative if the repeat was quicker, and None if either drive made no progress along the route.
    """
    exit_speed: float
    """Speed at the end of the repeat minus speed at the end of the original drive, in m/s."""
    peak_slip: float
    """The repeat's largest slip angle minus the original drive's largest slip angle, in radians."""
    apart_m: float
    """Distance between where the car ended the repeat and where it ended the original drive, in metres."""
    no_difference: str
    """A sentence on why a change had no effect, or "" if it had one or the two drives do not show why."""


def compare_passes(old: list[PlayerTick], new: list[PlayerTick], changed: list[str]) -> PassResult:
    """Compare two drives through the same stretch of a race, which were made with the same inputs.

    `changed` has the positions whose parts differ between the drives.
    """
    old = old[: len(new)]
    start = old[0].distance
    furthest = min(max(tick.distance for tick in old), max(tick.distance for tick in new)) - start
    time_s = None
    if furthest > 0:
        time_s = _trace_of(new, start).time_at(furthest) - _trace_of(old, start).time_at(furthest)
    pairs = list(zip(old, new, strict=True))
    no_difference = ""
    if all(dist((one.x, one.y), (other.x, other.y)) <= SEPARATE_M for one, other in pairs):
        no_difference = loop_reason(changed, [(one.parts, other.parts) for one, other in pairs])
    return PassResult(
        time_s=time_s,
        exit_speed=new[-1].speed - old[-1].speed,
        peak_slip=_peak_slip(new) - _peak_slip(old),
        apart_m=dist((old[-1].x, old[-1].y), (new[-1].x, new[-1].y)),
        no_difference=no_difference,
    )


def _trace_of(ticks: list[PlayerTick], start_distance: float) -> LapTrace:
    # The referee updates a car's distance only every few ticks, and the trace keeps only those ticks.
    trace = LapTrace()
    for count, tick in enumerate(ticks):
        trace.add(tick.distance - start_distance, count * DT)
    return trace


def _peak_slip(ticks: list[PlayerTick]) -> float:
    return max(abs(tick.slip_angle) for tick in ticks)


class CornerLoop:
    """Drives a recorded stretch of the race over and over, to show the effect of changing the car.

    Each repeat uses the player's inputs from `original`, and the car's current parts.
    """

    def __init__(self, session: RaceSession, original: Stretch) -> None:
        self._session = session
        self.original = original
        self.result: PassResult | None = None
        """How the last complete repeat differed from the original drive.

        It is None until the car, as it is now set up, has completed a repeat.
        """
        self.passes = 0
        self._original_spec = session.race.player.vehicle.spec
        self._spec = self._original_spec
        self._warm_up = LoopWarmUp(session, original.start)
        self._restart()

    def names(self) -> tuple[str, str]:
        """Return short labels for (the current car, the car that drove the original stretch).

        If a part has been swapped, they are the ids of the new and the old part. Otherwise the first is "same
        car" or "changed", and the second is "as driven".
        """
        new = self._spec
        old = self._original_spec
        for position, part in new.parts.items():
            if position in old.parts and part.spec.id != old.parts[position].spec.id:
                return part.spec.id, old.parts[position].spec.id
        label = "same car" if new == old else "changed"
        return label, "as driven"

    def _changed_positions(self) -> list[str]:
        """Return the positions of the changed parts, or none if one failed and so was not really tried."""
        if any(host.failed for host in self._session.race.player.vehicle.hosts.values()):
            return []
        old = self.original.start.car.parts
        new = self._spec.parts
        return [position for position in {**old, **new} if old.get(position) != new.get(position)]

    def _restart(self) -> None:
        self._session.rewind_to(self.original.start)
        self._warm_up.run()
        self.driven: list[PlayerTick] = []
        """The player's controls and the car's state for each tick so far of the current repeat."""
        self.passes += 1

    def step(self) -> list[RaceEvent]:
        """Run one tick with the recorded inputs, and return its events.

        The stretch starts again when it ends, or if the car has been changed.
        """
        session = self._session
        race = self._session.race
        ticks = self.original.ticks
        if race.player.vehicle.spec is not self._spec:
            changed = race.player.vehicle.spec != self._spec
            self._spec = race.player.vehicle.spec
            if changed:
                self.result = None
                self._restart()
        events = session.step({race.player.index: ticks[len(self.driven)].controls})
        self.driven.append(PlayerTick.of(race))
        if len(self.driven) == len(ticks) or race.player.finish_time is not None or race.over:
            self.result = compare_passes(ticks, self.driven, self._changed_positions())
            self._restart()
        return events
