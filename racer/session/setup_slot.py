"""One of the two setups, A and B, that a player can switch between."""

from dataclasses import dataclass, field
from typing import Any

from racer.files.errors import InputError, normalize_filename
from racer.files.toml_document import TomlDocument
from racer.replay.lap_file import SAME_LAP_S, RecordedLap, complete_laps
from racer.replay.recorder import Recorder
from racer.session.lap_trace import LapTrace
from racer.vehicle.car_spec import CarSpec


@dataclass
class SetupSlot:
    """One of the two car setups, A and B, that a player can switch between.

    `layers` are the setup documents from files and command-line flags. `edits` are the changes made in the
    garage, which apply on top. `best` is the best lap driven with this setup.
    """

    letter: str
    layers: list[TomlDocument] = field(default_factory=list)
    edits: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    best: LapTrace | None = None
    timed: CarSpec | None = None
    """The car spec with which the lap in `best` was driven."""
    recorded: tuple[Recorder, float] | None = None
    """The recorder that has the lap in `best`, and the race time at which that lap started."""

    def best_lap(self) -> RecordedLap:
        """Return the recording of the lap in `best`. Raises `InputError` if it is not recorded."""
        if self.best and self.recorded:
            recorder, started = self.recorded
            for lap in complete_laps(recorder.replay(since=started)):
                if abs(lap.started - started) + abs(lap.time - self.best.time) < SAME_LAP_S:
                    return lap
        raise InputError(f"the best lap of {self.letter} is no longer in the recording, as after a rewind")

    @property
    def setups(self) -> list[TomlDocument]:
        """The setup documents to apply to the car, in order.

        Those from files and command-line flags come first, followed by the edits made in the garage.
        """
        return [*self.layers, TomlDocument(self.edits)]

    @property
    def title(self) -> str:
        """A short name for this setup, which says whether it has been edited."""
        edited = is_changed(self.edits) or any(is_changed(doc.data) for doc in self.layers if not doc.path)
        name = self.name or next((normalize_filename(doc.path.stem) for doc in self.layers if doc.path), "")
        if name:
            return f"{name}, edited" if edited else name
        return "edited" if edited else "stock"


def is_changed(data: object) -> bool:
    """Return whether nested setup data contains any value other than None."""
    return any(map(is_changed, data.values())) if isinstance(data, dict) else data is not None
