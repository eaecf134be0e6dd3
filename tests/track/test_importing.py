"""The files here are made up, with the quirks of real ones."""

import json
import math
import tomllib
from pathlib import Path
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.race.ai.driver import AiDriver
from racer.track.importing.detect_format import read_routes
from racer.track.importing.importer import ImportOptions, import_route
from racer.track.importing.source import ImportedRoute, projected
from racer.track.level import Level

from support.builders import cli, cli_json, refused, run_out, solo
from support.track_files import degrees_of

RADIUS = 100.0
CIRCLE = [(RADIUS * math.cos(math.tau * n / 90), RADIUS * math.sin(math.tau * n / 90)) for n in range(90)]
ROUND = math.tau * RADIUS


def rows(points, form="{},{}", head=""):
    return head + "\n".join(form.format(*point) for point in points)


def gpx(*routes, tag="trk"):
    def one(name, points):
        body = "".join(
            f'<{tag}pt lon="{p[0]}" lat="{p[1]}">{f"<ele>{p[2]}</ele>" if p[2:] else ""}</{tag}pt>\n'
            for p in points
        )
        return f"<{tag}><name>{name}</name>{f'<trkseg>{body}</trkseg>' if tag == 'trk' else body}</{tag}>"

    body = "".join(one(*route) for route in routes)
    return f'<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>'


def feature(kind, coordinates, **more):
    return {
        "type": "Feature",
        "properties": {"Name": "Ring"},
        "geometry": {"type": kind, "coordinates": coordinates},
    } | more


@pytest.fixture
def imported(tmp_path):
    def run(text, *flags, name="träck.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        report = cli_json("import-track", tmp_path / name, "-o", tmp_path / "out.toml", *flags)
        level = Level.read(tmp_path / "out.toml")
        assert (report["length_m"], report["closed"]) == (
            approx(level.route.length, abs=0.06),
            level.route.closed,
        )
        return level, " ".join(report["changes"])

    return run


def made(points, **options):
    data, changes, *_ = import_route(
        ImportedRoute("test", np.array(points, float), False), Path("test"), ImportOptions(**options)
    )
    return Level(TomlDocument(data)), " ".join(changes)


def is_driven(level):
    competitor = run_out(solo(level, AiDriver())).competitors[0]
    return competitor.finish_time is not None and competitor.rescues == 0


EARTH = degrees_of(CIRCLE)
HALVES = [EARTH[45:] + EARTH[:1], EARTH[:46][::-1]]
FORMS = {
    "bare": rows(CIRCLE),
    "first point repeated": rows([*CIRCLE, CIRCLE[0]], head="x,y\n"),
    "commented header": rows(CIRCLE, "{}, {}, 6, 6", "# x_m, y_m, w_tr_right_m, w_tr_left_m\n"),
    "race line": rows(CIRCLE, "1;{};{};0.1;9", "# an id\n# another\n# s_m; x_m; y_m; psi_rad; vx_mps\n"),
    "German": rows(CIRCLE, "{};{}\n", "Meine Strecke\nX;Y\n")
    .replace(".", ",")
    .replace("\n", "\r\n")
    .encode("utf-8-sig"),
    "UTF-16": rows(CIRCLE, "{}\t{}", "x\ty\n").encode("utf-16"),
    "feet": rows([(x / 0.3048, y / 0.3048) for x, y in CIRCLE], head="X (ft),Y (ft)\n"),
    "far origin": rows([(x + 512_000, y + 5_400_000) for x, y in CIRCLE], head="easting,northing\n"),
    "numbered": rows([(n, *point) for n, point in enumerate(CIRCLE, 1)], "{},{},{}"),
    "latitude first": rows(EARTH, "{1},{0}", "Latitude,Longitude\n"),
    "track": gpx(("a", EARTH)),
    "route": "\n " + gpx(("a", EARTH), tag="rte"),
    "two segments": gpx(("a", EARTH)).replace("</trkpt>\n", "</trkpt></trkseg><trkseg>", 1),
    "date line": gpx(("a", degrees_of(CIRCLE, 180))),
    "three laps": gpx(("a", EARTH * 3 + EARTH[:9])),
    "bad fixes": gpx(
        ("a", [(0, 0), *EARTH[:30], (0, 0), *EARTH[30:60], EARTH[59], (7.1, 45.1), *EARTH[60:]])
    ),
    "line": json.dumps(
        {"type": "FeatureCollection", "features": [feature("Point", EARTH[0]), feature("LineString", EARTH)]}
    ),
    "polygon": json.dumps(feature("Polygon", [[*EARTH, EARTH[0]]])),
    "pieces": json.dumps(feature("MultiLineString", HALVES)),
    "ways": json.dumps([feature("LineString", half) for half in HALVES]),
    "projected": json.dumps(feature("LineString", CIRCLE, crs={"properties": {"name": "EPSG:25832"}})),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_circle(imported, form):
    road = imported(FORMS[form])[0].route.road
    assert road.closed and road.length == approx(ROUND, rel=0.003)
    assert road.curvature == approx(np.full(road.count, 1 / RADIUS), rel=0.2)


def test_distances_on_the_earth_against_a_degree_of_the_equator_and_of_a_meridian():
    east, north = (projected(np.array([[0.0, 0], [0, 0], end])) for end in ([1, 0], [0, 1]))
    assert east[2] == approx([111_319.5, 0], abs=3) and north[2] == approx([0, 110_574.4], abs=3)


def test_left_and_right_widths_keep_their_sides_and_swap_when_reversed(imported):
    text = rows(CIRCLE, "{},{},4,7", "# x_m,y_m,w_tr_right_m,w_tr_left_m\n")
    roads = [imported(text, *flags)[0].route.road for flags in ((), ("--reverse",))]
    assert [(r.lefts[9], r.rights[9], np.sign(r.curvature[9])) for r in roads] == [
        approx((7, 4, 1)),
        approx((4, 7, -1)),
    ]


def test_a_models_track_asks_for_a_scale_that_then_works(imported, tmp_path):
    (tmp_path / "a.csv").write_text(text := rows([(x / 10, y / 10) for x, y in CIRCLE], "{},{},1.1,1.1"))
    message = refused("import-track", tmp_path / "a.csv")
    assert "too small for a car" in message and "2.2 m wide" in message
    scale = float(message.rpartition("--scale ")[2])
    assert imported(text, "--scale", scale)[0].route.length == approx(ROUND * scale / 10, rel=0.003)


def test_several_routes_are_listed_and_chosen_by_name_or_number(imported, tmp_path):
    lines = [degrees_of([(0, 0), (metres, 0)]) for metres in (400, 900, 1500)]
    (tmp_path / "a.gpx").write_text(
        text := gpx(*zip(("SS 1", "SS 3/6", "SS 1"), lines, strict=True), tag="rte")
    )
    assert "'SS 1' (0.4 km), 'SS 3/6' (0.9 km), 'SS 1 (2)' (1.5 km)" in refused(
        "import-track", tmp_path / "a.gpx"
    )
    assert [round(imported(text, "--name", name)[0].route.length) for name in ("ss1", "SS 3/6", "3")] == [
        400,
        900,
        1500,
    ]
    report = cli_json("import-track", tmp_path / "a.gpx", "--name=SS 3/6")
    assert Path(report["file"]).name == "ss_3_6.toml" and cli_json("check", report["file"])["ok"]


def test_a_sparse_line_is_rounded_without_overshoot():
    corners = [(0, 0), (1000, 0), (1010, 12), (1500, 800), (1500, 830), (900, 900)]
    road = made(corners)[0].route.road
    on_route = (road.s >= 0) & (road.s <= road.length)
    assert (
        not road.closed
        and shapely.distance(shapely.LineString(corners), shapely.points(road.x, road.y)[on_route]).max() < 4
    )


HAIRPIN = [
    (-200, 0),
    *((4.5 * math.sin(a), 4.5 - 4.5 * math.cos(a)) for a in np.linspace(0, math.pi, 5)),
    (-200, 9),
    (-300, 120),
    (-400, 240),
]
EIGHT = [
    (200 * math.sin(t), 90 * math.sin(2 * t)) for t in np.linspace(0.5, 0.5 + math.tau, 80, endpoint=False)
]
AWKWARD = {
    "hairpin": (HAIRPIN, "Eased 1 corner"),
    "side by side": (
        [(0, 0), (300, 0), (330, 30), (300, 60), (250, 11), (50, 11), (0, 90), (-200, 90)],
        "away from itself",
    ),
    "crossing": (EIGHT, "meets itself in 1 place"),
    "dead end": ([(0, 0), (250, 0), (0, 0.01)], "Eased"),
    "spur": ([(0, 0), (200, 0), (200, 150), (200, 0), (400, 0)], "Eased"),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", AWKWARD)
def test_an_awkward_road_keeps_its_length_has_no_barrier_on_it_and_is_driven(case):
    points, said = AWKWARD[case]
    level, changes = made(points)
    road = level.route.road
    assert said in changes and 1 / np.abs(road.curvature).max() > 8
    assert road.length == approx(shapely.LineString(points + points[: road.closed]).length, rel=0.03)
    walls = shapely.multilinestrings([shapely.LineString(barrier.points) for barrier in level.barriers])
    assert (shapely.distance(walls, shapely.points(road.x, road.y)) > road.left + 1).all() and is_driven(
        level
    )


def test_a_wandering_receiver_gives_a_smooth_road_and_a_bridge_becomes_a_level_crossing(imported):
    random, fine = Random(1), shapely.get_coordinates(shapely.segmentize(shapely.LinearRing(EIGHT), 4))
    noisy = [(x + random.gauss(0, 0.4), y + random.gauss(0, 0.4)) for x, y in fine]
    waiting = [(fine[0][0] + random.gauss(0, 1.5), fine[0][1] + random.gauss(0, 1.5)) for _ in range(40)]
    heights = [600] * 40 + [
        604 - 4 * math.cos(math.tau * n / len(fine)) + random.gauss(0, 2) for n in range(len(fine))
    ]
    level, _ = imported(
        gpx(("a", [(*p, h) for p, h in zip(degrees_of(waiting + noisy), heights, strict=True)]))
    )
    road = level.route.road
    assert road.closed and road.length == approx(shapely.LinearRing(EIGHT).length, rel=0.03)
    middle = np.hypot(road.x - road.x.mean(), road.y - road.y.mean()) < 4
    assert (
        np.ptp(road.height[middle]) < 1 < np.ptp(road.height)
        and np.abs(road.grade).max() < 0.17
        and is_driven(level)
    )


def test_a_level_that_is_replaced_is_kept_and_the_source_never_is(imported, tmp_path):
    (tmp_path / "out.toml").write_text("# mine")
    imported(FORMS["bare"]), imported(FORMS["bare"], "--name", "träck")
    assert [path.read_text() for path in tmp_path.glob("*.bak")] == ["# mine"]
    assert "would overwrite" in refused("import-track", tmp_path / "träck.txt", "-o", tmp_path / "träck.txt")


def test_a_routes_name_stays_text(tmp_path, home):
    (tmp_path / "a.json").write_text(
        json.dumps(feature("LineString", EARTH, properties={"name": '../\x1b[2J"con"\n'}))
    )
    assert "\x1b" not in cli("import-track", tmp_path / "a.json").stdout
    (path,) = (home / "levels").iterdir()
    assert tomllib.loads(path.read_text())["name"] == '../\\x1b[2J"con"'


BOMB = (
    '<!DOCTYPE gpx [<!ENTITY a0 "ha">'
    + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    + "]><gpx>&a12;</gpx>"
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "XML entities"),
        ('<!DOCTYPE gpx [<!ENTITY e SYSTEM "other.txt">]><gpx>&e;</gpx>', "XML entities"),
        ("<gpx>" + "<a>" * 100_000, "levels of nesting"),
        ("<svg></svg>", "export it as GPX"),
        ('<gpx>\n<rte><rtept lat="nan" lon="1"/></rte></gpx>', "line 2: expected a plain number"),
        (
            '<gpx>\n<rte><rtept LAT="1" lon="1"/>\n<rtept lat="4_5" lon="1"/></rte></gpx>',
            "line 3: expected a",
        ),
        (gpx(("a", EARTH))[:900], "not valid XML"),
        (gpx(("a", [(0, 0), (100, 0)])), "over the limit"),
        ("x,y\n0,0\n1000000000,0\n0,1000000000", "over the limit of 490 km"),
        ("x,y\n0,0\n1e308,0\n-1e308,5", "over the limit of 490 km"),
        ("x,y\n0,0\n100,nan\n200,0", "line 3: y"),
        (rows(EARTH), "look like degrees"),
        (rows(CIRCLE, "{},{},-3"), "add a header"),
        (rows(CIRCLE, head="a,b\n"), "needs columns x and y"),
        (rows(CIRCLE, "{},{},12 m", "x,y,width\n"), "width: this column holds no plain numbers"),
        ("5,5\n5,5\n5,5", "in one place"),
        ('{"type": "LineString", "coordinates": [[0, 0], [NaN, 1]]}', "NaN"),
        ('{"type": "LineString", "coordinates": [[0, 0], [1e999, 1]]}', "expected a position"),
        ('{"type": "LineString", "coordinates": [[35, 139], [35.1, 139]]}', "other way round"),
        ('{"type": "Point", "coordinates": [0, 0]}', "no line"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(21),
)
def test_a_bad_file_is_refused_by_its_cause(tmp_path, text, cause):
    (tmp_path / "a").write_text(text)
    assert cause in refused("import-track", tmp_path / "a", "-o", tmp_path / "out.toml")
    assert not (tmp_path / "out.toml").exists()


@pytest.mark.slow
@settings(max_examples=150)
@given(st.sampled_from(["commented header", "track", "line", "pieces"]), st.data())
def test_a_damaged_file_imports_or_is_refused(tmp_path, form, data):
    text = FORMS[form]
    at = data.draw(st.integers(0, 160) | st.integers(0, len(text)))
    junk = data.draw(
        st.sampled_from(["", "-", "e9", "9", ",", "\n", "[", "]", '"', "<", "null", "\0", "é", "{}"])
    )
    (tmp_path / "a").write_text(
        text[:at] + junk + text[at + data.draw(st.sampled_from([0, 1, 7, 10**6])) :], encoding="utf-8"
    )
    try:
        data, *_ = import_route(read_routes(tmp_path / "a")[0], tmp_path / "a", ImportOptions())
    except InputError as error:
        assert error.file == tmp_path / "a"
    else:
        assert Level(TomlDocument(data)).route.length > 50


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=2, max_size=7),
    st.sampled_from([None, True, False]),
)
def test_any_scribble_becomes_a_road_with_no_tight_corner_or_is_refused(cells, closed):
    try:
        level, _ = made([(60 * x, 60 * y) for x, y in cells], closed=closed)
    except InputError as error:
        assert error.file is not None
    else:
        assert 1 / max(1e-9, np.abs(level.route.road.curvature).max()) > 6
