"""The names of the medals and their order, which laps, scores, cups and challenges share."""

MEDALS = ("gold", "silver", "bronze")
"""Best first, as a mode lists its targets."""
MEDALS_ASCENDING = MEDALS[::-1]


def medal_rank(medal: str | None) -> int:
    """0 for no medal, then 1 for bronze up to 3 for gold."""
    return MEDALS_ASCENDING.index(medal) + 1 if medal else 0


def next_medal(medal: str | None) -> str:
    """The medal above this one, or "" above gold."""
    return (*MEDALS_ASCENDING, "")[medal_rank(medal)]
