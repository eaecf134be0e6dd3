"""Reads a `plugin.toml`. docs/plugins.md describes each key."""

from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from racer.api import PartSpec
from racer.catalog.plugins.part_declaration import Id, PartReader, PartTable
from racer.files.schema import Schema, Text
from racer.files.toml_document import TomlDocument

MANIFEST = "plugin.toml"


class _ManifestFile(Schema):
    name: Text = Field(min_length=1)
    description: Text = ""
    hooks: str | None = None
    parts: dict[Id, PartTable] = Field({})


class Manifest:
    """A validated `plugin.toml`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.document = TomlDocument.read(path)
        self._file = self.document.parse(_ManifestFile)
        self.name = self._file.name
        self.hooks = self._file.hooks

    def parts(self, load: Callable[[str], object]) -> list[PartSpec]:
        """Its parts. `load` imports a module of the plugin by name."""
        reader = PartReader(self.document, self.path, self._file.description, load)
        return [reader.part(name, table) for name, table in self._file.parts.items()]
