"""A challenge, loaded from its file: its runs as race configs, its regulations and its medals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from racer.api import POSITIONS
from racer.api.specs import RACE_SLOTS, ChannelSpec
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.param_display import param_label
from racer.catalog.plugins.requirements import plugin_key
from racer.catalog.race_parts import race_part
from racer.catalog.saved_setups import differences
from racer.catalog.setup_file import CAR_KEYS, SetupFile, position_named
from racer.catalog.shipped_ids import SHIPPED_PREFIX, is_shipped
from racer.challenges.challenge_schema import LESSONS, MAX_METRICS, ChallengeFile
from racer.challenges.restricted_commands import RESTRICTED
from racer.files.errors import InputError, look_up, match_name
from racer.files.toml_document import TomlDocument
from racer.race.rules import Rules
from racer.session.medal_order import MEDALS_ASCENDING
from racer.session.regulations import Regulations
from racer.track.mirror import mirrored
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import KMH

if TYPE_CHECKING:
    from racer.session.race_config import RaceConfig
    from racer.track.level import Level

SetupData = dict[str, Any]


class Challenge:
    """A challenge loaded from a file.

    The constructor validates everything except the level, which is built on first use.
    """

    def __init__(self, catalog: Catalog, path: Path) -> None:
        self.catalog = catalog
        self.path = path
        self.id = catalog.file_id(path).lower()
        document = TomlDocument.read(path)
        file = document.parse(ChallengeFile)
        self.document = document
        self.file = file
        self.name = file.name
        self._plugin_key = "" if is_shipped(path) else _key_of_plugin(catalog, path.parent.parent)
        with document.at("car"):
            if not catalog.find_car(file.car):
                match_name("car", file.car, catalog.cars)
        self.car = catalog.shipped_car_id(file.car) if is_shipped(path) else file.car
        """The id of the challenge's car. A shipped challenge always uses the shipped car."""
        self._driver = self._race_part("driver", file.driver or defaults().challenge_driver)
        self._mode = self._race_part("mode", file.mode or defaults().challenge_mode)
        self.limits = {medal: self._limits(medal) for medal in MEDALS_ASCENDING}
        """The highest value of each metric that still earns a medal, by medal and then by metric name."""
        channels = catalog.part(self._mode).channels
        self.metrics: dict[str, ChannelSpec] = {
            name: channels[name] for limits in self.limits.values() for name in limits
        }
        """The measurements that decide the medals, by name. Each is a channel of the game mode."""
        if len(self.metrics) > MAX_METRICS:
            raise document.error(("medals",), f"they use more than the limit of {MAX_METRICS} metrics")
        free = tuple(map(self._free, range(len(file.free))))
        self.regulations = Regulations("this challenge", free, tuple(file.commands))
        for index, name in enumerate(file.commands):
            with document.at("commands", index):
                match_name("command", name, RESTRICTED)

    def _race_part(self, slot: str, name: str) -> str:
        """Return the part id of the challenge's driver or mode.

        A shipped challenge uses the shipped part, even if a user's part has the same id.
        """
        with self.document.at(slot):
            if is_shipped(self.path):
                name = self.catalog.part(name, self.path).id
            return race_part(self.catalog, slot, name).spec.id

    def _limits(self, medal: str) -> dict[str, float]:
        limits: dict[str, float] = getattr(self.file.medals, medal)
        for name in limits:
            with self.document.at("medals", medal, name):
                match_name("metric", name, self.catalog.part(self._mode).channels)
        return limits

    def _free(self, index: int) -> str:
        owner, dot, key = self.file.free[index].partition(".")
        with self.document.at("free", index):
            owner = position_named(owner, "car")
            if owner == "car" and dot and key != "*":
                key = match_name("key", key, CAR_KEYS)
        return f"{owner}{dot}{key}"

    @property
    def key(self) -> str:
        """The key under which the player's medal for this challenge is stored.

        For a challenge from a user's plugin it is `PLUGIN/ID`, so it never clashes with one of the game's
        own.
        """
        return f"{self._plugin_key}/{self.id}" if self._plugin_key else self.id.removeprefix(SHIPPED_PREFIX)

    @property
    def positions(self) -> list[str]:
        """The part positions at which the player may change something."""
        return [position for position in POSITIONS if self.regulations.allows_changes_to(position)]

    @cached_property
    def level(self) -> "Level":
        """The challenge's level as written in its file. Some runs use a mirror image of it instead."""
        level = self._level_of({"name": self.name} | self.file.level)
        if level.route is None:
            raise self.document.error(("level",), "a challenge's level needs a route")
        return level

    @cached_property
    def _mirrored_level(self) -> "Level":
        return self._level_of({"name": self.level.name} | mirrored(self.file.level))

    def _level_of(self, data: dict[str, Any]) -> "Level":
        from racer.track.level import Level  # It is slow to import, and listing challenges does not need it.

        return Level(self.document.section(data, "level"))

    def config(self, run: int = 0, setups: Sequence[TomlDocument] = ()) -> "RaceConfig":
        """Return the race config for the run with index `run`, with the player's `setups` applied."""
        from racer.session.race_config import RaceConfig  # It imports the whole simulation.

        document = self.document
        table = self.file.runs[run]
        fixed = (
            document.section(self.file.setup, "setup"),
            document.section(table.setup, "runs", run, "setup"),
        )
        return RaceConfig(
            catalog=self.catalog,
            level=self._mirrored_level if table.mirror else self.level,
            car=self.car,
            rules=Rules(1, countdown_s=0.0),
            setups=list(setups),
            seed=table.seed,
            driver=self._driver,
            mode=self._mode,
            regulations=self.regulations,
            fixed_setups=fixed,
            start_speed=table.speed_kmh / KMH,
            run_up_m=table.run_up_m,
        )

    def validate(self) -> None:
        """Raise `InputError` for a mistake in the challenge's level, its setups or its `free` list.

        The `free` list names the parts and parameters that the player may change.
        """
        for run in range(len(self.file.runs)):
            self.config(run).race_parts()
            parts = self.config(run).own_spec().parts
            for index, name in enumerate(self.regulations.free):
                owner, dot, key = name.partition(".")
                with self.document.at("free", index):
                    if dot and owner != "car":
                        spec = look_up("fitted position", owner, parts).spec
                        match_name(f"{spec.id} parameter", key, [*spec.params, "*"])

    def entry(self, setups: Sequence[TomlDocument]) -> SetupData:
        """Return the changes that the player's `setups` make to the challenge's starting car, as setup data.

        Raises `InputError` if the challenge forbids any of the changes.
        """
        for setup in setups:
            file = setup.parse(SetupFile)
            if file.car and file.car.lower() not in (self.file.car, self.car):
                raise setup.error(("car",), f"this challenge is driven in the car '{self.file.car}'")
            for slot in RACE_SLOTS:
                if slot in file.parts:
                    raise InputError(f"this challenge allows no change to its {slot}")
        spec = self.config().own_spec(setups)
        # If a plugin fails to reload, the catalog keeps its previous version, which must not be judged.
        for folder, fault in self.catalog.failures.items():
            if any(
                part.spec.source and part.spec.source.is_relative_to(folder) for part in spec.parts.values()
            ):
                raise InputError(str(fault))
        return self.entry_of(spec)

    def entry_of(self, spec: CarSpec) -> SetupData:
        """Return the setup data that turns the challenge's starting car into the car `spec`.

        Raises `InputError` if the challenge forbids any of the changes.
        """
        stock = self.config().own_spec()
        self.regulations.enforce(stock, spec)
        return differences(stock, spec)

    def practice(self, setups: Sequence[TomlDocument]) -> "RaceConfig":
        """Return the race config of the first run, changed so that a person drives it, with a countdown."""
        return replace(self.config(0, setups), driver=None, rules=Rules(1))

    def medal_for(self, metrics: Mapping[str, float]) -> str | None:
        """Return the best medal that the metric values in `metrics` earn, or None.

        A medal is earned only if the values are within its limits and within those of every lower medal.
        """
        won = None
        for medal in MEDALS_ASCENDING:
            if any(metrics[name] > limit for name, limit in self.limits[medal].items()):
                break
            won = medal
        return won

    def label(self, metric: str) -> str:
        """Return the display name of a metric."""
        return self.metrics[metric].label or metric

    def free_in_words(self) -> str:
        """Return a description for the player of what may be changed, with a sentence for each position."""
        parts = self.config().own_spec().parts
        phrases: dict[str, list[str]] = {}
        for name in self.regulations.free:
            owner, dot, key = name.partition(".")
            param = parts[owner].spec.params.get(key) if owner in parts else None
            if not dot:
                phrase = "any part, with any settings"
            elif param:
                phrase = param_label(key, param)
            elif key == "*":
                phrase = "every setting"
            else:
                phrase = key.replace("_", " ")
            phrases.setdefault(owner, []).append(phrase)
        names = {"center": "centre differential", "front": "front differential", "rear": "rear differential"}
        return " ".join(
            f"{names.get(at, at).capitalize()}: {', '.join(each)}." for at, each in phrases.items()
        )

    @staticmethod
    def decimals(value: float) -> int:
        """Return the number of decimal places to which a metric's value is shown and judged."""
        if abs(value) >= 100:
            return 0
        return 1 if abs(value) >= 20 else 2

    def shown(self, metric: str, value: float, is_limit: bool = False) -> str:
        """Format a metric's value with its unit. If `is_limit` is true, the value is not rounded."""
        number = f"{value:g}" if is_limit else f"{value:.{self.decimals(value)}f}"
        unit = self.metrics[metric].unit
        separator = "" if unit == "°" else " "
        return f"{number}{separator}{unit}".strip()


def _key_of_plugin(catalog: Catalog, folder: Path) -> str:
    """Return a key made from a plugin's name, which stays the same if the plugin's folder is renamed."""
    plugin = catalog.plugins.get(folder)
    return plugin_key(plugin.name if plugin else folder.name)


def find_challenge(catalog: Catalog, name: str) -> Challenge:
    """Load and validate the challenge with the id `name`."""
    challenge = Challenge(catalog, catalog.challenge_path(name))
    challenge.validate()
    return challenge


def all_challenges(catalog: Catalog) -> tuple[list[Challenge], list[InputError]]:
    """Return every valid challenge, and an error for each challenge that failed to load.

    The challenges are in teaching order, with the shipped ones first.
    """
    found = []
    errors = []
    for path in catalog.challenges.values():
        try:
            found.append(Challenge(catalog, path))
        except InputError as error:
            errors.append(error)
    lessons = list(LESSONS)

    def teaching_order(challenge: Challenge) -> tuple[bool, int, float, str]:
        file = challenge.file
        return not is_shipped(challenge.path), lessons.index(file.lesson), file.order, challenge.id

    found.sort(key=teaching_order)
    return found, errors
