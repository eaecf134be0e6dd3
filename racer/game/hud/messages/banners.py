"""The large animated notices: the countdown, GO and the finish."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import pygame

from racer.api import Color, Frame, Palette, clamp
from racer.game.art.medal_icons import MEDAL_COLORS
from racer.game.gfx.font import render_text, text_width
from racer.game.gfx.panel import Panel
from racer.game.hud.panels import lap_times
from racer.race.results import format_score, sentence
from racer.race.time_format import format_time, ordinal
from racer.replay.race_source import RaceSource

GO_S = 0.9
ENTER_S = 0.22
LEAVE_S = 0.18
_COUNT_COLORS = {0: Palette.GOOD, 1: (255, 214, 64), 2: Palette.TORQUE}
_SLANT = 0.2
_FLAG_SIZE = (520, 124)
_SQUARE = 15.5
_WAVE_STEPS = 8
_WAVES_PER_S = 2.0


class Banner(NamedTuple):
    """A banner at one moment of its animation."""

    panel: Panel
    zoom: float
    """Scale factor of the banner. The maximum is 1, so that the banner stays inside its reserved space."""
    opacity: float


def banner(frame: Frame, source: RaceSource, since_finish_s: float, scale: float) -> Banner | None:
    """Return the countdown, GO or finish banner for this moment of a race, or None if there is no banner."""
    start_in = frame.get("start_in")
    time = -start_in if start_in else frame["time"]
    if time < 0:
        count = ceil(-time)
        panels = _countdown_panels(source.level.name, scale)
        panel = panels[count] if count < len(panels) else _count_panel(count, source.level.name, scale)
        return _animated(panel, time + count, 1.0)
    if frame["finished"] and not frame.get("retired"):
        place = round(frame["position"]) if lap_times.is_ranked(frame, source) else 0
        detail = format_score(frame["score"]) if "score" in frame else _lap_text(frame, source)
        words = sentence(frame.labels.get("reason", "")) or detail
        wave = int(since_finish_s * _WAVES_PER_S * _WAVE_STEPS) % _WAVE_STEPS
        panel = _finish_panel(place, words, wave, scale)
        return _animated(panel, since_finish_s + 0.05, float("inf"))
    if source.rules.countdown_s and frame["lap"] == 1 and frame["lap_time"] < GO_S and not frame["finished"]:
        return _animated(
            _countdown_panels(source.level.name, scale)[0], frame["lap_time"] + 0.05, GO_S + 0.05
        )
    return None


def _lap_text(frame: Frame, source: RaceSource) -> str:
    if not frame["best_lap"]:
        return ""
    return f"{'Time' if source.rules.laps == 1 else 'Best lap'} {format_time(frame['best_lap'])}"


def _animated(panel: Panel, age_s: float, life_s: float) -> Banner:
    """Return `panel` as a banner, with the zoom and opacity that it has `age_s` after appearing.

    The banner grows to full size at first. It shrinks and fades as `age_s` nears its lifetime, `life_s`.
    """
    entered = clamp(age_s / ENTER_S)
    leaving = clamp(1 - (life_s - age_s) / LEAVE_S)
    zoom = 1 - 0.6 * (1 - entered) ** 3 - 0.2 * leaving
    opacity = clamp(0.4 + 2 * entered) - leaving
    return Banner(panel, zoom, opacity)


def _draw_slanted_box(panel: Panel, x: float, y: float, width: float, height: float, color: Color) -> None:
    """Draw a filled parallelogram that slants like the heading font.

    `y` is its top. `x` is where its left edge, extended if necessary, crosses the panel's mid-height.
    """
    top_x = x + _SLANT * (panel.height / 2 - y)
    bottom_x = x + _SLANT * (panel.height / 2 - (y + height))
    corners = [(top_x, y), (top_x + width, y), (bottom_x + width, y + height), (bottom_x, y + height)]
    panel.polygon(corners, color)


@lru_cache(maxsize=2)
def _countdown_panels(level_name: str, scale: float) -> list[Panel]:
    """Return the banners of the last seconds, by count. They are painted together, before the start."""
    return [_count_panel(count, level_name, scale) for count in range(4)]


@lru_cache(maxsize=8)
def _count_panel(count: int, level_name: str, scale: float) -> Panel:
    """Return the banner for `count` seconds before the start, which for 0 is GO."""
    text = str(count) if count else "GO!"
    caption = level_name if count else ""
    color = _COUNT_COLORS.get(count, Palette.BAD)
    panel = Panel(200 if caption else 300, 164, scale, 0)
    width, height = (132, 136) if caption else (256, 156)
    x = (panel.width - width) / 2 - 4
    _draw_slanted_box(panel, x + 7, 7, width, height, Palette.PANEL)
    _draw_slanted_box(panel, x, 0, width, height, color)
    # The text is rendered at a capped size and then scaled, as a large window would exceed the font limit.
    pixels = min(400, round(0.88 * height * scale))
    image = render_text(text, Palette.PANEL, pixels, heading=True)
    zoom = 0.88 * height * scale / pixels
    left = (x + width / 2 - 3) * scale - zoom * text_width(text, pixels, heading=True) / 2
    image = pygame.transform.smoothscale_by(image, zoom)
    panel.image.blit(image, (left, height / 2 * scale - 0.475 * image.height))
    if caption:
        caption = panel.fit(caption.upper(), 18, 166)
        strip = max(150.0, panel.measure(caption, 18) + 20)
        _draw_slanted_box(panel, (panel.width - strip) / 2 + 6, 136, strip, 27, Palette.PANEL)
        panel.text((panel.width / 2 - 8, 150), caption, size=18, align="center")
    return panel


@lru_cache(maxsize=4 * _WAVE_STEPS)
def _finish_panel(place: int, words: str, wave: int, scale: float) -> Panel:
    """Return the FINISH banner, with the caption `words` and the finishing position `place`.

    A `place` of 0 is not shown. `wave` is the animation step of the chequered pattern at each end of the
    banner, whose squares move outward.
    """
    width, height = _FLAG_SIZE
    panel = Panel(width, height, scale, 0)
    edge = 14
    ends = 4 * _SQUARE
    _draw_slanted_box(panel, edge, 0, width - 2 * edge, height - 1, Palette.PANEL)
    for row in range(round(height / _SQUARE)):
        for column in range(-1, 3):
            start = (2 * column + row % 2 + 2 * wave / _WAVE_STEPS) * _SQUARE
            end = clamp(start + _SQUARE, 0, ends)
            start = clamp(start, 0, ends)
            if end - start > 1:
                for x in (edge + ends - end, width - edge - ends + start):
                    _draw_slanted_box(panel, x, row * _SQUARE, end - start, _SQUARE - 1, Palette.TEXT)
    middle = width / 2
    if place:
        middle -= 62
    panel.text((middle, 50 if words else 63), "FINISH", size=70, align="center")
    panel.text((middle - 6, 102), panel.fit(words, 18, 220 if place else 330), Palette.TORQUE, 18, "center")
    if place:
        medal_colors = list(MEDAL_COLORS.values())
        color = medal_colors[place - 1] if place <= len(medal_colors) else Palette.LOCK
        _draw_slanted_box(panel, 318, 12, 112, height - 25, color)
        panel.text((372, 62), ordinal(place), Palette.PANEL, 58 if place < 10 else 46, "center")
    return panel
