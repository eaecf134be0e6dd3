"""The page of a rally, with its overall standings and a menu for the next stage or service stop."""

from functools import partial

from pygame import FRect

from racer.api import Color, Palette
from racer.career.championship import cups
from racer.career.medals import medal_for_place
from racer.career.rally import RESTART_S, Rally, StageTime
from racer.career.service import Service, sensible_services
from racer.files.errors import InputError
from racer.game.activities.rally_stage import RallyRace
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS
from racer.game.art.trophy import paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.options.settings_page import assists_item
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.cups.event_page import EventPage
from racer.game.screens.cups.service_page import ServicePage
from racer.game.screens.cups.standings_table import PLACE_X, TOTAL_X, draw_driver_rows, draw_standings_heading
from racer.game.screens.race_menu_items import skill_item
from racer.game.screens.race_setup import SEEDS
from racer.game.ui import cards
from racer.game.ui.menu import MenuItem
from racer.game.ui.menu_card import MENU_WIDTH, SIDE_CARD, draw_menu_card
from racer.game.ui.page import BOTTOM, LEFT, TOP
from racer.race.time_format import format_gap, format_time, ordinal
from racer.track.level import Level


def rally_progress(app: App, name: str) -> str:
    """Return a label such as " (2/6)" for the stages run in a rally, or "" if it is not in progress."""
    rally = app.career.rallies.rally(name)
    return f" ({len(rally.stages)}/{len(rally.levels)})" if rally and not rally.over else ""


def _stage_time_color(own: StageTime | None, all_times: list[StageTime]) -> Color:
    """Return the colour for the stage time `own`: red if retired, green if quickest, or else grey."""
    if own is None:
        return Palette.DIM
    if own.retired:
        return Palette.BAD
    return Palette.GOOD if own.time == min(each.time for each in all_times) else Palette.DIM


class RallyPage(EventPage[Rally]):
    """The page of a rally. The car and the rival skill can be chosen until the first stage is started."""

    noun = "rally"
    results_noun = "times"
    row_height = 40

    def __init__(self, app: App, name: str) -> None:
        super().__init__(app, name, app.career.rallies.rally, app.career.rallies.keep)

    def new_event(self, previous: Rally | None) -> Rally:
        app = self.app
        cup = cups()[self.name]
        levels = iter(cup.levels)
        return Rally(
            car=app.catalog_cache.usable_car(cup.car),
            skill=previous.skill if previous else app.settings.last.skill,
            seed=app.random.randrange(SEEDS),
            opponents=cup.opponents,
            legs=[[next(levels) for _ in range(stages)] for stages in cup.legs],
        )

    @property
    def _leg_levels(self) -> list[Level]:
        """The levels of the rally's current leg (group of stages), without any that cannot be found."""
        names = self.event.legs[self.event.leg]
        levels = [self.app.catalog_cache.level_with_route(name) for name in names]
        return [level for level in levels if level]

    def _drop_bad_tuning(self) -> None:
        """Reset the differentials to stock if the saved tuning is no longer valid for the car."""
        service = self.event.service
        try:
            service.spec(self.app.catalog, self.event.car)
        except InputError as error:
            if not service.differentials:
                raise
            self.app.report(f"{error}. The differentials are back to stock")
            self.keep(self.event.changed(service=Service(tyres=service.tyres, split=service.split)))

    def _open_service(self) -> None:
        app = self.app
        rally = self.event
        if not rally.serviced and rally.service == Service():
            (first,) = sensible_services(app.catalog, rally.car, self._leg_levels[:1], 1, "")
            self.event = rally.changed(service=first)
        self._drop_bad_tuning()
        app.open(ServicePage(app, self.event, self._leg_levels, self.keep))

    def _start(self, level: Level) -> None:
        app = self.app
        self._drop_bad_tuning()
        config = self.event.next_stage(app.catalog, level, self._leg_levels, app.settings.assists)
        app.open(RaceScreen(app, config, RallyRace(self.event, self.keep)))

    def pick_car(self, name: str) -> None:
        if name != self.event.car:
            service = self.event.service.model_copy(update={"differentials": {}})
            self.keep(self.event.changed(car=name, service=service))

    def _stage_items(self) -> list[MenuItem]:
        """Return the menu items that lead to the rally's service stop, to its next stage, or to both."""
        rally = self.event
        number = len(self.event.stages) + 1
        help = "Choose the tyres and the torque split for this leg, and tune the differentials."
        service = MenuItem("Service", self._open_service, f"before leg {rally.leg + 1}", help=help)
        if rally.service_due and self._leg_levels:
            return [service]
        level = self.app.catalog_cache.level_with_route(rally.levels[number - 1])
        if not level:
            help = f"The level {rally.levels[number - 1]} cannot be found. Nobody gets a time."
            return [MenuItem(f"Skip stage {number}", lambda: self.keep(rally.after([])), help=help)]
        if rally.starts:
            help = f"You have started this stage before, so {RESTART_S * rally.starts:g} s will be added."
        else:
            help = level.file.description
        start = MenuItem(f"Start stage {number}", partial(self._start, level), level.name, help=help)
        return [start, service] if rally.service_open else [start]

    def next_items(self, start_again: MenuItem) -> list[MenuItem]:
        rally = self.event
        if rally.stages or rally.starts:
            return [*self._stage_items(), start_again, assists_item(self.app)]
        skill = skill_item(rally.skill, lambda skill: self.keep(rally.changed(skill=skill)))
        car = self.car_item("Everyone drives the car that you choose.")
        return [*self._stage_items(), car, skill, assists_item(self.app)]

    def paint(self, panel: Panel) -> None:
        rally = self.event
        box = FRect(LEFT + 12, BOTTOM - 262, MENU_WIDTH - 24, 250)
        draw_menu_card(panel, self.menu, TOP + 232)
        self._paint_table(panel)
        if rally.over:
            color = MEDAL_COLORS.get(medal_for_place(rally.place))
            if color:
                panel.picture(paint_trophy(round(230 * panel.scale), color), (box.centerx, box.y + 30))
            words = "Rally winner" if rally.place == 1 else f"{ordinal(rally.place)} overall"
            panel.text((box.centerx, box.bottom - 56), words, color or Palette.TEXT, 40, "center")
        elif level := self.app.catalog_cache.level_with_route(rally.levels[len(rally.stages)]):
            cards.draw_map(panel, level, box)

    def _paint_table(self, panel: Panel) -> None:
        rally = self.event
        standings = self.event.standings()
        car = getattr(self.app.catalog_cache.car(rally.car), "name", rally.car)
        draw_standings_heading(panel, "Overall", f"{car}, {rally.skill}", 150)
        step = 408 / max(4, len(rally.levels))
        stage = 0
        column_xs = [SIDE_CARD.x + 180 + step * (number + 0.5) for number in range(len(rally.levels))]
        for number, leg in enumerate(rally.legs):
            left = column_xs[stage] - step / 2 + 4
            right = column_xs[stage + len(leg) - 1] + step / 2 - 4
            due = number == rally.leg and not rally.over
            panel.chip((left, TOP + 14, right - left, 18), f"LEG {number + 1}", Palette.TORQUE, due)
            stage += len(leg)
        for number, x in enumerate(column_xs):
            color = Palette.TORQUE if number == len(rally.stages) else Palette.DIM
            panel.text((x, TOP + 48), f"SS{number + 1}", color, 13, "center")
        panel.text((TOTAL_X, TOP + 48), "TOTAL", Palette.DIM, 13, "right")
        rows = draw_driver_rows(panel, self.app, rally.car, [name for name, _, _ in standings], 18)
        for index, standing in enumerate(standings):
            y, _, color, size = rows[index]
            for x, own, times in zip(column_xs, standing.stages, rally.stages, strict=False):
                text = format_time(own.time) if own else "-"
                panel.text((x, y), text, _stage_time_color(own, times), min(14, size), "center")
            total = standing.total
            if total:
                panel.text((PLACE_X, y), str(index + 1), color, size, "right")
                words = format_gap(total - standings[0].total) if index else format_time(total)
                panel.text((TOTAL_X, y), words, color, size, "right")
