"""The page on which a level is generated, or imported from a file that is dropped on the window."""

from math import ceil
from pathlib import Path
from typing import Any

import pygame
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
from racer.session.race_types import RACE
from racer.track.generation.generator import SEEDS, generate, themes
from racer.track.importing.detect_format import read_routes, whole_routes
from racer.track.importing.importer import ImportOptions, ImportResult, import_route
from racer.track.importing.source import ImportedRoute
from racer.track.level import Level
from racer.track.level_writer import save_new_level

LENGTHS_KM = {True: (0.6, 0.9, 1.2, 1.6, 2.0, 3.0, 5.0), False: (1.0, 1.5, 2.5, 4.0, 6.0, 10.0, 20.0)}
"""The lengths on offer for circuits (True) and for stages."""
MAX_NOTE_LINES = 8
_DROP_HINT = "To race a real road, drop a GPX, KML, KMZ, GeoJSON, OSM or CSV file on this window."


class NewTrackPage(Page):
    """A page that previews a generated or imported level. It is saved only when it is raced or edited."""

    title = "Make a track"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._choices: dict[str, Any] = {
            "seed": app.random.randrange(SEEDS),
            "landscape": next(iter(themes())),
            "closed": True,
            "size": 2,
        }
        self._dropped: tuple[Path, list[ImportedRoute], int] | None = None
        self._over_source = True
        self._make()
        self.menu = Menu(self._items, 44)

    def _make(self, dropped: tuple[Path, list[ImportedRoute], int] | None = None, **changes: Any) -> None:
        """Generate or import the level. If that fails, everything stays as it was."""
        choices, result = self._choices | changes, None
        if dropped:
            path, routes, number = dropped
            result = import_route(routes[number], path, ImportOptions(landscape=choices["landscape"]))
            data = result.data
        else:
            length_m = 1000 * LENGTHS_KM[choices["closed"]][choices["size"]]
            data = generate(choices["seed"], choices["landscape"], choices["closed"], length_m)
        self.level = Level(TomlDocument(data))
        self._data, self._choices, self._dropped = data, choices, dropped
        self.imported: ImportResult | None = result
        self._saved: Path | None = None

    def enter(self) -> None:
        """Reload the saved level, which the editor may have changed."""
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
        app, name = self.app, self._save().stem
        app.change_settings(last=app.settings.last.model_dump() | {"level": name, "reverse": False})
        app.open(RaceSetup(app, RACE))

    def _items(self) -> list[MenuItem]:
        app, now, dropped, make = self.app, self._choices, self._dropped, self._make
        landscape = MenuItem(
            "Landscape",
            None,
            now["landscape"].capitalize(),
            lambda step: make(dropped, landscape=cycle(list(themes()), now["landscape"], step)),
        )
        items = [MenuItem("Race it", self._race, help="It is saved among your levels, for every mode.")]
        if dropped:
            path, routes, number = dropped
            items += [
                MenuItem(
                    "Route",
                    None,
                    f"{number + 1} of {len(routes)}",
                    lambda step: make((path, routes, (number + step) % len(routes))),
                    help="The file's other layouts and stages.",
                ),
                MenuItem(
                    "Show",
                    None,
                    "Its source" if self._over_source else "The level",
                    lambda step: setattr(self, "_over_source", not self._over_source),
                    help="The road over the lines of its file, or in its landscape.",
                ),
                landscape,
                MenuItem("Make one up instead", make),
            ]
        else:
            sizes, miles = LENGTHS_KM[now["closed"]], app.settings.units == "mph"
            length = (
                f"{sizes[now['size']] * 1000 / cards.M_PER_MILE:.1f} mi"
                if miles
                else f"{sizes[now['size']]:g} km"
            )
            items += [
                MenuItem(
                    "Another",
                    None,
                    f"Seed {now['seed']}",
                    lambda step: make(seed=(now["seed"] + step) % SEEDS),
                ),
                landscape,
                MenuItem(
                    "Kind",
                    None,
                    "Circuit" if now["closed"] else "Stage",
                    lambda step: make(closed=not now["closed"]),
                ),
                MenuItem("Length", None, length, lambda step: make(size=(now["size"] + step) % len(sizes))),
            ]
        return [
            *items,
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

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.DROPFILE:
            path = Path(event.file)
            self.app.attempt(lambda: self._make((path, whole_routes(read_routes(path)), 0)))
            self.enter()
        super().handle(event)

    def paint(self, panel: Panel) -> None:
        draw_menu_card(panel, self.menu, BOTTOM - 130, 2)
        panel.paragraph((LEFT + 26, BOTTOM - 56), _DROP_HINT, MENU_WIDTH - 52, Palette.LOCK, 15, 2)
        box, level = SIDE_CARD, self.level
        notes = (
            " ".join(f"{note.removesuffix('.')}." for note in self.imported.changes) if self.imported else ""
        )
        lines = min(
            MAX_NOTE_LINES,
            ceil(1.08 * sum(panel.measure(f"{word} ", 13) for word in notes.split()) / (box.width - 40)),
        )
        text_height = 76 + (10 + 18 * lines) * bool(notes)
        panel.card(box)
        picture = FRect(box.x + 6, box.y + 6, box.width - 12, box.height - text_height - 6)
        if self.imported and self._over_source:
            draw_import(panel, picture, level, self.imported)
        else:
            cards.draw_map(panel, level, picture)
        x, y = box.x + 20, box.bottom - text_height
        panel.text((x, y + 26), panel.fit(level.name, 24, box.width - 40), size=24)
        panel.text(
            (x, y + 54), cards.level_facts(level, self.app.settings.units == "mph"), Palette.TORQUE, 14
        )
        panel.paragraph((x, y + 82), printable(notes), box.width - 40, Palette.DIM, 13, MAX_NOTE_LINES)
