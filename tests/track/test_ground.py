from itertools import pairwise
from random import Random

import pytest

from racer.track.level import Level
from racer.track.terrain.chunk_baker import CHUNK_M

from support.builders import catalog


@pytest.mark.slow
@pytest.mark.parametrize("name", ["col_des_aigles", "gasworks", "thunder_bowl", "dry_wash", "witchs_knot"])
def test_the_roadside_alone_gives_the_very_answers_of_the_whole_square(name):
    quick, whole = (Level.read(catalog().levels[name]) for _ in range(2))
    random = Random(name)
    for reach in (5, 9, 30):
        for road in quick.route.roads * 200:
            x, y, _ = road.pose(random.uniform(0, road.length), random.uniform(-reach, reach))
            whole.ground.chunk(int(x // CHUNK_M), int(y // CHUNK_M))
            assert quick.ground.at(x, y) == whole.ground.at(x, y)


@pytest.mark.parametrize("name", ["pine_hollow", "dry_wash"])
def test_the_roadside_alone_puts_the_edge_of_each_patch_in_the_same_place(name):
    quick, whole = (Level.read(catalog().levels[name]) for _ in range(2))
    road = quick.route.road
    random = Random(name)
    on_patches = 0
    for _, outline in quick.patch_outlines():
        for start, end in pairwise(outline):
            for _ in range(20):
                share = random.random()
                x = start[0] + share * (end[0] - start[0]) + random.uniform(-0.5, 0.5)
                y = start[1] + share * (end[1] - start[1]) + random.uniform(-0.5, 0.5)
                index, _, offset = road.locate(x, y, road.nearest(x, y))
                if road.outside(index, offset) < 0:
                    whole.ground.chunk(int(x // CHUNK_M), int(y // CHUNK_M))
                    surface = quick.ground.at(x, y)[3]
                    assert surface == whole.ground.at(x, y)[3]
                    if surface.index != road.surface[index]:
                        on_patches += 1
    assert on_patches > 20


def test_wheels_on_the_road_never_need_a_whole_square(monkeypatch):
    track = Level.read(catalog().levels["col_des_aigles"])
    monkeypatch.setattr(track.ground.baker, "bake_grids", lambda *key: pytest.fail(f"{key} was baked whole"))
    road = track.route.road
    for index in range(road.count):
        for offset in (road.lefts[index], 0, -road.rights[index]):
            height = track.ground.at(*road.pose(road.s[index], offset)[:2])[0]
            assert height == pytest.approx(road.height[index], abs=3)
