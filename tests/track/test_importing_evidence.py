"""What a file says beats a guess, and an ambiguous file is refused."""

import json
import time

import numpy as np
import pytest
import shapely
from pytest import approx

from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.track.generation import polyline
from racer.track.importing.detect_format import choose_route, read_routes
from racer.track.importing.file_limits import MAX_POINTS
from racer.track.importing.importer import ImportOptions, import_route
from racer.track.level import Level

from support.builders import cli_json, refused
from support.track_files import OVAL, degrees_of, gpx, kml, left_of, line_string

EGG = OVAL + np.column_stack([np.zeros(len(OVAL)), OVAL[:, 0] ** 2 / 900 + OVAL[:, 0] / 5])
"""An anticlockwise circuit with no symmetry, so that a mirrored copy does not match it."""
RING = np.vstack([EGG, EGG[:1]])
BACK = [(300, 120), (300, 320), (-300, 320), (-300, 120)]
FRONT = [(-300, 120), (-300, 0), (300, 0), (300, 120)]
CHICANE = [(-50, 0), (-15, -2), (-5, -32), (30, -28), (70, 0)]


@pytest.fixture
def imported(tmp_path):
    def run(content, name=None, **options):
        path = tmp_path / "track"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_route(choose_route(read_routes(path), name, path), path, ImportOptions(**options))

    return run


def assert_follows(result, line, closed=True, start=None):
    """Check that the level runs along `line`, in its direction, wherever the level's origin is."""
    route = Level(TomlDocument(result.data)).route
    road = route.road
    driven = np.column_stack([road.x, road.y])[(road.s >= 0) & (road.s <= route.length)]
    wanted = polyline.evened(np.array(line, float), closed)
    driven += wanted.mean(axis=0) - driven.mean(axis=0)
    assert route.closed == closed
    assert shapely.hausdorff_distance(shapely.LineString(driven), shapely.LineString(wanted)) < 10
    assert route.length == approx(polyline.length(wanted, closed), rel=0.02)
    assert shapely.LinearRing(driven).is_ccw == shapely.LinearRing(wanted).is_ccw
    if start is not None:
        assert driven[0] == approx(start, abs=8)


def table(head, *columns):
    return "\n".join([head, *(",".join(map(str, row)) for row in np.column_stack(columns))])


def positions(line):
    dense = shapely.get_coordinates(shapely.segmentize(shapely.LineString(line), 20))
    return [{"lon": lon, "lat": lat} for lon, lat in degrees_of(dense)]


def raceways(*ways):
    """An Overpass reply, from pairs of a line and its name."""
    elements = []
    for number, (line, name) in enumerate(ways):
        tags = {"highway": "raceway", "oneway": "yes", "name": name}
        elements.append({"type": "way", "id": number, "geometry": positions(line), "tags": tags})
    return json.dumps({"elements": elements})


def relation(members, kind="circuit", more=()):
    """An Overpass reply with one relation, from pairs of a line and its role."""
    ways = [
        {"type": "way", "ref": number, "role": role, "geometry": positions(line)}
        for number, (line, role) in enumerate(members)
    ]
    tags = {"type": kind, "name": "Park"}
    return json.dumps({"elements": [{"type": "relation", "id": 1, "tags": tags, "members": [*ways, *more]}]})


def vbo(line, sections=""):
    rows = [f"009 {lat * 60:+012.5f} {-lon * 60:+012.5f} +00100.0" for lon, lat in degrees_of(line)]
    head = f"File created on 01/01/2020\n\n[header]\nsatellites\n{sections}\n[column names]\n"
    return "\r\n".join([head + "sats lat long height\n\n[data]", "000 +0.0 +0.0 +0.0", *rows, "009 +027"])


def osm_relation():
    members = ""
    for number, half in enumerate((RING[:61], RING[60:])):
        nodes = "".join(f'<nd lon="{lon}" lat="{lat}"/>' for lon, lat in degrees_of(half))
        members += f'<member type="way" ref="{number}" role="">{nodes}</member>'
    return f'<osm><relation id="9">{members}<tag k="type" v="circuit"/></relation></osm>'


def with_marks(shape):
    across = 8 * left_of(EGG)
    marks = [("", line_string([EGG[n] - across[n], EGG[n] + across[n]], tag=shape)) for n in range(5, 115, 4)]
    laps = np.tile(EGG, (3, 1)) + np.random.default_rng(1).normal(0, 0.3, (360, 2))
    return kml(*marks, ("Driven", line_string(laps)))


THIRDS = (RING[:41], RING[40:81], RING[80:])
LAP_M = polyline.distances(EGG, False)
FORMS = {
    "vbo": vbo(np.tile(EGG, (2, 1))),
    "route relation": relation([(third, "") for third in THIRDS], "route"),
    "backward roles": relation([(THIRDS[0], "forward"), *((part[::-1], "backward") for part in THIRDS[1:])]),
    "points inside members": osm_relation(),
    "kml with only commas": kml(("a", line_string(RING, "{}, {}, 0, "))),
    "kml with only spaces": kml(("a", line_string(RING, "{}  {}  0  "))),
    "kml with only spaces and no heights": kml(("a", line_string(EGG, "{} {} "))),
    "outlines as marks": with_marks("LinearRing"),
    "lines as marks": with_marks("LineString"),
    "a distance that restarts": table("x,y,distance", np.tile(EGG, (2, 1)), np.tile(LAP_M, 2)),
    "a distance in km": table("x,y,distance (km)", EGG, LAP_M / 1000),
    "utf-16": gpx(RING).encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_circuit(imported, form):
    assert_follows(imported(FORMS[form]), EGG)


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-2", "Łódź Žďár"), ("windows-1251", "Трасса")])
def test_xml_is_read_in_the_encoding_that_it_declares(imported, encoding, name):
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>'
    for body in (gpx(RING).replace("<trk>", f"<trk><name>{name}</name>"), kml((name, line_string(RING)))):
        assert imported((declaration + body).encode(encoding)).data["name"] == name


def test_a_games_log_with_y_up_is_refused_and_the_advice_gives_its_track(imported):
    columns = (EGG[:, 0], EGG[:, 0] / 50, -EGG[:, 1])
    with pytest.raises(InputError, match=r"y may be the height.*x,y,z to y,height,x"):
        imported(table("x,y,z", *columns))
    assert_follows(imported(table("y,height,x", *columns)), EGG[:, ::-1] * [-1, 1])


def test_a_distance_column_that_disagrees_asks_for_a_scale(imported, tmp_path):
    text = table("X,Y,Distance", 10 * EGG, LAP_M)
    assert_follows(imported(text, scale=0.1), EGG)
    assert "--scale 0.1 " in refused("import-track", tmp_path / "track")
    unscaled = cli_json("import-track", tmp_path / "track", "--scale", 1)
    assert unscaled["length_m"] == approx(10 * polyline.length(EGG, True), rel=0.01)


@pytest.mark.parametrize("count", [1, 12])
def test_stale_fixes_at_the_ends_of_a_recording_are_dropped(imported, count):
    stage = polyline.evened(EGG[:60], False, 8)
    stale = np.linspace((900, 700), (910, 708), count)
    text = table("lon,lat", degrees_of([*stale, *stage, *(-stale)]))
    assert_follows(imported(text), stage, False, stage[0])


def test_a_drawn_route_keeps_its_long_first_straight(imported):
    stage = [(300, -900), *polyline.evened(EGG[:60], False, 8)]
    assert_follows(imported(gpx(stage)), stage, False)


def test_an_untagged_pit_lane_that_cuts_corners_is_left_out(imported):
    pit_lane = [(-300, 120), (-292, 70), (-270, 38), (-230, 22), (230, 22), (270, 38), (292, 70), (300, 120)]
    result = imported(relation([(BACK, ""), (FRONT, ""), (pit_lane, "")]))
    assert_follows(result, BACK + FRONT[1:3])
    assert result.data["name"] == "Park"


@pytest.mark.parametrize(("names", "taken"), [(("Mill Chicane", ""), CHICANE), (("", "Mill Straight"), [])])
def test_of_two_roads_side_by_side_the_named_one_is_the_track(imported, names, taken):
    rest = [CHICANE[-1], (300, 0), *BACK, (-300, 0), CHICANE[0]]
    text = raceways((rest, "Back Loop"), (CHICANE, names[0]), ([CHICANE[0], CHICANE[-1]], names[1]))
    assert_follows(imported(text), rest + taken[1:-1])


def test_two_roads_that_nothing_tells_apart_are_refused_and_either_can_be_chosen(imported):
    swerve = [(-150, 0), (-60, 0), (-30, 30), (30, 30), (60, 0), (150, 0)]
    curve = [(-150, 0), (-90, -12), (90, -12), (150, 0)]
    rest = [(150, 0), (300, 0), *BACK, (-300, 0), (-150, 0)]
    text = raceways((rest, ""), (swerve, ""), (curve, ""))
    with pytest.raises(InputError, match=r"side by side.*--name from 'track'.*'Layout 2'"):
        imported(text)
    assert_follows(imported(text, "1"), rest + swerve[1:-1])
    assert_follows(imported(text, "2"), rest + curve[1:-1])


def test_a_chicane_and_a_road_past_it_that_both_lack_names_are_refused(imported):
    rest = [CHICANE[-1], (300, 0), *BACK, (-300, 0), CHICANE[0]]
    with pytest.raises(InputError, match="side by side"):
        imported(raceways((rest, ""), (CHICANE, ""), ([CHICANE[0], CHICANE[-1]], "")))


def test_an_unnamed_link_does_not_make_a_layout_longer_than_the_named_one(imported):
    shared = [(-300, 120), (-300, 0), (300, 0), (300, 320), (0, 320)]
    infield = [(0, 320), (-40, 300), (-40, 180), (-120, 180), (-130, 200)]
    short_way = [(-130, 200), (-280, 200), (-300, 120)]
    link = [(-130, 200), (-130, 290), (-170, 320)]
    outer = [(-170, 320), (-330, 320), (-330, 200), (-300, 120)]
    named = [(line, "Arena") for line in (shared, infield, short_way, outer)]
    assert_follows(imported(raceways(*named, (link, ""))), shared + infield[1:] + short_way[1:-1])


STRAIGHT = [(-310, 0), (-250, 0), (250, 0), (310, 0)]
PIT_LANE = [(-250, 0), (-210, 20), (210, 20), (250, 0)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (raceways((STRAIGHT, "Quay"), (PIT_LANE, "Quay")), "streets are missing"),
        (relation([(STRAIGHT, ""), (PIT_LANE, "pit_lane")]), "streets are missing"),
        (relation([(third, "") for third in THIRDS[:2]]), "do not make a loop"),
        (FORMS["route relation"].replace('"way"', '"Way"', 1), "node, way or relation, not 'Way'"),
        (table("x,y", np.random.default_rng(1).permutation(EGG)), "not in the order"),
        (table("", LAP_M, np.cos(LAP_M / 200) / 100), "only rises.*add a header"),
        (b"\x0e\x10\x34\x08\xe9\x0f\0\0.FIT\0\0", "FIT file; export it as GPX"),
        ("$GPRMC,100000.00,A,0959.99958,N,02000.17392,E,40.0,,010120,,,A*4A", "NMEA log; export it as GPX"),
        ('<?xml version="1.0" encoding="Shift_JIS"?><gpx/>', "save it as UTF-8"),
        ("<gpx><name>é</name></gpx>".encode("cp1252"), "save it as UTF-8"),
        (kml(("a", line_string(RING, "{},{},0,0,"))), "cannot tell where each position ends"),
        (vbo(EGG).replace("sats lat", "sats north"), "needs columns lat and long"),
        (vbo(EGG).replace("000 +0.0", "000"), "line 10: expected 4 values, found 3"),
    ],
    ids=range(13),
)
def test_a_doubtful_file_is_refused_by_its_cause(imported, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(content)


@pytest.mark.parametrize("names", ["abcd", ["", "", "", ""]])
def test_several_traces_of_one_lap_are_listed_at_once(imported, names):
    lap = polyline.evened(EGG, True, 0.6)
    traces = [lap + offset * left_of(lap) for offset in (6, -6, 1, -2)]
    traces[-1] = np.tile(traces[-1][::8], (8, 1))
    text = kml(*((name, line_string(trace)) for name, trace in zip(names, traces, strict=True)))
    began = time.process_time()
    with pytest.raises(InputError, match="4 routes; choose with --name"):
        imported(text)
    assert time.process_time() - began < 2
    assert_follows(imported(text, "3"), EGG)


LON, LAT = degrees_of(EGG)[70]
MARKED = {
    "osm": relation(
        [(third, "") for third in THIRDS],
        more=[{"type": "node", "ref": 5, "role": "start-finish", "lon": LON, "lat": LAT}],
    ),
    "kml": kml(("a", line_string(RING)), ("Start/Finish", line_string(EGG[70:71], tag="Point"))),
    "gpx": gpx(RING).replace("<trk>", f'<wpt lon="{LON}" lat="{LAT}"><name>Start</name></wpt><trk>'),
    "geojson": json.dumps(
        [
            {"type": "LineString", "coordinates": degrees_of(RING)},
            {"properties": {"name": "start"}, "geometry": {"type": "Point", "coordinates": [LON, LAT]}},
        ]
    ),
    "vbo": vbo(RING, f"[laptiming]\nStart {-60 * LON} {60 * LAT} {-60 * LON} {60 * LAT} Start / Finish"),
}


@pytest.mark.parametrize("form", MARKED)
def test_a_circuit_starts_at_its_marked_start_line(imported, form):
    assert_follows(imported(MARKED[form]), EGG, start=EGG[70])


@pytest.mark.parametrize(
    ("head", "point"),
    [
        ("x,y\n", "1,2\n"),
        ("[column names]\nlat long\n[data]\n", "1 2\n"),
        ("<gpx><trk>", '<trkpt lat="1" lon="2"/>'),
        ("<osm>", '<node id="1" lat="1" lon="2"/>'),
        ("<kml><LineString><coordinates>", "1,2,0 "),
        ('{"coordinates": [', "[1,2],"),
    ],
)
def test_too_many_points_are_refused_before_the_file_is_parsed(imported, head, point):
    began = time.process_time()
    with pytest.raises(InputError, match="limit of 500000 points"):
        imported(head + point * (MAX_POINTS + 1))
    assert time.process_time() - began < 2
