"""Builders of cars, levels and plugins for tests, and runners of the `racer` command."""

import io
import json
import math
import shutil
from contextlib import contextmanager, redirect_stderr
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import tomli_w
from click.testing import CliRunner

from racer.api import POSITIONS, Controls, DiffCommand, PartSpec
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.cli import racer
from racer.files.toml_document import TomlDocument
from racer.race.competitor import Entry
from racer.race.driver_interface import ScriptedDriver
from racer.race.physics_world import PhysicsWorld
from racer.race.race import Race
from racer.race.rules import Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import ConfiguredPart
from racer.vehicle.constants import DT
from racer.vehicle.factory import make_vehicle
from racer.vehicle.parts.slots import SLOTS
from racer.vehicle.plain_controls import plain_controls

ROUND_TYRES = ("car.tyres=rally", "car.cog_height_m=0.5", "car.rear_grip=1.16", "gearbox=sequential")
"""Changes that give the default car round tyres, and a body and gears to suit them."""
WIDE = [[-4000, -4000], [4000, -4000], [4000, 4000], [-4000, 4000]]


@cache
def catalog():
    return Catalog(shipped_only=True)


@cache
def shipped_level(name):
    return catalog().level(name)


def level(**data):
    return Level(TomlDocument(data))


def plain(surface="tarmac", **data):
    """Open ground of one surface."""
    return level(ground=surface, arena=WIDE, **data)


def build(*changes, car="wrc", surface="tarmac"):
    """A car with changes as on the command line: "center=open" or "center.split=0.4"."""
    sets = [change for change in changes if "." in change.partition("=")[0]]
    fits = [change for change in changes if change not in sets]
    return resolve_car(catalog(), car, surface, [flags_setup(fits, sets)])


def with_part(car, position, update):
    """`car` with a part whose `update(signals)` is given."""
    slot = POSITIONS[position]
    cls = type("Given", (SLOTS[slot].base,), {"update": lambda self, signals, dt: update(signals)})
    configured = ConfiguredPart(PartSpec(id="given", slot=slot, cls=cls), {})
    return replace(car, parts={**car.parts, position: configured})


def fixed_clutch(capacity_nm, **fields):
    return lambda signals: DiffCommand(lock=0.5, capacity_nm=capacity_nm, **fields)


class VehicleRig:
    """One vehicle on its own, at any step. A `held` one is chained to the ground."""

    def __init__(self, car, ground=None, speed=0.0, at=(0.0, 0.0), heading=0.0, dt=DT, held=False):
        ground = ground or plain()
        self.faults = []
        self.world = PhysicsWorld(ground)
        self.car = make_vehicle(car, ground.ground, self.faults.append)
        self.world.add(self.car)
        self.car.place(*at, heading, speed)
        self.dt, self.held, self.time = dt, held, 0.0

    def step(self, controls):
        self.car.step(plain_controls(controls), self.dt)
        if self.held:
            self.car.body.force_x = self.car.body.force_y = self.car.body.torque = 0.0
        self.world.step(self.dt)
        self.car.sync()
        self.time += self.dt

    def run(self, seconds, angle=None, **controls):
        """Hold some controls, and the road wheels at `angle` if given. Returns the frame of each tick."""
        frames = []
        for tick in range(round(seconds / self.dt)):
            if angle is not None:
                controls["steer"] = self.car.steer_for(angle)
            self.step(Controls(**controls))
            if tick % round(DT / self.dt) == round(DT / self.dt) - 1:
                frames.append(self.car.frame({"time": self.time}))
        assert not self.faults
        return frames


def mean(frames, name):
    return sum(frame[name] for frame in frames) / len(frames)


def ring(radius=60.0, **route):
    """A round circuit about the origin, anticlockwise from the east."""
    turns = [math.tau * i / 16 for i in range(16)]
    return {"points": [[radius * math.cos(a), radius * math.sin(a)] for a in turns], **route}


def solo(track, driver=None, laps=1, car=None):
    """A session of one car, with no countdown. By default it is parked."""
    driver = driver or ScriptedDriver(lambda time, competitor: Controls(brake=1.0))
    return RaceSession.solo(track, car or build(), driver, Rules(laps, countdown_s=0.0))


def field(track, cars, rules):
    """A session of `(spec, driver)` pairs, in grid order."""
    entries = [Entry(str(slot), spec) for slot, (spec, _) in enumerate(cars)]
    return RaceSession(Race(track, entries, rules), [driver for _, driver in cars])


def run_out(session):
    """The race, once it is over."""
    session.run_to_end()
    return session.race


MANIFEST = """format = 1
name = "{name}"
{top}
[parts.{name}]
slot = "{slot}"
class = "diff:Mine"
{more}
"""
PART = """from racer.api import *


class Mine({base}):
    def update(self, signals, dt):
        {body}
"""


def write_plugin(
    parent,
    name="mine",
    body="return DiffCommand(lock=0.25, capacity_nm=10)",
    more="",
    top="",
    slot="differential",
):
    """A plugin whose one part has `body` as its update, from line 6 of diff.py."""
    folder = parent / name
    folder.mkdir(parents=True, exist_ok=True)
    manifest = MANIFEST.format(name=name, slot=slot, more=more, top=top)
    (folder / "plugin.toml").write_text(manifest, encoding="utf-8")
    (folder / "diff.py").write_text(PART.format(base=SLOTS[slot].base.__name__, body=body), encoding="utf-8")
    return folder


def cli(*arguments):
    """Run `racer` in this process."""
    return CliRunner().invoke(racer, [str(argument) for argument in arguments], catch_exceptions=False)


def cli_json(*arguments):
    result = cli(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refused(*arguments):
    """The one line with which a command refuses bad input."""
    result = cli(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr.splitlines()[-1]


def write_level(folder, name="sprint", length=40, **top):
    """A short straight stage in `folder`/levels, or with `top` any other level."""
    data = {"format": 1, "route": {"closed": False, "width_m": 20, "points": [[0, 0], [length, 0]]}} | top
    (folder / "levels").mkdir(parents=True, exist_ok=True)
    (folder / "levels" / f"{name}.toml").write_text(tomli_w.dumps(data), encoding="utf-8")


def write_car(folder, name="mine"):
    """A copy of the default car, in `folder`/cars."""
    (folder / "cars").mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(catalog().cars["wrc"], folder / "cars" / f"{name}.toml"))


@contextmanager
def disk_full():
    """Meanwhile no file can grow past a few bytes, so a save fails part way, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with redirect_stderr(io.StringIO()):
        resource.setrlimit(resource.RLIMIT_FSIZE, (16, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
