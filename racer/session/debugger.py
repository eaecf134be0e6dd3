"""Traces the chosen parts of the player's car, and decides when a breakpoint stops the race."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from racer.api import Frame, RaceEvent, Signals
from racer.debugging.breakpoints import Breakpoints
from racer.debugging.condition import Condition
from racer.debugging.failure import Failure, failure_of
from racer.debugging.part_log import PartLog, source_of_part
from racer.debugging.tick_trace import TickTrace
from racer.files.errors import InputError, match_name
from racer.files.faults import Fault
from racer.race.race import Race
from racer.replay.race_source import SAMPLE_TICKS
from racer.session.observer import Observer
from racer.session.rewind_history import HISTORY_S
from racer.vehicle.constants import TICK_HZ
from racer.vehicle.parts.channel_names import channels_in_code
from racer.vehicle.parts.part_runner import PartHost

TRACES_KEPT = (HISTORY_S + 5) * TICK_HZ
"""The number of traces that are kept for each part, which covers all that the cursor can reach."""
REPLAY_KEPT_S = 600
"""Maximum length of a rerun for which traces are kept, in seconds."""


class Stop(NamedTuple):
    """A tick at which a breakpoint stopped the race."""

    time: float
    reason: str
    """The condition, or the line and its part."""


def variable_channel(position: str, name: str) -> str:
    """Return the name under which a traced variable is graphed, such as `center:drive`."""
    return f"{position}:{name}"


def position_of_variable(channel: str) -> str:
    """Return the position in a name from `variable_channel`, or "" for any other text."""
    position, colon, _ = channel.partition(":")
    return position if colon else ""


class Debugger(Observer):
    """Follows the player's car through a race and its restarts. It traces nothing until it is asked to.

    `position` names a part that is traced throughout, and `condition` is a first breakpoint.
    """

    def __init__(self, position: str = "", condition: str | None = None) -> None:
        self.position = position
        self.first_condition = condition
        self.breakpoints = Breakpoints()
        self.logs: dict[str, PartLog] = {}
        """The traces of each part that is being traced, by position."""
        self.failure: Failure | None = None
        """The latest failure of one of the car's parts."""
        self.stop: Stop | None = None
        """Why the tick that has just run should stop the race, if it should."""
        self.first_stop: Stop | None = None
        self.last_trace: tuple[float, TickTrace] | None = None
        """The race time and the trace of the latest tick of the part at `position`."""
        self._traces_kept = TRACES_KEPT
        self._kept_every = 1
        """The number of ticks from one kept trace to the next."""
        self._is_attached = False

    def attach(self, race: Race) -> None:
        """Follow a new race. Raises `InputError` if `position` or the first condition is not valid in it."""
        self._race = race
        if not self._is_attached:
            self._is_attached = True
            self._check_request()
        traced = list(self.logs)
        self.logs = {}
        self.failure = None
        self.stop = None
        self.breakpoints.rearm()
        self.watch(traced)

    def keep_for_replay(self) -> None:
        """Keep a trace for each of a recording's samples, for up to `REPLAY_KEPT_S`. Call before `attach`."""
        self._traces_kept = REPLAY_KEPT_S * TICK_HZ // SAMPLE_TICKS
        self._kept_every = SAMPLE_TICKS

    def _check_request(self) -> None:
        if self.position:
            with _naming_flag("--trace"):
                self.position = match_name("position", self.position, self._race.player.vehicle.spec.parts)
        if self.first_condition is not None:
            with _naming_flag("--break-when"):
                self.set_condition(self.first_condition)

    def set_condition(self, text: str) -> None:
        """Make `text` the condition that stops the race. Raises `InputError` if it is not a valid one."""
        race = self._race
        frame = race.frame(race.player)
        # A part's undeclared channels are not in a frame until the part has published them.
        numbers = [*frame, *channels_in_code(frame.parts)]
        self.breakpoints.condition = Condition(text, numbers, list(frame.labels))

    def watch(self, positions: Collection[str]) -> None:
        """Trace the parts at `positions`, those with breakpoints and that at `position`, and no others."""
        hosts = self._race.player.vehicle.hosts
        wanted = {*positions, *self.breakpoints.lines, self.position} & hosts.keys()
        if wanted != self.logs.keys():
            self.logs = {
                position: self.logs.get(position) or PartLog(self._traces_kept) for position in wanted
            }
        for position, host in hosts.items():
            host.debugger = self
            host.is_traced = position in wanted

    def is_outdated(self, position: str, trace: TickTrace) -> bool:
        """Return whether the main file of the part at `position` has been edited since `trace` was made."""
        host = self._race.player.vehicle.hosts.get(position)
        if host is None:
            return False
        now = source_of_part(host.wanted.spec.cls)
        return any(then.path == now.path and then.lines != now.lines for then in trace.sources)

    def trace(self, host: PartHost, signals: Signals, dt: float) -> Any:
        """Call the `update` of a host's part while tracing it, and return its command."""
        return self.logs[host.position].update(host.part, host.configured.spec.id, signals, dt)

    def note_failure(
        self, host: PartHost, fault: Fault, error: BaseException, signals: Signals | None
    ) -> None:
        """Keep the values of a part that is failing. `signals` is given if it failed in `update`."""
        log = self.logs.get(host.position)
        traced = log.pending if log and signals is not None else None
        self.failure = failure_of(host, fault, error, traced, signals)

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        self.stop = None
        if not self.logs and self.breakpoints.condition is None:
            return
        traces = {}
        for position, log in self.logs.items():
            if trace := log.end_tick(race.time, race.ticks % self._kept_every == 0):
                traces[position] = trace
        # A headless rerun goes on to its next sample after a stop, but reports the tick of the stop.
        if self.position in traces and not (self.first_stop and self._kept_every > 1):
            self.last_trace = race.time, traces[self.position]
        self.check(race.time, traces, race.frame(race.player) if self.breakpoints.condition else None)

    def check(self, time: float, traces: dict[str, TickTrace], frame: Frame | None) -> None:
        """Set `stop` if a breakpoint is reached in the tick with these `traces` and this `frame`."""
        for position in traces.keys() & self.breakpoints.lines.keys():
            for source in self.logs[position].sources:
                self.breakpoints.follow(position, source)
        reason = self.breakpoints.check(traces, frame)
        self.stop = Stop(time, reason) if reason else None
        self.first_stop = self.first_stop or self.stop

    def after_rewind(self, race: Race) -> None:
        for log in self.logs.values():
            log.forget_after(race.time)

    def traces_at(self, time: float) -> dict[str, TickTrace]:
        """Return the traces of the tick that ended at a race time, by position."""
        return {position: trace for position, log in self.logs.items() if (trace := log.at(time))}

    def with_variables(self, frame: Frame) -> Frame:
        """Return `frame` with a channel for each traced variable that is a number.

        A variable that a tick does not use keeps its value, as a published channel does.
        """
        if not self.logs:
            return frame
        channels = dict(zip(frame, frame.values(), strict=True))
        for position, log in self.logs.items():
            if trace := log.at(frame["time"]):
                log.numbers |= trace.numbers()
            channels |= {variable_channel(position, name): number for name, number in log.numbers.items()}
        return Frame(
            channels,
            labels=frame.labels,
            parts=frame.parts,
            published=frame.published,
            car=frame.car,
            rays=frame.rays,
            forces=frame.forces,
            spares=frame.spares,
        )


@contextmanager
def _naming_flag(flag: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.problem, key=flag) from None
