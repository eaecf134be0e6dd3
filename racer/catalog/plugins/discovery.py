"""Finds plugin folders, and makes a pluggy plugin of each."""

from collections.abc import Iterator
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from racer.api import PartSpec, hookimpl
from racer.catalog.plugins.hook_runner import HookRunner
from racer.catalog.plugins.importer import PluginPackage
from racer.catalog.plugins.manifest import MANIFEST, Manifest
from racer.files.errors import InputError, normalize_filename, printable
from racer.files.faults import PLUGIN_ERRORS, Fault
from racer.files.folders import entries, listed_files, toml_files

ENTRY_POINT_GROUP = "racer"


class FolderPlugin:
    """A plugin loaded from a folder. Its manifest, `cars/` and `levels/` implement the registration hooks."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.name = manifest.name
        self.package = PluginPackage(folder)
        self.hooks: ModuleType | None = None
        try:
            self.parts = manifest.parts(manifest.document.path or folder, self.package.load)
            if manifest.hooks:
                with manifest.document.at("hooks"):
                    self.hooks = self.package.load(manifest.hooks)
            self.register(
                HookRunner()
            )  # A misspelt hook must fail the plugin here, before any of it is used.
        except BaseException:
            self.package.forget()
            raise

    def register(self, runner: HookRunner) -> None:
        """Register this plugin and its hooks module."""
        for plugin in (self.hooks, self) if self.hooks else (self,):
            runner.register(plugin, self.name)

    @hookimpl
    def racer_parts(self) -> list[PartSpec]:
        """The manifest's parts."""
        return self.parts

    @hookimpl
    def racer_cars(self) -> list[Path]:
        """The files in `cars/`."""
        return content_files(self.folder, "cars")

    @hookimpl
    def racer_levels(self) -> list[Path]:
        """The files in `levels/`."""
        return content_files(self.folder, "levels")

    def challenges(self) -> list[Path]:
        """The files in `challenges/`."""
        return content_files(self.folder, "challenges")


def content_files(folder: Path, kind: str) -> list[Path]:
    """The files in a plugin's `cars`, `levels` or `challenges` folder, named in any letter case."""
    return [file for path in entries(folder) if path.name.lower() == kind for file in toml_files(path)]


def manifest_in(folder: Path) -> Path | None:
    """The folder's manifest, in any letter case."""
    return next((path for path in toml_files(folder) if path.name.lower() == MANIFEST), None)


def plugin_folders(folder: Path) -> list[Path]:
    """`folder` if it is a plugin, or else the plugins in it."""
    if manifest_in(folder):
        return [folder.resolve()]
    return [path.resolve() for path in entries(folder) if manifest_in(path)]


def named_folders(given: Path) -> list[Path]:
    """The plugin folders at a path that the user gave."""
    folders = plugin_folders(given.parent if given.name.lower() == MANIFEST and given.is_file() else given)
    if not folders:
        if given.is_file() and given.suffix.lower() == ".zip":
            raise InputError(_zip_hint(given), given)
        problem = f"there is no {MANIFEST} in it or in its folders" if given.is_dir() else "no such folder"
        raise InputError(problem, given)
    return folders


def _zip_hint(path: Path) -> str:
    return f'a plugin is not loaded from a zip; run: racer install "{path}"'


def misplaced_plugins(folder: Path) -> Iterator[Fault]:
    """A hint for each zip in the user's plugin folder, and for each plugin that is one folder too deep."""
    for path in listed_files(folder, ".zip"):
        if path.is_file():
            yield Fault(
                normalize_filename(path.name), printable(f"{_zip_hint(path)}, and then remove the zip")
            )
    for path in entries(folder) if not manifest_in(folder) else ():
        if path.name[0] != "." and not manifest_in(path) and (inner := plugin_folders(path)):
            hint = f"a plugin is one folder too deep to be loaded; move it up into {folder}"
            yield Fault(normalize_filename(path.name), printable(hint), str(inner[0]))


def installed_folders(faults: list[Fault]) -> Iterator[Path]:
    """The folders of pip-installed plugins. A broken entry point is reported, and the rest still load."""
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            spec = find_spec(entry.module)
            locations = [Path(location) for location in (spec and spec.submodule_search_locations) or ()]
            folder = next((location for location in locations if manifest_in(location)), None)
            if folder is None:
                raise InputError(_entry_point_problem(entry.module, bool(locations)))
        except PLUGIN_ERRORS as error:
            faults.append(Fault.caught(entry.name, error))
        else:
            yield folder.resolve()


def _entry_point_problem(module: str, is_package: bool) -> str:
    problem = f"its entry point names '{module}', not a package with a {MANIFEST}"
    if not is_package:
        return f"{problem}; it must name the folder that holds {MANIFEST}"
    return (
        f"{problem}. setuptools leaves out data files unless told: in its pyproject.toml, under"
        f' [tool.setuptools.package-data], add "{module}" = ["**/*"], and install it again'
    )
