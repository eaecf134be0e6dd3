"""The view of a car's channels that its parts read."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from racer.api import POSITIONS
from racer.vehicle.parts.part_runner import PartHost
from racer.vehicle.state_saving import Stateful


class LastTickChannels(Stateful, Mapping[str, float]):
    """The telemetry channels that parts read: a vehicle's values from before any part ran this tick.

    Nothing is computed until a part first reads a channel.

    Channels that a controller publishes are read straight from that controller, so they are from this tick
    once it has run.
    """

    STATE = ("watched",)

    def __init__(self, read: Callable[[], dict[str, float]]) -> None:
        self.watched = False
        self._read_channels = read
        self._values: dict[str, float] = {}
        self._controllers: dict[str, PartHost] = {}

    def follow(self, controllers: Sequence[PartHost]) -> None:
        """Make the channels that `controllers` publish readable through this mapping.

        Each channel gets two names: `position.name` and `id.name`, from its controller's position and part
        id.
        """
        by_id = {host.wanted.spec.id: host for host in controllers if host.wanted.spec.id not in POSITIONS}
        by_position = {host.position: host for host in controllers}
        self._controllers = by_id | by_position

    def refresh(self) -> None:
        """Capture the channel values that parts will see in the coming tick."""
        self._values = self._read_channels()

    def _read(self) -> dict[str, float]:
        if not self.watched:
            self.watched = True
            self.refresh()
        return self._values

    def __getitem__(self, name: str) -> float:
        if self._controllers:
            owner, _, own_name = name.partition(".")
            host = self._controllers.get(owner)
            # A failed controller has no channels under its id, so parts that read them use their defaults.
            if host and own_name in host.part.published and not host.channel_names.refusal(own_name):
                return float(host.part.published[own_name])
        return self._read()[name]

    def __iter__(self) -> Iterator[str]:
        given = (
            f"{owner}.{name}"
            for owner, host in self._controllers.items()
            for name in host.part.published
            if not host.channel_names.refusal(name)
        )
        return iter(self._read() | dict.fromkeys(given))

    def __len__(self) -> int:
        return sum(1 for _ in self)
