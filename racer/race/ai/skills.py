"""The opponents' skill levels."""

SKILLS = {"easy": (0.6, 0.44), "medium": (0.78, 0.62), "hard": (0.92, 0.76), "pro": (1.04, 0.9)}
"""The share of its grip that the quickest opponent uses, and the slowest."""


def skill_of(level: str, rank: int, opponents: int) -> float:
    """The skill of one opponent in a field. Rank 0 is the quickest."""
    best, worst = SKILLS[level]
    return best + (worst - best) * rank / max(1, opponents - 1)
