"""Imports plugins, each after the plugins that it requires, and again when its files change."""

from collections.abc import Collection
from pathlib import Path

from racer.catalog.file_watch import Stamps, stamp_folder
from racer.catalog.plugins.discovery import FolderPlugin
from racer.catalog.plugins.found_plugins import (
    ORIGINS,
    FoundPlugin,
    Origin,
    PluginSearch,
    active_plugins,
    read_plugin,
)
from racer.files.errors import InputError
from racer.files.faults import PLUGIN_ERRORS, Fault


class PluginLoader:
    """Loads and reloads the plugins that `search` finds.

    A plugin from outside `origins` is loaded only if another plugin requires it.
    """

    def __init__(self, search: PluginSearch, origins: Collection[Origin]) -> None:
        self._search = search
        self._origins = origins
        self._plugins_read: dict[Path, FoundPlugin] = {}
        self._stamps_when_read: dict[Path, Stamps] = {}
        self.found: list[FoundPlugin] = []
        self.loaded: dict[Path, FolderPlugin] = {}
        self.failures: dict[Path, Fault] = {}

    @property
    def stamps(self) -> Stamps:
        """The modification time, size and inode that each plugin's files had when they were last read."""
        stamps: Stamps = {}
        for plugin in self.found:
            stamps |= self._stamps_when_read[plugin.folder]
        return stamps

    def reload(self) -> list[Fault]:
        """Import new and changed plugins, and return the errors.

        A plugin that fails keeps its old version.
        """
        self.found = self._find(self._origins)
        self._add_required()
        active = active_plugins(self.found)
        self.failures = {}
        by_key = {plugin.key: plugin for plugin in active}
        visited: set[Path] = set()
        for plugin in active:
            self._load(plugin, by_key, visited)
        for folder in self.loaded.keys() - visited:
            self.loaded[folder].package.forget()
        self.loaded = {p.folder: self.loaded[p.folder] for p in active if p.folder in self.loaded}
        return list(self.failures.values())

    def _find(self, origins: Collection[Origin]) -> list[FoundPlugin]:
        return [self._reread(folder, origin) for folder, origin in self._search.folders(origins).items()]

    def _reread(self, folder: Path, origin: Origin) -> FoundPlugin:
        """Return the plugin in `folder`. If any of its files has changed, the manifest is read again.

        `_load` imports a plugin again whenever it has a new manifest object.
        """
        stamps = stamp_folder(folder)
        if stamps != self._stamps_when_read.get(folder):
            before = self._plugins_read.get(folder)
            self._plugins_read[folder] = read_plugin(folder, origin, before.name if before else "")
            self._stamps_when_read[folder] = stamps
        return self._plugins_read[folder]

    def _add_required(self) -> None:
        # The list grows as it is read, so what a required plugin requires is added too.
        for plugin in self.found:
            if missing := set(plugin.required_keys) - {other.key for other in self.found}:
                self.found += [other for other in self._find(ORIGINS) if other.key in missing]

    def _load(self, plugin: FoundPlugin, by_key: dict[str, FoundPlugin], visited: set[Path]) -> None:
        """Import `plugin` if it is new or has changed, after loading the plugins that it requires.

        `by_key` has the active plugins, by normalised name. `visited` collects the folders already handled,
        so that no plugin is loaded twice. An error is stored in `failures`, and is not raised.
        """
        folder = plugin.folder
        manifest = plugin.manifest
        if folder in visited:
            return
        visited.add(folder)
        required = [by_key[key] for key in plugin.required_keys if key in by_key]
        for other in required:
            self._load(other, by_key, visited)
        before = self.loaded.get(folder)
        try:
            if isinstance(manifest, InputError):
                raise manifest
            for other in required:
                if other.folder in self.failures and other.folder not in self.loaded:
                    problem = f"it needs the plugin {other.id}, which did not load; fix that first"
                    raise manifest.document.error(("requires",), problem)
            manifest.check_requirements({other.key: other.version for other in required})
            if before is None or before.manifest is not manifest:
                self.loaded[folder] = FolderPlugin(folder, manifest)
                if before:
                    before.package.forget()
        except PLUGIN_ERRORS as error:
            fault = Fault.caught(folder.name, error)
            self.failures[folder] = fault if fault.file else Fault(fault.part, fault.message, str(folder))
