"""`racer check` on what hooks make, on the controller and motor slots, and its warnings."""

import json

import pytest

from racer.catalog.plugins.discovery import FolderPlugin
from racer.catalog.plugins.manifest import Manifest
from racer.check import content
from racer.files.toml_document import TomlDocument

from support.builders import catalog, cli, write_car, write_level, write_plugin

SOURCE = """import functools, logging, random, time
import numpy as np
from racer.api import *
{top}
class Mine(Differential):
    {inside}
    def update(self, signals, dt):
        {body}
        return DiffCommand(lock=0.5, capacity_nm=abs(x))
"""
HOOKS = """from pathlib import Path
from racer.api import *
class Made(Differential):
    def update(self, signals, dt):
        return DiffCommand(lock=0, capacity_nm=1 / 0)
@hookimpl
def {hook}():
    return [{made}]
"""
GAIN = "positions = ['center']\n[parts.mine.params.k]\ndefault=1\nmin=0\nmax=2"


@pytest.fixture(autouse=True)
def _no_driving(monkeypatch):
    monkeypatch.setattr("racer.check.content.TRIAL_S", 0)


def checked(folder):
    result = cli("check", folder, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == (not report["ok"])
    return report


def plugin_with(folder, top, inside, body):
    folder = write_plugin(folder, more=GAIN)
    (folder / "diff.py").write_text(SOURCE.format(top=top, inside=inside, body=body))
    return folder


def findings_of(folder):
    """The check of one plugin's parts, without loading a catalog for it."""
    findings, manifest = content.CheckReport("plugin"), Manifest(TomlDocument.read(folder / "plugin.toml"))
    content._plugin(catalog(), FolderPlugin(folder, manifest), findings)
    return findings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hook", "made", "words"),
    [
        ("racer_parts", "PartSpec(id='made', slot='differential', cls=Made)", "ZeroDivisionError"),
        ("racer_parts", "PartSpec(id='made', slot='engine', cls=Made)", "must subclass racer.api.Engine"),
        ("racer_parts", "PartSpec(id='mine', slot='differential', cls=Differential)", "already taken"),
        (
            "racer_parts",
            "PartSpec(id='a', slot='differential', cls=Made, params={'k': 1})",
            "declaration of a",
        ),
        ("racer_cars", "Path(__file__).parent / 'made/cars/mine.toml'", "wrc_activ"),
        ("racer_levels", "Path(__file__).parent / 'made/levels/sprint.toml'", "forrest"),
    ],
)
def test_what_a_hook_makes_is_checked(tmp_path, hook, made, words):
    folder = write_plugin(tmp_path, top="hooks = 'hooks'")
    (folder / "hooks.py").write_text(HOOKS.format(hook=hook, made=made))
    car = write_car(folder / "made")
    car.write_text(car.read_text().replace('"wrc_active"', '"wrc_activ"'))
    write_level(folder / "made", landscape="forrest")
    assert words in json.dumps(checked(folder)["faults"])


@pytest.mark.parametrize(
    "target", ["signals.throttle", "signals.wheels[2].slip", "signals.hull.z", "signals.channels['a.b']"]
)
def test_setting_a_signal_is_a_fault_at_its_line(tmp_path, target):
    (fault,) = findings_of(plugin_with(tmp_path, "", "", f"x = {target} = 0.0")).faults
    assert "read-only" in fault.message and fault.line == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "inside", "body", "words", "line"),
    [
        ("", "n = 0", "Mine.n += 1; x = 1", "Mine.n", 6),
        ("", "seen = []", "self.seen.append(dt); x = len(self.seen)", "Mine.seen", 6),
        ("last = 0", "", "global last; x, last = last, signals.speed", "global last", 4),
        ("S = {'v': 0}; C = {}", "", "x = S['v'] * C.setdefault(1, 2); S['v'] = signals.rpm", "global S", 4),
        ("C = {}", "", "x = C.setdefault('gain', self.params.k)", "global C", 4),
        ("R = random.Random(1)", "", "x = R.random()", "global R", 4),
        ("", "", "x = random.gauss(0, 1) if signals.speed > 80 else 0", "random module's global", 8),
        ("from numpy.random import normal", "", "x = normal()", "numpy's global", 8),
        ("", "def reset(self): self.r = random.Random()", "x = self.r.random()", "no seed", 6),
        ("", "def reset(self): self.r = np.random.default_rng()", "x = self.r.random()", "no seed", 6),
        ("", "", "x = time.perf_counter() % 1", "two runs on the same signals differ", 0),
    ],
)
def test_shared_state_and_unseeded_randomness_are_warned_of(tmp_path, top, inside, body, words, line):
    findings = findings_of(plugin_with(tmp_path, top, inside, body))
    (warning,) = findings.warnings
    assert not findings.faults and words in warning.message and warning.line == line
    assert "reset()" in warning.message or "self.random" in warning.message


@pytest.mark.parametrize(
    ("top", "inside", "body"),
    [
        ("T = np.ones(3); L = logging.getLogger('a')", "K = [1, 2]", "L.debug('a'); x = T[0] * self.K[1]"),
        ("C = {}", "", "x = C.setdefault(signals.speed, signals.speed * 2)"),
        ("f = functools.cache(abs)", "T = None", "Mine.T = Mine.T or [1, 2]; x = f(signals.rpm) * self.T[1]"),
        ("", "def reset(self): self.r = random.Random(3)", "x = self.r.random() + self.random.gauss(0, 1)"),
        (
            "",
            "def reset(self): self.r = np.random.default_rng(self.random.getrandbits(64))",
            "x = self.r.random()",
        ),
    ],
)
def test_constants_caches_and_seeded_generators_are_not(tmp_path, top, inside, body):
    findings = findings_of(plugin_with(tmp_path, top, inside, body))
    assert (findings.faults, findings.warnings) == ([], [])


def test_a_warning_is_shown_and_fails_nothing_even_for_a_draw_at_import(tmp_path):
    folder = plugin_with(tmp_path, "x = random.random()", "", "pass")
    report = checked(folder)
    assert report["ok"] and [warning["line"] for warning in report["warnings"]] == [4]
    assert "WARN   on loading: it uses the random module's global" in cli("check", folder).stdout


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return MotorCommand(torque_nm=1 / signals.shaft_speed if signals.speed else 0)", "shaft_speed=0]"),
        ("return MotorCommand(torque_nm=1 / (1 - signals.charge))", "charge=1]"),
        ("return MotorCommand(torque_nm=1 / (self.position != 'motor_rr'))", "in motor_rr"),
        ("return MotorCommand(torque_nm=0)\n    def on_rescue(self): self.heat *= 0.5", "on a rescue]"),
    ],
)
def test_a_motor_meets_extreme_shafts_charges_and_a_rescue(tmp_path, body, words):
    (fault,) = findings_of(write_plugin(tmp_path, body=body, slot="motor")).faults
    assert words in fault.message


def test_a_controller_runs_in_one_position_with_its_own_text_and_file(tmp_path):
    body = (
        "print(self.position); return ControllerCommand(torque_cut=float(self.params.a + self.params.b.text))"
    )
    params = (
        "[parts.mine.params]\na = {kind = 'text', default = '0.'}\nb = {kind = 'file', default = 'b.txt'}"
    )
    folder = write_plugin(tmp_path, body=body, more=params, slot="controller")
    (folder / "b.txt").write_text("5")
    result = cli("check", folder)
    assert result.exit_code == 0 and set(result.stderr.split()) == {"controller"}
