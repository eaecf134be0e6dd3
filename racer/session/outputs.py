"""The files and streams that a race is sent to."""

from collections.abc import Callable
from dataclasses import dataclass

from racer.api import RaceEvent
from racer.files.faults import Fault
from racer.replay.live_source import LiveSource
from racer.replay.race_source import Pose
from racer.session.debugger import Debugger
from racer.session.replay_output import ReplayOutput
from racer.session.telemetry_csv import CsvSink
from racer.session.telemetry_sinks import Sinks


@dataclass(frozen=True)
class RaceOutputs:
    """The places that a race sends its telemetry, recording, sound and plugin faults to.

    The same outputs are used again when the race is restarted.
    """

    csv: CsvSink | None = None
    sinks: Sinks | None = None
    replay: ReplayOutput | None = None
    """The replay file. If this is set, every race is recorded."""
    warn: Callable[[list[Fault]], None] | None = None
    """Called with any new faults, after the tick in which they happened."""
    sound: Callable[[LiveSource, list[Pose] | None, list[RaceEvent]], None] | None = None
    """The function that produces the race's sound, which is called after each tick.

    It receives the race's `LiveSource`, the cars' poses (None if they were not sampled in this tick) and the
    tick's events.
    """
    debugger: Debugger | None = None
    """The debugger that traces the player's parts, and stops the race at a breakpoint."""


NO_OUTPUTS = RaceOutputs()
