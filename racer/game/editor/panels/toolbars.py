"""The panels around the editor's map: top bar, tools, tray of props, problem list and key hints."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from pygame import FRect

from racer.api import Palette, Point
from racer.game.app import App
from racer.game.editor.model.editor_state import TOOLS, EditorState
from racer.game.editor.panels import sidebar
from racer.game.editor.panels.rows import display_name
from racer.game.editor.saving.save_flow import SaveFlow
from racer.game.editor.shortcuts import MOUSE, PANS, SHORTCUTS, label_of
from racer.game.editor.view.prop_icons import icon_of
from racer.game.editor.view.schematic import round_length
from racer.game.gfx.panel import CORNER, Panel
from racer.game.ui.cards import FLOOR, M_PER_MILE
from racer.track.level_schema import PROP_KINDS

GAP = 10
BAR_HEIGHT = 48
FOOTER_HEIGHT = 34
TOOLS_WIDTH = 124
TOOL_ROW = 36
TRAY_COLUMNS = 4
TRAY_CELL = 40
PROBLEMS_LISTED = 3
_OPACITY = 250
_BUTTON_FILL = (34, 41, 54)
_DISABLED_TEXT = (104, 114, 130)


class PickedItem(NamedTuple):
    """The editor panel and the button that are under the mouse, and the mouse's position."""

    card: str
    """The name of the editor panel (`Card`) under the mouse, or "" if the mouse is over the map."""
    action: str
    """The action of the button under the mouse, or "" if there is no button."""
    at: Point
    """The mouse position, in panel units from the corner of the panel under the mouse.

    If the mouse is over the map instead, the position is in window pixels.
    """


class Card:
    """A panel at a position in the window. `buttons` maps each button's action to its rectangle."""

    def __init__(self, box: FRect, unit: float) -> None:
        self.box = box
        self.panel = Panel(box.width, box.height, unit, _OPACITY)
        self.buttons: dict[str, FRect] = {}
        self.cache_key: object = None


class Toolbars:
    """Lays out and draws the panels (`Card`s) around the editor's map, and finds which is clicked.

    Positions are in panel units from the window's corner. A panel is repainted only when its `cache_key`
    changes.
    """

    def __init__(
        self, app: App, state: EditorState, save_flow: SaveFlow, side_panel: sidebar.Sidebar
    ) -> None:
        self._app = app
        self._state = state
        self._save_flow = save_flow
        self._sidebar = side_panel
        self.cards: dict[str, Card] = {}
        self.hovered = ""
        self.help_open = False

    @property
    def _window(self) -> FRect:
        view = self._state.view
        return FRect(0, 0, view.size[0] / view.unit, view.size[1] / view.unit)

    @property
    def room(self) -> FRect:
        """The rectangle in which no permanent panel covers the map, in pixels."""
        left = 2 * GAP + TOOLS_WIDTH
        top = 2 * GAP + BAR_HEIGHT
        window = self._window
        box = (
            left,
            top,
            window.width - left - sidebar.WIDTH - 2 * GAP,
            window.height - top - FOOTER_HEIGHT - 2 * GAP,
        )
        return FRect([side * self._state.view.unit for side in box])

    def under(self, pixel: Point) -> PickedItem:
        """Return the editor panel and the button, if any, at a window pixel."""
        for name in reversed(self.cards):
            at = self.on_card(name, pixel)
            card = self.cards[name]
            if FRect((0, 0), card.box.size).collidepoint(at):
                action = next((action for action, box in card.buttons.items() if box.collidepoint(at)), "")
                return PickedItem(name, action, at)
        return PickedItem("", "", pixel)

    def on_card(self, name: str, pixel: Point) -> Point:
        """Convert a window pixel to panel units from the corner of the editor panel called `name`."""
        unit = self._state.view.unit
        box = self.cards[name].box
        return pixel[0] / unit - box.x, pixel[1] / unit - box.y

    def draw(self) -> None:
        """Draw all the panels around the editor's map."""
        state = self._state
        window = self._window
        before = self.cards
        self.cards = {}
        draft = state.draft
        unit = state.view.unit
        top = 2 * GAP + BAR_HEIGHT
        full_width = window.width - 2 * GAP

        def show(name: str, box: FRect, cache_key: object, paint: Callable[[Card], None]) -> None:
            card = before.get(name)
            if card is None or card.box != box or card.panel.scale != unit:
                card = Card(box, unit)
            hovered = self.hovered if self.hovered in card.buttons else None
            if card.cache_key != (cache_key, hovered):
                card.cache_key = (cache_key, hovered)
                card.buttons = {}
                card.panel.clear()
                paint(card)
            self.cards[name] = card
            card.panel.show(self._app.display, box.x * unit, box.y * unit)

        heading = (
            self._save_flow.name,
            self._summary(),
            self._save_flow.status,
            bool(draft.past),
            bool(draft.future),
        )
        show("bar", FRect(GAP, GAP, full_width, BAR_HEIGHT), heading, self._paint_top_bar)
        show("tools", FRect(GAP, top, TOOLS_WIDTH, TOOL_ROW * len(TOOLS) + 12), state.tool, self._paint_tools)
        if state.tool == "prop":
            tray_rows = ceil(len(PROP_KINDS) / TRAY_COLUMNS)
            size = TRAY_COLUMNS * TRAY_CELL + 12, tray_rows * TRAY_CELL + 38
            box = FRect((2 * GAP + TOOLS_WIDTH - 4, top), size)
            show("tray", box, (state.prop, state.geometry.landscape), self._paint_tray)
        box = FRect(window.width - GAP - sidebar.WIDTH, top, sidebar.WIDTH, self._sidebar.height)
        show(
            "side",
            box,
            (draft.data, draft.selected, self._sidebar.cache_key),
            lambda card: self._sidebar.paint(card.panel),
        )
        foot = FRect(GAP, window.height - GAP - FOOTER_HEIGHT, full_width, FOOTER_HEIGHT)
        show(
            "foot",
            foot,
            (state.tool, state.drawing, bool(state.pending), state.view.zoom),
            self._paint_footer,
        )
        if problems := state.problems:
            height = 12 + 24 * min(PROBLEMS_LISTED, len(problems))
            lines = [(problem.message, problem.fatal) for problem in problems]
            ruler = self.cards["foot"].panel
            width = min(800.0, 54 + max(ruler.measure(line, 13) for line, _ in lines[:PROBLEMS_LISTED]))
            if len(lines) > PROBLEMS_LISTED:
                width += 70
            show("problems", FRect(GAP, foot.y - 6 - height, width, height), lines, self._paint_problems)
        if state.tool == "road" and not len(state.geometry.roads[0].positions):
            middle = self.room.centerx / unit
            show("welcome", FRect(middle - 235, top + 8, 470, 70), None, self._paint_welcome)
        if self.help_open:
            help_rows = ceil((len(SHORTCUTS) + len(MOUSE) + 1) / 2)
            box = FRect(0, 0, 800, 76 + 26 * help_rows)
            show("help", box.move_to(center=window.center), None, self._paint_help)

    def _summary(self) -> str:
        """Return the top bar's summary of the level: its kind, its length and its number of points."""
        geometry = self._state.geometry
        if "route" not in geometry.data:
            return "Open ground"
        kind = "Circuit" if geometry.route.closed else "Stage"
        count = len(geometry.roads[0].positions)
        metres = geometry.road.length if geometry.road else 0.0
        miles = self._app.settings.units == "mph"
        length = f"{metres / M_PER_MILE:.2f} mi" if miles else f"{metres / 1000:.2f} km"
        noun = "point" if count == 1 else "points"
        return f"{kind}  ·  {length}  ·  {count} {noun}"

    def _paint_top_bar(self, card: Card) -> None:
        panel = card.panel
        draft = self._state.draft
        x = card.box.width - 7
        disabled = {"undo": not draft.past, "redo": not draft.future}
        for action in ("drive", "save", "redo", "undo"):
            title = SHORTCUTS[action].title
            key = label_of(action, self._app.input.labels)
            width = panel.measure(title, 15) + panel.measure(key, 11) + 34
            box = FRect(x - width, 7, width, BAR_HEIGHT - 14)
            card.buttons[action] = box
            fill = _BUTTON_FILL
            title_color = Palette.TEXT
            key_color = Palette.DIM
            if action == "drive":
                fill = Palette.TORQUE
                title_color = Palette.PANEL
                key_color = Palette.PANEL
            elif disabled.get(action):
                title_color = _DISABLED_TEXT
                key_color = _DISABLED_TEXT
            elif action == self.hovered:
                fill = FLOOR
            panel.rect((*box,), fill, 7)
            panel.text((box.x + 12, box.centery), title, title_color, 15)
            panel.text((box.right - 12, box.centery + 1), key, key_color, 11, "right")
            x -= width + 6
        status = panel.fit(self._save_flow.status, 13, 190)
        panel.text(
            (x - 10, BAR_HEIGHT / 2), status, Palette.TORQUE if draft.unsaved else Palette.DIM, 13, "right"
        )
        name = panel.fit(self._save_flow.name, 22, x - 480)
        panel.text((18, BAR_HEIGHT / 2), name, size=22)
        panel.text((38 + panel.measure(name, 22), BAR_HEIGHT / 2 + 2), self._summary(), Palette.TORQUE, 14)

    def _paint_tools(self, card: Card) -> None:
        for row, (name, tool) in enumerate(TOOLS.items()):
            box = FRect(6, 6 + row * TOOL_ROW, TOOLS_WIDTH - 12, TOOL_ROW)
            card.buttons[f"tool {name}"] = box
            chosen = name == self._state.tool
            if chosen or self.hovered == f"tool {name}":
                card.panel.rect((*box.inflate(0, -2),), Palette.TORQUE if chosen else Palette.TRACK, 7)
            card.panel.chip((box.x + 8, box.centery - 10, 20, 20), str(row + 1), Palette.TEXT, chosen)
            color = Palette.PANEL if chosen else Palette.TEXT
            card.panel.text((box.x + 38, box.centery), tool.title, color, 16)

    def _paint_tray(self, card: Card) -> None:
        state = self._state
        panel = card.panel
        named = self.hovered.removeprefix("prop ") if self.hovered.startswith("prop ") else state.prop
        panel.text((12, 18), display_name(named), Palette.TORQUE, 15)
        for index, kind in enumerate(PROP_KINDS):
            row, column = divmod(index, TRAY_COLUMNS)
            box = FRect(6 + column * TRAY_CELL, 32 + row * TRAY_CELL, TRAY_CELL, TRAY_CELL)
            card.buttons[f"prop {kind}"] = box
            if kind == state.prop:
                fill = Palette.TORQUE
            elif kind == named:
                fill = Palette.DIM
            else:
                fill = FLOOR
            panel.rect((*box.inflate(-3, -3),), fill, 6)
            panel.picture(icon_of(kind, state.geometry.landscape, (TRAY_CELL - 10) * panel.scale), box.center)

    def _paint_footer(self, card: Card) -> None:
        state = self._state
        panel = card.panel
        labels = self._app.input.labels
        x = 8.0
        hints = [
            ("Click", TOOLS[state.tool].click, ""),
            ("Right click", "Finish" if state.drawing or state.pending else "Delete", ""),
            ("Drag", "Pan", ""),
            ("Wheel", "Zoom", ""),
        ]
        for action in ("fit", "help", "back"):
            hints.append((label_of(action, labels), SHORTCUTS[action].title, action))
        for key, meaning, action in hints:
            width = max(22.0, panel.measure(key, 11) + 16)
            panel.chip((x, 7, width, 20), key, Palette.TEXT)
            panel.text((x + width + 7, FOOTER_HEIGHT / 2), meaning, size=14)
            width += 7 + panel.measure(meaning, 14)
            if action:
                card.buttons[action] = FRect(x, 0, width, FOOTER_HEIGHT)
            x += width + 20
        metres = round_length(45 / state.view.zoom)
        right = card.box.width - 16
        left = right - metres * state.view.zoom
        panel.path([(left, 12), (left, 21), (right, 21), (right, 12)], Palette.TEXT, 2)
        scale = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
        panel.text((left - 9, FOOTER_HEIGHT / 2), scale, size=13, align="right")

    def _paint_problems(self, card: Card) -> None:
        problems = self._state.problems
        panel = card.panel
        for row, problem in enumerate(problems[:PROBLEMS_LISTED]):
            box = FRect(0, 6 + 24 * row, card.box.width, 24)
            card.buttons[f"problem {row}"] = box
            panel.circle((19, box.centery), 5, Palette.BAD if problem.fatal else Palette.TORQUE)
            panel.text((34, box.centery), panel.fit(problem.message, 13, 750), size=13)
        if (more := len(problems) - PROBLEMS_LISTED) > 0:
            panel.text((card.box.width - 12, card.box.height - 18), f"{more} more", Palette.DIM, 13, "right")

    def _paint_welcome(self, card: Card) -> None:
        key = label_of("drive", self._app.input.labels)
        middle = card.box.width / 2
        card.panel.text((middle, 24), "Click the ground to lay the start line", size=20, align="center")
        rest = f"Go on clicking round your track, then press {key} to drive it."
        card.panel.text((middle, 50), rest, Palette.DIM, 14, "center")

    def _paint_help(self, card: Card) -> None:
        labels = self._app.input.labels
        lines = [
            *MOUSE,
            (", ".join(map(labels.key, PANS)), "Pan"),
            *((label_of(action, labels), key.meaning or key.title) for action, key in SHORTCUTS.items()),
        ]
        card.panel.rect((0, 0, *card.box.size), Palette.PANEL, CORNER)
        card.panel.text((24, 32), "Keys", size=24)
        for index, (key, meaning) in enumerate(lines):
            column, row = divmod(index, ceil(len(lines) / 2))
            x, y = 24 + 384 * column, 62 + 26 * row
            card.panel.chip((x, y, 108, 20), key, Palette.TEXT)
            card.panel.text((x + 118, y + 10), meaning, size=14)
