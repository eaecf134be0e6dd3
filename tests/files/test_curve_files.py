import unicodedata
from random import Random

import pytest
from pytest import approx

from racer.catalog.catalog import Catalog
from racer.catalog.file_watch import stamp_files
from racer.catalog.resolve_car import configure_part, resolve_car
from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument

from support.builders import build, catalog, cli_json, write_car, write_plugin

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
        ("RPM,Torque,HP\n2626,300,130\n5252,320,275", "too low in Nm for 'HP'"),
        ("rpm,Nm\n1,100\n6.5,300", "6.5 rpm is too few"),
        ("500;80\n1.000;100\n2.000;200", "2 rpm is too few"),
        ("500;80,5\n1.000;100", "line 2: column 1: '1.000' has a point"),
        (
            "0|100\n1000|200\n1000|210",
            "line 3: rpm: 1000 is given twice, with different values here and on line 2",
        ),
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


def dyno_log(header="Time, (Rig) Humidity, (Rig) Engine RPM, (Rig) Power, (Rig) Torque"):
    rows = (f"{n}, 30, {n / 2}, {190 * 500 * n / 5252:.1f}, 190" for n in range(4, 14))
    return "\n".join([header, "0, , , , ", *rows])


def test_a_dyno_log_in_thousands_of_rpm_is_asked_to_say_so_and_then_read(tmp_path):
    with pytest.raises(InputError, match="'rpm x1000'"):
        read(tmp_path, dyno_log())
    named = dyno_log("Time, (Rig) Humidity, (Rig) Engine RPM x1000, (Rig) Power, (Rig) Torque")
    assert read(tmp_path, named) == [(500 * n, approx(257.6, abs=0.05)) for n in range(4, 14)]


@pytest.mark.parametrize(
    ("power", "watts", "nm"),
    [
        ("HP", 745.7, LB_FT),
        ("kW", 1000, LB_FT),
        ("Power", 745.7, LB_FT),
        ("PS", 735.5, 9.80665),
        ("HP", 745.7, 1),
    ],
)
def test_a_power_column_proves_the_unit_of_the_torque(tmp_path, power, watts, nm):
    points = [(2000, 200), (4000, 285), (6000, 240)]
    rows = [f"{rpm},{torque * rpm * 0.10472 / watts:.1f},{torque / nm:.2f}" for rpm, torque in points]
    curve = read(tmp_path, "\n".join([f"RPM,{power},Torque", *rows]))
    assert curve == [approx(point, abs=0.1) for point in points]


def test_rows_that_fall_at_the_top_speed_are_the_rev_limiter(tmp_path):
    assert read(tmp_path, LUT + "6000|350\n6000|310") == [*POINTS, (6001, 310)]


def test_a_curve_from_rest_in_small_steps(tmp_path):
    points = [(rpm, 300) for rpm in range(0, 8000, 10)]
    assert read(tmp_path, "rpm,Nm\n" + "\n".join(f"{rpm},{nm}" for rpm, nm in points)) == points


def test_a_log_of_idle_a_warm_up_a_pull_and_coasting_gives_the_pull(tmp_path, capsys):
    def full(rpm):
        return 300 - ((rpm - 4500) / 300) ** 2

    random = Random(1)
    samples = [(900, 5)] * 300 + [(rpm, 60) for rpm in range(900, 4000, 5)]
    samples += [(rpm, -30) for rpm in range(4000, 2000, -5)] + [(2000, 20)] * 50
    samples += [(rpm, full(rpm)) for rpm in range(2000, 7000, 2)] + [(7010, 40)]
    samples += [(rpm, -40) for rpm in range(7000, 900, -5)]
    rows = (
        f"{n / 50},{rpm + random.gauss(0, 8):.0f},{nm + random.gauss(0, 4):.1f},{nm / LB_FT:.1f},n/a"
        for n, (rpm, nm) in enumerate(samples)
    )
    points = read(tmp_path, "\n".join(["Time (s),RPM,Torque (Nm),Torque (lb-ft),AFR", *rows]))
    assert (points[0][0], points[-1][0]) == approx((2000, 7000), abs=80)
    assert [nm for _, nm in points] == approx([full(rpm) for rpm, _ in points], abs=8)
    assert "the pull on lines" in capsys.readouterr().err


JBEAM = """// An engine, with "torque":[[1, 2]] in a comment
{"my_engine": {"information": {"url": "http://example.com/*"}
"mainEngine": {
    "torqueModIntake":[["rpm", "torque"], [0, -5]],
    "torque":[
        ["rpm", "torque"]
        [0, 0], /* [500, 999],
        */ [1000 150]
        [4000, 300.0,], // the peak
        [7000, 2.5e2],
    ],
}}}"""


def test_a_jbeam_is_loose_json(tmp_path):
    assert read(tmp_path, JBEAM, "engine.jbeam") == [(0, 0), (1000, 150), (4000, 300), (7000, 250)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (JBEAM.replace("300.0", '"$=$boost*300"'), "line 9: expected a row such as"),
        (JBEAM.replace("300.0", "300,5"), "line 9: expected a row such as"),
        (JBEAM.replace("300.0", "3000"), "line 9: Nm: 3000 is outside"),
        (JBEAM.partition("[7000")[0], "no closing ]"),
        ('{"body": {}}', 'no "torque" table'),
    ],
    ids=range(5),
)
def test_a_bad_jbeam_is_refused_at_its_line(tmp_path, text, words):
    with pytest.raises(InputError) as error:
        read(tmp_path, text, "engine.jbeam")
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("points", "limit", "said"),
    [
        ([[0, 100], [1000, 200], [3000, 300], [4500, 240], [5500, 0]], 4875, "down to half at 4875 rpm"),
        ([[1000, 250], [2500, 400], [4200, 300]], 4200, "ends at 4200 rpm"),
        ([[1000, 100], [3000, 300]], 7500, "300 Nm are held"),
        ([[0, 110], [4000, 390], [8500, 0]], 7500, ""),
        ([[0, 400]], 7500, ""),
    ],
)
def test_a_low_revving_curve_lowers_the_rev_limit_with_a_warning(points, limit, said, capsys):
    spec = build(f"engine.torque_nm={points}")
    warning = capsys.readouterr().err
    assert spec.rev_limit_rpm == limit and said in warning and ("rev limit is 7500" in warning) == bool(said)


def test_a_low_revving_car_changes_up(tmp_path):
    (lut := tmp_path / "low.lut").write_text("0|100\n1000|200\n3000|300\n4500|240\n5500|0")
    assert cli_json("lab", "run", "launch", f"--set=engine.torque_nm={lut}")["metrics"]["time_100_kmh_s"] < 8
