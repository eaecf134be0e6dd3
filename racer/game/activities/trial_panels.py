"""A time trial's panel: the sectors against the record, the gap to the ghost, and the medals."""

from racer.api import Color, Palette
from racer.career.medals import PAR_RATIOS, medal_for
from racer.career.record_run import CHANGED, PLUGIN_DRIVER
from racer.career.timed_run import NOW_OPEN, SECTORS, TimedRun
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.game.hud.panels import racing_panels
from racer.game.hud.panels.lap_times import WIDTH
from racer.game.render.vehicle_sprite import GHOST_COLOR
from racer.race.time_format import format_gap, format_time, sector_seconds, time_gap
from racer.session.medal_order import MEDALS, medal_rank, next_medal
from racer.session.regulations import OPEN

SIZE = (WIDTH, 132)
COMPACT_SIZE = (racing_panels.WIDTH, 70)
NAME_ROW_HEIGHT = 18
"""The height of the row that says whose lap is being raced, in panel units."""
_REMEDIES = {
    NOW_OPEN: "Restart to enter the open class",
    CHANGED: "Set Setup to Stock under Change race",
    PLUGIN_DRIVER: "Set Driver to You under Change race",
}


def size_for(trial: TimedRun, size: tuple[int, int]) -> tuple[int, int]:
    """Return a panel's `size`, with room added for the name of a shared lap if one is being raced."""
    width, height = size
    return (width, height + NAME_ROW_HEIGHT) if trial.shared_lap else size


def _draw_shared_name(panel: Panel, name: str, x: float) -> None:
    words = panel.fit(f"Against {name}", 12, panel.width - 2 * x)
    panel.text((x, panel.height - 13), words, GHOST_COLOR, 12)


def gain_color(seconds: float) -> Color:
    """Return the colour of a time gap: red if it is positive (behind), or else green."""
    return Palette.BAD if seconds > 0 else Palette.GOOD


def target_text(trial: TimedRun, share: float) -> str:
    """Return the lap time needed for a medal, as text. That time is `share` times the par time.

    Par is the AI's best lap. While par is still being measured, the text is an estimate that begins with "~".
    """
    if trial.par_runner:
        return "~ " + format_time(round(share * trial.par_runner.estimate)).partition(".")[0]
    return format_time(share * trial.par) if trial.par else ""


def sector_times(trial: TimedRun) -> list[tuple[float, float | None]]:
    """Return (time, gap to the shared lap or else the record) in seconds for each sector done in this lap.

    A positive gap is slower, and None means that there is no lap to compare with. Until a sector of this lap
    is complete, the previous lap is used.
    """
    splits = trial.splits
    record = trial.record
    if not splits and trial.laps:
        splits = trial.laps[-1]
        record = trial.beaten
    times = sector_seconds(splits)
    against = trial.shared_splits or (record.splits if record else [])
    if len(against) != SECTORS:
        return [(time, None) for time in times]
    return [
        (time, time_gap(time, rival)) for time, rival in zip(times, sector_seconds(against), strict=False)
    ]


def draw_sectors(panel: Panel, trial: TimedRun) -> None:
    """Draw the full time trial panel: the record, the gap to it, sector times and medal times.

    This is the panel for the "engineer" HUD style.
    """
    record = trial.record
    is_open = trial.car_class == OPEN
    if shared := trial.shared_lap:
        panel.text((14, 17), "GHOST", GHOST_COLOR, 11)
        panel.text((72, 17), format_time(shared.time), size=14)
        _draw_shared_name(panel, shared.name, 14)
    else:
        panel.text((14, 17), "OPEN" if is_open else "RECORD", Palette.LOCK if is_open else Palette.DIM, 11)
        panel.text((72, 17), format_time(record.time) if record else "none yet", size=14)
    if (gap := trial.gap) is not None:
        panel.text((222, 17), format_gap(gap), gain_color(gap), 18, "right")
    times = sector_times(trial)
    for sector in range(SECTORS):
        x = 12 + sector * 72
        panel.rect((x, 33, 68, 38), (34, 41, 54), 5)
        if sector >= len(times):
            panel.text((x + 34, 52), f"S{sector + 1}", Palette.DIM, 12, "center")
            continue
        time, gain = times[sector]
        panel.text((x + 34, 52 if gain is None else 44), f"{time:.2f}", size=13, align="center")
        if gain is not None:
            panel.text((x + 34, 61), format_gap(gain), gain_color(gain), 12, "center")
    if trial.no_record_reason:
        panel.text((14, 92), f"No record: {trial.no_record_reason}", Palette.BAD, 13)
        panel.text(
            (14, 112), _REMEDIES.get(trial.no_record_reason, "Restart for a run that counts"), Palette.DIM, 11
        )
        return
    if not (trial.par or trial.par_runner):
        panel.text((14, 92), "No medals", size=13)
        panel.text((14, 112), "The autopilot cannot finish in this car", Palette.DIM, 11)
        return
    earned = medal_for(record.time, trial.par) if record else ""
    for column, (medal, share) in enumerate(PAR_RATIOS.items()):
        x = 46 + column * 72
        draw_medal(panel, (x, 91), 9, medal, medal_rank(medal) <= medal_rank(earned))
        panel.text((x, 114), target_text(trial, share), Palette.DIM, 12, "center")


def draw_compact(panel: Panel, trial: TimedRun) -> None:
    """Draw the small time trial panel: the record, the gap to it, the sectors and the next medal.

    This is the panel for the "racing" HUD style.
    """
    record = trial.record
    right = panel.width - 9
    if shared := trial.shared_lap:
        panel.text((9, 13), f"GHOST {format_time(shared.time)}", GHOST_COLOR, 11)
        _draw_shared_name(panel, shared.name, 9)
    else:
        heading = f"RECORD {format_time(record.time)}" if record else "NO RECORD YET"
        panel.text((9, 13), heading, Palette.DIM, 11)
    if (gap := trial.gap) is not None:
        panel.text((right, 14), format_gap(gap), gain_color(gap), 18, "right")
    times = sector_times(trial)
    for sector in range(SECTORS):
        box = (6 + sector * 53, 27, 50, 18)
        if sector >= len(times):
            panel.chip(box, f"S{sector + 1}", Palette.TEXT, lit=False)
        elif (gain := times[sector][1]) is None:
            panel.chip(box, f"{times[sector][0]:.2f}", Palette.TEXT)
        else:
            panel.chip(box, format_gap(gain), gain_color(gain))
    if trial.no_record_reason:
        panel.text(
            (9, 57), panel.fit(f"No record: {trial.no_record_reason}", 11, panel.width - 18), Palette.BAD, 11
        )
    elif trial.par or trial.par_runner:
        earned = medal_for(record.time, trial.par) if record else ""
        for column, medal in enumerate(MEDALS):
            draw_medal(panel, (15 + 15 * column, 57), 6, medal, medal_rank(medal) <= medal_rank(earned))
        target = next_medal(earned) or earned
        words = f"{target.capitalize()} {target_text(trial, PAR_RATIOS[target])}"
        panel.text((right, 57), words, MEDAL_COLORS[target], 12, "right")
    else:
        panel.text((9, 57), "No medals", Palette.DIM, 11)
