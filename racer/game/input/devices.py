"""The plugging and unplugging of devices, and whether each is a pad, part of a wheel, or not set up."""

from contextlib import suppress
from typing import NamedTuple

import pygame

from racer.game.input.joysticks import Joysticks, OpenJoystick
from racer.game.input.pads import Pads
from racer.game.input.wheels import SteeringWheel
from racer.game.preferences.settings import Settings

_ADDED = (pygame.CONTROLLERDEVICEADDED, pygame.JOYDEVICEADDED)
_REMOVED = (pygame.CONTROLLERDEVICEREMOVED, pygame.JOYDEVICEREMOVED)


class DeviceNotice(NamedTuple):
    """A message about a device. If it was `lost`, someone may have been driving with it."""

    text: str
    warning: bool = False
    lost: bool = False


class Devices:
    """The joysticks that are plugged in, and the slots that they fill.

    A joystick that any wheel's setup names belongs to that wheel, even if SDL knows it as a pad.
    """

    def __init__(self, pads: Pads) -> None:
        self.joysticks, self._pads = Joysticks(), pads
        self._settings = Settings()
        self.offer_setup = False
        """A joystick that needs setting up has been plugged in, and its page has not been shown since."""

    @property
    def wheels(self) -> dict[int, SteeringWheel]:
        """The wheels that have a device plugged in, by slot."""
        return {slot: pad for slot, pad in self._pads.slots.items() if isinstance(pad, SteeringWheel)}

    def in_a_wheel(self, joystick: OpenJoystick) -> bool:
        """Whether any wheel's setup names it."""
        setups = self._settings.wheels
        return any(self.joysticks.named(name) is joystick for setup in setups for name in setup.devices)

    def needs_setup(self, joystick: OpenJoystick) -> bool:
        """Whether it is unused, or is a wheel that is working as a pad, and the player may want it."""
        known = self.in_a_wheel(joystick) or joystick.model in self._settings.ignored_joysticks
        return not known and (not joystick.is_pad or "wheel" in joystick.name.lower())

    def configure(self, settings: Settings) -> None:
        """Take up changed settings."""
        before, self._settings = self._settings, settings
        if settings.wheels != before.wheels:
            self.assign_slots()

    def assign_slots(self) -> None:
        """Give a slot to each wheel that has a device, and to each other pad. Those in use keep theirs."""
        pads, joysticks = self._pads, self.joysticks
        # SDL's instance ids count up from 0, so a wheel's count down from -1.
        setups = {-1 - index: setup for index, setup in enumerate(self._settings.wheels)}
        present = {own: setup for own, setup in setups.items() if any(map(joysticks.named, setup.devices))}
        taken = {own for own, joystick in joysticks.open.items() if self.in_a_wheel(joystick)}
        for instance in taken | ({wheel.instance for wheel in self.wheels.values()} - present.keys()):
            pads.unplug(instance)
        for instance, setup in present.items():
            wheel = next((wheel for wheel in self.wheels.values() if wheel.instance == instance), None)
            if wheel is None:
                pads.add(wheel := SteeringWheel(None, instance))
            wheel.setup = setup
            wheel.travel = dict(wheel.moves(joysticks))
            wheel.pressed = {control for control, travel in wheel.travel.items() if travel > 0.5}
        free = {own for own, joystick in joysticks.open.items() if joystick.is_pad} - taken
        for index in range(pygame.joystick.get_count() if free and pygame.joystick.get_init() else 0):
            with suppress(pygame.error):
                instance = pygame.joystick.Joystick(index).get_instance_id()
                if instance in free and pads.slot_of(instance) is None:
                    pads.plug(index, instance)

    def handle(self, event: pygame.event.Event) -> DeviceNotice | None:
        """Take any event. SDL announces a pad twice, as a pad and as a joystick, and the first counts."""
        if event.type in _ADDED and (joystick := self.joysticks.plug(event.device_index)):
            self.assign_slots()
            if self.needs_setup(joystick):
                self.offer_setup = True
                return DeviceNotice(f"Set up {joystick.name} under Settings, Wheel and pedals", warning=True)
            return DeviceNotice(f"{joystick.name} is connected") if self._in_use(joystick) else None
        if event.type in _REMOVED and (joystick := self.joysticks.open.get(event.instance_id)):
            used = self._in_use(joystick)
            self._pads.unplug(event.instance_id)
            del self.joysticks.open[event.instance_id]
            self.assign_slots()
            self.offer_setup &= any(map(self.needs_setup, self.joysticks.open.values()))
            return DeviceNotice(f"{joystick.name} was unplugged", warning=True, lost=True) if used else None
        if event.type == pygame.WINDOWFOCUSGAINED:
            # SDL drops some events while another window has the focus, so a pedal's release may be lost.
            for own in self.joysticks.open.values():
                own.readings.clear()
            self.assign_slots()
        return None

    def _in_use(self, joystick: OpenJoystick) -> bool:
        return joystick.is_pad or self.in_a_wheel(joystick)
