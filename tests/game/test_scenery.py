"""Scenery keeps off the road, fits the tiles that it is baked into, and paints on any level."""

from math import floor, hypot

import numpy as np
import pygame
import pytest
import shapely
from shapely import affinity

from racer.game.art.props.registry import PROP_PAINTERS, STRUCTURE_PAINTERS, facing
from racer.game.art.terrain.ground import TILE_M, GroundPainter
from racer.game.render.tile_baker import sprite_of
from racer.game.scenery import Scenery, SceneryItem
from racer.track.landscapes import STRUCTURES, landscapes

from support.builders import catalog, level, ring, shipped_level

ON_THE_GROUND = (
    "chequer",
    "slot",
    "lip",
    "chevron",
    "letter",
    "sign",
    "tuft",
    "flowers",
    "pebbles",
    "beam_shadow",
)
BARRIERS = ("rail", "logs", "tyres", "wall", "stones", "bank", "glow")
ROUND = ("holder", "tank", "menhir", "balloon")


def beside_the_road(track):
    scenery, road = Scenery(track), track.route.road
    tiles = {
        (floor(x / TILE_M), floor(y / TILE_M))
        for s in road.s[::4]
        for d in (-16, 0, 16)
        for x, y, _ in [road.pose(s, d)]
    }
    return [thing for tile in sorted(tiles) for thing in scenery.on(*tile)]


def footprint(thing):
    name = thing.kind.split()[0]
    if name not in STRUCTURE_PAINTERS:
        return shapely.Point(thing.x, thing.y)
    painter = STRUCTURE_PAINTERS[name]
    x, y = (size * thing.radius / painter.radius / 2 for size in (painter.length_m, painter.width_m))
    shape = shapely.Point(0, 0).buffer(y) if name in ROUND else shapely.box(-x, -y, x, y)
    return affinity.translate(affinity.rotate(shape, thing.degrees), thing.x, thing.y)


def pixels(painter, *tile):
    return pygame.surfarray.array3d(painter.paint(*tile)).astype(int)


@pytest.mark.long
@pytest.mark.parametrize("name", catalog().levels)
def test_nothing_that_looks_solid_stands_where_a_car_could_drive_through_it(name):
    track = shipped_level(name)
    solid = {tuple(prop.at) for prop in track.file.props if prop.kind in ("rock", "tree")}
    standing = [
        thing
        for thing in beside_the_road(track)
        if not thing.kind.startswith(ON_THE_GROUND + BARRIERS) and (thing.x, thing.y) not in solid
    ]
    reachable = track.arena.buffer(-0.3)
    shapely.prepare(reachable)
    assert len(standing) > 100 or track.file.arena
    assert [thing for thing in standing if reachable.intersects(footprint(thing))] == []


def test_a_joker_is_signed_and_a_tight_corner_has_arrows():
    kinds = [thing.kind for thing in beside_the_road(shipped_level("thunder_bowl"))]
    assert "letter J" in kinds
    assert {"joker_board", "arrows", "grandstand", "floodlight"} <= {kind.split()[0] for kind in kinds}


def test_a_tile_has_the_same_things_whatever_was_asked_for_first():
    one, other = (Scenery(shipped_level("dry_wash")) for _ in range(2))
    other.on(9, -4)
    assert one.on(10, -3) == other.on(10, -3) != []


@pytest.mark.parametrize("name", STRUCTURE_PAINTERS)
def test_a_structure_paints_and_stays_within_the_next_tile(name):
    painter = STRUCTURE_PAINTERS[name]
    sprite = sprite_of(SceneryItem(0, 0, facing(name, 45), painter.radius, painter.colors[0], 45), 6, False)
    x, y = np.nonzero(pygame.surfarray.array_alpha(sprite) > 10)
    reach = np.hypot(x - sprite.width / 2, y - sprite.height / 2).max() / 6 + painter.shadow_m
    assert 0.4 * hypot(painter.length_m, painter.width_m) / 2 < reach < min(TILE_M, 2 * painter.radius + 1)


def test_every_kind_that_a_level_can_name_has_a_picture():
    assert set(STRUCTURES) <= set(STRUCTURE_PAINTERS) and set(BARRIERS) <= set(PROP_PAINTERS)


def test_the_sun_stays_put_when_a_structure_turns():
    for turn in (0, 90, 180, 270):
        sprite = sprite_of(SceneryItem(0, 0, facing("tent", turn), 1.8, (200, 60, 50), turn), 20, False)
        x, y = sprite.get_rect().center
        assert sum(sprite.get_at((x, y - 26))) > sum(sprite.get_at((x, y + 26))) + 30


@pytest.mark.parametrize("landscape", landscapes())
@pytest.mark.parametrize("route", [None, ring(8, width_m=4)])
def test_every_landscape_paints_every_area_with_or_without_a_road(landscape, route):
    kinds = ("water", "harbour", "ice", "snow", "paving", "paint", "field")
    areas = [{"kind": kind, "center": [16 * i + 8, 264], "radius_m": 8} for i, kind in enumerate(kinds)]
    track = level(landscape=landscape, areas=areas, **({"route": route} if route else {}))
    painter, scenery = GroundPainter(track, 4), Scenery(track)
    assert all(
        thing.kind in PROP_PAINTERS
        for column in range(7)
        for row in (0, 16)
        for thing in scenery.on(column, row)
    )
    assert pixels(painter, 0, 0).std() > 0
    middles = {tuple(pixels(painter, column, 16)[32, 32] // 6) for column in range(len(kinds))}
    assert len(middles) == len(kinds)


@pytest.mark.parametrize("name", ["dry_wash", "millpond", "skyhook", "thunder_bowl"])
def test_tiles_meet_without_a_seam(name):
    track = shipped_level(name)
    painter, seams, within = GroundPainter(track, 8), [], []
    for s in range(100, 700, 60):
        column, row = (floor(at / TILE_M) for at in track.route.road.pose(s, -18)[:2])
        west, east = pixels(painter, column, row), pixels(painter, column + 1, row)
        seams.append(np.abs(west[-1] - east[0]).mean())
        within.append(np.abs(west[-2] - west[-1]).mean())
    assert np.mean(seams) < 1.5 * np.mean(within)
