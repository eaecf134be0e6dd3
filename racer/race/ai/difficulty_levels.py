"""The opponents' skill levels."""

SKILLS = {
    "novice": (0.47, 0.34),
    "easy": (0.56, 0.42),
    "medium": (0.72, 0.57),
    "hard": (0.86, 0.71),
    "pro": (1.0, 0.88),
}
"""For each difficulty, the fraction of the car's grip that the (quickest, slowest) opponent uses."""


def skill_of(level: str, rank: int, opponents: int) -> float:
    """Return the fraction of its grip that one of `opponents` uses at difficulty `level`.

    `rank` counts from 0, which is the quickest opponent.
    """
    best, worst = SKILLS[level]
    return best + (worst - best) * rank / max(1, opponents - 1)


def neighbouring_skill(level: str, step: int) -> str | None:
    """Return the difficulty that is `step` places harder than `level`, or None if there is none."""
    return dict(enumerate(SKILLS)).get(list(SKILLS).index(level) + step)
