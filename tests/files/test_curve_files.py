import unicodedata

import pytest
from pytest import approx

from racer.catalog.catalog import Catalog
from racer.catalog.file_watch import stamp_files
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument

from support.builders import build, catalog, write_car, write_plugin

POINTS = [(0, 100), (2000, 250.5), (6000, 400)]
LUT = "0|100\n2000|250.5\n6000|400\n"
LB_FT = 0.45359237 * 9.80665 * 0.3048


def read(tmp_path, text, name="dyno.csv"):
    (tmp_path / name).write_bytes(text.encode())
    part = configure_part(catalog().part("table_engine"), raw={"torque_nm": str(tmp_path / name)})
    return part.values["torque_nm"].points


@pytest.mark.parametrize(
    "text",
    [
        LUT,
        "\ufeff6000|400\r\n\r\n0|100\r\n2000|250.5\r\n2000|250.5",
        "; made in 2019, v1.2 | by me\n# rpm|power\n0|100 ; idle\n2000|250.5 ; 1,5 bar\n6000|400;top\n",
        "// stage 2\n0|100 // idle\n;1000|999\n//1500|999\n2000|250.5 # spool\n  ; the end, 7\n6000|400\n",
        ";500|999\n0\t|\t100\n  2000 \t| 250.5\t\n6000\t|400\n",
        "0|100\n2000|250,5\n6000|400\n",
        "-3000|-60\n0|100\n2000|250.5\n6000|400\n",
        "-2000|-50.5\n2000|250.5\n6000|400\n",
    ],
)
def test_a_power_lut_as_modders_write_it(tmp_path, text):
    assert read(tmp_path, text, "power.lut") == POINTS


@pytest.mark.parametrize(("last", "rpm"), [("7000|0", 7000), ("6000|0", 6001)])
def test_a_last_row_of_no_torque_ends_the_curve(tmp_path, last, rpm):
    assert read(tmp_path, LUT + last, "power.lut") == [*POINTS, (rpm, 0)]


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("0,100\n2000,250.5\n6000,400", 1),
        ("Run 3\n\nDrehzahl;Drehmoment\n0;100\n;\n2000;250,5\n6000;400", 1),
        ("Nm,rpm\n100,0\n250.5,2000\n400,6000", 1),
        ("rpm,torque,power\n0,100,0\n2000,250.5,52\n6000,400,251", 1),
        ("Time,Power (kW),Torque (N·m),Engine Speed\n1,0,100,0\n2,52,250.5,2000\n3,251,400,6000", 1),
        ("RPM,HP,Torque (lb-ft)\n0,0,100\n2000,95,250.5\n6000,457,400", LB_FT),
        ("rpm,torque_ft_lbs\n0,100\n2000,250.5\n6000,400", LB_FT),
        ("speed,torque\n[rpm],[lbf.ft]\n0,100\n2000,250.5\n6000,400", LB_FT),
        ("Engine speed,Torque,Power\nrpm,lb-ft,hp\n0,100,0\n2000,250.5,95\n6000,400,457", LB_FT),
        ("My car\nrpm,lb-ft\n0,100\n2000,250.5\n6000,400", LB_FT),
        ("; rpm|lb-ft\n" + LUT, LB_FT),
        ("rpm;kgf m\n0;10\n2000;25,05\n6000;40", 0.980665),
    ],
)
def test_a_dyno_sheet_is_read_by_its_header_and_in_its_unit(tmp_path, text, scale):
    assert read(tmp_path, text) == [(rpm, approx(scale * nm)) for rpm, nm in POINTS]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rpm,hp\n1000,20\n2000,50", "line 1: 'hp' is power"),
        ("1000,100,14\n2000,200,56", "a header must say which is rpm"),
        ("rpm,torque 1,torque 2\n1000,100,110", "'torque 1' and 'torque 2' could both be"),
        ("rpm,torque (lb-in)\n1000,100", "the unit of 'torque (lb-in)' is not clear"),
        ("Torque in lb-ft\n1000,100\n2000,200", "the title mentions 'lb-ft'"),
        ("RPM,Torque,HP\n2626,300,150\n5252,320,320", "'HP' suggests lb-ft"),
        ("rpm,Nm\n1,100\n6.5,300", "6.5 rpm is too few"),
        ("500;80\n1.000;100\n2.000;200", "2 rpm is too few"),
        ("500;80,5\n1.000;100", "line 2: '1.000' has a point"),
        ("0|100\n1000|200\n1000|210", "line 3: rpm: 1000 is given twice, as 200 on line 2"),
        ("0|100\n1000|-5", "line 2: Nm: -5 is outside the range"),
        ("0|1O0 ; idle\n1000|200", "line 1: column 2: expected a plain number"),
        ("0|100\n1000|nan\n2000|5", "line 2"),
        ("rpm\n1000\n2000", "needs 2 columns"),
    ],
)
def test_a_doubtful_curve_is_refused_with_the_cause(tmp_path, text, words):
    with pytest.raises(InputError) as error:
        read(tmp_path, text)
    assert "dyno.csv" in str(error.value) and words in str(error.value)


def test_a_car_a_setup_a_manifest_and_a_flag_can_each_name_the_file(tmp_path):
    car = write_car(tmp_path)
    param = (
        '[parts.mine.params.t]\ndefault = "power.lut"\nmin = 0\nmax = 900\nx_label = "rpm"\ny_label = "Nm"'
    )
    plugin = write_plugin(tmp_path, more=param)
    for folder in (car.parent, plugin):
        (folder / "power.lut").write_text(LUT)
    engine = 'format = 1\n[parts.engine]\npart = "table_engine"\nparams.torque_nm = "power.lut"\n'
    setup = TomlDocument.from_text(engine, car.with_name("setup.toml"))
    car.write_text(
        engine + '[parts]\nthrottle.part = "linear"\ngearbox.part = "sequential"\nrear.part = "open"'
    )
    specs = [
        resolve_car(catalog(), car, ""),
        resolve_car(catalog(), "wrc", "", [setup]),
        build("engine=table_engine", f"engine.torque_nm={plugin / 'power.lut'}"),
    ]
    assert [one.parts["engine"].values["torque_nm"].points for one in specs] == [POINTS] * 3
    assert Catalog([plugin]).part("mine").params["t"].default.points == POINTS


def test_a_file_is_found_and_watched_however_its_name_is_spelt(tmp_path):
    lut = tmp_path / unicodedata.normalize("NFD", "Données/L'été.LUT")
    lut.parent.mkdir()
    lut.write_text(LUT)
    text = 'format = 1\n[parts.engine]\npart = "table_engine"\nparams.torque_nm = "données\\\\l\'été.lut"\n'
    (setup := tmp_path / "setup.toml").write_text(text, encoding="utf-8")
    engine = resolve_car(catalog(), "wrc", "", [TomlDocument.read(setup)]).parts["engine"]
    assert engine.values["torque_nm"].points == POINTS
    before = stamp_files([setup])
    lut.write_text(LUT + "7000|0\n")
    assert stamp_files([setup]) != before
