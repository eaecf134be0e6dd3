"""The tick rate and the physical constants of the simulation."""

from typing import Final

TICK_HZ: Final = 120
DT: Final = 1.0 / TICK_HZ
GRAVITY: Final = 9.81
TOP_SPEED: Final = 125.0
"""Maximum speed of any vehicle, in m/s. A faster body could pass through a barrier within one tick."""
