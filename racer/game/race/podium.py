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
"""For each place: its column, its height, and the second at which it begins to rise."""
_RISE_S = 0.45
_DECK, _TAPER = 96, 9
"""The depth of a step's top, and how much narrower each side of it is at the back."""
_BACKDROP, _DECK_COLOR = (24, 31, 46), (104, 116, 138)
_CONFETTI = (Palette.TORQUE, Palette.LOCK, Palette.TEXT, Palette.BAD, Palette.GOOD)
_PIECES, _FALLS = 60, 2
PODIUM_MOVES_S = 14.0
"""By then the last of the confetti has fallen."""


class PodiumEntry(NamedTuple):
    """One of the first three, and their time or points."""

    entrant: Entrant
    result: str


def draw_podium(panel: Panel, box: FRect, placed: Sequence[PodiumEntry], age_s: float) -> None:
    """Draw it `age_s` after it appeared. Confetti falls if a player is on it."""
    panel.rect((*box,), _BACKDROP, 5)
    for spread, light in ((0.46, 0.04), (0.3, 0.08), (0.17, 0.13)):
        half, x, floor = spread * box.width, box.centerx, box.bottom - 14
        beam = [(x - half / 4, box.top), (x + half / 4, box.top), (x + half, floor), (x - half, floor)]
        panel.polygon(beam, mix(_BACKDROP, (255, 226, 160), light))
    if any(each.entrant.player for each in placed):
        _draw_confetti(panel, box, age_s)
    width, tall = (box.width - 24) / 3, clamp((box.height - 190) / 160, 0.9, 2.0)
    for place, (each, medal) in reversed(list(enumerate(zip(placed, MEDAL_COLORS.values(), strict=False)))):
        column, height, begins_s = _STEPS[place]
        risen = 1 - (1 - clamp((age_s - begins_s) / _RISE_S)) ** 3
        front = FRect(box.x + 12 + column * width, 0, width, 4 + risen * height * tall)
        _draw_step(panel, front.move_to(bottom=box.bottom - 12), place + 1, each, medal, risen)


def _draw_step(
    panel: Panel, front: FRect, place: int, placed: PodiumEntry, medal: Color, risen: float
) -> None:
    entrant, back, x = placed.entrant, front.top - _DECK, front.centerx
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
    """For each piece of confetti: where it starts across and down, and how fast it falls, all from 0 to 1."""
    random = Random(1)
    return [(random.random(), random.random(), random.random()) for _ in range(_PIECES)]


def _draw_confetti(panel: Panel, box: FRect, age_s: float) -> None:
    for number, (across, down, pace) in enumerate(_pieces()):
        fallen, turn = (0.22 + 0.2 * pace) * age_s - down, (3 + 4 * pace) * age_s + number
        if 0 < fallen < _FALLS:
            x = box.x + 16 + across * (box.width - 32) + 8 * sin(turn / 2)
            y = box.y + 6 + fallen % 1 * (box.height - 24)
            dx, dy, thick = 4 * cos(turn), 4 * sin(turn), 1 + 2 * abs(sin(1.7 * turn))
            panel.line((x - dx, y - dy), (x + dx, y + dy), _CONFETTI[number % len(_CONFETTI)], thick)
