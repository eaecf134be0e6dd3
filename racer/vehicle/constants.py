"""The tick rate, the physical constants of the simulation, and a unit."""

from typing import Final

TICK_HZ: Final = 120
DT: Final = 1.0 / TICK_HZ
GRAVITY: Final = 9.81
KMH: Final = 3.6
"""Factor that converts m/s to km/h."""
TOP_SPEED: Final = 125.0
"""Maximum speed of any vehicle, in m/s. A faster body could pass through a barrier within one tick."""
