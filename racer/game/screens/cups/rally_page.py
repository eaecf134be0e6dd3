"""The page of a rally: its overall table, and the way to its next service or stage."""

from functools import partial

from pygame import FRect

from racer.api import Palette
from racer.career.championship import cups
from racer.career.medals import medal_for_place
from racer.career.rally import RESTART_S, Rally
from racer.career.service import Service, sensible_services
from racer.files.errors import InputError
from racer.game.activities.rally_stage import RallyRace, gap_text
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
from racer.race.time_format import format_time, ordinal
from racer.track.level import Level


def rally_progress(app: App, name: str) -> str:
    """The stages run, for the list of cups, if the cup's rally is under way."""
    rally = app.career.rallies.rally(name)
    return f" ({len(rally.stages)}/{len(rally.levels)})" if rally and not rally.over else ""


class RallyPage(EventPage[Rally]):
    """The page of a rally. Until the first start, the car and the skill can be chosen."""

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
    def _leg(self) -> list[Level]:
        return [
            level
            for name in self.event.legs[self.event.leg]
            if (level := self.app.catalog_cache.level_with_route(name))
        ]

    def _drop_bad_tuning(self) -> None:
        """Go back to the stock differentials if the car can no longer take the saved values."""
        service = self.event.service
        try:
            service.spec(self.app.catalog, self.event.car)
        except InputError as error:
            if not service.differentials:
                raise
            self.app.report(f"{error}. The differentials are back to stock")
            self.keep(self.event.changed(service=Service(tyres=service.tyres, split=service.split)))

    def _service(self) -> None:
        app, rally = self.app, self.event
        if not rally.serviced and rally.service == Service():
            (first,) = sensible_services(app.catalog, rally.car, self._leg[:1], 1, "")
            self.event = rally.changed(service=first)
        self._drop_bad_tuning()
        app.open(ServicePage(app, self.event, self._leg, self.keep))

    def _start(self, level: Level) -> None:
        app = self.app
        self._drop_bad_tuning()
        config = self.event.next_stage(app.catalog, level, self._leg, app.settings.assists)
        app.open(RaceScreen(app, config, RallyRace(self.event, self.keep)))

    def pick_car(self, name: str) -> None:
        if name != self.event.car:
            service = self.event.service.model_copy(update={"differentials": {}})
            self.keep(self.event.changed(car=name, service=service))

    def _stage_items(self) -> list[MenuItem]:
        """The service, the stage that is due, or both."""
        rally, number = self.event, len(self.event.stages) + 1
        help = "Choose the tyres and the torque split for this leg, and tune the differentials."
        service = MenuItem("Service", self._service, f"before leg {rally.leg + 1}", help=help)
        if rally.service_due and self._leg:
            return [service]
        if not (level := self.app.catalog_cache.level_with_route(rally.levels[number - 1])):
            help = f"The level {rally.levels[number - 1]} cannot be found. Nobody gets a time."
            return [MenuItem(f"Skip stage {number}", lambda: self.keep(rally.after([])), help=help)]
        again = f"You have started this stage before, so {RESTART_S * rally.starts:g} s will be added."
        help = again if rally.starts else level.file.description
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
        rally, box = self.event, FRect(LEFT + 12, BOTTOM - 262, MENU_WIDTH - 24, 250)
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
        rally, standings = self.event, self.event.standings()
        car = getattr(self.app.catalog_cache.car(rally.car), "name", rally.car)
        draw_standings_heading(panel, "Overall", f"{car}, {rally.skill}", 150)
        step, stage = 408 / max(4, len(rally.levels)), 0
        xs = [SIDE_CARD.x + 180 + step * (number + 0.5) for number in range(len(rally.levels))]
        for number, leg in enumerate(rally.legs):
            left, right = xs[stage] - step / 2 + 4, xs[stage + len(leg) - 1] + step / 2 - 4
            due = number == rally.leg and not rally.over
            panel.chip((left, TOP + 14, right - left, 18), f"LEG {number + 1}", Palette.TORQUE, due)
            stage += len(leg)
        for number, x in enumerate(xs):
            color = Palette.TORQUE if number == len(rally.stages) else Palette.DIM
            panel.text((x, TOP + 48), f"SS{number + 1}", color, 13, "center")
        panel.text((TOTAL_X, TOP + 48), "TOTAL", Palette.DIM, 13, "right")
        rows = draw_driver_rows(panel, self.app, rally.car, [name for name, _, _ in standings], 18)
        for row, ((_, total, stages), (y, _, color, size)) in enumerate(zip(standings, rows, strict=True)):
            for x, own, times in zip(xs, stages, rally.stages, strict=False):
                won = own is not None and own.time == min(each.time for each in times)
                ink = Palette.BAD if own and own.retired else Palette.GOOD if won else Palette.DIM
                panel.text((x, y), format_time(own.time)[:-1] if own else "-", ink, min(14, size), "center")
            if total:
                panel.text((PLACE_X, y), str(row + 1), color, size, "right")
                words = gap_text(total - standings[0].total) if row else format_time(total)
                panel.text((TOTAL_X, y), words, color, size, "right")
