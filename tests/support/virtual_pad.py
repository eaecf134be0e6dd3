"""A gamepad and a joystick made with SDL's virtual device API."""

import ctypes
from functools import cache
from pathlib import Path

import pygame
import pytest

from racer.game.preferences.control_names import AXES, BUTTONS

GAME_CONTROLLER, WHEEL = 1, 2
Rumbler = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint16)


class Description(ctypes.Structure):
    """SDL_VirtualJoystickDesc."""

    _fields_ = (
        *(
            (name, ctypes.c_uint16)
            for name in ("version", "type", "axes", "buttons", "hats", "vendor", "product", "padding")
        ),
        *((name, ctypes.c_uint32) for name in ("button_mask", "axis_mask")),
        ("name", ctypes.c_char_p),
        *((name, ctypes.c_void_p) for name in ("userdata", "update", "set_player")),
        ("rumble", Rumbler),
        *((name, ctypes.c_void_p) for name in ("rumble_triggers", "set_led", "send_effect")),
    )


@cache
def sdl():
    """The copy of SDL that pygame has loaded."""
    package = Path(pygame.__file__).parent
    patterns = ("../pygame_ce.libs/libSDL2-2*", ".dylibs/libSDL2-2*", "SDL2.dll")
    path = next((path for pattern in patterns for path in package.glob(pattern)), None)
    if path is None:
        pytest.skip("pygame does not carry its own SDL")
    library = ctypes.CDLL(str(path))
    library.SDL_JoystickOpen.restype = ctypes.c_void_p
    return library


class VirtualJoystick:
    """A virtual joystick, whose controls count from 1. An axis reads 0 until it is set, as many pedals do."""

    def __init__(self, name, kind=WHEEL, **more):
        self._description = Description(1, kind, 6, 15, 1, 0x1234, len(name), name=name.encode(), **more)
        self._stick = None

    def plug(self):
        index = sdl().SDL_JoystickAttachVirtualEx(ctypes.byref(self._description))
        self._stick = ctypes.c_void_p(sdl().SDL_JoystickOpen(index))
        assert self._stick

    def axis(self, number, reading):
        sdl().SDL_JoystickSetVirtualAxis(self._stick, number - 1, ctypes.c_int16(round(32767 * reading)))

    def button(self, number, down):
        sdl().SDL_JoystickSetVirtualButton(self._stick, number - 1, down)

    def hat(self, way, down):
        sdl().SDL_JoystickSetVirtualHat(self._stick, 0, down << ("up", "right", "down", "left").index(way))

    def unplug(self):
        if self._stick:
            own = sdl().SDL_JoystickInstanceID(self._stick)
            sdl().SDL_JoystickClose(self._stick)
            devices = range(sdl().SDL_NumJoysticks())
            sdl().SDL_JoystickDetachVirtual(
                next(i for i in devices if sdl().SDL_JoystickGetDeviceInstanceID(i) == own)
            )
            self._stick = None


class VirtualPad(VirtualJoystick):
    def __init__(self):
        self.rumbles = []
        self._rumbler = Rumbler(lambda _, low, high: self.rumbles.append((low, high)) or 0)
        super().__init__("Test pad", GAME_CONTROLLER, rumble=self._rumbler)

    def plug(self):
        super().plug()
        for trigger in ("left_trigger", "right_trigger"):
            self.set(trigger, 0)

    def set(self, control, travel):
        """Press a control, from 0 to 1."""
        if control in BUTTONS:
            sdl().SDL_JoystickSetVirtualButton(self._stick, BUTTONS.index(control), int(travel))
            return
        axis = next(index for index, halves in enumerate(AXES) if control in halves)
        value = (
            65535 * travel - 32768
            if "trigger" in control
            else 32767 * travel * (2 * AXES[axis].index(control) - 1)
        )
        sdl().SDL_JoystickSetVirtualAxis(self._stick, axis, ctypes.c_int16(round(value)))
