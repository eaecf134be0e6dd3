from itertools import combinations
from math import dist

from racer.game.hud.drivetrain.ray_layout import ring_offsets

CORNERS = ((1.5, 1.0, 0.0), (1.5, -1.0, 0.0), (-1.5, 1.0, 0.0), (-1.5, -1.0, 0.0))


def test_a_distant_ray_sits_at_the_edge_and_leaves_the_other_rings_alone():
    *corners, distant = ring_offsets((*CORNERS, (20.0, 0.0, 0.0)), 23, 52, 26)
    assert corners == ring_offsets(CORNERS, 23, 52, 26) and distant == (0, -52)


def test_rays_from_one_place_get_a_ring_each():
    offsets = ring_offsets((*CORNERS, *[(0.0, 0.0, 0.0)] * 4), 23, 52, 26)
    assert min(dist(*pair) for pair in combinations(offsets, 2)) >= 26
