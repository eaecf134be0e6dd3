"""The page that lists the replays in the user's folder."""

from datetime import datetime
from pathlib import Path

from pygame import FRect

from racer.api import Palette
from racer.files.errors import InputError, printable
from racer.files.folders import home_folder, listed_files
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.screens.replay_screen import ReplayScreen
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.results import format_score
from racer.race.time_format import format_time
from racer.replay.replay_file import SUFFIX, Header, read_header, read_replay

MENU_WIDTH = 640
MAX_LISTED = 200


def _header(path: Path) -> Header | InputError:
    try:
        return read_header(path)
    except InputError as error:
        return error


class ReplayList(Page):
    """A list of saved replays, newest first, beside the results of the one that has the focus."""

    title = "Replays"
    hints = (("enter", "Choose"), ("back", "Back"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._folder = home_folder() / "replays"
        files = (path for path in listed_files(self._folder, SUFFIX) if path.is_file())
        newest = sorted(((path.stat().st_mtime, path) for path in files), reverse=True)[:MAX_LISTED]
        self._headers = [_header(path) for _, path in newest]
        items = [self._item(*file, header) for file, header in zip(newest, self._headers, strict=True)]
        self.menu = Menu(lambda: items or [MenuItem("Back", app.close)], 38, 14)

    def _item(self, saved: float, path: Path, header: Header | InputError) -> MenuItem:
        label = printable(path.stem) if isinstance(header, InputError) else header.level_name
        when = f"{datetime.fromtimestamp(saved):%Y-%m-%d  %H:%M}"
        return MenuItem(label, lambda: self.app.open(ReplayScreen(self.app, read_replay(path))), when)

    def paint(self, panel: Panel) -> None:
        if self.menu is None:
            return
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 26)
        box = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)
        panel.card(box)
        x, width = box.x + 22, box.width - 44
        panel.paragraph(
            (x, BOTTOM - 42), printable(f"They are kept in {self._folder}"), width, Palette.DIM, 13, 2
        )
        header = self._headers[self.menu.chosen] if self._headers else None
        if not isinstance(header, Header):
            text = str(header or "There are none yet. After a race, choose Save the replay.")
            panel.paragraph((x, TOP + 32), text, width, Palette.BAD if header else Palette.TEXT, 16, 8)
            return
        panel.text((x, TOP + 34), panel.fit(header.level_name, 24, width - 90), size=24)
        panel.text((x + width, TOP + 36), format_time(header.seconds)[:-3], Palette.DIM, 16, "right")
        cars = {entrant.name: entrant.car_name for entrant in header.entrants}
        for row, result in enumerate(header.results[:12]):
            y, color = TOP + 82 + 33 * row, Palette.TORQUE if result.player else Palette.TEXT
            panel.text((x + 20, y), str(result.position), color, 17, "right")
            panel.text((x + 38, y), panel.fit(result.name, 17, 120), color, 17)
            panel.text((x + 170, y), panel.fit(cars.get(result.name, ""), 14, 200), Palette.DIM, 14)
            time = "-" if result.time is None else format_time(result.time)
            panel.text(
                (x + width, y),
                time if result.score is None else format_score(result.score),
                color,
                17,
                "right",
            )
