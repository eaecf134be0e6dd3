"""Reads a `plugin.toml`, without running any of the plugin's code. See docs/reference/manifest.md."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import Field

from racer.api import PartSpec
from racer.catalog.plugins.part_declaration import Id, PartReader, PartTable
from racer.catalog.plugins.requirements import (
    RequirementList,
    VersionText,
    applies,
    parse_requirement,
    plugin_key,
    requirement_problem,
)
from racer.catalog.plugins.tyre_declaration import TyreId, declared_tyres
from racer.files.errors import normalize_filename
from racer.files.schema import Schema, Text
from racer.files.toml_document import TomlDocument
from racer.vehicle.tyre_kind import TyreTable

MANIFEST = "plugin.toml"


class _ManifestFile(Schema):
    name: Text = Field(min_length=1)
    description: Text = ""
    version: VersionText = ""
    author: Text = ""
    requires: RequirementList = Field([])
    hooks: str | None = None
    parts: dict[Id, PartTable] = Field({})
    tyres: dict[TyreId, TyreTable] = Field({})


def plugin_id(name: str) -> str:
    """Return a plugin's name in lower case, with only letters, digits, _ and -. The result may be empty."""
    return re.sub(r"[^\w-]+", "_", normalize_filename(name).lower()).strip("_-")


class Manifest:
    """A validated `plugin.toml`."""

    def __init__(self, document: TomlDocument) -> None:
        self.document = document
        file = document.parse(_ManifestFile)
        self._file = file
        self.name = file.name
        self.description = file.description
        self.hooks = file.hooks
        self.version = file.version
        self.author = file.author
        self.requires = file.requires
        self.tyres = list(declared_tyres(document, file.tyres))
        self.ids = {"part": list(file.parts), "tyre": list(file.tyres)}
        """The ids that the manifest declares, under the keys "part" and "tyre"."""
        self._needed = [need for need in map(parse_requirement, file.requires) if applies(need)]

    @property
    def required_keys(self) -> list[str]:
        """The names of the plugins and Python packages that this plugin requires on this system.

        Each name is normalised by `plugin_key`.
        """
        return [plugin_key(need.name) for need in self._needed]

    def check_requirements(self, plugins: Mapping[str, str]) -> None:
        """Raise `InputError` for the first entry in the manifest's `requires` that is not met.

        `plugins` maps the name of each available plugin, normalised by `plugin_key`, to its version.
        """
        # A plugin may be named after the Python package that it wraps.
        others = {key: version for key, version in plugins.items() if key != plugin_key(self.name)}
        for need in self._needed:
            if problem := requirement_problem(need, others):
                raise self.document.error(("requires",), problem)

    def parts(self, path: Path, load: Callable[[str], object]) -> list[PartSpec]:
        """Import the parts that the manifest declares, and return their specs.

        `path` is the manifest's file. `load` is a function that imports one of the plugin's modules by name.
        """
        reader = PartReader(self.document, path, self.description, load)
        return [reader.part(name, table) for name, table in self._file.parts.items()]
