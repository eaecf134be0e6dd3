"""A rerun: one car of a replay, driven again by its recorded inputs with today's code."""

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
from racer.session.rerun_car import ReplayError, RerunCars
from racer.session.rerun_difference import ChannelDifference, Divergence, is_as_recorded
from racer.session.rerun_drive import RerunDrive
from racer.vehicle.constants import DT, TICK_HZ

TIME_SLACK_S = 0.05
"""A time this far outside a replay means its start or its end."""
PROP_REACH_M = 4.0


@dataclass(frozen=True)
class Rerun:
    """The outcome of driving a replay's inputs again."""

    diverges: Divergence | None
    """The first difference, or None."""
    apart_m: float
    """The distance between the recorded car and the rerun at the end."""
    max_apart_m: float
    """The greatest such distance."""
    separates: float | None
    """The first time at which they are more than 5 cm apart, or None."""
    start: float
    """The time at which the rerun began."""
    end: float
    """The time at which it ended."""
    recorded_frames: Sequence[Frame]
    """The recording's frames from `start` to `end`, 30 to a second."""
    frames: Sequence[Frame]
    """The rerun's frames at the same times."""
    notes: list[str]
    """Anything that limits what the comparison means."""
    faults: list[Fault]
    """The faults of the parts."""


@dataclass(frozen=True)
class RerunRequest:
    """The stretch to drive again, and the changes to the car."""

    start: float | None = None
    end: float | None = None
    player: int = 1
    car: str | None = None
    setups: Sequence[TomlDocument] = ()


def player_index(replay: Replay, player: int) -> int:
    """The car of a player, counted from 1. The first starts last."""
    cars = sorted(replay.channel_logs, reverse=True)
    if not 1 <= player <= len(cars):
        raise InputError(f"this replay has no player {player}", key="--player")
    return cars[player - 1]


def _span(replay: Replay, index: int, request: RerunRequest) -> tuple[int, int]:
    """The first and last tick, each at a sample."""
    for flag, time in (("--from", request.start), ("--to", request.end)):
        if time is not None and not replay.begins - TIME_SLACK_S <= time <= replay.ends + TIME_SLACK_S:
            span = f"{replay.begins:.2f} to {replay.ends:.2f}"
            raise InputError(f"{time:g} is outside this replay, which runs from {span}", key=flag)
    log = replay.rerun_logs[index]
    ticks = min(len(replay.inputs[index]), log.ticks)
    samples = min(len(replay.poses) - 1, ticks // SAMPLE_TICKS)
    if not samples:
        raise ReplayError("this replay is too short to drive again")
    first = 0 if request.start is None else round(replay.place(request.start))
    last = samples if request.end is None else min(samples, round(replay.place(request.end)))
    if first >= last:
        start, end = (replay.begins + sample * SAMPLE_S for sample in (first, last))
        flag = "--from" if request.end is None else "--to"
        raise InputError(f"there is nothing to drive from {start:.2f} to {end:.2f}", key=flag)
    if not log.can_start_midway:
        first = 0
    return first * SAMPLE_TICKS, last * SAMPLE_TICKS


def _start(drive: RerunDrive, replay: Replay, index: int, first: int) -> tuple[int, list[str]]:
    """Bring the car to the tick `first`, or to its keyframe. Returns which tick, and notes on why."""
    log = replay.rerun_logs[index]
    keyframe = max((entry for entry in log.keyframes if entry.tick <= first), default=None)
    if keyframe is None:
        raise ReplayError("the replay has no keyframe to start from")
    waiting, time, notes = drive.start_at(first, keyframe), replay.begins + keyframe.tick * DT, []
    if first - keyframe.tick >= TICK_HZ:
        notes.append(f"A part had failed, or its state is not plain data, so driving began at {time:.2f} s.")
    if first > max(keyframe.tick, 0) and not is_as_recorded(drive.session.race.player.vehicle, log, first):
        # From here, the first difference would be only an effect of an earlier one.
        first = max(keyframe.tick, 0) // SAMPLE_TICKS * SAMPLE_TICKS
        first, more = _start(drive, replay, index, first)
        time = replay.begins + first * DT
        earlier = f"It differs on the way from its keyframe, so it is compared from {time:.2f} s."
        return first, [*notes, earlier, *more]
    return first, [*notes, *(f"{name} cannot change in a running car." for name in waiting)]


def _near_moved_prop(replay: Replay, index: int, time: float) -> bool:
    """Whether the car was where some prop had been, or had come to, by being knocked before `time`."""
    pose = replay.poses_at(time)[index]
    moves = [row for row in replay.loose_moves.tolist() if row[0] <= replay.place(time)]
    moved = {prop for sample, prop, *_ in moves if sample}
    return any(prop in moved and hypot(x - pose.x, y - pose.y) < PROP_REACH_M for _, prop, x, y, _ in moves)


def rerun_replay(catalog: Catalog, replay: Replay, request: RerunRequest) -> tuple[Rerun, Replay]:
    """Drive a replay's inputs again. Returns the outcome, and the rerun as a replay of its own."""
    index = player_index(replay, request.player)
    first, last = _span(replay, index, request)
    cars = RerunCars(catalog, replay, index, request.car, request.setups)
    drive = RerunDrive(replay, index, cars)
    first, start_notes = _start(drive, replay, index, first)
    notes = [*replay.rerun_logs[index].notes, *start_notes]
    new = drive.record_to(last)
    difference = ChannelDifference(replay, index, new, first)
    diverges = difference.divergence()
    if diverges and diverges.contact:
        notes.append(f"The first difference is a contact with {diverges.contact}, who is not driven again.")
    elif diverges and len(replay.entrants) > 1 and _near_moved_prop(replay, index, diverges.time):
        notes.append("The first difference is beside a cone or a bale that a rival may have moved.")
    sample, count = first // SAMPLE_TICKS, len(new.poses)
    outcome = Rerun(
        diverges,
        float(difference.apart[-1]),
        float(difference.apart.max()),
        difference.separates,
        round(new.begins, 4),
        round(new.ends, 4),
        FrameRange(replay, index, range(sample, sample + count)),
        FrameRange(new, 0, range(count)),
        [*notes, *cars.notes],
        list(drive.session.race.faults),
    )
    return outcome, new


def verdict(rerun: Rerun) -> str:
    """The outcome in a few words."""
    if rerun.diverges is None:
        return "Same as the recording"
    time, channel = rerun.diverges.time, rerun.diverges.channel
    return f"{channel} differs at {time:.3f} s; {rerun.apart_m:.2f} m apart at the end"
