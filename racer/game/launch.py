"""Opens the game on one of its screens, and runs it, in a window or headless."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge, SetupData
from racer.files.output_failures import failing_alone
from racer.game.app import App
from racer.game.art.logo import paint_icon
from racer.game.editor.screen import EditorScreen
from racer.game.gfx.display import DEFAULT_SIZE, Display
from racer.game.main_loop import run_window
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.playback.rerun_screen import RerunScreen
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.challenges.list_page import ChallengeList
from racer.game.screens.race_setup import RaceSetup
from racer.game.screens.title_menu import Title
from racer.race.ai.car_limits import part_time_limit_s
from racer.race.race import Race
from racer.replay.replay import Replay
from racer.session.hud_style import HudStyle
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession
from racer.session.race_types import RaceType

HEADLESS_FRAME_S = 1 / 30
TICK_BUDGET_S = 0.05
MEASURING_BUDGET_S = 0.4


@dataclass(frozen=True)
class DisplayOptions:
    """The window, screenshot and overlay options of a race or a replay."""

    size: tuple[int, int] | None = None
    """By default, the one in the settings."""
    headless: bool = False
    screenshot: Path | None = None
    overlays: Sequence[str] = ()
    options: Sequence[tuple[str, str]] = ()
    hud: HudStyle | None = None
    """By default, the mode's own."""


def open_app(catalog: Catalog, how: DisplayOptions) -> App:
    """The game, with no screen yet. Headless, it ignores the settings, so that its pictures never vary."""
    app = App(Display(how.size or DEFAULT_SIZE, visible=not how.headless), catalog)
    if not how.headless:
        app.tick_budget_s = TICK_BUDGET_S
        part_time_limit_s.set(MEASURING_BUDGET_S)
        app.load_settings()
        # Old records are upgraded as they are read, which must come before any part is edited.
        app.career.save_pending()
        settings = app.settings
        if how.size is None and (settings.fullscreen or settings.window_size != DEFAULT_SIZE):
            app.display.arrange(settings.window_size, settings.fullscreen)
        elif how.size is None:
            app.display.fit_desktop()
        app.display.set_icon(paint_icon())
        app.connect()
    return app


def play(catalog: Catalog) -> None:
    """Run the game from its title."""
    app = open_app(catalog, DisplayOptions())
    app.open(Title(app))
    run_window(app)


def edit(catalog: Catalog, path: Path | None, how: DisplayOptions) -> None:
    """Run the game from the level editor."""
    app = open_app(catalog, how)
    app.open(Title(app), EditorScreen(app, path))
    run_window(app)


def show_race(
    config: RaceConfig,
    race_type: RaceType,
    outputs: RaceOutputs,
    quit_when: Callable[[Race], bool],
    how: DisplayOptions,
    autopilot: bool,
    assists: str | None,
) -> RaceSession:
    """Run the game from a race, and return the session of its last start."""
    app = open_app(config.catalog, how)
    config.assists = assists or app.settings.assists
    app.outputs = RaceOutputs(replay=outputs.replay)
    setup = RaceSetup(app, race_type, config)
    screen = RaceScreen(app, config, setup.activity(), autopilot or how.headless, outputs)
    screen.quit_when = quit_when
    screen.view.hud_style = how.hud or screen.view.hud_style
    for hud in screen.run.huds:
        hud.overlays.request(how.overlays, how.options, hud.readings.frame)
    screen.reloading = not how.headless
    app.open(Title(app), setup, screen)
    if how.headless and screen.view.hud_style == "engineer":
        # The camera keeps the car clear of panels, and learns where they are from a drawn frame.
        screen.draw()
    while how.headless and not app.done:
        app.update(HEADLESS_FRAME_S)
    _finish(app, screen.draw, how)
    return screen.run.session


def show_challenge(challenge: Challenge, entry: SetupData | None) -> Attempt:
    """Run the game from a challenge, with the stored setup or this one. Returns an attempt with the last."""
    app = open_app(challenge.catalog, DisplayOptions())
    page = ChallengeList(app)
    app.open(Title(app), page)
    play = page.play(challenge)
    if entry is not None:
        play.try_out(entry)
        play.watch()
    run_window(app)
    state = play.state
    return state.attempt or Attempt(state.challenge, {} if state.problem else state.entry)


def show_replay(catalog: Catalog, replay: Replay, at: float | None, how: DisplayOptions) -> None:
    """Play a replay, from the time `at`. Headless, only that moment is drawn, by default the last."""
    app = open_app(catalog, how)
    _play_back(app, ReplayScreen(app, replay), at, how)


def show_rerun(
    catalog: Catalog, rerun: Replay, recording: Replay, car: int, note: str, how: DisplayOptions
) -> None:
    """Play a rerun, with car `car` of its recording as the ghost. Headless, only the end is drawn."""
    app = open_app(catalog, how)
    _play_back(app, RerunScreen(app, rerun, recording, car, note), None, how)


def _play_back(app: App, screen: ReplayScreen, at: float | None, how: DisplayOptions) -> None:
    replay = screen.playback.replay
    screen.playback.seek(at if at is not None else replay.ends if how.headless else replay.begins)
    screen.hud_style = how.hud or screen.hud_style
    screen.settle()
    if screen.view.hud:
        screen.overlays.request(how.overlays, how.options, screen.view.hud.readings.frame)
    app.open(screen)
    _finish(app, screen.draw, how)


def _finish(app: App, draw: Callable[[], None], how: DisplayOptions) -> None:
    if not how.headless:
        run_window(app)
    if how.screenshot:
        draw()
        with failing_alone():
            app.display.save(how.screenshot)
