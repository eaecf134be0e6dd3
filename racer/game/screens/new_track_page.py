"""The page on which a level is generated, or imported from a file that is dropped on the window."""

from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from pygame import FRect

from racer.api import Palette
from racer.files.errors import printable
from racer.files.toml_document import TomlDocument
from racer.game.app import App
from racer.game.art.import_picture import draw_import
from racer.game.editor.screen import EditorScreen
from racer.game.gfx.panel import Panel
from racer.game.screens.race_setup import RaceSetup
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.menu_card import MENU_WIDTH, SIDE_CARD, draw_menu_card
from racer.game.ui.page import BOTTOM, LEFT, Page
from racer.replay.replay_file import SUFFIX as REPLAY_SUFFIX
from racer.session.race_types import RACE
from racer.track.generation.generator import SEEDS, generate, themes
from racer.track.importing.detect_format import read_routes, whole_routes
from racer.track.importing.importer import ImportOptions, ImportResult, import_route
from racer.track.importing.source import ImportedRoute
from racer.track.level import Level
from racer.track.level_writer import save_new_level

LENGTHS_KM = {True: (0.6, 0.9, 1.2, 1.6, 2.0, 3.0, 5.0), False: (1.0, 1.5, 2.5, 4.0, 6.0, 10.0, 20.0)}
"""The track lengths that can be chosen, in kilometres, for circuits (True) and for stages (False)."""
MAX_NOTE_LINES = 8
_DROP_HINT = "To race a real road, drop a GPX, KML, KMZ, GeoJSON, OSM, VBO or CSV file on this window."


class DroppedFile(NamedTuple):
    """A file that was dropped on the window, the routes found in it, and the index of the chosen route."""

    path: Path
    routes: list[ImportedRoute]
    chosen: int


class NewTrackPage(Page):
    """A page that previews a generated or imported level, and saves the level when it is raced or edited."""

    title = "Make a track"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._choices: dict[str, Any] = {
            "seed": app.random.randrange(SEEDS),
            "landscape": next(iter(themes())),
            "closed": True,
            "size": 2,
        }
        self._dropped: DroppedFile | None = None
        self._show_source = True
        self._make()
        self.menu = Menu(self._items, 44)

    def _make(self, dropped: DroppedFile | None = None, **changes: Any) -> None:
        """Import the level from `dropped`, or generate one if `dropped` is None.

        `changes` replaces some of the menu's choices. If making the level fails, the page is unchanged.
        """
        choices = self._choices | changes
        result = None
        if dropped:
            path, routes, number = dropped
            result = import_route(routes[number], path, ImportOptions(landscape=choices["landscape"]))
            data = result.data
        else:
            length_m = 1000 * LENGTHS_KM[choices["closed"]][choices["size"]]
            data = generate(choices["seed"], choices["landscape"], choices["closed"], length_m)
        self.level = Level(TomlDocument(data))
        self._data = data
        self._choices = choices
        self._dropped = dropped
        self.imported: ImportResult | None = result
        self._saved: Path | None = None

    def enter(self) -> None:
        """Open the page, and reload the level if it has been saved, since the editor may have changed it."""
        if self._saved:
            self.level = self.app.catalog_cache.usable_level(self._saved.stem)
        super().enter()

    def _save(self) -> Path:
        if self._saved is None:
            self._saved = save_new_level(self.level.name, self._data, self.app.catalog.levels)
            self.app.catalog.reload()
            self.app.toasts.say(f"{self.level.name} is saved among your levels")
        return self._saved

    def _race(self) -> None:
        app = self.app
        name = self._save().stem
        app.change_settings(last=app.settings.last.changed(level=name, reverse=False))
        app.open(RaceSetup(app, RACE))

    def _landscape_item(self) -> MenuItem:
        dropped = self._dropped
        landscape = self._choices["landscape"]

        def change_landscape(step: int) -> None:
            self._make(dropped, landscape=cycle(list(themes()), landscape, step))

        return MenuItem("Landscape", value=landscape.capitalize(), step=change_landscape)

    def _import_items(self, dropped: DroppedFile) -> list[MenuItem]:
        """Return the menu items for a level that was imported from a file."""
        count = len(dropped.routes)

        def change_route(step: int) -> None:
            self._make(dropped._replace(chosen=(dropped.chosen + step) % count))

        def toggle_source(step: int) -> None:
            self._show_source = not self._show_source

        return [
            MenuItem(
                "Route",
                value=f"{dropped.chosen + 1} of {count}",
                step=change_route,
                help="The file's other layouts and stages.",
            ),
            MenuItem(
                "Show",
                value="Its source" if self._show_source else "The level",
                step=toggle_source,
                help="The road over the lines of its file, or in its landscape.",
            ),
            self._landscape_item(),
            MenuItem("Generate a random track", self._make),
        ]

    def _generator_items(self) -> list[MenuItem]:
        """Return the menu items for a randomly generated level."""
        seed = self._choices["seed"]
        closed = self._choices["closed"]
        size = self._choices["size"]
        lengths_km = LENGTHS_KM[closed]
        if self.app.settings.units == "mph":
            length = f"{lengths_km[size] * 1000 / cards.M_PER_MILE:.1f} mi"
        else:
            length = f"{lengths_km[size]:g} km"
        return [
            MenuItem(
                "Another", value=f"Seed {seed}", step=lambda step: self._make(seed=(seed + step) % SEEDS)
            ),
            self._landscape_item(),
            MenuItem(
                "Kind",
                value="Circuit" if closed else "Stage",
                step=lambda step: self._make(closed=not closed),
            ),
            MenuItem(
                "Length", value=length, step=lambda step: self._make(size=(size + step) % len(lengths_km))
            ),
        ]

    def _items(self) -> list[MenuItem]:
        app = self.app
        level_items = self._import_items(self._dropped) if self._dropped else self._generator_items()
        return [
            MenuItem("Race it", self._race, help="It is saved among your levels, for every mode."),
            *level_items,
            MenuItem(
                "Edit it",
                lambda: app.open(EditorScreen(app, self._save())),
                help="Move its corners, and add jumps and props.",
            ),
            MenuItem(
                "Draw your own",
                lambda: app.open(EditorScreen(app, None)),
                help="Or edit any other level. It takes a mouse.",
            ),
        ]

    def take_file(self, path: Path) -> bool:
        if self is not self.app.screens[-1] or path.suffix.lower() == REPLAY_SUFFIX:
            return False
        self.app.attempt(lambda: self._make(DroppedFile(path, whole_routes(read_routes(path)), 0)))
        self.enter()
        return True

    def paint(self, panel: Panel) -> None:
        draw_menu_card(panel, self.menu, BOTTOM - 130, 2)
        panel.paragraph((LEFT + 26, BOTTOM - 56), _DROP_HINT, MENU_WIDTH - 52, Palette.LOCK, 15, 2)
        box = SIDE_CARD
        level = self.level
        notes = ""
        if self.imported:
            notes = " ".join(f"{note.removesuffix('.')}." for note in self.imported.changes)
        text_height = 76
        if notes:
            notes_width = sum(panel.measure(f"{word} ", 13) for word in notes.split())
            # Wrapping wastes about 8% of each line.
            lines = min(MAX_NOTE_LINES, ceil(1.08 * notes_width / (box.width - 40)))
            text_height += 10 + 18 * lines
        panel.card(box)
        picture = FRect(box.x + 6, box.y + 6, box.width - 12, box.height - text_height - 6)
        if self.imported and self._show_source:
            draw_import(panel, picture, level, self.imported)
        else:
            cards.draw_map(panel, level, picture)
        x, y = box.x + 20, box.bottom - text_height
        panel.text((x, y + 26), panel.fit(level.name, 24, box.width - 40), size=24)
        panel.text(
            (x, y + 54), cards.level_facts(level, self.app.settings.units == "mph"), Palette.TORQUE, 14
        )
        panel.paragraph((x, y + 82), printable(notes), box.width - 40, Palette.DIM, 13, MAX_NOTE_LINES)
