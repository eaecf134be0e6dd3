"""The page on which a race is chosen, before it starts and between races."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from racer.api.specs import RACE_SLOTS
from racer.career.shared_lap import SharedLap
from racer.catalog.race_parts import parts_of_slot, race_part, without_values_for
from racer.catalog.saved_setups import saved_setups
from racer.files.errors import InputError, normalize_filename
from racer.files.toml_document import TomlDocument
from racer.game.activities.single_race import QuickRace, activity_for
from racer.game.activities.time_trial import TimeTrial
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.player_driver import PEDALS_AND_STEERING
from racer.game.options.settings_page import assists_item
from racer.game.preferences.control_names import UNBOUND
from racer.game.preferences.settings import MAX_OPPONENTS
from racer.game.race.activity import Activity
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.last_race import OTHER_CAR_KEYS, last_config, remember_choices
from racer.game.screens.race_menu_items import car_item, skill_item
from racer.game.screens.race_preview import RacePreview
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.menu_card import draw_menu_card
from racer.game.ui.page import Page
from racer.game.ui.pickers import LevelPicker
from racer.race.teams import MAX_PLAYERS, PLAYER_NAMES
from racer.session.race_config import RaceConfig
from racer.session.race_types import RaceType
from racer.session.setup_slot import is_changed
from racer.track.level import Level
from racer.track.reversed_level import in_direction
from racer.track.reversibility import why_not_reversible
from racer.vehicle.parts.part_titles import mode_title

LAPS_OFFERED = (1, 2, 3, 4, 5, 7, 10, 20)
SEEDS = 1_000_000


class RaceSetup(Page):
    """The page that sets up a race. The page stays on the screen stack, so leaving the race returns here."""

    def __init__(self, app: App, race_type: RaceType, config: RaceConfig | None = None) -> None:
        super().__init__(app)
        self.race_type = race_type
        self.title = race_type.title
        self.config = config or last_config(app, race_type)
        self._shared_lap: SharedLap | None = None
        self._races_shared_lap = False
        if race_type.split_screen:
            self.menu = Menu(self._items, row_height=33, max_rows=14)
        else:
            self.menu = Menu(self._items, row_height=39, max_rows=12)
        self._preview = RacePreview(app, self.config)

    def activity(self) -> Activity:
        """Create the `Activity` for this type of race, which adds its own HUD panels and results."""
        activity = activity_for(self.race_type, self._keep_setup)
        if isinstance(activity, TimeTrial) and self._races_shared_lap:
            activity.shared_lap = self._offered_lap
        if isinstance(activity, QuickRace):
            activity.race_at_skill = self._race_at_skill
        return activity

    def _race_at_skill(self, skill: str) -> None:
        """Close the race that has ended, and start the same one against rivals of another skill."""
        self.app.close()
        self._change(skill=skill)
        self.start()

    def race_against(self, lap: SharedLap) -> None:
        """Choose `lap` as the ghost of the time trials that this page starts on the lap's level."""
        self._shared_lap = lap
        self._races_shared_lap = True

    @property
    def _offered_lap(self) -> SharedLap | None:
        """The shared lap, if there is one and it is of the chosen level."""
        lap = self._shared_lap
        return lap if lap and lap.is_on(self.config.level) else None

    def _ghost_item(self, lap: SharedLap) -> MenuItem:
        def toggle(places: int) -> None:
            self._races_shared_lap = not self._races_shared_lap

        name = lap.name if self._races_shared_lap else "Your own"
        return MenuItem("Ghost", None, name, toggle, "Your laps set records against either.")

    def _keep_setup(self, config: RaceConfig) -> None:
        self.config = replace(self.config, setups=config.setups)

    def start(self) -> None:
        """Start the race, and save the page's choices in the settings."""
        app = self.app
        config = self.config
        raced = replace(config, seed=app.random.randrange(SEEDS), assists=app.settings.assists)
        if not raced.allows_opponents:
            raced = replace(raced, opponents=0)
        screen = RaceScreen(app, raced, self.activity())
        remember_choices(app, self.race_type, config)
        app.open(screen)

    def _change(self, **changes: object) -> None:
        self.config = replace(self.config, **changes)  # type: ignore[arg-type]
        if "car" in changes and self.config.rivals:
            self.config = replace(self.config, rivals=self.app.catalog_cache.mixed_field(self.config.car))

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
        app = self.app
        count = len(self._cars)

        def step(places: int) -> None:
            other_count = cycle(range(1, MAX_PLAYERS), count - 1, places)
            saved_cars = [
                app.catalog_cache.usable_car(getattr(app.settings.last, key)) for key in OTHER_CAR_KEYS
            ]
            other_cars = [*self.config.other_players, *saved_cars[count - 1 :]]
            self._change(
                other_players=other_cars[:other_count],
                opponents=min(self.config.opponents, MAX_OPPONENTS - other_count),
            )

        items = [MenuItem("Players", None, str(count), step, "Two side by side, or up to four in quarters.")]
        for number, slot in enumerate(app.input.pads.assign(count)):
            keys = [app.settings.bindings.table[action][number] for action in PEDALS_AND_STEERING]
            wheel = app.input.devices.wheels.get(slot)
            device = wheel.setup.devices[0] if wheel else f"Pad {slot + 1}"
            pad = f"{device}, or the keys" if slot in app.input.pads.slots else "The keys"
            names = ", ".join(app.input.labels.key(key) or UNBOUND for key in keys)
            items.append(self._car_item(PLAYER_NAMES[number], number, f"{pad} {names}."))
        return items

    def _pick_car(self, player: int, name: str) -> None:
        cars = self._cars
        if name != cars[player]:
            cars[player] = name
            self._change(car=cars[0], other_players=cars[1:], setups=self.config.setups if player else [])

    def _car_item(self, label: str, player: int, help: str) -> MenuItem:
        return car_item(self.app, self._cars[player], partial(self._pick_car, player), help, label)

    def _level_item(self) -> MenuItem:
        app = self.app
        config = self.config
        allow_routeless = not self.race_type.has_finish
        current = config.level.id.lower()

        def step(places: int) -> None:
            names = app.catalog_cache.level_names(allow_routeless)
            # Skip any level that fails to load, or that has no route when one is needed.
            for count in range(1, len(names) + 1):
                name = cycle(names, current, places * count)
                level = app.catalog_cache.level(name)
                if isinstance(level, Level) and (level.route or allow_routeless):
                    self._pick_level(name)
                    return

        return MenuItem(
            "Level",
            lambda: app.open(
                LevelPicker(
                    app, app.catalog_cache.level_names(allow_routeless), current, self._pick_level, config.car
                )
            ),
            config.level.forward.name,
            step,
            "Choose to see them all.",
        )

    def _setup_items(self) -> list[MenuItem]:
        config = self.config
        saved, _ = saved_setups(config.car)
        current = next((layer.path for layer in config.setups if layer.path), None)
        edited = any(is_changed(layer.data) for layer in config.setups if not layer.path)
        if not (saved or current or edited):
            return []

        def step(places: int) -> None:
            path = None if edited else cycle(list[Path | None]((None, *saved)), current, places)
            self._change(setups=[TomlDocument.read(path)] if path else [])

        if edited:
            name = "Edited"
        elif current is None:
            name = "Stock"
        elif current in saved and saved[current].name:
            name = saved[current].name
        else:
            name = normalize_filename(current.stem)
        return [
            MenuItem(
                "Setup",
                None,
                name,
                step,
                "From the garage. Other differentials and maps race in the open class.",
            )
        ]

    def _race_part_items(self, slot: str, none_label: str, help: str) -> list[MenuItem]:
        """Return a list holding the menu item that chooses a plugin as the race's driver or game mode.

        `slot` is "driver" or "mode". The list is empty if no plugin offers one. `none_label` is shown while
        no plugin is chosen.
        """
        config = self.config
        specs = parts_of_slot(self.config.catalog, slot)
        chosen = getattr(config, slot)
        spec = race_part(config.catalog, slot, chosen).spec if chosen else None

        def step(places: int) -> None:
            name = cycle(list[str | None]((None, *specs)), spec.id if spec else None, places)
            self._change(**{slot: name}, setups=without_values_for(slot, config.setups))

        if spec:
            return [MenuItem(slot.capitalize(), None, mode_title(spec), step, spec.description)]
        return [MenuItem(slot.capitalize(), None, none_label, step, help)] if specs else []

    def _forget_missing_parts(self) -> None:
        """Clear the chosen driver or mode if its plugin is no longer available."""
        for slot in RACE_SLOTS:
            try:
                if chosen := getattr(self.config, slot):
                    race_part(self.config.catalog, slot, chosen)
            except InputError:
                self._change(**{slot: None}, setups=without_values_for(slot, self.config.setups))

    def _laps_item(self, laps: int) -> MenuItem:
        rules = self.config.rules
        choices = sorted({laps, *LAPS_OFFERED})

        def step(places: int) -> None:
            self._change(rules=replace(rules, laps=cycle(choices, laps, places)))

        return MenuItem("Laps", None, str(laps), step)

    def _rival_items(self) -> list[MenuItem]:
        config = self.config
        counts = range(MAX_OPPONENTS + 1 - len(config.other_players))

        def change_count(places: int) -> None:
            self._change(opponents=cycle(counts, config.opponents, places))

        def toggle_mixed_cars(places: int) -> None:
            self._change(rivals=() if config.rivals else self.app.catalog_cache.mixed_field(config.car))

        return [
            MenuItem("Rivals", None, str(config.opponents), change_count),
            skill_item(
                config.skill,
                lambda skill: self._change(skill=skill),
                "They never get extra grip, and never wait for you.",
            ),
            MenuItem("Their cars", None, "Mixed" if config.rivals else "Same as yours", toggle_mixed_cars),
        ]

    def _items(self) -> list[MenuItem]:
        self._forget_missing_parts()
        config = self.config
        race_type = self.race_type
        # The setups' values are left out, so that a bad one is reported by Start and not by every row.
        mode_rules = replace(config, setups=[]).mode_rules()
        mode_has_laps = not mode_rules or mode_rules.laps
        mode_has_opponents = not mode_rules or mode_rules.opponents
        is_circuit = config.level.route and config.level.route.closed

        items = [
            MenuItem("Start", self.start, help=race_type.description),
            self._level_item(),
            self._direction_item(),
        ]
        if race_type.split_screen:
            items += self._player_items()
        else:
            items += [self._car_item("Car", 0, "Choose to see them all."), *self._setup_items()]
        if lap := self._offered_lap:
            items.append(self._ghost_item(lap))
        if race_type.has_opponents:
            items += self._race_part_items("mode", "Race", "Other ways to win. Plugins can add more.")
        if config.rules.laps and mode_has_laps and is_circuit:
            items.append(self._laps_item(config.rules.laps))
        if race_type.has_opponents and mode_has_opponents:
            items += self._rival_items()
        if not race_type.split_screen:
            items += self._race_part_items("driver", "You", "Or watch a plugin drive. It sets no records.")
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
        focused_label = self.menu.item.label if self.menu else ""
        self._preview.paint(panel, cars.get(focused_label, self.config.car))
