"""The plugins that can be found, where each came from, and which are overridden. No plugin code runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from racer.catalog.plugins.discovery import installed_folders, manifest_in, named_folders, plugin_folders
from racer.catalog.plugins.manifest import MANIFEST, Manifest, plugin_id
from racer.catalog.plugins.requirements import plugin_key
from racer.files.errors import InputError, normalize_filename
from racer.files.faults import Fault
from racer.files.folders import home_folder, shipped_folder
from racer.files.toml_document import TomlDocument

Origin = Literal["shipped", "user", "pip", "flag"]
_OVERRIDDEN_BY: dict[Origin, tuple[Origin, ...]] = {"user": ("flag",), "pip": ("flag", "user")}


@dataclass(frozen=True)
class FoundPlugin:
    """A plugin's folder, with its manifest or what is wrong with that."""

    folder: Path
    origin: Origin
    name: str
    """The manifest's, or the folder's if the manifest gives none that can be read."""
    manifest: Manifest | InputError

    @property
    def id(self) -> str:
        """The name as commands print it."""
        return plugin_id(self.name) or self.name

    @property
    def key(self) -> str:
        """A key that is the same for two copies of one plugin."""
        return plugin_key(self.name)

    @property
    def version(self) -> str:
        """Its version, or "" if it has none."""
        return self.manifest.version if isinstance(self.manifest, Manifest) else ""

    @property
    def required_keys(self) -> list[str]:
        """The `plugin_key` of everything that it requires."""
        return self.manifest.required_keys if isinstance(self.manifest, Manifest) else []


def read_plugin(folder: Path, origin: Origin, last_name: str = "") -> FoundPlugin:
    """The plugin in `folder`. `last_name` stands in while its manifest cannot be read."""
    name = last_name or normalize_filename(folder.name)
    try:
        document = TomlDocument.read(manifest_in(folder) or folder / MANIFEST)
        given = next((value for key, value in document.data.items() if key.lower() == "name"), None)
        name = given if given and isinstance(given, str) else name
        manifest = Manifest(document)
    except InputError as error:
        return FoundPlugin(folder, origin, name, error)
    return FoundPlugin(folder, origin, manifest.name, manifest)


def user_plugin_folder() -> Path:
    """The folder of the user's plugins. It may not exist yet."""
    return home_folder() / "plugins"


class PluginSearch:
    """The places in which plugins are looked for: shipped, the user's, pip's and `paths`."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._paths = paths
        self._user = user_plugin_folder()
        self._shipped = plugin_folders(shipped_folder("plugins"))
        self.named = [folder for path in paths for folder in named_folders(path)]
        self.faults: list[Fault] = []
        """Those of broken entry points."""

    @cached_property
    def _pip(self) -> list[Path]:
        return list(installed_folders(self.faults))

    def folders(self, own: bool = True) -> dict[Path, Origin]:
        """Every plugin's folder, in the order of loading. Without `own`, not the user's or pip's."""
        named = [*self.named, *(folder for path in self._paths for folder in plugin_folders(path))]
        found: dict[Path, Origin] = dict.fromkeys(self._shipped, "shipped")
        places: tuple[tuple[Origin, list[Path]], ...] = (
            ("user", plugin_folders(self._user) if own else []),
            ("pip", self._pip if own else []),
            ("flag", named),
        )
        for origin, folders in places:
            found |= {f: "flag" if f in named else origin for f in folders if f not in found}
        return found


def overriding(plugin: FoundPlugin, plugins: Iterable[FoundPlugin]) -> FoundPlugin | None:
    """The copy that is loaded in place of `plugin`: `--plugins` beats the user's folder, which beats pip."""
    copies = [other for other in plugins if other.key == plugin.key]
    origins = _OVERRIDDEN_BY.get(plugin.origin, ())
    return next((other for origin in origins for other in copies if other.origin == origin), None)


def active_plugins(plugins: Sequence[FoundPlugin]) -> list[FoundPlugin]:
    """The plugins that no other copy overrides."""
    return [plugin for plugin in plugins if not overriding(plugin, plugins)]
