"""The base class of activities. An activity is what a race is for, such as a time trial or the lesson."""

from collections.abc import Callable

from racer.career.par_laps import ParLaps
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_panel import HudPanel
from racer.game.playback.lap_pair import NamedLap
from racer.game.race import results_tables
from racer.game.race.podium import PodiumEntry
from racer.game.race.presenter import RacePresenter
from racer.game.ui.menu import MenuItem
from racer.race.race import Race
from racer.session.hud_style import HudStyle
from racer.session.race_config import RaceConfig

REWIND_ACTIONS = ("rewind", "loop")
"""The names of the actions that put the race back to an earlier tick."""
PODIUM_PLACES = 3


class Activity:
    """The base class for what a race is for, such as a time trial. Used as is, it gives a plain race.

    A plain race ends with a table of results. Subclasses add observers, HUD panels and their own results.
    When the race is closed, `on_leave` is called with its config, which includes any garage changes.
    """

    exit_label = "Change race"
    """The label of the menu item that leaves the race."""
    leave_label = ""
    """The pause menu's label for leaving an unfinished race, if it differs from `exit_label`."""
    hud_style: HudStyle = "race"
    """The HUD layout that the race starts with."""
    rewind_note = ""
    """The status line that tells the player what a rewind has cost, if anything."""
    allows_slow_motion = True
    remembers_overlays = True
    """Whether the race starts with the player's saved overlays, and saves any change to them."""
    repeatable = True
    """Whether the race can be run again after the player has finished it."""

    par_laps: ParLaps | None = None
    """The laps against which the results list the player's worst corners, or None to list none."""

    def __init__(self, on_leave: Callable[[RaceConfig], object] = lambda config: None) -> None:
        self._on_leave = on_leave

    def begin(self, app: App, run: RacePresenter) -> None:
        """Called at each start or restart, with the cars on the grid. Add to `run.session.observers` here."""

    def prepare(self, run: RacePresenter, seconds: float) -> str:
        """Called in each frame, to do any work that the race must wait for.

        `seconds` is the frame's duration. Return a status message to show while the countdown is held paused,
        or "" to let the race run.
        """
        return ""

    def before_draw(self, run: RacePresenter) -> None:
        """Called in each frame, after the ticks have run and before anything is drawn."""

    def panels(self, run: RacePresenter) -> list[HudPanel]:
        """Return the panels to add to the first player's HUD in this frame."""
        return []

    def switch_hud(self, run: RacePresenter) -> bool:
        """Called for the HUD key. Return True if the activity has used it, so that the HUD's style stays."""
        return False

    def lap_praise(self) -> str:
        """Return text to show under the last lap's time in place of "Best lap", or "" for the default."""
        return ""

    def invalidate(self, reason: str) -> None:
        """Stop this race from setting a record. `reason` names the help used, such as "slow motion"."""

    def cost_of(self, action: str, run: RacePresenter) -> str:
        """Return a phrase that says what `action` would cost the player now, or "" if it is free.

        The cost may be points, a record or a penalty. `action` is the name of a bindable action, such as
        "rewind", or else "leave" for leaving the race.
        """
        return ""

    def waiting_for_field(self, race: Race) -> bool:
        """Whether the other cars must still finish before the race can be closed."""
        return False

    def pause_items(self, run: RacePresenter, app: App, resume: Callable[[], object]) -> list[MenuItem]:
        """Return extra items for the pause menu. `resume` closes that menu."""
        return []

    def next_race_items(self, run: RacePresenter) -> list[MenuItem]:
        """Return extra items for the results menu, which follow "Race again"."""
        return []

    def chased_laps(self) -> list[NamedLap]:
        """Return the laps that the player raced against, which the results offer first for comparison."""
        return []

    def leave(self, run: RacePresenter) -> None:
        """Called when the race is closed."""
        self._on_leave(run.tuning.config)

    def podium(self, run: RacePresenter) -> list[PodiumEntry]:
        """Return the first three cars in the current standings, or none if only one car raced."""
        race = run.race
        if len(race.competitors) == 1:
            return []
        return [
            PodiumEntry(run.live.entrants[competitor.index], results_tables.result_text(race, competitor))
            for competitor in race.standings[:PODIUM_PLACES]
        ]

    def results_height(self, run: RacePresenter) -> float:
        """Return the height that `draw_results` needs, in panel units."""
        return results_tables.table_height(run.race)

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        """Draw the results at the top of `panel`."""
        results_tables.draw_table(panel, run.race, run.live.entrants, with_points=False)
