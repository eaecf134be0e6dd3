"""Stores a sequence of frames as plain numbers, which can be read without the parts that produced them."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields
from itertools import islice
from math import isfinite
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from racer.api import POSITIONS, CarFacts, ChannelSpec, Force, Frame, ParamSpec, PartSpec, Ray
from racer.api.hull import Vector
from racer.api.specs import RACE_SLOTS
from racer.catalog.param_display import param_label, param_unit
from racer.files.schema import Schema, Text
from racer.track.spline import Floats
from racer.track.surfaces import one_of
from racer.vehicle.parts.slots import slot_at

RAY_WIDTH = 11
"""Number of values used to store one `Ray` of a frame: three 3D points, `compression` and `barrier`."""
FORCE_WIDTH = 6
"""Number of values used to store one `Force` of a frame: a 3D point and a 3D vector."""
_FACTS = [field.name for field in fields(CarFacts)]
_GAUGE_FIELDS = {"label", "unit", "min", "max", "flag", "warn_above", "warn_below"}
Count = Annotated[int, Field(ge=0, le=1000)]
Position = Annotated[str, AfterValidator(lambda name: one_of("position", name, [*POSITIONS, *RACE_SLOTS]))]


class ChannelInfo(Schema):
    """The label and range of a part's channel or dial, stored in a replay so that the HUD can show it."""

    label: Text = ""
    unit: Text = ""
    min: float
    max: float
    flag: bool = False
    choices: list[Text] = Field([])
    value_labels: list[Text] = Field([])
    warn_above: float | None = None
    warn_below: float | None = None


def _dial_info(name: str, param: ParamSpec) -> ChannelInfo:
    value_labels = list(param.value_labels)
    if not value_labels and param.kind == "switch":
        value_labels = ["off", "on"]
    return ChannelInfo(
        label=param_label(name, param),
        unit=param_unit(name, param),
        min=param.min,
        max=param.max,
        choices=list(param.choices),
        value_labels=value_labels,
    )


class PartInfo(Schema):
    """A part's id, channels and dials, stored in a replay so that the HUD can show them."""

    id: Text
    channels: dict[Text, ChannelInfo]
    dials: dict[Text, ChannelInfo]

    @classmethod
    def of(cls, spec: PartSpec) -> "PartInfo":
        """Return the description of a part to store in a replay."""
        channels = {
            name: ChannelInfo(**{key: getattr(channel, key) for key in _GAUGE_FIELDS})
            for name, channel in spec.channels.items()
        }
        dials = {name: _dial_info(name, param) for name, param in spec.params.items() if param.dial}
        return cls(id=spec.id, channels=channels, dials=dials)

    def spec(self, position: str) -> PartSpec:
        """Return a placeholder `PartSpec` with these channels and dials, which refers to no plugin code."""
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
                # A dial that was stored without a label has no stored unit either.
                unit=dial.unit if dial.label else None,
                value_labels=tuple(dial.value_labels),
            )
            for name, dial in self.dials.items()
        }
        slot = slot_at(position)
        return PartSpec(id=self.id, slot=slot.name, cls=slot.base, params=params, channels=channels)


class Layout(Schema):
    """Describes what each number means in a frame that is stored in a replay.

    The numbers are in this order: channels, text labels, the fields of `CarFacts`, rays and forces.
    """

    channels: list[Text]
    labels: list[Text]
    facts: list[Text]
    rays: Count
    forces: Count
    published: list[Text]
    parts: dict[Position, PartInfo]

    @property
    def width(self) -> int:
        """The number of values in a stored frame with this layout.

        This leaves out the number at the start of each stored frame, which says which layout it uses.
        """
        named = len(self.channels) + len(self.labels) + len(self.facts)
        return named + RAY_WIDTH * self.rays + FORCE_WIDTH * self.forces


class FrameEncoder:
    """Converts frames to flat arrays of numbers, for storing in a replay.

    The first number is an index into `layouts`, which says what the other numbers mean. Each text label is
    stored as an index into `words`. Both lists grow as frames are encoded.
    """

    def __init__(self) -> None:
        self.layouts: list[Layout] = []
        self.words: list[str] = []
        self._known_layouts: dict[Hashable, int] = {}
        self._known_words: dict[str, int] = {}
        self._fitted: dict[int, PartSpec] = {}

    def encode(self, frame: Frame) -> Floats:
        """Return a frame as float32 numbers. A value that is too large for float32 is clamped."""
        values: list[float] = [self._layout_of(frame)]
        values += frame.values()
        for word in frame.labels.values():
            if word not in self._known_words:
                self.words.append(word)
                self._known_words[word] = len(self.words) - 1
            values.append(self._known_words[word])
        values += [getattr(frame.car, name) for name in _FACTS]
        for ray in frame.rays:
            values += (*ray.at, *ray.start, *ray.end, ray.compression, ray.barrier)
        for at, force in frame.forces:
            values += (*at, *force)
        rounded = array("f", values)
        numbers = np.asarray(rounded, "<f4")
        return numbers if isfinite(sum(rounded)) else np.nan_to_num(numbers)

    def _layout_of(self, frame: Frame) -> int:
        counts = len(frame.rays), len(frame.forces)
        key = (*frame, *frame.labels, *map(id, frame.parts.values()), frozenset(frame.published), counts)
        if key not in self._known_layouts:
            # The key uses each spec's `id()`, so keep the spec alive to stop that id from being reused.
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


class ChannelLog:
    """One car's frames. `values` is the output of `FrameEncoder.encode` for each frame, concatenated."""

    def __init__(self, layouts: list[Layout], words: list[str], values: Floats, frames: int) -> None:
        """Wrap `frames` encoded frames, and find where each begins in `values`.

        `layouts` and `words` come from the `FrameEncoder` that encoded them. Damaged values raise
        `ValueError` or `IndexError`.
        """
        self.layouts = layouts
        self.words = words
        self.values = values
        self.starts = array("q")
        self._parts: dict[int, dict[str, PartSpec]] = {}
        numbers = values.astype("f", copy=False).data
        spans = [(layout.width, len(layout.channels), len(layout.labels)) for layout in layouts]
        start = 0
        for _ in range(frames):
            self.starts.append(start)
            width, channels, labels = spans[int(numbers[start])]
            first_label = start + 1 + channels
            if not all(0 <= word < len(words) for word in numbers[first_label : first_label + labels]):
                raise ValueError("a label is missing")
            start += 1 + width
        if start > len(values):
            raise ValueError("its frames are cut short")

    @classmethod
    def of(cls, frames: Iterable[Frame]) -> "ChannelLog":
        """Encode `frames`, of which there must be at least one, and return them as a `ChannelLog`."""
        encoder = FrameEncoder()
        rows = [encoder.encode(frame) for frame in frames]
        return cls(encoder.layouts, encoder.words, np.concatenate(rows), len(rows))

    def __len__(self) -> int:
        return len(self.starts)

    def table(self, channels: list[str], missing: float = 0.0) -> Floats:
        """Return the named channels of every frame as `[frame, channel]`, with `missing` for any gap."""
        starts = np.array(self.starts)
        layout_numbers = self.values[starts]
        table = np.full((len(starts), len(channels)), missing, self.values.dtype)
        for number, layout in enumerate(self.layouts):
            rows = layout_numbers == number
            for column, name in enumerate(channels):
                if name in layout.channels:
                    table[rows, column] = self.values[starts[rows] + 1 + layout.channels.index(name)]
        return table

    def frame(self, index: int, **changes: float) -> Frame:
        """Return the frame at `index`. Keyword arguments override the values of channels."""
        start = self.starts[index]
        number = int(self.values[start])
        layout = self.layouts[number]
        row = iter(self.values[start + 1 : start + 1 + layout.width].tolist())
        if number not in self._parts:
            self._parts[number] = {position: info.spec(position) for position, info in layout.parts.items()}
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
