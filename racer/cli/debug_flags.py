"""The flags that trace a part and stop at a condition, which `race` and `rerun` share."""

import click

from racer.cli.common_flags import option_group
from racer.cli.printing import print_lines
from racer.debugging.trace_text import annotated_lines
from racer.session.debugger import Debugger

debug_options = option_group(
    click.option(
        "--trace", default="", metavar="POSITION", help="Show the code of the part there as it runs."
    ),
    click.option("--break-when", metavar="CONDITION", help="Stop when this is true, such as 'speed > 20'."),
)


def debug_json(debugger: Debugger) -> dict[str, object]:
    """Return the JSON keys `trace` and `break`, each only if its flag was given."""
    found: dict[str, object] = {}
    if debugger.position:
        last = debugger.last_trace
        found["trace"] = last[1].as_json(last[0]) if last else None
    if debugger.first_condition is not None:
        stop = debugger.first_stop
        found["break"] = {"time": round(stop.time, 4), "condition": stop.reason} if stop else None
    return found


def print_debugging(debugger: Debugger) -> None:
    """Print where the run stopped, and the traced part's last tick."""
    stop = debugger.first_stop
    if stop and debugger.first_condition:
        print_lines(f"Stopped at {stop.time:.3f} s: {stop.reason}")
    elif debugger.first_condition:
        print_lines(f"It was never true that {debugger.first_condition}")
    if debugger.last_trace:
        time, trace = debugger.last_trace
        print_lines(f"{trace.part} at {time:.3f} s:", *annotated_lines(trace))
