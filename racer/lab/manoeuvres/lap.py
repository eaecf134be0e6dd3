"""A flying lap of a circuit, or a whole stage, and the figures of any lap."""

from dataclasses import dataclass
from functools import lru_cache
from math import degrees
from typing import Any

import numpy as np

from racer.api import Frame
from racer.files.toml_document import TomlDocument
from racer.lab.manoeuvres.base import Manoeuvre, Metric, MetricValues, mean_lock
from racer.lab.manoeuvres.conditions import Conditions
from racer.lab.manoeuvres.sliding_driver import SlidingDriver
from racer.lab.trace import Trace
from racer.race.ai.driver import AiDriver
from racer.race.race import Race
from racer.race.rules import REFEREE_TICKS, Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT

RUN_UP_M = 150.0
SLIDING_DEG = 15.0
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
    """A lap that has been driven."""

    race: Race
    frames: list[Frame]


@lru_cache(maxsize=4)
def repaved(level: Level, surface: str) -> Level:
    """A level whose roads are all of one surface, with no patches."""
    data: dict[str, Any] = level.written.model_dump(exclude_unset=True, exclude_none=True) | {"patches": []}
    for table in (data["route"], *data["route"].get("branches", {}).values()):
        table["surface"] = surface
        for point in table["points"]:
            point.pop("surface", None)
    return Level(TomlDocument(data))


def _lap(spec: CarSpec, level: Level, given: Conditions) -> tuple[Lap, MetricValues]:
    assert level.route
    driver, seed = given.driver, given.seed
    pilot = SlidingDriver(seed) if driver == "sliding" else AiDriver(seed=seed, slides=driver == "rally")
    session = RaceSession.solo(level, spec, pilot, Rules(1, 0.0, jokers=False), seed)
    race = session.race
    competitor, road = race.player, level.route.road
    if road.closed and competitor.progress:
        back = -min(RUN_UP_M, road.length / 3)
        competitor.vehicle.place(*road.pose(back))
        competitor.progress.restart(back, competitor.vehicle.x, competitor.vehicle.y)
    frames, began, before = list[Frame](), 0.0, competitor.distance
    while not race.over:
        for _ in range(REFEREE_TICKS):
            session.step()
        if not frames and road.closed and competitor.distance >= 0:
            began = race.time - REFEREE_TICKS * DT * competitor.distance / (competitor.distance - before)
            competitor.wall_hits = competitor.rescues = 0
        if frames or competitor.distance >= 0 or not road.closed or race.over:
            frames.append(
                competitor.vehicle.frame({"time": race.time - began, "distance": competitor.distance})
            )
        before = competitor.distance
    return Lap(race, frames), lap_metrics(Trace.of(frames)) | {
        "lap_time_s": None if competitor.finish_time is None else competitor.finish_time - began,
        "mean_lock_pct": mean_lock(frames),
        "wall_hits": competitor.wall_hits,
        "rescues": competitor.rescues,
    }


def lap_metrics(trace: Trace) -> MetricValues:
    """Those that can be read from a lap's channels alone."""
    speed = trace["ground_speed"] if "ground_speed" in trace else np.abs(trace["speed"])
    metrics: MetricValues = {"top_kmh": 3.6 * float(speed.max()), "least_kmh": 3.6 * float(speed.min())}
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
    {"surface": None, "level": None, "driver": "rally"},
    METRICS,
)
