"""Reads the lines of a KML file, and unpacks the KML in a KMZ."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from math import nan
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError, quote
from racer.track.importing.file_limits import MAX_BYTES, check_point_count, check_route_count, count_matches
from racer.track.importing.source import Way, check_degrees, names_a_start
from racer.track.importing.xml_elements import XmlReader, text_of

MAX_KMZ_FILES = 2_000
MAX_SPAN_DEGREES = 5.0
"""Maximum range of a line's longitudes or latitudes, when its numbers have to be grouped into positions."""
_POSITIONS = (rb", ?[-\d.]++(?:, ?[-\d.]++)?", rb"coord>[-\d]")
"""One of these matches each position in a KML file that separates its positions as the standard says."""
_NAMED = ("placemark", "document", "folder")


def unpacked_kml(raw: bytes, path: Path) -> list[bytes]:
    """Return the content of each KML file in a KMZ archive. Sizes are checked before anything is unpacked."""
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
            return [archive.open(entry).read(entry.file_size) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError("this zip is damaged, or was cut short", path) from None


def _position(numbers: list[str]) -> list[float]:
    """Return a longitude, a latitude and a height."""
    if not 2 <= len(numbers) <= 3:
        raise InputError(f"expected a position such as 7.42,43.73,0, not {quote(','.join(numbers))}")
    longitude, latitude = parse_number(numbers[0]), parse_number(numbers[1])
    height = parse_number(numbers[2]) if len(numbers) == 3 else 0.0
    check_degrees(longitude, latitude)
    # Google Earth writes 0 for a point that lies on the ground.
    return [longitude, latitude, height or nan]


def _regrouped(cells: list[str]) -> list[list[str]]:
    """Group a line's numbers into positions, when only commas or only spaces separate them all.

    A position has two numbers or three. The right count is the one that keeps the points close together.
    """
    numbers = np.array([parse_number(cell) for cell in cells])
    sizes = [
        size
        for size in (2, 3)
        if len(cells) % size == 0
        and np.ptp(numbers.reshape(-1, size)[:, :2], axis=0).max() < MAX_SPAN_DEGREES
    ]
    if len(sizes) != 1:
        raise InputError(
            "cannot tell where each position ends; write them as 7.42,43.73,0 with a space between two"
        )
    return [cells[first : first + sizes[0]] for first in range(0, len(cells), sizes[0])]


def _positions(text: str) -> list[float]:
    """Return each position's longitude, latitude and height in turn, from a `coordinates` element's text."""
    words = " ".join(text.split()).replace(" ,", ",").replace(", ", ",").split()
    groups = [word.rstrip(",").split(",") for word in words]
    if len(groups) == 1 or (groups and "," not in text):
        cells = [cell for group in groups for cell in group]
        check_point_count(len(cells) // 3)
        groups = _regrouped(cells) if len(cells) > 3 else [cells]
    return [number for group in groups for number in _position(group)]


def read_kml(documents: list[bytes], path: Path) -> list[Way]:
    """Return each line, track, polygon outline and start mark in the KML `documents` of one file."""
    content = b"".join(documents)
    check_point_count(sum(count_matches(pattern, content) for pattern in _POSITIONS), path)
    # All the tracks in a MultiTrack make one line.
    track = b"gx:MultiTrack" if b"multitrack" in content.lower() else b"gx:Track"
    check_route_count(count_matches(rb"<(?:LineString|outerBoundaryIs|%b)\b" % track, content), path)
    return [way for document in documents for way in _read_document(document, path)]


class _KmlReader(XmlReader):
    """Gathers ways from the elements of one KML document."""

    RECORDS = frozenset({"coord"})
    UNWRAPPED = frozenset({"when"})

    def __init__(self) -> None:
        super().__init__()
        self.ways: list[Way] = []
        self.has_links = False
        self._names: dict[int, str] = {}
        """The name of each KML placemark and folder that the parser is inside, by XML nesting depth."""
        self._shapes: list[tuple[str, list[float]]] = []
        """The tag and the numbers of each shape in the current placemark."""
        self._point_text = ""
        self._fixes: list[float] = []
        self._above_ground = False
        self._on_end: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(_NAMED, self._end_named),
            "name": self._end_name,
            "coordinates": self._end_coordinates,
            "track": self._end_track,
            "multitrack": self._end_track,
            "altitudemode": self._end_altitude_mode,
            "href": self._end_link,
        }
        """For each tag that is read, a function of the element's text."""

    def take(self, tag: str, element: Element) -> None:
        if tag in self._on_end:
            self._on_end[tag](text_of(element))

    def take_records(self, tag: str, records: list[Element]) -> None:
        for fix in records:
            self._current = fix
            if text := text_of(fix):
                numbers = text.split() if " " in text and ", " not in text else text.split(",")
                self._fixes += _position(numbers)

    @property
    def _parent(self) -> str:
        return self._parents[-1] if self._parents else ""

    def _end_name(self, text: str) -> None:
        if text and self._parent in _NAMED:
            self._names[len(self._parents)] = text

    def _end_coordinates(self, text: str) -> None:
        parent = self._parent
        if parent in ("linestring", "linearring") and "innerboundaryis" not in self._parents:
            self._shapes.append((parent, _positions(text)))
        elif parent == "point":
            self._point_text = text

    def _end_track(self, _: str) -> None:
        if self._parent != "multitrack":
            self._shapes.append(("track", self._fixes))
            self._fixes = []

    def _end_altitude_mode(self, text: str) -> None:
        self._above_ground = text.lower().startswith("relative")

    def _end_link(self, text: str) -> None:
        if "networklink" in self._parents and "//" in text:
            self.has_links = True

    def _end_named(self, _: str) -> None:
        name = self._names[max(self._names)] if self._names else ""
        if self._point_text and names_a_start(name):
            self._shapes.append(("point", _positions(self._point_text)))
        for kind, numbers in self._shapes:
            table = np.array(numbers).reshape(-1, 3) * [1, 1, nan if self._above_ground else 1]
            self.ways.append(Way(name, table, kind == "linearring", is_recording=kind == "track"))
        check_route_count(len(self.ways))
        self._names.pop(len(self._parents) + 1, None)
        self._shapes.clear()
        self._point_text = ""
        self._above_ground = False


def _read_document(raw: bytes, path: Path) -> list[Way]:
    """Return the ways in one KML document, each named after its placemark or folder."""
    reader = _KmlReader()
    reader.read(raw, path)
    if reader.has_links and not reader.ways:
        raise InputError("it only links to a map on the web; export the map again with its data in it", path)
    return reader.ways
