"""Records the data that a replay keeps only for players' cars.

That data is the frames, the inputs, and whatever else is needed to drive those inputs again in a rerun.
"""

from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

from racer.api import Frame
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.channel_log import FrameEncoder
from racer.replay.journal import Piece, json_line
from racer.replay.keyframe import Keyframe, Keyframer
from racer.replay.race_source import SAMPLE_TICKS
from racer.replay.raced_car import raced_car_text
from racer.replay.replay import INPUTS
from racer.replay.tick_channels import read_tick_channels, tick_channel_names
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.constants import TICK_HZ

KEYFRAME_STAGGER_TICKS = 7 * SAMPLE_TICKS
"""The delay from one player's keyframe to the next player's, so that no frame has to make two."""
CONVERT_AFTER_TICKS = SAMPLE_TICKS // 2
WRITE_AFTER_TICKS = CONVERT_AFTER_TICKS + SAMPLE_TICKS
"""The delays from copying a keyframe to converting it and to writing it. Both fall between samples."""
_read_inputs = attrgetter(*INPUTS)
_INPUT_ROW = Struct(f"<{len(INPUTS)}d")


class PlayerMark(NamedTuple):
    """A bookmark of what has been written to the replay journal for one player.

    `spec` and `parts` describe the car as last recorded. `layouts` and `words` count the entries written so
    far from the `FrameEncoder` lists of those names.
    """

    spec: CarSpec
    parts: dict[str, ConfiguredPart]
    layouts: int = 0
    words: int = 0
    unwritten: tuple[int, Keyframe] | None = None
    """A keyframe that has been captured but not written yet, after the tick that it belongs to."""


class PlayerRecorder:
    """Encodes the data of one player's car as chunks to append to the replay journal.

    The attribute `mark` tracks what has been written. When the race is rewound, the caller must set `mark`
    back to its earlier value.
    """

    def __init__(self, race: Race, competitor: Competitor) -> None:
        self.car = competitor.index
        self._race = race
        self._vehicle = competitor.vehicle
        self._keyframer = Keyframer(race, competitor)
        self._keyframe_phase = race.players.index(competitor) * KEYFRAME_STAGGER_TICKS % TICK_HZ
        self._encoder = FrameEncoder()
        self._tick_fields = tick_channel_names(self._vehicle.spec.is_hover)
        self._tick_row = Struct(f"<{len(self._tick_fields)}d")
        self.mark = PlayerMark(self._vehicle.spec, self._fitted())
        self.warmed: dict[str, Any] = {}
        """The states of the parts that were warmed up for the coming tick, by position."""

    def note_warmed(self, positions: list[str]) -> None:
        """Keep the states of the changed parts at `positions`, to record them with the change of car."""
        keyframe = self._keyframer.capture()
        if keyframe and keyframe.data:
            self.warmed = {position: keyframe.data["parts"][position] for position in positions}

    def _fitted(self) -> dict[str, ConfiguredPart]:
        return {position: host.wanted for position, host in self._vehicle.hosts.items()}

    def _entry(self, kind: str, tick: int, text: str) -> list[Piece]:
        return [Piece(f"{kind}-{self.car}", f"{text}\n".encode()), json_line(f"{kind}-at-{self.car}", tick)]

    def index(self) -> dict[str, Any]:
        """Return the fields of this player's `PlayerIndex` that never change, as JSON data."""
        rerun = {"countdown_s": self._race.rules.countdown_s, "tick_fields": self._tick_fields}
        return {"car": self.car, "rerun": rerun}

    def current_car(self, tick: int) -> list[Piece]:
        """Return the journal chunks that describe the car's current body, tyres and parts.

        They are for a recording that begins at `tick`.
        """
        return self._entry("cars", tick, raced_car_text(self.mark.spec, []))

    def keyframe(self, tick: int) -> list[Piece]:
        """Return the journal chunks for a snapshot of the car's state, labelled with `tick`.

        The list is empty if a part's state cannot be stored.
        """
        return self._keyframe_entry(tick, self._keyframer.capture())

    def _keyframe_entry(self, tick: int, keyframe: Keyframe | None) -> list[Piece]:
        text = keyframe.text() if keyframe else None
        return self._entry("keyframes", tick, text) if text else []

    def unwritten_keyframe(self) -> list[Piece]:
        """Return the journal chunks of any keyframe that is still to be written, and count it as written."""
        unwritten = self.mark.unwritten
        self.mark = self.mark._replace(unwritten=None)
        return self._keyframe_entry(*unwritten) if unwritten else []

    def after_tick(self, tick: int) -> list[Piece]:
        """Return the chunks to append to the replay journal for this tick, with a keyframe each second."""
        vehicle = self._vehicle
        pieces = [
            Piece(f"inputs-{self.car}", _INPUT_ROW.pack(*_read_inputs(vehicle.controls))),
            Piece(f"ticks-{self.car}", self._tick_row.pack(*read_tick_channels(vehicle))),
        ]
        # A car is refitted between ticks, so a new spec was in use for all of this one.
        if vehicle.spec is not self.mark.spec:
            parts = self._fitted()
            restarted = [
                position for position, part in parts.items() if part is not self.mark.parts.get(position)
            ]
            pieces += self._entry("cars", tick - 1, raced_car_text(vehicle.spec, restarted, self.warmed))
            self.mark = self.mark._replace(spec=vehicle.spec, parts=parts)
            self.warmed = {}
        # A whole keyframe would make one screen frame much longer than the others.
        since_keyframe = (round(self._race.time * TICK_HZ) - self._keyframe_phase) % TICK_HZ
        if since_keyframe == 0 and (keyframe := self._keyframer.capture()):
            self.mark = self.mark._replace(unwritten=(tick, keyframe))
        elif since_keyframe == CONVERT_AFTER_TICKS and self.mark.unwritten:
            _ = self.mark.unwritten[1].data
        elif since_keyframe == WRITE_AFTER_TICKS:
            pieces += self.unwritten_keyframe()
        return pieces

    def frame(self, frame: Frame) -> Piece:
        """Encode a frame as a chunk for the replay journal.

        The chunk may refer to new layouts or label texts, so the caller must also write the chunks from
        `new_table_rows`.
        """
        return Piece(f"frames-{self.car}", self._encoder.encode(frame).tobytes())

    def new_table_rows(self) -> list[Piece]:
        """Return journal chunks for the frame layouts and label texts that are new since the last call.

        Stored frames refer to both by index, and cannot be decoded without them.
        """
        before = self.mark
        self.mark = before._replace(layouts=len(self._encoder.layouts), words=len(self._encoder.words))
        return self.table_rows(before, self.mark)

    def table_rows(self, start: PlayerMark | None, end: PlayerMark) -> list[Piece]:
        """Return journal chunks for the frame layouts and label texts added between `start` and `end`.

        A `start` of None means the beginning of the recording.
        """
        layouts = self._encoder.layouts[start.layouts if start else 0 : end.layouts]
        words = self._encoder.words[start.words if start else 0 : end.words]
        return [
            *(json_line(f"layouts-{self.car}", layout.model_dump()) for layout in layouts),
            *(json_line(f"words-{self.car}", word) for word in words),
        ]
