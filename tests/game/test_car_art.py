"""Cars can be told apart, by outline and without colour."""

from functools import cache
from itertools import combinations
from typing import get_args

import numpy as np
import pygame
import pytest

from racer.game.art.car_portrait import paint_portrait
from racer.race.teams import PLAYER_NAMES, team_livery, team_name
from racer.vehicle.car_schema import CarAppearance, Livery, Shape

from support.builders import build, catalog

RACING_PIXELS_PER_M = 14
NAMES = [*PLAYER_NAMES, *map(team_name, range(11))]


def pixels(spec, look):
    """Its picture, in the middle of a fixed frame: the colours, and where it is solid."""
    image, frame = (
        paint_portrait(spec.body, look, spec.is_hover, RACING_PIXELS_PER_M),
        pygame.Surface((110, 90), pygame.SRCALPHA),
    )
    frame.blit(image, image.get_rect(center=frame.get_rect().center))
    return pygame.surfarray.array3d(frame).astype(float), pygame.surfarray.array_alpha(frame) > 200


@cache
def silhouette(car):
    return pixels(spec := build(car=car), spec.look)[1]


def test_no_two_cars_share_an_outline():
    for one, other in combinations(catalog().cars, 2):
        a, b = silhouette(one), silhouette(other)
        assert (a ^ b).sum() > 0.1 * (a | b).sum(), (one, other)


@pytest.mark.parametrize("car", catalog().cars)
def test_no_two_entrants_share_a_colour_whatever_the_player_drives(car):
    look = build(car=car).look
    assert len({team_livery(name, look, look.color).color for name in NAMES}) == len(NAMES)


@pytest.mark.parametrize("car", ["wrc", "front_drive", "hover"])
def test_entrants_differ_in_brightness_alone(car):
    """So they differ with any kind of colour blindness."""
    spec, greys = build(car=car), {}
    for name in ["You", *NAMES[4:]]:
        colors, solid = pixels(spec, team_livery(name, spec.look, spec.look.color))
        greys[name] = (colors @ (0.3, 0.59, 0.11))[solid]
    for one, other in combinations(greys, 2):
        assert (np.abs(greys[one] - greys[other]) > 50).mean() > 0.12, (one, other)


def test_every_shape_and_livery_paints_at_the_smallest_and_largest_size():
    for size in ({"length_m": 2.5, "width_m": 1.3}, {"length_m": 6.0, "width_m": 2.6}):
        body = build().body.model_copy(update=size)
        for number, livery in enumerate(get_args(Livery)):
            look = CarAppearance(shape=(shapes := get_args(Shape))[number % len(shapes)], livery=livery)
            assert paint_portrait(body, look, False, 6).get_bounding_rect().width > 6 * size["length_m"]
