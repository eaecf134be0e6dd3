"""Opens the game on one of its screens, and runs it, in a window or headless."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

from racer.career.shared_lap import SharedLap
from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge, SetupData
from racer.files.output_failures import reporting_write_errors
from racer.game.app import App
from racer.game.art.logo import paint_icon
from racer.game.editor.screen import EditorScreen
from racer.game.gfx.display import DEFAULT_SIZE, Display
from racer.game.main_loop import run_window
from racer.game.playback.comparison_screen import ComparisonScreen
from racer.game.playback.lap_pair import NamedLap
from racer.game.playback.replay_screen import ReplayScreen
from racer.game.playback.rerun_screen import RerunScreen
from racer.game.race.race_screen import RaceScreen
from racer.game.render.tile_worker import TileWorker
from racer.game.screens.challenges.list_page import ChallengeList
from racer.game.screens.race_setup import RaceSetup
from racer.game.screens.title_menu import Title
from racer.race.ai.car_limits import part_time_limit_s
from racer.race.race import Race
from racer.replay.race_source import SAMPLE_S
from racer.replay.replay import Replay
from racer.session.debugger import Debugger
from racer.session.hud_style import HudStyle
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig
from racer.session.race_session import RaceSession
from racer.session.race_types import RaceType

HEADLESS_FRAME_S = 1 / 30
"""Game time that passes in each frame of a headless race, in seconds."""
TICK_BUDGET_S = 0.05
"""Maximum real time spent on simulation ticks in each frame of the game window, in seconds."""
MEASURING_BUDGET_S = 0.4
"""Maximum real time that one part's code may use while the AI measures a car's limits, in seconds.

It applies only when the game has a window, to keep the window from freezing.
"""


@dataclass(frozen=True)
class DisplayOptions:
    """The window, screenshot and overlay options of a race or a replay."""

    size: tuple[int, int] | None = None
    """Width and height in pixels. None uses the size in the settings."""
    headless: bool = False
    screenshot: Path | None = None
    overlays: Sequence[str] = ()
    """The names of the overlays that are on at the start."""
    overlay_options: Sequence[tuple[str, str]] = ()
    """Pairs of `OVERLAY.OPTION` and the value to give that option."""
    hud: HudStyle | None = None
    """The HUD style. None uses the screen's default."""


def open_app(catalog: Catalog, options: DisplayOptions) -> App:
    """Return a new app with no screen open.

    A headless app ignores the player's saved settings, so that its screenshots do not depend on them.
    """
    app = App(Display(options.size or DEFAULT_SIZE, visible=not options.headless), catalog)
    if not options.headless:
        app.tick_budget_s = TICK_BUDGET_S
        app.ground.worker = TileWorker()
        part_time_limit_s.set(MEASURING_BUDGET_S)
        app.load_settings()
        # Old records are upgraded as they are read, which must come before any part is edited.
        app.career.save_pending()
        if options.size is None:
            _restore_window_size(app)
        app.display.set_icon(paint_icon())
        app.connect()
    return app


def _restore_window_size(app: App) -> None:
    settings = app.settings
    if settings.fullscreen or settings.window_size != DEFAULT_SIZE:
        app.display.arrange(settings.window_size, settings.fullscreen)
    else:
        app.display.fit_desktop()


def play(catalog: Catalog) -> None:
    """Run the game, starting at the title screen."""
    app = open_app(catalog, DisplayOptions())
    app.open(Title(app))
    run_window(app)


def edit(catalog: Catalog, path: Path | None, options: DisplayOptions) -> None:
    """Run the game, starting in the level editor with the level at `path`, if any."""
    app = open_app(catalog, options)
    app.open(Title(app), EditorScreen(app, path))
    run_window(app)


def show_race(
    config: RaceConfig,
    race_type: RaceType,
    outputs: RaceOutputs,
    quit_when: Callable[[Race], bool],
    options: DisplayOptions,
    autopilot: bool,
    assists: str | None,
    shared_lap: SharedLap | None = None,
) -> RaceSession:
    """Run the game, starting in a race, until the player quits or `quit_when` returns true.

    Return the race's session. If the player restarted the race, return the latest session.
    """
    app = open_app(config.catalog, options)
    config.assists = assists or app.settings.assists
    app.outputs = RaceOutputs(replay=outputs.replay)
    setup = RaceSetup(app, race_type, config)
    if shared_lap:
        setup.race_against(shared_lap)
    screen = RaceScreen(app, config, setup.activity(), autopilot or options.headless, outputs)
    screen.quit_when = quit_when
    screen.view.hud_style = options.hud or screen.view.hud_style
    for hud in screen.run.huds:
        hud.overlays.request(options.overlays, options.overlay_options, hud.readings.frame)
    if screen.run.hud.code and screen.running.debugger.position:
        screen.run.hud.code.open()
    screen.reloading = not options.headless
    app.open(Title(app), setup, screen)
    while options.headless and not app.done:
        app.update(HEADLESS_FRAME_S)
    _finish(app, screen, options)
    return screen.run.session


def show_challenge(challenge: Challenge, entry: SetupData | None) -> Attempt:
    """Run the game, starting in a challenge, and return an attempt with the player's final setup.

    `entry` is the setup to begin with. None uses the setup that is stored for the challenge.
    """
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


def show_replay(catalog: Catalog, replay: Replay, at: float | None, options: DisplayOptions) -> None:
    """Play a replay, starting at the race time `at` in seconds, or at the beginning if `at` is None.

    In headless mode, only one frame is drawn: the one at `at`, or the last if `at` is None.
    """
    app = open_app(catalog, options)
    _play_back(app, ReplayScreen(app, replay), at, options)


def show_rerun(
    catalog: Catalog,
    rerun: Replay,
    recording: Replay,
    car: int,
    note: str,
    debugger: Debugger,
    options: DisplayOptions,
) -> None:
    """Play `rerun`, a replay made by driving a car again with its inputs from `recording`.

    The original car, at index `car` of `recording`, is shown as a ghost. `note` is shown above the timeline.
    It opens paused at `debugger`'s first stop, if any. In headless mode, only the last frame is drawn.
    """
    app = open_app(catalog, options)
    screen = RerunScreen(app, rerun, recording, car, note, debugger)
    at = None
    if debugger.first_stop:
        at = rerun.begins + ceil(rerun.sample_index(debugger.first_stop.time) - 1e-6) * SAMPLE_S
        screen.playing = False
    _play_back(app, screen, at, options)


def show_comparison(
    catalog: Catalog, a: NamedLap, b: NamedLap, at: float | None, options: DisplayOptions
) -> None:
    """Play lap `a` against lap `b`, from `at` seconds into the lap. See `show_replay`."""
    app = open_app(catalog, options)
    screen = ComparisonScreen(app, a, b)
    if options.overlays:
        options = replace(options, overlays=[*options.overlays, *(state.title for state in screen.panels)])
    _play_back(app, screen, at, options)


def _play_back(app: App, screen: ReplayScreen, at: float | None, options: DisplayOptions) -> None:
    replay = screen.playback.replay
    if at is None:
        at = replay.ends if options.headless else replay.begins
    screen.playback.seek(at)
    screen.controls.hud_style = options.hud or screen.controls.hud_style
    screen.settle()
    if screen.view.hud:
        screen.overlays.request(options.overlays, options.overlay_options, screen.view.hud.readings.frame)
        if screen.view.hud.code:
            screen.view.hud.code.open()
    app.open(screen)
    _finish(app, screen, options)


def _finish(app: App, screen: RaceScreen | ReplayScreen, options: DisplayOptions) -> None:
    """Run the window until the player quits, unless headless. Then save the screenshot, if one is wanted."""
    if not options.headless:
        run_window(app)
    if options.screenshot:
        # With no time passing, the HUD's figures become those of this very tick.
        screen.split_screen.advance(0.0, app.settings)
        screen.draw()
        with reporting_write_errors():
            app.display.save(options.screenshot)
