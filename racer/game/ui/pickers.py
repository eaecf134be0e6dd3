"""Grids of levels and of cars to choose from."""

from collections.abc import Callable, Sequence
from math import ceil

from pygame import FRect

from racer.api import Palette, Point
from racer.career.medals import medal_for
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.art.medal_icons import draw_medal
from racer.game.gfx.panel import Panel
from racer.game.ui import cards
from racer.game.ui.menu import key_at
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.session.medal_order import MEDALS

GAP = 10
POSTERS_PER_FRAME = 2


class Picker(Page):
    """A page with a scrolling grid of choices, above a card that describes the focused choice."""

    hints = (("enter", "Choose"), ("back", "Back"))
    columns = 1
    rows = 1
    details_height = 100.0

    def __init__(self, app: App, names: Sequence[str], now: str, pick: Callable[[str], object]) -> None:
        super().__init__(app)
        self.names = names
        self._pick = pick
        self.chosen = names.index(now) if now in names else 0
        self.boxes: dict[int, FRect] = {}
        self._first_row = 0

    def paint_tile(self, panel: Panel, name: str, box: FRect) -> None:
        """Draw the grid tile for the choice `name` in `box`."""

    def paint_details(self, panel: Panel, name: str, box: FRect) -> None:
        """Draw the details of the focused choice."""

    def current_hints(self) -> list[tuple[str, str]]:
        hints = list(self.hints)
        if len(self.names) > self.columns * self.rows:
            hints += [("before", "Previous page"), ("after", "Next page")]
        return hints

    def focus(self) -> object:
        return self.chosen

    def handle_action(self, action: str) -> bool:
        count = len(self.names)
        if action in ("left", "right"):
            step = 1 if action == "right" else -1
            self.chosen = (self.chosen + step) % count
        elif action in ("before", "after"):
            page = self.columns * self.rows * (1 if action == "after" else -1)
            self.chosen = max(0, min(count - 1, self.chosen + page))
        elif action in ("up", "down"):
            step = self.columns if action == "down" else -self.columns
            grid_cells = ceil(count / self.columns) * self.columns
            self.chosen = min(count - 1, (self.chosen + step) % grid_cells)
        elif action == "enter":
            self._pick(self.names[self.chosen])
            self.app.close()
        else:
            return super().handle_action(action)
        return True

    def point(self, at: Point, click: bool, drag: bool) -> None:
        index = key_at(self.boxes, at)
        if index is not None:
            self.chosen = index
            if click:
                self.handle_action("enter")

    def paint(self, panel: Panel) -> None:
        details = FRect(LEFT, BOTTOM - self.details_height, RIGHT - LEFT, self.details_height)
        width = (details.width + GAP) / self.columns
        height = (details.top - TOP) / self.rows
        row = self.chosen // self.columns
        self._first_row = max(row - self.rows + 1, min(self._first_row, row))
        first = self._first_row * self.columns
        self.boxes = {}
        for index in range(first, min(len(self.names), first + self.rows * self.columns)):
            down, across = divmod(index - first, self.columns)
            box = FRect(LEFT + across * width, TOP + down * height, width - GAP, height - GAP)
            self.boxes[index] = box
            if index == self.chosen:
                panel.rect((*box.inflate(8, 8),), Palette.TORQUE, 13)
            panel.card(box, 255)
            self.paint_tile(panel, self.names[index], box)
        lines = ceil(len(self.names) / self.columns)
        panel.scrollbar((RIGHT + 10, TOP, 5, details.top - TOP - GAP), self._first_row, self.rows, lines)
        panel.card(details)
        self.paint_details(panel, self.names[self.chosen], details.inflate(-40, -28))


def _paint_fault(panel: Panel, name: str, box: FRect) -> None:
    panel.text(box.center, "Cannot be loaded", Palette.BAD, 14, "center")
    panel.text((box.x + 10, box.bottom - 16), panel.fit(name, 15, box.width - 20), size=15)


class LevelPicker(Picker):
    """A picker that shows each level's poster, with the best medal won there."""

    title = "Choose a level"
    columns = 6
    rows = 3
    details_height = 84.0

    def __init__(
        self, app: App, names: Sequence[str], now: str, pick: Callable[[str], object], car: str
    ) -> None:
        super().__init__(app, names, now, pick)
        self._car = car
        self._posters: set[tuple[str, float]] = set()
        self._poster_limit = 0

    def paint(self, panel: Panel) -> None:
        """Draw the page, adding only a few level posters per frame so that it opens without delay."""
        self._poster_limit = len(self._posters) + POSTERS_PER_FRAME
        super().paint(panel)

    def paint_tile(self, panel: Panel, name: str, box: FRect) -> None:
        level = self.app.catalog_cache.level(name)
        if isinstance(level, InputError):
            _paint_fault(panel, name, box)
            return
        if (name, panel.scale) in self._posters or len(self._posters) < self._poster_limit:
            self._posters.add((name, panel.scale))
            cards.draw_map(panel, level, FRect(box.x + 4, box.y + 4, box.width - 8, box.height - 34))
        else:
            self.stale = True
        panel.text((box.x + 10, box.bottom - 15), panel.fit(level.name, 15, box.width - 40), size=15)
        won = {medal_for(record.time, record.par) for record in self.app.career.records.on(level)}
        if medal := next((medal for medal in MEDALS if medal in won), ""):
            draw_medal(panel, (box.right - 17, box.bottom - 15), 8, medal)

    def paint_details(self, panel: Panel, name: str, box: FRect) -> None:
        level = self.app.catalog_cache.level(name)
        if isinstance(level, InputError):
            panel.paragraph((box.x, box.y + 8), str(level), box.width, Palette.BAD, 14, 3)
            return
        title = panel.fit(level.name, 24, 400)
        panel.text((box.x, box.y + 14), title, size=24)
        facts = cards.level_facts(level, self.app.settings.units == "mph")
        panel.text((box.x + panel.measure(title, 24) + 22, box.y + 17), facts, Palette.TORQUE, 14)
        panel.text((box.x, box.y + 46), panel.fit(level.file.description, 15, box.width), size=15)
        spec = self.app.catalog_cache.car(self._car, level.main_surface)
        if level.route and not isinstance(spec, InputError):
            cards.draw_record(panel, self.app, level, spec, box.right, box.y + 16)


class CarPicker(Picker):
    """A picker that shows each car's portrait and statistics."""

    title = "Choose a car"
    columns = 6
    rows = 2
    details_height = 190.0

    def paint_tile(self, panel: Panel, name: str, box: FRect) -> None:
        spec = self.app.catalog_cache.car(name)
        if isinstance(spec, InputError):
            _paint_fault(panel, name, box)
            return
        cards.draw_portrait(panel, spec, FRect(box.x + 4, box.y + 4, box.width - 8, box.height - 36))
        panel.text((box.x + 10, box.bottom - 16), panel.fit(spec.name, 16, box.width - 20), size=16)

    def paint_details(self, panel: Panel, name: str, box: FRect) -> None:
        spec = self.app.catalog_cache.car(name)
        if isinstance(spec, InputError):
            panel.paragraph((box.x, box.y + 8), str(spec), box.width, Palette.BAD, 14, 6)
            return
        cards.draw_portrait(panel, spec, FRect(box.x - 6, box.y, 290, box.height))
        cards.draw_car_words(panel, spec, FRect(box.x + 310, box.y, 480, box.height))
        stats_box = FRect(box.right - 300, box.y, 300, box.height)
        cards.draw_car_figures(panel, spec, stats_box, self.app.settings.units == "mph")
