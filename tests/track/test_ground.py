from random import Random

import pytest

from racer.track.level import Level
from racer.track.terrain.chunk_baker import CHUNK_M

from support.builders import catalog


@pytest.mark.parametrize("name", ["col_des_aigles", "gasworks", "thunder_bowl", "dry_wash", "witchs_knot"])
def test_the_roadside_alone_gives_the_very_answers_of_the_whole_square(name):
    quick, whole = (Level.read(catalog().levels[name]) for _ in range(2))
    random = Random(name)
    for reach in (5, 9, 30):
        for road in quick.route.roads * 200:
            x, y, _ = road.pose(random.uniform(0, road.length), random.uniform(-reach, reach))
            whole.ground.chunk(int(x // CHUNK_M), int(y // CHUNK_M))
            assert quick.ground.at(x, y) == whole.ground.at(x, y)


def test_wheels_on_the_road_never_need_a_whole_square(monkeypatch):
    track = Level.read(catalog().levels["col_des_aigles"])
    monkeypatch.setattr(track.ground.baker, "bake_grids", lambda *key: pytest.fail(f"{key} was baked whole"))
    road = track.route.road
    for index in range(road.count):
        for offset in (road.lefts[index], 0, -road.rights[index]):
            height = track.ground.at(*road.pose(road.s[index], offset)[:2])[0]
            assert height == pytest.approx(road.height[index], abs=3)
