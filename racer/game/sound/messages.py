"""The messages that the game sends to the sound process. Those of a running race are quick to pickle."""

from typing import NamedTuple, TypeAlias

from racer.api import WHEELS, Frame, Point, RaceEvent
from racer.game.preferences.settings import Settings
from racer.game.render.helper_process import PackedLevel
from racer.game.sound.listener import Listener
from racer.race.rules import Rules
from racer.replay.race_source import Entrant

_BOOST = "engine.boost"
_RIVAL_CHANNELS = (
    "rpm", "gear", "throttle", "engine.torque_nm", "engine.full_torque_nm", "engine.closed_torque_nm", _BOOST,
    "engine.anti_lag", "battery.power_kw", "fl.speed", "rr.speed",
)  # fmt: skip
"""The channels that a powertrain's sound is made from."""
_FOLLOWED_CHANNELS = (
    *_RIVAL_CHANNELS,
    *(f"{wheel}.{name}" for wheel in WHEELS for name in ("load_n", "slip", "slip_angle", "speed")),
    "ground_speed", "time", "x", "y", "distance", "finished", "off_route", "wrong_way", "jokers_due",
)  # fmt: skip
"""The channels that a followed car's powertrain, tyres and co-driver are heard from."""
_SURFACES = tuple(f"{wheel}.surface" for wheel in WHEELS)

PlainPoses: TypeAlias = list[tuple[float, ...]]
"""The fields of every car's `Pose`."""


class HeardFrame(NamedTuple):
    """The part of a car's frame that can be heard. A channel or a label that the car lacks is None."""

    values: list[float | None]
    surfaces: list[str | None]
    publishes_boost: bool

    @classmethod
    def of(cls, frame: Frame, is_followed: bool) -> "HeardFrame":
        """Return what is heard of `frame`. There is more of it if a view follows the car."""
        names = _FOLLOWED_CHANNELS if is_followed else _RIVAL_CHANNELS
        surfaces = [*map(frame.labels.get, _SURFACES)] if is_followed else []
        return cls([*map(frame.get, names)], surfaces, _BOOST in frame.published)

    def unpacked(self) -> Frame:
        """Return a frame that has only these channels and labels."""
        channels = zip(_FOLLOWED_CHANNELS, self.values, strict=False)
        labels = zip(_SURFACES, self.surfaces, strict=False)
        return Frame(
            {name: value for name, value in channels if value is not None},
            labels={name: surface for name, surface in labels if surface},
            published=[_BOOST] if self.publishes_boost else [],
        )


class Wishes(NamedTuple):
    """The settings and the kinds of sound that the game wants, until it sends this message again."""

    settings: Settings
    is_muted: bool
    wants_music: bool
    wants_race: bool


class Blip(NamedTuple):
    """A menu's beep."""

    hz: float
    seconds: float
    gain: float


class RaceGround(NamedTuple):
    """The place where the races that follow are held."""

    level: PackedLevel
    spectators: list[Point]


class RaceField(NamedTuple):
    """The cars and the rules of a race. It is sent when a race `is_new`, and again if they change."""

    entrants: list[Entrant]
    rules: Rules
    poses: PlainPoses
    is_new: bool


class RaceMoment(NamedTuple):
    """A report of the race since the last message of this kind."""

    time: float
    speed: float
    """How many times faster than real time the race is shown."""
    samples: list[PlainPoses]
    events: list[RaceEvent]
    listeners: list[Listener]
    frames: dict[int, HeardFrame]
    """The new frames, by car. A car that has none here keeps its last."""


SoundMessage: TypeAlias = Wishes | Blip | RaceGround | RaceField | RaceMoment
