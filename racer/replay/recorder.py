"""Records a race as it runs, in bounded memory."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from racer.api import RaceEvent
from racer.files.live_file import LiveFile
from racer.race.results import results
from racer.race.time_format import format_time
from racer.replay.journal import SIGNATURE, BlockStore, JournalReader, Piece, encode_block, json_line
from racer.replay.live_source import LiveSource
from racer.replay.player_recorder import PlayerMark, PlayerRecorder
from racer.replay.race_source import SAMPLE_TICKS, Pose, PropPose
from racer.replay.recording import Recording, level_bytes, race_fields, to_replay
from racer.replay.replay import Replay
from racer.vehicle.constants import TICK_HZ

ENDLESS_BYTES = 1_000_000_000
"""Size in bytes at which the recording of an endless race drops its earlier half."""
START_POINT_TICKS = 60 * TICK_HZ
"""Number of ticks between the `StartPoint` snapshots, at which a shortened recording can begin."""
FLUSH_TICKS = TICK_HZ // 2
"""Number of ticks between stored blocks. `START_POINT_TICKS` must be a multiple of it."""


class StartPoint(NamedTuple):
    """A moment of the race at which a recording can begin, if everything earlier is left out.

    It holds the state that is needed to read the recording from that moment on.
    """

    time: float
    position: int
    """The position in the `BlockStore` of the first block after this start point."""
    pieces: list[Piece]
    players: list[PlayerMark]
    has_keyframes: bool


class RecorderMark(NamedTuple):
    """A bookmark of the recording after some tick, which `Recorder.truncate` can cut back to."""

    ticks: int
    position: int
    pending: tuple[Piece, ...]
    """The ticks after `position`, which had not been stored as a block yet."""
    loose: Sequence[PropPose]
    stopped: bool
    players: list[PlayerMark]


class Recorder:
    """Records a running race's poses, frames, inputs and events, in the append-only journal format.

    Create the recorder before the race's first tick.
    """

    def __init__(self, live: LiveSource) -> None:
        self.stopped = False
        self.error: OSError | None = None
        """The error that ended the recording early, if writing its temporary file failed, or else None."""
        self._live = live
        self._race = live.race
        self._players = [PlayerRecorder(live.race, car) for car in live.race.competitors if car.entry.player]
        self._blocks = BlockStore()
        self._copy: LiveFile | None = None
        self._copy_offset = 0
        """The byte offset in the `_copy` file that corresponds to position 0 of the `BlockStore`."""
        self._ticks = 0
        self._failed_at = 0.0
        self._pending: list[Piece] = []
        self._loose: Sequence[PropPose] = live.loose()
        self._start_points = [self._start_point(live.sample())]

    @property
    def has_started(self) -> bool:
        """Whether the race has got past its countdown."""
        return self._race.time > 0

    @property
    def omissions(self) -> str:
        """A sentence that says what is missing from the recording, or "" if nothing is."""
        if self.error:
            ends = format_time(self._failed_at)
            return f"It stops at {ends}, when a temporary file failed: {self.error.strerror}"
        if self._blocks.start:
            begins = format_time(self._start_points[0].time)
            return f"A drive with no end keeps only its latest hours, so it begins at {begins}"
        return ""

    def note_warmed(self, car: int, positions: list[str]) -> None:
        """Record that the parts at `positions` of a player's car do not start from their reset state."""
        for player in self._players:
            if player.car == car:
                player.note_warmed(positions)

    def after_tick(self, poses: list[Pose] | None, events: list[RaceEvent]) -> None:
        """Record the tick that has just run. `poses` is the sample from `LiveSource.after_tick`, if any."""
        if self.stopped or self.error:
            return
        self._ticks += 1
        pieces = [json_line("events", asdict(event)) for event in events]
        for player in self._players:
            pieces += player.after_tick(self._ticks)
        if poses:
            before = self._loose
            self._loose = self._live.loose()
            pieces += self._sample(poses, before)
        # A tick is added in one step, so that Ctrl+C cannot leave half of it.
        self._pending += pieces
        is_start_point = self._ticks % START_POINT_TICKS == 0
        if is_start_point:
            self._finish_keyframes()
        if self._ticks % FLUSH_TICKS == 0:
            self._store_block(with_standings=self._copy is not None)
        if poses and is_start_point and not self.error:
            self._start_points.append(self._start_point(poses))
            if self._race.is_endless and self._blocks.end - self._blocks.start > ENDLESS_BYTES:
                self._drop_earlier_half()

    def _sample(self, poses: list[Pose], loose_before: Sequence[PropPose]) -> list[Piece]:
        pieces = [Piece("poses", np.fromiter(chain.from_iterable(poses), "<f4").tobytes())]
        pieces += [player.frame(self._live.frame(player.car)) for player in self._players]
        if loose_before != self._loose:
            sample = self._ticks // SAMPLE_TICKS
            moves = [
                (sample, prop, now.x, now.y, now.angle)
                for prop, now in enumerate(self._loose)
                if not loose_before or now != loose_before[prop]
            ]
            pieces.append(Piece("loose", np.array(moves, "<f4").tobytes()))
        return pieces

    def _start_point(self, poses: list[Pose]) -> StartPoint:
        start = {
            "tick": self._ticks,
            "time": self._race.time,
            "loose": [prop.kind for prop in self._loose],
            "players": [player.index() for player in self._players],
        }
        pieces = [json_line("start", start), *self._sample(poses, [])]
        keyframes = [player.keyframe(self._ticks) for player in self._players]
        for player, keyframe in zip(self._players, keyframes, strict=True):
            pieces += player.current_car(self._ticks) + keyframe
            # Mark the table rows as written. `_opening` writes every row up to the start point's mark.
            player.new_table_rows()
        marks = [player.mark for player in self._players]
        return StartPoint(self._race.time, self._blocks.end, pieces, marks, all(keyframes))

    def _race_piece(self) -> Piece:
        live = self._live
        fields = race_fields(live.level, live.rules, self._race.seed, live.entrants, results(self._race))
        return json_line("race", fields)

    def _opening(self, point: StartPoint) -> list[Piece]:
        """Return the contents of the first block of a recording that begins at `point`.

        They include the level, the race's details and the state of the cars at that moment.
        """
        pieces = [Piece("level.toml", level_bytes(self._live.level)), *point.pieces, self._race_piece()]
        for player, mark in zip(self._players, point.players, strict=True):
            pieces += player.table_rows(None, mark)
        return pieces

    def flush(self) -> None:
        """Store everything that has been recorded so far, with the race's current details and results."""
        self._finish_keyframes()
        self._store_block(with_standings=True)

    def _finish_keyframes(self) -> None:
        for player in self._players:
            self._pending += player.unwritten_keyframe()

    def _store_block(self, with_standings: bool) -> None:
        """Store the ticks that are still buffered, as a new block of the recording.

        If `with_standings` is true, the block also has the race's current details and results.
        """
        pieces = self._pending
        self._pending = []
        for player in self._players:
            pieces += player.new_table_rows()
        if with_standings:
            pieces.append(self._race_piece())
        if not pieces or self.error:
            return
        block = encode_block(pieces)
        try:
            self._blocks.append(block)
        except OSError as error:
            self._fail(error)
        else:
            if self._copy:
                self._copy.append(block)

    def _fail(self, error: OSError) -> None:
        self.error = error
        self._failed_at = self._race.time

    def _drop_earlier_half(self) -> None:
        kept = self._start_points[(len(self._start_points) - 1) // 2 :]
        try:
            self._blocks.drop_before(kept[0].position)
        except OSError as error:
            self._fail(error)
        else:
            self._start_points = kept
            self.copy_to(self._copy)

    def copy_to(self, file: LiveFile | None) -> None:
        """Write the recording so far to `file`, and keep appending to it as the race goes on.

        Pass None to stop copying.
        """
        self._copy = file
        if file:
            first = self._start_points[0]
            file.truncate(0)
            file.append(SIGNATURE + encode_block(self._opening(first)))
            self._copy_offset = file.size - first.position
            for data in self._blocks.read(first.position):
                file.append(data)

    def mark(self) -> RecorderMark:
        """Return a bookmark of the recording's current end, to pass to `truncate` later."""
        players = [player.mark for player in self._players]
        return RecorderMark(
            self._ticks, self._blocks.end, tuple(self._pending), self._loose, self.stopped, players
        )

    def truncate(self, mark: RecorderMark) -> None:
        """Cut the recording back to `mark`. Call this after restoring the race to the same tick.

        `mark` and earlier marks stay valid. Later marks become invalid.
        """
        self._pending = list(mark.pending)
        self._ticks = mark.ticks
        self._loose = mark.loose
        self.stopped = mark.stopped
        self._blocks.truncate(mark.position)
        self._start_points = [point for point in self._start_points if point.position <= mark.position]
        if self._copy:
            self._copy.truncate(self._copy_offset + mark.position)
        for player, player_mark in zip(self._players, mark.players, strict=True):
            player.mark = player_mark
            player.warmed = {}
        self._live.resync()

    def recording(self, since: float | None = None) -> Recording:
        """Return the recording so far. The result is valid only until the next tick.

        If `since` is given, the result may omit what came before that race time, which is quicker.
        """
        self.flush()
        point = self._start_points[0]
        for later in self._start_points:
            if since is not None and later.time <= since and later.has_keyframes:
                point = later
        reader = JournalReader(self._blocks.file, self._opening(point))
        reader.scan(point.position - self._blocks.start, self._blocks.end - self._blocks.start)
        return reader.recording()

    def replay(self, since: float | None = None) -> Replay:
        """Return a playable copy of the recording so far.

        If `since` is given, the result may omit what came before that race time, which is quicker.
        """
        return to_replay(self.recording(since), self._live.level)
