"""The score panel of a plugin's mode: its title, the score and the time left. Replays also show it."""

from racer.api import Frame, Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.panels.lap_times import WIDTH
from racer.race.results import format_score
from racer.race.time_format import format_time

HURRY_S = 10.0
_TITLE_HEIGHT = 32
_FIGURES_HEIGHT = 52


def size(frame: Frame) -> tuple[int, int]:
    """Return the score panel's size in panel units. With no score or time limit, only the title shows."""
    if "score" in frame or "time_left" in frame:
        return WIDTH, _TITLE_HEIGHT + _FIGURES_HEIGHT
    return WIDTH, _TITLE_HEIGHT


def draw_score(panel: Panel, frame: Frame) -> None:
    """Draw the mode's title and status, with the score and the time left if the mode has them."""
    labels = frame.labels
    right = WIDTH - 14
    status = panel.fit(labels.get("mode.mode", ""), 12, 90)
    room = right - 22 - panel.measure(status, 12)
    panel.text((14, 16), panel.fit(labels["mode_title"].upper(), 13, room), Palette.TORQUE, 13)
    panel.text((right, 16), status, size=12, align="right")
    if "score" in frame:
        room = 120 if "time_left" in frame else right - 14
        score = format_score(frame["score"])
        panel.text((14, 37), panel.fit(labels.get("score_label", "").upper(), 11, room), Palette.DIM, 11)
        panel.text((14, 61), score, size=min(30, int(30 * room / panel.measure(score, 30))))
    if "time_left" in frame:
        left = frame["time_left"]
        panel.text((right, 37), "TIME LEFT", Palette.DIM, 11, "right")
        color = Palette.BAD if left < HURRY_S else Palette.TEXT
        panel.text((right, 63), format_time(left)[:-1], color, 22, "right")
