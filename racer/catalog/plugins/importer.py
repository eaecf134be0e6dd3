"""Imports a plugin's Python under a package name of its own, so two plugins may each have a `diff.py`."""

import importlib
import itertools
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, module_from_spec
from pathlib import Path
from time import time
from types import CodeType, ModuleType

from racer.files.errors import InputError, unknown_name_message
from racer.files.faults import PLUGIN_PACKAGE
from racer.files.folders import shipped_folder

_SETTLED_S = 5.0
"""Seconds after its last change for which a file counts as being edited."""
_SHIPPED = f"{shipped_folder('plugins').resolve()}{os.sep}"
_serial = itertools.count(1)


class _PluginLoader(SourceFileLoader):
    """A Python source loader that caches bytecode only for shipped plugins that are not being edited.

    The cache would miss an edit that is made within a second and leaves the file's size unchanged.
    """

    _loaded = b""

    def get_code(self, fullname: str) -> CodeType | None:
        self._loaded = self.get_data(self.path)
        is_settled = time() - self.path_stats(self.path)["mtime"] > _SETTLED_S
        if is_settled and self.path.startswith(_SHIPPED):
            return super().get_code(fullname)
        return self.source_to_code(self._loaded, self.path)

    def get_source(self, fullname: str) -> str:
        """Return the source that was loaded, which is what runs even after the file has been edited."""
        return decode_source(self._loaded)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(PLUGIN_PACKAGE):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is not None and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _PluginLoader(name, spec.origin)
        return spec


class PluginPackage:
    """A uniquely named Python package for one load of a plugin's folder. Its modules use relative imports."""

    def __init__(self, folder: Path) -> None:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        sys.path_importer_cache.pop(str(folder), None)
        self._folder = folder
        self._name = f"{PLUGIN_PACKAGE}{next(_serial)}"
        spec = ModuleSpec(self._name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[self._name] = module_from_spec(spec)

    def load(self, module: str) -> ModuleType:
        """Import and return the plugin's module called `module`."""
        full_name = f"{self._name}.{module.removesuffix('.py')}"
        try:
            return importlib.import_module(full_name)
        except ModuleNotFoundError as error:
            present = [path.stem for path in self._folder.glob("*.py")]
            if error.name and error.name.startswith(self._name) and full_name.startswith(error.name):
                raise InputError(unknown_name_message("module", module, present)) from None
            if error.name in present:
                error.msg = f"write 'from . import {error.name}' to import a file of the same plugin"
            raise

    def forget(self) -> None:
        """Remove the plugin's modules from `sys.modules`, so that they are freed once no part uses them."""
        for name in [name for name in sys.modules if name.partition(".")[0] == self._name]:
            del sys.modules[name]
