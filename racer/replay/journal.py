"""The journal: the append-only format in which a race is recorded while it runs.

Data is appended in blocks, so little is lost if the game is killed. A block is a line of JSON that gives the
number of new bytes for each named stream, followed by those bytes.

The streams are those of a replay file, plus the parts of its header that grow. docs/reference/files.md lists
them.
"""

import io
import json
import mmap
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
    """A chunk of bytes to append to one named stream of the journal, the recording of a running race."""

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
    """Stores the blocks of a race's recording: in memory at first, and in a temporary file once large.

    A position in the store is a byte offset from the first block ever appended. Positions do not change when
    `drop_before` discards early blocks.
    """

    def __init__(self) -> None:
        # Unlike a `BytesIO`, a mapping is never copied as it fills. Its pages take memory only once used.
        self.file: IO[bytes] | mmap.mmap = mmap.mmap(-1, IN_MEMORY_BYTES)
        self.start = 0
        self.end = 0

    def append(self, block: bytes) -> None:
        """Append a block. If this raises `OSError`, the earlier blocks are still intact."""
        if isinstance(self.file, mmap.mmap) and self.end - self.start + len(block) > len(self.file):
            self.drop_before(self.start)
        self.file.seek(self.end - self.start)
        rest = memoryview(block)
        while rest:
            rest = rest[self.file.write(rest) :]
        self.end += len(block)

    def truncate(self, end: int) -> None:
        """Discard everything from the byte position `end` onwards."""
        self.end = min(self.end, end)
        if not isinstance(self.file, mmap.mmap):
            self.file.truncate(self.end - self.start)

    def drop_before(self, start: int) -> None:
        """Discard everything before the byte position `start`.

        This copies the rest to a new temporary file.
        """
        # The file is unbuffered, so that a full disk raises an error in `append` and not in a later read.
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        writer = io.BufferedWriter(io.FileIO(file.fileno(), "w", closefd=False))
        with writer:
            writer.writelines(self.read(start))
        self.file.close()
        self.file = file
        self.start = start

    def read(self, start: int) -> Iterator[bytes]:
        """Yield the stored bytes in chunks, from the byte position `start` to the end."""
        for position in range(start, self.end, COPY_BYTES):
            self.file.seek(position - self.start)
            yield self.file.read(min(COPY_BYTES, self.end - position))


class JournalReader:
    """Builds a `Recording` from a journal's blocks. The file must stay open while the recording is in use."""

    def __init__(self, file: IO[bytes] | mmap.mmap, opening: Iterable[Piece] = ()) -> None:
        self._file = file
        self._opening: dict[str, bytes] = defaultdict(bytes)
        for stream, data in opening:
            self._opening[stream] += data
        self._spans: dict[str, array[int]] = defaultdict(lambda: array("q"))
        """For each stream, the file offset and size of each piece: offset, size, offset, size..."""

    def scan(self, start: int, end: int) -> None:
        """Read through the file from byte offset `start` to `end`, noting where each stream's data is.

        A last block that was cut short is ignored.
        """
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
        """Yield the bytes of the `loose` stream, which records the movements of cones and bales.

        `first_sample` is subtracted from each row's sample number, so that samples count from the start of
        the journal.
        """
        for piece in self._pieces("loose"):
            rows = np.frombuffer(piece, "<f4").reshape(-1, MOVE_WIDTH).copy()
            rows[:, 0] -= first_sample
            yield rows.tobytes()

    def recording(self) -> Recording:
        """Return a `Recording` of the blocks that `scan` has found.

        A damaged journal raises `ValueError`, `LookupError` or `TypeError`.
        """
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
