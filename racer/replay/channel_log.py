"""A run of frames, kept as plain numbers, that needs none of the parts which made them."""

from array import array
from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import fields
from itertools import islice
from typing import Annotated

from pydantic import AfterValidator, Field

from racer.api import POSITIONS, CarFacts, ChannelSpec, Force, Frame, ParamSpec, PartSpec, Ray
from racer.api.hull import Vector
from racer.api.specs import RACE_SLOTS
from racer.catalog.param_labels_and_units import param_label, param_unit
from racer.files.schema import Schema, Text
from racer.track.surfaces import one_of
from racer.vehicle.parts.slots import slot_at

RAY_WIDTH, FORCE_WIDTH = 11, 6
_FACTS = [field.name for field in fields(CarFacts)]
_GAUGE_FIELDS = {"label", "unit", "min", "max", "flag", "warn_above", "warn_below"}
Count = Annotated[int, Field(ge=0, le=1000)]
Position = Annotated[str, AfterValidator(lambda name: one_of("position", name, [*POSITIONS, *RACE_SLOTS]))]


class ChannelInfo(Schema):
    """A channel's or a dial's label and range, for the HUD."""

    label: Text = ""
    unit: Text = ""
    min: float
    max: float
    flag: bool = False
    choices: list[Text] = Field([])
    value_labels: list[Text] = Field([])
    warn_above: float | None = None
    warn_below: float | None = None


class PartInfo(Schema):
    """A part's id, channels and dials, for the HUD."""

    id: Text
    channels: dict[Text, ChannelInfo]
    dials: dict[Text, ChannelInfo]

    @classmethod
    def of(cls, spec: PartSpec) -> "PartInfo":
        """The stored description of a part."""
        channels = {
            name: ChannelInfo(**{key: getattr(c, key) for key in _GAUGE_FIELDS})
            for name, c in spec.channels.items()
        }
        dials = {
            name: ChannelInfo(
                label=param_label(name, p),
                unit=param_unit(name, p),
                min=p.min,
                max=p.max,
                choices=list(p.choices),
                value_labels=list(p.value_labels or (("off", "on") if p.kind == "switch" else ())),
            )
            for name, p in spec.params.items()
            if p.dial
        }
        return cls(id=spec.id, channels=channels, dials=dials)

    def spec(self, position: str) -> PartSpec:
        """A stand-in for the part, which names no code."""
        channels = {
            name: ChannelSpec(**gauge.model_dump(include=_GAUGE_FIELDS))
            for name, gauge in self.channels.items()
        }
        params = {
            name: ParamSpec(
                kind="choice" if dial.choices else "number",
                default=dial.choices[0] if dial.choices else dial.min,
                min=dial.min,
                max=dial.max,
                choices=tuple(dial.choices),
                dial=True,
                label=dial.label,
                # A dial with no label is from a file that kept no units either.
                unit=dial.unit if dial.label else None,
                value_labels=tuple(dial.value_labels),
            )
            for name, dial in self.dials.items()
        }
        slot = slot_at(position)
        return PartSpec(id=self.id, slot=slot.name, cls=slot.base, params=params, channels=channels)


class Layout(Schema):
    """The layout of a stored frame. In order: channels, labels, the car's facts, rays and forces."""

    channels: list[Text]
    labels: list[Text]
    facts: list[Text]
    rays: Count
    forces: Count
    published: list[Text]
    parts: dict[Position, PartInfo]

    @property
    def width(self) -> int:
        """How many numbers a frame takes."""
        named = len(self.channels) + len(self.labels) + len(self.facts)
        return named + RAY_WIDTH * self.rays + FORCE_WIDTH * self.forces


class ChannelLog:
    """One car's frames. Each starts in `values` with its layout's index. A label is an index into `words`."""

    def __init__(self) -> None:
        self.layouts: list[Layout] = []
        self.words: list[str] = []
        self.values = array("f")
        self.starts = array("q")
        self._known_layouts: dict[Hashable, int] = {}
        self._known_words: dict[str, int] = {}
        self._parts: dict[int, dict[str, PartSpec]] = {}
        self._fitted: dict[int, PartSpec] = {}

    def __len__(self) -> int:
        return len(self.starts)

    def add(self, frame: Frame) -> None:
        """Put a frame on the end."""
        values = self.values
        self.starts.append(len(values))
        values.append(self._layout_of(frame))
        values.extend([frame[name] for name in frame])
        for word in frame.labels.values():
            if word not in self._known_words:
                self._known_words[word] = len(self.words)
                self.words.append(word)
            values.append(self._known_words[word])
        values.extend([getattr(frame.car, name) for name in _FACTS])
        for ray in frame.rays:
            values.extend((*ray.at, *ray.start, *ray.end, ray.compression, ray.barrier))
        for at, force in frame.forces:
            values.extend((*at, *force))

    def truncate(self, frames: int) -> None:
        """Keep only the first `frames`."""
        if frames < len(self.starts):
            del self.values[self.starts[frames] :]
            del self.starts[frames:]

    def copy(self) -> "ChannelLog":
        """The frames so far, which stay as they are when this log is truncated."""
        log = copy(self)
        log.values, log.starts = self.values[:], self.starts[:]
        return log

    def _layout_of(self, frame: Frame) -> int:
        counts = len(frame.rays), len(frame.forces)
        key = (*frame, *frame.labels, *map(id, frame.parts.values()), frozenset(frame.published), counts)
        if key not in self._known_layouts:
            # A part is known by its identity, which only a live object keeps to itself.
            self._fitted |= {id(spec): spec for spec in frame.parts.values()}
            self._known_layouts[key] = len(self.layouts)
            self.layouts.append(
                Layout.model_validate(
                    {
                        "channels": list(frame),
                        "labels": list(frame.labels),
                        "facts": _FACTS,
                        "rays": counts[0],
                        "forces": counts[1],
                        "published": sorted(frame.published),
                        "parts": {position: PartInfo.of(spec) for position, spec in frame.parts.items()},
                    }
                )
            )
        return self._known_layouts[key]

    def frame(self, index: int, **changes: float) -> Frame:
        """A frame, with any `changes` to its channels."""
        start = self.starts[index]
        number = int(self.values[start])
        layout, row = (
            self.layouts[number],
            iter(self.values[start + 1 : start + 1 + self.layouts[number].width]),
        )
        if number not in self._parts:
            self._parts[number] = {position: note.spec(position) for position, note in layout.parts.items()}
        channels = dict(zip(layout.channels, row, strict=False)) | changes
        labels = {name: self.words[int(next(row))] for name in layout.labels}
        facts = dict(zip(layout.facts, row, strict=False))
        rays = [
            Ray(_vector(row), _vector(row), _vector(row), next(row), bool(next(row)))
            for _ in range(layout.rays)
        ]
        return Frame(
            channels,
            labels=labels,
            parts=self._parts[number],
            published=layout.published,
            car=CarFacts(**{name: facts[name] for name in _FACTS if name in facts}),
            rays=rays,
            forces=[Force(_vector(row), _vector(row)) for _ in range(layout.forces)],
        )


def _vector(row: Iterator[float]) -> Vector:
    x, y, z = islice(row, 3)
    return x, y, z
