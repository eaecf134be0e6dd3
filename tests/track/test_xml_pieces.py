"""XML is parsed a piece at a time. Where the pieces end must make no difference."""

from pathlib import Path

import numpy as np
import pytest

from racer.files.errors import InputError
from racer.track.importing import xml_elements
from racer.track.importing.gpx_file import read_gpx
from racer.track.importing.kml_file import read_kml
from racer.track.importing.osm_file import read_osm

PATH = Path("track.xml")
GPX = """
<gpx><wpt lat="5" lon="6"><name>Start</name></wpt>
<trk><trkseg>
<trkpt lat="1" lon="2">
  <ele>3</ele><time>2026-01-01T10:00:00Z</time>
</trkpt>
<trkpt lat="1.5" lon="2.5"><ele> </ele><extensions><speed>9</speed></extensions></trkpt>
</trkseg><trkseg>
<g:trkpt LAT="4" LON="5,5">
  <g:ELE>7.25</g:ELE>
</g:trkpt>
</trkseg><name>Lap</name></trk></gpx>"""
KML = """<kml><Folder><name>Hill</name><Placemark><gx:Track>
<when>2026-01-01T10:00:00Z</when><gx:coord>2 1 3</gx:coord>
<when>2026-01-01T10:00:01Z</when><gx:coord>2.5 1.5 7.25</gx:coord>
</gx:Track></Placemark></Folder></kml>"""
OSM = """<osm><node id="1" lat="1" lon="2"/>
<node id="2" lat="7.25" lon="5"><tag k="raceway" v="start"/></node>
<way id="8" action="delete"><nd ref="2"/><tag k="name" v="Old"/></way>
<way id="9"><nd ref="1"/>
<nd ref="2"/><tag k="highway" v="raceway"/></way></osm>"""


def read_one_kml(raw, path):
    return read_kml([raw], path)


@pytest.fixture(autouse=True, params=[1, 7, 60, 100_000])
def piece_size(request, monkeypatch):
    monkeypatch.setattr(xml_elements, "_PIECE_BYTES", request.param)


def test_a_gpx_track_is_read_whole():
    (route,) = read_gpx(GPX.encode(), PATH)
    assert (route.name, route.is_recording) == ("Lap", True)
    assert route.points.tolist() == [[2, 1], [2.5, 1.5], [5.5, 4]]
    np.testing.assert_array_equal(route.heights, [3, np.nan, 7.25])
    assert [mark.tolist() for mark in route.start_marks] == [[6, 5]]


def test_a_kml_track_is_read_whole():
    (way,) = read_one_kml(KML.encode(), PATH)
    assert (way.name, way.points.tolist()) == ("Hill", [[2, 1, 3], [2.5, 1.5, 7.25]])


def test_an_osm_way_is_read_whole_and_takes_nothing_from_a_deleted_one():
    way, start = read_osm(OSM.encode(), PATH)
    assert (way.name, way.points[:, :2].tolist()) == ("way/9", [[2, 1], [5, 7.25]])
    assert start.points[:, :2].tolist() == [[5, 7.25]]


@pytest.mark.parametrize(
    ("read", "text", "line"),
    [
        (read_gpx, GPX.replace("7.25", "high"), 10),
        (read_gpx, GPX.replace('LAT="4"', 'LAT="400"'), 9),
        (read_gpx, GPX.replace('lat="1.5"', ""), 7),
        (read_one_kml, KML.replace("7.25", "high"), 3),
        (read_osm, OSM.replace("7.25", "high"), 2),
        (read_osm, OSM.replace('\n<nd ref="2"/>', '\n<nd ref="two"/>'), 5),
    ],
)
def test_an_error_has_the_line_of_its_element(read, text, line):
    with pytest.raises(InputError) as caught:
        read(text.encode(), PATH)
    assert (caught.value.file, caught.value.line) == (PATH, line)


@pytest.mark.parametrize("inside", ["<a>{}</a>", '<wpt lat="1" lon="2">{}</wpt>'])
def test_nesting_is_allowed_up_to_the_limit(inside):
    def nested(levels):
        return f"<gpx>{inside.format('<a>' * (levels - 2) + '</a>' * (levels - 2))}<b/></gpx>".encode()

    assert len(read_gpx(nested(xml_elements.MAX_NESTING), PATH)) == 1
    with pytest.raises(InputError, match="levels of nesting"):
        read_gpx(nested(xml_elements.MAX_NESTING + 1), PATH)


def test_a_name_keeps_its_marked_up_text():
    (way,) = read_one_kml(KML.replace("Hill", "<b>Hill</b> climb").encode(), PATH)
    assert way.name == "Hill climb"
    (route,) = read_gpx(GPX.replace("Start", "<b>Start</b>").encode(), PATH)
    assert [mark.tolist() for mark in route.start_marks] == [[6, 5]]
