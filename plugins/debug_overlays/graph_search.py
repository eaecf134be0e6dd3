"""The list in which the player finds a channel for the graphs by typing part of its name."""

import re

from racer.api import Box, Canvas, ComparedLaps, Frame, Palette, Point

from .graph_channels import ranked_names, shown_unit, title
from .graph_layout import EDGE, FOOTER_HEIGHT, NARROW, TEXT_SIZE, contains, shortened, text_width

_MAX_LENGTH = 30
_LIST_TOP = 30
_ROW_HEIGHT = 15
_COLUMN_WIDTH = 185
_COUNT_WIDTH = 64
_TYPED_LETTER_WIDTH = 7


def _search_form(text: str) -> str:
    """Return `text` in lower case, with "centre" spelt as it is in the names of channels."""
    return re.sub(r"\bcentr(e|\b)", "center", text.lower())


class ChannelSearch:
    """A search among the channels of `frame`, for the one to put in an overlay's option named `option`."""

    def __init__(self, option: str, frame: Frame, laps: ComparedLaps | None) -> None:
        self.option = option
        self._frame = frame
        self._laps = laps
        self._typed = ""
        self._matches = ranked_names(frame)
        self._index = 0

    @property
    def selected(self) -> str | None:
        """The highlighted channel, or None if no channel matches."""
        return self._matches[self._index] if self._matches else None

    def move(self, steps: int) -> None:
        """Move the highlight down the list, or up if `steps` is negative."""
        self._index = max(0, min(len(self._matches) - 1, self._index + steps))

    def edit(self, key: str) -> None:
        """Add a character or apply "backspace", and list the channels whose titles have every typed word."""
        self._typed = self._typed[:-1] if key == "backspace" else (self._typed + key)[:_MAX_LENGTH]
        typed = _search_form(self._typed).strip()
        frame = self._frame
        self._matches = [
            name
            for name in ranked_names(frame)
            if all(word in _search_form(title(frame, name)) for word in typed.split())
        ]
        self._matches.sort(key=lambda name: (name != typed, not name.startswith(typed)))
        self._index = 0

    def handle_key(self, key: str) -> bool:
        """Apply a key from `Overlay.on_key`, and return whether it ends the search."""
        if key in ("up", "down"):
            self.move(1 if key == "down" else -1)
        elif key not in ("enter", "escape"):
            self.edit(key)
        return key == "escape" or (key == "enter" and self.selected is not None)

    def _cells(self, size: tuple[int, int]) -> dict[str, Box]:
        """Return the box of each channel on the page of the list that has the highlight."""
        rows = max(1, (size[1] - _LIST_TOP - FOOTER_HEIGHT) // _ROW_HEIGHT)
        columns = max(1, (size[0] - 2 * EDGE) // _COLUMN_WIDTH)
        width = (size[0] - 2 * EDGE) / columns
        first = self._index - self._index % (rows * columns)
        cells: dict[str, Box] = {}
        for index, name in enumerate(self._matches[first : first + rows * columns]):
            column, row = divmod(index, rows)
            cells[name] = (EDGE + column * width, _LIST_TOP + row * _ROW_HEIGHT, width - 6, _ROW_HEIGHT)
        return cells

    def channel_at(self, at: Point, size: tuple[int, int]) -> str | None:
        """Return the channel that is listed at a point of a panel of `size`, if any."""
        return next((name for name, box in self._cells(size).items() if contains(box, at)), None)

    def draw(self, canvas: Canvas, size: tuple[int, int]) -> None:
        right = size[0] - EDGE
        prompt = "Type a channel's name"
        hint = "Up, Down: select   Enter: choose   Esc: cancel"
        if size[0] < NARROW:
            prompt = "Type a name"
            hint = "Enter: choose   Esc: cancel"
        canvas.rect((EDGE, 6, right - EDGE, 19), Palette.TRACK, 4)
        if self._typed:
            letters = max(1, int((right - EDGE - _COUNT_WIDTH) / _TYPED_LETTER_WIDTH))
            canvas.text((EDGE + 5, 15), f"{self._typed[-letters:]}|", size=12)
        else:
            canvas.text((EDGE + 5, 15), prompt, Palette.DIM, 12)
        canvas.text((right - 5, 15), f"{len(self._matches)} found", Palette.DIM, 10, "right")
        for name, box in self._cells(size).items():
            x, y, width, height = box
            symbol = shown_unit(self._frame, name, self._laps).symbol
            if name == self.selected:
                canvas.rect(box, Palette.TRACK, 3)
            label = shortened(title(self._frame, name), width - text_width(symbol) - 14)
            color = Palette.LOCK if name == self.selected else Palette.TEXT
            canvas.text((x + 5, y + height / 2), label, color, TEXT_SIZE)
            canvas.text((x + width - 4, y + height / 2), symbol, Palette.DIM, 10, "right")
        canvas.text((EDGE, size[1] - FOOTER_HEIGHT / 2), hint, Palette.DIM, 10)
