"""Draws the record and medals of a game mode with a score, for the HUD, setup page and results."""

from racer.api import Palette
from racer.career.scored_run import ScoredRun
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.game.hud.panels.lap_times import WIDTH
from racer.race.results import format_score
from racer.session.medal_order import MEDALS, medal_rank

RESULT_HEIGHT = 92


def size(run: ScoredRun) -> tuple[int, int]:
    """Return the width and height of the panel that `draw_targets` fills."""
    if run.targets:
        return WIDTH, 80
    return WIDTH, 58 if run.no_record_reason else 34


def draw_targets(panel: Panel, run: ScoredRun, score: float | None, x: float = 0, y: float = 0) -> None:
    """Draw the record score and the score needed for each medal, with the top left at (x, y).

    The medals that `score` has earned are lit.
    """
    panel.text((x + 14, y + 17), f"{run.key.car_class.upper()} RECORD", Palette.DIM, 11)
    record = format_score(run.record.score) if run.record else "none yet"
    panel.text((x + WIDTH - 14, y + 17), record, size=15, align="right")
    if run.no_record_reason:
        panel.text((x + 14, y + 42), f"No record: {run.no_record_reason}", Palette.BAD, 13)
        return
    earned = "" if score is None else run.medal(score)
    for column, (medal, target) in enumerate(zip(MEDALS, run.targets, strict=False)):
        middle = x + 46 + column * 72
        draw_medal(panel, (middle, y + 42), 9, medal, medal_rank(medal) <= medal_rank(earned))
        panel.text((middle, y + 65), format_score(target), Palette.DIM, 12, "center")


def draw_award(panel: Panel, top: float, medal: str, headline: str, small: str) -> None:
    """Draw the box under a results table: a medal, a `headline`, and the text `small` below that."""
    panel.rect((12, top, panel.width - 24, 80), (30, 37, 50), 8)
    draw_medal(panel, (58, top + 40), 26, medal)
    panel.text((100, top + 28), headline, MEDAL_COLORS.get(medal, Palette.TEXT), 22)
    panel.text((100, top + 56), panel.fit(small.strip(), 14, panel.width - 126), Palette.DIM, 14)


def draw_result(panel: Panel, run: ScoredRun, score: float, top: float) -> None:
    """Draw the box that shows the medal and any record earned by a finished run."""
    if run.no_record_reason:
        draw_award(panel, top, "", "No record", f"This run does not count: {run.no_record_reason}.")
        return
    medal = run.medal(score)
    names = list(MEDALS)
    earned = []
    if run.targets:
        earned.append(f"{medal.capitalize()} medal" if medal else "No medal")
    if run.improved:
        earned.append("New record")
    headline = "  ·  ".join(earned) or "No new record"
    better = names.index(medal) - 1 if medal else len(run.targets) - 1
    small = f"{names[better].capitalize()} takes {format_score(run.targets[better])}." if better >= 0 else ""
    if run.record:
        tense = "was" if run.improved else "is"
        small += f"  The {run.key.car_class} record {tense} {format_score(run.record.score)}."
    elif run.improved:
        small += f"  It is your first here in the {run.key.car_class} class."
    draw_award(panel, top, medal, headline, small)
