"""The rewind and loop controls of a race in the window."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.replay.race_source import Pose
from racer.session.corner_loop import CornerLoop
from racer.session.race_session import RaceSession
from racer.session.rewind_history import Snapshot, Stretch
from racer.vehicle.constants import DT, TICK_HZ

REWIND_SPEED, REWIND_RAMP, MAX_REWIND_SPEED = 1.5, 1.0, 5.0
"""Times real time: at first, more for each second that it is held, and at the most."""
LOOP_S, MIN_LOOP_S = 5.0, 0.5
"""The length of a loop whose start is not chosen, and of the shortest."""


class RewindAndLoop:
    """The state of rewinding and of looping in one session. `on_jump` is called when the race jumps back."""

    def __init__(self, session: RaceSession, on_jump: Callable[[], object]) -> None:
        self._session, self._on_jump, self._history = session, on_jump, session.keep_history()
        self.loop: CornerLoop | None = None
        self.used = False
        """The race has been rewound or looped."""
        self._undone: Stretch | None = None
        """While rewinding, the whole history as it was when the rewind began."""
        self._tick = self._held_s = 0.0
        self._wait_for_release = False

    @property
    def rewinding(self) -> bool:
        """Whether time is running backwards."""
        return self._undone is not None

    @property
    def available(self) -> bool:
        """Whether there is anything to go back over. A race that a player has finished stands."""
        race = self._session.race
        return race.time > 0 and not race.over and all(each.finish_time is None for each in race.players)

    def _earliest(self) -> Snapshot:
        race = self._session.race
        return self._history.snapshot_before(race.ticks - race.time * TICK_HZ)

    def update(self, held: bool, seconds: float) -> None:
        """Run time backwards while the control is `held`, and then on to the snapshot before that."""
        race = self._session.race
        self._wait_for_release &= held
        held = held and not self._wait_for_release
        if self._undone is None:
            if not (held and self.available):
                return
            self._undone, self.loop, self.used = self._history.since(self._earliest()), None, True
            self._tick, self._held_s = race.ticks, 0.0
        self._held_s += seconds
        speed = min(MAX_REWIND_SPEED, REWIND_SPEED + REWIND_RAMP * self._held_s)
        # The race waits at a snapshot, and the picture runs back to it.
        floor = self._undone.start.tick if held else race.ticks
        self._tick = max(floor, self._tick - speed * seconds * TICK_HZ)
        if self._tick < race.ticks:
            self._session.rewind_to(self._history.snapshot_before(self._tick))
        if not held and self._tick <= race.ticks:
            self._undone = None
            self._on_jump()

    def poses(self) -> list[Pose] | None:
        """While rewinding, every car's pose at the moment to show."""
        return self._undone.poses_at(self._tick) if self._undone else None

    def toggle_loop(self) -> bool:
        """End the loop, or begin one: from here if rewinding, or else of the last seconds.

        Returns False if there is not enough to loop.
        """
        history, race = self._history, self._session.race
        if self.loop:
            self.loop = None
            return True
        if self._undone:
            stretch = self._undone.from_snapshot(history.snapshot_before(race.ticks))
        elif self.available:
            start = max(self._earliest().tick, race.ticks - LOOP_S * TICK_HZ)
            stretch = history.since(history.snapshot_before(start))
        else:
            return False
        if len(stretch.ticks) * DT < MIN_LOOP_S:
            return False
        self.loop, self.used = CornerLoop(self._session, stretch), True
        self._wait_for_release, self._undone = self.rewinding, None
        self._on_jump()
        return True

    def step(self) -> list[RaceEvent]:
        """Run one tick of the race, or of the loop."""
        if self.loop is None:
            return self._session.step()
        passes, events = self.loop.passes, self.loop.step()
        if self.loop.passes != passes:
            self._on_jump()
        return events

    def label(self, control_for: Callable[[str], str]) -> str:
        """The line of help for what is going on, if anything is."""
        if self._undone:
            back = (self._undone.start.tick + len(self._undone.ticks) - self._tick) * DT
            return f"Rewound {back:.1f} s.   Let go to drive.   Loop from here: {control_for('loop')}"
        if self.loop:
            return f"Looping. Save a plugin, or change the car.   Take the wheel: {control_for('loop')}"
        return ""
