"""Maps, recorded sessions, loggers' sheets and cones. All are made up, after files that people have."""

import io
import json
import zipfile

import numpy as np
import pygame
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.game.art.import_picture import ROAD
from racer.track.generation import polyline
from racer.track.importing.detect_format import choose_route, read_routes
from racer.track.importing.importer import ImportOptions, import_route
from racer.track.level import Level

from support.builders import cli, cli_json, refused
from support.track_files import (
    OVAL,
    OVAL_M,
    cut_into_ways,
    degrees_of,
    driven_session,
    geojson,
    gpx,
    kml,
    left_of,
    line_string,
    way,
    winding_circuit,
)

RING = np.vstack([OVAL, OVAL[:1]])
EARTH = degrees_of(RING)
QUARTERS = [RING[60:91], RING[:31][::-1], RING[90:], RING[30:61][::-1]]
PIT_LANE = [RING[30], *(0.85 * RING[34:57]), RING[60]]
SEEDS = st.integers(0, 10**6)


@pytest.fixture
def imported(tmp_path):
    def run(content, name=None, **options):
        (path := tmp_path / "track.xml").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        result = import_route(choose_route(read_routes(path), name, path), path, ImportOptions(**options))
        return Level(TomlDocument(result.data)).route.road, result

    return run


def is_anticlockwise(road):
    return shapely.LinearRing(np.column_stack([road.x, road.y])).is_ccw


def gx_track(points):
    return "<gx:Track>{}</gx:Track>".format(
        "".join(f"<gx:coord>{a} {b} 9</gx:coord>" for a, b in degrees_of(points))
    )


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return packed.getvalue()


def sheet(head, row, extra=""):
    rows = [row.format(n=n, lon=lon, lat=lat) for n, (lon, lat) in enumerate(EARTH)]
    return "\n".join([head, *rows[:50], extra, *rows[50:]])


def osm():
    nodes = "".join(f'<node id="{n}" lon="{lon}" lat="{lat}"/>' for n, (lon, lat) in enumerate(EARTH[:-1]))
    ways = (
        f'<way id="{refs[0]}{kind}">'
        + "".join(f'<nd ref="{n % 120}"/>' for n in refs)
        + f'<tag k="highway" v="{kind}"/></way>'
        for refs, kind in ((range(61), "raceway"), (range(120, 59, -1), "raceway"), ((0, 60), "footway"))
    )
    return f"<osm>{nodes}{''.join(ways)}</osm>"


def overpass():
    shapes = ([{"lon": lon, "lat": lat} for lon, lat in degrees_of(quarter)] for quarter in QUARTERS)
    return json.dumps(
        {"elements": [{"type": "way", "id": n, "geometry": shape} for n, shape in enumerate(shapes)]}
    )


FORMS = {
    "ways with ids": geojson([way(quarter) for quarter in QUARTERS]),
    "ways with corner names": geojson([way(part, name=f"Turn {n}") for n, part in enumerate(QUARTERS)]),
    "ways with a pit lane": geojson([way(part) for part in (PIT_LANE, *QUARTERS)]),
    "a ring with a pit lane": geojson([way(PIT_LANE), way(RING)]),
    "ways with wide gaps": geojson([way(quarter[1:]) for quarter in (RING[:31], RING[30:61], RING[60:])]),
    "a missing way": geojson([way(part) for part in (PIT_LANE, RING[2:61], RING[60:-2])]),
    "ways twice, as a relation's": geojson([way(part) for part in (*QUARTERS, RING[:61], RING[60:])]),
    "osm": osm(),
    "overpass": overpass(),
    "five laps from the paddock": gpx(
        [*np.linspace((360, -80), (306, -8), 10), *np.tile(OVAL, (5, 1)), (360, 80)]
    ),
    "one lap from the paddock": gpx([(360, -80), *OVAL, *OVAL[:9], (360, 120)]),
    "three laps after the drive there": gpx([*np.linspace((9000, 0), (320, 0), 300), *np.tile(OVAL, (3, 1))]),
    "three header rows": sheet(
        "A lap timer\nFormat,3\nRate,10\n\ntime,altitude,latitude,longitude\ns,m,deg,deg\n,gps,gps,gps",
        "{n},50,{lat},{lon}",
    ),
    "two altitudes": sheet(
        "Time,Latitude,Longitude,Altitude (m),Altitude (ft)", "{n},{lat},{lon},50,164", "# Lap 1: 00:01:02"
    ),
    "no fix, and accelerations": sheet(
        '"Time","GPS Latitude","GPS Longitude","X","Y","Z","Note"\n0,,,0,0,1,\n0,0,0,0,0,1,',
        "{n},{lat},{lon},0.1,{n},1,n/a",
        '"Time","GPS Latitude","GPS Longitude","X","Y","Z","Note"',
    ),
    "kml": kml(("Start", "<Point><coordinates>7,45</coordinates></Point>"), ("Oval", line_string(RING))),
    "kml with spaces": kml(("Oval", line_string(RING, "\n\t{}, {}"))),
    "kml polygon": kml(
        (
            "Oval",
            f"<Polygon><outerBoundaryIs>{line_string(RING, tag='LinearRing')}</outerBoundaryIs></Polygon>",
        )
    ),
    "kml in sections": kml(*((f"Sector {n}", line_string(part)) for n, part in enumerate(QUARTERS))),
    "gx:Track": kml(("Oval", f"<gx:MultiTrack>{gx_track(RING[:50])}{gx_track(RING[54:])}</gx:MultiTrack>")),
    "kmz": zipped(icon_png="\0", doc_KML=kml(("Oval", line_string(RING)))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_oval(imported, form):
    road, _ = imported(FORMS[form])
    assert road.closed and road.length == approx(OVAL_M, abs=6)
    assert (np.ptp(road.x), np.ptp(road.y), np.ptp(road.height)) == approx((600, 300, 0), abs=4)


@settings(max_examples=30)
@given(SEEDS)
def test_a_circuit_comes_back_from_shuffled_ways_with_spurs_and_a_pit_lane(tmp_path, seed):
    random = np.random.default_rng(seed)
    line = winding_circuit(random)[:: random.integers(2, 6)]
    ways, one_way = cut_into_ways(line, random)
    (path := tmp_path / "a").write_text(geojson(ways))
    route = read_routes(path)[0]
    assume(not route.doubt)
    points = (route.points - (7, 45)) * (78_846.8, 111_131.7)
    assert route.closed and polyline.length(points, True) == approx(polyline.length(line, True), rel=0.03)
    assert shapely.distance(shapely.LinearRing(line), shapely.points(points)).max() < 5
    assert shapely.LinearRing(points).is_ccw or not one_way


@settings(max_examples=20)
@given(SEEDS, st.integers(2, 6), st.sampled_from([1, 5]), st.floats(0.5, 4), st.sampled_from([0.01, 2, 15]))
def test_noisy_laps_with_stops_give_one_smooth_lap(imported, seed, laps, hz, noise_m, memory_s):
    line = winding_circuit(random := np.random.default_rng(seed))
    road, _ = imported(gpx(driven_session(line, random, laps, hz, noise_m, memory_s)))
    assert (
        road.closed
        and is_anticlockwise(road)
        and road.length == approx(polyline.length(line, True), rel=0.03)
    )
    assert np.abs(road.curvature).mean() * road.length < 1.5 * np.abs(polyline.turns(line, True)).sum()


def test_a_noisy_stage_is_smooth_and_a_loop_on_the_way_does_not_make_it_a_circuit(imported):
    line = np.array([(-2500, -150), *OVAL[90:], *OVAL, *OVAL[:31], (-2500, 150)])
    even = polyline.evened(line, False, 6)
    road, _ = imported(gpx(even + np.random.default_rng(1).normal(0, 2, even.shape)))
    assert not road.closed and road.length == approx(polyline.length(line, False), rel=0.01)
    assert np.abs(road.curvature[road.s < 2000]).max() < 1 / 100


def test_layouts_are_listed_and_chosen_by_name_and_what_is_left_out_is_said(tmp_path):
    ways = [way(part, name="Grand Prix", oneway="-1") for part in (RING[:61], RING[60:])]
    ways += [way(RING[[90, 30]], name="Club Link"), way(PIT_LANE, name="Boxengasse")]
    (path := tmp_path / "a.geojson").write_text(geojson(ways))
    report = cli_json("import-track", path, "--plot", tmp_path / "a.png")
    assert (report["length_m"], report["routes"]) == (approx(OVAL_M, abs=2), ["Grand Prix", "Club Link"])
    assert not is_anticlockwise(Level.read(tmp_path / report["file"]).route.road)
    said = cli("import-track", path).stdout
    for words in (
        "pit lane or side road: 'Boxengasse'",
        "off this layout: 'Club Link'",
        "'Club Link' (1.0 km)",
    ):
        assert words in said and words in " ".join(report["changes"])
    assert cli_json("import-track", path, "--name", "club")["length_m"] == approx(OVAL_M / 2 + 300, rel=0.02)
    assert (pygame.surfarray.array3d(pygame.image.load(report["plot"])) == ROAD).all(axis=2).mean() > 0.02
    assert "must end in .png" in refused("import-track", path, "--plot", tmp_path / "a.bmp")


def test_a_hill_climb_in_many_ways_is_a_stage_without_its_spur(imported):
    road, _ = imported(geojson([way(part) for part in (RING[30:61], RING[30::-1], [RING[20], (150, 180)])]))
    assert not road.closed and road.length == approx(OVAL_M / 2, rel=0.01)


def test_an_organisers_map_lists_its_stages(imported):
    stages = [(f"SS {n} Forest {n}", line_string([(0, 900 * n), (500 * n, 900 * n)])) for n in (1, 2, 12)]
    with pytest.raises(InputError, match=r"3 routes.*'SS 2 Forest 2' \(1.0 km\)"):
        imported(kml(*stages))
    assert imported(zipped(doc_kml=kml(*stages)), "ss1")[0].length == approx(500, abs=1)


def test_a_row_of_units_is_heeded(imported):
    rows = "\n".join(f"{x / 0.3048},{y / 0.3048}" for x, y in OVAL)
    assert imported(f"x,y\nft,ft\n{rows}")[0].length == approx(OVAL_M, abs=2)


def cones(blue, yellow, head="tag,x,y", form="{},{},{}"):
    rows = [form.format(tag, *cone) for tag, side in (("blue", blue), ("Yellow", yellow)) for cone in side]
    return "\n".join([head, *np.random.default_rng(1).permutation(rows), form.format("big_orange", 60, 0)])


@pytest.mark.parametrize(
    ("head", "form"),
    [
        ("tag,x,y", "{},{},{}"),
        ("cone_type,X,Y,Z,right,left", "{},{},{},0,0,1"),
        ("", "{},{},{},0,0.01,0.01,0"),
    ],
)
def test_cones_in_any_order_give_the_road_between_them(imported, head, form):
    edge = 2 * left_of(OVAL)
    blue, yellow = (OVAL / 5 + edge)[::2], (OVAL / 5 - edge)[1::3]
    road, _ = imported(cones(blue, yellow, head, form), scale=5)
    assert road.closed and is_anticlockwise(road) and road.length == approx(OVAL_M, rel=0.01)
    assert np.median(road.left + road.right) == approx(20, abs=0.5)
    assert not is_anticlockwise(imported(cones(yellow, blue, head, form), scale=5)[0])
    stage, _ = imported(cones(blue[:31], yellow[:20], head, form), scale=5)
    assert not stage.closed and stage.length == approx(OVAL_M / 2, rel=0.04)


@pytest.mark.parametrize("labels", [("left", "right"), ("fast", "slow")])
def test_a_centre_line_with_two_labels_is_not_taken_for_cones(imported, labels):
    rows = "\n".join(f"{labels[n // 10 % 2]},{x},{y}" for n, (x, y) in enumerate(OVAL))
    assert imported(f"type,x,y\n{rows}")[0].length == approx(OVAL_M, abs=2)


@pytest.mark.parametrize("in_turns", [True, False])
def test_too_many_left_and_right_cones_are_refused_before_the_later_numbers_are_read(imported, in_turns):
    rows = [f"{side},{3 * n},{y}" for n in range(5200) for side, y in (("left", 4), ("right", 0))]
    if not in_turns:
        rows = rows[::2] + rows[1::2]
    with pytest.raises(InputError, match="limit of 5000 cones"):
        imported("\n".join(["tag,x,y", *rows, "right,not a number,0"]))


def oversized_kmz():
    """Its entry declares 60 MB and holds none of it, so it can be refused for its size only unopened."""
    packed = bytearray(zipped(doc_kml="<kml/>"))
    at = packed.index(b"PK\1\2") + 24
    packed[at : at + 4] = (60_000_000).to_bytes(4, "little")
    return bytes(packed)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (oversized_kmz(), "over the limit of 50 MB"),
        (zipped(sheet_xml=""), "a zip with no KML"),
        (FORMS["kmz"][:-40], "zip is damaged"),
        (zipped(**{f"{n}_png": "" for n in range(2001)}), "limit of 2000 files"),
        (kml(("a", line_string(RING, "{},{},0,0 "))), "expected a position"),
        (
            "<kml><NetworkLink><Link><href>https://example.com/a</href></Link></NetworkLink></kml>",
            "only links",
        ),
        ('{"elements": [{"type": "way", "id": 1, "nodes": [1, 2]}]}', "out geom"),
        ('{"elements": [5]}', "not as OpenStreetMap writes"),
        (cones(np.tile(OVAL, (42, 1)), OVAL * 2), "limit of 5000 cones"),
        (cones([(n, 0) for n in range(9)], [(n, 0) for n in range(9, 18)]), "stand along one road"),
        (cones(OVAL / 5, OVAL / 4.6).replace("blue", "0").replace("Yellow", "1"), "name the cones blue"),
        ("time,lat,lon\n1,0,0\n2,0,0", "no row has a position"),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused_by_its_cause(imported, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(content)


@settings(max_examples=80)
@given(
    st.sampled_from(["ways with a pit lane", "osm", "overpass", "gx:Track", "kmz", "three header rows"]),
    st.data(),
)
def test_a_damaged_file_is_read_or_refused(tmp_path, form, data):
    raw = FORMS[form] if form == "kmz" else FORMS[form].encode()
    at = data.draw(st.integers(0, 200) | st.integers(0, len(raw)))
    junk = data.draw(st.sampled_from([b"", b"-", b"e9", b"9", b",", b"\n", b'"', b"null", b"\xff", b" "]))
    (path := tmp_path / "a").write_bytes(raw[:at] + junk + raw[at + data.draw(st.sampled_from([0, 1, 7])) :])
    try:
        assert all(np.isfinite(route.points).all() for route in read_routes(path))
    except InputError as error:
        assert error.file == path
