"""Many sprites are placed at once, exactly where the camera would put each of them."""

import numpy as np
import pytest
from pytest import approx

from racer.game.render.camera import Camera
from racer.game.render.particle_buffer import ParticleBuffer
from racer.game.render.sprite_field import SpriteField, raised_terms


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("is_raised", [False, True])
def test_a_field_shows_just_the_sprites_that_touch_the_view(seed, is_raised):
    random = np.random.default_rng(seed)
    camera = Camera()
    camera.heading_up = seed % 2 == 1
    camera.follow((900, -400), (10, 20), 60, heading=random.uniform(-3, 3))
    x, y, widths, heights = random.uniform((850, -450, 0.2, 0), (950, -350, 9, 12), (300, 4)).T
    if is_raised:
        terms = raised_terms(x, y, widths, heights)
    else:
        heights[:] = 0
        terms = np.array((x, y, widths))
    expected = {}
    for number in range(300):
        side = widths[number] * camera.scale * camera.growth(heights[number])
        left, top = np.subtract(camera.project_above(x[number], y[number], heights[number]), side / 2)
        if -side < left < camera.width and -side < top < camera.height:
            expected[number] = left, top, side
    batch = SpriteField(np.arange(300), terms, np.arange(300.0)).in_view(camera)
    assert 10 < len(expected) < 290 and batch.sprites == list(expected) == batch.alphas.tolist()
    assert approx(np.array([*expected.values()])) == batch.boxes.T


def test_a_particle_slows_exponentially_and_has_no_life_left_once_it_expires():
    particles = ParticleBuffer(10, slowing_s=0.5)
    particles.add((1, 2), (4, -8), time=10, life_s=2, strength=1, color=(0, 0, 0))
    assert len(particles.live(9.9).x) == 0
    live = particles.live(10.5)
    assert (*live.x, *live.y, *live.life_left) == approx(
        (1 + 2 * (1 - 1 / np.e), 2 - 4 * (1 - 1 / np.e), 0.75)
    )
    assert particles.live(12.5).life_left.tolist() == [0]
    particles.add((0, 0), (0, 0), time=13, life_s=2, strength=1, color=(0, 0, 0))
    assert particles.live(13).seconds.tolist() == [0]


def test_a_full_buffer_keeps_its_newest_particles_until_each_one_expires():
    particles = ParticleBuffer(10, slowing_s=0.5)
    for number in range(47):
        particles.add((number, 0), (0, 0), time=number, life_s=100, strength=1, color=(0, 0, 0))
        assert particles.live(number).x.tolist() == list(range(max(0, number - 9), number + 1))
    particles.add((47, 0), (0, 0), time=47, life_s=1, strength=1, color=(0, 0, 0))
    particles.add((48, 0), (0, 0), time=144.5, life_s=1, strength=1, color=(0, 0, 0))
    live = particles.live(144.5)
    assert live.x[live.life_left > 0].tolist() == [45, 46, 48]
    assert particles.last_dies == 146
