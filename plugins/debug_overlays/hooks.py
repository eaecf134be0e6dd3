"""The plugin hook that registers the debug overlays with the game."""

from racer.api import Overlay, hookimpl

from .graphs import Graphs
from .hover_rays import HoverRays
from .lap_map import LapMap
from .lock_map import LockMap
from .tyres import Tyres


@hookimpl
def racer_overlays() -> list[Overlay]:
    return [Tyres(), Graphs(), LockMap(), HoverRays(), LapMap()]
