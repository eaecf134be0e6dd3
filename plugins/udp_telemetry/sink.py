"""A telemetry sink that sends each frame of a car's channels as a JSON object in a UDP datagram."""

import json
import re
import socket
from contextlib import suppress

from racer.api import Frame, TelemetrySink, hookimpl

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 9870
"""The default port of PlotJuggler's UDP server."""
TICK_S = 1 / 120


class UdpSink(TelemetrySink):
    name = "udp"

    def open(self, target: str) -> None:
        match = re.fullmatch(r"(?:\[?(.+?)\]?:)?(\d{1,5})", target.strip() or str(DEFAULT_PORT))
        if not match or not 0 < int(match[2]) < 65536:
            raise ValueError(f"expected PORT or HOST:PORT, with a port from 1 to 65535, not {target!r}")
        found = socket.getaddrinfo(match[1] or DEFAULT_HOST, int(match[2]), type=socket.SOCK_DGRAM)
        # Prefer an IPv4 address.
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        self.address = address
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        self.ticks = 0

    def write(self, frame: Frame) -> None:
        # The race's own time goes back at a restart, and a plot needs a time that only rises.
        self.ticks += 1
        channels = {name: round(value, 5) for name, value in frame.items()}
        message = {"timestamp": round(self.ticks * TICK_S, 5), **channels}
        # Drop a datagram that cannot be sent now: there may be no listener, and the race must not wait.
        with suppress(BlockingIOError, ConnectionError):
            self.socket.sendto(json.dumps(message, separators=(",", ":")).encode(), self.address)

    def close(self) -> None:
        self.socket.close()


@hookimpl
def racer_telemetry_sinks() -> list[TelemetrySink]:
    return [UdpSink()]
