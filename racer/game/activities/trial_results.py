"""The table of laps, and the medal, at the end of a time trial."""

from racer.api import Color, Palette
from racer.career.medals import PAR_RATIOS, medal_for
from racer.career.timed_run import TimedRun
from racer.game.activities.score_panels import draw_award
from racer.game.gfx.panel import Panel
from racer.game.race.results_tables import ROW_HEIGHT, TOP, WIDTH, draw_heading
from racer.game.render.vehicle_sprite import GHOST_COLOR
from racer.race.time_format import format_time, sector_seconds
from racer.session.medal_order import next_medal
from racer.session.regulations import OPEN

MAX_LAPS = 7
_SECTOR_XS = (200, 290, 380)


def laps_height(trial: TimedRun) -> int:
    """Return the height that `draw_laps` needs, in panel units."""
    rows = min(MAX_LAPS, len(trial.laps))
    if trial.shared_lap:
        rows += 1
    return TOP + ROW_HEIGHT * rows + 96


def draw_laps(panel: Panel, trial: TimedRun, level_name: str) -> None:
    """Draw the quickest laps with their sector times, and under them the medal and the record."""
    best = min((lap[-1] for lap in trial.laps), default=None)
    title = "Out of time" if best is None else "Finished"
    if trial.record is not trial.record_before:
        title = "New record"
    draw_heading(panel, title, f"{level_name}, open class" if trial.car_class == OPEN else level_name)
    for x, label in zip((*_SECTOR_XS, WIDTH - 26), ("S1", "S2", "S3", "TIME"), strict=True):
        panel.text((x, 66), label, Palette.DIM, 11, "right")
    by_time = sorted(enumerate(trial.laps, 1), key=lambda lap: lap[1][-1])
    quickest = sorted(by_time[:MAX_LAPS])
    y = TOP
    for number, splits in quickest:
        color = Palette.TORQUE if splits[-1] == best else Palette.TEXT
        _draw_lap(panel, y, f"Lap {number}" if len(trial.laps) > 1 else "This run", splits, color)
        y += ROW_HEIGHT
    if trial.shared_lap:
        _draw_lap(panel, y, trial.shared_lap.name, trial.shared_splits, GHOST_COLOR)
        y += ROW_HEIGHT
    _draw_medal_box(panel, trial, best, y - 2)


def _draw_lap(panel: Panel, y: float, label: str, splits: list[float], color: Color) -> None:
    panel.text((26, y), panel.fit(label, 15, 120), color, 15)
    for x, seconds in zip(_SECTOR_XS, sector_seconds(splits), strict=False):
        panel.text((x, y), f"{seconds:.2f}", color, 15, "right")
    panel.text((WIDTH - 26, y), format_time(splits[-1]), color, 15, "right")


def _draw_medal_box(panel: Panel, trial: TimedRun, best: float | None, top: float) -> None:
    medal = ""
    detail = ""
    if trial.no_record_reason:
        headline = "No record"
        detail = f"This run does not count: {trial.no_record_reason}."
    else:
        if best:
            medal = medal_for(best, trial.par)
        headline = f"{medal.capitalize()} medal" if medal else "No medal"
        better = next_medal(medal)
        if better and trial.par:
            detail = f"{better.capitalize()} takes {format_time(PAR_RATIOS[better] * trial.par)}."
    if before := trial.record_before:
        tense = "is" if trial.record is before else "was"
        detail += f"  The record {tense} {format_time(before.time)}."
    draw_award(panel, top, medal, headline, detail)
