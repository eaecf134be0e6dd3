"""The panels round the map: the top bar, the tools, the tray of props, the problems and the keys."""

from collections.abc import Callable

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

GAP, BAR, FOOT, TOOLS_WIDTH, TOOL_ROW = 10, 48, 34, 124, 36
TRAY_COLUMNS, TRAY_CELL = 4, 40
PROBLEMS_LISTED = 3
_OPACITY = 250


class Card:
    """A panel at a position in the window, with the box of each of its buttons, by action."""

    def __init__(self, box: FRect, unit: float) -> None:
        self.box, self.panel = box, Panel(box.width, box.height, unit, _OPACITY)
        self.buttons: dict[str, FRect] = {}
        self.cache_key: object = None


class Toolbars:
    """Lays out, draws and hit-tests the cards round the map.

    Positions are in panel units from the window's corner. A card is repainted only when its `cache_key`
    changes.
    """

    def __init__(
        self, app: App, state: EditorState, save_flow: SaveFlow, side_panel: sidebar.Sidebar
    ) -> None:
        self._app, self._state, self._save_flow, self._sidebar = app, state, save_flow, side_panel
        self.cards: dict[str, Card] = {}
        self.hovered = ""
        self.help_open = False

    @property
    def _window(self) -> FRect:
        view = self._state.view
        return FRect(0, 0, view.size[0] / view.unit, view.size[1] / view.unit)

    @property
    def room(self) -> FRect:
        """The pixels in which no panel covers the map."""
        left, top, window = 2 * GAP + TOOLS_WIDTH, 2 * GAP + BAR, self._window
        box = left, top, window.width - left - sidebar.WIDTH - 2 * GAP, window.height - top - FOOT - 2 * GAP
        return FRect([side * self._state.view.unit for side in box])

    def under(self, pixel: Point) -> tuple[str, str, Point]:
        """The card at a pixel and its action there, each "" if there is none, and the position on it."""
        for name in reversed(self.cards):
            at, card = self.on_card(name, pixel), self.cards[name]
            if FRect((0, 0), card.box.size).collidepoint(at):
                return name, next((act for act, box in card.buttons.items() if box.collidepoint(at)), ""), at
        return "", "", pixel

    def on_card(self, name: str, pixel: Point) -> Point:
        """A pixel, in a card's own units."""
        unit, box = self._state.view.unit, self.cards[name].box
        return pixel[0] / unit - box.x, pixel[1] / unit - box.y

    def draw(self) -> None:
        """Draw every card."""
        state, window, before, self.cards = self._state, self._window, self.cards, {}
        draft, unit, top, wide = state.draft, state.view.unit, 2 * GAP + BAR, window.width - 2 * GAP

        def show(name: str, box: FRect, cache_key: object, paint: Callable[[Card], None]) -> None:
            card = before.get(name)
            if card is None or card.box != box or card.panel.scale != unit:
                card = Card(box, unit)
            if card.cache_key != (cache_key := (cache_key, self.hovered in card.buttons and self.hovered)):
                card.cache_key, card.buttons = cache_key, {}
                card.panel.clear()
                paint(card)
            self.cards[name] = card
            card.panel.show(self._app.display, box.x * unit, box.y * unit)

        heading = (
            self._save_flow.name,
            self._facts(),
            self._save_flow.status,
            bool(draft.past),
            bool(draft.future),
        )
        show("bar", FRect(GAP, GAP, wide, BAR), heading, self._bar)
        show("tools", FRect(GAP, top, TOOLS_WIDTH, TOOL_ROW * len(TOOLS) + 12), state.tool, self._tools)
        if state.tool == "prop":
            size = TRAY_COLUMNS * TRAY_CELL + 12, -(-len(PROP_KINDS) // TRAY_COLUMNS) * TRAY_CELL + 38
            show(
                "tray",
                FRect((2 * GAP + TOOLS_WIDTH - 4, top), size),
                (state.prop, state.geometry.landscape),
                self._tray,
            )
        box = FRect(window.width - GAP - sidebar.WIDTH, top, sidebar.WIDTH, self._sidebar.height)
        show(
            "side",
            box,
            (draft.data, draft.selected, self._sidebar.cache_key),
            lambda card: self._sidebar.paint(card.panel),
        )
        foot = FRect(GAP, window.height - GAP - FOOT, wide, FOOT)
        show("foot", foot, (state.tool, state.drawing, bool(state.pending), state.view.zoom), self._foot)
        if problems := state.problems:
            height = 12 + 24 * min(PROBLEMS_LISTED, len(problems))
            lines = [(problem.message, problem.fatal) for problem in problems]
            ruler = self.cards["foot"].panel
            width = min(800.0, 54 + max(ruler.measure(line, 13) for line, _ in lines[:PROBLEMS_LISTED]))
            width += 70 * (len(lines) > PROBLEMS_LISTED)
            show("problems", FRect(GAP, foot.y - 6 - height, width, height), lines, self._problems)
        if state.tool == "road" and not len(state.geometry.roads[0].positions):
            middle = self.room.centerx / unit
            show("welcome", FRect(middle - 235, top + 8, 470, 70), None, self._welcome)
        if self.help_open:
            box = FRect(0, 0, 800, 76 + 26 * -(-(len(SHORTCUTS) + len(MOUSE) + 1) // 2))
            show("help", box.move_to(center=window.center), None, self._help)

    def _facts(self) -> str:
        geometry = self._state.geometry
        if "route" not in geometry.data:
            return "Open ground"
        kind, count = "Circuit" if geometry.route.closed else "Stage", len(geometry.roads[0].positions)
        metres = geometry.road.length if geometry.road else 0.0
        miles = self._app.settings.units == "mph"
        length = f"{metres / M_PER_MILE:.2f} mi" if miles else f"{metres / 1000:.2f} km"
        return f"{kind}  ·  {length}  ·  {count} point{'s' * (count != 1)}"

    def _bar(self, card: Card) -> None:
        panel, draft, x = card.panel, self._state.draft, card.box.width - 7
        idle = {"undo": not draft.past, "redo": not draft.future}
        for action in ("drive", "save", "redo", "undo"):
            title, key = SHORTCUTS[action].title, label_of(action, self._app.input.labels)
            width = panel.measure(title, 15) + panel.measure(key, 11) + 34
            box = card.buttons[action] = FRect(x - width, 7, width, BAR - 14)
            main, off = action == "drive", idle.get(action)
            fill = Palette.TORQUE if main else FLOOR if action == self.hovered and not off else (34, 41, 54)
            panel.rect((*box,), fill, 7)
            ink = Palette.PANEL if main else (104, 114, 130) if off else Palette.TEXT
            panel.text((box.x + 12, box.centery), title, ink, 15)
            panel.text(
                (box.right - 12, box.centery + 1), key, ink if main or off else Palette.DIM, 11, "right"
            )
            x -= width + 6
        status = panel.fit(self._save_flow.status, 13, 190)
        panel.text((x - 10, BAR / 2), status, Palette.TORQUE if draft.unsaved else Palette.DIM, 13, "right")
        name = panel.fit(self._save_flow.name, 22, x - 480)
        panel.text((18, BAR / 2), name, size=22)
        panel.text((38 + panel.measure(name, 22), BAR / 2 + 2), self._facts(), Palette.TORQUE, 14)

    def _tools(self, card: Card) -> None:
        for row, (name, tool) in enumerate(TOOLS.items()):
            box = card.buttons[f"tool {name}"] = FRect(6, 6 + row * TOOL_ROW, TOOLS_WIDTH - 12, TOOL_ROW)
            chosen = name == self._state.tool
            if chosen or self.hovered == f"tool {name}":
                card.panel.rect((*box.inflate(0, -2),), Palette.TORQUE if chosen else Palette.TRACK, 7)
            card.panel.chip((box.x + 8, box.centery - 10, 20, 20), str(row + 1), Palette.TEXT, chosen)
            card.panel.text(
                (box.x + 38, box.centery), tool.title, Palette.PANEL if chosen else Palette.TEXT, 16
            )

    def _tray(self, card: Card) -> None:
        state, panel = self._state, card.panel
        named = self.hovered.removeprefix("prop ") if self.hovered.startswith("prop ") else state.prop
        panel.text((12, 18), display_name(named), Palette.TORQUE, 15)
        for index, kind in enumerate(PROP_KINDS):
            row, column = divmod(index, TRAY_COLUMNS)
            box = card.buttons[f"prop {kind}"] = FRect(
                6 + column * TRAY_CELL, 32 + row * TRAY_CELL, TRAY_CELL, TRAY_CELL
            )
            fill = Palette.TORQUE if kind == state.prop else Palette.DIM if kind == named else FLOOR
            panel.rect((*box.inflate(-3, -3),), fill, 6)
            panel.picture(icon_of(kind, state.geometry.landscape, (TRAY_CELL - 10) * panel.scale), box.center)

    def _foot(self, card: Card) -> None:
        state, panel, labels, x = self._state, card.panel, self._app.input.labels, 8.0
        hints = [
            ("Click", TOOLS[state.tool].click, ""),
            ("Right click", "Finish" if state.drawing or state.pending else "Delete", ""),
            ("Drag", "Pan", ""),
            ("Wheel", "Zoom", ""),
            *(
                (label_of(action, labels), SHORTCUTS[action].title, action)
                for action in ("fit", "help", "back")
            ),
        ]
        for key, meaning, action in hints:
            width = max(22.0, panel.measure(key, 11) + 16)
            panel.chip((x, 7, width, 20), key, Palette.TEXT)
            panel.text((x + width + 7, FOOT / 2), meaning, size=14)
            width += 7 + panel.measure(meaning, 14)
            card.buttons |= {action: FRect(x, 0, width, FOOT)} if action else {}
            x += width + 20
        metres = round_length(45 / state.view.zoom)
        right = card.box.width - 16
        left = right - metres * state.view.zoom
        panel.path([(left, 12), (left, 21), (right, 21), (right, 12)], Palette.TEXT, 2)
        scale = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
        panel.text((left - 9, FOOT / 2), scale, size=13, align="right")

    def _problems(self, card: Card) -> None:
        problems, panel = self._state.problems, card.panel
        for row, problem in enumerate(problems[:PROBLEMS_LISTED]):
            box = card.buttons[f"problem {row}"] = FRect(0, 6 + 24 * row, card.box.width, 24)
            panel.circle((19, box.centery), 5, Palette.BAD if problem.fatal else Palette.TORQUE)
            panel.text((34, box.centery), panel.fit(problem.message, 13, 750), size=13)
        if (more := len(problems) - PROBLEMS_LISTED) > 0:
            panel.text((card.box.width - 12, card.box.height - 18), f"{more} more", Palette.DIM, 13, "right")

    def _welcome(self, card: Card) -> None:
        key, middle = label_of("drive", self._app.input.labels), card.box.width / 2
        card.panel.text((middle, 24), "Click the ground to lay the start line", size=20, align="center")
        rest = f"Go on clicking round your track, then press {key} to drive it."
        card.panel.text((middle, 50), rest, Palette.DIM, 14, "center")

    def _help(self, card: Card) -> None:
        labels = self._app.input.labels
        lines = [
            *MOUSE,
            (", ".join(map(labels.key, PANS)), "Pan"),
            *((label_of(action, labels), key.meaning or key.title) for action, key in SHORTCUTS.items()),
        ]
        card.panel.rect((0, 0, *card.box.size), Palette.PANEL, CORNER)
        card.panel.text((24, 32), "Keys", size=24)
        for index, (key, meaning) in enumerate(lines):
            column, row = divmod(index, -(-len(lines) // 2))
            x, y = 24 + 384 * column, 62 + 26 * row
            card.panel.chip((x, y, 108, 20), key, Palette.TEXT)
            card.panel.text((x + 118, y + 10), meaning, size=14)
