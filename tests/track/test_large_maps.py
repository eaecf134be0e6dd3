"""A map with too many ways is refused before it is parsed, and only if parsing would refuse it too."""

import gc
import json
from pathlib import Path

import pytest

from racer.files.errors import InputError
from racer.track.importing import detect_format, file_limits, geojson_file, kml_file, osm_file
from racer.track.importing.xml_elements import XmlReader


def osm(*ways):
    nodes = (
        '<node id="1" lat="50" lon="6"/><node id="2" lat="50.1" lon="6"><tag k="highway" v="stop"/></node>'
    )
    rows = [
        f'<way id="{number}" {more}><nd ref="1"/><nd ref="2"/><tag k="{key}" v="{value}"/></way>'
        for number, (key, value, more) in enumerate(ways)
    ]
    return f"<osm>{nodes}{''.join(rows)}</osm>".encode()


ROAD = ("highway", "residential", "")
RACEWAY = ("highway", "raceway", "")
STREAM = ("waterway", "stream", "")


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(file_limits, "MAX_ROUTES", 3)


@pytest.mark.parametrize(
    "ways",
    [
        [ROAD] * 4,
        [RACEWAY] * 4,
        [STREAM] * 4,
        [ROAD] * 4 + [("circuits", "2", ""), ("name", "Old circuit", "")],
    ],
)
def test_too_many_roads_are_refused_unparsed(monkeypatch, ways):
    monkeypatch.delattr(XmlReader, "read")
    with pytest.raises(InputError, match="limit of 3 lines"):
        osm_file.read_osm(osm(*ways), Path("town.osm"))


@pytest.mark.parametrize(
    ("kept", "ignored"),
    [(RACEWAY, ROAD), (ROAD, ("building", "yes", "")), (ROAD, ("highway", "service", 'action="delete"'))],
)
def test_ways_that_are_not_read_do_not_count(kept, ignored):
    assert len(osm_file.read_osm(osm(*[kept] * 3, *[ignored] * 9), Path("town.osm"))) == 3


TRACK = "<gx:Track><gx:coord>6 50 0</gx:coord><gx:coord>6 50.1 0</gx:coord></gx:Track>"


@pytest.mark.parametrize("shape", [TRACK, f"<gx:MultiTrack>{TRACK}</gx:MultiTrack>"])
def test_too_many_recorded_tracks_are_refused_unparsed(monkeypatch, shape):
    monkeypatch.delattr(XmlReader, "read")
    placemarks = f"<Placemark>{shape}</Placemark>" * 4
    with pytest.raises(InputError, match="limit of 3 lines"):
        kml_file.read_kml([f"<kml>{placemarks}</kml>".encode()], Path("year.kml"))


def test_the_tracks_of_a_multitrack_count_as_one():
    text = f"<kml><Placemark><gx:MultiTrack>{TRACK * 9}</gx:MultiTrack></Placemark></kml>"
    assert len(kml_file.read_kml([text.encode()], Path("day.kml"))) == 1


def test_features_after_the_limit_are_not_read():
    line = {"geometry": {"type": "LineString", "coordinates": [[6, 50], [6, 50.1]]}}
    too_deep = json.loads("[" * 30 + "]" * 30)
    with pytest.raises(InputError, match="limit of 3 lines"):
        geojson_file.read_geojson(json.dumps({"features": [*[line] * 4, too_deep]}), Path("town.json"))


def test_no_garbage_is_collected_while_a_map_is_read(monkeypatch, tmp_path):
    def refuse(raw, path):
        raise InputError(f"collecting: {gc.isenabled()}")

    monkeypatch.setattr(detect_format, "read_osm", refuse)
    path = tmp_path / "town.osm"
    path.write_bytes(osm(ROAD))
    was_on = gc.isenabled()
    with pytest.raises(InputError, match="collecting: False"):
        detect_format.read_routes(path)
    assert gc.isenabled() == was_on


def test_a_way_finds_nodes_that_follow_it_and_skips_deleted_or_absent_ones():
    raw = b"""<osm><way id="9"><nd ref="-1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/></way>
    <node id="-1" lat="50" lon="6"><tag k="raceway" v="start"/></node>
    <node id="2" lat="51" lon="7" action="delete"><tag k="raceway" v="start"/></node>
    <node id="3" lat="52" lon="8"/></osm>"""
    way, mark = osm_file.read_osm(raw, Path("edited.osm"))
    assert way.points[:, :2].tolist() == [[6, 50], [8, 52]]
    assert mark.points[:, :2].tolist() == [[6, 50]]


@pytest.mark.parametrize("element", ['<node id="a" lat="1" lon="1"/>', '<node id="1" lat="1"/>'])
def test_a_broken_node_is_refused_with_its_line(element):
    with pytest.raises(InputError, match="line 2: its nodes and ways are not as OpenStreetMap"):
        osm_file.read_osm(f"<osm>\n{element}</osm>".encode(), Path("town.osm"))
