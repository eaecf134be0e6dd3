"""Reads the lines of a KML file, and unpacks the KML in a KMZ."""

import io
import re
import zipfile
import zlib
from math import nan
from pathlib import Path, PurePosixPath

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError, quote
from racer.files.text import require_text
from racer.track.importing.source import MAX_BYTES, Way, check_degrees, check_route_count
from racer.track.importing.xml_elements import each_element

MAX_KMZ_FILES = 2_000
_FOLDERS = ("document", "folder")


def unpacked_kml(raw: bytes, path: Path) -> list[str]:
    """Return the text of each KML file in a KMZ archive. Sizes are checked before anything is unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if len(archive.infolist()) > MAX_KMZ_FILES:
                raise InputError(f"it holds more than the limit of {MAX_KMZ_FILES} files", path)
            # macOS adds a hidden ._ file beside each one that it zips.
            entries = [
                entry
                for entry in archive.infolist()
                if re.fullmatch(r"(?!\._).*\.kml", PurePosixPath(entry.filename).name.lower())
            ]
            if not entries:
                raise InputError(
                    "this is a zip with no KML in it; unpack it, or if it is a workbook save it as CSV", path
                )
            if sum(entry.file_size for entry in entries) > MAX_BYTES:
                raise InputError(f"unpacked, its KML is over the limit of {MAX_BYTES // 1_000_000} MB", path)
            if any(entry.compress_type > zipfile.ZIP_DEFLATED or entry.flag_bits & 1 for entry in entries):
                raise InputError("it has a password, or a compression that no KMZ has; unpack it", path)
            # Read only the declared size, so that an entry with a false size is not unpacked any further.
            return [require_text(archive.open(entry).read(entry.file_size), path) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError("this zip is damaged, or was cut short", path) from None


def _position(numbers: list[str]) -> list[float]:
    if not 2 <= len(numbers) <= 3:
        raise InputError(f"expected a position such as 7.42,43.73,0, not {quote(','.join(numbers))}")
    longitude, latitude, height = (*map(parse_number, numbers), 0.0)[:3]
    check_degrees(longitude, latitude)
    # Google Earth writes 0 for a point that lies on the ground.
    return [longitude, latitude, height or nan]


def read_kml(text: str, path: Path) -> list[Way]:
    """Return each line, track and polygon outline in KML text, named after its placemark or folder."""
    ways: list[Way] = []
    names: dict[int, str] = {}
    """The name of each KML placemark and folder that the parser is inside, by XML nesting depth."""
    shapes: list[tuple[list[list[float]], bool]] = []
    points: list[list[float]] = []
    above_ground = False
    has_links = False

    def on_element_end(tags: list[str], _: dict[str, str], text: str) -> None:
        nonlocal points, above_ground, has_links
        tag = tags[-1]
        parent = "".join(tags[-2:-1])
        if tag == "name" and parent in ("placemark", *_FOLDERS) and text:
            names[len(tags) - 1] = text
        elif (
            tag == "coordinates" and parent in ("linestring", "linearring") and "innerboundaryis" not in tags
        ):
            positions = re.sub(r" ?, ?", ",", " ".join(text.split())).split()
            rows = [_position(position.rstrip(",").split(",")) for position in positions]
            shapes.append((rows, parent == "linearring"))
        elif tag == "coord" and text:
            points.append(_position(text.split() if " " in text and ", " not in text else text.split(",")))
        elif tag in ("track", "multitrack") and parent != "multitrack":
            shapes.append((points, False))
            points = []
        elif tag == "altitudemode":
            above_ground = text.lower().startswith("relative")
        elif tag in ("placemark", *_FOLDERS):
            for rows, is_outline in shapes:
                table = np.array(rows).reshape(-1, 3) * [1, 1, nan if above_ground else 1]
                ways.append(Way(names[max(names)] if names else "", table, is_outline))
            check_route_count(len(ways))
            names.pop(len(tags), None)
            shapes.clear()
            above_ground = False
        if tag == "href" and "networklink" in tags and "//" in text:
            has_links = True

    each_element(text, path, on_element_end)
    if has_links and not ways:
        raise InputError("it only links to a map on the web; export the map again with its data in it", path)
    return ways
