"""A map with too many ways is refused before it is parsed, and only if parsing would refuse it too."""

from pathlib import Path

import pytest

from racer.files.errors import InputError
from racer.track.importing import file_limits, osm_file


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


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(file_limits, "MAX_ROUTES", 3)


@pytest.mark.parametrize("way", [ROAD, RACEWAY])
def test_too_many_roads_are_refused_unparsed(monkeypatch, way):
    monkeypatch.delattr(osm_file, "each_element")
    with pytest.raises(InputError, match="limit of 3 lines"):
        osm_file.read_osm(osm(*[way] * 4), Path("town.osm"))


@pytest.mark.parametrize(
    ("kept", "ignored"),
    [(RACEWAY, ROAD), (ROAD, ("building", "yes", "")), (ROAD, ("highway", "service", 'action="delete"'))],
)
def test_ways_that_are_not_read_do_not_count(kept, ignored):
    assert len(osm_file.read_osm(osm(*[kept] * 3, *[ignored] * 9), Path("town.osm"))) == 3
