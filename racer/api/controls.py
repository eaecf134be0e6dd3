"""A driver's input to a car."""

from dataclasses import dataclass, field

from racer.api.ranges import SHARE, STEERING, SWITCH, within


@dataclass(slots=True, kw_only=True)
class Controls:
    """One tick of a driver's input. People, the AI and scripts all drive a car only through this class."""

    throttle: float = field(default=0.0, metadata=SHARE)
    """Throttle pedal, 0..1."""
    brake: float = field(default=0.0, metadata=SHARE)
    """Brake pedal, 0..1."""
    steer: float = field(default=0.0, metadata=STEERING)
    """Steering as a share of the steering limit, -1..1, left positive."""
    handbrake: float = field(default=0.0, metadata=SHARE)
    """Handbrake lever, 0..1."""
    clutch: float = field(default=0.0, metadata=SHARE)
    """Clutch pedal, 0..1, where 1 is fully pressed."""
    reverse: bool = field(default=False, metadata=SWITCH)
    """Whether an automatic gearbox, or a hover craft's thrust, should drive backwards."""
    manual: bool = field(default=False, metadata=SWITCH)
    """Whether the gearbox is manual, so that gears change only on `shift`."""
    shift: int = field(default=0, metadata=within(-1, 1))
    """+1 to shift up or -1 to shift down, for the one tick in which the driver pulls the lever."""
    dial: int = field(default=0, metadata=within(-1000, 1000))
    """Clicks by which to turn a dial (a part setting adjustable while driving) in this tick."""
    dial_index: int = field(default=0, metadata=within(-1000, 1000))
    """Which of the car's dials (settings adjustable while driving) `dial` turns. The index wraps."""
    rescue: bool = field(default=False, metadata=SWITCH)
    """Whether to put the car back on the road. Acts once, in the tick in which it becomes true."""
