"""The page that lists the replays in the user's folder."""

from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path

from pygame import FRect

from racer.api import Palette
from racer.files.errors import InputError, printable
from racer.files.folders import home_folder, listed_files
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.playback.lap_chooser import LapChooser
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.results import Result, format_score
from racer.race.time_format import format_time
from racer.replay.replay_file import SUFFIX, read_header, read_replay
from racer.replay.replay_header import Header

MENU_WIDTH = 640
ROWS = 14


def _header(path: Path) -> Header | InputError:
    try:
        return read_header(path)
    except InputError as error:
        return error


def _result_text(result: Result) -> str:
    """Return a driver's score if there is one, or else the driver's time, or else a dash."""
    if result.score is not None:
        return format_score(result.score)
    return "-" if result.time is None else format_time(result.time)


class ReplayList(Page):
    """The page that lists the saved replays, newest first, and shows the results of the focused replay."""

    title = "Replays"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._folder = home_folder() / "replays"
        files = (path for path in listed_files(self._folder, SUFFIX) if path.is_file())
        self._files = sorted(((path.stat().st_mtime, path) for path in files), reverse=True)
        self._header = cache(_header)
        self._items = [self._item(*file) for file in self._files] or [MenuItem("Back", app.close)]
        self.menu = Menu(lambda: self._items, 38, ROWS)
        self._name_rows(0)

    def _item(self, saved: float, path: Path) -> MenuItem:
        when = f"{datetime.fromtimestamp(saved):%Y-%m-%d  %H:%M}"
        return MenuItem(
            printable(path.stem), lambda: self.app.open(ReplayScreen(self.app, read_replay(path))), when
        )

    def _name_rows(self, chosen: int) -> None:
        """Label the rows near index `chosen` with their level names. Only those rows' files are opened."""
        for row in range(max(0, chosen - ROWS), min(len(self._files), chosen + ROWS)):
            _, path = self._files[row]
            header = self._header(path)
            if isinstance(header, Header):
                self._items[row] = replace(self._items[row], label=header.level_name)

    def handle_action(self, action: str) -> bool:
        if action == "insert" and self.menu and self._files:
            self.app.open(LapChooser(self.app, read_replay(self._files[self.menu.chosen][1])))
            return True
        return super().handle_action(action)

    def current_hints(self) -> list[tuple[str, str]]:
        hints = [("enter", "Choose")]
        if self._files:
            hints.append(("insert", "Compare laps"))
        if len(self._files) > ROWS:
            hints += [("before", "Previous page"), ("after", "Next page")]
        return [*hints, ("back", "Back")]

    def paint(self, panel: Panel) -> None:
        if self.menu is None:
            return
        self._name_rows(self.menu.chosen)
        if self._files:
            panel.text((RIGHT, 66), f"{self.menu.chosen + 1} of {len(self._files)}", size=16, align="right")
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 26)
        box = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)
        panel.card(box)
        x = box.x + 22
        width = box.width - 44
        panel.paragraph(
            (x, BOTTOM - 42), printable(f"They are kept in {self._folder}"), width, Palette.DIM, 13, 2
        )
        header = self._header(self._files[self.menu.chosen][1]) if self._files else None
        if not isinstance(header, Header):
            text = str(header or "There are none yet. After a race, choose Save the replay.")
            panel.paragraph((x, TOP + 32), text, width, Palette.BAD if header else Palette.TEXT, 16, 8)
            return
        panel.text((x, TOP + 34), panel.fit(header.level_name, 24, width - 90), size=24)
        panel.text((x + width, TOP + 36), format_time(header.seconds)[:-3], Palette.DIM, 16, "right")
        cars = {entrant.name: entrant.car_label for entrant in header.entrants}
        for row, result in enumerate(header.results[:12]):
            y = TOP + 82 + 33 * row
            color = Palette.TORQUE if result.player else Palette.TEXT
            panel.text((x + 20, y), str(result.position), color, 17, "right")
            panel.text((x + 38, y), panel.fit(result.name, 17, 120), color, 17)
            panel.text((x + 170, y), panel.fit(cars.get(result.name, ""), 14, 200), Palette.DIM, 14)
            panel.text((x + width, y), _result_text(result), color, 17, "right")
