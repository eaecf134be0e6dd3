"""The workbench's panel for a hover craft."""

import pygame

from racer.game.gfx.panel import Panel
from racer.game.hud.drivetrain import full_panel, hover_panel

from support.garage_harness import Tuner

CHANNELS = {
    "traction lock": "chassis.lock",
    "steering torque": "chassis.yaw_nm",
    "stabilizer torque": "chassis.stabilizer_nm",
    "thrust": "chassis.thrust_n",
    "lift": "chassis.lift_n",
    "ride height": "chassis.ride_height",
    "CHASSIS": None,
    "roll": None,
}


def test_a_click_on_a_gauge_picks_its_channel():
    hud = Tuner(car="hover").screen.run.hud
    places = {}
    panel = Panel(*full_panel.SIZE, 1.0)
    panel.text = lambda at, text, *rest, **more: places.update({text: at})
    hover_panel.draw_hover(panel, hud.readings)
    for label, channel in CHANNELS.items():
        at = pygame.Vector2(hud.workbench.boxes["diagram"].topleft) + places[label]
        click = pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT)
        assert hud.workbench.clicked_channel(click) == channel
