"""The form of a recording while its race runs: blocks that are appended, so that a kill loses little.

A block is a line of JSON that gives the size of each stream's next piece, and then those pieces. The streams
are those of a replay file, and the parts of its header that grow. docs/reference/files.md lists them.
"""

import io
import json
import shutil
import tempfile
import weakref
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

import numpy as np

from racer.files.schema import validate
from racer.replay.race_source import SAMPLE_TICKS
from racer.replay.recording import IN_MEMORY_BYTES, MOVE_WIDTH, Recording, Stream
from racer.replay.replay_header import Header

SIGNATURE = b"Difflock journal 1\n"
COPY_BYTES = 65_536
_MAX_LINE = 10_000
_POSE_NUMBER_BYTES = 4


class Piece(NamedTuple):
    """Bytes to append to one named stream of a journal."""

    stream: str
    data: bytes


def json_line(stream: str, value: object) -> Piece:
    """Return a chunk for the replay journal that appends `value` to `stream` as one line of JSON."""
    return Piece(stream, json.dumps(value).encode() + b"\n")


def encode_block(pieces: Iterable[Piece]) -> bytes:
    """Return the bytes of a journal block that contains `pieces`."""
    streams: dict[str, bytearray] = defaultdict(bytearray)
    for stream, data in pieces:
        streams[stream] += data
    sizes = json.dumps({stream: len(data) for stream, data in streams.items()})
    return b"".join([sizes.encode(), b"\n", *streams.values()])


class BlockStore:
    """Storage for a journal's blocks: memory at first, and a temporary file once the journal is large.

    A position is a count of all bytes appended, including any that `drop_before` has since dropped.
    """

    def __init__(self) -> None:
        self.file: IO[bytes] = io.BytesIO()
        self.start = 0
        self.end = 0

    def append(self, block: bytes) -> None:
        """Append a block. If this raises `OSError`, the earlier blocks are still intact."""
        if isinstance(self.file, io.BytesIO) and self.end - self.start > IN_MEMORY_BYTES:
            self.drop_before(self.start)
        self.file.seek(self.end - self.start)
        rest = memoryview(block)
        while rest:
            rest = rest[self.file.write(rest) :]
        self.end += len(block)

    def truncate(self, end: int) -> None:
        """Drop the blocks after a position."""
        self.end = min(self.end, end)
        self.file.truncate(self.end - self.start)

    def drop_before(self, start: int) -> None:
        """Drop the blocks before a position, by copying the rest to a new temporary file."""
        # The file is unbuffered, so that a full disk raises an error in `append` and not in a later read.
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        self.file.seek(start - self.start)
        writer = io.BufferedWriter(io.FileIO(file.fileno(), "w", closefd=False))
        with writer:
            shutil.copyfileobj(self.file, writer, COPY_BYTES)
        self.file.close()
        self.file = file
        self.start = start

    def read(self, start: int) -> Iterator[bytes]:
        """Yield the bytes from a position to the end."""
        for position in range(start, self.end, COPY_BYTES):
            self.file.seek(position - self.start)
            yield self.file.read(min(COPY_BYTES, self.end - position))


class JournalReader:
    """Builds a `Recording` from a journal's blocks. The file must stay open while the recording is in use."""

    def __init__(self, file: IO[bytes], opening: Iterable[Piece] = ()) -> None:
        self._file = file
        self._opening: dict[str, bytes] = defaultdict(bytes)
        for stream, data in opening:
            self._opening[stream] += data
        self._spans: dict[str, array[int]] = defaultdict(lambda: array("q"))
        """For each stream, the file offset and size of each piece: offset, size, offset, size..."""

    def scan(self, start: int, end: int) -> None:
        """Find the blocks between two offsets of the file. A last block that was cut short is ignored."""
        while start < end:
            self._file.seek(start)
            line = self._file.read(_MAX_LINE).partition(b"\n")[0]
            try:
                sizes: dict[str, int] = dict(json.loads(line))
            except ValueError:
                return
            start += len(line) + 1
            if min(sizes.values(), default=0) < 0 or start + sum(sizes.values()) > end:
                return
            for stream, size in sizes.items():
                self._spans[stream].extend((start, size))
                start += size

    def _pieces(self, stream: str, skip: int = 0) -> Iterator[bytes]:
        yield self._opening[stream]
        spans = self._spans[stream]
        for index in range(2 * skip, len(spans), 2):
            self._file.seek(spans[index])
            yield self._file.read(spans[index + 1])

    def _stream(self, stream: str) -> Stream:
        size = len(self._opening[stream]) + sum(self._spans[stream][1::2])
        return Stream(size, lambda: self._pieces(stream))

    def _json_lines(self, stream: str) -> list[Any]:
        return [json.loads(line) for line in self._stream(stream).read().splitlines()]

    def _latest_race_fields(self) -> dict[str, Any]:
        count = len(self._spans["race"]) // 2
        lines = b"".join(self._pieces("race", skip=max(0, count - 1))).splitlines()
        return dict(json.loads(lines[-1]))

    def _moves(self, first_sample: int) -> Iterator[bytes]:
        """Yield the journal chunks for the moved props in `loose`, numbered from the journal's start."""
        for piece in self._pieces("loose"):
            rows = np.frombuffer(piece, "<f4").reshape(-1, MOVE_WIDTH).copy()
            rows[:, 0] -= first_sample
            yield rows.tobytes()

    def recording(self) -> Recording:
        """Return the scanned recording. Damage raises `ValueError`, `LookupError` or `TypeError`."""
        (start,) = self._json_lines("start")
        fields = self._latest_race_fields()
        streams = {name: self._stream(name) for name in ("level.toml", "poses")}
        streams["loose"] = Stream(
            self._stream("loose").size, lambda: self._moves(start["tick"] // SAMPLE_TICKS)
        )
        players = []
        for player in start["players"]:
            car = player["car"]
            for kind in ("frames", "inputs", "cars", "keyframes", "ticks", "lead-in"):
                streams[f"{kind}-{car}"] = self._stream(f"{kind}-{car}")
            rerun = player["rerun"] | {
                "car_ticks": [tick - start["tick"] for tick in self._json_lines(f"cars-at-{car}")],
                "keyframe_ticks": [tick - start["tick"] for tick in self._json_lines(f"keyframes-at-{car}")],
            }
            layouts = self._json_lines(f"layouts-{car}")
            players.append(
                {"car": car, "layouts": layouts, "words": self._json_lines(f"words-{car}"), "rerun": rerun}
            )
        sample_bytes = _POSE_NUMBER_BYTES * len(fields["entrants"]) * len(fields["pose_fields"])
        fields |= {
            "begins": start["time"],
            "samples": streams["poses"].size // max(1, sample_bytes),
            "players": players,
            "loose": start["loose"],
            "events": self._json_lines("events"),
        }
        return Recording(validate(Header, fields), streams)
