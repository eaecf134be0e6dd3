"""The connected gamepads, each identified by a slot number that counts from 0.

A new pad takes the lowest free number, and keeps it until it is unplugged.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field

import pygame
from pygame._sdl2 import controller

from racer.game.preferences.control_names import AXES, BUTTONS

FULL_TRAVEL = 32767


@dataclass
class Pad:
    """One gamepad. `travel` holds how far each control is pressed, from 0 to 1, before any dead zone."""

    device: controller.Controller | None
    """The SDL gamepad, or None for a steering wheel, which is read through joysticks instead."""
    instance: int
    travel: dict[str, float] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)


class Pads:
    """The open gamepads, each identified by a slot number that counts from 0.

    A pad sends no events until it is opened, and gets a new SDL instance id each time it is plugged in.
    """

    def __init__(self) -> None:
        self.slots: dict[int, Pad] = {}

    def start(self, bluetooth_rumble: bool = False) -> None:
        """Start SDL's gamepad support. SDL then announces the devices that are already connected."""
        if bluetooth_rumble:
            # This is opt-in, as it leaves a PlayStation pad in a mode that DirectInput programs cannot read.
            for pad in ("PS4", "PS5"):
                os.environ.setdefault(f"SDL_JOYSTICK_HIDAPI_{pad}_RUMBLE", "1")
        with suppress(pygame.error):
            controller.init()

    def plug(self, device_index: int, instance: int) -> None:
        """Open a joystick as a gamepad in the first free slot. Do nothing if the device has gone."""
        with suppress(pygame.error, IndexError, RuntimeError):
            self.add(Pad(controller.Controller(device_index), instance))

    def add(self, pad: Pad) -> None:
        """Put a pad in the first free slot."""
        slot = 0
        while slot in self.slots:
            slot += 1
        self.slots[slot] = pad

    def unplug(self, instance: int) -> None:
        """Close the pad with this SDL instance id and free its slot. Do nothing if there is no such pad."""
        slot = self.slot_of(instance)
        if slot is None:
            return
        device = self.slots.pop(slot).device
        if device:
            with suppress(pygame.error):
                device.quit()

    def slot_of(self, instance: int) -> int | None:
        """Return the slot of the pad with this SDL instance id, or None."""
        return next((slot for slot, pad in self.slots.items() if pad.instance == instance), None)

    def assign(self, players: int) -> list[int]:
        """Return the gamepad slot number for each split-screen player. A slot may have no pad in it yet.

        If there are too few pads, players 3 and 4 get pads first, since their keyboard controls are the most
        awkward.
        """
        if players <= 2:
            return list(range(players))
        order = list(range(players)) if len(self.slots) >= players else [*range(2, players), 0, 1]
        empty_slots = [slot for slot in range(players) if slot not in self.slots]
        slots = sorted(self.slots) + empty_slots
        return [slots[order.index(player)] for player in range(players)]

    def rumble(self, slot: int, low: float, high: float, seconds: float) -> None:
        """Run a pad's low- and high-frequency rumble motors, if any, at strengths from 0 to 1."""
        if slot in self.slots and (device := self.slots[slot].device):
            with suppress(pygame.error):
                device.rumble(low, high, round(1000 * seconds))


def moves(event: pygame.event.Event) -> list[tuple[str, float]]:
    """Return (control name, travel from 0 to 1) for each control that a gamepad event changed."""
    if event.type == pygame.CONTROLLERAXISMOTION:
        halves = zip(AXES[event.axis], (-event.value, event.value), strict=True)
        return [(name, min(1.0, max(0, value) / FULL_TRAVEL)) for name, value in halves if name]
    if event.button >= len(BUTTONS):
        return []
    travel = 1.0 if event.type == pygame.CONTROLLERBUTTONDOWN else 0.0
    return [(BUTTONS[event.button], travel)]
