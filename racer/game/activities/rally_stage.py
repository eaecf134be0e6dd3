"""The activities of a rally: a timed stage, and the practice drive called a shakedown."""

from collections.abc import Callable

from racer.api import Palette
from racer.career.rally import RESTART_S, RETIREMENT_S, REWIND_S, Rally
from racer.career.rally_round import RallyRound
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.race import results_tables
from racer.game.race.activity import Activity
from racer.game.race.presenter import RacePresenter
from racer.game.ui.dialog import confirm
from racer.game.ui.menu import MenuItem
from racer.race.race import Race
from racer.race.teams import YOU
from racer.race.time_format import ordinal

_OVERALL_HEIGHT = 44


class Shakedown(Activity):
    """A practice drive during a rally, started from the service park to try a car setup."""

    exit_label = "Back to the service"
    hud_style = "engineer"


class RallyRace(Activity):
    """The activity for driving the next stage of `rally`.

    `keep` is a callback that saves the rally's progress. The results show each car's tyres, and the player's
    place in the whole rally.
    """

    exit_label = "Standings"
    leave_label = "Leave this stage"
    rewind_note = f"Each rewind adds {REWIND_S:g} s."
    allows_slow_motion = False
    repeatable = False

    def __init__(self, rally: Rally, keep: Callable[[Rally], object]) -> None:
        super().__init__()
        self._round = RallyRound(rally, keep)

    def begin(self, app: App, run: RacePresenter) -> None:
        run.session.observers.append(self._round)

    def waiting_for_field(self, race: Race) -> bool:
        return race.player.finish_time is not None and not self._round.scored

    def cost_of(self, action: str, run: RacePresenter) -> str:
        if not self._round.has_started(run.race):
            return ""
        if action == "rewind":
            return f"+{REWIND_S:g} s"
        if action == "loop":
            return f"+{REWIND_S:g} s for each pass"
        return f"the stage starts again with +{RESTART_S:g} s" if action in ("restart", "leave") else ""

    def pause_items(self, run: RacePresenter, app: App, resume: Callable[[], object]) -> list[MenuItem]:
        def retire() -> None:
            run.race.referee.retire(run.player, "retired")
            resume()

        if run.race.time <= run.player.start_time or run.player.finish_time is not None:
            return []
        cost = f"you get the slowest time +{RETIREMENT_S:g} s"
        return [MenuItem("Retire", lambda: confirm(app, "Retire", cost, retire))]

    def results_height(self, run: RacePresenter) -> float:
        return super().results_height(run) + _OVERALL_HEIGHT

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        specs = (car.vehicle.spec for car in run.race.competitors)
        tyres = [spec.name if spec.is_hover else f"{spec.tyre_kind.table.base} tyres" for spec in specs]
        entrants = [
            each.model_copy(update={"car_name": words})
            for each, words in zip(run.live.entrants, tyres, strict=True)
        ]
        results_tables.draw_table(panel, run.race, entrants, with_points=False)
        top = super().results_height(run) - 4
        rally = self._round.rally
        words = "Waiting for the last times"
        if self._round.scored:
            rows = rally.standings()
            first, second = rows[:2]
            behind = next(row.total for row in rows if row.name == YOU) - first.total
            gap = f"{behind:.2f} s behind {first.name}"
            if first.name == YOU:
                gap = f"{second.total - first.total:.2f} s ahead of {second.name}"
            words = f"{ordinal(rally.place)} overall, {gap}"
        panel.rect((12, top, results_tables.WIDTH - 24, 36), (30, 37, 50), 8)
        panel.text((26, top + 18), words, Palette.TORQUE if self._round.scored else Palette.DIM, 17)
        number = len(rally.stages) if self._round.scored else len(rally.stages) + 1
        stage = f"Stage {number} of {len(rally.levels)}"
        panel.text((results_tables.WIDTH - 26, top + 18), stage, Palette.DIM, 14, "right")
