"""The ground surfaces, with their grip and colours."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from racer.api import Color
from racer.files.errors import InputError, match_name, quote
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument


def _check_color(text: str) -> str:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", text):
        raise ValueError(f'expected a colour such as "#ffaa30", not {quote(text)}')
    return text


HexColor = Annotated[str, AfterValidator(_check_color)]


@lru_cache(maxsize=256)
def rgb(text: str) -> Color:
    """Convert a colour such as "#ffaa30" to red, green and blue values from 0 to 255."""
    return int(text[1:3], 16), int(text[3:5], 16), int(text[5:7], 16)


@dataclass(frozen=True, slots=True)
class Surface:
    """One kind of ground. surfaces.toml explains the values."""

    id: str
    index: int
    peak: float
    slide: float
    peak_slip: float
    rolling: float
    paved: bool
    color: Color
    mark: Color
    dust: Color
    drag: float = 0.0
    """Extra drag, as the fraction of a vehicle's speed lost per second. Only a level's verges have any."""


class _SurfaceEntry(Schema):
    peak: float
    slide: float
    peak_slip: float
    rolling: float
    paved: bool = False
    color: HexColor
    mark: HexColor
    dust: HexColor


class _SurfacesFile(Schema):
    surfaces: dict[str, _SurfaceEntry]


@cache
def surfaces() -> dict[str, Surface]:
    """Return all surfaces, keyed by id and ordered by `index`."""
    entries = TomlDocument.read(Path(__file__).with_suffix(".toml")).parse(_SurfacesFile).surfaces
    return {
        name: Surface(
            name,
            index,
            entry.peak,
            entry.slide,
            entry.peak_slip,
            entry.rolling,
            entry.paved,
            rgb(entry.color),
            rgb(entry.mark),
            rgb(entry.dust),
        )
        for index, (name, entry) in enumerate(entries.items())
    }


def one_of(kind: str, name: str, known: list[str]) -> str:
    """Return the item of `known` that matches `name`, for use in a pydantic validator.

    Raises `ValueError`, as pydantic requires, if none matches. `kind` says what is being named, such as
    "surface", for the error message.
    """
    try:
        return match_name(kind, name, known)
    except InputError as error:
        raise ValueError(error.problem) from None


SurfaceName = Annotated[str, AfterValidator(lambda name: one_of("surface", name, list(surfaces())))]
