"""The `LevelOutline` class: the part of a level that is quick to build, and enough to describe it."""

from functools import cached_property
from pathlib import Path
from typing import Self

from racer.files.errors import normalize_filename
from racer.files.toml_document import TomlDocument
from racer.track.landscapes import landscapes
from racer.track.level_schema import LEVEL_LISTS, LevelFile
from racer.track.route import Route
from racer.track.terrain.heights import HeightShape


class LevelOutline:
    """A parsed level file with its route. Unlike a `Level`, it is not checked against the limits."""

    def __init__(self, document: TomlDocument) -> None:
        file = document.parse(LevelFile)
        self.written = file
        """The level file as written, before positions along the route are converted to map positions."""
        self.id = normalize_filename(document.path.stem) if document.path else "level"
        self.name = file.name or self.id
        self.landscape = file.look.over(landscapes()[file.landscape])
        self.route = Route(file.route, document) if file.route else None
        if self.route:
            self.main_surface = self.route.main_surface
        else:
            self.main_surface = file.ground or self.landscape.ground

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load a level from the TOML file at `path`."""
        return cls(TomlDocument.read(path, LEVEL_LISTS))

    @property
    def forward(self) -> "LevelOutline":
        """The forward version of this level, which is the level itself unless it is reversed."""
        return self

    @cached_property
    def height_shapes(self) -> list[HeightShape]:
        """The level's hills, ramps and bumps, positioned on the map."""
        road = self.route.road if self.route else None
        return [HeightShape.place(patch, road) for patch in self.written.heights]
