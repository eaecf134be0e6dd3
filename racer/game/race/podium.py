"""The podium: three steps with the cars that won them, under confetti."""

from collections.abc import Sequence
from functools import lru_cache
from math import cos, sin
from random import Random
from typing import NamedTuple

from pygame import FRect

from racer.api import Color, Palette, clamp
from racer.game.art.brush import lit, mix
from racer.game.art.car_portrait import paint_portrait
from racer.game.art.medal_icons import MEDAL_COLORS
from racer.game.gfx.panel import Panel
from racer.replay.race_source import Entrant

_STEPS = ((1, 104, 0.7), (0, 78, 0.35), (2, 58, 0.0))
"""The podium's steps for first, second and third place, each as (column, height, delay).

Column 0 is on the left. The height is in panel units, before it is scaled to suit the podium's box. The delay
is the time in seconds before the step starts to rise.
"""
_RISE_S = 0.45
_DECK = 96
"""Distance from the front edge to the back edge of a podium step's top face, in panel units."""
_TAPER = 9
"""Inset of each back corner of a podium step's top face, in panel units. It gives perspective."""
_BACKDROP = (24, 31, 46)
_DECK_COLOR = (104, 116, 138)
_CONFETTI = (Palette.TORQUE, Palette.LOCK, Palette.TEXT, Palette.BAD, Palette.GOOD)
_PIECES = 60
_FALLS = 2
PODIUM_MOVES_S = 14.0
"""Seconds after which the podium's animation has ended."""


class PodiumEntry(NamedTuple):
    """A driver on the podium, with their time or points as text."""

    entrant: Entrant
    result: str


def draw_podium(panel: Panel, box: FRect, placed: Sequence[PodiumEntry], age_s: float) -> None:
    """Draw the podium as it looks `age_s` seconds after appearing. Confetti falls if a player is on it."""
    panel.rect((*box,), _BACKDROP, 5)
    for spread, light in ((0.46, 0.04), (0.3, 0.08), (0.17, 0.13)):
        half = spread * box.width
        x = box.centerx
        floor = box.bottom - 14
        beam = [(x - half / 4, box.top), (x + half / 4, box.top), (x + half, floor), (x - half, floor)]
        panel.polygon(beam, mix(_BACKDROP, (255, 226, 160), light))
    if any(each.entrant.player for each in placed):
        _draw_confetti(panel, box, age_s)
    width = (box.width - 24) / 3
    tall = clamp((box.height - 190) / 160, 0.9, 2.0)
    for place, (each, medal) in reversed(list(enumerate(zip(placed, MEDAL_COLORS.values(), strict=False)))):
        column, height, begins_s = _STEPS[place]
        risen = 1 - (1 - clamp((age_s - begins_s) / _RISE_S)) ** 3
        front = FRect(box.x + 12 + column * width, 0, width, 4 + risen * height * tall)
        _draw_step(panel, front.move_to(bottom=box.bottom - 12), place + 1, each, medal, risen)


def _draw_step(
    panel: Panel, front: FRect, place: int, placed: PodiumEntry, medal: Color, risen: float
) -> None:
    entrant = placed.entrant
    back = front.top - _DECK
    x = front.centerx
    deck = [(front.left + _TAPER, back), (front.right - _TAPER, back), front.topright, front.topleft]
    panel.polygon(deck, lit(_DECK_COLOR, -0.14 * (place - 1)))
    panel.rect((*front,), medal)
    panel.rect((front.x, front.y, front.width, 4), lit(medal, -0.3))
    if not risen:
        return
    per_m = (front.width - 34) / max(4.2, entrant.body.length_m)
    portrait = paint_portrait(entrant.body, entrant.look, entrant.hovers, per_m * panel.scale)
    panel.picture(portrait, (x, back + _DECK / 2 - 3))
    name = panel.fit(entrant.name.upper(), 22, front.width - 8)
    panel.text((x, back - 17), name, Palette.TORQUE if entrant.player else Palette.TEXT, 22, "center")
    if risen > 0.9:
        size = min(64, round(0.5 * front.height / risen))
        panel.text((x - 2, front.centery - 6), str(place), Palette.PANEL, size, "center")
        panel.text(
            (x, front.bottom - 11), panel.fit(placed.result, 13, front.width), Palette.PANEL, 13, "center"
        )


@lru_cache(maxsize=1)
def _pieces() -> list[tuple[float, float, float]]:
    """Return each piece of confetti's starting x, starting delay and falling speed, all from 0 to 1."""
    random = Random(1)
    return [(random.random(), random.random(), random.random()) for _ in range(_PIECES)]


def _draw_confetti(panel: Panel, box: FRect, age_s: float) -> None:
    for number, (across, down, pace) in enumerate(_pieces()):
        fallen = (0.22 + 0.2 * pace) * age_s - down
        turn = (3 + 4 * pace) * age_s + number
        if 0 < fallen < _FALLS:
            x = box.x + 16 + across * (box.width - 32) + 8 * sin(turn / 2)
            y = box.y + 6 + fallen % 1 * (box.height - 24)
            dx = 4 * cos(turn)
            dy = 4 * sin(turn)
            thick = 1 + 2 * abs(sin(1.7 * turn))
            panel.line((x - dx, y - dy), (x + dx, y + dy), _CONFETTI[number % len(_CONFETTI)], thick)
