"""The page that lists joysticks, starts the guided wheel setup, and adjusts saved wheel setups."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from racer.api import Palette, clamp
from racer.files.schema import field_range
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.joysticks import JOYSTICK_EVENTS, OpenJoystick
from racer.game.input.presses import Press
from racer.game.options.wheel_guide_page import ALL_STEPS, STEERING_STEPS, WheelGuidePage
from racer.game.preferences.settings import MAX_WHEELS
from racer.game.preferences.wheel_setup import STEERING, TITLES, WheelSetup
from racer.game.ui.dialog import Dialog, DialogButton
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.game.ui.wheel_gauges import paint_gauges

MENU_WIDTH = 560
MAX_DEVICES_SHOWN = 5
_ACTIONS = [name for name in dict.fromkeys((*ALL_STEPS, *TITLES)) if name not in STEERING_STEPS]


class WheelsPage(Page):
    """The page for adjusting saved steering wheel setups, one at a time.

    Beside the menu are live gauges of the wheel's input, and a list of the connected devices.
    """

    title = "Wheel and pedals"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._devices = app.input.devices
        self._index = 0
        self.menu = Menu(self._items, 38, 14)

    @property
    def _setup(self) -> WheelSetup | None:
        wheels = self.app.settings.wheels
        return wheels[self._index] if self._index < len(wheels) else None

    def _replace(self, setup: WheelSetup | None) -> None:
        """Replace the wheel setup being shown with `setup` in the settings, or remove it if None."""
        wheels = list(self.app.settings.wheels)
        wheels[self._index : self._index + 1] = [setup] if setup else []
        self.app.change_settings(wheels=[wheel.model_dump() for wheel in wheels])
        self._index = max(0, min(self._index, len(wheels) - 1))

    def _add(self, setup: WheelSetup) -> None:
        """Save a new wheel setup, replacing any saved setup that steers with the same control."""
        wheels = self.app.settings.wheels
        self._index = len(wheels)
        for index, wheel in enumerate(wheels):
            left = wheel.controls.get("left")
            if left and left.source[:2] == setup.controls["left"].source[:2]:
                self._index = index
                break
        if self._index < MAX_WHEELS:
            self._replace(setup)
            self.app.toasts.say("Saved. Try it here, and then go back to drive")
        else:
            self._index = 0
            self.app.report(f"there is room for {MAX_WHEELS} wheels, so forget one first")

    def _guide(self, setup: WheelSetup, steps: Sequence[str]) -> None:
        done = self._add if steps == ALL_STEPS else self._replace
        self.app.open(WheelGuidePage(self.app, setup, steps, done))

    def _items(self) -> list[MenuItem]:
        begin = partial(self._guide, WheelSetup(), ALL_STEPS)
        help = "Turn the wheel, press each pedal, and choose your buttons. Any joystick will do."
        items = [MenuItem("Set up a wheel", begin, help=help)]
        joysticks = self._devices.joysticks.open.values()
        unused = [joystick for joystick in joysticks if self._devices.needs_setup(joystick)]
        if unused:
            help = f"The game stops offering to set up {', '.join(joystick.name for joystick in unused)}."
            items.append(MenuItem("Do not ask again", partial(self._ignore, unused), help=help))
        if setup := self._setup:
            items += self._wheel_items(setup)
        return items

    def _wheel_items(self, setup: WheelSetup) -> list[MenuItem]:
        items = []
        count = len(self.app.settings.wheels)
        if count > 1:
            shown = f"{self._index + 1} of {count}"
            items.append(MenuItem("Wheel", None, shown, self._show_next, "Each is one player's controls."))
        if twins := self._devices.joysticks.twins():
            help = f"Two of {twins[0].name} are told apart only by the order in which they were plugged in."
            items.append(MenuItem("Swap the identical pair", partial(self._swap, *twins), help=help))
        steer = partial(self._guide, setup.bound("left", None).bound("right", None), STEERING_STEPS)
        items += [
            self._slider(setup, "steering_range", 5, "Lower it to reach full lock with less turning."),
            self._slider(setup, "steering_dead_zone", 1, "Raise it if the car steers with the wheel let go."),
            MenuItem("Steering", steer, _control_of(setup, STEERING[0]), help="Calibrate it again."),
        ]
        for action in _ACTIONS:
            bind = partial(self._guide, setup, (action,))
            items.append(
                MenuItem(TITLES[action], bind, _control_of(setup, action), help="Choose its control.")
            )
        return [*items, MenuItem("Forget this wheel", self._ask_to_forget, help="Removes all its bindings.")]

    def _slider(self, setup: WheelSetup, key: str, step: int, help: str) -> MenuItem:
        now = getattr(setup, key)
        low, high = field_range(WheelSetup, key) or (0, 100)

        def set_value(value: float) -> None:
            self._replace(setup.model_copy(update={key: round(clamp(value, low, high))}))

        return MenuItem(
            key.replace("_", " ").capitalize(),
            value=f"{now}%",
            step=lambda clicks: set_value(now + clicks * step),
            help=help,
            share=(now - low) / (high - low),
            slide=lambda share: set_value(low + share * (high - low)),
        )

    def _show_next(self, step: int) -> None:
        self._index = (self._index + step) % len(self.app.settings.wheels)

    def _ignore(self, joysticks: Sequence[OpenJoystick]) -> None:
        models = {*self.app.settings.ignored_joysticks, *(joystick.model for joystick in joysticks)}
        self.app.change_settings(ignored_joysticks=sorted(models))
        self.app.close()

    def _swap(self, first: OpenJoystick, second: OpenJoystick) -> None:
        """Exchange the bindings of two joysticks of the same model, in every saved wheel setup.

        The result stays correct as long as both remain in the same USB ports.
        """
        names = {first.device.lower(): second.device, second.device.lower(): first.device}
        wheels = [wheel.model_dump() for wheel in self.app.settings.wheels]
        for wheel in wheels:
            for binding in wheel["controls"].values():
                binding["device"] = names.get(binding["device"].lower(), binding["device"])
        self.app.change_settings(wheels=wheels)

    def _ask_to_forget(self) -> None:
        buttons = [DialogButton("Keep it"), DialogButton("Forget it", self._forget, destructive=True)]
        self.app.open(Dialog(self.app, "Forget this wheel?", "It will have to be set up again.", buttons))

    def _forget(self) -> None:
        self._replace(None)
        self.enter()

    @property
    def _action(self) -> str:
        """The action of the row that has the focus, or ""."""
        return next((name for name in _ACTIONS if self.menu and TITLES[name] == self.menu.item.label), "")

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED):
            self.enter()
        if event.type in JOYSTICK_EVENTS:
            self.stale = True
        super().handle(event)

    def handle_press(self, press: Press) -> None:
        """Handle a press, ignoring any from a gamepad's left stick.

        SDL reports some steering wheels as gamepads, so turning one would otherwise move the menu's focus.
        """
        if not press.control.startswith("left_stick_"):
            super().handle_press(press)

    def handle_action(self, action: str) -> bool:
        if action == "delete" and self._action and self._setup:
            self._replace(self._setup.bound(self._action, None))
            self.enter()
            return True
        return super().handle_action(action)

    def leave(self) -> None:
        self._devices.offer_setup = False

    def current_hints(self) -> list[tuple[str, str]]:
        hints = super().current_hints()
        if self._action:
            hints.append(("delete", "Clear"))
        return hints

    def paint(self, panel: Panel) -> None:
        assert self.menu is not None
        panel.card(FRect(LEFT, TOP, MENU_WIDTH, self.menu.height + 24))
        self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
        box = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)
        panel.card(box)
        x = box.x + 22
        width = box.width - 44
        panel.text((x, box.y + 32), self.menu.item.label, Palette.TORQUE, 20)
        panel.paragraph((x, box.y + 64), self.menu.item.help, width, Palette.TEXT, 16, 2)
        paint_gauges(panel, FRect(box.x, box.y + 116, box.width, 250), self.app, self._setup or WheelSetup())
        panel.text((x, box.y + 392), "Devices", Palette.TORQUE, 18)
        for row, (name, state) in enumerate(self._device_states()[:MAX_DEVICES_SHOWN]):
            y = box.y + 424 + 26 * row
            color = {"In use": Palette.GOOD, "Unplugged": Palette.BAD}.get(state, Palette.DIM)
            panel.text((x, y), panel.fit(name, 15, width - 130), size=15)
            panel.text((x + width, y), state, color, 15, "right")

    def _device_states(self) -> list[tuple[str, str]]:
        joysticks = self._devices.joysticks
        wanted = self._setup.devices if self._setup else []
        used = [joysticks.named(name) for name in wanted]
        rows = []
        for name, joystick in zip(wanted, used, strict=True):
            rows.append((name, "In use" if joystick else "Unplugged"))
        for joystick in joysticks.open.values():
            if joystick in used:
                continue
            if self._devices.in_a_wheel(joystick):
                state = "Another wheel"
            elif joystick.is_pad:
                state = "Works as a pad"
            else:
                state = "Not set up"
            rows.append((joystick.device, state))
        return rows or [("Plug in a wheel, pedals or a joystick.", "")]


def _control_of(setup: WheelSetup, action: str) -> str:
    return setup.controls[action].control.capitalize() if action in setup.controls else "-"
