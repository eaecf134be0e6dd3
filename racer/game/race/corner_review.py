"""The rows of the results menu that name the corners in which the player lost most time."""

from functools import partial

from racer.api import Palette
from racer.career.par_laps import ParLaps
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_pair import NamedLap, autopilot_lap
from racer.game.race.presenter import RacePresenter
from racer.game.ui.menu import MenuItem
from racer.race.time_format import format_gap
from racer.replay.lap_file import complete_laps
from racer.replay.time_lost import CornerLoss, worst_corners

CAPTION_HEIGHT = 22
REVIEWED_LAPS = 3
"""Only this many of the player's last laps are reviewed, so that a long race's results open at once."""


def corner_items(app: App, run: RacePresenter, par: ParLaps) -> list[MenuItem]:
    """Return a row for each of the player's worst corners, which loops it in the lap comparison."""
    recorder = run.session.recorder
    times = run.player.laps
    if not (recorder and times and par.laps()):
        return []
    replay = recorder.replay(since=sum(times[:-REVIEWED_LAPS]))
    losses = worst_corners(
        complete_laps(replay)[-REVIEWED_LAPS:], lambda lap: autopilot_lap(par.laps(), lap).lap
    )
    return [
        MenuItem(
            f"{loss.section.name}, lap {loss.lap.number}" if len(times) > 1 else loss.section.name,
            partial(app.attempt, partial(_compare, app, par, loss)),
            f"{loss.reason.capitalize()}   {format_gap(loss.seconds)} s",
        )
        for loss in losses
    ]


def _compare(app: App, par: ParLaps, loss: CornerLoss) -> None:
    reference = autopilot_lap(par.laps(), loss.lap)
    app.open(ComparisonScreen(app, NamedLap.numbered(loss.lap), reference, loss.corner))


def draw_caption(panel: Panel, top: float) -> None:
    """Draw the line above the rows, which says what they are measured against."""
    words = "WHERE YOU LOST MOST TO THE AUTOPILOT IN THE STOCK CAR. CHOOSE ONE TO SEE IT"
    panel.text((26, top + CAPTION_HEIGHT / 2), words, Palette.DIM, 11)
