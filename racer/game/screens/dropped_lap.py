"""Races the lap in a replay or ghost file that was dropped on the window."""

from dataclasses import replace
from pathlib import Path

from racer.career.shared_lap import SharedLap
from racer.files.errors import InputError
from racer.game.activities.time_trial import TimeTrial
from racer.game.app import App
from racer.game.editor.screen import EditorScreen
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.last_race import last_config
from racer.game.screens.race_setup import RaceSetup
from racer.race.time_format import format_time
from racer.session.race_types import TRIAL


def race_dropped_lap(app: App, path: Path) -> None:
    """Make the file's best lap the ghost of the open time trial, or else start a time trial against it.

    No screen is ever closed. During any other race or in the editor, this only raises `InputError`.
    """
    races = [screen for screen in app.screens if isinstance(screen, RaceScreen)]
    if any(isinstance(screen, EditorScreen) for screen in app.screens):
        raise InputError("to race a lap, leave the editor and drop its file again")
    if not races:
        lap = SharedLap(path)
        _start_trial(app, lap)
    elif isinstance(trial := races[-1].activity, TimeTrial):
        lap = SharedLap(path)
        lap.check_level(races[-1].race.level)
        trial.race_against(lap)
        page = app.screens[app.screens.index(races[-1]) - 1]
        if isinstance(page, RaceSetup):
            page.race_against(lap)
    else:
        raise InputError("to race a lap, finish or leave this race and drop its file again")
    app.toasts.say(
        f"The ghost is {lap.name}, {format_time(lap.time)} in the {lap.ghost.entrants[0].car_name}"
    )


def _start_trial(app: App, lap: SharedLap) -> None:
    level = lap.level(app.catalog)
    config = last_config(app, TRIAL)
    config = replace(config, level=level, rules=TRIAL.rules(level), car=lap.car(app.catalog) or config.car)
    page = RaceSetup(app, TRIAL, config)
    page.race_against(lap)
    app.open(page)
    page.start()
