"""The page of one challenge: its description, its menu, and the result of the last attempt."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import pygame
from pygame import FRect

from racer.api import Color, Palette
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge, SetupData
from racer.challenges.challenge_schema import LESSONS
from racer.challenges.starter_plugin import Starter, starter_for
from racer.files.errors import printable
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press
from racer.game.race.running_race import POLL_S
from racer.game.screens.challenges import metric_tables
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, Page
from racer.session.medal_order import MEDALS

CARD_TOP = 36
CARD_WIDTH = 410
PADDING = 22
ATTEMPT_BUDGET_S = 0.02
"""Real time per frame spent simulating the runs that decide a challenge's medal, in seconds."""
STARTER_KEY = "p"

Command = Callable[[], object]


@dataclass
class ChallengeState:
    """The state that the screens of one challenge share. `entry` is the player's setup."""

    challenge: Challenge
    entry: SetupData
    attempt: Attempt | None = None
    problem: str = ""
    """Why the player's setup cannot be run, or "" if it can."""
    hints_shown: int = 0
    speed: int = 1
    """Playback speed of the test driver's runs, as a multiple of real time."""
    shows_workbench: bool = False
    """Whether the player has asked for the whole workbench in place of the challenge's one gauge."""

    def has_fitted(self, starter: Starter) -> bool:
        """Return whether the player's setup uses the part defined by the challenge's starter plugin."""
        parts = self.entry.get("parts")
        choice = parts.get(starter.position) if isinstance(parts, dict) else None
        return isinstance(choice, dict) and choice.get("part") == starter.part


@dataclass(frozen=True, kw_only=True)
class BriefCommands:
    """The callbacks that the challenge page calls for its menu items and keys."""

    run: Command
    garage: Command
    drive: Command
    write_starter: Command
    reset: Command
    next: Command | None
    leave: Command
    poll_files: Command


class BriefPage(Page):
    """The page that shows a challenge's description, menu and results.

    While an `Attempt` at a medal is in progress, the page simulates a little more of it in each frame.
    """

    hints = (("enter", "Choose"), ("back", "All challenges"))
    menu: Menu

    def __init__(self, app: App, state: ChallengeState, commands: BriefCommands) -> None:
        super().__init__(app)
        self.state = state
        self._commands = commands
        self._starter = starter_for(state.challenge)
        self._since_poll_s = 0.0
        self.menu = Menu(self._items, 32)

    def _items(self) -> list[MenuItem]:
        state = self.state
        commands = self._commands
        hints = self.state.challenge.file.hints
        items = [
            MenuItem("Run the test", commands.run),
            MenuItem("Change the car", commands.garage),
            MenuItem("Drive it yourself", commands.drive),
        ]
        if self._starter:
            label = "Fit your plugin" if self._starter.exists else "Write a plugin"
            items.append(MenuItem(label, commands.write_starter, STARTER_KEY.upper()))
        if hints:
            count = f"{state.hints_shown} of {len(hints)}" if state.hints_shown else ""
            items.append(MenuItem("Hint", self._next_hint, count))
        items.append(MenuItem("Back to the starting car", commands.reset))
        if commands.next:
            items.append(MenuItem("Next challenge", commands.next))
        return items

    def _next_hint(self) -> None:
        self.state.hints_shown = (self.state.hints_shown + 1) % (len(self.state.challenge.file.hints) + 1)

    def enter(self) -> None:
        super().enter()
        self._name_window()

    def _name_window(self) -> None:
        state = self.state
        title = state.challenge.name
        if state.attempt and state.attempt.done:
            outcome = state.attempt.medal or "no medal"
            title = f"{title}: {outcome}" if title else outcome
        self.app.display.set_title(title)

    def handle_action(self, action: str) -> bool:
        if action == "back":
            self._commands.leave()
            return True
        return super().handle_action(action)

    def handle_press(self, press: Press) -> None:
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        if press.control == STARTER_KEY:
            self.app.attempt(self._commands.write_starter)
        elif action == "garage" and not press.menu_action:
            self.app.attempt(self._commands.garage)
        else:
            super().handle_press(press)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        attempt = self.state.attempt
        deadline = perf_counter() + ATTEMPT_BUDGET_S
        if attempt and not attempt.done:
            runs_before = len(attempt.runs)
            while not attempt.done and perf_counter() < deadline:
                attempt.step()
            if len(attempt.runs) > runs_before:
                self.stale = True
            if attempt.done:
                self._award(attempt)
        self._since_poll_s += seconds
        if self._since_poll_s >= POLL_S:
            self._since_poll_s = 0.0
            self._commands.poll_files()

    def _award(self, attempt: Attempt) -> None:
        self.app.career.challenges.keep(attempt.challenge, attempt.medal)
        self.app.audio.blip("choose" if attempt.medal else "back")
        self._name_window()
        if self.menu.chosen == 0:
            # Move the focus from "Run the test" to "Next challenge" after gold, or else to "Change the car".
            suggest_next = attempt.medal == "gold" and self._commands.next
            self.menu.chosen = len(self.menu.items) - 1 if suggest_next else 1

    def dim_backdrop(self, window: pygame.Rect) -> None:
        """Do not dim the backdrop, because the player needs to see the challenge's level."""

    def paint(self, panel: Panel) -> None:
        state = self.state
        challenge = self.state.challenge
        x = LEFT + PADDING
        width = CARD_WIDTH - 2 * PADDING
        panel.card(FRect(LEFT, CARD_TOP, CARD_WIDTH, BOTTOM - CARD_TOP))
        panel.card(FRect(LEFT - 8, 670, 310, 36))
        panel.text((x, CARD_TOP + 26), LESSONS[challenge.file.lesson].upper(), Palette.LOCK, 12)
        panel.text((x, CARD_TOP + 56), panel.fit(challenge.name, 30, width - 36), size=30)
        draw_medal(panel, (x + width - 14, CARD_TOP + 54), 14, self.app.career.challenges.medal(challenge))
        panel.paragraph((x, CARD_TOP + 96), challenge.file.brief, width, Palette.TEXT, 15, 8)
        top = BOTTOM - 12 - self.menu.height
        self.menu.draw(panel, LEFT + 10, top, CARD_WIDTH - 20)
        panel.line((x, top - 8), (x + width, top - 8), Palette.TRACK)
        if state.hints_shown:
            heading = "HINT"
            words = challenge.file.hints[state.hints_shown - 1]
        else:
            heading = "YOU MAY CHANGE"
            words = challenge.free_in_words()
        panel.text((x, top - 108), heading, Palette.TORQUE if state.hints_shown else Palette.DIM, 11)
        panel.paragraph((x, top - 86), words, width, Palette.TEXT, 14, 4)
        self._paint_results(panel)
        if self._starter and state.has_fitted(self._starter):
            self._paint_starter(panel, self._starter)

    def _outcome(self) -> tuple[str, str, Color]:
        """Return the headline, the explanation and the colour of the last attempt's result."""
        attempt = self.state.attempt
        if self.state.problem:
            return "Cannot run", self.state.problem, Palette.BAD
        if attempt is None:
            return (
                "Not run yet",
                "A test driver makes every run in your car. Your worst one counts.",
                Palette.DIM,
            )
        if not attempt.done:
            return "Running", "", Palette.DIM
        if attempt.medal:
            return attempt.medal.capitalize(), attempt.verdict, MEDAL_COLORS[attempt.medal]
        words = f"{attempt.faults[0]}" if attempt.faults else attempt.verdict
        headline = "No medal" if attempt.passed else "Failed"
        return headline, words, Palette.BAD

    def _paint_results(self, panel: Panel) -> None:
        challenge = self.state.challenge
        attempt = self.state.attempt
        count = len(challenge.file.runs)
        _, height = metric_tables.table_size(challenge, max(count, len(MEDALS)))
        card = FRect(0, 0, RIGHT - LEFT - CARD_WIDTH - 12, height + 88).move_to(bottomright=(RIGHT, BOTTOM))
        panel.card(card)
        headline, words, color = self._outcome()
        x = card.x + PADDING
        medal = attempt.medal if attempt else None
        if medal:
            draw_medal(panel, (x + 17, card.y + 36), 17, medal)
            x += 46
        panel.text((x, card.y + 36), headline, color, 28)
        x += panel.measure(headline, 28) + 20
        room = card.right - PADDING - x
        # Wrapping wastes about 8% of each line.
        lines = min(3, 1 + int(1.08 * panel.measure(words, 14) // room))
        panel.paragraph((x, card.y + 47 - 10 * lines), printable(words), room, Palette.TEXT, 14, 3)
        box = FRect(card.x + PADDING, card.y + 74, card.width / 2 - 2 * PADDING, height)
        metric_tables.draw_runs(panel, challenge, box, attempt.runs if attempt else (), count)
        metric_tables.draw_limits(panel, challenge, box.move_to(right=card.right - PADDING), medal or "")

    def _paint_starter(self, panel: Panel, starter: Starter) -> None:
        card = FRect(LEFT + CARD_WIDTH + 12, CARD_TOP, RIGHT - LEFT - CARD_WIDTH - 12, 68)
        panel.card(card)
        words = "Your plugin is on the car. Open this file in any editor. Each save runs the test again."
        panel.text((card.x + PADDING, card.y + 22), words, size=14)
        path = printable(str(starter.code))
        room = card.width - 2 * PADDING
        size = min(15, int(15 * room / panel.measure(path, 15)))
        panel.text((card.x + PADDING, card.y + 46), path, Palette.LOCK, max(size, 7))
