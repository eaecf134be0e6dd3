"""A driver's input to a car."""

from dataclasses import dataclass


@dataclass(slots=True, kw_only=True)
class Controls:
    """One tick of input. People, AI and scripts all drive through this and nothing else."""

    throttle: float = 0.0
    """0..1."""
    brake: float = 0.0
    """0..1."""
    steer: float = 0.0
    """-1..1, left positive, as a share of the steering limit."""
    handbrake: float = 0.0
    """0..1."""
    clutch: float = 0.0
    """0..1, where 1 is the pedal down."""
    reverse: bool = False
    """Asks an automatic gearbox, or a hover craft's thrust, to drive backwards."""
    manual: bool = False
    """Gears change only on `shift`."""
    shift: int = 0
    """+1 or -1 for the one tick in which the driver pulls the lever."""
    dial: int = 0
    """Clicks that the chosen dial turns in this tick."""
    dial_index: int = 0
    """Which of the car's dials `dial` turns. It wraps around."""
    rescue: bool = False
    """Asks to be put back on the road. It acts once, in the tick in which it turns on."""
