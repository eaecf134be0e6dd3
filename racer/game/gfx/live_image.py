"""An image that changes between frames, whose texture is updated only where it has changed."""

from pygame import Rect, Surface

from racer.game.gfx.display import Display, Picture
from racer.game.gfx.marks import joined


class LiveImage:
    """An image with its texture. After drawing on `image`, call `note_changes`."""

    def __init__(self, image: Surface) -> None:
        self.image = image
        self._picture: Picture | None = None
        self._stale_areas: list[Rect] = []
        """The parts of the image that have changed since it was last uploaded."""

    def note_changes(self, areas: list[Rect]) -> None:
        """Have these parts of the image uploaded when it is next shown."""
        if self._stale_areas:
            self._stale_areas = joined(self._stale_areas + areas, self.image.get_rect())
        elif self._picture:
            self._stale_areas = areas

    def show_over(self, display: Display, box: Rect, alpha: int = 255, part: Rect | None = None) -> None:
        """Draw the image, or a `part` of it, stretched over `box`, which is in pixels."""
        if display.software and alpha == 255 and box.size == (part or self.image).size:
            display.blit_images([(self.image.subsurface(part) if part else self.image, box.topleft)])
            return
        if self._picture is None:
            self._picture = display.picture(self.image)
        for area in self._stale_areas:
            display.refresh(self._picture, self.image, area)
        self._stale_areas = []
        display.draw(self._picture, (*box,), alpha=alpha, part=part)
