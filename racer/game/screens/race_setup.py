"""The page on which a race is chosen, before it starts and between races."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from racer.api.specs import RACE_SLOTS
from racer.catalog.race_parts import parts_of_slot, race_part, without_values_for
from racer.catalog.saved_setups import saved_setups
from racer.files.errors import InputError, normalize_filename
from racer.files.toml_document import TomlDocument
from racer.game.activities.single_race import activity_for
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.player_driver import PEDALS_AND_STEERING
from racer.game.options.settings_page import assists_item
from racer.game.preferences.control_names import UNBOUND
from racer.game.preferences.settings import MAX_OPPONENTS
from racer.game.race.activity import Activity
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.race_menu_items import car_item, skill_item
from racer.game.screens.race_preview import RacePreview
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.menu_card import draw_menu_card
from racer.game.ui.page import Page
from racer.game.ui.pickers import LevelPicker
from racer.race.mode_runner import mode_title
from racer.race.teams import MAX_PLAYERS, PLAYER_NAMES
from racer.session.race_config import RaceConfig
from racer.session.race_types import RaceType
from racer.session.setup_slot import is_changed
from racer.track.level import Level
from racer.track.reversed_level import in_direction, why_not_reversible

LAPS_OFFERED = (1, 2, 3, 4, 5, 7, 10, 20)
SEEDS = 1_000_000
OTHER_CAR_KEYS = ("second_car", "third_car", "fourth_car")
"""Where the settings keep the cars of players 2 to 4."""


def last_config(app: App, race_type: RaceType) -> RaceConfig:
    """The race that was last chosen, as far as its car and level are still there."""
    last, catalog_cache = app.settings.last, app.catalog_cache
    level = catalog_cache.usable_level(last.level)
    if level.route is None and race_type.has_finish:
        level = catalog_cache.usable_level(app.catalog.default_level)
    others = (
        [getattr(last, key) for key in OTHER_CAR_KEYS[: last.players - 1]] if race_type.split_screen else []
    )
    return RaceConfig(
        catalog=app.catalog,
        level=in_direction(level, last.reverse and not why_not_reversible(level)),
        car=catalog_cache.usable_car(last.car),
        rules=race_type.rules(level),
        opponents=min(last.opponents, MAX_OPPONENTS - len(others)) if race_type.has_opponents else 0,
        rivals=catalog_cache.loadable_cars() if last.mixed else (),
        skill=last.skill,
        other_players=[catalog_cache.usable_car(car) for car in others],
    )


class RaceSetup(Page):
    """The page that sets up a race. It stays under the race, so that leaving the race comes back here."""

    def __init__(self, app: App, race_type: RaceType, config: RaceConfig | None = None) -> None:
        super().__init__(app)
        self.race_type, self.title = race_type, race_type.title
        self.config = config or last_config(app, race_type)
        self.menu = Menu(self._items, *((33, 14) if race_type.split_screen else (39, 12)))
        self._preview = RacePreview(app, self.config)

    def activity(self) -> Activity:
        """Create the activity for a race started from this page."""
        return activity_for(self.race_type, self._keep_setup)

    def _keep_setup(self, config: RaceConfig) -> None:
        self.config = replace(self.config, setups=config.setups)

    def start(self) -> None:
        """Go to the grid, and remember what was chosen."""
        app, config = self.app, self.config
        raced = replace(config, seed=app.random.randrange(SEEDS), assists=app.settings.assists)
        screen = RaceScreen(
            app, raced if raced.allows_opponents else replace(raced, opponents=0), self.activity()
        )
        chosen: dict[str, object] = {"car": config.car, "level": config.level.id}
        chosen["reverse"] = config.level.is_reversed
        if self.race_type.has_opponents:
            chosen |= {
                "opponents": min(config.opponents, MAX_OPPONENTS),
                "skill": config.skill,
                "mixed": bool(config.rivals),
            }
        if others := config.other_players:
            chosen |= {"players": 1 + len(others), **dict(zip(OTHER_CAR_KEYS, others, strict=False))}
        app.change_settings(last=app.settings.last.model_dump() | chosen)
        app.open(screen)

    def _change(self, **changes: object) -> None:
        self.config = replace(self.config, **changes)  # type: ignore[arg-type]

    def _pick_level(self, name: str) -> None:
        level = self.app.catalog_cache.level(name)
        if isinstance(level, InputError):
            raise level
        if self.race_type.has_finish and not level.route:
            raise InputError(f"{level.name} has no route, so it is only for free driving")
        level = in_direction(level, self.config.level.is_reversed and not why_not_reversible(level))
        self._change(level=level, rules=self.race_type.rules(level))

    def _direction_item(self) -> MenuItem:
        level = self.config.level
        if reason := why_not_reversible(level):
            return MenuItem("Direction", None, "Forward only", help=f"Not backwards: {reason}.")
        return MenuItem(
            "Direction",
            None,
            "Reversed" if level.is_reversed else "Forward",
            lambda step: self._change(level=in_direction(level, not level.is_reversed)),
            "Each direction has its own records and medals.",
        )

    @property
    def _cars(self) -> list[str]:
        return [self.config.car, *self.config.other_players]

    def _player_items(self) -> list[MenuItem]:
        app, count = self.app, len(self._cars)

        def step(places: int) -> None:
            others = cycle(range(1, MAX_PLAYERS), count - 1, places)
            usual = [app.catalog_cache.usable_car(getattr(app.settings.last, key)) for key in OTHER_CAR_KEYS]
            self._change(
                other_players=[*self.config.other_players, *usual[count - 1 :]][:others],
                opponents=min(self.config.opponents, MAX_OPPONENTS - others),
            )

        items = [MenuItem("Players", None, str(count), step, "Two side by side, or up to four in quarters.")]
        for number, slot in enumerate(app.input.pads.deal(count)):
            keys = [app.settings.bindings.table[action][number] for action in PEDALS_AND_STEERING]
            wheel = app.input.devices.wheels.get(slot)
            device = wheel.setup.devices[0] if wheel else f"Pad {slot + 1}"
            pad = f"{device}, or the keys" if slot in app.input.pads.slots else "The keys"
            names = ", ".join(app.input.labels.key(key) or UNBOUND for key in keys)
            items.append(self._car_item(PLAYER_NAMES[number], number, f"{pad} {names}."))
        return items

    def _pick_car(self, player: int, name: str) -> None:
        if name != (cars := self._cars)[player]:
            cars[player] = name
            self._change(car=cars[0], other_players=cars[1:], setups=self.config.setups if player else [])

    def _car_item(self, label: str, player: int, help: str) -> MenuItem:
        return car_item(self.app, self._cars[player], partial(self._pick_car, player), help, label)

    def _level_item(self) -> MenuItem:
        app, config, any_ground = self.app, self.config, not self.race_type.has_finish
        now = config.level.id.lower()

        def step(places: int) -> None:
            names = app.catalog_cache.level_names(any_ground)
            for name in (cycle(names, now, places * count) for count in range(1, len(names) + 1)):
                if isinstance(level := app.catalog_cache.level(name), Level) and (level.route or any_ground):
                    return self._pick_level(name)

        return MenuItem(
            "Level",
            lambda: app.open(
                LevelPicker(app, app.catalog_cache.level_names(any_ground), now, self._pick_level, config.car)
            ),
            config.level.forward.name,
            step,
            "Choose to see them all.",
        )

    def _setup_item(self) -> list[MenuItem]:
        config = self.config
        saved, _ = saved_setups(config.car)
        now = next((layer.path for layer in config.setups if layer.path), None)
        edited = any(is_changed(layer.data) for layer in config.setups if not layer.path)
        if not (saved or now or edited):
            return []

        def step(places: int) -> None:
            path = None if edited else cycle(list[Path | None]((None, *saved)), now, places)
            self._change(setups=[TomlDocument.read(path)] if path else [])

        name = "Edited" if edited else "Stock"
        if now and not edited:
            name = (now in saved and saved[now].name) or normalize_filename(now.stem)
        return [
            MenuItem(
                "Setup",
                None,
                name,
                step,
                "From the garage. Other differentials and maps race in the open class.",
            )
        ]

    def _race_part_item(self, slot: str, without: str, help: str) -> list[MenuItem]:
        """The choice of a plugin's driver or mode, if there are any. `without` names the choice of none."""
        config, specs = self.config, parts_of_slot(self.config.catalog, slot)
        chosen = getattr(config, slot)
        spec = race_part(config.catalog, slot, chosen).spec if chosen else None

        def step(places: int) -> None:
            name = cycle(list[str | None]((None, *specs)), spec.id if spec else None, places)
            self._change(**{slot: name}, setups=without_values_for(slot, config.setups))

        if spec:
            return [MenuItem(slot.capitalize(), None, mode_title(spec), step, spec.description)]
        return [MenuItem(slot.capitalize(), None, without, step, help)] if specs else []

    def _forget_missing_parts(self) -> None:
        """Choose no driver or mode in place of one whose plugin has gone since it was chosen."""
        for slot in RACE_SLOTS:
            try:
                if chosen := getattr(self.config, slot):
                    race_part(self.config.catalog, slot, chosen)
            except InputError:
                self._change(**{slot: None}, setups=without_values_for(slot, self.config.setups))

    def _items(self) -> list[MenuItem]:
        self._forget_missing_parts()
        config, change, shared = self.config, self._change, self.race_type.split_screen
        # The setups' values are left out, so that a bad one is reported by Start and not by every row.
        rules = replace(config, setups=[]).mode_rules()
        items = [MenuItem("Start", self.start, help=self.race_type.description), self._level_item()]
        items.append(self._direction_item())
        if shared:
            items += self._player_items()
        else:
            items += [self._car_item("Car", 0, "Choose to see them all."), *self._setup_item()]
        if self.race_type.has_opponents:
            items += self._race_part_item("mode", "Race", "Other ways to win. Plugins can add more.")
        if (
            config.rules.laps
            and (not rules or rules.laps)
            and config.level.route
            and config.level.route.closed
        ):
            laps = config.rules.laps
            items.append(
                MenuItem(
                    "Laps",
                    None,
                    str(laps),
                    lambda step: change(
                        rules=replace(config.rules, laps=cycle(sorted({laps, *LAPS_OFFERED}), laps, step))
                    ),
                )
            )
        if self.race_type.has_opponents and (not rules or rules.opponents):
            counts = range(MAX_OPPONENTS + 1 - len(config.other_players))
            items += [
                MenuItem(
                    "Rivals",
                    None,
                    str(config.opponents),
                    lambda step: change(opponents=cycle(counts, config.opponents, step)),
                ),
                skill_item(
                    config.skill,
                    lambda skill: change(skill=skill),
                    "They never get extra grip, and never wait for you.",
                ),
                MenuItem(
                    "Their cars",
                    None,
                    "Mixed" if config.rivals else "Same as yours",
                    lambda step: change(
                        rivals=() if config.rivals else self.app.catalog_cache.loadable_cars()
                    ),
                ),
            ]
        if not shared:
            items += self._race_part_item("driver", "You", "Or watch a plugin drive. It sets no records.")
        return [*items, assists_item(self.app)]

    def enter(self) -> None:
        self.app.catalog.refresh()
        super().enter()
        # A race may have set a record, or reloaded a plugin.
        self._preview = RacePreview(self.app, self.config)

    def paint(self, panel: Panel) -> None:
        draw_menu_card(panel, self.menu)
        if self._preview.config is not self.config:
            self._preview = RacePreview(self.app, self.config)
        cars = dict(zip(PLAYER_NAMES, self._cars, strict=False))
        self._preview.paint(panel, cars.get(self.menu.item.label if self.menu else "", self.config.car))
