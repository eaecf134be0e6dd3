"""Draws a challenge's metrics: its medals' limits, the results of runs, and the gauges of a run."""

from collections.abc import Mapping, Sequence

from pygame import FRect

from racer.api import Color, Palette
from racer.challenges.attempt import RunResult
from racer.challenges.challenge import Challenge
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.session.medal_order import MEDALS_ASCENDING, medal_rank

ROW_HEIGHT = 25
COLUMN_WIDTH = 88
LABEL_WIDTH = 84
GAUGES_WIDTH = 236
GAUGE_HEIGHT = 38
GAUGE_SPAN = 1.15
"""Value at which a challenge's gauge is full, as a multiple of the easiest medal's limit."""


def table_size(challenge: Challenge, rows: int) -> tuple[float, float]:
    """Return the width and height, in panel units, of a metric table with a heading and `rows` rows."""
    return LABEL_WIDTH + COLUMN_WIDTH * len(challenge.metrics), ROW_HEIGHT * (rows + 1)


def metric_color(challenge: Challenge, name: str, value: float) -> Color:
    """Return the colour of the best medal that `value` earns in the metric `name`, or red for none."""
    alone = dict.fromkeys(challenge.metrics, float("-inf")) | {name: value}
    return MEDAL_COLORS.get(challenge.medal_for(alone) or "", Palette.BAD)


def _draw_heading(panel: Panel, challenge: Challenge, box: FRect, heading: str) -> dict[str, float]:
    """Draw a table's heading, and return the right edge of each metric's column."""
    width = (box.width - LABEL_WIDTH) / len(challenge.metrics)
    edges = {name: box.x + LABEL_WIDTH + width * count for count, name in enumerate(challenge.metrics, 1)}
    panel.text((box.x, box.y + ROW_HEIGHT / 2), heading, Palette.DIM, 11)
    for name, x in edges.items():
        label = panel.fit(challenge.label(name).upper(), 11, width - 4)
        panel.text((x, box.y + ROW_HEIGHT / 2), label, Palette.DIM, 11, "right")
    panel.line((box.x, box.y + ROW_HEIGHT - 1), (box.right, box.y + ROW_HEIGHT - 1), Palette.TRACK)
    return edges


def draw_limits(panel: Panel, challenge: Challenge, box: FRect, won: str) -> None:
    """Draw a table of the highest value that each medal allows for each of a challenge's metrics.

    `won` is the best medal won, or "" for none. The icons of that medal and of easier ones are filled in.
    """
    edges = _draw_heading(panel, challenge, box, "AT MOST")
    limits: dict[str, float] = {}
    for row, medal in enumerate(MEDALS_ASCENDING):
        y = box.y + ROW_HEIGHT * (row + 1.5)
        draw_medal(panel, (box.x + 8, y), 8, medal, medal_rank(medal) <= medal_rank(won))
        panel.text((box.x + 23, y), medal.capitalize(), MEDAL_COLORS[medal], 15)
        limits |= challenge.limits[medal]
        for name, x in edges.items():
            text = challenge.shown(name, limits[name], is_limit=True) if name in limits else "any"
            panel.text((x, y), text, Palette.TEXT if name in limits else Palette.DIM, 15, "right")


def draw_runs(panel: Panel, challenge: Challenge, box: FRect, runs: Sequence[RunResult], count: int) -> None:
    """Draw a table of metrics with a row for each of `count` runs. `runs` holds the results so far."""
    edges = _draw_heading(panel, challenge, box, "YOUR CAR")
    for row in range(count):
        y = box.y + ROW_HEIGHT * (row + 1.5)
        run = runs[row] if row < len(runs) else None
        panel.text((box.x, y), f"Run {row + 1}", Palette.TEXT if run else Palette.DIM, 15)
        if run and run.failure:
            panel.text((box.right, y), panel.fit(run.failure, 14, box.width - 54), Palette.BAD, 14, "right")
            continue
        for name, x in edges.items():
            color = metric_color(challenge, name, run.metrics[name]) if run else Palette.DIM
            panel.text((x, y), challenge.shown(name, run.metrics[name]) if run else "-", color, 15, "right")


def gauges_size(challenge: Challenge) -> tuple[int, int]:
    """Return the width and height, in panel units, of the HUD panel that holds a challenge's gauges."""
    return GAUGES_WIDTH, 34 + GAUGE_HEIGHT * len(challenge.metrics)


def draw_gauges(panel: Panel, challenge: Challenge, metrics: Mapping[str, float], note: str) -> None:
    """Draw a gauge for each metric, with a mark at each medal's limit. `note` is the caption."""
    left, right = 14, GAUGES_WIDTH - 14
    room = right - left - 8 - panel.measure(note, 12)
    panel.text((left, 17), panel.fit(challenge.name.upper(), 13, room), Palette.TORQUE, 13)
    panel.text((right, 17), note, size=12, align="right")
    for row, (name, value) in enumerate(metrics.items()):
        y = 40 + GAUGE_HEIGHT * row
        color = metric_color(challenge, name, value)
        limits = {medal: each[name] for medal, each in challenge.limits.items() if name in each}
        full_scale = GAUGE_SPAN * max(*limits.values(), 1e-6)
        panel.text((left, y), panel.fit(challenge.label(name), 12, 120), Palette.DIM, 12)
        panel.text((right, y), challenge.shown(name, value), color, 14, "right")
        bar_color = Palette.BAD if color == Palette.BAD else Palette.LOCK
        panel.bar((left, y + 12, right - left, 6), value, bar_color, 0, full_scale)
        for medal, limit in limits.items():
            panel.rect((left + (right - left) * limit / full_scale - 1.5, y + 9, 3, 12), MEDAL_COLORS[medal])
