"""The gamepads that are plugged in. Each keeps its slot, and one that is plugged in takes the first free."""

from contextlib import suppress
from dataclasses import dataclass, field

import pygame
from pygame._sdl2 import controller

from racer.game.input.control_names import AXES, BUTTONS

FULL_TRAVEL = 32767


@dataclass
class Pad:
    """One pad, and how far each of its controls is pressed, 0..1, before any dead zone."""

    device: controller.Controller
    instance: int
    name: str
    travel: dict[str, float] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)


class Pads:
    """The open gamepads, by slot.

    A pad sends no events until it is opened, and has a new instance id each time that it is plugged in.
    """

    def __init__(self) -> None:
        self.slots: dict[int, Pad] = {}

    def start(self) -> None:
        """Begin to listen. SDL then announces the pads that are already there."""
        with suppress(pygame.error):
            controller.init()

    def plug(self, device_index: int) -> Pad | None:
        """Open a pad that has appeared. It may be gone again already, or be open."""
        try:
            device = controller.Controller(device_index)
            pad = Pad(device, device.as_joystick().get_instance_id(), device.name or "A pad")
        except (pygame.error, IndexError, RuntimeError):
            return None
        if self.slot_of(pad.instance) is not None:
            return None
        self.slots[min(set(range(len(self.slots) + 1)) - set(self.slots))] = pad
        return pad

    def unplug(self, instance: int) -> Pad | None:
        """Forget a pad that has gone."""
        slot = self.slot_of(instance)
        if slot is None:
            return None
        with suppress(pygame.error):
            self.slots[slot].device.quit()
        return self.slots.pop(slot)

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
        if slot in self.slots:
            with suppress(pygame.error):
                self.slots[slot].device.rumble(low, high, round(1000 * seconds))


def moves(event: pygame.event.Event) -> list[tuple[str, float]]:
    """The controls that a pad's event has moved, and how far each is now pressed."""
    if event.type == pygame.CONTROLLERAXISMOTION:
        halves = zip(AXES[event.axis], (-event.value, event.value), strict=True)
        return [(name, min(1.0, max(0, value) / FULL_TRAVEL)) for name, value in halves if name]
    down = event.type == pygame.CONTROLLERBUTTONDOWN
    return [(name, float(down)) for name in BUTTONS[event.button : event.button + 1]]
