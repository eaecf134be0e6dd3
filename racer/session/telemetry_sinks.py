"""Opens the requested telemetry sinks, and keeps a failing sink from stopping the race."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from racer.api import Frame, TelemetrySink
from racer.catalog.catalog import Catalog
from racer.files.errors import InputError, look_up
from racer.files.faults import PLUGIN_ERRORS, Fault


class Sinks:
    """The open telemetry sinks. A sink that fails is reported, and receives no more frames."""

    def __init__(self) -> None:
        self.opened: list[TelemetrySink] = []
        self._failed: list[TelemetrySink] = []

    def write(self, frame: Frame, report: Callable[[Fault], None]) -> None:
        """Send a frame to each working sink. Pass any failure to `report`."""
        for sink in self.opened:
            if sink not in self._failed:
                try:
                    sink.write(frame)
                except PLUGIN_ERRORS as error:
                    self._failed.append(sink)
                    report(Fault.caught(sink.name, error, sink.write))


@contextmanager
def open_sinks(
    catalog: Catalog, targets: Mapping[str, str], report: Callable[[Fault], None]
) -> Iterator[Sinks]:
    """Open the sinks in `targets`, which maps a sink's name to its destination, and close them on exit.

    Faults in finding, opening or closing a sink are passed to `report`.
    """
    sinks = Sinks()
    offered = catalog.hooks.gather("racer_telemetry_sinks", TelemetrySink, report) if targets else []
    try:
        for name, target in targets.items():
            sink = look_up("sink", name, {str(sink.name): sink for sink in offered})
            try:
                sink.open(target)
            except (ValueError, OSError) as error:
                raise InputError(str(error), key=f"the {sink.name} sink") from None
            except PLUGIN_ERRORS as error:
                report(Fault.caught(sink.name, error, sink.open))
            else:
                sinks.opened.append(sink)
        yield sinks
    finally:
        for sink in sinks.opened:
            try:
                sink.close()
            except PLUGIN_ERRORS as error:
                report(Fault.caught(sink.name, error, sink.close))
