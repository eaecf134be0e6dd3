"""The window and SDL's renderer. pygame's renderer API is experimental, so only this module uses it."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import pairwise
from math import ceil, log
from pathlib import Path
from typing import TypeAlias

import pygame
from pygame._sdl2.video import Renderer, Texture

from racer.api import Box, Color, Point
from racer.files.errors import InputError
from racer.files.text import saving
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.chores import Chores

Picture: TypeAlias = Texture
"""A texture: an image that the renderer holds."""
PicturePart: TypeAlias = tuple[Picture, pygame.Rect | None]
"""A texture and an area of it, or None for all of it."""

DEFAULT_SIZE = (1280, 720)
MIN_WINDOW_SIZE = (640, 360)
_HEADLESS_DRIVERS = ("offscreen", "dummy", "evdev")
_GPU_DEVICES = ("dri/*", "nvidia*", "dxg", "mali*")
_WHITE = (255, 255, 255)
_NEAREST = 0
_CIRCLE_STEP = 1.1
"""The ratio between the radii of one cached picture of a circle and the next."""


def has_display() -> bool:
    """Return whether this machine has a screen on which a window could be seen.

    With no screen, SDL silently picks an invisible video driver, so the driver's name is checked.
    """
    _check_pygame()
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in _HEADLESS_DRIVERS


def refresh_rate() -> int:
    """Return the refresh rate of the fastest screen in Hz, or 0 if the system does not say.

    pygame cannot tell which screen a window is on. On a slower one, presenting a frame waits for that screen.
    """
    return max(pygame.display.get_desktop_refresh_rates(), default=0)


def _check_pygame() -> None:
    if not getattr(pygame, "IS_CE", False):
        fix = "pip uninstall pygame, then pip install --force-reinstall pygame-ce"
        raise InputError(f"the old 'pygame' package has overwritten pygame-ce; run {fix}")


class Display:
    """The game's window, and the SDL renderer that draws into it.

    If `visible` is false, the window is hidden, and drawing works on a machine with no screen.
    """

    def __init__(self, size: tuple[int, int] = DEFAULT_SIZE, visible: bool = True) -> None:
        _check_pygame()
        if visible:
            pygame.display.init()
        elif not pygame.display.get_init():
            with _environment(SDL_VIDEODRIVER="dummy"):
                pygame.display.init()
        self._window = pygame.Window(
            "Difflock", size, resizable=True, allow_high_dpi=visible, hidden=not visible
        )
        if visible:
            self._window.minimum_size = MIN_WINDOW_SIZE
        self.software = not (visible and _may_have_gpu())
        """True if there is no GPU, so that the CPU renders every pixel."""
        if not self.software:
            try:
                self._renderer = Renderer(self._window, accelerated=1, vsync=True)
            except (pygame.error, RuntimeError):
                self.software = True
        if self.software:
            # No batching, since `blit_images` draws on the same pixels. X11 can show them without OpenGL.
            direct = {"SDL_FRAMEBUFFER_ACCELERATION": "0"} if pygame.display.get_driver() == "x11" else {}
            with _environment(SDL_RENDER_DRIVER="software", SDL_RENDER_BATCHING="0", **direct):
                self._renderer = Renderer(self._window, accelerated=0)
        self.clock_s = 0.0
        """Real seconds that the game has been updated by so far."""
        self.chores = Chores()
        self._multiplier: tuple[BlurredLayer, Picture] | None = None
        self._circles: dict[tuple[int, int], Picture] = {}
        self._renderer.draw_blend_mode = pygame.BLENDMODE_BLEND
        self.set_viewport(None)

    def begin(self) -> pygame.Rect:
        """Start a frame, and return the rectangle of the whole window, in pixels."""
        self.set_viewport(None)
        return self._renderer.get_viewport()

    def set_viewport(self, viewport: pygame.Rect | None) -> None:
        """Restrict drawing to the rectangle `viewport`, or allow the whole window if it is None.

        Drawing coordinates are then measured from the top left corner of that rectangle.
        """
        self._renderer.set_viewport(viewport)
        self._view: pygame.Surface | None = None

    @property
    def viewport(self) -> pygame.Rect:
        """The part of the window that is being drawn on."""
        return self._renderer.get_viewport()

    def picture(self, image: pygame.Surface, rough: bool = False) -> Picture:
        """Convert an image to a texture that the renderer can draw.

        If `rough` is true and there is no GPU, the texture is scaled without smoothing, which is quicker.
        """
        if not (rough and self.software):
            return Texture.from_surface(self._renderer, image)
        picture = Texture(self._renderer, image.size, scale_quality=_NEAREST)
        picture.update(image)
        picture.blend_mode = pygame.BLENDMODE_BLEND
        return picture

    def empty_picture(self, size: tuple[int, int]) -> Picture:
        """Return a texture whose pixels are undefined until they are uploaded."""
        picture = Texture(self._renderer, size)
        picture.blend_mode = pygame.BLENDMODE_BLEND
        return picture

    def opaque_picture(self, image: pygame.Surface) -> Picture:
        """Convert an image to a texture that is drawn without blending, even if it has an alpha channel."""
        picture = self.picture(image)
        picture.blend_mode = pygame.BLENDMODE_NONE
        return picture

    @staticmethod
    def upload(picture: Picture, image: pygame.Surface, area: pygame.Rect) -> None:
        """Replace an `area` of `picture` with the pixels of `image`, which is of that area's size."""
        # Given a `Rect` and not a tuple, pygame-ce 2.5 can write to the wrong place, and crash.
        picture.update(image, (area.x, area.y, area.width, area.height))

    def refresh(self, picture: Picture, image: pygame.Surface, area: pygame.Rect | None = None) -> None:
        """Replace the pixels of `picture` with those of `image`, either everywhere or only within `area`."""
        if area is None:
            picture.update(image)
        else:
            self.upload(picture, image.subsurface(area), area)

    @staticmethod
    def draw(
        picture: Picture, box: Box, degrees: float = 0.0, alpha: int = 255, part: pygame.Rect | None = None
    ) -> None:
        """Draw a picture, or a `part` of it, over `box`, rotated clockwise about its centre by `degrees`."""
        picture.alpha = alpha
        picture.draw(part, box, degrees)

    @staticmethod
    def draw_all(parts: Iterable[PicturePart], boxes: Iterable[Box], alphas: Iterable[int] | None) -> None:
        """Draw many pictures, each over its box and with any new opacity, quicker than `draw`."""
        if alphas is None:
            for (picture, part), box in zip(parts, boxes, strict=True):
                picture.draw(part, box)
            return
        for (picture, part), box, alpha in zip(parts, boxes, alphas, strict=True):
            picture.alpha = alpha
            picture.draw(part, box)

    def _pixels(self) -> pygame.Surface:
        """Return the part of the window's surface that the viewport covers. Software rendering only."""
        if self._view is None:
            window = self._window.get_surface()
            self._view = window.subsurface(self.viewport.clip(window.get_rect()))
        return self._view

    def blit_images(self, images: Iterable[tuple[pygame.Surface, Sequence[int]]]) -> None:
        """Copy images straight onto the viewport's pixels. Call this only in software rendering.

        Each item is (image, top left corner). This is six times as fast as drawing through SDL's renderer.
        """
        self._pixels().fblits(images)

    def blit_premultiplied(self, images: Iterable[tuple[pygame.Surface, Sequence[int]]]) -> None:
        """Blit (image, top left corner) pairs that have premultiplied alpha. Software rendering only."""
        self._pixels().fblits(images, pygame.BLEND_PREMULTIPLIED)

    def stretch_image(self, image: pygame.Surface, box: pygame.Rect) -> None:
        """Draw an opaque image stretched over `box`, without filtering. Software rendering only."""
        pixels = self._pixels()
        seen = box.clip(pixels.get_rect())
        if not seen:
            return
        if 0 <= image.width - box.width <= 1 and 0 <= image.height - box.height <= 1:
            pixels.blit(image, box, (0, 0, *box.size))
            return
        part = image
        if seen != box:
            across, down = image.width / box.width, image.height / box.height
            left, top = int((seen.x - box.x) * across), int((seen.y - box.y) * down)
            right, bottom = round((seen.right - box.x) * across), round((seen.bottom - box.y) * down)
            part = image.subsurface((left, top, max(1, right - left), max(1, bottom - top)))
        if part.get_masks() == pixels.get_masks():
            pygame.transform.scale(part, seen.size, pixels.subsurface(seen))
        else:
            pixels.blit(pygame.transform.scale(part, seen.size), seen)

    def multiply(self, layer: BlurredLayer) -> None:
        """Multiply the colour of each pixel in the viewport by the colour of the enlarged `layer`."""
        if not self.software:
            picture = self._multiplier_of(layer)
            zoom = layer.zoom
            picture.draw(dstrect=(-zoom / 2, -zoom / 2, zoom * picture.width, zoom * picture.height))
            return
        pixels = self._pixels()
        for box, part in layer.bands:
            pixels.blit(part, box, special_flags=pygame.BLEND_RGB_MULT)
            for left, right in ((0, box.left), (box.right, pixels.width)):
                if left < right:
                    pixels.fill(
                        layer.background, (left, box.y, right - left, box.height), pygame.BLEND_RGB_MULT
                    )

    def _multiplier_of(self, layer: BlurredLayer) -> Picture:
        """Return a texture that holds `layer`. The last one is reused, since making a texture is slow."""
        before, picture = self._multiplier or (None, None)
        if picture is None or picture.get_rect().size != layer.image.size:
            picture = self.picture(layer.image)
            picture.blend_mode = pygame.BLENDMODE_MOD
        elif before is not layer:
            picture.update(layer.image)
        self._multiplier = layer, picture
        return picture

    @staticmethod
    def draw_quad(picture: Picture, corners: Sequence[Point]) -> None:
        """Draw a picture between four corners, given clockwise from the top left.

        Two pictures that share corners have no seam between them.
        """
        picture.draw_quad(corners[0], corners[1], corners[2], corners[3])

    def fill(self, box: Box, color: Color, alpha: int = 255) -> None:
        """Draw a filled rectangle."""
        if self.software and alpha == 255:
            # SDL's software renderer would blend each pixel, which takes ten times as long.
            pixels = self._pixels()
            pixels.fill(color, pixels.get_rect().clip(box))
            return
        self._renderer.draw_color = (*color, alpha)
        self._renderer.fill_rect(box)

    def hairline(self, points: Sequence[Point], color: Color) -> None:
        """Draw a line through `points`, one pixel wide."""
        self._renderer.draw_color = (*color, 255)
        for start, end in pairwise(points):
            self._renderer.draw_line(start, end)

    def fill_convex(self, points: Sequence[Point], color: Color, alpha: int = 255) -> None:
        """Draw a filled convex polygon."""
        self._renderer.draw_color = (*color, alpha)
        if len(points) == 4:
            self._renderer.fill_quad(points[0], points[1], points[2], points[3])
            return
        for index in range(1, len(points) - 1):
            self._renderer.fill_triangle(points[0], points[index], points[index + 1])

    def circle(self, center: Point, radius: float, color: Color, ring: int = 0) -> None:
        """Draw a disc, or a ring that is `ring` pixels wide. With a GPU, a cached picture is stretched."""
        x, y = center
        if self.software:
            pygame.draw.aacircle(self._pixels(), color, (round(x), round(y)), round(radius), ring)
            return
        stored = ceil(_CIRCLE_STEP ** ceil(log(max(1.0, radius), _CIRCLE_STEP)))
        if (stored, ring) not in self._circles:
            self._circles[stored, ring] = self.picture(_white_circle(stored, ring))
        picture = self._circles[stored, ring]
        side = picture.width * radius / stored
        picture.color = color
        picture.draw(None, (x - side / 2, y - side / 2, side, side))

    def fill_opaque(self, polygons: Iterable[tuple[Sequence[Point], Color]], smooth: bool = False) -> None:
        """Draw opaque convex polygons, each given as (points, colour).

        With no GPU this is quicker than `fill_convex`, and `smooth` antialiases the edges.
        """
        if not self.software:
            for points, color in polygons:
                self.fill_convex(points, color)
            return
        pixels = self._pixels()
        for points, color in polygons:
            pygame.draw.polygon(pixels, color, points)
            if smooth:
                pygame.draw.aalines(pixels, color, True, points)

    def present(self) -> None:
        """Show the frame."""
        self._renderer.present()
        # The window may be resized before the next frame, which frees its pixels.
        self._view = None

    def snapshot(self) -> pygame.Surface:
        """Return an image of everything drawn since the frame began."""
        self.set_viewport(None)
        return self._renderer.to_surface()

    def save(self, path: Path) -> None:
        """Save the current frame as a PNG file."""
        # If pygame writes to the file itself, it prints an error for every write that fails.
        png = BytesIO()
        pygame.image.save(self.snapshot(), png, "png")
        with saving(path) as draft:
            draft.write_bytes(png.getvalue())

    def arrange(self, size: tuple[int, int], fullscreen: bool) -> None:
        """Switch to full screen, or to a window of `size`."""
        if fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()
            self._window.restore()
            self._window.size = size
            self.fit_desktop()

    def fit_desktop(self) -> None:
        """Maximize the window if it is so tall that the desktop has no room for the title bar.

        For example, this happens to a window 720 pixels high on a 1080-pixel screen with 150% display
        scaling.
        """
        if self._window.size[1] >= max(height for _, height in pygame.display.get_desktop_sizes()):
            self._window.maximize()

    def set_icon(self, image: pygame.Surface) -> None:
        """Set the icon that the task bar shows for the window."""
        self._window.set_icon(image)

    def set_title(self, screen: str) -> None:
        """Put the current screen's name in the window's title."""
        self._window.title = f"Difflock - {screen}" if screen else "Difflock"

    def to_pixels(self, at: Point) -> Point:
        """Convert a mouse position to drawing pixels. The two units differ on a high-DPI screen."""
        scale = self.begin().width / self._window.size[0]
        return at[0] * scale, at[1] * scale


def _white_circle(radius: int, ring: int) -> pygame.Surface:
    image = pygame.Surface((2 * radius + 3, 2 * radius + 3), pygame.SRCALPHA)
    image.fill((*_WHITE, 0))
    pygame.draw.aacircle(image, _WHITE, (radius + 1, radius + 1), radius, ring)
    return image


def _may_have_gpu() -> bool:
    """Return whether the machine may have a GPU, so that accelerated rendering is worth trying.

    Linux offers OpenGL even with no GPU, but it then costs four times as much as software rendering.
    """
    if driver := os.environ.get("SDL_RENDER_DRIVER"):
        return driver.lower() != "software"
    return sys.platform != "linux" or any(any(Path("/dev").glob(name)) for name in _GPU_DEVICES)


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
