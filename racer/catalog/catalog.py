"""The catalog of every part, car and level that can be used."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from racer.api import PartSpec
from racer.catalog.file_watch import Stamps, stamp_folder
from racer.catalog.plugins.discovery import FolderPlugin, installed_folders, named_folders, plugin_folders
from racer.catalog.plugins.hook_runner import HookRunner
from racer.catalog.plugins.part_declaration import spec_problem
from racer.files.errors import InputError, look_up, normalize_filename, quote, unknown_name_message
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.files.folders import home_folder, shipped_folder, toml_files
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.level import Level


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
    shadow_parts: dict[str, str]


@cache
def defaults() -> Defaults:
    """The shipped defaults."""
    return TomlDocument.read(Path(__file__).with_name("defaults.toml")).parse(Defaults)


class Catalog:
    """The registry of parts, cars and levels from the shipped, user's, installed and `plugin_paths` plugins.

    A plugin that cannot be loaded is left out and noted in `faults`. With `shipped_only`, nothing of the
    user's is loaded but `plugin_paths`.
    """

    def __init__(self, plugin_paths: Sequence[Path] = (), shipped_only: bool = False) -> None:
        self._paths = plugin_paths
        self._home = None if shipped_only else home_folder()
        self._shipped = plugin_folders(shipped_folder("plugins"))
        self._entry_faults: list[Fault] = []
        self._installed = [] if shipped_only else list(installed_folders(self._entry_faults))
        self._named = [folder for path in plugin_paths for folder in named_folders(path)]
        self.plugins: dict[Path, FolderPlugin] = {}
        self._starting = True
        self.reload()
        self._starting = False

    def folders(self) -> list[Path]:
        """Every plugin's folder, whether it loads or not."""
        own = plugin_folders(self._home / "plugins") if self._home else []
        newer = [folder for path in self._paths for folder in plugin_folders(path)]
        return list(dict.fromkeys([*self._shipped, *own, *self._installed, *self._named, *newer]))

    def stamps(self) -> Stamps:
        """The stamps of every plugin's files."""
        return {path: stamp for folder in self.folders() for path, stamp in stamp_folder(folder).items()}

    def reload(self) -> None:
        """Load each plugin whose files have changed. One that no longer loads stays as it was."""
        self.faults = list(self._entry_faults)
        self.hooks = HookRunner()
        self.parts: dict[str, PartSpec] = {}
        self.cars: dict[str, Path] = {}
        self.levels: dict[str, Path] = {}
        home = self._home
        for folder in self.folders():
            self._load(folder)

        report = self.faults.append
        for spec in self.hooks.gather("racer_parts", PartSpec, report):
            if problem := spec_problem(spec):
                report(Fault(str(spec.id), problem, str(spec.source or "")))
            elif spec.id in self.parts:
                self._refuse("part", spec.id, self.parts[spec.id].source, spec.source)
            else:
                self.parts[spec.id] = spec
        self._list("level", self.levels, toml_files(shipped_folder("levels")))
        for kind, listed in (("car", self.cars), ("level", self.levels)):
            self._list(kind, listed, self.hooks.gather(f"racer_{kind}s", Path, report))
            self._list(kind, listed, toml_files(home / f"{kind}s") if home else ())

    def _load(self, folder: Path) -> None:
        before = self.plugins.get(folder)
        if before is None or before.stamps != stamp_folder(folder):
            try:
                self.plugins[folder] = FolderPlugin(folder)
            except PLUGIN_ERRORS as error:
                fault = Fault.caught(folder.name, error)
                self.faults.append(fault if fault.file else Fault(fault.part, fault.message, str(folder)))
            else:
                if before:
                    before.package.forget()
        if plugin := self.plugins.get(folder):
            plugin.register(self.hooks)

    def _list(self, kind: str, listed: dict[str, Path], paths: Iterable[Path]) -> None:
        for path in paths:
            name = normalize_filename(path.stem).lower()
            if listed.setdefault(name, path) != path:
                self._refuse(kind, name, listed[name], path)

    def _refuse(self, kind: str, name: str, first: Path | None, second: Path | None) -> None:
        """Report a duplicate id. Only one in a plugin that the user named raises: the game must start."""
        error = InputError(
            f"the {kind} id '{name}' is already taken by {first or 'a hook'}; rename one", second
        )
        if self._starting and second and any(second.is_relative_to(folder) for folder in self._named):
            raise error
        self.faults.append(Fault.caught(name, error))

    def part(self, name: str) -> PartSpec:
        """A part by id."""
        try:
            return look_up("part", name, self.parts)
        except InputError:
            for folder in set(self.folders()) - set(self.plugins):
                cause = next((f for f in self.faults if f.part == folder.name), None)
                if cause and (folder.name.lower() == name.lower() or folder in self._named):
                    raise InputError(
                        f"there is no part {quote(name)}, and a plugin did not load: {cause}"
                    ) from None
            raise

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
