"""Lets a replay in file format 1 be rerun, that is, driven again from its recorded inputs.

Such a file lacks the data for a rerun, so the data is built from its frames and poses. A channel that the
file lacks is not invented: it stays missing from the frames.
"""

from racer.api import clamp
from racer.replay.channel_log import ChannelLog
from racer.replay.keyframe import RollingStart, first_keyframe
from racer.replay.race_source import SAMPLE_TICKS, Pose
from racer.replay.raced_car import RacedCar, RacedPart
from racer.replay.replay_header import Header
from racer.replay.rerun_log import RerunLog, TickEntry
from racer.replay.tick_channels import tick_channel_names
from racer.track.spline import Floats

FLOAT32_TOLERANCE = 1e-6
"""Relative and absolute rounding error of a channel that was stored as float32."""
MAX_START_SPEED = 150.0
"""Upper limit on the starting speed when a ghost lap in replay format 1 is driven again, in m/s."""
NOTE = (
    "This is a format 1 replay. It reruns from its start, is compared 30 times a second, and holds no setup."
    " It may be from an earlier version of the handling, which differs at once."
)
GHOST_NOTE = "A format 1 ghost holds no state, so the car only starts at its position and speed."


def build_rerun_log(header: Header, car: int, frames: ChannelLog, pose: Pose, inputs: Floats) -> RerunLog:
    """Build the data needed to drive a player's car again, for a replay in file format 1.

    `car` is the car's index, `frames` and `inputs` are its recorded frames and controls, and `pose` is its
    first pose.
    """
    entrant = header.entrants[car]
    first_frame = frames.frame(0)
    parts = {
        position: RacedPart(part=spec.id, preset=None, params={})
        for position, spec in first_frame.parts.items()
    }
    raced = RacedCar(body=entrant.body, tyres=None, parts=parts, restarted=[])

    notes = [NOTE]
    rolling_start = None
    is_ghost = not header.results
    if is_ghost:
        notes.append(GHOST_NOTE)
        speed = clamp(first_frame.get("speed", 0.0), 0.0, MAX_START_SPEED)
        rolling_start = RollingStart(pose.x, pose.y, pose.heading, speed, pose.distance)

    channels = tick_channel_names(entrant.hovers)
    return RerunLog(
        countdown_s=header.countdown_s,
        cars=[TickEntry(0, raced.model_dump_json())],
        keyframes=[TickEntry(0, first_keyframe(rolling_start))],
        channels=channels,
        # The first frame is from before the first tick.
        values=frames.table(channels)[1:],
        lead_in=inputs[:0],
        ticks_per_row=SAMPLE_TICKS,
        tolerance=FLOAT32_TOLERANCE,
        can_start_midway=False,
        notes=notes,
    )
