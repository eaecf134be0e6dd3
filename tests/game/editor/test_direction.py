"""Reversing a level, and moving its start."""

import math

import numpy as np
import pytest

from racer.files.toml_document import TomlDocument
from racer.game.editor.model import add_move_delete, route_direction
from racer.game.editor.model.geometry import DraftGeometry
from racer.game.editor.model.level_data import editable
from racer.game.editor.model.validation import find_problems, load_level

from support.builders import catalog


def shipped(name):
    return editable(TomlDocument.read(catalog().levels[name]))


@pytest.mark.parametrize("name", catalog().levels)
def test_reversing_a_level_leaves_its_props_where_they_are(name):
    geometry = DraftGeometry(shipped(name))
    assert find_problems(geometry) == []
    if geometry.road is None:
        return
    for step in (
        route_direction.reverse(geometry),
        *([route_direction.start_at(geometry, 5)] if geometry.road.closed else []),
    ):
        before, after = load_level(geometry.data), load_level(step.data)
        for prop in before.file.props:
            assert min(math.dist(prop.at, other.at) for other in after.file.props) < 2.5
        old, new = before.route.road, after.route.road
        same = [new.nearest(x, y) for x, y in zip(old.x, old.y, strict=True)]
        way = np.sign(old.tangent_x * new.tangent_x[same] + old.tangent_y * new.tangent_y[same])
        assert np.mean(way) == pytest.approx(1 if step.selected else -1, abs=0.03)
        assert np.mean(old.surface == new.surface[same]) > 0.97
        assert np.mean(np.abs(old.cross_slope - way * new.cross_slope[same])) < 0.01


def with_height(**keys):
    height = {"shape": "hill", "at_m": 20, "length_m": 10, "width_m": 3, "height_m": -0.3, **keys}
    return DraftGeometry(shipped("millpond") | {"heights": [height]})


def height_place(data):
    (shape,) = load_level(data).height_shapes
    return shape.x, shape.y


def test_a_ditch_beside_the_road_stays_put_when_the_route_is_reversed_or_restarted():
    geometry = with_height(offset_m=5)
    for step in (route_direction.reverse(geometry), route_direction.start_at(geometry, 5)):
        assert math.dist(height_place(step.data), height_place(geometry.data)) < 0.5


@pytest.mark.parametrize(("keys", "offset"), [({"offset_m": 5}, -3), ({}, 0)])
def test_a_dragged_height_moves_sideways_only_if_it_has_an_offset(keys, offset):
    geometry = with_height(**keys)
    road = geometry.road
    moved = add_move_delete.move(
        geometry, ("heights", 0), height_place(geometry.data), road.pose(-15, -3)[:2]
    )
    assert moved["heights"][0]["at_m"] == pytest.approx(road.length - 15, abs=0.5)
    assert math.dist(height_place(moved), road.pose(road.length - 15, offset)[:2]) < 0.5
