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
    """A plugin loaded from a folder.

    Its pluggy hook methods give the catalog the parts in its manifest, and the files in its `cars/` and
    `levels/` folders.
    """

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
                # A misspelt hook must fail the plugin here, before any of the plugin is used.
                HookRunner().register(self.hooks, self.name)
        except BaseException:
            self.package.forget()
            raise

    def register(self, runner: HookRunner) -> None:
        """Register this plugin, and its hooks module if it has one, with `runner`."""
        if self.hooks:
            runner.register(self.hooks, self.name)
        runner.register(self, self.name)

    @hookimpl
    def racer_parts(self) -> list[PartSpec]:
        """Return the parts that the plugin's manifest declares."""
        return self.parts

    @hookimpl
    def racer_cars(self) -> list[Path]:
        """Return the TOML files in the plugin's `cars` folder."""
        return content_files(self.folder, "cars")

    @hookimpl
    def racer_levels(self) -> list[Path]:
        """Return the TOML files in the plugin's `levels` folder."""
        return content_files(self.folder, "levels")

    def challenges(self) -> list[Path]:
        """Return the TOML files in the plugin's `challenges` folder."""
        return content_files(self.folder, "challenges")


def content_files(folder: Path, kind: str) -> list[Path]:
    """Return the TOML files in the subfolder `kind`, such as "cars", of a plugin's `folder`.

    The subfolder's name may be in any letter case.
    """
    return [file for path in entries(folder) if path.name.lower() == kind for file in toml_files(path)]


def manifest_in(folder: Path) -> Path | None:
    """Return the path of a folder's `plugin.toml`, whatever its letter case, or None if there is none."""
    return next((path for path in toml_files(folder) if path.name.lower() == MANIFEST), None)


def plugin_folders(folder: Path) -> list[Path]:
    """Return `[folder]` if the folder is a plugin, or else its subfolders that are plugins."""
    if manifest_in(folder):
        return [folder.resolve()]
    return [path.resolve() for path in entries(folder) if manifest_in(path)]


def named_folders(given: Path) -> list[Path]:
    """Return the plugin folders at a path that the user gave, or raise `InputError` if there are none."""
    is_manifest = given.name.lower() == MANIFEST and given.is_file()
    folders = plugin_folders(given.parent if is_manifest else given)
    if not folders:
        if given.is_file() and given.suffix.lower() == ".zip":
            raise InputError(_zip_hint(given), given)
        problem = f"there is no {MANIFEST} in it or in its folders" if given.is_dir() else "no such folder"
        raise InputError(problem, given)
    return folders


def _zip_hint(path: Path) -> str:
    return f'a plugin is not loaded from a zip; run: racer install "{path}"'


def misplaced_plugins(folder: Path) -> Iterator[Fault]:
    """Yield a fault for each plugin that is wrongly placed in the user's plugin `folder`.

    A plugin is wrongly placed if it is still a zip, or if it is nested one folder too deep.
    """
    for path in listed_files(folder, ".zip"):
        if path.is_file():
            hint = f"{_zip_hint(path)}, and then remove the zip"
            yield Fault(normalize_filename(path.name), printable(hint))
    if manifest_in(folder):
        return
    for path in entries(folder):
        if path.name.startswith(".") or manifest_in(path):
            continue
        if inner := plugin_folders(path):
            hint = f"a plugin is one folder too deep to be loaded; move it up into {folder}"
            yield Fault(normalize_filename(path.name), printable(hint), str(inner[0]))


def installed_folders(faults: list[Fault]) -> Iterator[Path]:
    """Yield the folder of each pip-installed plugin.

    A broken entry point is added to `faults` and skipped.
    """
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            spec = find_spec(entry.module)
            search_path = spec.submodule_search_locations if spec else None
            locations = [Path(location) for location in search_path or ()]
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
