"""Checks a challenge by running an attempt with its unchanged starting car."""

from pathlib import Path

from racer.api import Overlay
from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt
from racer.challenges.challenge import Challenge
from racer.files.errors import InputError, match_name, unknown_name_message
from racer.files.faults import Fault


def check_challenge(catalog: Catalog, path: Path, faults: list[Fault], warnings: list[Fault]) -> None:
    """Run a challenge, and append its problems to `faults` and `warnings`. A bad file raises `InputError`."""
    challenge = Challenge(catalog, path)
    challenge.validate()
    session = challenge.config().start()
    session.step()
    overlays = catalog.hooks.gather("racer_overlays", Overlay, lambda fault: None)
    channels = list(session.race.frame(session.race.player))
    known = {
        "overlays": [str(overlay.title).lower().replace(" ", "-") for overlay in overlays],
        "graphs": channels,
    }
    for key, names in known.items():
        for index, name in enumerate(getattr(challenge.file, key)):
            with challenge.document.at(key, index):
                match_name("overlay" if key == "overlays" else "channel", name.replace(" ", "-"), names)
    gauge = challenge.file.gauge
    for index, bar in enumerate(gauge.bars if gauge else ()):
        with challenge.document.at("gauge", "bars", index, "channel"):
            # The gauge reads the channel exactly as it is written.
            if bar.channel not in channels:
                raise InputError(unknown_name_message("channel", bar.channel, channels))
    attempt = Attempt(challenge, {})
    if attempt.can_reach("bronze"):
        warnings.append(Fault(challenge.id, f"its starting car already takes {attempt.medal}", str(path)))
    faults += attempt.faults
