"""Names what the window is showing, and all that it could show."""

from racer.game.app import App, Screen
from racer.game.editor.screen import EditorScreen
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.race_setup import RaceSetup
from racer.game.screens.title_menu import Title
from racer.game.ui.dialog import Dialog
from racer.game.ui.page import Page
from racer.game.ui.pickers import Picker
from racer.session.race_types import RACE_TYPES

_STATES = (
    *("paused", "garage", "garage typing", "race help", "split screen", "rewinding", "looping"),
    *(
        "QuickRace results",
        "RallyRace results",
        "TimeTrial results",
        "CupRace results",
        "editor help",
        "editor typing",
    ),
    *("Save over it?", "Save your changes?", "Recover your work?"),
    *("Restart?", "Retire?", "Leave this round?", "Leave this stage?"),
    *(kind.title for kind in RACE_TYPES.values()),
)


def _kinds(base: type[Screen]) -> set[type[Screen]]:
    return {kind for child in base.__subclasses__() for kind in (child, *_kinds(child))}


def everything() -> dict[str, set[str]]:
    """Every screen and state to cover. Importing the title imports all screens, so new ones are included."""
    names = {kind.__name__ for kind in _kinds(Screen) - {Page, Picker}}
    return {"screens": {Title.__name__, *names, *_STATES}}


def showing(app: App) -> list[str]:
    """The top screen's class, and its state."""
    screen, states = app.screens[-1], {}
    if isinstance(screen, RaceScreen):
        states = {
            "paused": screen.menus.paused,
            "garage": screen.garage is not None,
            "garage typing": screen.takes_every_key,
            "race help": screen.view.help_open,
            "rewinding": screen.run.rewind.rewinding,
            "looping": screen.run.rewind.loop is not None,
            "split screen": len(screen.run.players) > 1,
            f"{type(screen.activity).__name__} results": screen.menu is not None and not screen.menus.paused,
        }
    elif isinstance(screen, EditorScreen) and screen.controller:
        states = {
            "editor help": screen.controller.toolbars.help_open,
            "editor typing": screen.takes_every_key,
        }
    elif isinstance(screen, Dialog | RaceSetup):
        states = {screen.heading if isinstance(screen, Dialog) else screen.title: True}
    return [type(screen).__name__, *(state for state, on in states.items() if on)]
