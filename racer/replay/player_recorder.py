"""Records the data that a replay keeps only for players: frames, inputs and the data for reruns."""

from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

from racer.api import Frame
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.channel_log import FrameEncoder
from racer.replay.journal import Piece, json_line
from racer.replay.keyframe import Keyframer
from racer.replay.raced_car import raced_car_text
from racer.replay.replay import INPUTS
from racer.replay.tick_channels import read_tick_channels, tick_channel_names
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.constants import TICK_HZ

_read_inputs = attrgetter(*INPUTS)
_INPUT_ROW = Struct(f"<{len(INPUTS)}d")


class PlayerMark(NamedTuple):
    """What has been written to the journal for one player: the latest car, and the length of each table."""

    spec: CarSpec
    parts: dict[str, ConfiguredPart]
    layouts: int = 0
    words: int = 0


class PlayerRecorder:
    """Encodes one player's car as chunks of the replay journal. A rewind must restore `mark`."""

    def __init__(self, race: Race, competitor: Competitor) -> None:
        self.car = competitor.index
        self._race = race
        self._vehicle = competitor.vehicle
        self._keyframer = Keyframer(race, competitor)
        self._encoder = FrameEncoder()
        self._tick_fields = tick_channel_names(self._vehicle.spec.is_hover)
        self._tick_row = Struct(f"<{len(self._tick_fields)}d")
        self.mark = PlayerMark(self._vehicle.spec, self._fitted())

    def _fitted(self) -> dict[str, ConfiguredPart]:
        return {position: host.wanted for position, host in self._vehicle.hosts.items()}

    def _entry(self, kind: str, tick: int, text: str) -> list[Piece]:
        return [Piece(f"{kind}-{self.car}", f"{text}\n".encode()), json_line(f"{kind}-at-{self.car}", tick)]

    def index(self) -> dict[str, Any]:
        """Return the fields of this player's `PlayerIndex` that never change, as JSON data."""
        rerun = {"countdown_s": self._race.rules.countdown_s, "tick_fields": self._tick_fields}
        return {"car": self.car, "rerun": rerun}

    def current_car(self, tick: int) -> list[Piece]:
        """Return the journal chunks that record the car's parts and values, for a start at `tick`."""
        return self._entry("cars", tick, raced_car_text(self.mark.spec, []))

    def keyframe(self, tick: int) -> list[Piece]:
        """Return the journal chunks of a keyframe at `tick`, or none if a part's state cannot be stored."""
        text = self._keyframer.capture()
        return self._entry("keyframes", tick, text) if text else []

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
            pieces += self._entry("cars", tick - 1, raced_car_text(vehicle.spec, restarted))
            self.mark = self.mark._replace(spec=vehicle.spec, parts=parts)
        if round(self._race.time * TICK_HZ) % TICK_HZ == 0:
            pieces += self.keyframe(tick)
        return pieces

    def frame(self, frame: Frame) -> Piece:
        """Return a frame as a journal chunk. The caller must also write those from `new_table_rows`."""
        return Piece(f"frames-{self.car}", self._encoder.encode(frame).tobytes())

    def new_table_rows(self) -> list[Piece]:
        """Return the layouts and words that frames have added since the last call."""
        before = self.mark
        self.mark = before._replace(layouts=len(self._encoder.layouts), words=len(self._encoder.words))
        return self.table_rows(before, self.mark)

    def table_rows(self, start: PlayerMark | None, end: PlayerMark) -> list[Piece]:
        """Return the layouts and words added between two marks. A `start` of None means the beginning."""
        layouts = self._encoder.layouts[start.layouts if start else 0 : end.layouts]
        words = self._encoder.words[start.words if start else 0 : end.words]
        return [
            *(json_line(f"layouts-{self.car}", layout.model_dump()) for layout in layouts),
            *(json_line(f"words-{self.car}", word) for word in words),
        ]
