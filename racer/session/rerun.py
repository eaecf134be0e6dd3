"""A rerun: one car of a replay, driven again by its recorded inputs with the current code."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

from racer.api import Frame
from racer.catalog.catalog import Catalog
from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.files.toml_document import TomlDocument
from racer.replay.frame_range import FrameRange
from racer.replay.race_source import SAMPLE_S, SAMPLE_TICKS
from racer.replay.replay import Replay
from racer.session.debugger import Debugger
from racer.session.null_result import rerun_reasons
from racer.session.outputs import RaceOutputs
from racer.session.rerun_car import ReplayError, RerunCars
from racer.session.rerun_difference import ChannelDifference, Divergence, is_as_recorded
from racer.session.rerun_drive import RerunDrive
from racer.vehicle.constants import DT, TICK_HZ

TIME_SLACK_S = 0.05
"""A requested time up to this many seconds outside a replay is treated as the replay's start or end."""
PROP_REACH_M = 4.0
"""Distance from a car's centre within which a cone or a bale may have touched the car, in metres."""


@dataclass(frozen=True)
class Rerun:
    """The outcome of driving a replay's inputs again."""

    diverges: Divergence | None
    """The first difference from the recording, or None if there is none."""
    apart_m: float
    """The distance between the recorded car and the rerun car at the end, in metres."""
    max_apart_m: float
    """The greatest distance between the recorded car and the rerun car, in metres."""
    separates: float | None
    """The first time at which the two cars are more than 5 cm apart, in seconds, or None."""
    start: float
    """The replay time at which the rerun began, in seconds."""
    end: float
    """The replay time at which the rerun ended, in seconds."""
    recorded_frames: Sequence[Frame]
    """The recording's frames from `start` to `end`, 30 to a second."""
    frames: Sequence[Frame]
    """The rerun's frames, at the same times as `recorded_frames`."""
    notes: list[str]
    """Sentences for the user about any limitations of this comparison between recording and rerun."""
    faults: list[Fault]
    """The faults that parts raised during the rerun."""


@dataclass(frozen=True)
class RerunRequest:
    """The time range and player to rerun, and the changes to make to the car."""

    start: float | None = None
    end: float | None = None
    player: int = 1
    car: str | None = None
    setups: Sequence[TomlDocument] = ()
    debugger: Debugger | None = None
    ends_at_stop: bool = False
    """Whether the rerun ends, at its next sample, once one of the debugger's breakpoints is reached."""


def player_index(replay: Replay, player: int) -> int:
    """Return the car index of a player, who is numbered from 1. Player 1 starts furthest back on the grid."""
    cars = sorted(replay.channel_logs, reverse=True)
    if not 1 <= player <= len(cars):
        raise InputError(f"this replay has no player {player}", key="--player")
    return cars[player - 1]


def _span(replay: Replay, index: int, request: RerunRequest) -> tuple[int, int]:
    """Return the first and last tick to drive again, for car `index` of the replay.

    Each is rounded to a tick at which the replay has a pose sample.
    """
    for flag, time in (("--from", request.start), ("--to", request.end)):
        if time is not None and not replay.begins - TIME_SLACK_S <= time <= replay.ends + TIME_SLACK_S:
            span = f"{replay.begins:.2f} to {replay.ends:.2f}"
            raise InputError(f"{time:g} is outside this replay, which runs from {span}", key=flag)
    log = replay.rerun_logs[index]
    ticks = min(len(replay.inputs[index]), log.ticks)
    samples = min(len(replay.poses) - 1, ticks // SAMPLE_TICKS)
    if not samples:
        raise ReplayError("this replay is too short to drive again")
    first = 0 if request.start is None else round(replay.sample_index(request.start))
    last = samples if request.end is None else min(samples, round(replay.sample_index(request.end)))
    if first >= last:
        start = replay.begins + first * SAMPLE_S
        end = replay.begins + last * SAMPLE_S
        flag = "--from" if request.end is None else "--to"
        raise InputError(f"there is nothing to drive from {start:.2f} to {end:.2f}", key=flag)
    if not log.can_start_midway:
        first = 0
    return first * SAMPLE_TICKS, last * SAMPLE_TICKS


def _start(drive: RerunDrive, replay: Replay, index: int, first: int) -> tuple[int, list[str]]:
    """Bring the rerun's car to the tick `first`, where comparison with the recording should begin.

    The car is driven there from the latest keyframe (saved state) at or before `first`. If it already differs
    from the recording on arrival, the comparison begins at the keyframe instead.

    Return the tick at which the comparison begins, and notes for the user.
    """
    log = replay.rerun_logs[index]
    keyframe = max((entry for entry in log.keyframes if entry.tick <= first), default=None)
    if keyframe is None:
        raise ReplayError("the replay has no keyframe to start from")
    waiting = drive.start_at(first, keyframe)
    time = replay.begins + keyframe.tick * DT
    notes = []
    if first - keyframe.tick >= TICK_HZ:
        notes.append(f"A part had failed, or its state is not plain data, so driving began at {time:.2f} s.")
    if first > max(keyframe.tick, 0) and not is_as_recorded(drive.session.race.player.vehicle, log, first):
        # The car differs already, so a comparison from here would find an effect and miss the cause.
        first = max(keyframe.tick, 0) // SAMPLE_TICKS * SAMPLE_TICKS
        first, later_notes = _start(drive, replay, index, first)
        time = replay.begins + first * DT
        earlier = f"It differs on the way from its keyframe, so it is compared from {time:.2f} s."
        return first, [*notes, earlier, *later_notes]
    return first, [*notes, *(f"{name} cannot change in a running car." for name in waiting)]


def _near_moved_prop(replay: Replay, index: int, time: float) -> bool:
    """Return whether, at `time`, car `index` is near a cone or a bale that has been moved.

    Every place where such a prop has been up to that time counts, including where it first stood.
    """
    pose = replay.poses_at(time)[index]
    moves = [row for row in replay.loose_moves.tolist() if row[0] <= replay.sample_index(time)]
    moved = {prop for sample, prop, *_ in moves if sample}
    return any(prop in moved and hypot(x - pose.x, y - pose.y) < PROP_REACH_M for _, prop, x, y, _ in moves)


def rerun_replay(catalog: Catalog, replay: Replay, request: RerunRequest) -> tuple[Rerun, Replay]:
    """Drive a replay's inputs again. Return the outcome, and the rerun as a new replay."""
    index = player_index(replay, request.player)
    first, last = _span(replay, index, request)
    cars = RerunCars(catalog, replay, index, request.car, request.setups)
    drive = RerunDrive(replay, index, cars)
    first, start_notes = _start(drive, replay, index, first)
    notes = [*replay.rerun_logs[index].notes, *start_notes]
    for position, seconds in drive.warm_up().items():
        notes.append(
            f"The new {position} part was warmed up on the {seconds:.1f} s recorded before the start."
        )
    if debugger := request.debugger:
        debugger.keep_for_replay()
        drive.session.send_to(RaceOutputs(debugger=debugger))
    new = drive.record_to(last, debugger if request.ends_at_stop else None)
    difference = ChannelDifference(replay, index, new, first)
    diverges = difference.divergence()
    if diverges and diverges.contact:
        notes.append(f"The first difference is a contact with {diverges.contact}, who is not driven again.")
    elif diverges and len(replay.entrants) > 1 and _near_moved_prop(replay, index, diverges.time):
        notes.append("The first difference is beside a cone or a bale that a rival may have moved.")
    sample = first // SAMPLE_TICKS
    count = len(new.poses)
    recorded_frames = FrameRange(replay, index, range(sample, sample + count))
    frames = FrameRange(new, 0, range(count))
    if diverges and difference.separates is None and not drive.session.race.faults:
        notes += [f"The cars never part. {reason}" for reason in rerun_reasons(recorded_frames, frames)]
    outcome = Rerun(
        diverges=diverges,
        apart_m=float(difference.apart[-1]),
        max_apart_m=float(difference.apart.max()),
        separates=difference.separates,
        start=round(new.begins, 4),
        end=round(new.ends, 4),
        recorded_frames=recorded_frames,
        frames=frames,
        notes=[*notes, *cars.notes],
        faults=list(drive.session.race.faults),
    )
    return outcome, new


def verdict(rerun: Rerun) -> str:
    """Return a one-line summary of a rerun."""
    if rerun.diverges is None:
        return "Same as the recording"
    time = rerun.diverges.time
    channel = rerun.diverges.channel
    return f"{channel} differs at {time:.3f} s; {rerun.apart_m:.2f} m apart at the end"
