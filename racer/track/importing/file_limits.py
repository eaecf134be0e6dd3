"""The limits on a track's file, and checks that refuse an oversized file before it is parsed."""

import re
from itertools import islice
from pathlib import Path
from typing import AnyStr

from racer.files.errors import InputError

MAX_BYTES = 50_000_000
MAX_POINTS = 500_000
MAX_ROUTES = 5_000


def check_point_count(count: int, path: Path | None = None) -> None:
    """Raise `InputError` if `count`, the number of points in a file, is over the limit."""
    if count > MAX_POINTS:
        raise InputError(f"it has more than the limit of {MAX_POINTS} points", path)


def check_route_count(count: int, path: Path | None = None) -> None:
    """Raise `InputError` if `count`, the number of routes or map lines in a file, is over the limit."""
    if count > MAX_ROUTES:
        raise InputError(f"it has more than the limit of {MAX_ROUTES} lines", path)


def count_matches(pattern: AnyStr, content: AnyStr) -> int:
    """Count the matches of a regular expression in a file's content, stopping just past `MAX_POINTS`.

    This is many times quicker than parsing the file.
    """
    return sum(1 for _ in islice(re.finditer(pattern, content), MAX_POINTS + 1))
