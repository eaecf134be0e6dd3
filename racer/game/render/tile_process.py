"""The program that bakes ground tiles in a second process, and the messages that it exchanges.

It reads pickles from standard input: a `BakingJob`, then any number of lists of `TileOrder`, then perhaps
another job. It writes one pickled `BakedTile` to standard output for each order.
"""

import copyreg
import os
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil, floor
from typing import NamedTuple

import pygame

from racer.game.art.terrain.tile_buffer import chunk_under
from racer.game.render.helper_process import PackedLevel
from racer.game.render.tall_art import TallArt, paint_tall, tall_items
from racer.game.render.tall_sprites import is_tall, sprite_key
from racer.game.render.tile_baker import Key, Mark, TileBaker, clear_sprites, neighbourhood
from racer.game.scenery import SceneryItem
from racer.track.level import Level
from racer.track.terrain.chunk_baker import CHUNK_M
from racer.track.terrain.ground import Baked

NICENESS = 10
"""Linux's idle policy would be worse: the game would then be woken on this process's core, and share it."""
ART_REMEMBERED = 200
"""Number of images of tall scenery that the process remembers having sent, and so does not send again."""
TILES_REMEMBERED = 600
"""Number of tiles whose tall scenery the process remembers having sent."""
CHUNKS_AHEAD = 40
"""Number of the road's chunks of ground that are sent ahead of the tiles, for cars that are out of sight."""
CHUNKS_PER_TILE = 2
ROAD_STEP_M = 4

TileOrder = tuple[Key, tuple[Mark, ...]]
"""A tile to bake, and the skid marks to draw on it."""


class BakingJob:
    """The arguments of a `TileBaker`, in a form that can be sent to another process."""

    def __init__(self, level: Level, pixels_per_m: int, flat: bool) -> None:
        self.level = PackedLevel(level)
        self.pixels_per_m = pixels_per_m
        self.flat = flat


class BakedTile(NamedTuple):
    """A tile's image, with the tall scenery that can lean over it and the ground under it.

    A flat tile has only its image.
    """

    key: Key
    marks: tuple[Mark, ...]
    """The skid marks that are on `image`."""
    image: pygame.Surface
    """The ground, which is opaque but arrives with an alpha channel."""
    tall_items: dict[Key, list[SceneryItem]]
    """The trees, buildings and lamps on this tile and on its neighbours, except any sent recently."""
    tall_art: dict[SceneryItem, TallArt]
    """The images of those items by their `sprite_key`, except any that were sent recently."""
    chunks: dict[Key, Baked]
    """The heights and surfaces under this tile and along the road, unless they were sent recently."""


def _road_chunks(level: Level) -> list[Key]:
    """Return the chunks of ground that the edges of a level's main road cross, from its start to its end."""
    if level.route is None:
        return []
    road = level.route.road
    chunks = []
    for s in range(0, ceil(road.length), ROAD_STEP_M):
        index = road.index_at(s)
        for offset in (road.lefts[index], -road.rights[index]):
            x, y, _ = road.pose(s, offset)
            chunks.append((floor(x / CHUNK_M), floor(y / CHUNK_M)))
    return list(dict.fromkeys(chunks))


@dataclass
class _Bakery:
    job: BakingJob
    baker: TileBaker
    road_chunks: list[Key]
    art_sent: set[SceneryItem] = field(default_factory=set)
    items_sent: set[Key] = field(default_factory=set)
    chunks_sent: set[Key] = field(default_factory=set)

    def bake(self, key: Key, marks: tuple[Mark, ...]) -> BakedTile:
        tile = BakedTile(key, marks, self.baker.bake(key, marks), {}, {}, {})
        if self.job.flat:
            return tile
        if len(self.art_sent) > ART_REMEMBERED or len(self.items_sent) > TILES_REMEMBERED:
            self.art_sent.clear()
            self.items_sent.clear()
            self.chunks_sent.clear()
        for chunk in self._chunks_to_send(chunk_under(*key)):
            tile.chunks[chunk] = self.baker.ground.bake_whole(chunk)
        self.chunks_sent.update(tile.chunks)
        scenery = self.baker.scenery
        needed: set[SceneryItem] = set()
        for near in set(neighbourhood(key)) - self.items_sent:
            tile.tall_items[near] = tall_items(scenery, near)
            needed.update(sprite_key(item) for item in tile.tall_items[near] if is_tall(item))
            needed.update(gantry.board for gantry in scenery.gantries.get(near, []) if gantry.board)
        for item in needed - self.art_sent:
            tile.tall_art[item] = paint_tall(item, self.job.pixels_per_m, self.baker.daylight.haze)
        self.art_sent |= needed
        self.items_sent.update(tile.tall_items)
        return tile

    def _chunks_to_send(self, under: Key) -> set[Key]:
        """Return the unsent chunks to go with a tile: the one `under` it, and the next few along the road."""
        first = self.road_chunks.index(under) if under in self.road_chunks else len(self.road_chunks)
        ahead = [
            chunk for chunk in self.road_chunks[first : first + CHUNKS_AHEAD] if chunk not in self.chunks_sent
        ]
        return {under, *ahead[:CHUNKS_PER_TILE]} - self.chunks_sent


def _pack_image(image: pygame.Surface) -> tuple[Callable[..., pygame.Surface], tuple[object, ...]]:
    """Tell pickle how to send an image. The game then uses the bytes that it reads, without copying them."""
    return pygame.image.frombuffer, (bytearray(pygame.image.tobytes(image, "BGRA")), image.size, "BGRA")


def serve() -> None:
    """Bake tiles until standard input is closed, which happens however the game ends."""
    if sys.platform != "win32":
        os.nice(NICENESS)
    copyreg.pickle(pygame.Surface, _pack_image)
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        message = pickle.load(sys.stdin.buffer)
        if isinstance(message, BakingJob):
            clear_sprites()
            level = message.level.unpacked()
            baker = TileBaker(level, message.pixels_per_m, message.flat)
            bakery = _Bakery(message, baker, [] if message.flat else _road_chunks(level))
        else:
            for key, marks in message:
                replies.write(pickle.dumps(bakery.bake(key, marks), pickle.HIGHEST_PROTOCOL))
                replies.flush()
