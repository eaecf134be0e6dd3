"""The reversed version of a level."""

from functools import cached_property
from weakref import WeakValueDictionary

from shapely.geometry.base import BaseGeometry

from racer.files.errors import InputError
from racer.track.barriers import Barrier
from racer.track.level import Level
from racer.track.reversibility import why_not_reversible
from racer.track.terrain.decor_areas import DecorAreas
from racer.track.terrain.ground import Ground
from racer.track.terrain.heights import HeightShape


class ReversedLevel(Level):
    """A level whose route runs backwards. It shares the forward level's file, ground and barriers."""

    is_reversed = True

    def __init__(self, forward: Level) -> None:
        self._forward = forward
        self.written = forward.written
        self.file = forward.file
        self.landscape = forward.landscape
        self.id = forward.id
        self.name = f"{forward.name} reversed"
        self.main_surface = forward.main_surface
        self.route = forward.route.reversed() if forward.route else None

    @property
    def forward(self) -> Level:
        return self._forward

    @cached_property
    def arena(self) -> BaseGeometry:
        return self._forward.arena

    @cached_property
    def barriers(self) -> list[Barrier]:
        return self._forward.barriers

    @cached_property
    def height_shapes(self) -> list[HeightShape]:
        return self._forward.height_shapes

    @cached_property
    def ground(self) -> Ground:
        return self._forward.ground

    @cached_property
    def decor(self) -> DecorAreas:
        return self._forward.decor


_reversed: WeakValueDictionary[Level, Level] = WeakValueDictionary()


def in_direction(level: Level, reverse: bool, key: str = "") -> Level:
    """Return the reversed version of `level` if `reverse` is true, or else the forward version.

    Raises `InputError` if a reversed level is asked for and this one cannot be reversed. `key` is the name of
    the setting that the error points to.
    """
    level = level.forward
    if not reverse:
        return level
    reason = why_not_reversible(level)
    if reason:
        raise InputError(f"{level.name} cannot be raced backwards: {reason}", key=key)
    cached = _reversed.get(level)
    if cached is not None:
        return cached
    return _reversed.setdefault(level, ReversedLevel(level))
