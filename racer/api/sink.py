"""The base class for destinations of live telemetry."""

from racer.api.frame import Frame


class TelemetrySink:
    """The base class for a destination of live telemetry, such as a file or a socket.

    Subclass it, and return an instance from the `racer_telemetry_sinks` hook.

    A sink is used only when the player asks for it, with `--sink NAME` or `--sink NAME=TARGET`.
    """

    name: str = ""
    """The sink's name, as given to `--sink`."""

    def open(self, target: str) -> None:
        """Open the destination. `target` is the TARGET of `--sink NAME=TARGET`, and may be empty.

        Raise `ValueError` or `OSError` to reject the target.
        """

    def write(self, frame: Frame) -> None:
        """Receive the player's `frame`, after each tick."""

    def close(self) -> None:
        """Release whatever `open` acquired. Called when the game ends."""
