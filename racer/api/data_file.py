"""`DataFile`, through which a part reads a file that one of its parameters names."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class DataFile:
    """The contents of a file that a part's parameter of kind `file` names.

    When that file is saved again on disk, the part is restarted.
    """

    name: str = ""
    """The file's name as written in the parameter. Both `name` and `data` are empty if no file is named."""
    data: bytes = field(default=b"", repr=False)
    """The file's contents."""
    text: str = field(default="", repr=False)
    """The file's contents as text with Unix newlines, or "" if the file is not text."""
    path: Path | None = field(default=None, compare=False)
    """The path that the file was read from, or None if the contents came from a saved setup or a replay."""
