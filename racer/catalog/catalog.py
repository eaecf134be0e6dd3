"""The catalog of every part, tyre, car and level that can be used."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from racer.api import PartSpec
from racer.api.hints import did_you_mean
from racer.catalog.file_watch import Stamps, stamp_folder
from racer.catalog.plugins.discovery import FolderPlugin, misplaced_plugins
from racer.catalog.plugins.found_plugins import ORIGINS, FoundPlugin, Origin, PluginSearch
from racer.catalog.plugins.hook_runner import HookRunner
from racer.catalog.plugins.loader import PluginLoader
from racer.catalog.plugins.manifest import Manifest
from racer.catalog.plugins.part_code import code_of
from racer.catalog.plugins.part_declaration import spec_problem
from racer.catalog.shipped_ids import SHIPPED_PREFIX, can_take_id, is_shipped
from racer.files.errors import (
    MAX_QUOTE,
    InputError,
    UnknownNameError,
    look_up,
    normalize_filename,
    quote,
    unknown_name_message,
)
from racer.files.faults import Fault
from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.input_warnings import warn_once
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.vehicle.tyre_kind import TyreKind, shipped_tyres

if TYPE_CHECKING:
    from racer.track.level import Level

Declared = TypeVar("Declared", PartSpec, TyreKind)
Listed = TypeVar("Listed", PartSpec, TyreKind, Path)


class Defaults(Schema):
    """The schema of `defaults.toml`: the default car, level and race options."""

    car: str
    level: str
    opponents: int
    assists: str
    skill: str
    menu_skill: str
    first_level: str
    first_laps: int
    first_skill: str
    test_level: str
    chassis_car: str
    rally_mode: str
    scored_mode: str
    challenge_driver: str
    challenge_mode: str
    shadow_parts: dict[str, str]


@cache
def defaults() -> Defaults:
    """Return the default car, level and race options, as written in `defaults.toml`.

    A user's car or level may have the same id as a default one, and the id then means the user's.
    `Catalog.default_car` and `Catalog.default_level` always name the game's own.
    """
    return TomlDocument.read(Path(__file__).with_name("defaults.toml")).parse(Defaults)


class Catalog:
    """The parts, tyres, cars, levels and challenges that the game and all plugins provide.

    Plugins come from the game, the user's folder, pip and `plugin_paths`. A plugin that cannot be loaded is
    left out, and its error is added to `faults`. With `shipped_only`, the only plugins loaded are the game's,
    those in `plugin_paths`, and the plugins that they require. With `skip_shipped_plugins`, the game's own
    plugins are loaded only if another requires them, which saves time for a command that needs none of them.
    """

    def __init__(
        self,
        plugin_paths: Sequence[Path] = (),
        shipped_only: bool = False,
        skip_shipped_plugins: bool = False,
    ) -> None:
        self._home = None if shipped_only else home_folder()
        self._origins: set[Origin] = {"shipped", "flag"} if shipped_only else set(ORIGINS)
        if skip_shipped_plugins:
            self._origins.remove("shipped")
        self._search = PluginSearch(plugin_paths)
        self._named = self._search.named
        self._loader = PluginLoader(self._search, self._origins)
        self._starting = True
        self.reload()
        self._starting = False

    @property
    def plugins(self) -> dict[Path, FolderPlugin]:
        """The loaded plugins, by folder."""
        return self._loader.loaded

    @property
    def found(self) -> list[FoundPlugin]:
        """Every plugin that was found, whether loaded, broken or overridden."""
        return self._loader.found

    @property
    def failures(self) -> dict[Path, Fault]:
        """The error of each plugin that failed to load, by folder."""
        return self._loader.failures

    def folders(self) -> list[Path]:
        """Return the folder of every plugin, including plugins that fail to load."""
        return list(self._search.folders(self._origins))

    def stamps(self) -> Stamps:
        """Return the current modification time, size and inode of every plugin's files, by path."""
        stamps: Stamps = {}
        for folder in self.folders():
            stamps |= stamp_folder(folder)
        return stamps

    @property
    def loaded_stamps(self) -> Stamps:
        """The modification time, size and inode that each plugin file had at the last `reload`."""
        return self._loader.stamps

    def refresh(self) -> None:
        """Reload the catalog if any plugin's file has changed since the last `reload`."""
        if self.stamps() != self.loaded_stamps:
            self.reload()

    def reload(self) -> None:
        """Reload the plugins whose files have changed, and list all parts, cars and other content afresh.

        A plugin that fails to reload keeps its previous version.
        """
        home = self._home
        self.faults = self._loader.reload()
        if home:
            self.faults += [*self._search.faults, *misplaced_plugins(home / "plugins")]
        self.hooks = HookRunner()
        self.parts: dict[str, PartSpec] = {}
        self._tyres: dict[str, TyreKind] = {}
        self.cars: dict[str, Path] = {}
        self.levels: dict[str, Path] = {}
        self.challenges: dict[str, Path] = {}
        for plugin in self.plugins.values():
            plugin.register(self.hooks)
            self._add_files("challenge", self.challenges, plugin.challenges())
            for tyre in plugin.manifest.tyres:
                self._add_declared("tyre", self.tyres, tyre)

        report = self.faults.append
        for spec in self.hooks.gather("racer_parts", PartSpec, report):
            if problem := spec_problem(spec):
                report(Fault(str(spec.id), problem, str(spec.source or "")))
            else:
                self._add_declared("part", self.parts, spec)
                if not is_shipped(spec.source):
                    code_of(spec)  # A part from a hook has its code captured now, before any later save.
        self._add_files("level", self.levels, toml_files(shipped_folder("levels")))
        for kind, listed in (("car", self.cars), ("level", self.levels)):
            self._add_files(kind, listed, self.hooks.gather(f"racer_{kind}s", Path, report))
            if home:
                self._add_files(kind, listed, toml_files(home / f"{kind}s"))

    @property
    def tyres(self) -> dict[str, TyreKind]:
        """Every kind of tyre, by id. The game's own are read when first needed."""
        self._tyres = self._tyres or {kind.id: kind for kind in shipped_tyres()}
        return self._tyres

    def _add_declared(self, kind: str, listed: dict[str, Declared], new: Declared) -> None:
        """Add a part or a tyre to `listed`, under its id."""
        owner = listed.get(new.id)
        if owner:
            if not can_take_id(new.source, owner.source):
                self._report_duplicate(kind, new.id, owner.source, new.source)
                return
            _warn_of_taken_id(kind, new.id, new.source)
            # The shipped entry gets a new id, so that setups, replays and the garage can name either.
            self._add_declared(kind, listed, replace(owner, id=SHIPPED_PREFIX + owner.id))
        listed[new.id] = new

    def _add_files(self, kind: str, listed: dict[str, Path], paths: Iterable[Path]) -> None:
        """Add the files of cars, levels or challenges to `listed`, each under its name without the suffix."""
        for path in paths:
            name = normalize_filename(path.stem).lower()
            owner = listed.get(name)
            if owner and owner != path:
                if not can_take_id(path, owner):
                    self._report_duplicate(kind, name, owner, path)
                    continue
                _warn_of_taken_id(kind, name, path)
                listed.setdefault(SHIPPED_PREFIX + name, owner)
            listed[name] = path

    def _report_duplicate(self, kind: str, name: str, first: Path | None, second: Path | None) -> None:
        """Report that the files `first` and `second` both define the id `name`.

        The error is normally added to `faults`, so that the game still starts. It is raised only while the
        catalog is being created, and only if `second` is inside one of the `plugin_paths` given to the
        catalog.
        """
        error = InputError(
            f"the {kind} id '{name}' is already taken by {first or 'a hook'}; rename one", second
        )
        if self._starting and second and any(second.is_relative_to(folder) for folder in self._named):
            raise error
        self.faults.append(Fault.caught(name, error))

    def part(self, name: str, named_in: Path | None = None) -> PartSpec:
        """Return the part with the id `name`.

        `named_in` is the file that refers to the part. If that file came with the game, the game's own part
        is preferred to a user's part with the same id.
        """
        return self._look_up("part", self.parts, name, named_in)

    def tyre(self, name: str, named_in: Path | None = None) -> TyreKind:
        """Return the kind of tyre with the id `name`.

        `named_in` is the file that refers to the tyre. If that file came with the game, the game's own tyre
        is preferred to a user's tyre with the same id.
        """
        return self._look_up("tyre", self.tyres, name, named_in)

    def find_part(self, name: str) -> PartSpec | None:
        """Return the part with the id `name`, or None if there is no such part."""
        return _find(self.parts, name.lower())

    def find_car(self, name: str) -> Path | None:
        """Return the file of the car with the id `name`, or None if there is no such car."""
        return _find(self.cars, name.lower())

    def _look_up(self, kind: str, listed: dict[str, Declared], name: str, named_in: Path | None) -> Declared:
        if name.lower().startswith(SHIPPED_PREFIX) or is_shipped(named_in):
            shipped = _find_shipped(listed, name.lower())
            if shipped:
                return shipped
        try:
            return look_up(kind, name, listed)
        except UnknownNameError as error:
            self._raise_plugin_fault(kind, name)
            if did_you_mean(name.lower()[:MAX_QUOTE], listed):
                raise
            raise UnknownNameError(f"{error.problem}; or install the plugin that has it") from None

    def _raise_plugin_fault(self, kind: str, name: str) -> None:
        """Raise `InputError` if a plugin that failed to load may be the reason that an id is unknown.

        `name` is the id, and `kind` is "part" or "tyre". The message includes the plugin's error.
        """
        for plugin in self.found:
            cause = self.failures.get(plugin.folder)
            if not cause or plugin.folder in self.plugins:
                continue
            declared = plugin.manifest.ids[kind] if isinstance(plugin.manifest, Manifest) else []
            if name.lower() in (plugin.folder.name.lower(), *declared) or plugin.origin == "flag":
                problem = f"there is no {kind} {quote(name)}, and a plugin did not load: {cause}"
                raise InputError(problem) from None

    def car_path(self, name: str) -> Path:
        """Return the file of a car. `name` is the car's id or a path."""
        return _file_named("car", name, self.cars)

    def level_path(self, name: str) -> Path:
        """Return the file of a level. `name` is the level's id or a path."""
        return _file_named("level", name, self.levels)

    def challenge_path(self, name: str) -> Path:
        """Return the file of the challenge with the id `name`."""
        return _find(self.challenges, name.lower()) or look_up("challenge", name, self.challenges)

    def level(self, name: str) -> "Level":
        """Load a level. `name` is the level's id or a path."""
        from racer.track.level import Level  # It imports numpy and shapely, which only levels need.

        path = self.level_path(name)
        level = Level.read(path)
        level.id = self.file_id(path)
        return level

    def file_id(self, path: Path) -> str:
        """Return the id of the car, level or challenge in a file.

        The id is normally the file's name without its suffix. For one of the game's own files, it is
        `shipped-NAME` if a user's file has the same name.
        """
        name = normalize_filename(path.stem)
        prefixed = SHIPPED_PREFIX + name
        if any(listed.get(prefixed) == path for listed in (self.cars, self.levels, self.challenges)):
            return prefixed
        return name

    def shipped_car_id(self, name: str) -> str:
        """Return the id that selects the game's own car called `name`.

        This is `name` itself, or `shipped-NAME` if a user's car has the same id.
        """
        return _shipped_id(self.cars, name)

    def shipped_level_id(self, name: str) -> str:
        """Return the id that selects the game's own level called `name`.

        This is `name` itself, or `shipped-NAME` if a user's level has the same id.
        """
        return _shipped_id(self.levels, name)

    @property
    def default_car(self) -> str:
        """The id of the shipped car that is used when no car is chosen."""
        return self.shipped_car_id(defaults().car)

    @property
    def default_level(self) -> str:
        """The id of the shipped level that is used when no level is chosen."""
        return self.shipped_level_id(defaults().level)

    @property
    def chassis_car(self) -> str:
        """The id of the shipped hover craft in which a new chassis part is tested."""
        return self.shipped_car_id(defaults().chassis_car)


def _warn_of_taken_id(kind: str, name: str, source: Path | None) -> None:
    warn_once(
        (kind, name, source),
        f"the {kind} id '{name}' means the one from {source or 'a hook'};"
        f" the shipped {kind} is '{SHIPPED_PREFIX}{name}'",
    )


def _shipped_id(listed: dict[str, Path], name: str) -> str:
    prefixed = SHIPPED_PREFIX + name
    return prefixed if is_shipped(listed.get(prefixed)) else name


def _find_shipped(listed: dict[str, Listed], name: str) -> Listed | None:
    """Return the game's own entry in `listed` for the id `name`, never a user's, or None.

    `name` may be written with or without the prefix `shipped-`.
    """
    bare_name = name.removeprefix(SHIPPED_PREFIX)
    for key in (SHIPPED_PREFIX + bare_name, bare_name):
        entry = listed.get(key)
        if entry and is_shipped(entry if isinstance(entry, Path) else entry.source):
            return entry
    return None


def _find(listed: dict[str, Listed], name: str) -> Listed | None:
    """Return the entry in `listed` for the lower-case id `name`, or None.

    `shipped-ID` finds the game's own entry, even if that is listed as plain `ID`.
    """
    if name not in listed and name.startswith(SHIPPED_PREFIX):
        return _find_shipped(listed, name)
    return listed.get(name)


def _file_named(kind: str, name: str, listed: dict[str, Path]) -> Path:
    """Return the file of a car or level, given its id in `listed` or its path.

    If `name` is not a known id and does not look like a path, raise `UnknownNameError`. `kind` is "car" or
    "level", for the error message.
    """
    if known := _find(listed, normalize_filename(name).lower()):
        return known
    path = Path(name)
    if path.suffix or len(path.parts) > 1:
        return path.expanduser()
    raise UnknownNameError(unknown_name_message(kind, name, listed))
