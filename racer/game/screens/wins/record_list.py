"""The page that lists the player's records, and plays the ghost car recorded with each one."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from pygame import FRect

from racer.api import Palette
from racer.career.medals import medal_for
from racer.career.records import REVERSED_SUFFIX, Record
from racer.catalog.fingerprint import HANDLING_VERSION, car_fingerprint, level_fingerprint
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.game.playback.lap_chooser import LapChooser
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.time_format import format_time, sector_seconds
from racer.session.regulations import OPEN
from racer.track.level import Level
from racer.track.reversed_level import ReversedLevel
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.part_titles import title_of_id

TABLE_WIDTH = 860
ROW_HEIGHT = 34
ROWS = 15
# The offset of each column from the left of a row, in panel units. Only the time is right-aligned.
LEVEL_X = 14
CAR_X = 204
TIME_X = 466
MEDAL_X = 490
DATE_X = 594
STATUS_X = 696
STATUS_WIDTH = 128


class RecordStatus(NamedTuple):
    """Whether a lap record still counts, as a short `label` and a one-sentence `reason`.

    The label is "" for a current record. For an outdated one it gives the cause, such as "Level changed".
    """

    label: str
    reason: str


CURRENT = RecordStatus("", "This is the time to beat in this car.")
EARLIER_HANDLING = RecordStatus("Earlier handling", "It was set when the cars handled differently.")
NEWER_HANDLING = RecordStatus("Newer handling", "It was set in a newer version of the game.")
LEVEL_MISSING = RecordStatus("Level missing", "Its level is gone, or cannot be loaded.")
CAR_MISSING = RecordStatus("Car missing", "Its car is gone, or cannot be loaded.")
LEVEL_CHANGED = RecordStatus("Level changed", "The level has been edited since.")
CAR_CHANGED = RecordStatus("Car changed", "The car, or one of its parts, has been edited since.")


class RecordRow(NamedTuple):
    """One row of the records table: a record, its level if still available, display names and a status."""

    record: Record
    level: Level | None
    level_name: str
    car_name: str
    status: RecordStatus


def record_rows(app: App) -> list[RecordRow]:
    """Return a row for each stored record, sorted by level, then current before outdated, then by time."""

    @cache
    def find_level(course: str) -> tuple[Level | None, str]:
        name = course.removesuffix(REVERSED_SUFFIX)
        level = app.catalog_cache.level(name) if name in app.catalog.levels else None
        if not isinstance(level, Level):
            return None, ""
        directed = level if name == course else ReversedLevel(level)
        return directed, level_fingerprint(level)

    @cache
    def find_car(name: str, surface: str) -> tuple[CarSpec | None, str]:
        car = app.catalog_cache.car(name, surface) if name in app.catalog.cars else None
        return (car, car_fingerprint(car)) if isinstance(car, CarSpec) else (None, "")

    def row(record: Record) -> RecordRow:
        level, layout = find_level(record.level.lower())
        car, spec = find_car(record.car.lower(), level.main_surface if level else "")
        checks = (
            (record.handling < HANDLING_VERSION, EARLIER_HANDLING),
            (record.handling > HANDLING_VERSION, NEWER_HANDLING),
            (level is None, LEVEL_MISSING),
            (car is None, CAR_MISSING),
            (record.layout != layout, LEVEL_CHANGED),
            (record.spec != spec, CAR_CHANGED),
        )
        status = next((status for applies, status in checks if applies), CURRENT)
        car_name = car.name if car else record.car
        if record.car_class == OPEN:
            car_name += ", open"
        return RecordRow(record, level, level.name if level else record.level, car_name, status)

    return sorted(
        map(row, app.career.records.stored),
        key=lambda row: (row.level_name.casefold(), row.status != CURRENT, row.status.label, row.record.time),
    )


class RecordTable(Menu):
    """A menu whose items are records, drawn in columns."""

    def __init__(self, rows: Sequence[RecordRow], watch: Callable[[RecordRow], object]) -> None:
        self._rows = rows
        items = [MenuItem(row.level_name, partial(watch, row)) for row in rows]
        super().__init__(lambda: items, ROW_HEIGHT, ROWS)

    def draw_row(self, panel: Panel, index: int, box: FRect) -> None:
        record, _, level_name, car_name, status = self._rows[index]
        x, y = box.x, box.centery
        focused = index == self.chosen
        current = status == CURRENT
        if focused:
            panel.rect((x, box.y + 1, box.width, box.height - 2), Palette.TORQUE, 7)
        dim_color = Palette.PANEL if focused else Palette.DIM
        text_color = Palette.TEXT if current and not focused else dim_color
        panel.text((x + LEVEL_X, y), panel.fit(level_name, 16, CAR_X - LEVEL_X - 12), text_color, 16)
        panel.text((x + CAR_X, y), panel.fit(car_name, 15, TIME_X - CAR_X - 90), text_color, 15)
        panel.text((x + TIME_X, y), panel.fit(format_time(record.time), 16, 82), text_color, 16, "right")
        if medal := medal_for(record.time, record.par):
            if focused:
                panel.circle((x + MEDAL_X + 8, y), 10.5, Palette.PANEL)
            draw_medal(panel, (x + MEDAL_X + 8, y), 8, medal, won=current)
            panel.text((x + MEDAL_X + 25, y), medal.capitalize(), text_color, 14)
        panel.text((x + DATE_X, y), panel.fit(record.date, 14, STATUS_X - DATE_X - 8), dim_color, 14)
        if not current:
            panel.rect(
                (x + STATUS_X, y - 11, STATUS_WIDTH, 22), Palette.PANEL if focused else Palette.TRACK, 5
            )
            color = Palette.LOCK if status == EARLIER_HANDLING else Palette.TEXT
            panel.text((x + STATUS_X + STATUS_WIDTH / 2, y), status.label, color, 13, "center")


class RecordList(Page):
    """The page that lists every stored record, and shows the details of the focused record."""

    title = "Records"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.rows = record_rows(app)
        self.menu = RecordTable(self.rows, self._watch) if self.rows else None

    def _watch(self, row: RecordRow) -> None:
        if ghost := self.app.career.records.ghost(row.record):
            note = "" if row.status == CURRENT else f"{row.status.label}: not the time to beat"
            self.app.open(ReplayScreen(self.app, ghost, note))
        else:
            self.app.toasts.say("This record has no ghost to watch", warning=True)

    def handle_action(self, action: str) -> bool:
        if action != "insert" or self.menu is None:
            return super().handle_action(action)
        if ghost := self.app.career.records.ghost(self.rows[self.menu.chosen].record):
            self.app.open(LapChooser(self.app, ghost, "Record"))
        else:
            self.app.toasts.say("This record has no ghost to compare", warning=True)
        return True

    def current_hints(self) -> list[tuple[str, str]]:
        hints = []
        if self.rows:
            hints += [("enter", "Watch the ghost"), ("insert", "Compare laps")]
        if len(self.rows) > ROWS:
            hints += [("before", "Previous page"), ("after", "Next page")]
        return [*hints, ("back", "Back")]

    def paint(self, panel: Panel) -> None:
        if self.menu is None:
            panel.card(FRect(LEFT, TOP, RIGHT - LEFT, 72))
            panel.text((LEFT + 26, TOP + 36), "There are none yet. Finish a lap in Time trial.", size=17)
            return
        panel.text((RIGHT, 66), f"{self.menu.chosen + 1} of {len(self.rows)}", size=16, align="right")
        panel.card(FRect(LEFT, TOP, TABLE_WIDTH, BOTTOM - TOP))
        x, y = LEFT + 12, TOP + 21
        for offset, heading in ((LEVEL_X, "LEVEL"), (CAR_X, "CAR"), (MEDAL_X, "MEDAL"), (DATE_X, "DATE")):
            panel.text((x + offset, y), heading, Palette.DIM, 11)
        panel.text((x + TIME_X, y), "TIME", Palette.DIM, 11, "right")
        self.menu.draw(panel, x, TOP + 36, TABLE_WIDTH - 28)
        left = LEFT + TABLE_WIDTH + 12
        self._paint_details(panel, self.rows[self.menu.chosen], FRect(left, TOP, RIGHT - left, BOTTOM - TOP))

    def _paint_details(self, panel: Panel, row: RecordRow, box: FRect) -> None:
        record = row.record
        current = row.status == CURRENT
        x = box.x + 20
        right = box.right - 20
        width = box.width - 40
        panel.card(box)
        poster = FRect(box.x + 6, box.y + 6, box.width - 12, 170)
        if row.level:
            cards.draw_map(panel, row.level, poster)
        else:
            panel.rect((*poster,), Palette.TRACK, 8)
            panel.text(poster.center, LEVEL_MISSING.label, Palette.DIM, 15, "center")
        panel.text((x, box.y + 202), panel.fit(row.level_name, 22, width), size=22)
        panel.text((x, box.y + 229), panel.fit(row.car_name, 15, width), Palette.TORQUE, 15)
        medal = medal_for(record.time, record.par)
        color = MEDAL_COLORS.get(medal, Palette.TEXT) if current else Palette.DIM
        panel.text((x, box.y + 268), panel.fit(format_time(record.time), 30, width), color, 30)
        sectors = sector_seconds(record.splits)
        par_label = "Par" if current else "Par at the time"
        facts = {
            "Sectors": "  ·  ".join(f"{seconds:.2f}" for seconds in sectors),
            par_label: format_time(record.par) if record.par else "",
            "Assists": record.assists.capitalize(),
        }
        if record.parts:
            facts["Parts"] = ", ".join(
                title_of_id(self.app.catalog.parts, name) for name in record.parts.split(", ")
            )
        facts["Ghost"] = "Saved" if self.app.career.records.has_ghost(record) else "Missing"
        for line, (label, value) in enumerate(facts.items()):
            y = box.y + 308 + 100 / len(facts) * line
            panel.text((x, y), label, Palette.DIM, 14)
            panel.text((right, y), panel.fit(value or "-", 14, width - 70), size=14, align="right")
        panel.line((x, box.y + 408), (right, box.y + 408), Palette.TRACK)
        heading_color = Palette.GOOD if current else Palette.LOCK
        panel.text((x, box.y + 434), row.status.label or "Current record", heading_color, 17)
        reason = row.status.reason
        if not current:
            reason += " It is kept, but it is not the time to beat."
        panel.paragraph((x, box.y + 462), reason, width, Palette.TEXT, 14, 4)
