"""The value of a `file` parameter."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class DataFile:
    """A file that a parameter names, already read. Saving the file restarts the part."""

    name: str = ""
    """As it was written in the parameter. It is empty, as is `data`, if no file is named."""
    data: bytes = field(default=b"", repr=False)
    """Its contents."""
    text: str = field(default="", repr=False)
    """Its contents as text with plain newlines, or "" if it is not text."""
