"""An image in an atlas is drawn as it would be from a texture of its own."""

import random
from itertools import combinations

import pygame
import pytest

from racer.game.gfx.atlas import Atlas

from support.game_harness import display


@pytest.mark.parametrize("seed", range(3))
def test_every_image_keeps_its_pixels_and_its_own_part_of_a_page(seed):
    chance = random.Random(seed)
    window = display()
    atlas = Atlas(window, 64)
    images = []
    for _ in range(30):
        size = chance.randint(1, 30), chance.choice((1, 5, 30, 62, 63))
        pixels = chance.randbytes(3 * size[0] * size[1])
        images.append(pygame.image.frombytes(pixels, size, "RGB"))
    places = [atlas.place(image) for image in images]
    for image, place in zip(images, places, strict=True):
        window.begin()
        window.draw_all([place], [(0, 0, *image.size)], None)
        drawn = window.snapshot().subsurface(image.get_rect())
        assert pygame.image.tobytes(drawn, "RGB") == pygame.image.tobytes(image, "RGB")
    packed = [(page, area.inflate(2, 2)) for page, area in places if area]
    assert 1 < len({page for page, _ in packed}) < len(packed) < len(places)
    for (page, area), (other_page, other_area) in combinations(packed, 2):
        assert page is not other_page or not area.colliderect(other_area)
