"""Warms up the parts that were changed for a corner loop, on the driving just before the loop."""

from racer.race.competitor import Entry
from racer.race.driver_interface import ScriptedDriver
from racer.race.race import Race
from racer.session.race_session import RaceSession
from racer.session.rewind_history import Snapshot
from racer.session.signal_tape import SignalTape
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.state_saving import CHILDREN, State

WARM_UP_S = 8
"""Seconds of driving before a loop on which a changed part is warmed up. Each repeat runs through them."""


class LoopWarmUp:
    """Warms up the player's parts that a rewind to the snapshot `start` resets, since they have changed."""

    def __init__(self, session: RaceSession, start: Snapshot) -> None:
        assert session.history
        self._session = session
        self._start = start
        first = session.history.snapshot_before(start.tick - WARM_UP_S * TICK_HZ)
        self._snapshots = [each for each in session.history.snapshots if first.tick <= each.tick < start.tick]
        self._ticks = session.history.since(first).ticks
        self._tapes: dict[str, SignalTape] = {}

    def run(self) -> None:
        """Warm the changed parts up. Call this just after the race is rewound to the loop's start."""
        if not self._snapshots:
            return
        player = self._session.race.player
        hosts = player.vehicle.hosts
        saved = self._player_state(self._start)["vehicle"]["hosts"]
        changed = [each for each in hosts if each in saved and hosts[each].is_swapped_since(saved[each])]
        if untaped := [position for position in changed if position not in self._tapes]:
            self._tapes |= dict.fromkeys(untaped, self._record(untaped))
        warmed = [position for position in changed if self._tapes[position].warm_up(hosts[position])]
        if warmed and self._session.recorder:
            self._session.recorder.note_warmed(player.index, warmed)

    def _player_state(self, snapshot: Snapshot) -> State:
        state: State = snapshot.state["race"][CHILDREN][self._session.race.player.index]
        return state

    def _record(self, positions: list[str]) -> SignalTape:
        """Drive a spare car through the time before the loop, and return the signals at `positions`.

        The car has no rivals, so it is put back in its recorded state at each snapshot.
        """
        tape = SignalTape(positions)
        live = self._session.race
        first = self._snapshots[0]
        entry = Entry(live.player.entry.name, tape.fitted_to(first.car), player=True)
        race = Race(live.level, [entry], live.rules, live.seed)
        spare = RaceSession(race, [ScriptedDriver()])
        hosts = race.player.vehicle.hosts
        for snapshot, following in zip(self._snapshots, [*self._snapshots[1:], self._start], strict=True):
            race.refit(race.player, tape.fitted_to(snapshot.car))
            state = self._player_state(snapshot)
            saved = state["vehicle"]["hosts"]
            parts = {each: hosts[each].as_own(saved[each]) for each in hosts if each in saved}
            race.player.load_state(state | {"vehicle": state["vehicle"] | {"hosts": parts}})
            race.set_clock(snapshot.tick)
            for tick in self._ticks[snapshot.tick - first.tick : following.tick - first.tick]:
                spare.step({0: tick.controls})
        return tape
