"""Tracks devices being plugged in and unplugged, and whether each is a pad, part of a wheel or unused."""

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
    """A message for the player about a device. `lost` is true if a device in use was unplugged."""

    text: str
    warning: bool = False
    lost: bool = False


class Devices:
    """Tracks the joysticks that are plugged in, and assigns pads and wheels to player slots.

    A joystick named in a wheel setup belongs to that wheel, even if SDL recognises the joystick as a gamepad.
    """

    def __init__(self, pads: Pads) -> None:
        self.joysticks = Joysticks()
        self._pads = pads
        self._settings = Settings()
        self.offer_setup = False
        """Whether the player should be offered the steering wheel setup page.

        It becomes true when a joystick that needs setting up is plugged in, and lasts until the page is shown
        or no such joystick remains.
        """

    @property
    def wheels(self) -> dict[int, SteeringWheel]:
        """The steering wheels with at least one of their devices plugged in, keyed by pad slot number."""
        return {slot: pad for slot, pad in self._pads.slots.items() if isinstance(pad, SteeringWheel)}

    def in_a_wheel(self, joystick: OpenJoystick) -> bool:
        """Return whether any saved wheel setup uses `joystick`."""
        setups = self._settings.wheels
        return any(self.joysticks.named(name) is joystick for setup in setups for name in setup.devices)

    def needs_setup(self, joystick: OpenJoystick) -> bool:
        """Return whether to offer wheel setup for `joystick`.

        That is so for a joystick that is in no wheel setup, is not ignored, and is either not a gamepad or
        has "wheel" in its name.
        """
        known = self.in_a_wheel(joystick) or joystick.model in self._settings.ignored_joysticks
        return not known and (not joystick.is_pad or "wheel" in joystick.name.lower())

    def configure(self, settings: Settings) -> None:
        """Apply new settings. If the wheel setups changed, reassign devices to pad slots."""
        wheels_changed = settings.wheels != self._settings.wheels
        self._settings = settings
        if wheels_changed:
            self.assign_slots()

    def assign_slots(self) -> None:
        """Give each connected steering wheel and gamepad a slot: the number that identifies it in `Pads`.

        A device that already has a slot keeps it.
        """
        pads = self._pads
        joysticks = self.joysticks
        # SDL's instance ids count up from 0, so the ids given to wheels count down from -1.
        connected_setups = {
            -1 - index: setup
            for index, setup in enumerate(self._settings.wheels)
            if any(map(joysticks.named, setup.devices))
        }
        in_wheels = {instance for instance, joystick in joysticks.open.items() if self.in_a_wheel(joystick)}
        gone_wheels = {wheel.instance for wheel in self.wheels.values()} - connected_setups.keys()
        for instance in in_wheels | gone_wheels:
            pads.unplug(instance)
        for instance, setup in connected_setups.items():
            wheel = next((wheel for wheel in self.wheels.values() if wheel.instance == instance), None)
            if wheel is None:
                wheel = SteeringWheel(None, instance)
                pads.add(wheel)
            wheel.setup = setup
            wheel.travel = dict(wheel.moves(joysticks))
            wheel.pressed = {control for control, travel in wheel.travel.items() if travel > 0.5}
        gamepads = {instance for instance, joystick in joysticks.open.items() if joystick.is_pad} - in_wheels
        if not gamepads or not pygame.joystick.get_init():
            return
        for index in range(pygame.joystick.get_count()):
            with suppress(pygame.error):
                instance = pygame.joystick.Joystick(index).get_instance_id()
                if instance in gamepads and pads.slot_of(instance) is None:
                    pads.plug(index, instance)

    def handle(self, event: pygame.event.Event) -> DeviceNotice | None:
        """Handle any pygame event, and return a notice if a device was plugged in or unplugged.

        SDL announces a gamepad twice, as a gamepad and as a joystick. The second announcement is ignored.
        """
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
            if not any(map(self.needs_setup, self.joysticks.open.values())):
                self.offer_setup = False
            return DeviceNotice(f"{joystick.name} was unplugged", warning=True, lost=True) if used else None
        if event.type == pygame.WINDOWFOCUSGAINED:
            # SDL drops some events while another window has the focus, so a pedal's release may be lost.
            for joystick in self.joysticks.open.values():
                joystick.readings.clear()
            self.assign_slots()
        return None

    def _in_use(self, joystick: OpenJoystick) -> bool:
        return joystick.is_pad or self.in_a_wheel(joystick)
