"""The player's controls for rewinding a race, and for repeating a stretch of it in a loop."""

from collections.abc import Callable

from racer.api import RaceEvent
from racer.replay.race_source import Pose
from racer.session.corner_loop import CornerLoop
from racer.session.race_session import RaceSession
from racer.session.rewind_history import Snapshot, Stretch
from racer.vehicle.constants import DT, TICK_HZ

REWIND_SPEED = 1.5
"""The speed at which a rewind begins, as a multiple of real time."""
REWIND_RAMP = 1.0
"""How much a rewind speeds up for each second that its control is held, in multiples of real time."""
MAX_REWIND_SPEED = 5.0
LOOP_S = 5.0
"""Seconds of recent driving that are repeated when the player starts a loop without rewinding."""
MIN_LOOP_S = 0.5


class RewindAndLoop:
    """Lets the player rewind a race, or repeat its last few seconds over and over in a loop.

    `on_jump` is called whenever the race jumps back in time: when a rewind ends, and each time a loop starts
    or repeats.
    """

    def __init__(self, session: RaceSession, on_jump: Callable[[], object]) -> None:
        self._session = session
        self._on_jump = on_jump
        self._history = session.keep_history()
        self.loop: CornerLoop | None = None
        self.used = False
        """Whether the race has been rewound or looped at any time."""
        self._undone: Stretch | None = None
        """The race's recorded history as it was when the current rewind began, or None if not rewinding."""
        self._tick = 0.0
        self._held_s = 0.0
        self._wait_for_release = False

    @property
    def rewinding(self) -> bool:
        """Whether time is running backwards."""
        return self._undone is not None

    @property
    def available(self) -> bool:
        """Whether the race can be rewound now: it has started, and no player has finished."""
        race = self._session.race
        return race.time > 0 and not race.over and all(each.finish_time is None for each in race.players)

    def _earliest(self) -> Snapshot:
        race = self._session.race
        return self._history.snapshot_before(race.ticks - race.time * TICK_HZ)

    def update(self, held: bool, seconds: float) -> None:
        """Run the race backwards while the rewind control is `held`. `seconds` is the real time passed.

        The race can resume only from a stored snapshot. So after the control is released, the rewind
        continues until it reaches one.
        """
        race = self._session.race
        self._wait_for_release = self._wait_for_release and held
        held = held and not self._wait_for_release
        if self._undone is None:
            if not (held and self.available):
                return
            self._undone = self._history.since(self._earliest())
            self.loop = None
            self.used = True
            self._tick = race.ticks
            self._held_s = 0.0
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
        """Return every car's pose at the moment being shown, or None if not rewinding."""
        return self._undone.poses_at(self._tick) if self._undone else None

    def _tick_at(self, time: float) -> int:
        race = self._session.race
        return race.ticks - round((race.time - time) * TICK_HZ)

    def poses_at(self, time: float) -> list[Pose]:
        """Return every car's pose at an earlier race time, in seconds."""
        tick = self._tick_at(time)
        return self._history.since(self._history.snapshot_before(tick)).poses_at(tick)

    def drive_on_from(self, time: float) -> None:
        """Put the race back to an earlier race time, in seconds, but no earlier than the start."""
        session = self._session
        tick = max(self._tick_at(time), self._earliest().tick)
        stretch = self._history.since(self._history.snapshot_before(tick))
        session.rewind_to(stretch.start)
        # Snapshots are some ticks apart, so the player's own inputs are repeated to reach the exact tick.
        for driven in stretch.ticks[: tick - stretch.start.tick]:
            session.step({session.race.player.index: driven.controls})
        self.loop = None
        self.used = True
        self._on_jump()

    def loop_from(self, time: float) -> bool:
        """Loop the race from an earlier race time up to now. Returns False if that is too short to loop."""
        start = self._history.snapshot_before(max(self._tick_at(time), self._earliest().tick))
        return self._begin_loop(self._history.since(start))

    def toggle_loop(self) -> bool:
        """Stop the current loop, or start repeating a stretch of the race in a loop.

        During a rewind, the stretch is the part that has just been rewound. Otherwise it is the last `LOOP_S`
        seconds. Return False if there is no stretch long enough to loop, and True otherwise.
        """
        history = self._history
        race = self._session.race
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
        return self._begin_loop(stretch)

    def _begin_loop(self, stretch: Stretch) -> bool:
        if len(stretch.ticks) * DT < MIN_LOOP_S:
            return False
        self.loop = CornerLoop(self._session, stretch)
        self.used = True
        self._wait_for_release = self.rewinding
        self._undone = None
        self._on_jump()
        return True

    def step(self) -> list[RaceEvent]:
        """Run one tick of the race, or of the loop."""
        if self.loop is None:
            return self._session.step()
        passes = self.loop.passes
        events = self.loop.step()
        if self.loop.passes != passes:
            self._on_jump()
        return events

    def label(self, control_for: Callable[[str], str]) -> str:
        """Return a status line with help for the current rewind or loop, or "" if there is neither."""
        if self._undone:
            back = (self._undone.start.tick + len(self._undone.ticks) - self._tick) * DT
            return f"Rewound {back:.1f} s.   Let go to drive.   Loop from here: {control_for('loop')}"
        if self.loop:
            return f"Looping. Save a plugin, or change the car.   Take the wheel: {control_for('loop')}"
        return ""
