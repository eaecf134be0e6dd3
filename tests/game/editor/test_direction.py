"""Reversing a level, and moving its start."""

import math

import numpy as np
import pytest

from racer.files.toml_document import TomlDocument
from racer.game.editor.model import route_direction
from racer.game.editor.model.draft import editable
from racer.game.editor.model.geometry import DraftGeometry
from racer.game.editor.model.validation import build, find_problems

from support.builders import catalog


def shipped(name):
    return editable(TomlDocument.read(catalog().levels[name]))


@pytest.mark.parametrize("name", catalog().levels)
def test_turning_a_level_round_leaves_its_things_where_they_are(name):
    sketch = DraftGeometry(shipped(name))
    assert find_problems(sketch) == []
    if sketch.road is None:
        return
    for step in (
        route_direction.reverse(sketch),
        *([route_direction.start_at(sketch, 5)] if sketch.road.closed else []),
    ):
        before, after = build(sketch.data), build(step.data)
        for prop in before.file.props:
            assert min(math.dist(prop.at, other.at) for other in after.file.props) < 2.5
        old, new = before.route.road, after.route.road
        same = [new.nearest(x, y) for x, y in zip(old.x, old.y, strict=True)]
        way = np.sign(old.tangent_x * new.tangent_x[same] + old.tangent_y * new.tangent_y[same])
        assert np.mean(way) == pytest.approx(1 if step.selected else -1, abs=0.03)
        assert np.mean(old.surface == new.surface[same]) > 0.97
        assert np.mean(np.abs(old.cross_slope - way * new.cross_slope[same])) < 0.01
