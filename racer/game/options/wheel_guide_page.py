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
REQUIRED_STEPS = (*STEERING_STEPS, "accelerate", "brake")
"""The wheel setup steps that cannot be skipped."""
_OPTIONAL = ("clutch", "handbrake", "shift_up", "shift_down", "rescue", "rewind", "pause")
ALL_STEPS = (*REQUIRED_STEPS, *_OPTIONAL, *list(MENU_TITLES)[:6])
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
_LIST_WIDTH = 440
_ROW_HEIGHT = 29.5


class WheelGuidePage(Page):
    """A page that asks the player for a control for each of `steps`, then passes the new setup to `done`.

    Going back undoes one step. Going back from the first step closes the page without changing anything.
    """

    title = "Wheel and pedals"
    keys_only = True

    def __init__(
        self, app: App, setup: WheelSetup, steps: Sequence[str], done: Callable[[WheelSetup], object]
    ) -> None:
        super().__init__(app)
        self._steps = steps
        self._done = done
        self._history = [(0, setup)]
        """The (index in `steps`, wheel setup) at the start of each step so far, for undoing steps."""
        self.problem = ""
        self._begin_step()

    @property
    def step(self) -> str:
        """The name of the current step, which is usually the action being bound."""
        return self._steps[self._step_index]

    @property
    def _step_index(self) -> int:
        return self._history[-1][0]

    @property
    def _setup(self) -> WheelSetup:
        return self._history[-1][1]

    @property
    def _optional(self) -> bool:
        return len(self._steps) > 1 and self.step not in REQUIRED_STEPS

    @property
    def takes_every_key(self) -> bool:
        return True

    def _begin_step(self, problem: str = "") -> None:
        self._finder = ControlFinder(self.step, self._setup, self.app.input.devices.joysticks.snapshot())
        self.problem = problem
        self.stale = True

    def _advance(self, setup: WheelSetup) -> None:
        index = self._step_index + 1
        if index < len(self._steps) and self._steps[index] == CENTRE and not setup.controls["left"].is_axis:
            index += 1
        if index < len(self._steps):
            self._history.append((index, setup))
            self._begin_step()
        else:
            self._finish(setup)

    def _finish(self, setup: WheelSetup) -> None:
        self._done(setup)
        self.app.close()

    def _bind(self, found: JoystickBinding) -> None:
        """Bind the joystick control `found` to the current step's action, and go to the next step.

        If another action already uses the control, the step normally restarts with a message instead.
        """
        step = self.step
        setup = self._setup
        action, menu = setup.actions_on(found)
        # Pedals and steering are still in use as a race ends, so they must not operate the results menu.
        other = menu if step in MENU_TITLES and action not in REQUIRED_STEPS else action
        if step == CENTRE:
            setup = centred(setup, found.rest)
        elif not other or other == step:
            setup = setup.bound(step, found)
        elif len(self._steps) == 1 and other not in REQUIRED_STEPS:
            setup = setup.bound(other, None).bound(step, found)
            self.app.toasts.say(f"Taken from: {TITLES[other]}")
        elif other == "accelerate" and self._optional:
            pass  # The accelerator skips an optional step.
        else:
            self._begin_step(f"That is already used for: {TITLES[other]}")
            return
        self.app.audio.blip("choose")
        self._advance(setup)

    def _watch(self, seconds: float) -> None:
        before = self._finder.progress
        if found := self._finder.update(self.app.input.devices.joysticks.snapshot(), seconds):
            self._bind(found)
        if self._finder.progress != before:
            self.stale = True

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (*JOYSTICK_EVENTS, pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED):
            self.stale = True
        super().handle(event)

    def handle_press(self, press: Press) -> None:
        """Handle a press. At the "steer left" step, a back button on any device closes the page.

        That is safe because a button cannot be bound to steering, so the press is not an answer to the step.
        """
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

    def current_hints(self) -> list[tuple[str, str]]:
        skips = [("enter", "Skip"), ("after", "Skip the rest")] if self._optional else []
        return [*skips, ("back", "Step back" if len(self._history) > 1 else "Cancel")]

    def paint(self, panel: Panel) -> None:
        self._paint_steps(panel)
        box = FRect(LEFT + _LIST_WIDTH + 12, TOP, RIGHT - LEFT - _LIST_WIDTH - 12, BOTTOM - TOP)
        panel.card(box)
        if self.step in _PROMPTS:
            heading, advice = _PROMPTS[self.step]
        else:
            heading = _STEP_TITLES[self.step]
            advice = "Press a button, a paddle or a direction of a hat for it."
            if self.step in MENU_TITLES:
                advice += " It may be one that you drive with."
        x = box.x + 32
        width = box.width - 64
        panel.text((x, box.y + 34), f"Step {self._step_index + 1} of {len(self._steps)}", Palette.DIM, 15)
        panel.text((x, box.y + 74), heading, Palette.TORQUE, 34)
        panel.paragraph((x, box.y + 120), advice, width, Palette.TEXT, 17, 2)
        panel.rect((x, box.y + 172, width, 8), Palette.TRACK, 4)
        if self._finder.progress:
            panel.rect((x, box.y + 172, width * self._finder.progress, 8), Palette.LOCK, 4)
        problem = self.problem if self.app.input.devices.joysticks.open else "Nothing is plugged in."
        note = problem
        if not problem and self._optional:
            note = "To skip this, press the accelerator."
        panel.text((x, box.y + 206), note, Palette.BAD if problem else Palette.DIM, 16)
        moving = self._finder.candidate
        shown = self._setup.bound(self.step, moving) if moving else self._setup
        paint_gauges(panel, FRect(x + 20, box.y + 262, width - 40, 250), self.app, shown)

    def _paint_steps(self, panel: Panel) -> None:
        panel.card(FRect(LEFT, TOP, _LIST_WIDTH, _ROW_HEIGHT * len(self._steps) + 25))
        for index, step in enumerate(self._steps):
            y = TOP + 12 + (index + 0.5) * _ROW_HEIGHT
            past = index < self._step_index
            ink = Palette.TEXT if past else Palette.DIM
            if step == self.step:
                panel.rect(
                    (LEFT + 12, y - _ROW_HEIGHT / 2 + 1, _LIST_WIDTH - 24, _ROW_HEIGHT - 2), Palette.TORQUE, 7
                )
                ink = Palette.PANEL
            panel.text((LEFT + 26, y), _STEP_TITLES[step], ink, 15)
            if past:
                binding = self._setup.controls.get("left" if step == CENTRE else step)
                text = binding.control.capitalize() if binding else "Skipped"
                color = Palette.GOOD if binding else Palette.DIM
                panel.text((LEFT + _LIST_WIDTH - 26, y), text, color, 14, "right")
