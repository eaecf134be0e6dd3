"""Draws a challenge's metrics: its medals' limits, the results of runs, and the gauges of a run."""

from collections.abc import Mapping, Sequence

from pygame import FRect

from racer.api import Color, Palette
from racer.challenges.attempt import RunResult
from racer.challenges.challenge import Challenge
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.session.medal_order import MEDALS_ASCENDING, medal_rank

ROW, COLUMN, NAMES = 25, 88, 84
GAUGES_WIDTH, GAUGE_HEIGHT = 236, 38
GAUGE_SPAN = 1.15
"""A gauge is this much longer than the easiest limit."""


def table_size(challenge: Challenge, rows: int) -> tuple[float, float]:
    """The size of a table with a heading and this many rows."""
    return NAMES + COLUMN * len(challenge.metrics), ROW * (rows + 1)


def metric_color(challenge: Challenge, name: str, value: float) -> Color:
    """The colour of the best medal that this one value would allow, or red."""
    alone = dict.fromkeys(challenge.metrics, float("-inf")) | {name: value}
    return MEDAL_COLORS.get(challenge.medal_for(alone) or "", Palette.BAD)


def _columns(panel: Panel, challenge: Challenge, box: FRect, heading: str) -> dict[str, float]:
    """Draw a table's heading, and return the right edge of each metric's column."""
    width = (box.width - NAMES) / len(challenge.metrics)
    edges = {name: box.x + NAMES + width * count for count, name in enumerate(challenge.metrics, 1)}
    panel.text((box.x, box.y + ROW / 2), heading, Palette.DIM, 11)
    for name, x in edges.items():
        label = panel.fit(challenge.label(name).upper(), 11, width - 4)
        panel.text((x, box.y + ROW / 2), label, Palette.DIM, 11, "right")
    panel.line((box.x, box.y + ROW - 1), (box.right, box.y + ROW - 1), Palette.TRACK)
    return edges


def draw_limits(panel: Panel, challenge: Challenge, box: FRect, won: str) -> None:
    """The most that each metric may be for each medal. Those up to the one that is `won` are filled."""
    edges, limits = _columns(panel, challenge, box, "AT MOST"), dict[str, float]()
    for row, medal in enumerate(MEDALS_ASCENDING):
        y = box.y + ROW * (row + 1.5)
        draw_medal(panel, (box.x + 8, y), 8, medal, medal_rank(medal) <= medal_rank(won))
        panel.text((box.x + 23, y), medal.capitalize(), MEDAL_COLORS[medal], 15)
        limits |= challenge.limits[medal]
        for name, x in edges.items():
            text = challenge.shown(name, limits[name], is_limit=True) if name in limits else "any"
            panel.text((x, y), text, Palette.TEXT if name in limits else Palette.DIM, 15, "right")


def draw_runs(panel: Panel, challenge: Challenge, box: FRect, runs: Sequence[RunResult], count: int) -> None:
    """A row for each of `count` runs, of which `runs` have ended."""
    edges = _columns(panel, challenge, box, "YOUR CAR")
    for row in range(count):
        y, run = box.y + ROW * (row + 1.5), runs[row] if row < len(runs) else None
        panel.text((box.x, y), f"Run {row + 1}", Palette.TEXT if run else Palette.DIM, 15)
        if run and run.failure:
            panel.text((box.right, y), panel.fit(run.failure, 14, box.width - 54), Palette.BAD, 14, "right")
            continue
        for name, x in edges.items():
            color = metric_color(challenge, name, run.metrics[name]) if run else Palette.DIM
            panel.text((x, y), challenge.shown(name, run.metrics[name]) if run else "-", color, 15, "right")


def gauges_size(challenge: Challenge) -> tuple[int, int]:
    """The size of the HUD's panel."""
    return GAUGES_WIDTH, 34 + GAUGE_HEIGHT * len(challenge.metrics)


def draw_gauges(panel: Panel, challenge: Challenge, metrics: Mapping[str, float], note: str) -> None:
    """A gauge for each metric, with a mark at each medal's limit."""
    left, right = 14, GAUGES_WIDTH - 14
    room = right - left - 8 - panel.measure(note, 12)
    panel.text((left, 17), panel.fit(challenge.name.upper(), 13, room), Palette.TORQUE, 13)
    panel.text((right, 17), note, size=12, align="right")
    for row, (name, value) in enumerate(metrics.items()):
        y, color = 40 + GAUGE_HEIGHT * row, metric_color(challenge, name, value)
        limits = {medal: each[name] for medal, each in challenge.limits.items() if name in each}
        top = GAUGE_SPAN * max(*limits.values(), 1e-6)
        panel.text((left, y), panel.fit(challenge.label(name), 12, 120), Palette.DIM, 12)
        panel.text((right, y), challenge.shown(name, value), color, 14, "right")
        panel.bar(
            (left, y + 12, right - left, 6),
            value,
            Palette.BAD if color == Palette.BAD else Palette.LOCK,
            0,
            top,
        )
        for medal, limit in limits.items():
            panel.rect((left + (right - left) * limit / top - 1.5, y + 9, 3, 12), MEDAL_COLORS[medal])
