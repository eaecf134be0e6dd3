"""Detects a route file's format, and chooses among its routes."""

import re
from collections import Counter
from pathlib import Path

from racer.files.errors import InputError, printable, quote
from racer.files.text import read_text
from racer.track.generation import polyline
from racer.track.importing.csv_file import read_csv
from racer.track.importing.geojson_file import read_geojson
from racer.track.importing.gpx_file import read_gpx
from racer.track.importing.source_and_projection import MAX_BYTES, MAX_POINTS, ImportedRoute, projected

MAX_LISTED = 60


def read_routes(path: Path) -> list[ImportedRoute]:
    """Every route in a file, each with a unique name. The format is detected from the content."""
    text = read_text(path, MAX_BYTES)
    first = text.lstrip()[:1]
    is_json = first == "{" or re.match(r"\s*\[\s*[\[{]", text)
    found = read_gpx(text, path) if first == "<" else read_geojson(text, path) if is_json else read_csv(path)
    sources = [source for source in found if len(source.points) > 1]
    if not sources:
        raise InputError("it holds no line of two points or more", path)
    if (count := sum(len(source.points) for source in sources)) > MAX_POINTS:
        raise InputError(f"it has {count} points, over the limit of {MAX_POINTS}", path)
    seen: Counter[str] = Counter()
    for source in sources:
        name = printable(" ".join((source.name or path.stem).split()))[:80]
        seen[name.casefold()] += 1
        source.name = name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})"
    return sources


def _described(source: ImportedRoute) -> str:
    metres = polyline.length(projected(source.points) if source.geographic else source.points, False)
    return f"{quote(source.name)} ({metres / 1000:.1f} km)"


def choose_route(sources: list[ImportedRoute], name: str | None, path: Path) -> ImportedRoute:
    """Choose a route by name, in any letter case and spacing, or by its number in the file."""

    def squeezed(text: str) -> str:
        return "".join(text.casefold().split())

    if name is None and len(sources) == 1:
        return sources[0]
    for source in sources if name else ():
        if squeezed(source.name) == squeezed(name or ""):
            return source
    if name and name.isascii() and name.isdigit() and len(name) < 6 and 1 <= int(name) <= len(sources):
        return sources[int(name) - 1]
    listed = ", ".join(map(_described, sources[:MAX_LISTED])) + ", ..." * (len(sources) > MAX_LISTED)
    problem = f"it has {len(sources)} routes" if name is None else f"it has no route {quote(name)}"
    raise InputError(f"{problem}; choose with --name from {listed}", path)
