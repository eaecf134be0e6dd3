"""A range of a replay's frames, as a sequence."""

from collections.abc import Sequence
from typing import overload

from racer.api import Frame
from racer.replay.race_source import SAMPLE_S
from racer.replay.replay import Replay


class FrameRange(Sequence[Frame]):
    """A read-only sequence of one player's frames from part of a replay.

    `samples` is the range of sample numbers to include. Each frame is built when it is accessed, and its
    `time` is the replay's time at that sample.
    """

    def __init__(self, replay: Replay, car: int, samples: range) -> None:
        self._replay = replay
        self._car = car
        self._samples = samples

    def __len__(self) -> int:
        return len(self._samples)

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> "FrameRange": ...

    def __getitem__(self, index: int | slice) -> "Frame | FrameRange":
        if isinstance(index, slice):
            return FrameRange(self._replay, self._car, self._samples[index])
        replay = self._replay
        sample = self._samples[index]
        return replay.channel_logs[self._car].frame(sample, time=replay.begins + sample * SAMPLE_S)
