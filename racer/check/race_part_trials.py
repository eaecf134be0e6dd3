"""Runs a plugin's driver or mode in short races, looking for a race that breaks it."""

from collections.abc import Iterator
from dataclasses import replace
from math import cos, sin, tau
from typing import Any, NamedTuple

from racer.api import PartSpec
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.check.blank_canvas import BlankCanvas
from racer.check.growing_state import STEP_S, GrowthWatch
from racer.check.part_stress import settings
from racer.check.undeclared_channels import undeclared_channel_notes
from racer.files.faults import HUNG, Fault
from racer.files.toml_document import TomlDocument
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.rules import Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import TICK_HZ

WHOLE_RACE_S = 50.0
"""Time limit of the test race that runs a driver or mode on a circuit with a rival, in seconds."""
SHORT_S = 6.0
"""Time limit of the test race that runs a driver or mode on a point-to-point stage, in seconds."""
SETTING_S = 1.0
"""Time limit of each of the briefest test races for a driver or mode, in seconds.

These try each preset and extreme parameter value, a hover craft, and a level with no route.
"""
RESCUE_S = 4.0
"""Time into a test race at which the player's car is rescued, to test the part's reset, in seconds."""
GROWTH_FROM_S = 5.0
"""Time into a test race after which a part is watched for attributes that keep growing, in seconds.

It is later than `RESCUE_S`, because rescuing the car resets the part.
"""
_RULES = Rules(1, countdown_s=0.25)
_RING = {"points": [[30 * cos(tau * n / 12), 30 * sin(tau * n / 12)] for n in range(12)], "width_m": 14}
_STAGE = {"points": [[0, 0], [32, 0]], "width_m": 14, "closed": False}
_ARENA = [[-200, -200], [200, -200], [200, 200], [-200, 200]]


class _Trial(NamedTuple):
    description: str
    configured: ConfiguredPart
    level: Level
    car: str
    cars: int
    seconds: float


def _level(**data: Any) -> Level:
    return Level(TomlDocument(data))


def _trials(catalog: Catalog, spec: PartSpec) -> Iterator[_Trial]:
    """Yield the races to try, simplest first, so that a fault is reported with the shortest description."""
    usual = configure_part(spec)
    ring = _level(route=_RING)
    car = catalog.default_car
    yield _Trial("on a circuit with a rival", usual, ring, car, 2, WHOLE_RACE_S)
    yield _Trial("alone on a stage", usual, _level(route=_STAGE), car, 1, SHORT_S)
    yield _Trial("on a level with no route", usual, _level(arena=_ARENA), car, 1, SETTING_S)
    yield _Trial("in a hover craft", usual, ring, catalog.chassis_car, 1, SETTING_S)
    for setting, configured in settings(spec):
        if setting:
            yield _Trial(f"on a circuit{setting}", configured, ring, car, 2, SETTING_S)


def draw_mode(session: RaceSession) -> tuple[BlankCanvas, BlankCanvas]:
    """Have the race's game mode draw what the player would see, on two canvases that only record calls.

    Return the canvas for the mode's on-screen panel, and the canvas for what it draws on the ground.
    """
    panel = BlankCanvas()
    ground = BlankCanvas()
    car = session.race.player.index
    if runner := session.mode_runner:
        if runner.panel_size():
            runner.draw(panel, car)
        runner.draw(ground, car, in_world=True)
    return panel, ground


def _run(catalog: Catalog, trial: _Trial, warnings: list[Fault], published: set[str]) -> list[Fault]:
    """Run one test race of a driver or mode, and return the faults that occurred.

    The race rescues the player's car, and at intervals has the mode draw, and saves and reloads the state. A
    warning is appended to `warnings` for each attribute of the part that keeps growing. The names of the
    channels that the part publishes are added to `published`.
    """
    car = resolve_car(catalog, trial.car, trial.level.main_surface)
    slot = trial.configured.spec.slot
    entries = [Entry(f"Car {n}", car, player=n == trial.cars) for n in range(1, trial.cars + 1)]
    drivers = [AiDriver(seed=n) for n in range(trial.cars)]
    session = RaceSession.of(trial.level, entries, drivers, _RULES, 0, {slot: trial.configured})
    race = session.race
    if session.mode_runner:
        session.mode_runner.medals(race.player.vehicle)
    growth = GrowthWatch(race.hosts[slot])
    while not (race.over or race.faults) and race.time < trial.seconds:
        if race.ticks % (STEP_S * TICK_HZ) == 0 and race.time > GROWTH_FROM_S:
            growth.measure()
        if race.ticks % (TICK_HZ // 4) == 0:
            draw_mode(session)
        if race.ticks % TICK_HZ == TICK_HZ - 1:
            session.load_state(session.save_state())
        if race.ticks == RESCUE_S * TICK_HZ:
            race.referee.rescue(race.player)
        session.step()
    draw_mode(session)
    warnings += growth.warnings()
    published.update(map(str, race.hosts[slot].part.published))
    return [
        replace(f, message=f"{f.message} [{trial.description}, at {race.time:.1f} s]") for f in race.faults
    ]


def race_trials(catalog: Catalog, spec: PartSpec, warnings: list[Fault]) -> list[Fault]:
    """Run a driver or a mode in every trial race, and return the distinct faults.

    Each fault's message names the first race that raised it. A warning is appended to `warnings` for each
    attribute that keeps growing, and for each undeclared channel.
    """
    found: dict[tuple[str, int], Fault] = {}
    published: set[str] = set()
    for trial in _trials(catalog, spec):
        for fault in _run(catalog, trial, warnings, published):
            found.setdefault((fault.file, fault.line), fault)
        if any(fault.message.startswith(HUNG) for fault in found.values()):
            break
    if not found:
        warnings += undeclared_channel_notes(spec, published)
    return list(found.values())
