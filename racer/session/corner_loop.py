"""A stretch of a race that plays round and round on the player's own inputs."""

from dataclasses import dataclass
from math import dist

from racer.api import RaceEvent
from racer.session.lap_trace import LapTrace
from racer.session.race_session import RaceSession
from racer.session.rewind_history import PlayerTick, Stretch
from racer.vehicle.constants import DT


@dataclass(frozen=True)
class PassResult:
    """One pass through the stretch, less the original."""

    time_s: float | None
    """To the furthest point of the route that both reached. It is None where they gained no distance."""
    exit_speed: float
    """m/s."""
    peak_slip: float
    """rad."""
    apart_m: float
    """Between the two cars at the end."""


def compare_passes(old: list[PlayerTick], new: list[PlayerTick]) -> PassResult:
    """The difference between two passes on the same inputs."""
    old, traces = old[: len(new)], (LapTrace(), LapTrace())
    for trace, ticks in zip(traces, (old, new), strict=True):
        # The referee moves a car's distance on only now and then, and the trace keeps those ticks.
        for count, tick in enumerate(ticks):
            trace.add(tick.distance - old[0].distance, count * DT)
    common = min(max(tick.distance for tick in ticks) for ticks in (old, new)) - old[0].distance
    old_slip, new_slip = (max(abs(tick.slip_angle) for tick in ticks) for ticks in (old, new))
    return PassResult(
        traces[1].time_at(common) - traces[0].time_at(common) if common > 0 else None,
        new[-1].speed - old[-1].speed,
        new_slip - old_slip,
        dist((old[-1].x, old[-1].y), (new[-1].x, new[-1].y)),
    )


class CornerLoop:
    """Drives the player's car through `original` again and again, with whatever parts it has now."""

    def __init__(self, session: RaceSession, original: Stretch) -> None:
        self._session, self.original = session, original
        self.result: PassResult | None = None
        """Of the last whole pass with the car as it is now."""
        self.passes = 0
        self._spec = self._original_spec = session.race.player.vehicle.spec
        self._restart()

    def names(self) -> tuple[str, str]:
        """What to call the car of this pass and the original: by a part that differs, if one does."""
        new, old = self._spec, self._original_spec
        for position, part in new.parts.items():
            if position in old.parts and part.spec.id != old.parts[position].spec.id:
                return part.spec.id, old.parts[position].spec.id
        return "same car" if new == old else "changed", "as driven"

    def _restart(self) -> None:
        self._session.rewind_to(self.original.start)
        self.driven: list[PlayerTick] = []
        """This pass so far."""
        self.passes += 1

    def step(self) -> list[RaceEvent]:
        """Run one tick. A change to the car starts the pass again at once."""
        session, race, ticks = self._session, self._session.race, self.original.ticks
        if race.player.vehicle.spec is not self._spec:
            changed, self._spec = race.player.vehicle.spec != self._spec, race.player.vehicle.spec
            if changed:
                self.result = None
                self._restart()
        events = session.step({race.player.index: ticks[len(self.driven)].controls})
        self.driven.append(PlayerTick.of(race))
        if len(self.driven) == len(ticks) or race.player.finish_time is not None or race.over:
            self.result = compare_passes(ticks, self.driven)
            self._restart()
        return events
