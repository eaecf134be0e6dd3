"""Every joystick that is plugged in, as raw axes, buttons and hats. To SDL a wheel is a joystick."""

from dataclasses import dataclass, field
from itertools import count

import pygame
from pygame._sdl2 import controller

from racer.files.errors import printable

JOYSTICK_EVENTS = (pygame.JOYAXISMOTION, pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYHATMOTION)
UNREPORTED = 0.02
"""A joystick axis is ignored until it first reads further from 0 than this.

Many pedals report about 0 until they are first moved, which would wrongly mean half pressed.
"""


@dataclass
class OpenJoystick:
    """An open joystick device, with the latest reading of each control that has sent one."""

    handle: pygame.joystick.JoystickType
    name: str
    model: str
    """The device name plus its USB vendor and product ids, since cheap devices share names."""
    unit: int
    """Number that distinguishes this device from others of the same model, counting from 1."""
    is_pad: bool
    """Whether SDL has a gamepad mapping for the device."""
    readings: dict[str, float] = field(default_factory=dict)

    @property
    def device(self) -> str:
        """The name that identifies this joystick in settings.toml.

        It does not depend on the USB port, or on which other models of joystick are plugged in.
        """
        return f"{self.model} #{self.unit}" if self.unit > 1 else self.model


class Joysticks:
    """The open joysticks, by SDL's instance id."""

    def __init__(self) -> None:
        self.open: dict[int, OpenJoystick] = {}

    def plug(self, device_index: int) -> OpenJoystick | None:
        """Open and return a newly connected joystick. Return None if it is already open or has gone."""
        try:
            handle = pygame.joystick.Joystick(device_index)
        except pygame.error:
            return None
        if handle.get_instance_id() in self.open:
            return None
        name = printable(" ".join((handle.get_name() or "").split())) or "A joystick"
        guid = handle.get_guid()
        # The GUID holds the USB vendor and product ids as little-endian hexadecimal.
        vendor = guid[10:12] + guid[8:10]
        product = guid[18:20] + guid[16:18]
        model = f"{name} ({vendor}:{product})"
        taken = {other.unit for other in self.open.values() if other.model == model}
        unit = next(unit for unit in count(1) if unit not in taken)
        joystick = OpenJoystick(handle, name, model, unit, controller.is_controller(device_index))
        self.open[handle.get_instance_id()] = joystick
        return joystick

    def named(self, device: str) -> OpenJoystick | None:
        """Return the connected joystick whose name in settings.toml is `device`, or None."""
        for joystick in self.open.values():
            if joystick.device.lower() == device.lower():
                return joystick
        return None

    def reading(self, device: str, control: str) -> float | None:
        """Return the latest reading of a joystick's control, or None if there is no reading.

        An axis reads from -1 to 1. A button or a hat direction reads 0 or 1.
        """
        joystick = self.named(device)
        return joystick.readings.get(control) if joystick else None

    def twins(self) -> tuple[OpenJoystick, OpenJoystick] | None:
        """Return two connected joysticks of the same model, or None if there is no such pair.

        Such joysticks can be told apart only by the order in which they were plugged in.
        """
        for first in self.open.values():
            for second in self.open.values():
                if first.model == second.model and first.unit < second.unit:
                    return first, second
        return None

    def record(self, event: pygame.event.Event) -> None:
        """Store the readings from an event whose type is in `JOYSTICK_EVENTS`."""
        joystick = self.open.get(event.instance_id)
        if not joystick:
            return
        readings = joystick.readings
        if event.type == pygame.JOYAXISMOTION:
            name = f"axis {event.axis + 1}"
            if name in readings or abs(event.value) > UNREPORTED:
                readings[name] = max(-1.0, event.value)
        elif event.type == pygame.JOYHATMOTION:
            x, y = event.value
            for direction, amount in (("left", -x), ("right", x), ("up", y), ("down", -y)):
                readings[f"hat {event.hat + 1} {direction}"] = float(amount > 0)
        else:
            readings[f"button {event.button + 1}"] = float(event.type == pygame.JOYBUTTONDOWN)

    def snapshot(self) -> dict[tuple[str, str], float]:
        """Return the latest reading of every control, keyed by (device name, control name)."""
        return {
            (joystick.device, control): reading
            for joystick in self.open.values()
            for control, reading in joystick.readings.items()
        }
