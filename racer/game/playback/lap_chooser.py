"""The page on which the player chooses two laps to compare."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from racer.api import Palette
from racer.career.records import Record
from racer.files.errors import InputError, printable
from racer.files.folders import home_folder, listed_files
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_pair import NamedLap, autopilot_lap
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.time_format import format_time
from racer.replay.lap_file import SAME_LAP_S, RecordedLap, choose_lap, complete_laps, read_lap
from racer.replay.replay import Replay
from racer.replay.replay_file import SUFFIX, read_header

MENU_WIDTH = 720
ROWS = 14


class LapOffer(NamedTuple):
    """A lap that can be compared with. `load` reads it, and may raise `InputError`."""

    name: str
    time: float
    load: Callable[[], NamedLap]

    @classmethod
    def of(cls, named: NamedLap) -> "LapOffer":
        """Offer a lap that is already loaded."""
        return cls(named.name, named.lap.time, lambda: named)

    def is_copy_of(self, other: "LapOffer") -> bool:
        """Return whether both offer one lap. They are read only if their times match."""
        # A lap that cannot be read is reported when the player chooses it.
        with suppress(InputError):
            return abs(self.time - other.time) < SAME_LAP_S and self.load().lap.is_copy_of(other.load().lap)
        return False


class LapChooser(Page):
    """Lists the laps to compare with a lap of `replay`, which is at first its quickest.

    They are the autopilot's matching lap from `par_laps`, the laps in `others`, the replay's own, the level's
    records and the best of each saved replay of the level, unless it is a copy of one already listed. `name`
    names a ghost's one lap. A replay with no complete lap raises `InputError`.
    """

    title = "Compare laps"

    def __init__(
        self,
        app: App,
        replay: Replay,
        name: str = "",
        others: Sequence[NamedLap] = (),
        par_laps: Sequence[RecordedLap] = (),
    ) -> None:
        super().__init__(app)
        self._level = replay.level
        best = choose_lap(replay)
        laps = complete_laps(replay)
        has_players = len(replay.channel_logs) > 1
        self._own = [
            NamedLap(name, lap) if name else NamedLap.numbered(lap, lap.entrant.name if has_players else "")
            for lap in laps
        ]
        self._index = [(lap.car, lap.number) for lap in laps].index((best.car, best.number))
        self._par_laps = par_laps
        if par_laps and format_time(best.time) == format_time(autopilot_lap(par_laps, best).lap.time):
            # The autopilot drove the best lap itself, so the first lap has more to show.
            self._index = 0
        self._offers = [LapOffer.of(named) for named in (*others, *self._own)]
        self._own_offers = self._offers[len(others) :]
        for stored in (*self._records(), *self._saved_replays()):
            if not any(map(stored.is_copy_of, self._offers)):
                self._offers.append(stored)
        self.menu = Menu(self._items, 38, ROWS)
        if len(self._own) > 1:
            self.menu.chosen = 1

    def _records(self) -> Iterator[LapOffer]:
        records = self.app.career.records
        for record in records.on(self._level):
            if records.has_ghost(record):
                name = f"Record: {record.car}, {record.car_class}"
                yield LapOffer(name, record.time, partial(self._read_record, record))

    def _read_record(self, record: Record) -> NamedLap:
        ghost = self.app.career.records.ghost(record)
        if ghost is None:
            raise InputError("this record's ghost cannot be read")
        return NamedLap("Record", choose_lap(ghost))

    def _saved_replays(self) -> list[LapOffer]:
        offers = []
        for path in listed_files(home_folder() / "replays", SUFFIX):
            # The list of replays reports those that cannot be read.
            with suppress(InputError):
                header = read_header(path)
                times = [time for result in header.results if result.player for time in result.laps]
                if times and (header.level, header.reverse) == (self._level.id, self._level.is_reversed):
                    offers.append(LapOffer(printable(path.stem), min(times), partial(_read_best, path)))
        return sorted(offers, key=lambda offer: offer.time)

    @property
    def _a(self) -> NamedLap:
        return self._own[self._index]

    def _others(self) -> list[LapOffer]:
        """Return the offers other than lap A."""
        par = [LapOffer.of(autopilot_lap(self._par_laps, self._a.lap))] if self._par_laps else []
        return par + [offer for offer in self._offers if offer is not self._own_offers[self._index]]

    def _items(self) -> list[MenuItem]:
        a = self._a
        items = []
        if len(self._own) > 1:
            items.append(MenuItem("Lap A", None, f"{a.name}   {format_time(a.lap.time)}", self._change_a))
        for offer in self._others():
            name = re.sub("^The ", "the ", offer.name)
            items.append(MenuItem(f"Against {name}", partial(self._open, offer), format_time(offer.time)))
        return items or [MenuItem("Back", self.app.close)]

    def _change_a(self, step: int) -> None:
        self._index = (self._index + step) % len(self._own)

    def _open(self, offer: LapOffer) -> None:
        self.app.open(ComparisonScreen(self.app, self._a, offer.load()))

    def paint(self, panel: Panel) -> None:
        assert self.menu
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 26)
        box = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)
        x = box.x + 20
        width = box.width - 40
        name, lap = self._a
        panel.card(box)
        cards.draw_map(panel, self._level, FRect(box.x + 6, box.y + 6, box.width - 12, 230))
        panel.text((x, box.y + 264), panel.fit(self._level.name, 22, width), size=22)
        panel.text(
            (x, box.y + 294), panel.fit(f"{name}  ·  {lap.entrant.car_label}", 15, width), Palette.TORQUE, 15
        )
        panel.text((x, box.y + 334), format_time(lap.time), size=30)
        text = "Choose the lap to run against this one as a ghost."
        if not self._others():
            text = "There is no other lap of this level yet. Set a record on it, or save another replay."
        panel.paragraph((x, box.y + 384), text, width, Palette.DIM, 14, 4)


def _read_best(path: Path) -> NamedLap:
    return NamedLap.numbered(read_lap(path), printable(path.stem))
