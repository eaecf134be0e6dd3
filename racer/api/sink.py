"""Somewhere for live telemetry to go."""

from racer.api.frame import Frame


class TelemetrySink:
    """Subclass it, and return an instance from the `racer_telemetry_sinks` hook.

    It is used only when the player asks for it, with `--sink NAME` or `--sink NAME=TARGET`.
    """

    name: str = ""
    """What `--sink` calls it."""

    def open(self, target: str) -> None:
        """Get ready. `target` may be empty. Raise `ValueError` or `OSError` to refuse it."""

    def write(self, frame: Frame) -> None:
        """Take the player's frame, after each tick."""

    def close(self) -> None:
        """The game is ending."""
