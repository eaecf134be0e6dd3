"""The names of the medals and their order, which laps, scores, cups and challenges share."""

MEDALS = ("gold", "silver", "bronze")
"""The medal names, best first. A mode lists its medal targets in this order."""
MEDALS_ASCENDING = MEDALS[::-1]


def medal_rank(medal: str | None) -> int:
    """Return 0 for no medal, 1 for bronze, 2 for silver and 3 for gold."""
    return MEDALS_ASCENDING.index(medal) + 1 if medal else 0


def next_medal(medal: str | None) -> str:
    """Return the next better medal: bronze after None, and "" after gold."""
    return (*MEDALS_ASCENDING, "")[medal_rank(medal)]
