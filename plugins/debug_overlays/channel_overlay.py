"""The base class of the overlays whose channels the player chooses with a search."""

from racer.api import Canvas, Frame, Overlay, Point

from .graph_search import ChannelSearch


class ChannelOverlay(Overlay):
    """An overlay that can give its panel, the mouse and the keyboard to a `ChannelSearch`.

    While no search is open, `_draw_content`, `_click_content` and `_wheel_content` are called instead.
    """

    def __init__(self) -> None:
        self._search: ChannelSearch | None = None
        self._frame = Frame({})
        """The frame that was drawn last."""

    def _draw_content(self, canvas: Canvas, frame: Frame) -> None:
        raise NotImplementedError

    def _click_content(self, at: Point) -> bool:
        raise NotImplementedError

    def _wheel_content(self, at: Point, notches: int) -> bool:
        return False

    def _choose(self, option: str, choice: str) -> None:
        self.chosen = {**self.chosen, option: choice}

    def _take_channel(self, option: str, channel: str) -> None:
        """Use the channel that a search has found for `option`."""
        self._choose(option, channel)

    def _begin_search(self, option: str | None) -> None:
        if option:
            self._search = ChannelSearch(option, self._frame, self.laps)
            self.takes_keys = True

    def _end_search(self, option: str, channel: str | None) -> None:
        self._search = None
        self.takes_keys = False
        if channel:
            self._take_channel(option, channel)

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        self._frame = frame
        if self._search:
            self._search.draw(canvas, self.size)
        else:
            self._draw_content(canvas, frame)

    def on_click(self, at: Point) -> bool:
        if self._search is None:
            return self._click_content(at)
        self._end_search(self._search.option, self._search.channel_at(at, self.size))
        return True

    def on_wheel(self, at: Point, notches: int) -> bool:
        if self._search is None:
            return self._wheel_content(at, notches)
        self._search.move(-notches)
        return True

    def on_key(self, key: str) -> None:
        search = self._search
        if search and search.handle_key(key):
            self._end_search(search.option, search.selected if key == "enter" else None)
