"""The championships on offer, and the table of one that is under way."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pygame import FRect

from racer.api import Palette
from racer.career.championship import Season, cups, points_for
from racer.career.medals import medal_for_place
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import differences, saved_setups
from racer.files.errors import InputError, printable
from racer.files.toml_document import TomlDocument
from racer.game.app import App
from racer.game.art.trophy import UNWON_COLOR, paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.hud.sectors import MEDAL_COLORS, draw_medal
from racer.game.screens.mode_views import ChampionshipView
from racer.game.screens.podium import PODIUM_MOVES_S, Placed, draw_podium
from racer.game.screens.race_screen import RaceScreen
from racer.game.screens.race_setup import MENU_WIDTH, SEEDS
from racer.game.screens.rally_page import RallyPage, rally_progress, runs_as_rally
from racer.game.screens.results_tables import draw_colors
from racer.game.screens.settings_page import assists_item
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.game.ui.pickers import CarPicker
from racer.modes.championship_round import ChampionshipRound
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.team_names_and_colors import YOU, team_livery
from racer.race.time_format import ordinal
from racer.replay.race_source import Entrant
from racer.session.race_config import RaceConfig
from racer.session.regulations import CLASSES, STOCK
from racer.track.level import Level
from racer.vehicle.car_schema_and_defaults import CarAppearance

_CARD = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)


def _level(app: App, name: str) -> Level | None:
    level = app.catalog_cache.level(name) if name in app.catalog.levels else None
    return level if isinstance(level, Level) and level.route else None


class CupList(Page):
    """The page that lists each cup, with its rounds and the trophies won in it."""

    title = "Championship"
    hints = (("enter", "Choose"), ("back", "Back"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.menu = Menu(lambda: [self._item(name) for name in cups()], 44)

    def _item(self, name: str) -> MenuItem:
        app, season = self.app, self.app.championships.season(name)
        if runs_as_rally(app, name):
            return MenuItem(
                cups()[name].name + rally_progress(app, name), lambda: app.open(RallyPage(app, name))
            )
        under_way = f" ({len(season.rounds)}/{len(season.levels)})" if season and not season.over else ""
        return MenuItem(cups()[name].name + under_way, lambda: app.open(CupPage(app, name)))

    def open_cup(self, name: str) -> None:
        """Go to a cup's page, as if it had been chosen."""
        if self.menu:
            self.menu.chosen = list(cups()).index(name)
            self.menu.handle_action("enter")

    def paint(self, panel: Panel) -> None:
        if self.menu is None:
            return
        name, cup = list(cups().items())[self.menu.chosen]
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
        for row, car_class in enumerate(CLASSES):
            best, y = self.app.championships.best(name, car_class), BOTTOM - 264 + 128 * row
            if cup.legs and car_class != STOCK and not best:
                continue
            best = self.app.rallies.best(name, best) if car_class == STOCK else best
            panel.text((LEFT + 26, y), f"YOUR BEST IN THE {car_class.upper()} CLASS", Palette.DIM, 12)
            for column, skill in enumerate(SKILLS):
                x, place = LEFT + (column + 0.5) * (MENU_WIDTH - 24) / len(SKILLS) + 12, best.get(skill, 0)
                color = MEDAL_COLORS.get(medal_for_place(place), UNWON_COLOR)
                panel.picture(paint_trophy(round(62 * panel.scale), color), (x, y + 50))
                words = f"{skill.capitalize()}: {ordinal(place)}" if place else skill.capitalize()
                panel.text((x, y + 96), words, Palette.TEXT if place else Palette.DIM, 14, "center")
        panel.card(_CARD)
        panel.text((_CARD.x + 22, TOP + 34), cup.name, size=26)
        panel.text((_CARD.x + 22, TOP + 66), f"{cup.description}", size=15)
        panel.text(
            (_CARD.right - 22, TOP + 36),
            f"{len(cup.levels)} {'stages' if cup.legs else 'rounds'}  ·  {cup.opponents + 1} cars",
            Palette.TORQUE,
            14,
            "right",
        )
        across = 2 if len(cup.levels) <= 4 else 3
        width = (_CARD.width - 32) / across
        for number, level_name in enumerate(cup.levels):
            row, column = divmod(number, across)
            box = FRect(_CARD.x + 22 + column * width, TOP + 94 + row * 228, width - 12, 186)
            if level := _level(self.app, level_name):
                cards.draw_map(panel, level, box)
            words = f"{number + 1}   {level.name if level else level_name}"
            panel.text((box.x + 4, box.bottom + 18), panel.fit(words, 16, box.width), size=16)


class CupPage(Page):
    """Before the first round, the car and the skill can be chosen. A car that has gone can be replaced."""

    def __init__(self, app: App, name: str) -> None:
        super().__init__(app)
        self._name, self.title = name, cups()[name].name
        self.season = app.championships.season(name) or self._new_season()
        self._doubting = False
        self._podium_s = 0.0
        self.menu = Menu(self._items, 42)

    def _new_season(self) -> Season:
        app, cup = self.app, cups()[self._name]
        car, seed = app.catalog_cache.usable_car(cup.car), app.random.randrange(SEEDS)
        return Season(
            car=car, skill=app.settings.last.skill, seed=seed, opponents=cup.opponents, levels=cup.levels
        )

    def _change(self, **changes: object) -> None:
        self.season = self.season.model_copy(update=changes)

    def _keep(self, season: Season) -> None:
        self.season = season
        self.app.championships.keep(self._name, season)

    def _race(self, level: Level) -> None:
        season = self.season
        config = season.next_race(self.app.catalog, level, self.app.settings.assists)
        mode = ChampionshipRound(lambda results: self._keep(season.after(results)))
        self.app.open(RaceScreen(self.app, config, ChampionshipView(mode, self._keep_setup)))

    def _keep_setup(self, config: RaceConfig) -> None:
        """Carry the garage's changes on to the next round."""
        with suppress(InputError):
            if (setup := self._setup_data(config.setups, config.level.main_surface)) != self.season.setup:
                self._keep(self.season.model_copy(update={"setup": setup}))

    def _setup_data(self, setups: Sequence[TomlDocument], surface: str = "") -> dict[str, Any]:
        """Setups as one. Any that the season's class does not allow raise `InputError`."""
        stock, spec = (resolve_car(self.app.catalog, self.season.car, surface, each) for each in ([], setups))
        CLASSES[self.season.car_class].enforce(stock, spec)
        return differences(stock, spec)

    def _setup_items(self) -> list[MenuItem]:
        """In the open class, a choice among the saved setups that it allows."""
        if self.season.car_class == STOCK:
            return []
        offered: dict[str, dict[str, Any]] = {"Stock": {}}
        for path, file in saved_setups(self.season.car)[0].items():
            with suppress(InputError):
                offered.setdefault(
                    printable(file.name or path.stem), self._setup_data([TomlDocument.read(path)])
                )
        now = next((name for name, data in offered.items() if data == self.season.setup), "Edited")

        def step(places: int) -> None:
            self._change(setup=offered[cycle(list(offered), now, places)])

        return [MenuItem("Setup", None, now, step, "A saved one, or change it in the garage as you race.")]

    def _start_again(self) -> None:
        self._keep(
            self._new_season().model_copy(
                update={"skill": self.season.skill, "car_class": self.season.car_class}
            )
        )
        self._doubt(False)
        if runs_as_rally(self.app, self._name):
            self.app.close()

    def _doubt(self, doubting: bool) -> None:
        """Ask before a season is given up. The safe answer is on the same row, in case of a double click."""
        self._doubting = doubting
        if self.menu:
            self.menu.chosen = int(doubting)

    def _car_item(self, help: str) -> MenuItem:
        app, now = self.app, self.season.car

        def pick(name: str) -> None:
            if isinstance(spec := app.catalog_cache.car(name), InputError):
                raise spec
            self._change(car=name, setup={})

        return MenuItem(
            "Car",
            lambda: app.open(CarPicker(app, app.catalog_cache.car_names(), now, pick)),
            getattr(app.catalog_cache.car(now), "name", f"{now} is gone"),
            lambda step: pick(cycle(app.catalog_cache.loadable_cars(), now, step)),
            help,
        )

    def _items(self) -> list[MenuItem]:
        season, run = self.season, len(self.season.rounds)
        if self._doubting:
            safe = MenuItem(
                "Keep going", lambda: self._doubt(False), help="Giving up loses this season's points."
            )
            return [MenuItem("Give up this season", self._start_again, help="Your trophies are kept."), safe]
        again = MenuItem("Start again", self._start_again if season.over else lambda: self._doubt(True))
        if season.over:
            return [MenuItem("Back to the cups", self.app.close), again]
        if isinstance(self.app.catalog_cache.car(season.car), InputError):
            return [
                self._car_item(
                    f"The car {season.car} cannot be found. Choose another, and your points are kept."
                ),
                again,
            ]
        if level := _level(self.app, season.levels[run]):
            items = [
                MenuItem(
                    f"Race round {run + 1}",
                    partial(self._race, level),
                    level.name,
                    help=level.file.description,
                )
            ]
        else:
            help = f"The level {season.levels[run]} cannot be found. Nobody scores."
            items = [MenuItem(f"Skip round {run + 1}", lambda: self._keep(season.after([])), help=help)]
        if run:
            return [*items, *self._setup_items(), again, assists_item(self.app)]
        skill = MenuItem(
            "Their skill",
            None,
            season.skill.capitalize(),
            lambda step: self._change(skill=cycle(list(SKILLS), season.skill, step)),
            "Each skill has a trophy of its own.",
        )
        car_class = MenuItem(
            "Class",
            None,
            season.car_class.capitalize(),
            lambda step: self._change(car_class=cycle(list(CLASSES), season.car_class, step), setup={}),
            "Stock allows no changes. Open allows your own differentials and throttle map.",
        )
        return [
            *items,
            self._car_item("Everyone races the car that you choose."),
            skill,
            car_class,
            *self._setup_items(),
            assists_item(self.app),
        ]

    def paint(self, panel: Panel) -> None:
        season = self.season
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        if self.menu:
            self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
            panel.paragraph((LEFT + 26, TOP + 284), self.menu.item.help, MENU_WIDTH - 52, Palette.DIM, 15, 2)
        box = FRect(LEFT + 12, BOTTOM - 232, MENU_WIDTH - 24, 220)
        if season.over:
            self._paint_podium(panel)
        elif level := _level(self.app, season.levels[len(season.rounds)]):
            cards.draw_map(panel, level, box)
        self._paint_table(panel)

    def _paint_podium(self, panel: Panel) -> None:
        """Paint the season's first three in their cars, under the player's place and any trophy."""
        season, spec = self.season, self.app.catalog_cache.car(self.season.car)
        box, medal = FRect(LEFT + 12, BOTTOM - 342, MENU_WIDTH - 24, 330), medal_for_place(season.place)
        words = "Champion" if season.place == 1 else f"{ordinal(season.place)} overall"
        x = box.centerx + 44 * bool(medal)
        panel.text((x, box.top - 56), words, MEDAL_COLORS.get(medal, Palette.TEXT), 48, "center")
        if medal:
            trophy = paint_trophy(round(84 * panel.scale), MEDAL_COLORS[medal])
            panel.picture(trophy, (x - panel.measure(words, 48) / 2 - 54, box.top - 56))
        if not isinstance(spec, InputError):
            placed = [
                Placed(
                    Entrant.in_car(name, name == YOU, spec, spec.look, spec.look.color), f"{points} points"
                )
                for name, points, _ in season.standings()[:3]
            ]
            draw_podium(panel, box, placed, self._podium_s)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._podium_s = self._podium_s + seconds if self.season.over else 0.0
        self.stale |= 0 < self._podium_s < PODIUM_MOVES_S

    def _paint_table(self, panel: Panel) -> None:
        season, standings = self.season, self.season.standings()
        panel.card(_CARD)
        spec = self.app.catalog_cache.car(season.car)
        look, car = (CarAppearance(), season.car) if isinstance(spec, InputError) else (spec.look, spec.name)
        panel.text((_CARD.x + 22, TOP + 24), "Standings", size=20)
        panel.text(
            (_CARD.x + 22, TOP + 48),
            panel.fit(f"{car}, {season.skill}, {season.car_class}", 13, 230),
            Palette.DIM,
            13,
        )
        step = min(54.0, 340 / max(1, len(season.levels)))
        xs = [_CARD.right - 120 - step * later for later in reversed(range(len(season.levels)))]
        for number, x in enumerate(xs):
            panel.text(
                (x, TOP + 36),
                f"R{number + 1}",
                Palette.TORQUE if number == len(season.rounds) else Palette.DIM,
                13,
                "center",
            )
        panel.text((_CARD.right - 26, TOP + 36), "POINTS", Palette.DIM, 13, "right")
        height = min(52.0, (_CARD.height - 76) / len(standings))
        for row, (name, points, places) in enumerate(standings):
            y, size, color = (
                TOP + 64 + (row + 0.5) * height,
                min(19, height * 0.5),
                Palette.TORQUE if name == YOU else Palette.TEXT,
            )
            if name == YOU or row % 2 == 0:
                panel.rect(
                    (_CARD.x + 12, y - height / 2 + 1, _CARD.width - 24, height - 2),
                    (58, 46, 28) if name == YOU else (28, 34, 46),
                    6,
                )
            panel.text((_CARD.x + 48, y), str(row + 1) if season.rounds else "-", color, size, "right")
            draw_colors(panel, (_CARD.x + 66, y), team_livery(name, look, look.color))
            panel.text((_CARD.x + 82, y), name, color, size)
            for x, place in zip(xs, places, strict=False):
                if medal := medal_for_place(place):
                    draw_medal(panel, (x, y), min(15, height / 2 - 3), medal)
                panel.text(
                    (x, y),
                    str(points_for(place)) if place else "-",
                    Palette.PANEL if medal else Palette.DIM,
                    14,
                    "center",
                )
            panel.text((_CARD.right - 26, y), str(points), color, size, "right")
