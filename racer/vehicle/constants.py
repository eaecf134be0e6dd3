"""The tick rate and the physical constants of the simulation."""

from typing import Final

TICK_HZ: Final = 120
DT: Final = 1.0 / TICK_HZ
GRAVITY: Final = 9.81
TOP_SPEED: Final = 125.0
"""m/s. Beyond this, a body could cross a barrier within a tick."""
