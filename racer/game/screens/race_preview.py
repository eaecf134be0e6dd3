"""The cards beside the race setup's menu: the level with its record, and the car."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from pygame import FRect

from racer.api import Palette
from racer.career.scored_run import ScoredRun
from racer.files.errors import InputError
from racer.game.activities import score_panels
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.ui import cards
from racer.game.ui.menu_card import SIDE_CARD
from racer.session.race_config import RaceConfig
from racer.session.regulations import STOCK, class_of
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.factory import make_parked

_LEVEL_CARD = FRect(SIDE_CARD.topleft, (SIDE_CARD.width, 358))
_CAR_CARD = FRect(
    SIDE_CARD.x, _LEVEL_CARD.bottom + 12, SIDE_CARD.width, SIDE_CARD.bottom - _LEVEL_CARD.bottom - 12
)


class RacePreview:
    """The preview cards for one race config. The car and the medal targets are computed once and cached."""

    def __init__(self, app: App, config: RaceConfig) -> None:
        self._app = app
        self.config = config

    @cached_property
    def _own_spec(self) -> CarSpec | None:
        """The player's car with its setups applied, or None if a setup is invalid."""
        with suppress(InputError):
            return self.config.own_spec(self.config.setups)
        return None

    @cached_property
    def _scored_run(self) -> ScoredRun | None:
        """The `ScoredRun` that supplies the preview's best score and medal targets.

        This is None unless the race has one player and is ranked by score rather than by time.
        """
        config = self.config
        with suppress(InputError):
            rules = config.mode_rules()
            if rules and rules.ranking != "time" and not config.other_players and self._own_spec:
                if not rules.opponents:
                    config = replace(config, opponents=0)
                return ScoredRun(config, make_parked(self._own_spec), self._app.career.scores)
        return None

    def paint(self, panel: Panel, car: str) -> None:
        """Draw two cards: one for the level, and one for the car whose id is `car`.

        In split screen, `car` may belong to any of the players.
        """
        level = self.config.level
        box = _LEVEL_CARD
        miles = self._app.settings.units == "mph"
        panel.card(box)
        cards.draw_map(panel, level, FRect(box.x + 6, box.y + 6, box.width - 12, 256))
        panel.text((box.x + 20, box.y + 286), panel.fit(level.name, 24, 440), size=24)
        panel.text((box.x + 20, box.y + 313), cards.level_facts(level, miles), Palette.TORQUE, 14)
        panel.text((box.x + 20, box.y + 337), panel.fit(level.file.description, 14, box.width - 34), size=14)
        stock = self._app.catalog_cache.car(car, level.main_surface)
        if isinstance(stock, InputError):
            return
        self._paint_record(panel, stock)
        box = _CAR_CARD
        panel.card(box)
        cards.draw_portrait(panel, stock, FRect(box.x + 6, box.y + 6, 220, box.height - 12))
        cards.draw_car_words(panel, stock, FRect(box.x + 244, box.y + 14, 266, box.height - 28))
        cards.draw_car_figures(panel, stock, FRect(box.right - 190, box.y + 16, 170, box.height - 26), miles)

    def _paint_record(self, panel: Panel, stock: CarSpec) -> None:
        """Draw the medal targets if the race is ranked by score, or else the player's lap record.

        `stock` is the car with no setup applied. The lap record is for the class that the player's setup puts
        the car in.
        """
        level = self.config.level
        box = _LEVEL_CARD
        if scored := self._scored_run:
            card = FRect(box.right - 250, box.y + 14, *score_panels.size(scored))
            panel.card(card, 235)
            best_score = scored.record.score if scored.record else None
            score_panels.draw_targets(panel, scored, best_score, *card.topleft)
        elif level.route:
            car_class = class_of(stock, self._own_spec or stock) or STOCK
            cards.draw_record(panel, self._app, level, stock, box.right - 20, box.y + 287, car_class)
