"""The settings page. Each change is applied and saved immediately."""

from collections.abc import Mapping

from pygame import FRect

from racer.api import Palette, clamp
from racer.files.schema import field_range
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.options.controls_page import ControlsPage
from racer.game.options.wheels_page import WheelsPage
from racer.game.preferences.settings import WINDOWS, Settings
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.assists import presets

MENU_WIDTH = 600
_OFF_ON = {False: "Off", True: "On"}
_ASSISTS = {
    "arcade": "Catches slides, and holds one if you steer into it. ABS, traction control, automatic gears.",
    "sport": "A light hand on the counter-steer. ABS and automatic gears.",
    "sim": "No help at all, and you change gear.",
}


def _choice(
    app: App, label: str, key: str, names: Mapping[str, str] | Mapping[bool, str], help: str
) -> MenuItem:
    now = getattr(app.settings, key)
    labels = dict[object, str](names.items())

    def change(step: int) -> None:
        app.change_settings(**{key: cycle(list(labels), now, step)})

    return MenuItem(label, value=labels[now], step=change, help=help)


def _slider(app: App, label: str, key: str, step: int, help: str) -> MenuItem:
    now = getattr(app.settings, key)
    low, high = field_range(Settings, key) or (0, 100)

    def set_value(value: float) -> None:
        app.change_settings(**{key: round(clamp(step * round(value / step), low, high))})

    return MenuItem(
        label,
        value=f"{now}%",
        step=lambda clicks: set_value(now + clicks * step),
        help=help,
        share=(now - low) / (high - low),
        slide=lambda share: set_value(low + share * (high - low)),
    )


def assists_item(app: App) -> MenuItem:
    """Return the menu item that chooses the assists preset. Other pages use the item too."""
    names = {name: name.capitalize() for name in presets()}
    return _choice(app, "Assists", "assists", names, _ASSISTS.get(app.settings.assists, ""))


class SettingsPage(Page):
    """A menu of the settings for display, sound, units, assists and pads."""

    title = "Settings"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.menu = Menu(self._items, 38, 14)

    def _items(self) -> list[MenuItem]:
        app = self.app
        cameras = {"north": "North up", "heading": "Heading up"}
        return [
            MenuItem(
                "Controls",
                lambda: app.open(ControlsPage(app)),
                "Keys and pad",
                help="Give any action another key or button.",
            ),
            MenuItem(
                "Wheel and pedals",
                lambda: app.open(WheelsPage(app)),
                help="Set up a steering wheel, pedals or any other joystick.",
            ),
            assists_item(app),
            _choice(
                app, "Camera", "camera", cameras, "Heading up turns the world, so that left is always left."
            ),
            _slider(app, "Zoom", "zoom", 5, "Further out shows more of the road ahead."),
            _choice(
                app,
                "Effects",
                "effects",
                {"auto": "Automatic", "high": "High", "medium": "Medium", "low": "Low"},
                "How much dust, snow, light and foliage is drawn. Automatic draws less on a slow machine.",
            ),
            _choice(app, "Shake", "shake", _OFF_ON, "The picture shakes a little on hits and landings."),
            _choice(app, "Flashes", "flashes", _OFF_ON, "Sparks, and the flash of a hit."),
            _choice(
                app,
                "Pace notes",
                "pace_notes",
                _OFF_ON,
                "Signs and calls for the corners ahead. 1 is the slowest, and 6 is nearly flat out.",
            ),
            _choice(
                app,
                "Braking line",
                "braking_line",
                _OFF_ON,
                "Marks on the road before a corner. Lift on amber chevrons, and brake on red bars.",
            ),
            _choice(
                app,
                "Drivetrain panel",
                "drivetrain_panel",
                _OFF_ON,
                "The lock and torque of each differential, as you drive.",
            ),
            _choice(
                app,
                "Units",
                "units",
                {"km/h": "km/h, km, kW", "mph": "mph, miles, hp"},
                "Torque is always in Nm.",
            ),
            _choice(
                app, "Full screen", "fullscreen", _OFF_ON, "Fills the desktop. Alt+Enter switches it too."
            ),
            _choice(
                app,
                "Window",
                "window",
                {size: size.replace("x", " × ") for size in WINDOWS},
                "It can also be dragged to any size.",
            ),
            _slider(app, "Volume", "volume", 10, "The volume of all sound."),
            _slider(app, "Engine volume", "engine_volume", 10, "Turn it down to hear more of the tyres."),
            _slider(app, "Co-driver volume", "co_driver_volume", 10, "The voice that calls the pace notes."),
            _slider(app, "Music volume", "music_volume", 10, "It plays in the menus."),
            _slider(app, "Rumble", "rumble", 25, "Hits, landings and slides, on a pad that has motors."),
            _choice(
                app,
                "Bluetooth rumble",
                "bluetooth_rumble",
                _OFF_ON,
                "For PS4 and PS5 pads, from the next start. Some other programs then cannot read the pad "
                "until it is switched off and on.",
            ),
            _slider(
                app,
                "Stick dead zone",
                "stick_dead_zone",
                2,
                "Raise it if the car steers with the stick let go.",
            ),
            _slider(
                app,
                "Trigger dead zone",
                "trigger_dead_zone",
                2,
                "Raise it if a pedal drags with the trigger let go.",
            ),
        ]

    def update(self, seconds: float) -> None:
        super().update(seconds)
        # Play music even over a paused race, so that the player can set the music volume by ear.
        self.app.audio.play_music()

    def paint(self, panel: Panel) -> None:
        if self.menu:
            panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
            self.menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
            box = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, 132)
            panel.card(box)
            panel.text((box.x + 22, box.y + 32), self.menu.item.label, Palette.TORQUE, 20)
            panel.paragraph(
                (box.x + 22, box.y + 66), self.menu.item.help, box.width - 44, Palette.TEXT, 16, 3
            )
