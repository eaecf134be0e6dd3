"""The names of the nearest rivals, beside their cars."""

from functools import lru_cache
from heapq import nsmallest
from math import dist, hypot

from pygame import Rect

from racer.api import Color, Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.panel_set import PanelSet
from racer.game.render.camera import Camera
from racer.replay.race_source import RaceSource
from racer.track.surfaces import rgb

MAX_TAGS = 5
_CLEARANCE = 6


def car_box(source: RaceSource, car: int, camera: Camera) -> Rect:
    """Return a square in screen pixels that contains a car at any heading."""
    entrant = source.entrants[car]
    reach = hypot(entrant.body.length_m / 2 + abs(entrant.center_x), entrant.body.width_m / 2)
    return Rect(camera.box(*source.poses[car][:2], 2 * reach, 2 * reach))


@lru_cache(maxsize=32)
def _tag(name: str, variant: str, color: Color, scale: float) -> Panel:
    ruler = Panel(1, 1, scale)
    name = ruler.fit(name, 12, 90)
    variant = ruler.fit(variant, 11, 150)
    width = max(ruler.measure(name, 12), ruler.measure(variant, 11))
    panel = Panel(width + 17, 30 if variant else 17, scale, 170)
    panel.rect((4, 4, 3, 9), color)
    panel.text((11, 8.5), name, Palette.TEXT, 12)
    if variant:
        panel.text((11, 21.5), variant, Palette.LOCK, 11)
    return panel


def draw_name_tags(panels: PanelSet, source: RaceSource, own: int, camera: Camera) -> None:
    """Draw the nearest rivals' names and variants above their cars.

    `own` is the index of the player's car. A name is left out if it would cover that car, a panel or
    another name.
    """
    poses = source.poses
    view = Rect(0, 0, camera.width, camera.height)
    places = [pose[:2] for pose in poses]
    rivals = [car for car, (x, y) in enumerate(places) if car != own and camera.sees(x, y, 0)]
    if len(rivals) > MAX_TAGS:
        rivals = sorted(nsmallest(MAX_TAGS, rivals, key=lambda car: dist(places[car], places[own])))
    taken = list(panels.taken)
    for car in rivals:
        entrant = source.entrants[car]
        body = car_box(source, car, camera)
        variant = entrant.car_label if entrant.variant else ""
        tag = _tag(entrant.name, variant, rgb(entrant.look.color), panels.scale)
        box = tag.image.get_rect(midbottom=(body.centerx, body.top + _CLEARANCE * panels.scale))
        if view.contains(box) and box.collidelist(taken) < 0:
            taken.append(box)
            panels.show(tag, box)
