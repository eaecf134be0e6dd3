"""The layout of the starting grid."""

from racer.track.road import Road

GRID_GAP_M = 5.0
"""Each car starts this far behind the last, on the other side."""
GRID_SIDE_M = 2.3


def slot_position(road: Road | None, slot: int, cars: int) -> tuple[float, float]:
    """A slot's distance along the road and its offset, or with no road, from the level's start."""
    behind, side = GRID_GAP_M * (slot + 1), 0.0 if cars == 1 else GRID_SIDE_M * (-1) ** slot
    if road is None:
        return GRID_GAP_M - behind, side
    # A grid too long for the road before a stage spills over the start line.
    spill = 0.0 if road.closed else max(0.0, GRID_GAP_M * (cars + 1) + road.first_s)
    index = road.index_at(spill - behind)
    return spill - behind, max(-road.rights[index] / 2, min(road.lefts[index] / 2, side))
