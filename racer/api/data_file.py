"""The value of a `file` parameter."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class DataFile:
    """A file that a parameter names, already read. Saving the file restarts the part."""

    name: str = ""
    """As it was written in the parameter. It is empty, as is `data`, if no file is named."""
    data: bytes = field(default=b"", repr=False)
    """Its contents."""
    text: str = field(default="", repr=False)
    """Its contents as text with plain newlines, or "" if it is not text."""
    path: Path | None = field(default=None, compare=False)
    """Where it was read from. It is None for contents that came inside a saved setup or a replay."""
