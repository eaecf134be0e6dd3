"""The catalog of every part, tyre, car and level that can be used."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from racer.api import PartSpec
from racer.api.hints import did_you_mean
from racer.catalog.file_watch import Stamps, stamp_folder
from racer.catalog.plugins.discovery import FolderPlugin, misplaced_plugins
from racer.catalog.plugins.found_plugins import FoundPlugin, PluginSearch
from racer.catalog.plugins.hook_runner import HookRunner
from racer.catalog.plugins.loader import PluginLoader
from racer.catalog.plugins.manifest import Manifest
from racer.catalog.plugins.part_code import code_of
from racer.catalog.plugins.part_declaration import spec_problem
from racer.catalog.reserved_ids import SHIPPED_PREFIX, is_shipped, yields_id
from racer.files.errors import (
    MAX_QUOTE,
    InputError,
    look_up,
    normalize_filename,
    quote,
    unknown_name_message,
)
from racer.files.faults import Fault
from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.level import Level
from racer.vehicle.tyre_kind import TyreKind, shipped_tyres

Declared = TypeVar("Declared", PartSpec, TyreKind)


class Defaults(Schema):
    """The default car, level and race options."""

    car: str
    level: str
    opponents: int
    assists: str
    skill: str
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
    """The shipped defaults."""
    return TomlDocument.read(Path(__file__).with_name("defaults.toml")).parse(Defaults)


class Catalog:
    """The parts, tyres, cars and levels from the shipped, user's, installed and `plugin_paths` plugins.

    A plugin that cannot be loaded is left out and noted in `faults`. With `shipped_only`, nothing of the
    user's is loaded but `plugin_paths`, and the plugins that those require.
    """

    def __init__(self, plugin_paths: Sequence[Path] = (), shipped_only: bool = False) -> None:
        self._home = None if shipped_only else home_folder()
        self._search = PluginSearch(plugin_paths)
        self._named = self._search.named
        self._loader = PluginLoader(self._search, shipped_only)
        self._starting = True
        self.reload()
        self._starting = False

    @property
    def plugins(self) -> dict[Path, FolderPlugin]:
        """The plugins that are loaded, by folder."""
        return self._loader.loaded

    @property
    def found(self) -> list[FoundPlugin]:
        """Every plugin, whether it is loaded, broken or overridden."""
        return self._loader.found

    @property
    def failures(self) -> dict[Path, Fault]:
        """Why each plugin that did not load did not, by folder."""
        return self._loader.failures

    def folders(self) -> list[Path]:
        """Every plugin's folder, whether it loads or not."""
        return list(self._search.folders(own=self._home is not None))

    def stamps(self) -> Stamps:
        """The stamps of every plugin's files."""
        return {path: stamp for folder in self.folders() for path, stamp in stamp_folder(folder).items()}

    @property
    def loaded_stamps(self) -> Stamps:
        """The stamps that the plugins' files had at the last `reload`."""
        return self._loader.stamps

    def refresh(self) -> None:
        """Reload if any plugin's file has been saved since the last `reload`."""
        if self.stamps() != self.loaded_stamps:
            self.reload()

    def reload(self) -> None:
        """Load each plugin whose files have changed. One that no longer loads stays as it was."""
        home = self._home
        self.faults = self._loader.reload()
        if home:
            self.faults += [*self._search.faults, *misplaced_plugins(home / "plugins")]
        self.hooks = HookRunner()
        self.parts: dict[str, PartSpec] = {}
        self.tyres = {kind.id: kind for kind in shipped_tyres()}
        self.cars: dict[str, Path] = {}
        self.levels: dict[str, Path] = {}
        self.challenges: dict[str, Path] = {}
        for plugin in self.plugins.values():
            plugin.register(self.hooks)
            self._list("challenge", self.challenges, plugin.challenges())
            for tyre in plugin.manifest.tyres:
                self._add("tyre", self.tyres, tyre)

        report = self.faults.append
        for spec in self.hooks.gather("racer_parts", PartSpec, report):
            if problem := spec_problem(spec):
                report(Fault(str(spec.id), problem, str(spec.source or "")))
            else:
                self._add("part", self.parts, spec)
                if not is_shipped(spec.source):
                    code_of(spec)  # A part from a hook has its code captured now, before any later save.
        self._list("level", self.levels, toml_files(shipped_folder("levels")))
        for kind, listed in (("car", self.cars), ("level", self.levels)):
            self._list(kind, listed, self.hooks.gather(f"racer_{kind}s", Path, report))
            self._list(kind, listed, toml_files(home / f"{kind}s") if home else ())

    def _add(self, kind: str, listed: dict[str, Declared], new: Declared) -> None:
        if holder := listed.get(new.id):
            if not yields_id(kind, new.id, holder.source, new.source):
                self._refuse(kind, new.id, holder.source, new.source)
                return
            # With an id of its own, setups, replays and the garage can still tell it from the user's.
            self._add(kind, listed, replace(holder, id=SHIPPED_PREFIX + holder.id))
        listed[new.id] = new

    def _list(self, kind: str, listed: dict[str, Path], paths: Iterable[Path]) -> None:
        for path in paths:
            name = normalize_filename(path.stem).lower()
            if name not in listed or yields_id(kind, name, listed[name], path):
                listed[name] = path
            elif listed[name] != path:
                self._refuse(kind, name, listed[name], path)

    def _refuse(self, kind: str, name: str, first: Path | None, second: Path | None) -> None:
        """Report a duplicate id. Only one in a plugin that the user named raises: the game must start."""
        error = InputError(
            f"the {kind} id '{name}' is already taken by {first or 'a hook'}; rename one", second
        )
        if self._starting and second and any(second.is_relative_to(folder) for folder in self._named):
            raise error
        self.faults.append(Fault.caught(name, error))

    def part(self, name: str, named_in: Path | None = None) -> PartSpec:
        """A part by id. If the file that it is `named_in` is a shipped one, so is the part."""
        return self._look_up("part", self.parts, name, named_in)

    def tyre(self, name: str, named_in: Path | None = None) -> TyreKind:
        """A kind of tyre by id. If the file that it is `named_in` is a shipped one, so is the kind."""
        return self._look_up("tyre", self.tyres, name, named_in)

    def _look_up(self, kind: str, listed: dict[str, Declared], name: str, named_in: Path | None) -> Declared:
        plain = name.lower().removeprefix(SHIPPED_PREFIX)
        if plain != name.lower() or is_shipped(named_in):
            for found in (listed.get(SHIPPED_PREFIX + plain), listed.get(plain)):
                if found and is_shipped(found.source):
                    return found
        try:
            return look_up(kind, name, listed)
        except InputError as error:
            self._raise_plugin_fault(kind, name)
            if did_you_mean(name.lower()[:MAX_QUOTE], listed):
                raise
            raise InputError(f"{error.problem}; or install the plugin that has it") from None

    def _raise_plugin_fault(self, kind: str, name: str) -> None:
        """Raise the fault of a plugin that did not load, if it may be why an id is unknown."""
        for plugin in self.found:
            cause = self.failures.get(plugin.folder)
            if cause and plugin.folder not in self.plugins:
                declared = plugin.manifest.ids[kind] if isinstance(plugin.manifest, Manifest) else []
                if name.lower() in (plugin.folder.name.lower(), *declared) or plugin.origin == "flag":
                    raise InputError(
                        f"there is no {kind} {quote(name)}, and a plugin did not load: {cause}"
                    ) from None

    def car_path(self, name: str) -> Path:
        """The file of a car given by id or by path."""
        return _find("car", name, self.cars)

    def level_path(self, name: str) -> Path:
        """The file of a level given by id or by path."""
        return _find("level", name, self.levels)

    def level(self, name: str) -> Level:
        """Load a level given by id or by path."""
        return Level.read(self.level_path(name))


def _find(kind: str, name: str, listed: dict[str, Path]) -> Path:
    if known := listed.get(normalize_filename(name).lower()):
        return known
    path = Path(name)
    if path.suffix or len(path.parts) > 1:
        return path.expanduser()
    raise InputError(unknown_name_message(kind, name, listed))
