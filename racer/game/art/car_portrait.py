"""A vehicle's picture for the menus."""

from functools import lru_cache

import pygame

from racer.game.art.cars import paint_car
from racer.game.art.hovercraft import paint_craft
from racer.vehicle.car_schema import BodySpec, CarAppearance

TURN_DEG = 18
STEER_DEG = 20


@lru_cache(maxsize=40)
def paint_portrait(body: BodySpec, look: CarAppearance, hovers: bool, pixels_per_m: float) -> pygame.Surface:
    """Return an image of a vehicle at a slight angle, over its shadow, with its front wheels steered."""
    fine = 1.5 * pixels_per_m
    layers: list[tuple[pygame.Surface, float, float]]
    if hovers:
        craft = paint_craft(body, look, fine)
        layers = [(craft.shadow, 0.15, -0.3), (craft.skirt, 0, 0), (craft.hull, 0, 0), (craft.canopy, 0, 0)]
    else:
        car = paint_car(body, look, fine)
        tyre = pygame.transform.rotozoom(car.tyre, STEER_DEG, 1)
        wheels = [(tyre, body.wheelbase_m / 2, side * (body.width_m / 2 - 0.13)) for side in (-1, 1)]
        layers = [(car.shadow, 0.1, -0.2), *wheels, (car.body, 0, 0)]
    image = pygame.Surface(((body.length_m + 1.6) * fine, (body.width_m + 1.8) * fine), pygame.SRCALPHA)
    for layer, x, y in layers:
        image.blit(layer, layer.get_rect(center=(image.width / 2 + x * fine, image.height / 2 - y * fine)))
    return pygame.transform.smoothscale_by(pygame.transform.rotozoom(image, TURN_DEG, 1), 1 / 1.5)
