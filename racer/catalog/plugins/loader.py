"""Imports the plugins that are found, each after those that it requires, and again when its files change."""

from pathlib import Path

from racer.catalog.file_watch import Stamps, stamp_folder
from racer.catalog.plugins.discovery import FolderPlugin
from racer.catalog.plugins.found_plugins import FoundPlugin, Origin, PluginSearch, active_plugins, read_plugin
from racer.files.errors import InputError
from racer.files.faults import PLUGIN_ERRORS, Fault


class PluginLoader:
    """The loaded plugins. With `shipped_only`, the user's and pip's are loaded only where required."""

    def __init__(self, search: PluginSearch, shipped_only: bool) -> None:
        self._search, self._shipped_only = search, shipped_only
        self._read: dict[Path, tuple[Stamps, FoundPlugin]] = {}
        self.found: list[FoundPlugin] = []
        self.loaded: dict[Path, FolderPlugin] = {}
        self.failures: dict[Path, Fault] = {}

    @property
    def stamps(self) -> Stamps:
        """The stamps that the files of the found plugins had when they were read."""
        return {path: stamp for plugin in self.found for path, stamp in self._read[plugin.folder][0].items()}

    def reload(self) -> list[Fault]:
        """Import what has changed, and return the faults. A plugin that no longer loads stays as it was."""
        self.found = self._find(own=not self._shipped_only)
        if self._shipped_only:
            self._add_required()
        active = active_plugins(self.found)
        self.failures = {}
        by_key, visited = {plugin.key: plugin for plugin in active}, set[Path]()
        for plugin in active:
            self._load(plugin, by_key, visited)
        for folder in self.loaded.keys() - visited:
            self.loaded[folder].package.forget()
        self.loaded = {p.folder: self.loaded[p.folder] for p in active if p.folder in self.loaded}
        return list(self.failures.values())

    def _find(self, own: bool) -> list[FoundPlugin]:
        return [self._reread(folder, origin) for folder, origin in self._search.folders(own).items()]

    def _reread(self, folder: Path, origin: Origin) -> FoundPlugin:
        """A manifest is read anew when any file of the plugin changes, which makes `_load` import it."""
        stamps, before = stamp_folder(folder), self._read.get(folder)
        if before is None or before[0] != stamps:
            self._read[folder] = stamps, read_plugin(folder, origin, before[1].name if before else "")
        return self._read[folder][1]

    def _add_required(self) -> None:
        # The list grows as it is read, so what a required plugin requires is added too.
        for plugin in self.found:
            if missing := set(plugin.required_keys) - {other.key for other in self.found}:
                self.found += [other for other in self._find(own=True) if other.key in missing]

    def _load(self, plugin: FoundPlugin, by_key: dict[str, FoundPlugin], visited: set[Path]) -> None:
        folder, manifest = plugin.folder, plugin.manifest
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
                    problem = f"it needs the plugin {other.id}, which did not load; mend that first"
                    raise manifest.document.error(("requires",), problem)
            manifest.check_requirements({other.key: other.version for other in required})
            if before is None or before.manifest is not manifest:
                self.loaded[folder] = FolderPlugin(folder, manifest)
                if before:
                    before.package.forget()
        except PLUGIN_ERRORS as error:
            fault = Fault.caught(folder.name, error)
            self.failures[folder] = fault if fault.file else Fault(fault.part, fault.message, str(folder))
