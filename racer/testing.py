"""Helpers for a plugin's own tests. The shipped plugins' tests use them too.

def test_full_throttle_locks_it():
    assert fit("pedal_lock", plugin=HERE).run(throttle=1).lock == 1
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from racer.api import CarFacts, Controls, Frame, Overlay, Part, RaceEvent, Signals
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.probe import hold, make_signals
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.catalog.setup_file import flags_setup
from racer.check.blank_canvas import BlankCanvas
from racer.check.content import run_overlay
from racer.check.race_part_trials import draw_mode
from racer.files.errors import InputError, look_up
from racer.files.faults import Fault
from racer.lab.car_under_test import CarUnderTest, catalog_of
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Run
from racer.lab.manoeuvres.rig import open_ground
from racer.race.results import results
from racer.race.rules import ENDLESS_MODE_S, REFEREE_TICKS, Rules
from racer.replay.replay_file import read_replay
from racer.session.race_request import RaceRequest
from racer.session.race_session import RaceSession
from racer.session.rerun import Rerun, RerunRequest, rerun_replay
from racer.session.rerun_difference import Divergence
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.parts.part_runner import PartHost

__all__ = [
    "DT",
    "Bench",
    "BlankCanvas",
    "Divergence",
    "RaceRun",
    "Rerun",
    "Run",
    "draw_overlay",
    "drive",
    "fit",
    "manoeuvre",
    "rerun",
    "run_race",
    "signals",
]


def signals(channels: Mapping[str, float] | None = None, **values: float) -> Signals:
    """Return a `Signals` object with the given values, built as `racer probe` builds it.

    Signals that are not given are 0, except `max_rpm`, which is 8000. Use `channels` for dotted names: a
    wheel's signal such as `fl.slip`, or a channel such as `center.lock`.
    """
    return make_signals({**values, **(channels or {})})


def _fail(fault: Fault) -> None:
    raise AssertionError(str(fault))


class Bench:
    """A test bench that runs one part on its own, with no car.

    The commands that the part returns are checked as they are in a race. A fault in the part raises
    `AssertionError`, which fails the test.
    """

    def __init__(self, configured: ConfiguredPart, position: str, car: CarFacts) -> None:
        self._host = PartHost(position, configured, car, _fail)

    @property
    def part(self) -> Part:
        """The part under test. Read `part.mode` and `part.published` to see what the part reports."""
        part: Part = self._host.part
        return part

    def run(self, seconds: float = 1.0, channels: Mapping[str, float] | None = None, **values: float) -> Any:
        """Run the part on constant signals for `seconds`, and return the part's last command.

        The part runs for at least one tick. `channels` and `values` are as for the function `signals`.
        """
        hold(self._host, signals(channels, **values), seconds)
        return self._host.command


def _folders(plugin: Path | str | None) -> tuple[Path, ...]:
    return (Path(plugin).resolve(),) if plugin else ()


def _catalog(plugin: Path | str | None) -> Catalog:
    catalog = catalog_of(_folders(plugin), True)
    for fault in catalog.faults:
        _fail(fault)
    return catalog


def fit(
    part: str,
    params: Mapping[str, Any] | None = None,
    *,
    plugin: Path | str | None = None,
    preset: str | None = None,
    position: str | None = None,
    car: CarFacts | None = None,
) -> Bench:
    """Return a `Bench` with a new instance of the part whose id is `part`.

    The part is a shipped one, or one from the folder `plugin`. A differential's default position is `center`.
    """
    spec = _catalog(plugin).part(part)
    if spec.slot in RACE_SLOTS:
        raise InputError(f"a {spec.slot} reads no signals; test it with run_race({spec.slot}={spec.id!r})")
    return Bench(configure_part(spec, preset, params), position or spec.fits[0], car or CarFacts())


def drive(
    seconds: float,
    script: Callable[[Frame], Controls] | None = None,
    *,
    fit: Sequence[str] = (),
    set: Sequence[str] = (),
    car: str | None = None,
    plugin: Path | str | None = None,
    surface: str = "tarmac",
    speed: float = 0.0,
    **controls: Any,
) -> list[Frame]:
    """Drive a whole car east over flat ground, and return the frame after each tick.

    The car starts in gear at `speed`, in m/s. `controls` are fields of `Controls`, which stay constant. If
    `script` is given, it is called with the latest frame before each tick, and returns the controls instead.
    `fit` and `set` are as on the command line, such as `fit=["center=open"]`. A fault fails the test.
    """
    level = open_ground(surface)
    catalog = _catalog(plugin)
    spec = resolve_car(catalog, car or catalog.default_car, level.main_surface, [flags_setup(fit, set)])
    session = RaceSession.solo(level, spec)
    race = session.race
    race.player.vehicle.place(0.0, 0.0, 0.0, speed)
    frames = [race.frame(race.player)]
    for _ in range(round(seconds * TICK_HZ)):
        session.step({0: script(frames[-1]) if script else Controls(**controls)})
        frames.append(race.frame(race.player))
    for fault in race.faults:
        _fail(fault)
    return frames[1:]


@dataclass(frozen=True)
class RaceRun:
    """The outcome of `run_race`."""

    frames: list[Frame]
    """The player's frames, 30 for each second of the race."""
    results: list[dict[str, Any]]
    """The standings at the end, as in `racer race --json`."""
    result: dict[str, Any]
    """The player's row of the standings."""
    events: list[RaceEvent]
    """Every event of the race, for every car, in order."""
    hud: BlankCanvas
    """The canvas on which the mode's `draw` method drew the player's HUD at the end of the race."""
    world: BlankCanvas
    """The canvas on which the mode's `draw_world` method drew at the end of the race."""


def run_race(
    seconds: float = ENDLESS_MODE_S,
    script: Callable[[Frame], Controls] | None = None,
    *,
    driver: str | None = None,
    mode: str | None = None,
    level: Path | str | None = None,
    laps: int = 1,
    opponents: int = 0,
    seed: int = 0,
    fit: Sequence[str] = (),
    set: Sequence[str] = (),
    car: str | None = None,
    plugin: Path | str | None = None,
) -> RaceRun:
    """Race with a plugin's `driver` or `mode`, from the green light to the end or for `seconds`.

    If `script` is given, it replaces the driver or the autopilot: 30 times a second it is called with the
    latest frame, and returns the player's controls. The other arguments are as on the command line, such as
    `set=["driver.cornering=0.8"]`. A fault fails the test.
    """
    request = RaceRequest(
        level=level, car=car, setups=[flags_setup(fit, set)], driver=driver, opponents=opponents, seed=seed
    )
    _, config = request.resolve(_catalog(plugin))
    # Only a plugin's mode can be tested, so `mode` is not looked up among the built-in race types.
    session = replace(config, mode=mode, rules=Rules(laps, countdown_s=0.0)).start()
    race = session.race
    events: list[RaceEvent] = []
    frames = [race.frame(race.player)]
    while not (race.over or race.faults) and race.time < seconds - DT / 2:
        held = {race.player.index: script(frames[-1])} if script else {}
        for _ in range(REFEREE_TICKS):
            events += session.step(held)
            held = {index: replace(controls, shift=0, dial=0) for index, controls in held.items()}
        frames.append(race.frame(race.player))
    hud, world = draw_mode(session)
    for fault in race.faults:
        _fail(fault)
    rows = [result.model_dump() for result in results(race)]
    player_row = next(row for row in rows if row["player"])
    return RaceRun(frames[1:], rows, player_row, events, hud, world)


def manoeuvre(
    name: str,
    *,
    fit: Sequence[str] = (),
    set: Sequence[str] = (),
    car: str | None = None,
    plugin: Path | str | None = None,
    **conditions: Any,
) -> Run:
    """Drive one of the lab's manoeuvres, as `racer lab run` does.

    `conditions` are that command's flags, such as `surface="gravel"` or `speed_kmh=60`. A fault fails the
    test.
    """
    catalog = _catalog(plugin)
    test_car = CarUnderTest(
        car or catalog.default_car, (flags_setup(fit, set),), plugins=_folders(plugin), shipped_only=True
    )
    run = Experiment.of(name, test_car, conditions).run()
    for fault in run.faults:
        _fail(fault)
    return run


def draw_overlay(title: str, frames: Sequence[Frame], *, plugin: Path | str | None = None) -> BlankCanvas:
    """Create the overlay named `title`, and run it on each of `frames`.

    Return a canvas with the `texts` and `shapes` that the overlay drew for the last frame.
    """
    overlays = _catalog(plugin).hooks.gather("racer_overlays", Overlay, _fail)
    return run_overlay(look_up("overlay", title, {overlay.title: overlay for overlay in overlays}), frames)


def rerun(
    replay: Path | str,
    *,
    start: float | None = None,
    end: float | None = None,
    fit: Sequence[str] = (),
    set: Sequence[str] = (),
    car: str | None = None,
    plugin: Path | str | None = None,
    player: int = 1,
) -> Rerun:
    """Drive a replay's inputs again with the current code, as `racer rerun` does.

    `start` and `end` are race times in seconds, like `--from` and `--to`. A fault fails the test.
    """
    request = RerunRequest(start, end, player, car, [flags_setup(fit, set)])
    outcome, _ = rerun_replay(_catalog(plugin), read_replay(Path(replay)), request)
    for fault in outcome.faults:
        _fail(fault)
    return outcome
