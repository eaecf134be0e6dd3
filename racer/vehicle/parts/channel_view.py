"""The view of a car's channels that its parts read."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from racer.api import POSITIONS
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.state_saving import Stateful


class LastTickChannels(Stateful, Mapping[str, float]):
    """A vehicle's channels as they were before any part ran. It costs nothing until a part reads it.

    What its controllers publish is read straight from them, so it is from this tick once they have run.
    """

    STATE = ("watched",)

    def __init__(self, read: Callable[[], dict[str, float]]) -> None:
        self.watched = False
        self._channels = read
        self._values: dict[str, float] = {}
        self._published: dict[str, tuple[PartHost, str]] = {}

    def follow(self, controllers: Sequence[PartHost]) -> None:
        """Offer each controller's channels under its position, and under its id."""
        by_id = {host.wanted.spec.id: host for host in controllers if host.wanted.spec.id not in POSITIONS}
        self._published = {
            f"{owner}.{name}": (host, name)
            for owner, host in (by_id | {host.position: host for host in controllers}).items()
            for name in host.wanted.spec.channels
        }

    def refresh(self) -> None:
        """Take the values that parts will see in the coming tick."""
        self._values = self._channels()

    def _read(self) -> dict[str, float]:
        if not self.watched:
            self.watched = True
            self.refresh()
        return self._values

    def __getitem__(self, name: str) -> float:
        # By its id, a controller that has failed has no channels, so its readers take their defaults.
        if (found := self._published.get(name)) and found[1] in found[0].part.published:
            return float(found[0].part.published[found[1]])
        return self._read()[name]

    def __iter__(self) -> Iterator[str]:
        given = (name for name, (host, own) in self._published.items() if own in host.part.published)
        return iter(self._read() | dict.fromkeys(given))

    def __len__(self) -> int:
        return sum(1 for _ in self)
