"""The opponents' skill levels."""

SKILLS = {"easy": (0.56, 0.42), "medium": (0.72, 0.57), "hard": (0.86, 0.71), "pro": (1.0, 0.88)}
"""The share of its grip that the quickest opponent uses, and the slowest."""


def skill_of(level: str, rank: int, opponents: int) -> float:
    """The skill of one opponent in a field. Rank 0 is the quickest."""
    best, worst = SKILLS[level]
    return best + (worst - best) * rank / max(1, opponents - 1)
