"""The tags that say which car is which lap on the comparison screen."""

from functools import lru_cache

from pygame import Vector2

from racer.api import Color, Palette
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.playback.comparison_panels import A_COLOR, B_COLOR
from racer.game.playback.lap_pair import LapPair
from racer.game.view.player_view import PlayerView
from racer.replay.race_source import Pose

_HEIGHT = 18
_NAME_WIDTH = 150
_MARGIN = 6
"""The least distance from a tag to the edge of the view, in panel units."""

_HIDDEN_SHARE = 0.15
"""The car hides a ghost that is nearer than this share of the car's size."""


@lru_cache(maxsize=8)
def _tag(letter: str, words: str, color: Color, scale: float) -> Panel:
    panel = Panel(Panel(1, 1, scale).measure(words, 12) + _HEIGHT + 12, _HEIGHT, scale, 200)
    panel.rect((0, 0, _HEIGHT, _HEIGHT), color, 4)
    panel.text((_HEIGHT / 2, _HEIGHT / 2), letter, Palette.PANEL, 12, "center")
    panel.text((_HEIGHT + 5, _HEIGHT / 2), words, size=12)
    return panel


def draw_lap_tags(display: Display, view: PlayerView, pair: LapPair, ghost: Pose, lead_m: float) -> None:
    """Name lap A above its car, and lap B below its `ghost`, which is `lead_m` metres further on.

    If the ghost is out of view, its tag stays at the edge in its direction, and says how far away it is.
    """
    scale = ui_scale(*display.begin().size)
    area = view.race_box.inflate(-2 * _MARGIN * scale, -2 * _MARGIN * scale)
    car = view.car_box
    ruler = Panel(1, 1, scale)
    a_words, b_words = (ruler.fit(named.name, 12, _NAME_WIDTH) for named in (pair.a, pair.b))
    ghost_at = Vector2(view.camera.project(ghost.x, ghost.y)) + view.race_box.topleft
    if not view.race_box.collidepoint(ghost_at):
        b_words += f", {abs(lead_m):.0f} m {'ahead' if lead_m > 0 else 'behind'}"
        if in_view := view.race_box.clipline(car.center, ghost_at):
            ghost_at = Vector2(in_view[1])
    elif ghost_at.distance_to(car.center) < _HIDDEN_SHARE * car.width:
        b_words += ", under A"
    a_tag = _tag("A", a_words, A_COLOR, scale)
    b_tag = _tag("B", b_words, B_COLOR, scale)
    a_box = a_tag.image.get_rect(midbottom=car.midtop)
    if a_box.top < area.top:
        a_box.midleft = car.midright
    a_box.clamp_ip(area)
    b_box = b_tag.image.get_rect(midtop=ghost_at + Vector2(0, car.height / 2)).clamp(area)
    if b_box.collidelist([car, a_box]) >= 0:
        b_box.top = car.bottom
    a_tag.show(display, *a_box.topleft)
    b_tag.show(display, *b_box.clamp(area).topleft)
