"""The guided page that binds and calibrates a wheel's controls, one at a time."""

from collections.abc import Callable, Sequence

import pygame
from pygame import FRect

from racer.api import Palette
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.calibration import CENTRE, ControlFinder, centred
from racer.game.input.joysticks import JOYSTICK_EVENTS
from racer.game.input.presses import Press
from racer.game.preferences.wheel_setup import MENU_TITLES, STEERING, TITLES, JoystickBinding, WheelSetup
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.game.ui.wheel_gauges import paint_gauges

STEERING_STEPS = (*STEERING, CENTRE)
NEEDED = (*STEERING_STEPS, "accelerate", "brake")
"""The steps that cannot be skipped."""
_OPTIONAL = ("clutch", "handbrake", "shift_up", "shift_down", "rescue", "rewind", "pause")
ALL_STEPS = (*NEEDED, *_OPTIONAL, *list(MENU_TITLES)[:6])
_LET_GO = "All the way down, and then let it go."
_PROMPTS = {
    "left": (
        "Turn left, and hold it",
        "Turn as far as you want full lock to be. On a 900° wheel, try a quarter turn.",
    ),
    "right": ("Turn right, and hold it", "Turn about as far as you did to the left."),
    CENTRE: ("Centre the wheel", "Hold it straight, or let it spring back."),
    "accelerate": ("Press the accelerator", _LET_GO),
    "brake": ("Press the brake", "As hard as you want full braking to be, and then let it go."),
    "clutch": ("Press the clutch", _LET_GO),
    "handbrake": ("Pull the handbrake", "Pull a lever all the way and let it go, or press a button."),
}
_STEP_TITLES = TITLES | {CENTRE: "Straight ahead"}
_LIST_WIDTH, _ROW = 440, 29.5


class WheelGuidePage(Page):
    """A page that asks for each of `steps` in turn, and passes the finished setup to `done`.

    Going back undoes a step. From the first it leaves, and nothing is changed.
    """

    title = "Wheel and pedals"
    keys_only = True

    def __init__(
        self, app: App, setup: WheelSetup, steps: Sequence[str], done: Callable[[WheelSetup], object]
    ) -> None:
        super().__init__(app)
        self._steps, self._done = steps, done
        self._history = [(0, setup)]
        """The place in `steps` and the setup, as each step began."""
        self.problem = ""
        self._begin_step()

    @property
    def step(self) -> str:
        """The action that is being asked for."""
        return self._steps[self._history[-1][0]]

    @property
    def _setup(self) -> WheelSetup:
        return self._history[-1][1]

    @property
    def _optional(self) -> bool:
        return len(self._steps) > 1 and self.step not in NEEDED

    @property
    def takes_every_key(self) -> bool:
        return True

    def _begin_step(self, problem: str = "") -> None:
        self._finder = ControlFinder(self.step, self._setup, self.app.input.devices.joysticks.snapshot())
        self.problem, self.stale = problem, True

    def _advance(self, setup: WheelSetup) -> None:
        index = self._history[-1][0] + 1
        if CENTRE in self._steps[index : index + 1] and not setup.controls["left"].is_axis:
            index += 1
        if index < len(self._steps):
            self._history.append((index, setup))
            self._begin_step()
        else:
            self._finish(setup)

    def _finish(self, setup: WheelSetup) -> None:
        self._done(setup)
        self.app.close()

    def _take(self, found: JoystickBinding) -> None:
        step, setup = self.step, self._setup
        action, menu = setup.actions_on(found)
        # The pedals and the steering are still in use as a race ends, so they cannot work its menu.
        other = menu if step in MENU_TITLES and action not in NEEDED else action
        if step == CENTRE:
            setup = centred(setup, found.rest)
        elif not other or other == step:
            setup = setup.bound(step, found)
        elif len(self._steps) == 1 and other not in NEEDED:
            setup = setup.bound(other, None).bound(step, found)
            self.app.toasts.say(f"Taken from: {TITLES[other]}")
        elif not (other == "accelerate" and self._optional):
            self._begin_step(f"That is already used for: {TITLES[other]}")
            return
        self.app.audio.blip("choose")
        self._advance(setup)

    def _watch(self, seconds: float) -> None:
        before = self._finder.progress
        if found := self._finder.update(self.app.input.devices.joysticks.snapshot(), seconds):
            self._take(found)
        self.stale |= self._finder.progress != before

    def handle(self, event: pygame.event.Event) -> None:
        self.stale |= event.type in (*JOYSTICK_EVENTS, pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED)
        super().handle(event)

    def handle_press(self, press: Press) -> None:
        """No button steers, so at the first step a pad or a wheel can still cancel."""
        if self.step == "left" and press.menu_action == "back":
            self.app.close()
        else:
            super().handle_press(press)

    def handle_action(self, action: str) -> bool:
        if action == "back" and len(self._history) > 1:
            self._history.pop()
            self._begin_step()
        elif action == "enter" and self._optional:
            self._advance(self._setup)
        elif action == "after" and self._optional:
            self._finish(self._setup)
        else:
            return super().handle_action(action)
        return True

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._watch(min(seconds, 0.1))

    def hints_now(self) -> list[tuple[str, str]]:
        skips = [("enter", "Skip"), ("after", "Skip the rest")] * self._optional
        return [*skips, ("back", "Step back" if len(self._history) > 1 else "Cancel")]

    def paint(self, panel: Panel) -> None:
        self._paint_steps(panel)
        box = FRect(LEFT + _LIST_WIDTH + 12, TOP, RIGHT - LEFT - _LIST_WIDTH - 12, BOTTOM - TOP)
        panel.card(box)
        shared = " It may be one that you drive with." * (self.step in MENU_TITLES)
        usual = (_STEP_TITLES[self.step], f"Press a button, a paddle or a direction of a hat for it.{shared}")
        heading, advice = _PROMPTS.get(self.step, usual)
        x, width = box.x + 32, box.width - 64
        panel.text((x, box.y + 34), f"Step {self._history[-1][0] + 1} of {len(self._steps)}", Palette.DIM, 15)
        panel.text((x, box.y + 74), heading, Palette.TORQUE, 34)
        panel.paragraph((x, box.y + 120), advice, width, Palette.TEXT, 17, 2)
        panel.rect((x, box.y + 172, width, 8), Palette.TRACK, 4)
        if self._finder.progress:
            panel.rect((x, box.y + 172, width * self._finder.progress, 8), Palette.LOCK, 4)
        problem = self.problem if self.app.input.devices.joysticks.open else "Nothing is plugged in."
        note = problem or "To skip this, press the accelerator." * self._optional
        panel.text((x, box.y + 206), note, Palette.BAD if problem else Palette.DIM, 16)
        moving = self._finder.candidate
        shown = self._setup.bound(self.step, moving) if moving else self._setup
        paint_gauges(panel, FRect(x + 20, box.y + 262, width - 40, 250), self.app, shown)

    def _paint_steps(self, panel: Panel) -> None:
        panel.card(FRect(LEFT, TOP, _LIST_WIDTH, _ROW * len(self._steps) + 25))
        for index, step in enumerate(self._steps):
            y, past = TOP + 12 + (index + 0.5) * _ROW, index < self._history[-1][0]
            if step == self.step:
                panel.rect((LEFT + 12, y - _ROW / 2 + 1, _LIST_WIDTH - 24, _ROW - 2), Palette.TORQUE, 7)
            ink = Palette.PANEL if step == self.step else Palette.TEXT if past else Palette.DIM
            panel.text((LEFT + 26, y), _STEP_TITLES[step], ink, 15)
            if past:
                binding = self._setup.controls.get("left" if step == CENTRE else step)
                text, color = (
                    (binding.control.capitalize(), Palette.GOOD) if binding else ("Skipped", Palette.DIM)
                )
                panel.text((LEFT + _LIST_WIDTH - 26, y), text, color, 14, "right")
