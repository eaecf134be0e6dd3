"""A user's overlay, sink and listener. The sink's file says what each was given."""

import json
from pathlib import Path

from racer.api import Canvas, Frame, Overlay, Palette, RaceEvent, TelemetrySink, hookimpl

LOG = {"events": [], "frames": 0, "draws": 0, "top_speed": 0.0, "finish_time": None}


class LockPanelc1d7a59(Overlay):
    """A panel that shows the centre's lock."""

    title = "My lock"
    size = (140, 60)
    shown = True

    def applies(self, frame: Frame) -> bool:
        return "center.lock" in frame

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        LOG["draws"] += 1
        canvas.bar((10, 10, 120, 12), frame["center.lock"], Palette.LOCK)
        canvas.text((70, 40), f"{frame.parts['center'].id}: {frame.labels['center.mode']}", align="center")


class LogSinkc1d7a59(TelemetrySink):
    """A sink that writes the log as JSON when it closes."""

    name = "my_log"

    def open(self, target: str) -> None:
        self.file = Path(target)

    def write(self, frame: Frame) -> None:
        LOG["frames"] += 1
        LOG["top_speed"] = max(LOG["top_speed"], frame["speed"])

    def close(self) -> None:
        self.file.write_text(json.dumps(LOG), encoding="utf-8")


@hookimpl
def racer_overlays() -> list[Overlay]:
    return [LockPanelc1d7a59()]


@hookimpl
def racer_telemetry_sinks() -> list[TelemetrySink]:
    return [LogSinkc1d7a59()]


@hookimpl
def racer_race_event(event: RaceEvent) -> None:
    LOG["events"].append(event.kind)
    if event.kind == "finish" and event.player:
        LOG["finish_time"] = event.value
