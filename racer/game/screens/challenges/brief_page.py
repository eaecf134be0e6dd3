"""A challenge's own page: its brief, what can be done, and the result of the last attempt."""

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

CARD_TOP, CARD_WIDTH, PAD = 36, 410, 22
ATTEMPT_S = 0.02
"""Of each frame, spent on an attempt that is not done."""
STARTER_KEY = "p"

Command = Callable[[], object]


@dataclass
class ChallengeState:
    """What the screens of one challenge share."""

    challenge: Challenge
    entry: SetupData
    attempt: Attempt | None = None
    problem: str = ""
    """Why the entry cannot be run, if it cannot."""
    hints_shown: int = 0
    speed: int = 1
    """Times real time, at which the runs are watched."""

    def has_fitted(self, starter: Starter) -> bool:
        """Whether the entry names the starter's part."""
        parts = self.entry.get("parts")
        choice = parts.get(starter.position) if isinstance(parts, dict) else None
        return isinstance(choice, dict) and choice.get("part") == starter.part


@dataclass(frozen=True, kw_only=True)
class BriefCommands:
    """What the page can ask for."""

    run: Command
    garage: Command
    drive: Command
    write_starter: Command
    reset: Command
    next: Command | None
    leave: Command
    poll_files: Command


class BriefPage(Page):
    """The page of one challenge, with its brief, its menu and its results. It runs the attempt."""

    hints = (("enter", "Choose"), ("back", "All challenges"))
    menu: Menu

    def __init__(self, app: App, state: ChallengeState, commands: BriefCommands) -> None:
        super().__init__(app)
        self.state, self._commands = state, commands
        self._starter = starter_for(state.challenge)
        self._since_poll_s = 0.0
        self.menu = Menu(self._items, 32)

    def _items(self) -> list[MenuItem]:
        state, commands, hints = self.state, self._commands, self.state.challenge.file.hints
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
        return items + ([MenuItem("Next challenge", commands.next)] if commands.next else [])

    def _next_hint(self) -> None:
        self.state.hints_shown = (self.state.hints_shown + 1) % (len(self.state.challenge.file.hints) + 1)

    def enter(self) -> None:
        super().enter()
        self._name_window()

    def _name_window(self) -> None:
        state = self.state
        outcome = (state.attempt.medal or "no medal") if state.attempt and state.attempt.done else ""
        self.app.display.name(": ".join(filter(None, (state.challenge.name, outcome))))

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
        attempt, deadline = self.state.attempt, perf_counter() + ATTEMPT_S
        if attempt and not attempt.done:
            ended = len(attempt.runs)
            while not attempt.done and perf_counter() < deadline:
                attempt.step()
            self.stale |= len(attempt.runs) > ended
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
        won_all = attempt.medal == "gold" and self._commands.next
        if self.menu.chosen == 0:
            self.menu.chosen = len(self.menu.items) - 1 if won_all else 1

    def dim_backdrop(self, window: pygame.Rect) -> None:
        """The level is part of the brief, so it is not dimmed."""

    def paint(self, panel: Panel) -> None:
        state, challenge = self.state, self.state.challenge
        x, width = LEFT + PAD, CARD_WIDTH - 2 * PAD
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
            heading, words = "HINT", challenge.file.hints[state.hints_shown - 1 :][0]
        else:
            heading, words = "YOU MAY CHANGE", challenge.free_in_words()
        panel.text((x, top - 108), heading, Palette.TORQUE if state.hints_shown else Palette.DIM, 11)
        panel.paragraph((x, top - 86), words, width, Palette.TEXT, 14, 4)
        self._paint_results(panel)
        if self._starter and state.has_fitted(self._starter):
            self._paint_starter(panel, self._starter)

    def _outcome(self) -> tuple[str, str, Color]:
        """The result's headline, its explanation and its colour."""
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
        return "No medal" if attempt.passed else "Failed", words, Palette.BAD

    def _paint_results(self, panel: Panel) -> None:
        challenge, attempt = self.state.challenge, self.state.attempt
        count = len(challenge.file.runs)
        _, height = metric_tables.table_size(challenge, max(count, len(MEDALS)))
        card = FRect(0, 0, RIGHT - LEFT - CARD_WIDTH - 12, height + 88).move_to(bottomright=(RIGHT, BOTTOM))
        panel.card(card)
        headline, words, color = self._outcome()
        x, medal = card.x + PAD, attempt.medal if attempt else None
        if medal:
            draw_medal(panel, (x + 17, card.y + 36), 17, medal)
            x += 46
        panel.text((x, card.y + 36), headline, color, 28)
        x += panel.measure(headline, 28) + 20
        room = card.right - PAD - x
        lines = min(3, 1 + int(1.08 * panel.measure(words, 14) // room))
        panel.paragraph((x, card.y + 47 - 10 * lines), printable(words), room, Palette.TEXT, 14, 3)
        box = FRect(card.x + PAD, card.y + 74, card.width / 2 - 2 * PAD, height)
        metric_tables.draw_runs(panel, challenge, box, attempt.runs if attempt else (), count)
        metric_tables.draw_limits(panel, challenge, box.move_to(right=card.right - PAD), medal or "")

    def _paint_starter(self, panel: Panel, starter: Starter) -> None:
        card = FRect(LEFT + CARD_WIDTH + 12, CARD_TOP, RIGHT - LEFT - CARD_WIDTH - 12, 68)
        panel.card(card)
        words = "Your plugin is on the car. Open this file in any editor. Each save runs the test again."
        panel.text((card.x + PAD, card.y + 22), words, size=14)
        path, room = printable(str(starter.code)), card.width - 2 * PAD
        size = min(15, int(15 * room / panel.measure(path, 15)))
        panel.text((card.x + PAD, card.y + 46), path, Palette.LOCK, max(size, 7))
