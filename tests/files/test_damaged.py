"""Whatever is done to a file, it loads and runs, or is refused with its name."""

import copy
import math
import shutil
import tomllib

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from racer.catalog.plugins.discovery import FolderPlugin
from racer.catalog.plugins.manifest import Manifest
from racer.catalog.resolve_car import configure_part
from racer.check.content import trial_race
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.game.preferences.settings import Settings
from racer.track.level import Level

from support.builders import catalog, level

LEVEL = """format = 1
landscape = "alpine"
laps = 2
patches = [
    {surface = "ice", center = [5, 0], radius_m = 4},
    {surface = "mud", points = [[0, 5], [9, 5], [9, 9]]},
    {surface = "wet", at_m = 5, to_m = 30, width_m = 3, taper = true},
]
areas = [{kind = "water", points = [[0, 30], [40, 30]], width_m = 5}]
heights = [{shape = "ramp", at_m = 20, height_m = 1, length_m = 8}]
barriers = [{points = [[30, 3], [40, 3]]}]
props = [{kind = "rock", at = [50, 4]}, {kind = "cone", at_m = 9, to_m = 20, count = 3}]
[route]
width_m = 10
points = [[0, 0], {x = 60, y = 0, height_m = 2, bank_deg = 5}, [90, 40], [50, 70], [-30, 40]]
branches.joker = {points = [[60, 0], [110, 10], [90, 40]], compulsory = true}
"""
SETUP = """format = 1
body = {mass_kg = 1300}
tyres = {kind = "studded"}
[parts.engine]
part = "table_engine"
params = {torque_nm = [[0, 100], [5000, 300]], anti_lag = 0.5}
[parts.center.params]
min_lock = 0.2
"""
SETTINGS = 'format = 1\nunits = "mph"\nvolume = 5\nkeys.brake = ["k"]\nlast = {opponents = 2}\n'
LUT = "; rpm|Nm\n-500|0\n0|100 ; idle\n2000|250.5\n6000|400\n"
CSV = 'Run 3\nrpm;"Torque (lb-ft)";hp\n1000;100,5;19\n2000;200;76\n'
TRACK = level(route={"closed": False, "points": [[0, 0], [40, 0]]})

NUMBERS = [0, -1, 1, 2, 0.001, 1e-300, 30, 200, 5000, -200_000, 1e9, 1e308, 10**30, math.nan, -math.inf]
OTHERS = [True, "", "x", "é\0", "a.csv", "../a.lut", "a:b", [], {}, [[]], [0, 0], [[0, 0], [0, 0]], {"x": 1}]
ODD = st.sampled_from([*NUMBERS, *OTHERS])
SCRAPS = st.sampled_from(
    [b"", b"\xff", b"\0", b"nan", b"9" * 400, *(bytes([c]) for c in b"\n\"'[]{},.;|#=-0e\\")]
)


def slots(box):
    for key in range(len(box)) if isinstance(box, list) else box:
        yield box, key
        if isinstance(box[key], list | dict):
            yield from slots(box[key])


@st.composite
def scratched(draw, text):
    raw = text.encode()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(raw)))
        raw = raw[:at] + draw(SCRAPS) + raw[at + draw(st.sampled_from([0, 1, 5, len(raw)])) :]
    return raw


@st.composite
def altered(draw, text):
    """Still TOML, but with a value dropped, swapped for another of the file's own, or made odd."""
    data = tomllib.loads(text)
    for _ in range(draw(st.integers(1, 2))):
        places = list(slots(data))[1:]
        box, key = draw(st.sampled_from(places))
        alike = [other[name] for other, name in places if type(other[name]) is type(box[key])]
        value = draw(st.one_of(st.sampled_from(alike), ODD, st.none()))
        if value is None:
            del box[key]
        else:
            box[key] = copy.deepcopy(value)
    return tomli_w.dumps(data).encode()


def drive(**choices):
    session = trial_race(catalog(), **choices)
    for _ in range(30):
        session.step()
    car = session.race.competitors[0].vehicle
    assert math.isfinite(car.x + car.y + car.z) and not session.race.faults


def load_curve(path):
    part = configure_part(catalog().part("table_engine"), raw={"torque_nm": str(path)})
    assert all(0 <= nm <= 2000 for nm in part.values["torque_nm"].ys)


def load_manifest(path):
    plugin = FolderPlugin(path.parent, Manifest(TomlDocument.read(path)))
    plugin.package.forget()
    assert all(configure_part(part).values.keys() == part.params.keys() for part in plugin.parts)


ENGINES = catalog().part("table_engine").source
KINDS = {
    "level.toml": (LEVEL, lambda path: drive(level=Level.read(path))),
    "car.toml": (catalog().cars["wrc"].read_text(), lambda path: drive(level=TRACK, car=str(path))),
    "setup.toml": (SETUP, lambda path: drive(level=TRACK, setups=[TomlDocument.read(path)])),
    "settings.toml": (SETTINGS, lambda path: TomlDocument.read(path).parse(Settings).bindings),
    "plugin.toml": (ENGINES.read_text(), load_manifest),
    "power.lut": (LUT, load_curve),
    "dyno.csv": (CSV, load_curve),
}


@pytest.mark.long
@pytest.mark.parametrize("name", KINDS)
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path, name):
    text, load = KINDS[name]
    path = shutil.copytree(ENGINES.parent, tmp_path / "engines") / name
    path.write_text(text, encoding="utf-8")
    load(path)

    @settings(max_examples=120)
    @given(st.one_of(altered(text), scratched(text)) if name.endswith(".toml") else scratched(text))
    def check(raw):
        path.write_bytes(raw)
        try:
            load(path)
        except InputError as error:
            assert error.file == path and str(error).isprintable() and len(error.problem) < 500

    check()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("a" + ".a" * 100_000 + " = 1", "line 2: values are nested deeper"),
        ("x = {a" + '."a"' * 100_000 + " = 1}", "line 2: values are nested deeper"),
        ("laps = 0x" + "f" * 9000, "line 2: a number has too many digits"),
        ('name = "curves\\power.lut"', "write / between folders"),
    ],
    ids=lambda value: value[:12],
)
def test_text_that_would_choke_the_parser_is_refused(tmp_path, line, words):
    with pytest.raises(InputError, match=words):
        TomlDocument.from_text(f"format = 1\n{line}\n", tmp_path / "bad.toml")
