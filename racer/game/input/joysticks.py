"""Every joystick that is plugged in, as raw axes, buttons and hats. To SDL a wheel is a joystick."""

from dataclasses import dataclass, field
from itertools import count

import pygame
from pygame._sdl2 import controller

from racer.files.errors import printable

JOYSTICK_EVENTS = (pygame.JOYAXISMOTION, pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYHATMOTION)
UNREPORTED = 0.02
"""Many pedals read about 0, which is half pressed, until they first move. So an axis begins past this."""


@dataclass
class OpenJoystick:
    """One device, and the latest reading of each control that has reported."""

    handle: pygame.joystick.JoystickType
    name: str
    model: str
    """Its name with its USB vendor and product, since cheap devices share names."""
    unit: int
    """Which it is of the devices of its model, from 1."""
    is_pad: bool
    """SDL has a gamepad mapping for it."""
    readings: dict[str, float] = field(default_factory=dict)

    @property
    def device(self) -> str:
        """Its name in settings.toml, which does not depend on its port or on other models."""
        return self.model + f" #{self.unit}" * (self.unit > 1)


class Joysticks:
    """The open joysticks, by SDL's instance id."""

    def __init__(self) -> None:
        self.open: dict[int, OpenJoystick] = {}

    def plug(self, device_index: int) -> OpenJoystick | None:
        """Open a device that has appeared. It may be gone again already, or be open."""
        try:
            handle = pygame.joystick.Joystick(device_index)
        except pygame.error:
            return None
        if handle.get_instance_id() in self.open:
            return None
        name, guid = printable(" ".join((handle.get_name() or "").split())) or "A joystick", handle.get_guid()
        model = f"{name} ({guid[10:12]}{guid[8:10]}:{guid[18:20]}{guid[16:18]})"
        taken = {other.unit for other in self.open.values() if other.model == model}
        unit = next(unit for unit in count(1) if unit not in taken)
        joystick = OpenJoystick(handle, name, model, unit, controller.is_controller(device_index))
        self.open[handle.get_instance_id()] = joystick
        return joystick

    def named(self, device: str) -> OpenJoystick | None:
        """The joystick that has this name in settings.toml, if it is plugged in."""
        return next((own for own in self.open.values() if own.device.lower() == device.lower()), None)

    def reading(self, device: str, control: str) -> float | None:
        """A control's latest reading: -1..1 for an axis, and otherwise 0 or 1."""
        return joystick.readings.get(control) if (joystick := self.named(device)) else None

    def twins(self) -> tuple[OpenJoystick, OpenJoystick] | None:
        """Two devices of one model. Nothing but the order of plugging in tells them apart."""
        own = self.open.values()
        return next(((a, b) for a in own for b in own if a.model == b.model and a.unit < b.unit), None)

    def record(self, event: pygame.event.Event) -> None:
        """Keep the readings in one of `JOYSTICK_EVENTS`."""
        if not (joystick := self.open.get(event.instance_id)):
            return
        readings = joystick.readings
        if event.type == pygame.JOYAXISMOTION:
            name = f"axis {event.axis + 1}"
            if name in readings or abs(event.value) > UNREPORTED:
                readings[name] = max(-1.0, event.value)
        elif event.type == pygame.JOYHATMOTION:
            x, y = event.value
            for way, amount in (("left", -x), ("right", x), ("up", y), ("down", -y)):
                readings[f"hat {event.hat + 1} {way}"] = float(amount > 0)
        else:
            readings[f"button {event.button + 1}"] = float(event.type == pygame.JOYBUTTONDOWN)

    def snapshot(self) -> dict[tuple[str, str], float]:
        """Every reading, by device and control."""
        return {(own.device, name): now for own in self.open.values() for name, now in own.readings.items()}
