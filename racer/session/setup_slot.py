"""One of the two setups, A and B, that a player can switch between."""

from dataclasses import dataclass, field
from typing import Any

from racer.files.errors import normalize_filename
from racer.files.toml_document import TomlDocument
from racer.session.lap_trace import LapTrace
from racer.vehicle.car_spec import CarSpec


@dataclass
class SetupSlot:
    """Setup A or B: its files and flags, the garage's edits on top, and its best lap."""

    letter: str
    layers: list[TomlDocument] = field(default_factory=list)
    edits: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    best: LapTrace | None = None
    timed: CarSpec | None = None
    """The spec that set `best`."""

    @property
    def setups(self) -> list[TomlDocument]:
        """All that it lays over the car."""
        return [*self.layers, TomlDocument(self.edits)]

    @property
    def title(self) -> str:
        """A short name for it, which says whether it has been edited."""
        edited = any(map(is_changed, [self.edits, *(doc.data for doc in self.layers if not doc.path)]))
        name = self.name or next((normalize_filename(doc.path.stem) for doc in self.layers if doc.path), "")
        return f"{name}, edited" if name and edited else name or ("edited" if edited else "stock")


def is_changed(data: object) -> bool:
    """Whether a setup's data holds any value."""
    return any(map(is_changed, data.values())) if isinstance(data, dict) else data is not None
