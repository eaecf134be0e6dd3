import pytest

from racer.catalog.resolve_car import resolve_car
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument

from support.builders import build, catalog

CAR = 'format = 1\n[parts]\nengine = "table_engine"\nthrottle = "linear"\ngearbox = "sequential"\n'


@pytest.mark.parametrize(
    ("surface", "split"), [("tarmac", 0.37), ("wet", 0.37), ("gravel", 0.48), ("snow", 0.48)]
)
def test_the_preset_follows_the_surface(surface, split):
    assert build(surface=surface).parts["center"].values["split"] == split


def test_a_setting_keeps_the_preset_and_a_fit_starts_afresh():
    assert build("center.min_lock=0,5").parts["center"].values["split"] == 0.37
    assert build("Centre=WRC_Active").parts["center"].values["split"] == 0.48
    assert build("center=wrc_active:tarmac", surface="gravel").parts["center"].values["split"] == 0.37


def test_later_setups_win():
    first = TomlDocument({"body": {"mass_kg": 900, "brake_bias": 0.6}, "parts": {"rear": "spool"}})
    car = resolve_car(catalog(), "wrc", "tarmac", [first, TomlDocument({"body": {"mass_kg": 1000}})])
    assert (car.body.mass_kg, car.body.brake_bias, car.body.front_weight) == (1000, 0.6, 0.6)
    assert car.parts["rear"].spec.id == "spool"


def test_a_curve_can_be_a_file_beside_the_car(tmp_path):
    (tmp_path / "dyno.csv").write_text("rpm;Nm\n6000;300,5\n1000;100\n")
    text = CAR.replace('"table_engine"', '{part = "table_engine", params.torque_nm = "dyno.csv"}')
    (tmp_path / "car.toml").write_text(text + 'rear = "open"')
    curve = resolve_car(catalog(), tmp_path / "car.toml", "tarmac").parts["engine"].values["torque_nm"]
    assert curve.points == [(1000, 100), (6000, 300.5)]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (
            'center = "wrc_activ"',
            "line 6: parts.center.part: unknown part 'wrc_activ'; did you mean 'wrc_active'?",
        ),
        ('front = "split_shaft"', "'split_shaft' fits only center, not front"),
        ('front = "open"\nrear = "open"', "needs a center to drive both axles"),
        ('center = "open"\n[body]\nmass_kg = 9', "line 8: body.mass_kg: 9 is outside the range 400 to 4000"),
        ('center = "open"\n[body]\nmass_kg = true', "expected a number, not true"),
        (
            '[parts.center]\npart = "open"\nparams.split = 2',
            "line 8: parts.center.params.split: 2 is outside",
        ),
    ],
)
def test_a_bad_car_is_refused_with_its_line(tmp_path, more, words):
    (tmp_path / "car.toml").write_text(CAR + more)
    with pytest.raises(InputError) as error:
        resolve_car(catalog(), tmp_path / "car.toml", "tarmac")
    assert words in str(error.value)
