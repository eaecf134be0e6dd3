"""The tick rate and the physical constants of the simulation."""

TICK_HZ = 120
DT = 1.0 / TICK_HZ
GRAVITY = 9.81
TOP_SPEED = 125.0
"""m/s. Beyond this, a body could cross a barrier within a tick."""
