"""What a car tells the world."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

from racer.api.specs import PartSpec


class Frame(Mapping[str, float]):
    """A read-only snapshot of one car's channels, such as `frame["speed"]` or `frame["center.lock"]`."""

    __slots__ = ("_channels", "labels", "parts")

    labels: Mapping[str, str]
    """Text channels, such as `center.mode` and `fl.surface`."""
    parts: Mapping[str, PartSpec]
    """What is fitted in each position."""

    def __init__(
        self,
        channels: Mapping[str, float],
        *,
        labels: Mapping[str, str] | None = None,
        parts: Mapping[str, PartSpec] | None = None,
    ) -> None:
        self._channels = channels
        self.labels = MappingProxyType(labels or {})
        self.parts = MappingProxyType(parts or {})

    def __getitem__(self, name: str) -> float:
        return self._channels[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels)

    def __len__(self) -> int:
        return len(self._channels)
