"""Gamepad rumble for hits, landings and slides."""

from racer.api import RaceEvent, clamp
from racer.game.input.pads import Pads
from racer.replay.race_source import Pose

HARDEST_HIT = 12.0
"""Impact speed that gives the strongest rumble, in m/s."""
LANDING_M = 0.3
"""Minimum height of a jump whose landing causes a rumble, in metres."""
JOLT_S = 0.22
BUZZ_S = 0.1
MIN_BUZZ = 0.05


class Rumble:
    """Runs a gamepad's rumble motors for one car.

    A new rumble replaces the current one, so the buzz of a slide waits until the jolt of a hit has ended.
    """

    def __init__(self, pads: Pads) -> None:
        self._pads = pads
        self._jolt = 0.0
        self._jump_height = 0.0
        self._quiet_until = -1e9

    def on_event(self, event: RaceEvent) -> None:
        """Queue a jolt if `event`, which must belong to this car, is a collision."""
        if event.kind in ("wall_hit", "car_hit"):
            self._jolt = max(self._jolt, 0.3 + 0.7 * clamp(event.value / HARDEST_HIT))

    def update(self, pose: Pose, time: float, slot: int | None, strength: float) -> None:
        """Rumble a gamepad for the car's latest hit, landing or slide. Call this for each sampled pose.

        `slot` identifies the pad, or is None for no rumble. `strength`, from 0 to 1, scales the rumble.
        """
        if pose.height < LANDING_M / 3:
            if self._jump_height > LANDING_M:
                self._jolt = max(self._jolt, clamp(0.3 + 0.3 * self._jump_height))
            self._jump_height = 0.0
        self._jump_height = max(self._jump_height, pose.height)
        jolt = self._jolt
        self._jolt = 0.0
        buzz = max(0.25 * max(pose.slide_rl, pose.slide_rr), 0.6 * clamp(pose.scrape / 20))
        if slot is None or not strength:
            return
        if jolt:
            self._pads.rumble(slot, jolt * strength, jolt * strength, JOLT_S)
            self._quiet_until = time + JOLT_S
        elif buzz > MIN_BUZZ and time > self._quiet_until:
            self._pads.rumble(slot, 0.0, buzz * strength, BUZZ_S)
