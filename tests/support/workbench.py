"""Finds a workbench's panels, and drags its cursor."""

import pygame


def panel_of(hud, name):
    overlay = next((each for each in hud.overlays.slots if each.title == name), None)
    return overlay.panel if overlay else hud.panels._panels[name]


def drag_cursor(game, overlays, seconds_ago):
    axis = overlays.cursor.axes[0]
    at = (axis.present_x - seconds_ago / axis.seconds_per_pixel, axis.box.centery)
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        game.post(kind, pos=at, button=pygame.BUTTON_LEFT)
    game.wait(0.02, 0.02)
    game.app.draw()
