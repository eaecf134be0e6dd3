"""Names the screens and states that the window can show, for the monkey test's coverage."""

from racer.game.app import App, Screen
from racer.game.editor.screen import EditorScreen
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.cups.event_page import EventPage
from racer.game.screens.race_setup import RaceSetup
from racer.game.screens.title_menu import Title
from racer.game.ui.dialog import Dialog
from racer.game.ui.page import Page
from racer.game.ui.pickers import Picker
from racer.session.race_types import RACE_TYPES

_BASE_CLASSES = {Page, Picker, EventPage}
"""Screen classes that are only ever shown as one of their subclasses."""
_STATES = (
    *("paused", "garage", "garage typing", "race help", "split screen", "rewinding", "looping", "code view"),
    *("QuickRace results", "RallyRace results", "TimeTrial results", "CupRace results"),
    *("editor help", "editor typing"),
    *("Save over it?", "Save your changes?", "Recover your work?"),
    *("Restart?", "Retire?", "Leave this round?", "Leave this stage?"),
    *(kind.title for kind in RACE_TYPES.values()),
)


def _all_subclasses(base: type[Screen]) -> set[type[Screen]]:
    found = set(base.__subclasses__())
    for child in base.__subclasses__():
        found |= _all_subclasses(child)
    return found


def coverage_goals() -> dict[str, set[str]]:
    """Return the name of every screen class and state. Importing `Title` imports every screen class."""
    names = {kind.__name__ for kind in _all_subclasses(Screen) - _BASE_CLASSES}
    return {"screens": {Title.__name__, *names, *_STATES}}


def showing(app: App) -> list[str]:
    """Return the name of the top screen's class, and the names of the states that the screen is in."""
    screen = app.screens[-1]
    states = {}
    if isinstance(screen, RaceScreen):
        states = {
            "paused": screen.menus.paused,
            "garage": screen.garage is not None,
            "garage typing": screen.garage is not None and screen.garage.typed is not None,
            "race help": screen.view.help_open,
            "rewinding": screen.run.rewind.rewinding,
            "looping": screen.run.rewind.loop is not None,
            "code view": screen.run.hud.is_docked and "code" in screen.run.hud.workbench.boxes,
            "split screen": len(screen.run.players) > 1,
            f"{type(screen.activity).__name__} results": screen.menu is not None and not screen.menus.paused,
        }
    elif isinstance(screen, EditorScreen) and screen.controller:
        states = {
            "editor help": screen.controller.toolbars.help_open,
            "editor typing": screen.takes_every_key,
        }
    elif isinstance(screen, Dialog):
        states = {screen.heading: True}
    elif isinstance(screen, RaceSetup):
        states = {screen.title: True}
    return [type(screen).__name__, *(state for state, on in states.items() if on)]
