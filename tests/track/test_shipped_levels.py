"""What the levels that come with the game promise."""

import re
from pathlib import Path

import numpy as np
import pytest
import shapely

from racer.track.landscapes import STRUCTURES
from racer.track.level_schema import FIXED_PROPS, LOOSE_PROPS

from support.builders import shipped_level

ROOT = Path(__file__).parents[2]
IDS = sorted(path.stem for path in (ROOT / "levels").glob("*.toml"))
RACED = [name for name in IDS if name != "proving_ground"]


def places(track, kinds):
    return [(prop, shapely.Point(prop.at)) for prop in track.file.props if prop.kind in kinds]


def test_there_is_a_season_of_them():
    tracks = [shipped_level(name) for name in RACED]
    assert len(tracks) >= 16 and len({track.file.landscape for track in tracks}) >= 5
    assert sum(not track.route.closed for track in tracks) >= 4
    assert all(track.file.name and 20 < len(track.file.description) <= 100 for track in tracks)


def test_the_docs_list_each_with_its_landscape_and_every_structure():
    text = (ROOT / "docs/tracks.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \| (\w+) \| [A-Z]", text, re.MULTILINE))
    assert {name: listed.get(name) for name in IDS} == {
        name: shipped_level(name).file.landscape for name in IDS
    }
    keys = (ROOT / "docs/reference/level-file.md").read_text(encoding="utf-8")
    assert [name for name in STRUCTURES if f"`{name}`" not in keys] == []


@pytest.mark.parametrize("name", RACED)
def test_a_grid_of_twelve_stands_on_straight_road(name):
    track = shipped_level(name)
    headings = np.unwrap([track.grid_pose(slot, 12)[2] for slot in range(12)])
    assert np.ptp(headings) < 0.25


@pytest.mark.parametrize("name", RACED)
def test_props_keep_out_of_the_way(name):
    track = shipped_level(name)
    assert len(places(track, LOOSE_PROPS)) <= 40
    for road in track.route.roads:
        line = shapely.LineString(
            np.c_[road.x - road.line * road.tangent_y, road.y + road.line * road.tangent_x]
        )
        assert all(line.distance(at) > 2.5 for _, at in places(track, LOOSE_PROPS))
        for prop, at in places(track, FIXED_PROPS):
            index, _, offset = road.locate(at.x, at.y, road.nearest(at.x, at.y))
            assert road.outside(index, offset) > prop.radius_m + 1


@pytest.mark.parametrize("name", ["thunder_bowl", "dockside", "gasworks"])
def test_a_joker_is_longer_joins_gently_and_has_an_island(name):
    track = shipped_level(name)
    main, (joker,) = track.route.road, track.route.branches
    assert joker.compulsory and 50 < joker.road.length - joker.replaces_m < 100
    for s, main_s in ((0, joker.leaves_m), (joker.road.length, joker.leaves_m + joker.replaces_m)):
        assert np.cos(joker.road.pose(s)[2] - main.pose(main_s)[2]) > np.cos(np.radians(15))
    middles = (joker.road.pose(joker.road.length / 2), main.pose(joker.leaves_m + joker.replaces_m / 2))
    assert not track.arena.contains(shapely.Point(np.mean(middles, axis=0)[:2]))
    assert len(set(main.surface.tolist())) > 1


@pytest.mark.parametrize("name", ["thunder_bowl", "gasworks"])
def test_the_main_road_keeps_its_surface_across_the_mouth_of_a_joker(name):
    track = shipped_level(name)
    road = track.route.road
    steady = (np.roll(road.surface, 2) == road.surface) & (np.roll(road.surface, -2) == road.surface)
    for index in np.flatnonzero(steady):
        for offset in (-4, 4):
            assert track.ground.at(*road.pose(road.s[index], offset)[:2])[3].index == road.surface[index]
