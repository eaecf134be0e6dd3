"""Notes on the channels that a part publishes without declaring them."""

from collections.abc import Set

from racer.api import PartSpec
from racer.api.hints import did_you_mean
from racer.files.faults import Fault
from racer.vehicle.parts.channel_names import channel_name_problem, names_in_code


def undeclared_channel_notes(spec: PartSpec, seen: Set[str]) -> list[Fault]:
    """Return a note for each undeclared channel. `seen` has the names that the part published in trials."""
    published = {*seen, *names_in_code(spec)}
    unused = [name for name in spec.channels if name not in published]
    notes = []
    for name in sorted(published - spec.channels.keys()):
        message = channel_name_problem(spec.slot, name)
        if not message:
            message = f"the channel '{name}' works, but has no label, unit or range until it is declared"
            message += did_you_mean(name, unused)
        notes.append(Fault(spec.id, message))
    return notes
