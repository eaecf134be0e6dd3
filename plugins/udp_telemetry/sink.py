"""Sends each frame as one JSON object in one UDP datagram."""

import json
import re
import socket
from contextlib import suppress

from racer.api import Frame, TelemetrySink, hookimpl

HOST, PORT = "127.0.0.1", 9870
"""This machine alone, at the port that PlotJuggler's UDP server offers."""
TICK_S = 1 / 120


class UdpSink(TelemetrySink):
    name = "udp"

    def open(self, target: str) -> None:
        match = re.fullmatch(r"(?:\[?(.+?)\]?:)?(\d{1,5})", target.strip() or str(PORT))
        if not match or not 0 < int(match[2]) < 65536:
            raise ValueError(f"expected PORT or HOST:PORT, with a port from 1 to 65535, not {target!r}")
        found = socket.getaddrinfo(match[1] or HOST, int(match[2]), type=socket.SOCK_DGRAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        self.address = address
        self.socket = socket.socket(family, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        self.ticks = 0

    def write(self, frame: Frame) -> None:
        # The race's own time goes back at a restart, and a plot needs one that does not.
        self.ticks += 1
        message = {"timestamp": round(self.ticks * TICK_S, 5)} | {k: round(v, 5) for k, v in frame.items()}
        # A datagram that cannot go now is dropped: nobody need be listening, and the race must not wait.
        with suppress(BlockingIOError, ConnectionError):
            self.socket.sendto(json.dumps(message, separators=(",", ":")).encode(), self.address)

    def close(self) -> None:
        self.socket.close()


@hookimpl
def racer_telemetry_sinks() -> list[TelemetrySink]:
    return [UdpSink()]
