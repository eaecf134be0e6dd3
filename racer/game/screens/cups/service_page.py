"""The page of a rally's service stop, where the player prepares the car for the next stages."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pygame import FRect

from racer.api import Palette
from racer.career.rally import Rally
from racer.career.service import (
    SPLITS,
    TYRES,
    front_share,
    service_regulations,
    setup_on,
    surface_metres,
    tyre_grips,
)
from racer.game.activities.rally_stage import Shakedown
from racer.game.app import App
from racer.game.art.brush import mix
from racer.game.gfx.panel import Panel
from racer.game.race.race_screen import RaceScreen
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.menu_card import HIGHLIGHTED_ROW_SHADE, ROW_SHADE, SIDE_CARD, draw_menu_card
from racer.game.ui.page import TOP, Page
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import RaceConfig
from racer.track.level import Level
from racer.track.surfaces import surfaces

MAX_SURFACES = 5


class ServicePage(Page):
    """The page on which the player chooses tyres, torque split and tuning before a leg of a rally.

    `levels` lists the leg's stages. `keep` is called with the updated rally after every change.
    """

    def __init__(
        self, app: App, rally: Rally, levels: Sequence[Level], keep: Callable[[Rally], object]
    ) -> None:
        super().__init__(app)
        self.rally = rally
        self._levels = levels
        self._keep = keep
        self.title = f"Service before leg {rally.leg + 1}"
        self._grips = tyre_grips(app.catalog, rally.car)
        self._rivals_by_tyres = Counter(
            service.tyres for service in rally.rival_services(app.catalog, levels)
        )
        self._spec_by_split = {
            split: rally.service.model_copy(update={"split": split}).untuned_spec(app.catalog, rally.car)
            for split in SPLITS
        }
        self._is_hover = self._spec_by_split[SPLITS[0]].is_hover
        self.menu = Menu(self._items, 44)

    def _save(self, **changes: object) -> None:
        self.rally = self.rally.changed(**changes)
        self._keep(self.rally)

    def _choose(self, **changes: object) -> None:
        self._save(service=self.rally.service.model_copy(update=changes))

    def _done(self) -> None:
        self._save(serviced=self.rally.leg + 1)
        self.app.close()

    def _shake_down(self, level: Level) -> None:
        app = self.app
        car = self.rally.car
        service = self.rally.service
        untuned = service.untuned_spec(app.catalog, car)
        config = RaceConfig(
            catalog=app.catalog, level=level, car=car, rules=FREE_DRIVE, setups=[service.tuning]
        )
        config = replace(
            config,
            assists=app.settings.assists,
            regulations=service_regulations(untuned),
            fixed_setups=[setup_on(level, app.catalog, car, untuned)],
        )

        def keep_tuning(_: RaceConfig) -> None:
            self._save(service=service.tuned_as(screen.running.tuning.stock, screen.running.tuning.spec))

        screen = RaceScreen(app, config, Shakedown(keep_tuning))
        screen.toggle_garage()
        app.open(screen)

    def _items(self) -> list[MenuItem]:
        service = self.rally.service
        items = []
        if not self._is_hover:
            items.append(
                MenuItem(
                    "Tyres",
                    None,
                    service.tyres.capitalize(),
                    lambda step: self._choose(tyres=cycle(TYRES, service.tyres, step)),
                    "One set must do for every stage of the leg.",
                )
            )
        shares = {split: front_share(spec) for split, spec in self._spec_by_split.items()}
        share = shares[service.split]
        if share is not None and len(set(shares.values())) > 1:
            items.append(
                MenuItem(
                    "Torque split",
                    None,
                    f"{service.split.capitalize()}, {100 * share:.0f}:{100 * (1 - share):.0f}",
                    lambda step: self._choose(split=cycle(SPLITS, service.split, step)),
                    "Front to rear. Two are homologated. More to the rear turns the car on the throttle; "
                    "an even split pulls better on loose ground.",
                )
            )
        tuned = sum(map(len, service.differentials.values()))
        if service_regulations(self._spec_by_split[service.split]).free:
            help = "Drive this stage off the clock, and tune the differentials as you go."
            items += [
                MenuItem("Tune diffs", partial(self._shake_down, level), level.name, help=help)
                for level in self._levels
            ]
        if tuned:
            count = f"{tuned} changed"
            items.append(MenuItem("Reset diffs", lambda: self._choose(differentials={}), count))
        help = "Once the leg has started, nothing can be changed until the next service."
        return [*items, MenuItem("Leave the service", self._done, help=help)]

    def paint(self, panel: Panel) -> None:
        draw_menu_card(panel, self.menu)
        panel.card(SIDE_CARD)
        width = (SIDE_CARD.width - 20) / max(1, len(self._levels))
        for number, level in enumerate(self._levels):
            self._paint_stage(
                panel, level, FRect(SIDE_CARD.x + 16 + number * width, TOP + 16, width - 12, 200)
            )
        if not self._is_hover:
            self._paint_grips(panel, TOP + 326)

    def _paint_stage(self, panel: Panel, level: Level, box: FRect) -> None:
        """Draw a stage's map in `box`, and below it a strip of the stage's surfaces from start to finish."""
        cards.draw_map(panel, level, box)
        panel.text((box.x, box.bottom + 20), panel.fit(level.name, 18, box.width), size=18)
        facts = cards.level_facts(level, self.app.settings.units == "mph")
        panel.text((box.x, box.bottom + 43), panel.fit(facts, 13, box.width), Palette.TORQUE, 13)
        colors = [mix(surface.color, Palette.TEXT, 0.15) for surface in surfaces().values()]
        assert level.route
        road = level.route.road
        for x in range(round(box.width)):
            sample = road.index_at(road.length * x / box.width)
            panel.rect((box.x + x, box.bottom + 58, 2, 10), colors[road.surface[sample]])

    def _paint_grips(self, panel: Panel, top: float) -> None:
        """Draw a table of the grip of each kind of tyre on each of the leg's surfaces."""
        metres = surface_metres(self._levels)
        left = SIDE_CARD.x + 28
        shown = list(metres)[:MAX_SURFACES]
        step = 440 / max(1, len(shown))
        panel.text((left, top + 8), "GRIP, IN G", Palette.DIM, 12)
        panel.text((SIDE_CARD.right - 28, top + 8), "CHOSEN BY", Palette.DIM, 12, "right")
        for row, tyres in enumerate(TYRES):
            y = top + 62 + 56 * row
            chosen = tyres == self.rally.service.tyres
            shade = HIGHLIGHTED_ROW_SHADE if chosen else ROW_SHADE
            panel.rect((SIDE_CARD.x + 16, y - 25, SIDE_CARD.width - 32, 50), shade, 7)
            label_color = Palette.TORQUE if chosen else Palette.TEXT
            panel.text((left, y), f"{tyres.capitalize()} tyres", label_color, 17)
            count = self._rivals_by_tyres[tyres]
            rivals = "1 rival" if count == 1 else f"{count or 'No'} rivals"
            panel.text((SIDE_CARD.right - 28, y), rivals, size=15, align="right")
            for column, name in enumerate(shown):
                x = left + 130 + column * step
                grip = self._grips[tyres][name]
                best_grip = max(grips[name] for grips in self._grips.values())
                color = Palette.GOOD if grip == best_grip else Palette.DIM
                panel.text((x, y - 8), f"{grip:.2f}", color, 15)
                panel.bar((x, y + 7, step - 18, 6), grip, color, 0, 1.6)
                if row == 0:
                    share = metres[name] / sum(metres.values())
                    panel.text((x, top), name.capitalize(), size=15)
                    panel.text((x, top + 19), f"{share:.0%} of the leg", Palette.DIM, 11)
