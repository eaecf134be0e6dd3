"""The page of a rally: its overall table, and the way to its next service or stage."""

from functools import partial

from pygame import FRect

from racer.api import Palette
from racer.career.championship import cups
from racer.career.medals import medal_for_place
from racer.career.rally import RESTART_S, Rally
from racer.career.service import Service, sensible_services
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.art.trophy import paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.hud.sectors import MEDAL_COLORS
from racer.game.screens.race_screen import RaceScreen
from racer.game.screens.race_setup import MENU_WIDTH, SEEDS
from racer.game.screens.rally_views import RallyStageView, gap_text
from racer.game.screens.results_tables import draw_colors
from racer.game.screens.service_page import CARD, ServicePage
from racer.game.screens.settings_page import assists_item
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.page import BOTTOM, LEFT, TOP, Page
from racer.game.ui.pickers import CarPicker
from racer.modes.rally_round import RallyRound
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.team_names_and_colors import YOU, team_livery
from racer.race.time_format import format_time, ordinal
from racer.track.level import Level
from racer.vehicle.car_schema_and_defaults import CarAppearance


def runs_as_rally(app: App, name: str) -> bool:
    """Whether a cup is a rally. One with a season for points still under way is not, until that ends."""
    season = app.championships.season(name)
    return bool(cups()[name].legs) and not (season and season.rounds and not season.over)


def rally_progress(app: App, name: str) -> str:
    """The stages run, for the list of cups, if the cup's rally is under way."""
    rally = app.rallies.rally(name)
    return f" ({len(rally.stages)}/{len(rally.levels)})" if rally and not rally.over else ""


class RallyPage(Page):
    """The page of a rally. Until the first start, the car and the skill can be chosen."""

    def __init__(self, app: App, name: str) -> None:
        super().__init__(app)
        self._name, self.title = name, cups()[name].name
        self.rally = app.rallies.rally(name) or self._new_rally(app.settings.last.skill)
        self._doubting = False
        self.menu = Menu(self._items, 40)

    def enter(self) -> None:
        super().enter()
        self._doubt(False)

    def _new_rally(self, skill: str) -> Rally:
        app, cup = self.app, cups()[self._name]
        levels = iter(cup.levels)
        return Rally(
            car=app.catalog_cache.usable_car(cup.car),
            skill=skill,
            seed=app.random.randrange(SEEDS),
            opponents=cup.opponents,
            legs=[[next(levels) for _ in range(stages)] for stages in cup.legs],
        )

    def _keep(self, rally: Rally) -> None:
        self.rally = rally
        self.app.rallies.keep(self._name, rally)

    def _level(self, name: str) -> Level | None:
        level = self.app.catalog_cache.level(name) if name in self.app.catalog.levels else None
        return level if isinstance(level, Level) and level.route else None

    @property
    def _leg(self) -> list[Level]:
        return [level for name in self.rally.legs[self.rally.leg] if (level := self._level(name))]

    def _drop_bad_tuning(self) -> None:
        """Go back to the stock differentials if the car can no longer take the saved values."""
        service = self.rally.service
        try:
            service.spec(self.app.catalog, self.rally.car)
        except InputError as error:
            if not service.differentials:
                raise
            self.app.report(f"{error}. The differentials are back to stock")
            self._keep(self.rally.changed(service=Service(tyres=service.tyres, split=service.split)))

    def _service(self) -> None:
        app, rally = self.app, self.rally
        if not rally.serviced and rally.service == Service():
            (first,) = sensible_services(app.catalog, rally.car, self._leg[:1], 1, "")
            self.rally = rally.changed(service=first)
        self._drop_bad_tuning()
        app.open(ServicePage(app, self.rally, self._leg, self._keep))

    def _start(self, level: Level) -> None:
        app = self.app
        self._drop_bad_tuning()
        config = self.rally.next_stage(app.catalog, level, self._leg, app.settings.assists)
        app.open(RaceScreen(app, config, RallyStageView(RallyRound(self.rally, self._keep))))

    def _start_again(self) -> None:
        self._keep(self._new_rally(self.rally.skill))
        self._doubt(False)

    def _doubt(self, doubting: bool) -> None:
        """Ask before a rally is given up. The safe answer has the focus."""
        self._doubting = doubting
        if self.menu:
            self.menu.refresh()
            self.menu.chosen = int(doubting)

    def _pick_car(self, name: str) -> None:
        if isinstance(spec := self.app.catalog_cache.car(name), InputError):
            raise spec
        if name != self.rally.car:
            service = self.rally.service.model_copy(update={"differentials": {}})
            self._keep(self.rally.changed(car=name, service=service))

    def _car_item(self, help: str) -> MenuItem:
        app, cache, now = self.app, self.app.catalog_cache, self.rally.car
        return MenuItem(
            "Car",
            lambda: app.open(CarPicker(app, cache.car_names(), now, self._pick_car)),
            getattr(cache.car(now), "name", f"{now} is gone"),
            lambda step: self._pick_car(cycle(cache.loadable_cars(), now, step)),
            help,
        )

    def _next_items(self) -> list[MenuItem]:
        """The service, the stage that is due, or both."""
        rally, number = self.rally, len(self.rally.stages) + 1
        help = "Choose the tyres and the torque split for this leg, and tune the differentials."
        service = MenuItem("Service", self._service, f"before leg {rally.leg + 1}", help=help)
        if rally.service_due and self._leg:
            return [service]
        if not (level := self._level(rally.levels[number - 1])):
            help = f"The level {rally.levels[number - 1]} cannot be found. Nobody gets a time."
            return [MenuItem(f"Skip stage {number}", lambda: self._keep(rally.after([])), help=help)]
        again = f"You have started this stage before, so {RESTART_S * rally.starts:g} s will be added."
        help = again if rally.starts else level.file.description
        start = MenuItem(f"Start stage {number}", partial(self._start, level), level.name, help=help)
        return [start, service] if rally.service_open else [start]

    def _items(self) -> list[MenuItem]:
        rally = self.rally
        if self._doubting:
            return [
                MenuItem("Give up this rally", self._start_again, help="Your trophies are kept."),
                MenuItem(
                    "Keep going", lambda: self._doubt(False), help="Giving up loses this rally's times."
                ),
            ]
        if rally.over:
            return [MenuItem("Back to the cups", self.app.close), MenuItem("Start again", self._start_again)]
        again = MenuItem("Start again", lambda: self._doubt(True))
        if isinstance(self.app.catalog_cache.car(rally.car), InputError):
            return [
                self._car_item("Its file cannot be found. Choose another, and your times are kept."),
                again,
            ]
        if rally.stages or rally.starts:
            return [*self._next_items(), again, assists_item(self.app)]
        skill = MenuItem(
            "Their skill",
            None,
            rally.skill.capitalize(),
            lambda step: self._keep(rally.changed(skill=cycle(list(SKILLS), rally.skill, step))),
            "Each skill has a trophy of its own.",
        )
        car = self._car_item("Everyone drives the car that you choose.")
        return [*self._next_items(), car, skill, assists_item(self.app)]

    def paint(self, panel: Panel) -> None:
        rally, box = self.rally, FRect(LEFT + 12, BOTTOM - 262, MENU_WIDTH - 24, 250)
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
        if self.menu:
            self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
            panel.paragraph((LEFT + 26, TOP + 232), self.menu.item.help, MENU_WIDTH - 52, Palette.DIM, 15, 3)
        self._paint_table(panel)
        if rally.over:
            color = MEDAL_COLORS.get(medal_for_place(rally.place))
            if color:
                panel.picture(paint_trophy(round(230 * panel.scale), color), (box.centerx, box.y + 30))
            words = "Rally winner" if rally.place == 1 else f"{ordinal(rally.place)} overall"
            panel.text((box.centerx, box.bottom - 56), words, color or Palette.TEXT, 40, "center")
        elif level := self._level(rally.levels[len(rally.stages)]):
            cards.draw_map(panel, level, box)

    def _paint_table(self, panel: Panel) -> None:
        rally, rows = self.rally, self.rally.standings()
        panel.card(CARD)
        spec = self.app.catalog_cache.car(rally.car)
        look = CarAppearance() if isinstance(spec, InputError) else spec.look
        panel.text((CARD.x + 22, TOP + 24), "Overall", size=20)
        field = f"{getattr(spec, 'name', rally.car)}, {rally.skill}"
        panel.text((CARD.x + 22, TOP + 48), panel.fit(field, 13, 150), Palette.DIM, 13)
        step, stage = 408 / max(4, len(rally.levels)), 0
        xs = [CARD.x + 180 + step * (number + 0.5) for number in range(len(rally.levels))]
        for number, leg in enumerate(rally.legs):
            left, right = xs[stage] - step / 2 + 4, xs[stage + len(leg) - 1] + step / 2 - 4
            due = number == rally.leg and not rally.over
            panel.chip((left, TOP + 14, right - left, 18), f"LEG {number + 1}", Palette.TORQUE, due)
            stage += len(leg)
        for number, x in enumerate(xs):
            color = Palette.TORQUE if number == len(rally.stages) else Palette.DIM
            panel.text((x, TOP + 48), f"SS{number + 1}", color, 13, "center")
        panel.text((CARD.right - 26, TOP + 48), "TOTAL", Palette.DIM, 13, "right")
        height = min(52.0, (CARD.height - 76) / len(rows))
        for row, (name, total, stages) in enumerate(rows):
            y, size = TOP + 64 + (row + 0.5) * height, min(18, height * 0.5)
            color, shade = (Palette.TORQUE, (58, 46, 28)) if name == YOU else (Palette.TEXT, (28, 34, 46))
            if name == YOU or row % 2 == 0:
                panel.rect((CARD.x + 12, y - height / 2 + 1, CARD.width - 24, height - 2), shade, 6)
            draw_colors(panel, (CARD.x + 66, y), team_livery(name, look, look.color))
            panel.text((CARD.x + 82, y), name, color, size)
            for x, own, times in zip(xs, stages, rally.stages, strict=False):
                won = own is not None and own.time == min(each.time for each in times)
                ink = Palette.BAD if own and own.retired else Palette.GOOD if won else Palette.DIM
                panel.text((x, y), format_time(own.time)[:-1] if own else "-", ink, min(14, size), "center")
            if total:
                panel.text((CARD.x + 48, y), str(row + 1), color, size, "right")
                words = gap_text(total - rows[0].total) if row else format_time(total)
                panel.text((CARD.right - 26, y), words, color, size, "right")
