"""Finds the available plugins without running any of their code.

It also works out where each plugin came from, and which are overridden by another copy of the same plugin.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from racer.catalog.plugins.discovery import installed_folders, manifest_in, named_folders, plugin_folders
from racer.catalog.plugins.manifest import MANIFEST, Manifest, plugin_id
from racer.catalog.plugins.requirements import plugin_key
from racer.catalog.shipped_ids import SHIPPED_PREFIX
from racer.files.errors import InputError, normalize_filename
from racer.files.faults import Fault
from racer.files.folders import entries, home_folder, shipped_folder
from racer.files.text import read_text
from racer.files.toml_document import TomlDocument

STAGING_PREFIX = ".installing-"
Origin = Literal["shipped", "user", "pip", "flag"]
ORIGINS: tuple[Origin, ...] = get_args(Origin)
_OVERRIDDEN_BY: dict[Origin, tuple[Origin, ...]] = {"user": ("flag",), "pip": ("flag", "user")}


@dataclass(frozen=True)
class FoundPlugin:
    """A plugin's folder, with its manifest or the error from reading the manifest."""

    folder: Path
    origin: Origin
    name: str
    """The name in the plugin's manifest, or the folder's name if the manifest has no readable name."""
    manifest: Manifest | InputError

    @property
    def id(self) -> str:
        """The plugin's name as commands print it: in lower case, with only letters, digits, _ and -."""
        return plugin_id(self.name) or self.name

    @property
    def key(self) -> str:
        """The plugin's name without letter case or punctuation, which is the same for all copies of it."""
        return plugin_key(self.name)

    @property
    def version(self) -> str:
        """The version in the plugin's manifest, or "" if there is none."""
        return self.manifest.version if isinstance(self.manifest, Manifest) else ""

    @property
    def required_keys(self) -> list[str]:
        """The name of each plugin or Python package that this plugin requires, normalised by `plugin_key`."""
        return self.manifest.required_keys if isinstance(self.manifest, Manifest) else []


def read_plugin(folder: Path, origin: Origin, last_name: str = "") -> FoundPlugin:
    """Read the manifest of the plugin in `folder`. An error in it is stored in the result, not raised.

    `last_name` is the name that the plugin had when it was last read. It is used if the name cannot be read
    now.
    """
    name = last_name or normalize_filename(folder.name)
    try:
        document = TomlDocument.read(manifest_in(folder) or folder / MANIFEST)
        given = next((value for key, value in document.data.items() if key.lower() == "name"), None)
        if given and isinstance(given, str):
            name = given
        manifest = Manifest(document)
    except InputError as error:
        return FoundPlugin(folder, origin, name, error)
    return FoundPlugin(folder, origin, manifest.name, manifest)


def user_plugin_folder() -> Path:
    """Return the folder for the user's plugins, which may not exist yet."""
    return home_folder() / "plugins"


def staging_folders() -> list[Path]:
    """Return the temporary folders of the installs that are running, or that were killed part-way."""
    return [path for path in entries(user_plugin_folder()) if path.name.startswith(STAGING_PREFIX)]


def shipped_plugins_with(part: str) -> list[Path]:
    """Return the folders of the game's own plugins that declare the part with this id. None is parsed."""
    heading = f"[parts.{part.lower().removeprefix(SHIPPED_PREFIX)}]"
    folders = plugin_folders(shipped_folder("plugins"))
    return [folder for folder in folders if heading in read_text(folder / MANIFEST)]


class PluginSearch:
    """Finds the folders of all plugins.

    It looks among the game's own plugins, in the user's plugin folder, among packages installed by pip, and
    at the extra `paths`.
    """

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._paths = paths
        self._user = user_plugin_folder()
        self._shipped = plugin_folders(shipped_folder("plugins"))
        self.named = [folder for path in paths for folder in named_folders(path)]
        self.faults: list[Fault] = []
        """An error for each pip-installed plugin whose entry point is broken."""

    @cached_property
    def _pip(self) -> list[Path]:
        return list(installed_folders(self.faults))

    def folders(self, origins: Collection[Origin] = ORIGINS) -> dict[Path, Origin]:
        """Return a dict that maps each plugin's folder to where the plugin came from, in loading order.

        Only the plugins from `origins`, and those at the extra paths, are included.
        """
        named = list(self.named)
        for path in self._paths:
            named += plugin_folders(path)
        places: dict[Origin, list[Path]] = {}
        if "user" in origins:
            places["user"] = plugin_folders(self._user)
        if "pip" in origins:
            places["pip"] = self._pip
        places["flag"] = named
        found: dict[Path, Origin] = dict.fromkeys(self._shipped, "shipped")
        for origin, folders in places.items():
            for folder in folders:
                found.setdefault(folder, "flag" if folder in named else origin)
        return {folder: origin for folder, origin in found.items() if origin in origins or folder in named}


def overriding(plugin: FoundPlugin, plugins: Iterable[FoundPlugin]) -> FoundPlugin | None:
    """Return the copy among `plugins` that is loaded in place of `plugin`, or None.

    A copy from `--plugins` overrides one in the user's folder, which overrides one from pip.
    """
    copies = [other for other in plugins if other.key == plugin.key]
    for origin in _OVERRIDDEN_BY.get(plugin.origin, ()):
        for copy in copies:
            if copy.origin == origin:
                return copy
    return None


def active_plugins(plugins: Sequence[FoundPlugin]) -> list[FoundPlugin]:
    """Return the plugins that are not overridden by another copy."""
    return [plugin for plugin in plugins if not overriding(plugin, plugins)]
