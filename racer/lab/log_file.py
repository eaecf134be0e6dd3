"""A replay or a telemetry file, as a source of channels."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from racer.files.errors import InputError
from racer.files.telemetry_reader import TelemetryFile
from racer.lab.channel_metrics import ChannelUnits, channel_units
from racer.lab.trace import PLOTTED, Trace
from racer.replay.replay import Replay
from racer.replay.replay_file import is_replay, read_replay

_CHANNELS_READ = (*PLOTTED, "lap", "lap_time", "last_lap", "finished")


class LogFile:
    """A replay or a telemetry file. A replay is loaded once, when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def replay(self) -> Replay | None:
        """The loaded replay, or None if the file is not a replay."""
        return read_replay(self.path) if is_replay(self.path) else None

    def units(self) -> ChannelUnits:
        """Return the unit of each channel. For telemetry, every unit is ""."""
        if replay := self.replay:
            log = replay.channel_logs[max(replay.channel_logs)]
            return {**channel_units(log.frame(0)), **channel_units(log.frame(len(log) - 1))}
        return dict.fromkeys(TelemetryFile(self.path).channels, "")

    def trace(self, chosen: Sequence[str]) -> Trace:
        """Return the whole file's trace, with the channels that laps need and those in `chosen`."""
        if replay := self.replay:
            log = replay.channel_logs[max(replay.channel_logs)]
            return Trace.of([log.frame(index) for index in range(len(replay.poses))], _CHANNELS_READ, chosen)
        file = TelemetryFile(self.path)
        if file.missing:
            missing = ", ".join(file.missing)
            raise InputError(
                f"it has no column for {missing}; `racer race --telemetry F.csv` writes such a file",
                self.path,
            )
        return Trace(
            {name: np.asarray(values) for name, values in file.columns({*_CHANNELS_READ, *chosen}).items()}
        )


def log_files(paths: Sequence[Path]) -> list[LogFile]:
    """Return a `LogFile` for each path. A path that is repeated gets the same one."""
    files = {path: LogFile(path) for path in paths}
    return [files[path] for path in paths]
