"""A driver's input to a car."""

from dataclasses import dataclass, field

from racer.api.ranges import SHARE, STEERING, SWITCH, within


@dataclass(slots=True, kw_only=True)
class Controls:
    """One tick of input. People, AI and scripts all drive through this and nothing else."""

    throttle: float = field(default=0.0, metadata=SHARE)
    """0..1."""
    brake: float = field(default=0.0, metadata=SHARE)
    """0..1."""
    steer: float = field(default=0.0, metadata=STEERING)
    """-1..1, left positive, as a share of the steering limit."""
    handbrake: float = field(default=0.0, metadata=SHARE)
    """0..1."""
    clutch: float = field(default=0.0, metadata=SHARE)
    """0..1, where 1 is the pedal down."""
    reverse: bool = field(default=False, metadata=SWITCH)
    """Asks an automatic gearbox, or a hover craft's thrust, to drive backwards."""
    manual: bool = field(default=False, metadata=SWITCH)
    """Gears change only on `shift`."""
    shift: int = field(default=0, metadata=within(-1, 1))
    """+1 or -1 for the one tick in which the driver pulls the lever."""
    dial: int = field(default=0, metadata=within(-1000, 1000))
    """Clicks that the chosen dial turns in this tick."""
    dial_index: int = field(default=0, metadata=within(-1000, 1000))
    """Which of the car's dials `dial` turns. It wraps around."""
    rescue: bool = field(default=False, metadata=SWITCH)
    """Asks to be put back on the road. It acts once, in the tick in which it turns on."""
