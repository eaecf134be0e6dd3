"""The view of a car's channels that its parts read."""

from collections.abc import Callable, Iterator, Mapping

from racer.vehicle.state_saving import Stateful


class LastTickChannels(Stateful, Mapping[str, float]):
    """A vehicle's channels as they were before any part ran. It costs nothing until a part reads it."""

    STATE = ("watched",)

    def __init__(self, read: Callable[[], dict[str, float]]) -> None:
        self.watched = False
        self._channels = read
        self._values: dict[str, float] = {}

    def refresh(self) -> None:
        """Take the values that parts will see in the coming tick."""
        self._values = self._channels()

    def _read(self) -> dict[str, float]:
        if not self.watched:
            self.watched = True
            self.refresh()
        return self._values

    def __getitem__(self, name: str) -> float:
        return self._read()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())
