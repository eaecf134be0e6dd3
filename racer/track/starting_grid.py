"""The layout of the starting grid."""

from racer.track.road import Road

GRID_GAP_M = 5.0
"""Distance from each grid slot back to the next, in metres. Slots alternate between left and right."""
GRID_SIDE_M = 2.3
"""Distance from the centre line to a grid slot, in metres."""


def slot_position(road: Road | None, slot: int, cars: int) -> tuple[float, float]:
    """Return a grid slot's distance ahead of the start line and its offset to the left, in metres.

    If `road` is None, both are measured from the level's start position.
    """
    behind = GRID_GAP_M * (slot + 1)
    side = 0.0 if cars == 1 else GRID_SIDE_M * (-1) ** slot
    if road is None:
        return GRID_GAP_M - behind, side
    # A grid too long for the road before a stage spills over the start line.
    spill = 0.0 if road.closed else max(0.0, GRID_GAP_M * (cars + 1) + road.first_s)
    index = road.index_at(spill - behind)
    return spill - behind, max(-road.rights[index] / 2, min(road.lefts[index] / 2, side))
