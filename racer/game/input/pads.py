"""The gamepads that are plugged in. Each keeps its slot, and one that is plugged in takes the first free."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

import pygame
from pygame._sdl2 import controller

from racer.game.preferences.control_names import AXES, BUTTONS

FULL_TRAVEL = 32767


@dataclass
class Pad:
    """One pad, and how far each of its controls is pressed, 0..1, before any dead zone."""

    device: controller.Controller | None
    """None for a wheel, which is made of joysticks."""
    instance: int
    travel: dict[str, float] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)


class Pads:
    """The open gamepads, by slot.

    A pad sends no events until it is opened, and has a new instance id each time that it is plugged in.
    """

    def __init__(self) -> None:
        self.slots: dict[int, Pad] = {}

    def start(self, bluetooth_rumble: bool = False) -> None:
        """Begin to listen. SDL then announces the pads and joysticks that are already there."""
        if bluetooth_rumble:
            # It leaves a PlayStation pad in a mode that DirectInput programs cannot read, so it is asked for.
            for pad in ("PS4", "PS5"):
                os.environ.setdefault(f"SDL_JOYSTICK_HIDAPI_{pad}_RUMBLE", "1")
        with suppress(pygame.error):
            controller.init()

    def plug(self, device_index: int, instance: int) -> None:
        """Open a joystick as a pad. It may be gone again already."""
        with suppress(pygame.error, IndexError, RuntimeError):
            self.add(Pad(controller.Controller(device_index), instance))

    def add(self, pad: Pad) -> None:
        """Put a pad in the first free slot."""
        self.slots[min(set(range(len(self.slots) + 1)) - set(self.slots))] = pad

    def unplug(self, instance: int) -> None:
        """Free a pad's slot, if it has one."""
        slot = self.slot_of(instance)
        if slot is not None and (device := self.slots.pop(slot).device):
            with suppress(pygame.error):
                device.quit()

    def slot_of(self, instance: int) -> int | None:
        """The slot of an open pad."""
        return next((slot for slot, pad in self.slots.items() if pad.instance == instance), None)

    def deal(self, players: int) -> list[int]:
        """Each player's slot in split screen, whether or not a pad is in it yet.

        When there are too few pads, players 3 and 4 come first, since theirs are the awkward keys.
        """
        if players <= 2:
            return list(range(players))
        order = list(range(players)) if len(self.slots) >= players else [*range(2, players), 0, 1]
        slots = [*sorted(self.slots), *(slot for slot in range(players) if slot not in self.slots)]
        return [slots[order.index(player)] for player in range(players)]

    def rumble(self, slot: int, low: float, high: float, seconds: float) -> None:
        """Run a pad's heavy and light motors, if it has them."""
        if slot in self.slots and (device := self.slots[slot].device):
            with suppress(pygame.error):
                device.rumble(low, high, round(1000 * seconds))


def moves(event: pygame.event.Event) -> list[tuple[str, float]]:
    """The controls that a pad's event has moved, and how far each is now pressed."""
    if event.type == pygame.CONTROLLERAXISMOTION:
        halves = zip(AXES[event.axis], (-event.value, event.value), strict=True)
        return [(name, min(1.0, max(0, value) / FULL_TRAVEL)) for name, value in halves if name]
    down = event.type == pygame.CONTROLLERBUTTONDOWN
    return [(name, float(down)) for name in BUTTONS[event.button : event.button + 1]]
