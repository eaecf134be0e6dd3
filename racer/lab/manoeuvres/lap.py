"""The lap manoeuvre, which drives a flying lap or a whole stage, and the metrics of any lap."""

from dataclasses import dataclass
from functools import lru_cache
from math import degrees
from typing import Any

import numpy as np

from racer.api import Frame
from racer.catalog.race_parts import split_race_parts
from racer.files.toml_document import TomlDocument
from racer.lab.manoeuvres.base import Manoeuvre, Metric, MetricValues, mean_lock
from racer.lab.manoeuvres.conditions import Conditions
from racer.lab.manoeuvres.sliding_driver import SlidingDriver
from racer.lab.trace import Trace
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.mode_runner import ModeRunner
from racer.race.race import Race
from racer.race.rules import ENDLESS_MODE_S, REFEREE_TICKS, Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, KMH

RUN_UP_M = 150.0
"""Distance before the start line from which the car sets off for a flying lap, in metres."""
SLIDING_DEG = 15.0
"""Slip angle above which a car counts as sliding, in degrees."""
_RULES = Rules(1, 0.0, jokers=False)
METRICS = (
    Metric("lap_time_s", "Lap time", "s", "less"),
    Metric("top_kmh", "Top speed", "km/h", "more"),
    Metric("least_kmh", "Least speed", "km/h", "more"),
    Metric("full_throttle_pct", "At full throttle", "%", "more"),
    Metric("sliding_pct", f"Sliding past {SLIDING_DEG:g}°", "%"),
    Metric("mean_slip_deg", "Mean slip angle", "°"),
    Metric("mean_lock_pct", "Mean lock", "%"),
    Metric("wall_hits", "Wall hits", "", "less"),
    Metric("rescues", "Rescues", "", "less"),
)


@dataclass
class Lap:
    """The race and the recorded frames of a lap that has been driven."""

    race: Race
    frames: list[Frame]


@lru_cache(maxsize=4)
def repaved(level: Level, surface: str) -> Level:
    """Return a copy of a level with every road changed to `surface`, and its ground patches removed."""
    data: dict[str, Any] = level.written.model_dump(exclude_unset=True, exclude_none=True) | {"patches": []}
    for table in (data["route"], *data["route"].get("branches", {}).values()):
        table["surface"] = surface
        for point in table["points"]:
            point.pop("surface", None)
    return Level(TomlDocument(data))


def _lap(spec: CarSpec, level: Level, given: Conditions) -> tuple[Lap, MetricValues]:
    assert level.route
    seed = given.seed
    slides = given.driver == "rally"
    pilot = SlidingDriver(seed) if given.driver == "sliding" else AiDriver(seed=seed, slides=slides)
    car, parts = split_race_parts(spec)
    session = RaceSession.of(level, [Entry("Test", car, player=True)], [pilot], _RULES, seed, parts)
    race = session.race
    competitor = race.player
    road = level.route.road
    # A mode's clock and score start on the grid, so a lap in a mode has no run-up.
    flying = road.closed and "mode" not in parts
    if flying and competitor.progress:
        back = -min(RUN_UP_M, road.length / 3)
        competitor.vehicle.place(*road.pose(back))
        competitor.progress.restart(back, competitor.vehicle.x, competitor.vehicle.y)
    frames: list[Frame] = []
    began = 0.0
    before = competitor.distance
    while not race.over and not (race.is_endless and race.time >= ENDLESS_MODE_S):
        for _ in range(REFEREE_TICKS):
            session.step()
        if not frames and flying and competitor.distance >= 0:
            began = race.time - REFEREE_TICKS * DT * competitor.distance / (competitor.distance - before)
            competitor.wall_hits = 0
            competitor.rescues = 0
        if frames or competitor.distance >= 0 or not flying or race.over:
            frames.append(
                race.frame_with(competitor, {"time": race.time - began, "distance": competitor.distance})
            )
        before = competitor.distance
    return Lap(race, frames), lap_metrics(Trace.of(frames)) | {
        "score": competitor.score if race.scored else None,
        "lap_time_s": competitor.laps[0] - began if competitor.laps else None,
        "mean_lock_pct": mean_lock(frames),
        "wall_hits": competitor.wall_hits,
        "rescues": competitor.rescues,
    }


def score_metric(spec: CarSpec, level: Level) -> Metric | None:
    """Return the metric that reports the score in the game mode `spec.parts["mode"]`.

    Return None if that mode ranks cars by time instead of by score.
    """
    rules = ModeRunner(spec.parts["mode"], level, _RULES, 1, spec, 0).mode_rules
    if rules is None:
        # The run itself reports the fault.
        return Metric("score", "Score", "", "more")
    if rules.ranking == "time":
        return None
    return Metric("score", rules.score_label, "", "less" if rules.ranking == "low" else "more")


def lap_metrics(trace: Trace) -> MetricValues:
    """Return the lap metrics that can be computed from the channels in `trace` alone."""
    speed = trace.ground_speed
    metrics: MetricValues = {"top_kmh": KMH * float(speed.max()), "least_kmh": KMH * float(speed.min())}
    if "throttle" in trace:
        metrics["full_throttle_pct"] = 100 * float((trace["throttle"] > 0.95).mean())
    if "slip_angle" in trace:
        slip = np.abs(trace["slip_angle"])
        metrics["sliding_pct"] = 100 * float((np.degrees(slip) > SLIDING_DEG).mean())
        metrics["mean_slip_deg"] = degrees(slip.mean())
    return metrics


LAP = Manoeuvre(
    "lap",
    "A flying lap or a whole stage, alone and with no joker.",
    _lap,
    {"surface": None, "level": None, "reverse": None, "driver": "rally", "mode": None},
    METRICS,
)
